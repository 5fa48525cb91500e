"""Finds and presses a button far down a long page."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benches.apps import chromium
from benches.desktop import Desktop
from benches.findings import Line, Verdict, speedup
from benches.peers.process import PeerFailed
from benches.peers.workers import Worker
from benches.processes import until, wait_until_idle
from benches.timing import Contender, race


def measure(subject: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    with chromium(desktop) as running, Worker("xa11y") as xa11y:
        app = running.app

        def expect_shipped(number: int, failure: type[Exception] = RuntimeError) -> None:
            title = f"Shipped {number} "
            try:
                until(lambda: any(w.title.startswith(title) for w in desktop.computer.windows()), title, 10)
            except TimeoutError:
                raise failure(f"fails: the page did not ship {number}") from None

        def is_at_top() -> bool:
            return any(found.role == "heading" for found in app.observe(fresh=True).elements)

        def back_to_top() -> None:
            # Another title, so that the last press cannot pass for the next.
            app.find("Ship 1", role="button").click()
            expect_shipped(1)
            app.key("ctrl+Home")
            until(is_at_top, "the top of the page", 10)
            wait_until_idle(running.pid)

        def press() -> None:
            app.find("Ship 700", role="button").click()

        peer_press = partial(xa11y.timed, "press", running.pid, "Ship 700")
        contenders = [
            Contender("ours", press, back_to_top, partial(expect_shipped, 700)),
            Contender("xa11y", peer_press, back_to_top, partial(expect_shipped, 700, PeerFailed)),
        ]
        ours, peer = race(contenders, options.samples)
    yield Line(
        "find", subject, [ours], [peer], [Verdict("speed against xa11y", speedup(ours, peer), at_least=20)]
    )
