"""Rolling dice from an injected source of randomness, and their exact means and distributions."""
