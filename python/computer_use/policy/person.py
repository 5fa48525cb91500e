"""Makes sure, as far as a process can, that it is a person who answers."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from computer_use.policy.builtin import AGENT_HOST, builtins
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.globs import Globs

#: A built-in rule blocks windows with this in their title.
_TITLE = "computer-use approval"


def require_person(caller: Caller, command: str) -> None:
    if host := agent_host(caller):
        message = (
            f"`{command}` is for a person, and this runs under an agent ({host}). Use a terminal of your own."
        )
        raise ComputerUseError(ErrorCode.POLICY_BLOCKED, message, {"ruleId": AGENT_HOST})
    if not (os.isatty(0) and os.isatty(2)):
        message = f"`{command}` is for a person, and needs a terminal to ask them in."
        raise ComputerUseError(ErrorCode.POLICY_BLOCKED, message, {"ruleId": "blocked.unattended"})


def agent_host(caller: Caller) -> str | None:
    """The sign of one, in the caller or any of its ancestors, so that unsetting a variable is not enough."""
    programs, variables = Globs(builtins().agent_programs), Globs(builtins().agent_variables)
    signs = [name for name in caller.environ if variables.match(name)]
    for pid in caller.lineage:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            words = process.cmdline()
            # Many are scripts, known by the word after their interpreter.
            is_script = words and Path(words[0]).name.startswith(("node", "python", "bun", "deno"))
            names = [process.name(), *(Path(word).stem for word in words[: 2 if is_script else 1])]
            signs += filter(programs.match, names)
            signs += filter(variables.match, process.environ())
    return next(iter(signs), None)


def agrees(question: str) -> bool:
    """Only a "yes" that is typed after the question has been shown counts."""
    _discard_typed()
    if sys.platform == "win32":
        import ctypes

        # An old console would print the sequences below. It puts its own title back when we end.
        ctypes.WinDLL("kernel32").SetConsoleTitleW(_TITLE)
        sys.stderr.write(f"{question}\nType yes to agree: ")
        sys.stderr.flush()
        return _says_yes()
    # The terminal's title is saved, set and put back.
    sys.stderr.write(f"\x1b[22;0t\x1b]0;{_TITLE}\x07{question}\nType yes to agree: ")
    sys.stderr.flush()
    try:
        return _says_yes()
    finally:
        sys.stderr.write("\x1b]0;\x07\x1b[23;0t")
        sys.stderr.flush()


def _says_yes() -> bool:
    return sys.stdin.buffer.readline().strip().lower() == b"yes"


def _discard_typed() -> None:
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(0, termios.TCIFLUSH)
