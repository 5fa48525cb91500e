"""Runs the command as a person would: in a terminal, with no agent above it."""

import json
import os
import pty
import select
import subprocess
import sys

from computer_use.policy.builtin import builtins
from computer_use.policy.rules import Globs
from tests.command import PROGRAM

# The tests may themselves be run by an agent, so the command is orphaned first.
ORPHAN = """import os, sys, time
parent = os.getpid()
if os.fork(): os._exit(0)
while os.getppid() == parent: time.sleep(0.01)
os.execv(sys.argv[1], sys.argv[1:])"""


def as_person(*arguments, answer="yes", early="", under=(), env=None):
    """The command's JSON, and what the terminal showed. `early` is typed before the question shows."""
    of_agents = Globs(builtins().agent_variables)
    environ = {name: value for name, value in os.environ.items() if not of_agents.match(name)} | (env or {})
    keyboard, terminal = pty.openpty()
    os.write(keyboard, early.encode())
    words = [sys.executable, "-c", ORPHAN, *map(str, under), PROGRAM, *arguments]
    with subprocess.Popen(
        words, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, env=environ
    ) as process:
        shown = b""
        while keyboard in select.select([keyboard, process.stdout], [], [], 60)[0]:
            shown += os.read(keyboard, 65536)
            if shown.endswith(b"to agree: "):
                os.write(keyboard, f"{answer}\n".encode())
        output = process.stdout.read()
    os.close(keyboard)
    os.close(terminal)
    return json.loads(output), shown.decode()
