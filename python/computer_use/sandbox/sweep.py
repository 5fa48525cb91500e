"""Ends every process of a sandbox, and no other, and removes its folder."""

import shutil
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import psutil

from computer_use.processes import end, is_alive
from computer_use.sandbox.environment import MARKER


def sweep(folder: Path, owner: int, keeper: int | None = None, last: Collection[int] = ()) -> None:
    """The processes in `last` outlive the others, so that apps do not complain of a lost display."""
    end(lambda: _members(folder, owner, keeper, spared=last))
    end(lambda: _members(folder, owner, keeper, spared=()))
    shutil.rmtree(folder, ignore_errors=True)


def _members(folder: Path, owner: int, keeper: int | None, spared: Collection[int]) -> set[psutil.Process]:
    # Chromium overwrites its environment, but its accessibility socket gives it away.
    listeners = {c.pid for c in psutil.net_connections("unix") if str(c.laddr).startswith(f"{folder}/")}
    children = defaultdict(list)
    pending = []
    for pid in set(psutil.pids()) - {owner, keeper}:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            parent = process.ppid()
            children[parent].append(process)
            if parent == keeper or pid in listeners or process.environ().get(MARKER) == str(folder):
                pending.append(process)
    left_alone = {*spared, *(child.pid for pid in spared for child in children[pid])}
    members = set()
    while pending:
        process = pending.pop()
        if process.pid not in left_alone and process not in members:
            members.add(process)
            pending += children[process.pid]
    return set(filter(is_alive, members))
