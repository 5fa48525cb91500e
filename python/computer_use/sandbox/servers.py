"""Starts the display, the buses and the window manager, and waits until each answers."""

import os
import random
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.sandbox.prctl import end_with_parent
from computer_use.sandbox.programs import find_programs
from computer_use.sandbox.xauthority import write_xauthority

_HERE = Path(__file__).parent
_START_SECONDS = 30
_POLL_SECONDS = 0.005
#: Far above the displays of people, and of `xvfb-run`.
_DISPLAYS = range(1000, 30_000)


def _unused_display() -> str:
    """Left to choose, Xvfb takes over the socket of a server in another network namespace, the user's too."""
    while Path(f"/tmp/.X11-unix/X{(number := random.choice(_DISPLAYS))}").exists():
        pass
    return str(number)


class Servers:
    def __init__(self, folder: Path, environ: dict[str, str]) -> None:
        self._folder = folder
        self._programs: dict[str, str] = {}
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self.environ = environ

    @property
    def pids(self) -> list[int]:
        return [server.pid for server in self._running.values()]

    def start(self, size: tuple[int, int]) -> None:
        self._programs = find_programs(self.environ)
        self._start_display(size)
        self._start_session_bus()
        # The launcher also puts AT_SPI_BUS on the root window, which Qt 5 looks for.
        self._spawn("at-spi-bus-launcher", "--launch-immediately", "--a11y=1")
        self._start_window_manager()
        self._wait("at-spi-bus-launcher", self._registry_answers)

    def _start_display(self, size: tuple[int, int]) -> None:
        authority, cookie = Path(self.environ["XAUTHORITY"]), os.urandom(16)
        display = _unused_display()
        write_xauthority(authority, cookie, display)
        self._spawn(
            "Xvfb",
            *(f":{display}", "-displayfd", "1", "-auth", str(authority), "-nolisten", "tcp"),
            *("-screen", "0", f"{size[0]}x{size[1]}x24", "-dpi", "96"),
            # A reset, when the last client leaves, drops root properties and clients that are connecting.
            "-noreset",
        )
        self._wait("Xvfb", lambda: self._announced("Xvfb"))
        self.environ["DISPLAY"] = f":{display}"

    def _start_session_bus(self) -> None:
        self._spawn(
            "dbus-daemon",
            f"--config-file={_HERE / 'session-bus.xml'}",
            f"--address=unix:path={self._folder / 'bus'}",
            "--nofork",
            "--print-address",
        )
        address = self._wait("dbus-daemon", lambda: self._announced("dbus-daemon"))
        self.environ["DBUS_SESSION_BUS_ADDRESS"] = address

    def _start_window_manager(self) -> None:
        ready = self._folder / "openbox.ready"
        self._spawn(
            "openbox",
            *("--sm-disable", "--config-file", str(_HERE / "openbox.xml")),
            *("--startup", f"/bin/sh -c 'echo ready > {ready}'"),
            # Keeps its log out of the user's home.
            XDG_CACHE_HOME=str(self._folder),
        )
        self._wait("openbox", lambda: "ready" if ready.exists() else "")

    def _registry_answers(self) -> str:
        address = self._call("--session", "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
        return address and self._call(
            f"--bus={address}",
            "org.a11y.atspi.Registry",
            "/org/a11y/atspi/accessible/root",
            "org.a11y.atspi.Accessible.GetRoleName",
        )

    def _call(self, bus: str, destination: str, path: str, method: str) -> str:
        options = [bus, "--print-reply=literal", "--reply-timeout=5000", f"--dest={destination}"]
        command = [self._programs["dbus-send"], *options, path, method]
        return subprocess.run(command, env=self.environ, capture_output=True, text=True).stdout.strip()

    def _spawn(self, name: str, *arguments: str, **environ: str) -> None:
        with self._file(name, "out").open("wb") as out, self._file(name, "log").open("wb") as log:
            try:
                self._running[name] = subprocess.Popen(
                    [self._programs[name], *arguments],
                    env=self.environ | environ,
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=log,
                    preexec_fn=end_with_parent,
                )
            except OSError as error:
                raise self._failure(name, f"could not be run ({error.strerror})") from None

    def _announced(self, name: str) -> str:
        line, complete, _ = self._file(name, "out").read_text().partition("\n")
        return line if complete else ""

    def _wait(self, name: str, answer: Callable[[], str]) -> str:
        deadline = time.monotonic() + _START_SECONDS
        while not (result := answer()):
            if time.monotonic() > deadline:
                raise self._failure(name, f"was not ready after {_START_SECONDS} s")
            with suppress(subprocess.TimeoutExpired):
                status = self._running[name].wait(_POLL_SECONDS)
                raise self._failure(name, f"exited with status {status}")
        return result

    def _failure(self, name: str, what: str) -> ComputerUseError:
        written = "".join(self._file(name, kind).read_text(errors="replace") for kind in ("out", "log"))
        output = written.strip()[-2000:]
        return ComputerUseError(
            ErrorCode.DESKTOP_UNAVAILABLE,
            f"The sandbox did not start: {name} {what}." + (f" It said: {output}" if output else ""),
            {"program": name, "output": output},
        )

    def _file(self, name: str, kind: str) -> Path:
        return self._folder / f"{name}.{kind}"
