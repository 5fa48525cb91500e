"""Tab, pressed in real shells, judged by the command line that they then run."""

import os
import select
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.command import PROGRAM

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the shells are installed only on Linux")

#: How each starts without the user's settings, and loads a script.
SHELLS = {
    "bash": (["bash", "--norc"], "source ./script"),
    "zsh": (["zsh", "-f"], "autoload -U compinit; compinit -u; source ./script"),
    "fish": (["fish", "--no-config"], "source ./script"),
}
COMPLETED = {
    "obse": "observe",
    "trace ver": "trace verify",
    "click --app 'Fake Target App' --keyw": "click --app Fake Target App --keyword",
    "observe --help --format te": "observe --help --format text",
    "observe --format=te": "observe --format=text",
    "click --input glo": "click --input global-hid",
    "window res": "window resize",
    "policy-check scroll le": "policy-check scroll left",
    "skill install --for cod": "skill install --for codex",
    "agent start --coordinates rel": "agent start --coordinates relative",
    "batch ste": "batch steps.yaml",
    "open --path ste": "open --path steps.yaml",
    "window move zz": "window move zz",
    "nonsense zz": "nonsense zz",
}


@contextmanager
def terminal(command):
    """Gives a function that types a line and returns what it wrote to the file `said`."""
    import pty

    keyboard, screen = pty.openpty()
    environ = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}", "TERM": "dumb"}

    def enter(keys):
        os.write(keyboard, f"{keys} >said; echo do''ne\n".encode())
        shown = b""
        while b"done" not in shown:
            assert select.select([keyboard], [], [], 60)[0], shown
            shown += os.read(keyboard, 65536)
        return Path("said").read_text().strip()

    words = ["setsid", "--ctty", *command]
    with subprocess.Popen(words, stdin=screen, stdout=screen, stderr=screen, env=environ) as shell:
        try:
            yield enter
        finally:
            shell.kill()
            os.close(keyboard)
            os.close(screen)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_choices_and_files(cli, shell):
    command, load = SHELLS[shell]
    Path("script").write_bytes(cli.run("completion", shell).stdout)
    Path("steps.yaml").touch()
    cli.data("windows", "--fake")  # It starts the daemon, which then answers.
    with terminal(command) as enter:
        enter(load)
        # Ctrl-A and Ctrl-E put `echo` before the line, so that it is not run.
        found = {typed: enter(f"computer-use {typed}\t\x01echo \x05") for typed in COMPLETED}
    assert found == {typed: f"computer-use {line}" for typed, line in COMPLETED.items()}


def test_it_needs_no_daemon_and_starts_none(cli):
    asked = {"_COMPUTER_USE_COMPLETE": "bash_complete", "COMP_WORDS": "computer-use obs", "COMP_CWORD": "1"}
    assert cli.run(env=asked).stdout == b"plain,observe\n"
    assert not cli.data("daemon", "status")["running"]
