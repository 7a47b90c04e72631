"""What every command runs in: the transaction, the draft, limits, permissions and names."""
