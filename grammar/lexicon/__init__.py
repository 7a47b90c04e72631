"""The words of the language, as data."""
