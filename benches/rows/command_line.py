"""What a warm command costs, against the least that a Python program can."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from benches import product
from benches.apps import APPS
from benches.desktop import Desktop
from benches.findings import Line, Verdict
from benches.timing import Contender, race


def measure(name: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    def start_python() -> None:
        product.output_of(sys.executable, "-c", "pass")

    def observe_as_json() -> None:
        product.command("observe", "--pid", running.pid)

    with APPS[name](desktop) as running:
        contenders = [
            Contender("ours, CLI", observe_as_json),
            product.observer(running.app),
            Contender("python -c pass", start_python),
        ]
        by_command, in_python, floor = race(contenders, 3 * options.samples)
        by_command.elements = in_python.elements
    verdict = Verdict("time against python -c pass", by_command.median / floor.median, at_most=3.5)
    yield Line("cli", name, [by_command, in_python], [floor], [verdict])
