"""The product's own calls, as they are timed."""

import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from benches.processes import installed
from benches.timing import Contender, Reading
from computer_use.api import App

SIZES = {"small": 1, "large": 10}


def observer(app: App, name: str = "ours", **options: Any) -> Contender:
    def observe() -> Reading:
        seen = app.observe(**options)
        seen.text()
        return Reading(len(seen.snapshot))

    return Contender(name, observe)


def command(*arguments: object) -> bytes:
    """Runs `computer-use` as a shell would."""
    return output_of(installed("computer-use"), *map(str, arguments))


def output_of(*words: str) -> bytes:
    done = subprocess.run(words, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{words[1]} failed: {(done.stdout + done.stderr).decode()[:300]}")
    return done.stdout


def command_observer(pid: int, *flags: str) -> Contender:
    def observe() -> None:
        command("observe", "--pid", pid, "--format", "text", *flags)

    return Contender("ours, CLI", observe)


@dataclass
class Command:
    """One piece of work, by each interface that has it."""

    words: list[object]
    in_python: Callable[[], object] | None = None
    #: A tool and its arguments.
    by_mcp: tuple[str, dict[str, Any]] | None = None

    def contenders(self, call: Callable[..., object]) -> Iterator[Contender]:
        ways = {
            "ours": self.in_python,
            "ours, CLI": partial(command, *self.words),
            "ours, MCP": self.by_mcp and partial(call, *self.by_mcp),
        }
        return (Contender(name, partial(_run, way)) for name, way in ways.items() if way)


def _run(way: Callable[[], object]) -> None:
    way()
