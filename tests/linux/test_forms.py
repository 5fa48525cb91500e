"""Controls that toolkits say little about are operated exactly, and guarded."""

import sys
from pathlib import Path

import pytest

from tests.checks import eventually, fails_with

FORM_APP = Path(__file__).parents[1] / "fixtures/form_app.py"
PYTHONS = {"qt": sys.executable, "gtk3": "/usr/bin/python3"}
POLICY = 'rules: [{id: no.launch, effect: block, name: "Launch*"}]'


@pytest.fixture
def form(start, computer, tmp_path):
    def form(toolkit):
        (log := tmp_path / "log").touch()
        app = computer.app(pid=start(PYTHONS[toolkit], FORM_APP, toolkit, log))
        app.wait("job 2", timeout_ms=20_000)
        return app, lambda: log.read_text().splitlines()

    return form


@pytest.mark.parametrize("toolkit", PYTHONS)
def test_the_app_gets_what_was_entered_and_ticked(form, toolkit):
    app, log = form(toolkit)
    app.find("Count", role="spinbutton").type("42", replace=True)
    eventually(lambda: log()[-1:] == ["count 42"])
    assert app.find("Colour", role="combobox").type("Blue", replace=True).effect == "confirmed"
    assert log()[-1] == "Colour Blue"
    app.find(role="row", within="job 0").click()
    for _ in range(2):
        app.find(role="checkbox", within="job 1").check()
    assert [line for line in log() if line.startswith(("done", "row"))] == ["done 1"]


@pytest.mark.parametrize("toolkit", PYTHONS)
def test_keys_and_the_wheel_do_not_reach_a_guarded_control_unasked(form, config_folder, toolkit):
    app, log = form(toolkit)
    count = app.find("Count", role="spinbutton")
    with fails_with("CONFIRMATION_REQUIRED"):
        count.key("ctrl+g")
    (config_folder / "policy.yaml").write_text(POLICY)
    for attempt in (
        lambda: app.find("Keep").key("down"),
        lambda: app.find("Mode", role="combobox").scroll("down", 1),
    ):
        with fails_with("CONFIRMATION_REQUIRED") as caught:
            attempt()
        assert caught.value.details["ruleId"] == "no.launch"
    for chord in ("ctrl+a", "ctrl+c", "ctrl+s", "f2"):
        count.key(chord, timeout_ms=0)
    assert log() == []


def test_qt_s_headers_menus_and_cell_widgets(form, config_folder):
    app, log = form("qt")
    headers = [[e.id for e in app.observe(fresh=True).elements if e.role == "columnheader"] for _ in range(2)]
    assert len(headers[0]) == 3
    assert headers[0] == headers[1]
    for times in range(1, 4):
        app.key("alt+t")
        app.key("w")
        eventually(lambda times=times: log() == ["wrap"] * times)
    (config_folder / "policy.yaml").write_text(POLICY)
    with fails_with("CONFIRMATION_REQUIRED"):
        app.find(role="cell", within="job 1", nth=3).click()
    assert "row" not in log()


def test_what_a_field_completes_is_not_submitted(form):
    app, log = form("qt")
    app.find("File", role="textbox").type("notes", submit=True)
    assert eventually(log) == ["file notes"]
