"""The one user who is not on Discord."""

TERMINAL_USER = 0
