import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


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


def lineage_of(pid: int) -> frozenset[int]:
    lineage = set()
    with suppress(psutil.Error):
        while pid > 0 and pid not in lineage:
            lineage.add(pid)
            pid = psutil.Process(pid).ppid()
    return frozenset(lineage)
