"""The tools that we are compared with. Each runs in a process of its own."""
