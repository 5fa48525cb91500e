"""What is known about apps: their names on each system, and their quirks."""

from computer_use.registry.entries import Entry, Quirks
from computer_use.registry.lookup import Registry, name_key

__all__ = ["Entry", "Quirks", "Registry", "name_key"]
