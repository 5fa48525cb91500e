"""The main job, with nothing but an installed package. scripts/check-release runs it in a sandbox."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

import computer_use

PROGRAM = str(Path(sys.executable).with_name("computer-use"))
HOME = Path("home").absolute()
ENVIRON = {
    **{name: value for name, value in os.environ.items() if name != "COMPUTER_USE_HOME"},
    **{f"XDG_{name}_HOME": str(HOME / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")},
    "HOME": str(HOME),
    # Nothing connects to it: the loop ends for want of its extra.
    "COMPUTER_USE_BASE_URL": "http://127.0.0.1:9/v1",
    "COMPUTER_USE_MODEL": "UI-TARS-1.5-7B",
}
EDITOR = ("--app", "Mousepad", "--timeout-ms", "30000")
TEXT = "héllo 鸭子 🦆"
NEEDS_EXTRA = {
    "agent": ("agent", "start", "--fake", "--query", "Wait", "--output", "text"),
    "browser": ("open", "--url", "about:blank", "--format", "text"),
    "ocr": ("observe", *EDITOR, "--ocr", "--format", "text"),
}


def run(*arguments):
    return subprocess.run([PROGRAM, *arguments], env=ENVIRON, capture_output=True, text=True, timeout=300)


def data(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done
    return json.loads(done.stdout)["data"]


def edit_and_save():
    (note := Path("note.txt")).touch()
    data("open", *EDITOR, "--path", note)
    elements = data("observe", *EDITOR)["observation"]["elements"]
    page = next(element["id"] for element in elements if element["role"] == "textbox")
    assert data("type", TEXT, "--ref", page, "--screenshots")["result"]["effect"] == "confirmed"
    for name in ("File", "Save"):
        data("click", *EDITOR, "--keyword", name, "--role", "menuitem")
    deadline = time.monotonic() + 30
    while note.read_text("utf-8") != TEXT:
        assert time.monotonic() < deadline, "the file was not saved"
        time.sleep(0.02)


def use_what_is_bundled():
    data("trace", "verify", "--last")
    assert "Mousepad" in Path(data("trace", "view", "--last")["path"]).read_text("utf-8")
    assert "POLICY_BLOCKED" in run("observe", "--fake", "--app", "Terminal").stdout
    for host in ("claude", "openclaw"):
        skill = data("skill", "install", "--for", host, "--dir", host)["path"]
        assert "computer-use observe" in Path(skill).read_text("utf-8")
    assert data("usecases", "run", "--all", "--fake")["status"] == "passed"
    assert data("usecases", "run", "UC-110")["status"] == "passed"
    assert "complete" in run("completion", "bash").stdout


async def read_through_mcp():
    async with Client(StdioServerParameters(command=PROGRAM, args=["mcp"], env=ENVIRON)) as client:
        result = await client.call_tool("observe", {"app": "Mousepad"})
        assert TEXT in result.content[0].text, result


def lack_the_extras(install):
    extras = data("doctor")["extras"]
    assert {extra["name"]: extra["installed"] for extra in extras} == dict.fromkeys(NEEDS_EXTRA, False)
    for extra in extras:
        command = re.search("`(.+?)`", extra["detail"])[1]
        done = run(*NEEDS_EXTRA[extra["name"]])
        assert done.returncode and command in done.stdout + done.stderr, done
        if install:
            subprocess.run(f"{command} --quiet", shell=True, check=True)
    if install:
        assert all(extra["installed"] for extra in data("doctor")["extras"])
        data("observe", *EDITOR, "--ocr")


if __name__ == "__main__":
    assert Path(computer_use.__file__).is_relative_to(sys.prefix)
    edit_and_save()
    use_what_is_bundled()
    asyncio.run(read_through_mcp())
    lack_the_extras("--install-extras" in sys.argv)
    print("The main job is done.")
