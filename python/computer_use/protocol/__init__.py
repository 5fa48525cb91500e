"""Models and error codes. Imports nothing else from this package."""
