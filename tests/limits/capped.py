"""Runs things with too little memory to read an endless input, or to expand a small one into a huge one."""

import json
import subprocess
import sys

from tests.command import PROGRAM

CAP_KB = 1_000_000
#: Only Linux enforces it. Each of glibc's arenas would count as 64 MB.
CAPPED = ["sh", "-c", f'ulimit -v {CAP_KB}; MALLOC_ARENA_MAX=2 exec "$@"', "sh"] * (sys.platform == "linux")


def command(*arguments, **settings):
    """Its `data`, or its `error`."""
    words = [*CAPPED, PROGRAM, *map(str, arguments), "--no-daemon"]
    done = subprocess.run(words, capture_output=True, timeout=150, **settings)
    assert (done.returncode in (0, 2), done.stderr) == (True, b""), done.stdout[:1000]
    document = json.loads(done.stdout)
    return document["data"] if document["ok"] else document["error"]


def called(function, *arguments):
    """What a function of the tests returns, through JSON."""
    start = f"import json, sys; sys.path[:0] = {sys.path!r}; import {function.__module__} as module"
    code = f"{start}; print(json.dumps(module.{function.__name__}(*{arguments!r})))"
    done = subprocess.run([*CAPPED, sys.executable, "-c", code], capture_output=True, timeout=150)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)
