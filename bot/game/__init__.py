"""Commands: names, permissions, the transaction and undo. Both front ends come in through `engine.Game`."""
