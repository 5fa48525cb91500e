"""Finds, waits for and ends the programs of a run."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

ROOT = Path(__file__).parents[1]
T = TypeVar("T")


def installed(command: str) -> str:
    """A command of this Python's environment, whatever is on PATH."""
    return str(Path(sys.executable).with_name(command))


def family(pid: int) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    return []


def end(process: subprocess.Popen) -> None:
    if process.poll() is None:
        for member in family(process.pid):
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def until(condition: Callable[[], T], what: str, seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.01)
    return value


def wait_until_idle(pid: int) -> None:
    """An app goes on starting up after its window shows. One that animates never rests, so this gives up."""

    def cpu_seconds() -> float:
        total = 0.0
        for member in family(pid):
            with suppress(psutil.NoSuchProcess):
                total += sum(member.cpu_times()[:2])
        return total

    def is_idle() -> bool:
        before = cpu_seconds()
        time.sleep(0.25)
        return cpu_seconds() - before < 0.025

    with suppress(TimeoutError):
        until(is_idle, "the app to rest", 4)
