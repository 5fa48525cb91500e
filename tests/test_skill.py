import re
import shlex
import sys
from pathlib import Path

import pytest
import yaml

from computer_use import skills
from computer_use.cli.commands import root
from tests.checks import eventually
from tests.linux.conftest import end
from tests.mcp_host import ref_in

INSTALL = ("skill", "install", "--for")


@pytest.mark.parametrize(
    ("host", "folder"), [("claude", ".claude"), ("codex", ".agents"), ("openclaw", ".openclaw")]
)
def test_it_goes_where_each_host_looks(cli, monkeypatch, host, folder):
    for _, variable in skills.HOSTS.values():
        monkeypatch.delenv(variable, raising=False)
    path = Path.home() / folder / "skills/computer-use/SKILL.md"
    assert cli.data(*INSTALL, host)["path"] == str(path)
    _, heading, body = path.read_text("utf-8").split("---\n")
    fields = yaml.safe_load(heading)
    assert (fields["name"], len(fields)) == (path.parent.name, len(heading.splitlines()))
    assert 0 < len(fields["description"]) <= 1024
    needs = {"openclaw": {"requires": {"bins": ["computer-use"]}}}
    assert fields.get("metadata") == (needs if host == "openclaw" else None)
    assert len(body) < 4000
    assert ("computer-use agent start" in body) == (host == "openclaw")


def test_it_replaces_an_older_version_and_keeps_what_the_user_wrote(cli, tmp_path):
    install, path = (*INSTALL, "codex", "--dir", "mine"), tmp_path / "mine/computer-use/SKILL.md"
    assert [cli.data(*install)["status"] for _ in range(2)] == ["installed", "unchanged"]
    current = path.read_text("utf-8")
    path.write_text(skills.sealed("An older\nversion.\n"), "utf-8-sig", newline="\r\n")
    assert cli.data(*install)["status"] == "updated"
    for edited in (current.replace("Never", "Do not"), current + "My note.\n", "Another skill."):
        path.write_text(edited, "utf-8")
        assert cli.code(*install) == "INVALID_CONFIG"
        assert path.read_text("utf-8") == edited
    cli.data(*install, "--force")
    assert path.read_text("utf-8") == current
    assert cli.code(*INSTALL, "codex", "--dir", path) == "INVALID_ACTION_INPUT"


def test_the_commands_that_it_only_names_exist():
    (line,) = (line for line in skills.text_for("claude").splitlines() if line.startswith("There are also"))
    assert set() < set(re.findall("`(.+?)`", line)) <= root.commands.keys()


@pytest.mark.skipif(sys.platform != "linux", reason="its examples use Mousepad")
def test_every_command_in_it_runs(cli, tmp_path):
    (note := tmp_path / "note.txt").write_text("old")
    commands = re.findall(r"(?:^|`)computer-use ([^`\n]+)", skills.text_for("claude"), re.MULTILINE)
    ref, output = None, ""
    try:
        for command in commands:
            words = [ref if word == "e12" else word for word in shlex.split(command)]
            done = cli.run(*words, env={"COMPUTER_USE_SECRET_MAIL": "canary-77"})
            assert done.returncode == 0, (command, done.stdout)
            output += done.stdout.decode()
            if words[0] == "observe":
                ref = ref_in(done.stdout.decode(), "textbox")
        eventually(lambda: note.read_text() == "Hello")
    finally:
        for pid in re.findall(r"is open: pid (\d+)", output):
            end(int(pid))
    assert "canary-77" not in output
    assert (tmp_path / "window.png").read_bytes().startswith(b"\x89PNG")
