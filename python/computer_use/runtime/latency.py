"""`bench`: how long looking at the user's own app takes, with policy and trace on."""

import statistics
import time
from collections.abc import Callable

from computer_use.protocol.base import Model
from computer_use.protocol.requests import Find, Observe
from computer_use.runtime import pipeline
from computer_use.runtime.context import Context

#: A slow kind of look gets fewer samples, so that the command ends soon.
SECONDS_EACH = 5


class Timing(Model):
    name: str
    median_ms: float
    p95_ms: float
    samples: int
    elements: int


def measure(context: Context, target: Observe, samples: int) -> list[Timing]:
    # The first look may have to wake the app, and pins the window so that every sample is of the same one.
    window = pipeline.observe(context, target)[1].target.window_id

    def look(fresh: bool) -> int:
        seen = pipeline.observe(context, Observe.of(window=window, fresh=fresh))[1]
        seen.text()
        return len(seen.snapshot)

    jobs: dict[str, Callable[[], int]] = {
        "observe --fresh": lambda: look(True),
        "observe": lambda: look(False),
        "find --role button": lambda: len(pipeline.find(context, Find.of(window=window, role="button"))[1]),
    }
    return [_time(name, job, samples) for name, job in jobs.items()]


def _time(name: str, job: Callable[[], int], samples: int) -> Timing:
    times: list[float] = []
    while len(times) < samples and sum(times) < SECONDS_EACH * 1000:
        start = time.perf_counter()
        elements = job()
        times.append((time.perf_counter() - start) * 1000)
    p95 = sorted(times)[-1 - len(times) // 20]
    return Timing(
        name=name,
        median_ms=round(statistics.median(times), 2),
        p95_ms=round(p95, 2),
        samples=len(times),
        elements=elements,
    )
