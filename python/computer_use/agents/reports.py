"""How a run of the router ended, and what another can go on from."""

import os
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError

from computer_use.agents.settings import read_mapping
from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode

Reason = Literal[
    "no_authorized_actions",
    "uncertain_decision",
    "jev_requested",
    "completion_not_verified",
    "input_outcome_unknown",
    "action_not_verified",
]


class Handoff(Exception):
    """The decider cannot take the run further."""

    def __init__(self, reason: Reason, why: str) -> None:
        self.reason, self.why = reason, why
        #: More input could repeat or compound what may have gone wrong, so no planner is asked.
        self.is_final = reason in ("input_outcome_unknown", "action_not_verified")


class Candidate(Model):
    id: str
    description: str


class Move(Model):
    """One thing that happened in a run."""

    route: Literal["act", "refresh", "handoff"]
    description: str
    outcome: str = ""


class Checkpoint(Model):
    reason: Reason
    goal: str
    stage: str
    #: What went wrong, then what the window showed.
    summary: str
    actions: list[Candidate]
    history: list[Move]

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Self:
        """From a file that holds one, or all the output of a run that gave one."""
        found: Any = read_mapping(Path(file))
        for wrapper in ("data", "checkpoint"):
            found = found.get(wrapper, found) if isinstance(found, dict) else found
        try:
            return cls.model_validate(found)
        except ValidationError:
            message = f"{file} holds no checkpoint. Give the JSON output of a run that was handed off."
            raise ComputerUseError(ErrorCode.INVALID_CONFIG, message) from None


class Stats(Model):
    decider: str | None = None
    decisions: int = 0
    actions: int = 0
    handoffs: int = 0
    elapsed_ms: int = 0
    #: Of that, the time spent waiting for the decider and the planner.
    model_ms: int = 0


class RouteResult(Model):
    status: Literal["done", "handoff", "budget", "error"]
    goal: str | None = None
    stage: str | None = None
    stats: Stats = Field(default_factory=Stats)
    checkpoint: Checkpoint | None = None
    trace_id: str | None = None
    #: Why it is not done.
    code: ErrorCode | None = Field(None, exclude=True)
    message: str = Field("", exclude=True)
