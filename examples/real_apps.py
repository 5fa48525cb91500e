"""Drives GNOME Calculator and Mousepad, and is refused by an xterm. Run it in `computer-use sandbox`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from computer_use import Computer, ComputerUseError

TEXT = "héllo 鸭子 🦆"


def calculate(computer: Computer) -> None:
    calculator = computer.open("Calculator")
    for key in "8×9=":
        calculator.find(key, role="button").click()

    def display() -> str:
        return next(
            element.value for element in calculator.observe().elements if "editable" in element.states
        )

    wait_for(lambda: display().isdigit())  # It works the answer out in the background.
    report(display() == "72", f"Calculator: 8 × 9 = {display()}")


def edit_and_save(computer: Computer, file: Path) -> None:
    editor = computer.open("Mousepad")
    editor.find(role="textbox").type(TEXT)
    editor.find("File", role="menuitem").click()
    editor.find("Save As", role="menuitem").click(timeout_ms=10_000)
    editor.find("Name", role="textbox").type(str(file), replace=True)
    editor.find("Save", role="button").click(timeout_ms=10_000)
    wait_for(lambda: file.exists() and file.stat().st_size > 0)
    saved = file.read_bytes()
    report(saved == TEXT.encode(), f"Mousepad: saved {saved.decode()!r}, {len(saved)} bytes on disk")


def be_refused(computer: Computer) -> None:
    # `open` would refuse to start it at all.
    with subprocess.Popen(["xterm"], stderr=subprocess.DEVNULL) as xterm:
        try:
            wait_for(lambda: bool(computer.windows("xterm")))
            computer.app("xterm").type("echo hello")
            report(False, "xterm: it was typed into")
        except ComputerUseError as error:
            report(error.code == "POLICY_BLOCKED", f"xterm: {error}")
        finally:
            xterm.terminate()


def wait_for(condition: Callable[[], bool]) -> None:
    end = time.monotonic() + 15
    while not condition() and time.monotonic() < end:
        time.sleep(0.02)


def report(passed: bool, what: str) -> None:
    print("ok    " if passed else "FAILED", what, flush=True)
    if not passed:
        sys.exit(1)


def keep_settings_in(folder: Path) -> None:
    """The apps start as new and leave the user's settings alone. The calculator fetches no exchange rates."""
    keyfile = folder / "glib-2.0/settings/keyfile"
    keyfile.parent.mkdir(parents=True)
    keyfile.write_text("[org/gnome/calculator]\nrefresh-interval=0\n")
    os.environ.update(GSETTINGS_BACKEND="keyfile", XDG_CONFIG_HOME=str(folder), XDG_DATA_HOME=str(folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, Computer() as computer:
        keep_settings_in(Path(scratch))
        calculate(computer)
        edit_and_save(computer, Path(scratch, "duck.txt"))
        be_refused(computer)
        print("The trace is in", computer.trace_path)
