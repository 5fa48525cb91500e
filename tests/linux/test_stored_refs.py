"""Refs, and what a session has been shown, when a host kills the daemon after every command."""

import os
import stat
from pathlib import Path

import psutil
import pytest

from computer_use import Computer, places
from tests.checks import eventually, fails_with, names
from tests.conformance.widgets import QUESTION, button, rows, textbox
from tests.fixtures.driver import FixtureApp


class Host:
    def __init__(self, cli, fixture):
        self.cli, self.fixture = cli, fixture

    def kill(self):
        daemon = psutil.Process(self.cli.data("daemon", "status")["pid"])
        daemon.kill()
        eventually(lambda: self.cli.data("daemon", "status")["pid"] is None)

    def refs(self, *command):
        """By name, from a daemon that is then killed."""
        data = self.cli.data(*(command or ["observe"]), "--pid", self.fixture.pid, "--timeout-ms", 20_000)
        self.kill()
        return {it.get("name"): it["id"] for it in data.get("observation", data)["elements"]}


@pytest.fixture
def host(cli, computer, tmp_path):
    started = []

    def host(*widgets, toolkit="gtk3"):
        started.append(fixture := FixtureApp.launch(toolkit, {"title": "Kept", "widgets": widgets}, tmp_path))
        eventually(lambda: shows(computer, fixture, widgets[0]["label"]))
        return Host(cli, fixture)

    yield host
    for fixture in started:
        fixture.quit()


def shows(computer, fixture, name):
    return name in names(computer.app(pid=fixture.pid).observe(timeout_ms=20_000).elements)


def test_a_ref_outlives_the_daemon_but_not_a_change_to_its_element(host, cli, computer):
    run = host(button("Go"), button("Keep"), button("Twin"), textbox("Note", text="canary"), toolkit="qt")
    refs = run.refs()
    run.fixture.send("set", id="Keep", label="Delete")
    run.fixture.send("remove", id="Twin")
    run.fixture.send("add", widget=button("Twin", id="other"))
    eventually(lambda: shows(computer, run.fixture, "Delete"))
    assert [cli.code("click", "--ref", refs[name]) for name in ("Keep", "Twin")] == ["STALE_REF"] * 2
    cli.data("click", "--ref", refs["Go"])
    assert run.fixture.wait_for("press") == [{"event": "press", "id": "Go"}]

    assert cli.code("click", "--ref", refs["Go"], "--no-daemon") == "STALE_REF"
    with Computer() as other, fails_with("STALE_REF"):
        other.app(pid=run.fixture.pid).ref(refs["Go"]).click()
    file = Path(places.daemon_stem(os.environ) + ".refs")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert b"canary" not in file.read_bytes() and b"Keep" not in file.read_bytes()


def test_a_ref_is_stale_once_its_app_has_restarted(host, cli):
    first = host(button("Go"))
    ref = first.refs()["Go"]
    first.fixture.quit()
    second = host(button("Go"))
    assert cli.code("click", "--ref", ref) == "STALE_REF"
    assert second.refs()["Go"] != ref
    assert second.fixture.events() == []


def test_a_row_is_found_off_screen_unless_it_now_shows_other_text(host, cli):
    run = host(rows(200))
    refs = run.refs("find", "Row 15")
    run.fixture.send("set_row", id="Items", row=151, text="Another")
    assert cli.code("click", "--ref", refs["Row 151"]) == "STALE_REF"
    run.kill()
    cli.data("click", "--ref", refs["Row 150"])
    assert [event["row"] for event in run.fixture.wait_for("select")] == [150]


def test_a_dialog_that_opened_while_there_was_no_daemon_is_unseen_only_once(host, cli, computer):
    run = host(button("Go"))
    run.refs()
    run.fixture.send("open", scene=QUESTION)
    eventually(lambda: shows(computer, run.fixture, "Yes"))
    answer = ["click", "--pid", run.fixture.pid, "--keyword", "Yes"]
    assert cli.code(*answer) == "ELEMENT_OBSCURED"
    assert run.fixture.events("press") == []
    run.kill()
    cli.data(*answer)
    assert run.fixture.wait_for("press") == [{"event": "press", "id": "Yes"}]
