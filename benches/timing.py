"""Takes the samples of several contenders in turn, so that noise falls on all of them."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from benches.findings import Series
from benches.peers.process import PeerFailed

#: A slow contender stops early, once it has used this much time.
BUDGET_MS = 4000


@dataclass
class Reading:
    elements: int | None = None
    note: str = ""
    #: Given by a contender that times itself.
    ms: float | None = None


@dataclass
class Contender:
    name: str
    run: Callable[[], Reading | None]
    #: These two are not timed. `check` raises if the work was not really done.
    prepare: Callable[[], object] = lambda: None
    check: Callable[[], object] = lambda: None
    is_warm: bool = False


def race(contenders: list[Contender], samples: int) -> list[Series]:
    """A peer that fails drops out. Any other error ends the race."""
    results = [Series(contender.name) for contender in contenders]
    for turn in range(samples + 1):
        warming_up = turn == 0
        for contender, series in zip(contenders, results, strict=True):
            if series.failure or sum(series.ms) > BUDGET_MS or (warming_up and contender.is_warm):
                continue
            try:
                reading = _sample(contender)
            except PeerFailed as failure:
                series.failure, series.ms = str(failure), []
                continue
            if not warming_up:
                series.ms.append(reading.ms)
                series.elements, series.note = reading.elements, reading.note or series.note
    return results


def _sample(contender: Contender) -> Reading:
    contender.prepare()
    started = time.perf_counter()
    reading = contender.run() or Reading()
    if reading.ms is None:
        reading.ms = (time.perf_counter() - started) * 1000
    contender.check()
    return reading
