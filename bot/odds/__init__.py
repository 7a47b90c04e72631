"""Exact odds and simulations. They call the rules core, and hold no copy of its tables."""
