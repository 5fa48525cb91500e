"""The daemon's resident memory over a long run. Each click renames a label, which makes a new ref."""

import os
import statistics
import time
from argparse import Namespace
from collections.abc import Iterator
from itertools import cycle, islice

import psutil

from benches import product
from benches.desktop import Desktop
from benches.findings import Line, Series, Verdict
from computer_use.daemon import client, control
from tests.conformance.widgets import counter, rows, textbox

READINGS = 100
#: Flat means that a line fitted to the second half of the run rises by no more than this.
FLAT_MB = 1
MIX = (
    ["click", "--keyword", "Primary"],
    ["observe"],
    ["observe", "--fresh"],
    ["observe", "--format", "text"],
)


def measure(toolkit: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    with desktop.fixture(toolkit, *counter(), textbox("Note"), rows(100)) as (fixture, running):
        # A new daemon, so that the figure does not depend on which rows ran before.
        product.command("daemon", "stop")
        product.command("observe", "--pid", running.pid)
        daemon = psutil.Process(control.running_pid(os.environ))
        steps, megabytes, clicks = Series("ours, a step"), {}, 0
        for step, arguments in enumerate(islice(cycle(MIX), options.steps), 1):
            started = time.perf_counter()
            answer = client.ask([*arguments, "--pid", str(running.pid)])
            steps.ms.append((time.perf_counter() - started) * 1000)
            if answer is None or answer[0] != 0:
                raise RuntimeError(f"Step {step} failed: {str(answer)[:300]}")
            clicks += arguments[0] == "click"
            if step % max(1, options.steps // READINGS) == 0 or step == options.steps:
                megabytes[step] = daemon.memory_info().rss / 1e6
        if (pressed := len(fixture.wait_for("press", count=clicks))) != clicks:
            raise RuntimeError(f"The app saw {pressed} presses for {clicks} clicks.")
    half = options.steps / 2
    late = {step: size for step, size in megabytes.items() if step >= half}
    rise = statistics.linear_regression(list(late), list(late.values())).slope * half
    verdicts = [
        Verdict("most resident memory", max(megabytes.values()), " MB", at_most=100),
        Verdict("fitted rise over the second half", rise, " MB", at_most=FLAT_MB),
    ]
    subject = f"{toolkit}, {options.steps:,} steps"
    yield Line("memory", subject, [steps], verdicts=verdicts, data={"megabytesByStep": megabytes})
