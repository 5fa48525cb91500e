"""The resident process that keeps refs and connections between commands. It has no logic of its own."""
