"""Rolling dice from an injected source of randomness, and their means and distributions."""
