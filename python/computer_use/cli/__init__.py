"""The commands, defined once. They run in the daemon or, when they must, in the caller."""
