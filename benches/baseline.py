"""Compares our latencies with a saved run.

Machines differ, so a latency is judged by its ratio to a peer that was timed beside it in both runs.
"""

import json
from pathlib import Path
from typing import Any

from benches.findings import Line

FILE = Path(__file__).with_name("baseline.json")
#: Leaves room for noise. A busy machine can still exceed it.
TOLERANCE = 1.3


def save(lines: list[Line], machine: dict[str, Any]) -> None:
    """Lines that were not measured this time keep their saved figures."""
    medians = _load()["medians"] | {
        _key(line): {series.name: round(series.median, 3) for series in line.ours + line.peers if series.ms}
        for line in lines
        if line.ours
    }
    FILE.write_text(json.dumps({"machine": machine, "medians": medians}, indent=1) + "\n")


def compare(lines: list[Line], machine: dict[str, Any]) -> tuple[int, list[str]]:
    """How many latencies could be compared, and those that regressed."""
    saved = _load()
    compared, regressions = 0, []
    for line in lines:
        before = saved["medians"].get(_key(line), {})
        peers = [peer for peer in line.peers if peer.ms and peer.name in before]
        if peers:
            peer = min(peers, key=lambda peer: before[peer.name])
            drift, measure = peer.median / before[peer.name], f"relative to {peer.name}"
        elif saved["machine"] == machine:
            drift, measure = 1, "on the same kind of machine"
        else:
            continue
        for ours in (series for series in line.ours if series.name in before):
            compared += 1
            if (slowdown := ours.median / before[ours.name] / drift) > TOLERANCE:
                change = f"{before[ours.name]:.2f} to {ours.median:.2f} ms"
                regressions.append(f"{_key(line)}, {ours.name}: {slowdown:.2f}x slower {measure} ({change})")
    return compared, regressions


def _key(line: Line) -> str:
    return f"{line.row}: {line.subject}"


def _load() -> dict[str, Any]:
    return json.loads(FILE.read_text()) if FILE.exists() else {"machine": None, "medians": {}}
