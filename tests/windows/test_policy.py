"""The bundled data, as a caller on Windows meets it."""

import os
from dataclasses import replace

import pytest

from computer_use import places
from computer_use.adapters.launch.windows import WindowsLauncher
from computer_use.adapters.launch.windows_catalogue import System
from tests.checks import fails_with
from tests.conformance.widgets import button, textbox
from tests.fixtures.scripted import ScriptedApp
from tests.fixtures.simulated_windows import simulated_windows
from tests.windows.installed import program

LAUNCHER = "blocked.launcher"
BLOCKED = {
    "blocked.self.terminal": [
        "WindowsTerminal",
        "cmd",
        "powershell",
        "powershell_ise",
        "pwsh",
        "conhost",
        "wsl",
    ],
    "blocked.system.security": [
        "consent",
        "CredentialUIBroker",
        "SystemSettings",
        "regedit",
        "mmc",
        "LockApp",
    ],
    LAUNCHER: ["SearchHost", "SearchApp", "StartMenuExperienceHost", "Taskmgr"],
}
ALLOWED = {"Calculator": "CalculatorApp", "Notepad": "Notepad", "Explorer": "explorer", "Edge": "msedge"}


@pytest.fixture
def pc(tmp_path, monkeypatch):
    monkeypatch.setenv("SYSTEMROOT", str(program(tmp_path / "win/explorer.exe").parent))
    with simulated_windows() as computer:
        computer._desktop.adapter.launcher = WindowsLauncher(System())
        yield computer


def run(pc, name, *widgets, title="Window", window_class=None):
    """A simulated app's file is its name and `.exe`."""
    fixture = ScriptedApp(pc, {"title": title, "widgets": [button("Go"), *widgets]}, name)
    fixture.send("class", name=window_class)
    return fixture, pc.app(pid=fixture.pid)


def refusal(action, *arguments, **settings):
    with fails_with("POLICY_BLOCKED") as caught:
        action(*arguments, **settings)
    return caught.value.details["ruleId"]


@pytest.mark.parametrize(
    ("rule", "name"), [(rule, name) for rule, names in BLOCKED.items() for name in names]
)
def test_a_blocked_app_is_neither_read_nor_operated(pc, rule, name):
    fixture, app = run(pc, name)
    assert [refusal(app.observe), refusal(app.find("Go").click)] == [rule, rule]
    assert fixture.events() == []


@pytest.mark.parametrize(
    ("name", "window", "rule"),
    [
        ("ledger", {"window_class": "ConsoleWindowClass"}, "blocked.self.terminal"),
        ("ledger", {"title": "Windows Security"}, "blocked.system.security"),
        ("explorer", {"title": "Control Panel\\User Accounts"}, "blocked.system.security"),
        ("explorer", {"title": "Run", "window_class": "#32770"}, LAUNCHER),
        ("explorer", {"title": "Ausführen", "window_class": "RunDialog"}, LAUNCHER),
    ],
)
def test_a_blocked_window_of_an_ordinary_program(pc, name, window, rule):
    assert refusal(run(pc, name, **window)[1].observe) == rule


@pytest.mark.parametrize(("known_as", "name"), ALLOWED.items())
def test_an_ordinary_app_is_found_by_its_usual_name(pc, known_as, name):
    fixture, _ = run(pc, name)
    pc.app(known_as).find("Go").click(timeout_ms=0)
    assert len(fixture.events("press")) == 1


@pytest.mark.parametrize("name", ["cmd", "PowerShell", "Settings", "Registry Editor", "Task Manager"])
def test_a_blocked_app_is_known_to_be_before_it_runs(pc, name):
    assert pc.capabilities(name).support_level == "blocked"


def test_a_launch_command_cannot_pass_a_shell_off_as_something_else(pc, config_folder):
    (config_folder / "apps.yaml").write_text(
        r"- {appId: notes, launch: {windows: 'C:\Windows\System32\CMD'}}"
    )
    assert refusal(pc.open, "notes") == "blocked.self.terminal"


def test_the_taskbar_is_not_explorer_and_takes_no_keys(pc):
    fixture, app = run(pc, "explorer", button("Command Prompt"), window_class="Shell_TrayWnd")
    assert refusal(app.type, "cmd") == LAUNCHER
    assert refusal(app.find("Command Prompt").click) == "blocked.self.terminal"
    with fails_with("TARGET_NOT_FOUND"):
        pc.app("Explorer").observe()
    assert pc.app("Taskbar").observe().target.pid == fixture.pid
    assert fixture.events() == []


@pytest.mark.parametrize(("name", "is_usable"), [("explorer", True), ("ledger", False)])
def test_of_the_callers_ancestors_only_explorer_is_usable(pc, name, is_usable):
    fixture, app = run(pc, name, window_class="CabinetWClass")
    pc._caller = replace(pc._caller, lineage=pc._caller.lineage | {fixture.pid})
    if is_usable:
        app.find("Go").click(timeout_ms=0)
    else:
        assert refusal(app.find("Go").click) == "blocked.agent.host"
    assert len(fixture.events("press")) == is_usable


@pytest.mark.parametrize(
    ("name", "title", "field"), [("explorer", "Dokumente", "Adressleiste"), ("notepad", "Save As", "Address")]
)
def test_an_address_bar_takes_a_folder_and_no_command(pc, tmp_path, name, title, field):
    fixture, app = run(pc, name, textbox(field, text="cmd"), textbox("Search Documents"), title=title)
    bar = app.find(field, role="textbox")
    for text in ("cmd /c calc", "powershell\n", str(tmp_path / "win/explorer.exe"), r"\\host\share"):
        assert refusal(bar.type, text, replace=True) == LAUNCHER
    assert [refusal(bar.key, key) for key in ("enter", "ctrl+v", "c")] == [LAUNCHER] * 3
    assert refusal(bar.type, str(tmp_path), submit=True) == LAUNCHER
    assert fixture.events() == []
    bar.type(str(tmp_path), replace=True, submit=True, timeout_ms=0)
    assert (fixture.events("text")[-1]["text"], len(fixture.events("submit"))) == (str(tmp_path), 1)
    app.find("Search Documents").type("cmd")


def test_our_own_files_are_guarded_however_their_path_is_spelled(pc, monkeypatch):
    folder = places.config_folder(os.environ)
    monkeypatch.setenv("LOCALAPPDATA", os.path.dirname(folder))  # noqa: PTH120
    field = run(pc, "notepad", textbox("File name"))[1].find("File name")
    for text in (
        folder.replace("/", "\\").upper() + "\\policy.yaml",
        r"%LocalAppData%\.\computer-use\policy.yaml",
        r"%APPDATA%\..\Local\computer-use\apps.yaml",
        r"C:\work\.computer-use\policy.yaml",
    ):
        assert refusal(field.type, text) == "blocked.self.config"


def test_a_ref_passes_to_another_process_only_for_the_same_element(tmp_path):
    """Two simulations that are given the same scene hand out the same pids and runtime ids."""

    def desktop(pc, label):
        fixture, app = run(pc, "ledger", button(label))
        pc._desktop.adapter.store_refs_in(str(tmp_path / "refs"))
        return fixture, app

    with simulated_windows() as pc:
        refs = {element.name: element.id for element in desktop(pc, "Keep")[1].observe().elements}
    with simulated_windows() as pc:
        fixture, app = desktop(pc, "Delete")
        with fails_with("STALE_REF"):
            app.ref(refs["Keep"]).click()
        app.ref(refs["Go"]).click(timeout_ms=0)
        assert fixture.events("press") == [{"event": "press", "id": "Go"}]
