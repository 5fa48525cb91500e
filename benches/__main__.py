"""Runs the benchmarks. Exits 1 if a target is missed, a latency regressed or a row could not be measured."""

import json
import os
import platform
import sys
import time
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benches import baseline, chart, product, table
from benches.apps import APPS
from benches.desktop import Desktop, private_desktop
from benches.findings import Line
from benches.rows import (
    agents,
    browsing,
    clicking,
    command_line,
    commands,
    finding,
    mcp,
    memory,
    observing,
    other_commands,
    pictures,
    scaling,
)
from computer_use.api import __version__

RESULTS = Path(__file__).with_name("results")
Measure = Callable[[str, Desktop, Namespace], Iterator[Line]]


def parse() -> Namespace:
    parser = ArgumentParser(prog="scripts/bench", description=__doc__)
    rows, apps = list(table.TITLES), list(APPS)
    usual = [row for row in rows if row != "memory"]
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", nargs="+", metavar="ROW", choices=rows, default=usual, help=", ".join(rows))
    which.add_argument(
        "--all", dest="only", action="store_const", const=rows, help="add the memory row, which takes minutes"
    )
    parser.add_argument("--apps", nargs="+", metavar="APP", choices=apps, default=apps, help=", ".join(apps))
    parser.add_argument("--samples", type=int, default=15, help="for each contender; a slow one gets fewer")
    parser.add_argument("--steps", type=int, default=10_000, help="in the memory row")
    parser.add_argument(
        "--save-baseline", action="store_true", help="keep this run to compare later ones with"
    )
    options = parser.parse_args()
    if options.samples < 1 or options.steps < 4:
        parser.error("--samples must be at least 1, and --steps at least 4")
    return options


def jobs(options: Namespace) -> Iterator[tuple[str, str, Measure]]:
    if chosen := [row for row in observing.ROWS if row in options.only]:
        yield from ((chosen[0], name, observing.measure) for name in options.apps)
    for row, subjects, measure in (
        ("click", clicking.TOOLKITS, clicking.measure),
        ("find", ["Ship 700"], finding.measure),
        ("browser", browsing.PAGES, browsing.measure),
        ("screenshot", options.apps, pictures.measure_screenshot),
        ("ocr", ["gtk3"], pictures.measure_ocr),
        ("typing", commands.TOOLKITS, commands.measure_typing),
        ("commands", product.SIZES, commands.measure),
        ("others", product.SIZES, other_commands.measure),
        ("cli", ["mousepad"], command_line.measure),
        ("mcp", mcp.TRANSPORTS, mcp.measure),
        ("agents", agents.LOOPS, agents.measure),
        ("scale", scaling.SUBJECTS, scaling.measure),
        ("memory", ["gtk3"], memory.measure),
    ):
        if row in options.only:
            yield from ((row, subject, measure) for subject in subjects)


def run(options: Namespace) -> list[Line]:
    lines: list[Line] = []
    with private_desktop() as desktop:
        for row, subject, measure in jobs(options):
            started = time.monotonic()
            try:
                for line in measure(subject, desktop, options):
                    lines.append(line)
            except Exception as error:  # One broken row should not cost the others.
                traceback.print_exc()
                message = f"{type(error).__name__}: {error}".replace(str(desktop.folder), "~")
                lines.append(Line(row, subject, error=message.splitlines()[0]))
            print(f"{row}: {subject} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return [*lines, *observing.means(lines, options)]


def describe_machine() -> dict[str, Any]:
    facts = Path("/proc/cpuinfo").read_text().splitlines()
    models = (fact.partition(":")[2].strip() for fact in facts if fact.startswith("model name"))
    return {
        "processor": next(models, platform.machine()),
        "cores": len(os.sched_getaffinity(0)),
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "python": platform.python_version(),
    }


def main() -> int:
    options = parse()
    lines, machine = run(options), describe_machine()
    print(*table.render(lines), sep="\n")
    if skipped := [row for row in table.TITLES if row not in options.only]:
        print(f"Not run: {', '.join(skipped)}. --all runs every row.")

    compared, regressions = baseline.compare(lines, machine)
    if compared:
        print(f"Baseline: {len(regressions)} of {compared} latencies regressed.", *regressions, sep="\n  ")
    else:
        print("Baseline: nothing to compare with. --save-baseline keeps a run.")
    if options.save_baseline:
        baseline.save(lines, machine)

    RESULTS.mkdir(exist_ok=True)
    report = {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": machine,
        "versions": {"ours": __version__} | {peer: version(peer) for peer in ("cua-driver", "xa11y")},
        "options": vars(options),
        "lines": [line.as_json() for line in lines],
        "regressions": regressions,
    }
    (RESULTS / "latest.json").write_text(json.dumps(report, indent=1) + "\n")
    print("Wrote", os.path.relpath(RESULTS / "latest.json"))
    if chart.draw(lines, RESULTS / "latest.png"):
        print("Wrote", os.path.relpath(RESULTS / "latest.png"))

    missed = any(line.error or any(verdict.met is False for verdict in line.verdicts) for line in lines)
    return int(missed or bool(regressions))


if __name__ == "__main__":
    sys.exit(main())
