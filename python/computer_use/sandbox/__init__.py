"""A private Linux desktop that takes everything started on it along when it ends."""

from computer_use.sandbox.owner import Sandbox, run

__all__ = ["Sandbox", "run"]
