import os
from pathlib import Path

import pytest

from computer_use import places
from tests.command import Command
from tests.real_apps import private_settings


@pytest.fixture(scope="session", autouse=True)
def desktop(computer_desktop):
    """On Linux every test runs on a private desktop. If one cannot be had, the tests fail."""


@pytest.fixture(autouse=True)
def private_folders(desktop, tmp_path, monkeypatch):
    """No test reads the user's policy or writes to their traces."""
    for name in [
        name for name in os.environ if name.startswith("COMPUTER_USE_") and name != "COMPUTER_USE_SANDBOX"
    ]:
        monkeypatch.delenv(name)
    home = {"HOME": str(tmp_path / "home"), "LOCALAPPDATA": str(tmp_path / "home" / "local")}
    for name, value in {**private_settings(tmp_path / "home"), **home}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def config_folder():
    folder = Path(places.config_folder(os.environ))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture
def fake(fake_computer):
    return fake_computer


@pytest.fixture
def cli():
    """The installed command. Each test gets a daemon of its own."""
    command = Command()
    yield command
    command.data("daemon", "stop")
