import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from computer_use import Computer, ComputerUseError
from tests.checks import eventually
from tests.real_apps import CHROMIUM_FLAGS

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


def end(pid):
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for doomed in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                doomed.kill()


@pytest.fixture
def start():
    """Starts a program as a user would, and gives its pid once it has a window."""
    started = []

    def start(*command, **settings):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started.append(process := subprocess.Popen(command, **quiet, **settings))
        with Computer() as onlooker:
            eventually(lambda: process.pid in [window.pid for window in onlooker.windows()], 40)
        return process.pid

    yield start
    for process in started:
        end(process.pid)
        process.wait()


@pytest.fixture
def in_chromium(computer, start, tmp_path):
    """The app of a new browser that shows a file."""

    def in_chromium(page):
        pid = start("chromium", *CHROMIUM_FLAGS, f"--user-data-dir={tmp_path}/profile", page.as_uri())
        return computer.app(pid=pid)

    return in_chromium


@pytest.fixture
def open_app(computer):
    """`computer.open`, for apps that end with the test."""
    pids = []

    def open_app(*arguments, **settings):
        app = computer.open(*arguments, **settings)
        pids.append(app._fields["pid"])
        return app

    yield open_app
    for pid in pids:
        end(pid)
    with suppress(ComputerUseError):
        eventually(lambda: not set(pids) & {window.pid for window in computer.windows()})
