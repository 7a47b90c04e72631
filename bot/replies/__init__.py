"""Results as words, buttons and pictures, with no Discord types."""
