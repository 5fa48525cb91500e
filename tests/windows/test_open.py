"""What is installed, and the command that starts it. `native/test_open.py` runs such commands."""

import os
from pathlib import Path

import pytest

from computer_use.adapters.launch import Installed, windows
from computer_use.adapters.launch.shortcuts import read_shortcut
from computer_use.adapters.launch.windows_catalogue import System
from computer_use.protocol.caller import Caller
from tests.checks import fails_with
from tests.windows.installed import package, program, shortcut

NOTEPAD = "Microsoft.WindowsNotepad_8wekyb3d8bbwe!App"
AWKWARD = "a & calc, %PATH% ^é.txt"


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    menu = tmp_path / "data/Microsoft/Windows/Start Menu/Programs"
    for name, folder in {
        "APPDATA": "data",
        "PROGRAMDATA": "none",
        "SYSTEMROOT": "win",
        "PROGRAMFILES": "apps",
    }.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    for path in (
        "win/explorer.exe",
        "win/System32/notepad.exe",
        "apps/ledger.exe",
        "apps/Update.exe",
        "apps/unins000.exe",
    ):
        program(tmp_path / path)
    shortcut(menu / "Office/账本.lnk", r"%ProgramFiles%\ledger.exe")
    shortcut(menu / "Ledger in safe mode.LNK", r"%ProgramFiles%\ledger.exe", "--safe")
    shortcut(menu / "Chat.lnk", r"%ProgramFiles%\Update.exe", "--processStart Chat.exe")
    shortcut(menu / "Remove Ledger.lnk", r"%ProgramFiles%\unins000.exe")
    shortcut(menu / "Gone.lnk", r"%ProgramFiles%\gone.exe")
    shortcut(menu / "Script.lnk", program(tmp_path / "apps/run.bat"))
    shortcut(menu / "Tool.lnk", program(tmp_path / "apps/tool.exe", console=True))
    (menu / "Damaged.lnk").write_bytes(b"L\0\0\0")
    packages = [
        package(tmp_path, "Microsoft.WindowsCalculator", "CalculatorApp.exe", "ms-resource:AppName"),
        package(
            tmp_path,
            "Microsoft.WindowsNotepad",
            r"Notepad\Notepad.exe",
            "Notepad",
            "Windows.FullTrustApplication",
        ),
    ]
    name = f"@{{{packages[0].full_name}?ms-resource://Microsoft.WindowsCalculator/Resources/AppName}}"
    system = System()
    system.packages = lambda: packages
    system.resource = {name: "Rechner"}.get
    system.app_paths = lambda: [str(program(tmp_path / "apps/msedge.exe"))]
    system.handlers = lambda extension: {".txt": [NOTEPAD]}.get(extension, [])
    monkeypatch.setattr(windows, "spawn", lambda command, *_: command)
    return windows.WindowsLauncher(system)


def command(launcher, app, path=None):
    app = launcher.identify([app], os.environ) if isinstance(app, str) else app
    return launcher.start(app, path, (), {}, Caller.current())


def test_apps_come_from_packages_shortcuts_and_app_paths(launcher):
    assert {app.name: app.categories for app in launcher.installed(os.environ)} == {
        "Rechner": (),
        "Notepad": ("TextEditor",),
        "File Explorer": ("FileManager",),
        "账本": (),
        "Ledger in safe mode": (),
        "Chat": (),
        "Tool": ("ConsoleOnly",),
        "msedge": ("WebBrowser",),
    }
    running = [launcher.identify([id], os.environ) for id in ("LEDGER.EXE", "Chat.exe", "notepad.exe")]
    assert [app.id for app in running] == ["ledger.exe", "Chat.exe", NOTEPAD]


def test_a_files_name_is_one_argument_and_meets_no_shell(launcher, tmp_path):
    file = tmp_path / AWKWARD
    assert command(launcher, "ledger.exe", Path(AWKWARD)) == [str(tmp_path / "apps/ledger.exe"), str(file)]
    assert command(launcher, "notepad.exe", file)[-2:] == [f"shell:AppsFolder\\{NOTEPAD}", f'"{file}"']
    default = launcher.default_for(file, os.environ)
    assert (default.id, command(launcher, default, file)[-2:]) == (NOTEPAD, [str(file), ""])
    assert launcher.default_for(tmp_path / "a.unknown", os.environ) is None
    for app in ("CalculatorApp.exe", Installed("own", "Own", (), (r"C:\own\start.CMD",))):
        with fails_with("UNSUPPORTED"):
            command(launcher, app, file)


def test_explorer_opens_a_folder_and_only_shows_a_file(launcher, tmp_path):
    explorer = launcher.default_for(tmp_path, os.environ)
    assert command(launcher, explorer, tmp_path)[-1] == f'"{tmp_path}"'
    assert command(launcher, explorer, tmp_path / AWKWARD)[-1] == f'/select,"{tmp_path / AWKWARD}"'


def test_no_damage_to_a_shortcut_is_an_error(tmp_path):
    whole = shortcut(path := tmp_path / "a.lnk", r"C:\a.exe", "-x").read_bytes()
    assert read_shortcut(path) == (r"C:\a.exe", "-x", "")
    for at in range(100):
        path.write_bytes(whole[:at])
        assert read_shortcut(path) is None
        path.write_bytes(whole[:at] + b"\xff" + whole[at + 1 :])
        assert (found := read_shortcut(path)) is None or found.target
