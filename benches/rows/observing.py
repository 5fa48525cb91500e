"""The rows that look at the six apps. They share one start of each app."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from benches import coverage, product
from benches.apps import ANIMATED, APPS
from benches.desktop import SCREEN, Desktop, Running
from benches.findings import Line, Series, Verdict, geometric_mean, speedup
from benches.peers.cua_driver import CuaDriver
from benches.peers.process import PeerFailed
from benches.peers.workers import PYTHONS, Worker
from benches.processes import wait_until_idle
from benches.timing import Contender, race

ROWS = ("fresh", "controls", "unchanged", "outline")


def measure(name: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    libraries = list(PYTHONS) if "fresh" in options.only else ["xa11y"] * ("controls" in options.only)
    failures: dict[str, str] = {}
    while True:
        with APPS[name](desktop) as running, ExitStack() as peers:
            workers = {key: peers.enter_context(Worker(key)) for key in libraries if key not in failures}
            if failure := _warm_up(workers, running):
                # The app may still be working for the peer that gave up, so start it again.
                failures |= failure
                continue
            cua = peers.enter_context(CuaDriver(running.pid, running.window.id))
            wait_until_idle(running.pid)
            if "unchanged" in options.only:
                yield _unchanged(name, running, cua, options.samples)
            if "outline" in options.only:
                yield _outline(name, running, cua)
            if "fresh" in options.only:
                yield _fresh(name, running, cua, workers, failures, options.samples)
            if "controls" in options.only:
                yield _controls(name, running, cua, workers.get("xa11y"))
            return


def _warm_up(workers: dict[str, Worker], running: Running) -> dict[str, str]:
    """The first peer that cannot read this app, and why."""
    for library, worker in workers.items():
        try:
            worker.call("observe", running.pid)
        except PeerFailed as failure:
            return {library: str(failure)}
    return {}


def _fresh(
    name: str,
    running: Running,
    cua: CuaDriver,
    workers: dict[str, Worker],
    failures: dict[str, str],
    samples: int,
) -> Line:
    contenders = [
        product.observer(running.app, fresh=True),
        product.command_observer(running.pid, "--fresh"),
        Contender("cua-driver", cua.observe),
        *(
            Contender(library, partial(worker.timed, "observe", running.pid), is_warm=True)
            for library, worker in workers.items()
        ),
    ]
    ours, by_command, *peers = race(contenders, samples)
    notes = [f"{peer.name} failed midway, which may have slowed the app" for peer in peers if peer.failure]
    peers += [Series(library, failure=failure) for library, failure in failures.items()]
    agent_tools = [peer for peer in peers if peer.name != "pyatspi"]
    verdicts = [
        Verdict("speed against the faster of cua-driver and xa11y", speedup(ours, *agent_tools), at_least=3),
        Verdict("speed against the fastest of all three", speedup(ours, *peers), at_least=5),
    ]
    return Line("fresh", name, [ours, by_command], peers, verdicts, notes)


def _unchanged(name: str, running: Running, cua: CuaDriver, samples: int) -> Line:
    contenders = [product.observer(running.app), Contender("cua-driver", cua.observe)]
    ours, peer = race(contenders, samples)
    notes = ["it animates, so it is never unchanged and is left out of the mean"] * (name in ANIMATED)
    return Line(
        "unchanged", name, [ours], [peer], [Verdict("speed against cua-driver", speedup(ours, peer))], notes
    )


def _outline(name: str, running: Running, cua: CuaDriver) -> Line:
    seen, reading = running.app.observe(fresh=True), cua.observe()
    ours, theirs = len(seen.text().encode()), len(cua.text.encode())
    note = (
        f"ours: {ours:,} bytes, {len(seen.snapshot)} elements; "
        f"cua-driver: {theirs:,} bytes, {reading.elements} elements {reading.note}"
    )
    verdict = Verdict("size against cua-driver", ours / theirs, at_most=0.5)
    return Line("outline", name, verdicts=[verdict], notes=[note], data={"ours": ours, "cua-driver": theirs})


def _controls(name: str, running: Running, cua: CuaDriver, xa11y: Worker | None) -> Line:
    seen = running.app.observe(fresh=True)
    listers = {"cua-driver": cua.listing}
    notes = []
    if xa11y:
        listers["xa11y"] = lambda: xa11y.call("listing", running.pid, seconds=60)["result"]
    else:
        notes.append("xa11y cannot read this app")
    compared = missed = 0
    for peer, listing in listers.items():
        try:
            found = coverage.compare(seen, listing(), coverage.Box(0, 0, *SCREEN))
        except PeerFailed as failure:
            notes.append(f"{peer} {failure}")
            continue
        compared, missed = compared + found.on_screen, missed + len(found.missed)
        notes.append(f"{peer} lists {found.on_screen} on the screen")
        notes += [f"  we miss {control}" for control in found.missed]
        notes += [f"  we list, without its name, {control}" for control in found.unnamed]
    verdict = Verdict("controls missed", missed if compared else None, unit="", at_most=0)
    return Line("controls", name, verdicts=[verdict], notes=notes)


def means(lines: list[Line], options: Namespace) -> Iterator[Line]:
    """An app that could not be measured leaves its row without a mean."""
    still = [name for name in options.apps if name not in ANIMATED]
    for row, names, what, target in (
        ("fresh", options.apps, "speed against the fastest of all three", 10),
        ("unchanged", still, "speed against cua-driver", 50),
    ):
        if row in options.only and names:
            ratios = {
                line.subject: speedup(line.ours[0], *line.peers)
                for line in lines
                if line.row == row and line.ours
            }
            verdict = Verdict(what, geometric_mean(map(ratios.get, names)), at_least=target)
            yield Line(row, f"geometric mean of {len(names)}", verdicts=[verdict])
