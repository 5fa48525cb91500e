"""Finds and ends processes that we started."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import psutil

_GRACE_SECONDS = 2
_KILL_SECONDS = 5
_POLL_SECONDS = 0.005


def marked(marks: Mapping[str, str | None], among: Iterable[int]) -> set[psutil.Process]:
    """Those that have all these variables in their environment. `None` stands for any value."""
    found = set()
    for pid in among:
        with suppress(psutil.Error, OSError):
            environ = (process := psutil.Process(pid)).environ()
            if all(name in environ and value in (None, environ[name]) for name, value in marks.items()):
                found.add(process)
    return found


def family(elders: set[psutil.Process]) -> set[psutil.Process]:
    """Those of them and of their descendants that are alive."""
    members = set(elders)
    for elder in filter(is_alive, elders):
        with suppress(psutil.Error):
            members.update(elder.children(recursive=True))
    return set(filter(is_alive, members))


def end(find: Callable[[], set[psutil.Process]]) -> None:
    """Looks again after each round, since a process can start others while it ends."""
    kill_at = time.monotonic() + _GRACE_SECONDS
    give_up_at = kill_at + _KILL_SECONDS
    alive: set[psutil.Process] = set()
    while (now := time.monotonic()) < give_up_at and (alive := alive | find()):
        polite = now < kill_at
        for process in alive:
            with suppress(psutil.Error):
                (process.terminate if polite else process.kill)()
                process.resume()  # a stopped process does not act on SIGTERM
        deadline = kill_at if polite else give_up_at
        # psutil.wait_procs would wait out another process's zombie, and take the exit status of our own.
        while (alive := set(filter(is_alive, alive))) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)


def is_alive(process: psutil.Process) -> bool:
    try:
        # A process whose main thread has ended reads as a zombie while its other threads run.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False
