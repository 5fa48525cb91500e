"""Ten times the rows in the same viewport. The sizes run one after the other, so neither is covered."""

from argparse import Namespace
from collections.abc import Iterator

from benches import product
from benches.apps import calc
from benches.desktop import Desktop
from benches.findings import Line, Series, Verdict
from benches.timing import race
from computer_use.api import App
from tests.conformance.widgets import rows

SUBJECTS = ("gtk3 list", "qt list", "sheet")
SIZES = (1000, 10_000)


def measure(subject: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    def sample(app: App, size: int, samples: int, **more: object) -> Series:
        return race([product.observer(app, f"{size:,} rows", fresh=True, **more)], samples)[0]

    visible, whole = [], []
    for size in SIZES:
        if subject == "sheet":
            with calc(desktop, size) as running:
                visible.append(sample(running.app, size, options.samples))
            continue
        with desktop.fixture(subject.split()[0], rows(size)) as (_, running):
            visible.append(sample(running.app, size, options.samples))
            whole.append(
                sample(running.app, size, min(options.samples, 5), offscreen=True, timeout_ms=60_000)
            )
            if whole[-1].elements < size:
                raise RuntimeError(f"offscreen=True gave {whole[-1].elements} elements for {size} rows.")
    yield _growth(subject, visible, 2)
    if whole:
        yield _growth(f"{subject}, offscreen", whole, 12)


def _growth(subject: str, sizes: list[Series], limit: float) -> Line:
    small, large = sizes
    verdict = Verdict("time for ten times the rows", large.median / small.median, at_most=limit)
    return Line("scale", subject, sizes, verdicts=[verdict])
