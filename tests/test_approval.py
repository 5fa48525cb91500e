"""A person's last word: approvals, `stop` and `resume`."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from computer_use import Computer, places
from tests.checks import fails_with, named, names
from tests.conformance.widgets import button, entry, label, menu, textbox, widget
from tests.fixtures.scripted import ScriptedApp
from tests.terminal import as_person

FAKE = ("--fake", "--app", "Fake Target App")
CLICK = ("click", *FAKE, "--keyword", "Primary")


@pytest.fixture
def ask_first(config_folder):
    (config_folder / "policy.yaml").write_text(
        "rules: [{id: ask, effect: confirm, name: [Primary, Main Input, Password]}]"
    )


@pytest.fixture
def flag():
    yield Path(places.stop_flag(os.environ))
    Path(places.stop_flag(os.environ)).unlink(missing_ok=True)


def refusal(cli, *command):
    error = cli.failure(*command)["error"]
    assert (error["code"], error["details"]["delivered"]) == ("CONFIRMATION_REQUIRED", "no")
    return error["details"]["approvalId"]


def presses(cli):
    return cli.data("find", *FAKE, "Count")["elements"][0]["name"]


def test_an_approval_is_redeemed_once_by_any_way_of_naming_the_element(cli, ask_first):
    approval = refusal(cli, *CLICK)
    assert refusal(cli, *CLICK) == approval
    assert [waiting["id"] for waiting in cli.data("approve", "--list")["approvals"]] == [approval]
    answer, shown = as_person("approve", approval)
    assert answer["ok"]
    assert all(part in shown for part in ("click", "Fake Target App", "button 'Primary'", "'ask'"))
    assert refusal(cli, *CLICK, "--count", 2) != approval
    ref = cli.data("find", *FAKE, "Primary")["elements"][0]["id"]
    assert cli.data("click", "--fake", "--ref", ref)["result"]["policy"]["ruleId"] == "ask"
    assert [
        e["policy"].get("approvalId") for e in cli.data("trace", "--last")["events"] if "policy" in e
    ] == [None, approval]
    refusal(cli, *CLICK)
    assert presses(cli) == "Count: 1"


def test_an_approval_is_for_the_text_that_was_shown_and_a_password_is_not(cli, ask_first, tmp_path):
    typing = ("type", *FAKE, "--keyword", "Main Input")
    assert r"'ten\x1b[2K'" in as_person("approve", refusal(cli, *typing, "ten\x1b[2K"), answer="no")[1]
    as_person("approve", refusal(cli, *typing, "ten"))
    refusal(cli, *typing, "thousand")
    cli.data(*typing, "ten")
    assert (
        "canary"
        not in as_person(
            "approve", refusal(cli, "type", *FAKE, "--keyword", "Password", "canary"), answer=""
        )[1]
    )
    refusal(cli, "type", *FAKE, "--keyword", "Password", "canary")
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"canary" in path.read_bytes()]


def test_an_approval_lapses_after_five_minutes(cli, ask_first, tmp_path):
    as_person("approve", refusal(cli, *CLICK))
    (given,) = tmp_path.rglob("*.given")
    os.utime(given, (time.time() - 301,) * 2)
    refusal(cli, *CLICK)


def test_only_a_person_who_has_seen_the_question_can_approve(cli, ask_first, tmp_path):
    approval = refusal(cli, *CLICK)
    agent = shutil.copy("/bin/sh", tmp_path / "claude")
    hiding = ("/bin/sh", "-c", 'env -u CLAUDECODE "$@"; true', "sh")
    assert cli.code("approve", approval, input=b"yes\n") == "POLICY_BLOCKED"
    assert cli.code("approve", approval, "--yes") == "INVALID_ACTION_INPUT"
    for settings in [
        {"env": {"CLAUDECODE": "1"}},
        {"env": {"CLAUDECODE": "1"}, "under": hiding},
        {"under": (agent, "-c", '"$@"; true', "sh")},
    ]:
        assert (
            as_person("approve", approval, **settings)[0]["error"]["details"]["ruleId"]
            == "blocked.agent.host"
        )
    assert as_person("approve", "../key")[0]["error"]["code"] == "INVALID_ACTION_INPUT"
    assert (
        as_person("approve", approval, early="yes\n", answer="y")[0]["error"]["code"]
        == "CONFIRMATION_REQUIRED"
    )
    refusal(cli, *CLICK)
    assert presses(cli) == "Count: 0"


def scripted(computer, *widgets):
    fixture = ScriptedApp(computer, {"title": "Files", "widgets": list(widgets)})
    return fixture, computer.app(pid=fixture.pid)


@pytest.mark.parametrize("answer", [True, False, "no", None])
def test_a_callback_approves_only_by_returning_true(answer):
    asked = []
    computer = Computer(fake=True, approve=lambda approval: asked.append(approval) or answer)
    fixture, app = scripted(computer, menu("File", entry("Empty Trash")))
    if answer is True:
        app.menu("File > Empty Trash")
    else:
        with fails_with("CONFIRMATION_REQUIRED"):
            app.menu("File > Empty Trash")
    assert [(it.rule_id, it.elements) for it in asked] == [
        ("confirm.irreversible", ["menuitem 'Empty Trash'"])
    ]
    assert len(fixture.events("press")) == (answer is True)
    assert "Empty Trash" not in names(app.observe().elements)


def test_what_changes_while_a_person_thinks_is_judged_again():
    def approve(approval):
        asked.append(approval.context)
        fixture.send("set", id="first", label="thesis.pdf")
        return len(asked) == 1

    def line(name):
        return widget(
            "group",
            "",
            id=f"{name} line",
            widgets=[label(f"{name}.tmp", id=name), button("Shred", id=f"shred {name}")],
        )

    asked = []
    fixture, app = scripted(Computer(fake=True, approve=approve), line("first"), line("second"))
    with fails_with("CONFIRMATION_REQUIRED"):
        app.find("Shred", nth=1).click()
    assert asked == [["first.tmp"], ["thesis.pdf"]]
    assert fixture.events("press") == []


def test_a_rule_about_a_whole_app_asks_once_and_tells_nothing_before(config_folder):
    (config_folder / "policy.yaml").write_text("rules: [{id: private, effect: confirm, app: Conformance}]")
    answers = []
    computer = Computer(fake=True, approve=lambda _: answers.pop())
    fixture, app = scripted(computer, button("Salary 9000"), textbox("Note"), menu("Tools", "Tidy"))
    with fails_with("ELEMENT_NOT_FOUND") as caught:
        app.find("Salary 9").click(timeout_ms=0)
    answers.append(False)
    with fails_with("CONFIRMATION_REQUIRED") as refused:
        app.find(role="button").click()
    assert "9000" not in json.dumps([[it.value.message, it.value.data] for it in (caught, refused)])
    answers += [True, True]
    app.menu("Tools > Tidy")
    assert named(app.observe().elements, "Note")
    assert (answers, fixture.events("press")) == ([], [{"event": "press", "id": "Tidy"}])


def test_stop_halts_every_client_until_a_person_resumes(cli, fake, flag):
    cli.data("stop", env={"COMPUTER_USE_HOME": "elsewhere"})
    for command in (CLICK, (*CLICK, "--no-daemon"), ("observe", *FAKE), ("open", "mousepad")):
        assert cli.code(*command) == "STOPPED"
    with fails_with("STOPPED"):
        fake.app("Fake Target App").find("Primary").click()
    assert cli.code("resume", input=b"yes\n") == "POLICY_BLOCKED"
    assert as_person("resume", answer="no")[0]["error"]["code"] == "STOPPED"
    assert as_person("resume")[0]["ok"]
    assert presses(cli) == "Count: 0"
