"""A worker's loop. It may run on the system's Python, so it uses the standard library only."""

import json
import sys
import time
from collections.abc import Callable


def serve(*jobs: Callable[..., object]) -> None:
    by_name = {job.__name__: job for job in jobs}
    for request in map(json.loads, sys.stdin):
        started = time.perf_counter()
        try:
            result = by_name[request["job"]](*request["arguments"])
            reply = {"result": result, "ms": (time.perf_counter() - started) * 1000}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"[:120]}
        print(json.dumps(reply), flush=True)
