"""The private desktop of a run, and how apps come and go on it."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benches.processes import end, family, until, wait_until_idle
from computer_use import Computer, ComputerUseError
from computer_use.api import App
from computer_use.protocol.elements import Window
from computer_use.sandbox import Sandbox
from tests.fixtures.driver import FixtureApp
from tests.real_apps import private_settings

#: Wide enough for all of the widget factory.
SCREEN = (1440, 900)


@dataclass
class Running:
    app: App
    window: Window

    @property
    def pid(self) -> int:
        return self.window.pid


@dataclass
class Desktop:
    computer: Computer
    folder: Path

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    @contextmanager
    def start(self, command: Sequence[str], landmark: str) -> Iterator[Running]:
        """`landmark` names an element that shows once the app is ready."""
        try:
            with self.beside(command) as pid:
                yield self._ready(pid, landmark)
        finally:
            self._wait_until_empty()

    @contextmanager
    def beside(self, command: Sequence[str]) -> Iterator[int]:
        """A program that need not be alone on the screen."""
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            yield process.pid
        finally:
            end(process)

    @contextmanager
    def fixture(self, toolkit: str, *widgets: dict[str, Any]) -> Iterator[tuple[FixtureApp, Running]]:
        scene = {"title": "Benchmark", "widgets": widgets}
        with FixtureApp.launch(toolkit, scene, self.folder) as fixture:
            yield fixture, self._ready(fixture.pid, widgets[0]["label"])
        self._wait_until_empty()

    def _ready(self, pid: int, landmark: str) -> Running:
        def showing() -> Running | None:
            pids = {member.pid for member in family(pid)}
            # A splash screen may vanish, and a busy app may not answer yet.
            with suppress(ComputerUseError):
                for window in self.computer.windows():
                    if window.pid in pids:
                        app = self.computer.app(pid=window.pid)
                        seen = app.observe(fresh=True)
                        if any(element.name == landmark for element in seen.elements):
                            return Running(app, seen.windows[0])
            return None

        until(showing, f'"{landmark}" to show')
        wait_until_idle(pid)
        running = until(showing, f'"{landmark}" to show')
        if len(windows := self.computer.windows()) != 1:
            raise RuntimeError(f"The app is not alone on the screen: {[window.title for window in windows]}")
        return running

    def _wait_until_empty(self) -> None:
        until(lambda: not self.computer.windows(), "the app's windows to close", 10)


@contextmanager
def private_desktop() -> Iterator[Desktop]:
    """With a home of its own, so the built-in policy applies and the user's traces are left alone."""
    with tempfile.TemporaryDirectory(prefix="benches-", ignore_cleanup_errors=True) as name:
        home = Path(name)
        outer = {key: value for key, value in os.environ.items() if not key.startswith("COMPUTER_USE_")}
        settings = {**private_settings(home), "HOME": name}
        with (
            Sandbox(outer | settings, SCREEN) as sandbox,
            # Again, because the sandbox chooses its own settings backend.
            patch.dict(os.environ, sandbox.environ | settings, clear=True),
            Computer() as computer,
        ):
            yield Desktop(computer, home)
