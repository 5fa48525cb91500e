"""A window's screenshot, and the reading of its drawn text."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import count

from benches import product
from benches.apps import APPS
from benches.desktop import Desktop
from benches.findings import Line, Verdict, speedup
from benches.peers.cua_driver import CuaDriver
from benches.processes import wait_until_idle
from benches.timing import Contender, Reading, race
from computer_use.runtime.ocr import read_drawn
from tests.conformance.widgets import label


def measure_screenshot(name: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    with APPS[name](desktop) as running, CuaDriver(running.pid, running.window.id) as cua:

        def take() -> Reading:
            return Reading(note=f"{len(running.app.screenshot().png) // 1000} kB")

        def take_by_command() -> None:
            product.command("screenshot", "--pid", running.pid)

        contenders = [("ours", take), ("ours, CLI", take_by_command), ("cua-driver", cua.screenshot)]
        ours, by_command, peer = race([Contender(*contender) for contender in contenders], options.samples)
    verdict = Verdict("speed against cua-driver", speedup(ours, peer), at_least=2)
    yield Line("screenshot", name, [ours, by_command], [peer], [verdict])


def measure_ocr(toolkit: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    labels = [label(f"Order {number} is packed and ready to ship", id=str(number)) for number in range(20)]
    with desktop.fixture(toolkit, *labels) as (fixture, running):
        context, totals, texts = desktop.computer._context(), count(1000), []
        last = labels[10]["label"]

        def read() -> Reading:
            texts[:] = [drawn.text for drawn in read_drawn(context, [running.window.id])]
            return Reading(len(texts))

        def forget() -> None:
            context.desktop.pages = type(context.desktop.pages)(1)

        def change() -> None:
            nonlocal last
            fixture.send("set", id="10", label=(last := f"Total {next(totals)}"))
            wait_until_idle(running.pid)

        def check() -> None:
            if last not in texts:
                raise RuntimeError(f'"{last}" was not read.')

        contenders = [
            Contender("first", read, forget, check),
            Contender("unchanged", read, check=check),
            Contender("one line changed", read, change, check),
        ]
        yield Line("ocr", toolkit, race(contenders, options.samples))
