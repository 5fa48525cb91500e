"""Our side of the xa11y and pyatspi workers."""

import sys
from typing import Any

from benches.peers.process import CAP_SECONDS, PeerFailed, PeerProcess
from benches.timing import Reading
from tests.fixtures.driver import SYSTEM_PYTHON

PYTHONS = {"xa11y": sys.executable, "pyatspi": SYSTEM_PYTHON}


class Worker(PeerProcess):
    def __init__(self, library: str) -> None:
        super().__init__([PYTHONS[library], "-m", f"benches.peers.{library}_worker"])

    def call(self, job: str, *arguments: object, seconds: float = CAP_SECONDS) -> dict[str, Any]:
        self.send({"job": job, "arguments": arguments})
        reply = self.receive(seconds)
        if "error" in reply:
            raise PeerFailed(f"fails: {reply['error']}")
        return reply

    def timed(self, job: str, *arguments: object) -> Reading:
        """Timed inside the worker, so the pipe costs the peer nothing."""
        reply = self.call(job, *arguments)
        return Reading(elements=reply["result"], ms=reply["ms"])
