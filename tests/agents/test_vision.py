"""The vision loop on the in-memory desktop."""

import pytest

from computer_use import Computer
from tests.agents.aiming import FINISHED, at, clear, decisions
from tests.agents.servers import KEY
from tests.checks import fails_with, named
from tests.conformance.widgets import QUESTION, button, counter, rows, textbox, widget
from tests.fixtures.scripted import ScriptedApp


@pytest.fixture
def form(fake):
    clear(fake)
    widgets = [*counter(), button("Idle"), textbox("Name"), widget("password", "Password")]
    fixture = ScriptedApp(
        fake, {"title": "Form", "widgets": [*widgets, widget("textarea", "Notes"), rows(99)]}
    )
    fixture.app = fake.app(pid=fixture.pid)
    return fixture


def test_each_action_reaches_the_app(fake, form, see):
    script = [
        at(form.app, "Primary", "middle_click(point='{}')"),
        at(form.app, "Primary", "right_click(point='{}')"),
        at(form.app, "Name", "click(point='{}')\n\ntype(content='a, b\\n')"),
        "press(key='Control')\n\npress(key='shift')\n\nrelease(key='shift')\n\nhotkey(key='page down')",
        "release(key='ctrl')\n\nhotkey(key='ctrl +')",
        at(form.app, "Items", "scroll(point='{}', direction='down')"),
    ]
    assert see(fake, *script, FINISHED).status == "end"
    assert [event["button"] for event in form.events("pointer")][:3] == [2, 3, 1]
    assert (form.events("text")[-1]["text"], len(form.events("submit"))) == ("a, b", 1)
    assert [event["key"] for event in form.events("key")][-2:] == ["ctrl+pagedown", "ctrl++"]
    assert form.events("scroll")
    assert len(decisions(fake.trace_path)) == 12


def test_waiting_ends_with_the_change_and_a_drag_may_start_at_0(fake, form, see, server):
    def change(_):
        form.send("open", scene=QUESTION)
        return "wait()"

    see(fake, "drag(start_box='(0,0)', end_box='(0,900)')", change, FINISHED, app="Conformance")
    (drag,), corner = form.events("drag"), form.app.observe().windows[0].bounds
    assert (drag["from"], drag["to"]["x"]) == ({"x": corner.x, "y": corner.y}, corner.x)
    assert server.asked[1].images[-1].tobytes() != server.asked[2].images[-1].tobytes()


def test_ctrl_means_cmd_on_a_mac(fake, form, see):
    fake._desktop.adapter.system = "macos"
    see(fake, "hotkey(key='ctrl b')", FINISHED)
    assert form.events("key")[-1]["key"] == "meta+b"


def test_with_an_app_it_sees_that_window_and_may_open_no_other(fake, form, see, server):
    window, target = (
        form.app.observe().windows[0].bounds,
        named(form.app.observe().elements, "Primary").bounds,
    )
    inside = f"click(point='({target.x - window.x + 5},{target.y - window.y + 5})')"
    ScriptedApp(fake, {"title": "Other", "widgets": []}, "Other")
    script = [inside, "open_app(app_name='Other')", FINISHED]
    see(fake, *script, app="Conformance", coordinates="resized")
    assert server.asked[0].images[0].size == (window.width, window.height)
    assert len(form.events("press")) == 1
    assert "blocked.confined" in server.asked[2].said
    with fails_with("APP_CAPABILITY_NOT_FOUND", delivered=None):
        see(fake, FINISHED, app="No such app")


def test_a_malformed_reply_is_shown_back_three_times_at_most(fake, form, see, server):
    half_good = at(form.app, "Primary", "click(point='{}')\n\nclick(point='')")
    result = see(fake, "Hello!", "hotkey(key='b')", half_good)
    assert (result.status, result.loops, form.events("press")) == ("error", 5, [])
    assert "must be a point" in result.summary
    assert server.asked[1].messages[1] == {"role": "assistant", "content": "Hello!"}
    assert "cannot be read" in server.asked[1].said


@pytest.mark.parametrize(
    "wrong",
    [
        "hotkey(key='ctrl hyper c')",
        "click(point='5 1001')",
        "click(point='999 999')",
        "press(key='alt')\n\ntype(content='x')",
    ],
)
def test_what_cannot_be_done_as_asked_is_told_and_ends_the_reply(fake, form, see, server, wrong):
    result = see(fake, f"{wrong}\n\nfinished()", "call_user()")
    assert (result.status, form.events()) == ("call_user", [])
    assert "was not done" in server.asked[1].said
    assert decisions(fake.trace_path)[-1]["told"] == server.asked[1].said


def test_repeats_end_the_run_only_if_they_have_no_effect(fake, form, see):
    result = see(fake, at(form.app, "Primary"), max_loops=5)
    assert (result.status, len(form.events("press"))) == ("error", 5)
    assert "BUDGET_EXCEEDED" in result.summary
    result = see(fake, at(form.app, "Idle"))
    assert result.status == "error"
    assert "no effect" in result.summary
    assert result.loops <= 4


@pytest.mark.parametrize("action", ["click(point='{}')", "hotkey(key='enter')"])
def test_a_dialog_that_opens_while_it_thinks_gets_no_input_until_it_is_seen(fake, form, see, server, action):
    def too_late(asked):
        form.send("open", scene=QUESTION)
        return at(form.app, "Yes", action)(asked)

    see(fake, too_late, FINISHED)
    assert form.events("press", "key", "pointer") == []
    assert "since the screenshot" in server.asked[1].said
    see(fake, at(form.app, "Yes"), FINISHED)
    assert len(form.events("press")) == 1


def test_the_history_keeps_all_text_and_five_screenshots(fake, form, see, server):
    see(fake, *[at(form.app, "Primary")] * 7, FINISHED, query="Count {to} seven")
    last = server.asked[-1]
    assert [len(asked.images) for asked in server.asked] == [1, 2, 3, 4, 5, 5, 5, 5]
    assert [message["role"] for message in last.messages] == ["user", "assistant"] * 7 + ["user"]
    assert last.parts[0]["text"].endswith("Count {to} seven")
    assert (last.body["temperature"], last.headers["Authorization"]) == (0, f"Bearer {KEY}")
    assert "thinking" not in last.body


def test_responses_are_chained_while_the_chain_holds_five_screenshots(fake, form, see, server):
    settings = {"use_responses_api": True, "model": "doubao-seed-2-0"}
    assert see(fake, *[at(form.app, "Primary")] * 5, FINISHED, settings=settings).status == "end"
    chain = [(asked.body.get("previous_response_id"), len(asked.images)) for asked in server.asked]
    assert chain == [(None, 1), ("resp_1", 1), ("resp_2", 1), ("resp_3", 1), ("resp_4", 1), (None, 5)]
    assert {part["type"] for part in server.asked[-1].parts} == {"input_text", "input_image"}
    assert server.asked[0].body["thinking"] == {"type": "disabled"}


def test_a_password_and_the_key_stay_out_of_the_trace(fake, form, see):
    events = []
    script = [
        at(form.app, "Name", "type(point='{}', content='ada')"),
        "Thought: Next comes opensesame7.\nAction: hotkey(key='tab')",
        at(form.app, "Password", "click(point='{}')"),
        "Thought: I add marmalade.\nAction: type(content='marmalade')",
        "hotkey(key='§')",
        f"Thought: I typed marmalade for {KEY}.\nAction: finished(content='{KEY}')",
    ]
    see(fake, *script, query="Log in with the password opensesame7.", on_event=events.append)
    assert form.events("text")[-1]["text"] == "marmalade§"
    trace = fake.trace_path.read_text("utf-8")
    assert [secret for secret in ("opensesame7", "marmalade", "§", KEY) if secret in trace] == []
    assert decisions(fake.trace_path)[3]["thought"] == "I add ••••."
    assert KEY not in str(events)


def test_an_approval_lets_the_run_go_on(see):
    with Computer(fake=True, approve=lambda _: True) as computer:
        bin = ScriptedApp(computer, {"title": "Bin", "widgets": [button("Delete permanently", closes=True)]})
        assert see(computer, at(computer.app(pid=bin.pid), "Delete permanently"), FINISHED).status == "end"
        assert "A person approved it." in computer.trace_path.read_text("utf-8")
