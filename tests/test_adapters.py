"""A third party's adapter, and a host's own."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from computer_use import Computer, places
from tests.checks import fails_with, names

EXAMPLE = Path(__file__).parents[1] / "examples" / "lamp_adapter"
Lamp = runpy.run_path(str(EXAMPLE / "lamp_adapter.py"))["Lamp"]


def test_an_installed_package_is_driven_from_the_command_line(cli, tmp_path, monkeypatch):
    install = ["install", "-q", "--no-index", "--no-build-isolation", "--target", tmp_path / "site", EXAMPLE]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("COMPUTER_USE_SECRET_ROOM", "the attic")

    assert "lamp" in [window["app"] for window in cli.data("windows")["windows"]]
    assert cli.data("capabilities", "--app", "lamp")["capability"]["adapters"] == ["lamp"]
    [power] = cli.data("find", "--app", "lamp", "--role", "switch")["elements"]
    result = cli.data("check", "--ref", power["id"])["result"]
    cli.data("type", "--app", "lamp", "--keyword", "Room", "--secret", "ROOM")

    assert (result["adapter"], result["effect"]) == ("lamp", "confirmed")
    assert json.loads(Lamp().file.read_text()) == {"on": True, "room": "the attic"}
    assert "attic" not in str(cli.data("observe", "--app", "lamp"))
    assert cli.code("key", "--app", "lamp", "enter") == "UNSUPPORTED"
    cli.data("stop")
    try:
        assert cli.code("uncheck", "--ref", power["id"]) == "STOPPED"
    finally:
        Path(places.stop_flag(os.environ)).unlink()


def test_a_hosts_own_adapter_is_under_policy(tmp_path):
    (tmp_path / "policy.yaml").write_text("rules: [{id: dark, effect: block, app: lamp, name: Power}]")
    lamp = Lamp()
    with Computer(fake=True, adapter=lamp, policy=tmp_path / "policy.yaml") as computer:
        assert computer.open("lamp").find("Room").type("hall").effect == "confirmed"
        with fails_with("POLICY_BLOCKED"):
            computer.app("lamp").find("Power").click()
    assert lamp.state() == {"on": False, "room": "hall"}


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("windows", lambda: 1 / 0),
        ("nodes", lambda *_: 1 / 0),
        ("nodes", lambda *_: "words"),
        ("nodes", lambda *_: [{"id": "a", "role": "text", "parent": "b"}]),
        ("nodes", lambda *_: [{"id": "a", "role": "window", "states": ["glowing"]}]),
    ],
)
def test_a_faulty_adapter_is_named_and_harms_no_other_app(method, answer):
    setattr(lamp := Lamp(), method, answer)
    with Computer(fake=True, adapter=lamp) as computer:
        with fails_with("ACTION_FAILED") as caught:
            computer.app("lamp").observe()
        assert f"`{method}`" in caught.value.message
        assert "Primary" in names(computer.app("Fake Target App").observe().elements)
