"""A child process that answers lines of JSON."""

import json
import select
import subprocess
import time
from collections.abc import Sequence
from typing import Any, Self

from benches.processes import ROOT, end

CAP_SECONDS = 30


class PeerFailed(Exception):
    pass


class PeerProcess:
    def __init__(self, command: Sequence[str], environ: dict[str, str] | None = None) -> None:
        self._process = subprocess.Popen(
            command,
            cwd=ROOT,
            env=environ,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._unread = b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        end(self._process)

    def send(self, message: dict[str, Any]) -> None:
        try:
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
        except BrokenPipeError:
            raise PeerFailed("fails: it has exited") from None

    def receive(self, seconds: float = CAP_SECONDS) -> dict[str, Any]:
        """Ends the process if it takes too long."""
        deadline = time.monotonic() + seconds
        while b"\n" not in self._unread:
            if not select.select([self._process.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
                end(self._process)
                raise PeerFailed(f"over {seconds} s")
            if not (piece := self._process.stdout.read(1 << 20)):
                raise PeerFailed("fails: it has exited")
            self._unread += piece
        line, _, self._unread = self._unread.partition(b"\n")
        return json.loads(line)
