"""`open` on a made-up disk, with stand-ins for the system's `open` and `osascript`."""

import plistlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from computer_use.adapters.launch.macos import MacLauncher
from tests.checks import eventually, fails_with
from tests.conformance.widgets import button
from tests.fixtures.scripted import ScriptedApp


class Disk:
    def __init__(self, root):
        self.root, self.log = root, root / "opened"
        self.tool(
            "open",
            f'printf "%s\\n" "$@" "secret=$COMPUTER_USE_SECRET_PIN" >{root}/new; mv {root}/new {self.log}',
        )

    def tool(self, name, script):
        path = self.root / "usr/bin" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def install(self, place, **info):
        bundle = self.root / place
        (bundle / "Contents").mkdir(parents=True)
        info["CFBundleIdentifier"] = f"org.example.{bundle.stem.replace(' ', '')}"
        (bundle / "Contents/Info.plist").write_bytes(plistlib.dumps(info, fmt=plistlib.FMT_BINARY))
        return bundle


@pytest.fixture
def disk(mac, tmp_path):
    mac._desktop.adapter.launcher = MacLauncher(tmp_path / "disk")
    return Disk(tmp_path / "disk")


def opened(mac, disk, name, **request):
    """The arguments that the system's `open` got. The app appears once it has."""
    with ThreadPoolExecutor() as pool:
        app = pool.submit(mac.open, timeout_ms=15_000, **request)
        eventually(lambda: disk.log.exists() or (app.done() and app.result()))
        fixture = ScriptedApp(mac, {"title": name, "widgets": [button("Go")]}, name)
        assert app.result().observe().target.pid == fixture.pid
    return disk.log.read_text().splitlines()


def test_an_app_is_opened_by_its_bundle_and_told_no_secret(mac, disk, monkeypatch):
    monkeypatch.setenv("COMPUTER_USE_SECRET_PIN", "1234")
    bundle = disk.install("System/Applications/Utilities/Grapher Pro.app")
    assert opened(mac, disk, "Grapher Pro", app="grapher pro") == ["-a", str(bundle), "secret="]


def test_a_file_is_opened_with_the_app_that_the_system_names(mac, disk, tmp_path):
    bundle, file = disk.install("Elsewhere/Viewer.app"), tmp_path / "-a 笔记.txt"
    file.write_text("hello")
    disk.tool("osascript", f'[ "$5" = "{file.resolve()}" ] && echo {bundle}')
    assert opened(mac, disk, "Viewer", path=file.name) == ["-a", str(bundle), str(file.resolve()), "secret="]


def test_a_file_that_no_app_opens_or_that_would_run_is_not_opened(mac, disk, tmp_path):
    for name in ("data.xyz", "setup.command"):
        (tmp_path / name).write_text("echo")
    for script, file, code in [
        ("echo", "data.xyz", "TARGET_NOT_FOUND"),
        ("exit 1", "data.xyz", "ACTION_FAILED"),
        (f"echo {disk.install('Applications/Runner.app')}", "setup.command", "POLICY_BLOCKED"),
    ]:
        disk.tool("osascript", script)
        with fails_with(code):
            mac.open(path=file)
    assert not disk.log.exists()


def test_a_terminal_that_is_not_listed_is_known_by_what_it_declares(mac, disk):
    runs_scripts = {"CFBundleTypeRole": "Shell", "LSItemContentTypes": ["com.apple.terminal.shell-script"]}
    disk.install("Applications/Novel.app", CFBundleDocumentTypes=[runs_scripts])
    fixture = ScriptedApp(mac, {"title": "zsh", "widgets": [button("Go")]}, "Novel")
    for attempt in (lambda: mac.open("Novel"), mac.app(pid=fixture.pid).observe):
        with fails_with("POLICY_BLOCKED") as caught:
            attempt()
        assert caught.value.details["ruleId"] == "blocked.self.terminal"


def test_broken_bundles_are_passed_over(mac, disk):
    disk.install("Applications/Good.app")
    for index, content in enumerate(
        [b"", b"bplist00\0", b"<plist><dict>", plistlib.dumps([]), plistlib.dumps({})]
    ):
        (disk.install(f"Applications/Bad{index}.app") / "Contents/Info.plist").write_bytes(content)
    assert [app.app_id for app in mac.apps() if app.installed] == ["org.example.Good"]
