"""The builders, which put a path's parts into the slots of a meaning, or drop it as a Misfit."""
