"""Decides what may be looked at and done. It judges what was resolved, never the caller's words."""

from computer_use.policy.facts import AppFacts, Facts
from computer_use.policy.guard import Policy

__all__ = ["AppFacts", "Facts", "Policy"]
