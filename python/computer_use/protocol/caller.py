import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil


class Sending(Protocol):
    def send(self, data: bytes, /) -> int: ...

    def sendall(self, data: bytes, /) -> None: ...


#: In the daemon: the connection of the client for which this thread is working.
CONNECTION: ContextVar[Sending | None] = ContextVar("connection", default=None)
#: In the MCP server: set once the call for which this thread is working has been cancelled.
CANCELLED: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


@dataclass(frozen=True)
class Caller:
    """Who is asking. In the daemon this is the client, never the daemon itself."""

    #: The caller's own pid and those of its ancestors.
    lineage: frozenset[int]
    cwd: Path
    environ: Mapping[str, str]

    @classmethod
    def current(cls) -> "Caller":
        return cls(lineage_of(os.getpid()), Path.cwd(), os.environ)


def has_left() -> bool:
    """Whether the client has gone, as after Ctrl-C, so that nobody wants the rest of its command."""
    try:
        if connection := CONNECTION.get():
            connection.send(b"")
    except ConnectionError:
        return True
    cancelled = CANCELLED.get()
    return cancelled is not None and cancelled.is_set()


def lineage_of(pid: int) -> frozenset[int]:
    lineage = set()
    with suppress(psutil.Error):
        while pid > 0 and pid not in lineage:
            lineage.add(pid)
            if sys.platform == "win32":
                # An orphan keeps its parent's pid there, which a younger process may have by now.
                parent = psutil.Process(pid).parent()
                pid = parent.pid if parent else 0
            else:
                pid = psutil.Process(pid).ppid()
    return frozenset(lineage)
