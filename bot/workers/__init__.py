"""Slow work, in child processes that can really be stopped."""
