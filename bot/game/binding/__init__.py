"""From a line's syntax to the campaign's own characters, weapons and macros."""
