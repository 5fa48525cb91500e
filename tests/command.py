"""Runs the installed `computer-use` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("computer-use"))


class Command:
    def run(self, *arguments, env=None, **settings):
        environ = {**os.environ, **(env or {})}
        words = [PROGRAM, *(word if isinstance(word, bytes) else str(word) for word in arguments)]
        return subprocess.run(words, capture_output=True, env=environ, timeout=60, **settings)

    def data(self, *arguments, **settings):
        """The `data` of a command that must work."""
        done = self.run(*arguments, **settings)
        assert done.returncode == 0, done.stdout + done.stderr
        document = json.loads(done.stdout)
        assert document["ok"] is True
        return document["data"]

    def failure(self, *arguments, **settings):
        """The whole output of a command that must fail."""
        done = self.run(*arguments, **settings)
        assert done.returncode == 2, done.stdout + done.stderr
        document = json.loads(done.stdout)
        assert document["ok"] is False
        return document

    def code(self, *arguments, **settings):
        return self.failure(*arguments, **settings)["error"]["code"]
