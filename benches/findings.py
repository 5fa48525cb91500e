"""What a run finds out."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass
class Series:
    """One contender's timings of one piece of work."""

    name: str
    ms: list[float] = field(default_factory=list)
    elements: int | None = None
    note: str = ""
    #: Why there are no timings.
    failure: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.ms)

    @property
    def p95(self) -> float:
        """By nearest rank, so with under 20 samples it is the slowest."""
        return sorted(self.ms)[math.ceil(0.95 * len(self.ms)) - 1]

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | ({"median": self.median, "p95": self.p95} if self.ms else {})


@dataclass
class Verdict:
    """A figure and its target, if it has one. A figure that could not be had misses its target."""

    what: str
    value: float | None
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.value is not None and self.value >= self.at_least
        if self.at_most is not None:
            return self.value is not None and self.value <= self.at_most
        return None


@dataclass
class Line:
    row: str
    subject: str
    ours: list[Series] = field(default_factory=list)
    peers: list[Series] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: Further figures, for the JSON only.
    data: dict[str, Any] = field(default_factory=dict)
    error: str = ""

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "ours": [series.as_json() for series in self.ours],
            "peers": [series.as_json() for series in self.peers],
            "verdicts": [asdict(verdict) | {"met": verdict.met} for verdict in self.verdicts],
        }


def speedup(ours: Series, *peers: Series) -> float | None:
    """How many times faster than the fastest peer that finished."""
    medians = [peer.median for peer in peers if peer.ms]
    return min(medians) / ours.median if medians else None


def geometric_mean(ratios: Iterable[float | None]) -> float | None:
    ratios = list(ratios)
    return statistics.geometric_mean(ratios) if ratios and None not in ratios else None
