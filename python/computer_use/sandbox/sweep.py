"""Ends every process of a sandbox, and no other, and removes its folder."""

import shutil
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import psutil

from computer_use.sandbox.environment import MARKER

_GRACE_SECONDS = 2
_KILL_SECONDS = 5
_POLL_SECONDS = 0.005


def sweep(folder: Path, owner: int, keeper: int | None = None, last: Collection[int] = ()) -> None:
    """The processes in `last` outlive the others, so that apps do not complain of a lost display."""
    _end(lambda: _members(folder, owner, keeper, spared=last))
    _end(lambda: _members(folder, owner, keeper, spared=()))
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
    return set(filter(_alive, members))


def _end(find: Callable[[], set[psutil.Process]]) -> None:
    """Looks again after each round, since a process can start others while it ends."""
    kill_at = time.monotonic() + _GRACE_SECONDS
    give_up_at = kill_at + _KILL_SECONDS
    alive: set[psutil.Process] = set()
    while (now := time.monotonic()) < give_up_at and (alive := alive | find()):
        polite = now < kill_at
        for process in alive:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGTERM if polite else signal.SIGKILL)
                process.resume()  # a stopped process does not act on SIGTERM
        deadline = kill_at if polite else give_up_at
        while (alive := set(filter(_alive, alive))) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)


def _alive(process: psutil.Process) -> bool:
    try:
        # A process whose main thread has ended reads as a zombie while its other threads run.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False
