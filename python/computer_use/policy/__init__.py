"""Decides what may be looked at and done. It judges what was resolved, never the caller's words."""

from computer_use.policy.facts import NO_APP, AppFacts, Facts
from computer_use.policy.guard import Policy, Ruling

__all__ = ["NO_APP", "AppFacts", "Facts", "Policy", "Ruling"]
