"""Starts the system's Notepad, and programs that are installed for the test."""

import ctypes
import os
import shutil
import sys
import uuid
import winreg
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from computer_use.adapters.launch import launcher_for
from computer_use.protocol.caller import Caller
from tests.checks import eventually
from tests.windows.native.access import IS_WINE

AWKWARD = "a & calc, %PATH% ^鸭"


def write_shortcut(path, target, arguments):
    """Through the system's own IShellLinkW and IPersistFile."""

    def guid(text):
        return ctypes.create_string_buffer(uuid.UUID(f"{text}-0000-0000-C000-000000000046").bytes_le)

    def call(thing, slot, *values):
        table = ctypes.cast(thing, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
        ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * (1 + len(values)))(table[slot])(
            thing, *values
        )

    com, link, file = ctypes.OleDLL("ole32"), ctypes.c_void_p(), ctypes.c_void_p()
    com.CoInitialize(None)
    com.CoCreateInstance(guid("00021401"), None, 1, guid("000214F9"), ctypes.byref(link))
    call(link, 20, str(target))
    call(link, 11, arguments)
    call(link, 0, guid("0000010B"), ctypes.byref(file))
    path.parent.mkdir(parents=True, exist_ok=True)
    call(file, 6, str(path), 1)


@pytest.fixture
def register():
    # Wine reads file types only from the machine's half of the registry.
    root, made = winreg.HKEY_LOCAL_MACHINE if IS_WINE else winreg.HKEY_CURRENT_USER, []

    def register(key, value):
        made.append(key)
        winreg.SetValue(root, key, winreg.REG_SZ, value)

    yield register
    for key in reversed(made):
        winreg.DeleteKey(root, key)


def test_a_shortcut_that_the_system_wrote_starts_its_program_with_its_arguments(tmp_path, monkeypatch):
    monkeypatch.setenv("APPDATA", str(tmp_path))
    monkeypatch.setenv("COMPUTER_USE_SECRET_BANK", "canary")
    (script := tmp_path / "my script.py").write_text(
        "import os, sys; open(sys.argv[1], 'x').write(os.environ.get('COMPUTER_USE_SECRET_BANK', 'none'))"
    )
    menu = tmp_path / "Microsoft/Windows/Start Menu/Programs"
    write_shortcut(menu / "Ledger.lnk", sys._base_executable, f'-I "{script}"')
    launcher = launcher_for("windows")
    app = launcher.identify(["Ledger"], os.environ)
    assert "ConsoleOnly" in app.categories
    assert launcher.start(app, Path(AWKWARD), (), {}, Caller.current()).process.wait(60) == 0
    assert (tmp_path / AWKWARD).read_text() == "none"


def test_app_paths_lists_a_program(register, tmp_path):
    program = shutil.copy(Path(sys.base_prefix, "pythonw.exe"), tmp_path / "cu-ledger.exe")
    register(r"Software\Microsoft\Windows\CurrentVersion\App Paths\cu-ledger.exe", f'"{program}"')
    app = launcher_for("windows").identify(["cu-ledger.exe"], os.environ)
    assert (app.command, app.categories) == ((str(program),), ())


def test_notepad_opens_a_file_and_outlives_the_daemon(cli, tmp_path):
    (file := tmp_path / f"{AWKWARD}.txt").write_text("one")
    pid = cli.data("open", "--app", "Notepad", "--path", file)["target"]["pid"]
    try:
        psutil.Process(cli.data("daemon", "status")["pid"]).kill()
        (window,) = [window for window in cli.data("windows")["windows"] if window["pid"] == pid]
        assert window["app"] == "Notepad" and AWKWARD in window["title"]
    finally:
        psutil.Process(pid).kill()


def test_a_file_opens_in_its_default_app_through_a_stub_that_exits(cli, register, tmp_path):
    kind, notepad = (
        r"Software\Classes\computer-use.note",
        Path(os.environ["SYSTEMROOT"], "System32/notepad.exe"),
    )
    register(r"Software\Classes\.cunote", "computer-use.note")
    for below, value in (("", "Note"), (r"\shell", "open"), (r"\shell\open", "Open")):
        register(kind + below, value)
    register(kind + r"\shell\open\command", f'"{notepad}" "%1"')
    (file := tmp_path / "plain note.cunote").write_text("one")
    target = cli.data("open", "--path", file)["target"]
    with suppress(psutil.NoSuchProcess):
        psutil.Process(target["pid"]).kill()
    assert target["app"] == "Notepad" and "plain note" in target["windowTitle"]
    eventually(lambda: not psutil.pid_exists(target["pid"]))


@pytest.mark.parametrize("name", ["cmd", "PowerShell", "Registry Editor"])
def test_what_runs_commands_is_not_opened(cli, name):
    assert cli.code("open", "--app", name) == "POLICY_BLOCKED"
