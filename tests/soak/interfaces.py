"""The three ways in. Each gives `{"error": ...}` or some of `effect`, `elements` and `text`."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

import psutil

from computer_use.mcp.tools import tools
from tests.command import PROGRAM
from tests.fixtures.driver import ROOT
from tests.mcp_host import over_stdio

#: A call that takes this long has hung, and ends the soak.
GIVE_UP = 90
_OUTLINE = re.compile(r'^ *(e\d+) \w+ "([^"]*)"(?: = "([^"]*)")?', re.MULTILINE)
_EFFECTS = {"confirmed": "confirmed", "it was so": "confirmed", "the app changed": "changed", "sent": "none"}


class CommandLine:
    name, pid = "cli", None

    def __init__(self, session):
        self._session = session

    def call(self, command, fields):
        words = [PROGRAM, command, "--session", self._session]
        for name, value in fields.items():
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        answer = json.loads(subprocess.run(words, capture_output=True, timeout=GIVE_UP).stdout)
        if not answer["ok"]:
            return {"error": answer["error"]}
        data = answer["data"]
        elements = data.get("observation", data).get("elements", [])
        return {"effect": data["result"].get("effect"), "elements": elements, "text": data.get("visibleText")}


class Python:
    name = "python"

    def __init__(self, process):
        self._process, self.pid = process, process.pid

    def call(self, command, fields):
        print(json.dumps([command, fields]), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


class Mcp:
    name = "mcp"

    def __init__(self, host, pid):
        self._host, self.pid = host, pid

    def call(self, command, fields):
        result = self._host.begin(tool_of(command), command=command, **fields).result(GIVE_UP)
        if result.is_error:
            return result.structured_content
        text = result.content[0].text
        effect = next((it for words, it in _EFFECTS.items() if re.match(f"[^:\n]+: {words}", text)), None)
        elements = [dict(zip(("id", "name", "value"), it, strict=True)) for it in _OUTLINE.findall(text)]
        return {"effect": effect, "elements": elements, "text": text.partition("\n")[0].removeprefix("| ")}


def tool_of(command):
    return next(name for name, tool in tools().items() if command in tool.models)


@contextmanager
def python_client():
    command = [sys.executable, "-m", "tests.soak.python_client", str(GIVE_UP)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:
        assert it.stdout.readline() == "ready\n"
        yield Python(it)


@contextmanager
def mcp_client():
    earlier = set(psutil.Process().children())
    with over_stdio() as host:
        (server,) = set(psutil.Process().children()) - earlier
        yield Mcp(host, server.pid)
