"""The router on the in-memory desktop."""

import json

import pytest

from computer_use.agents import ChatDecider, Task
from tests.agents.aiming import decisions
from tests.agents.servers import HANG, pick
from tests.checks import fails_with
from tests.conformance.widgets import QUESTION, button, counter, label, textbox, widget
from tests.fixtures.scripted import ScriptedApp

APP = {"target": "Conformance"}
TWICE = APP | {"click": ["Primary"], "success": {"text": "Count: 2"}}


@pytest.fixture
def launch(fake):
    return lambda *widgets: ScriptedApp(fake, {"title": "Form", "widgets": [*widgets]})


def offered(asked):
    return [text for name, text in asked.options.items() if name.startswith("operation_")]


@pytest.mark.parametrize("make_decider", [lambda: None, ChatDecider])
def test_it_is_done_when_the_checks_pass_and_no_sooner(fake, launch, route, server, make_decider):
    app = launch(*counter())
    result = route(fake, TWICE, pick("refresh"), pick("Primary"), decider=make_decider())
    assert (result.status, result.stats.decisions, len(app.events("press"))) == ("done", 3, 2)
    assert list(server.asked[0].options) == ["delegate", "refresh", "complete", "operation_0"]
    assert [made["route"] for made in decisions(fake.trace_path)] == ["refresh", "act", "act"]
    assert (route(fake, TWICE, pick("Primary")).status, server.asked) == ("done", [])


def test_only_what_can_and_may_be_done_is_offered(fake, launch, route, server, config_folder):
    (config_folder / "policy.yaml").write_text("rules: [{id: no.send, effect: block, name: Send}]")
    buttons = [button("Off", enabled=False), *map(button, ("Gone", "Send", "Delete permanently", "Save"))]
    app = launch(*buttons, label("Save", id="heading"), textbox("Full", text="x"), textbox("Empty"))
    app.send("set", id="Gone", visible=False)
    task = APP | {"fields": {"Full": "x", "empty:": "y"}}
    for listed in ({}, {"click": ["off", "gone", "send", "save"]}):
        route(fake, task | listed, pick("delegate"))
        filling, clicking = offered(server.asked[0])
        assert ('textbox "Empty"' in filling, clicking) == (True, 'Click button "Save"')
    app.send("open", scene=QUESTION)
    route(fake, task, pick("delegate"))
    assert offered(server.asked[0]) == ['Click button "Yes"']


@pytest.mark.parametrize(
    ("reason", "task", "choice"),
    [
        ("no_authorized_actions", {"click": ["Absent"]}, pick("complete")),
        ("no_authorized_actions", {"click": ["Delete permanently"]}, pick("Delete")),
        ("uncertain_decision", {}, pick("Primary", 0.64)),
        ("jev_requested", {}, pick("delegate")),
        ("completion_not_verified", {}, pick("complete", 1.0)),
    ],
)
def test_a_handoff_does_nothing_and_gives_a_checkpoint(fake, launch, route, reason, task, choice):
    app = launch(*counter(), button("Delete permanently"))
    result = route(fake, TWICE | task, choice)
    assert (result.status, result.checkpoint.reason, app.events()) == ("handoff", reason, [])
    assert list(result.checkpoint.as_json()) == ["reason", "goal", "stage", "summary", "actions", "history"]
    assert "Count: 0" in result.checkpoint.summary


@pytest.mark.parametrize(
    ("reason", "task", "choice", "event"),
    [
        ("action_not_verified", {"fields": {"Code": "12345"}}, "Code", "text"),
        ("action_not_verified", {}, "Idle", "press"),
    ],
)
def test_doubtful_input_ends_the_run_without_a_planner(fake, launch, route, reason, task, choice, event):
    app, asked = launch(textbox("Code", max_length=3), button("Idle")), []
    result = route(fake, APP | task, pick(choice), planner=asked.append)
    assert (result.status, result.checkpoint.reason, asked) == ("handoff", reason, [])
    assert (result.stats.actions, len(app.events(event))) == (1, 1)


def test_a_choice_made_on_a_window_that_has_since_changed_is_made_again(fake, launch, route):
    app = launch(*counter(), label("Order 1", id="order"))

    def too_late(asked):
        app.send("set", id="order", label="Order 2")
        return pick("Primary")(asked)

    assert route(fake, TWICE, too_late, pick("delegate")).stats.decisions == 2
    assert app.events() == []


def test_it_goes_on_into_a_dialog_that_its_click_opens(fake, launch, route):
    question = {"title": "Question", "widgets": [*counter("Yes")]}
    app = launch(button("Ask", opens=question))
    task = APP | {"click": ["Ask", "Yes"], "success": {"text": "Count: 1"}}
    assert route(fake, task, pick('"Ask"'), pick("Yes")).status == "done"
    assert [event["id"] for event in app.events("press")] == ["Ask", "Yes"]


@pytest.mark.parametrize("choice", [("operation_1", 1), ("Primary", 1), ("operation_0", 7), (["x"], 1)])
def test_a_choice_that_was_not_offered_is_an_error(fake, launch, route, choice):
    app = launch(*counter())
    result = route(fake, TWICE, {"choice": choice[0], "confidence": choice[1]}, decider=ChatDecider())
    assert (result.status, result.code, app.events()) == ("error", "MODEL_FAILED", [])


def test_a_planner_sets_the_stage_and_nothing_else(fake, launch, route, server):
    app = launch(*counter(), button("Other"))
    result = route(fake, TWICE, pick("delegate"), pick("Primary"), planner=lambda _: "Press Other")
    assert (result.status, result.stage, result.stats.handoffs) == ("done", "Press Other", 1)
    assert server.asked[1].body["state"]["stage"] == "Press Other"
    assert offered(server.asked[1]) == offered(server.asked[0])
    for planner in (lambda _: {"goal": "x", "click": ["Other"]}, lambda _: 1 / 0):
        assert route(fake, APP, pick("delegate"), planner=planner).status == "error"
    assert len(app.events("press")) == 2


def test_each_budget_ends_the_run(fake, launch, route):
    app = launch(*counter())
    assert (route(fake, APP, pick("Primary")).status, len(app.events("press"))) == ("budget", 12)
    asked = []
    result = route(fake, APP, pick("delegate"), planner=lambda checkpoint: asked.append(checkpoint) or "Go")
    assert (result.status, result.stats.handoffs, len(asked)) == ("budget", 2, 2)
    assert route(fake, APP | {"budget": {"seconds": 0.3}}, HANG).status == "budget"


def test_a_password_is_filled_once_and_told_to_nobody(fake, launch, route, server):
    app = launch(widget("password", "PIN"))
    result = route(fake, APP | {"fields": {"PIN": "q7z"}}, pick("PIN"))
    assert (app.events("text")[-1]["text"], result.stats.actions) == ("q7z", 1)
    assert "q7z" not in f"{fake.trace_path.read_text('utf-8')} {server.asked[0].body} {result}"


def test_a_blocked_target_is_not_read(fake, route, server):
    assert (route(fake, {"target": "Terminal"}, pick("complete")).code, server.asked) == (
        "POLICY_BLOCKED",
        [],
    )


@pytest.mark.parametrize("wrong", [{"success": []}, {"success": {"error": "TIMEOUT"}}, {"clicks": ["A"]}])
def test_a_task_that_cannot_be_checked_or_understood_is_refused(wrong):
    with fails_with("INVALID_CONFIG", delivered=None):
        Task.of(**TWICE | {"goal": "Go"} | wrong)


def test_a_task_may_be_json_as_programs_write_it(tmp_path):
    saved = TWICE | {"goal": "🦆", "click": [8], "allowedOrigins": None}
    (file := tmp_path / "task.json").write_text(json.dumps(saved, indent="\t"))
    assert (Task.load(file).goal, Task.load(file).click) == ("🦆", ["8"])
