"""The rules of play. Frozen values go in and come out, and nothing here does I/O."""
