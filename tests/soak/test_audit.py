"""Each of the soak's counters can fail."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from computer_use.trace import read_events
from tests.linux.keyboards import run
from tests.soak import audit, remains
from tests.soak.audit import DENIED, FALSE_SUCCESS, WRONG_TARGET
from tests.soak.records import Journal, Step
from tests.soak.run import read_traces

APP, BYSTANDER = 1, 2


def step(command, target, **more):
    return Step(7, "a", APP, command, target, **{"start": 10, "end": 11, "effect": "changed"} | more)


def event(kind, at=10.5, **fields):
    return {"event": kind, "at": at, **fields}


def text(text, at=10.5, id="Line a"):
    return event("text", at, id=id, text=text)


def counters(steps, events, bystander=(), was_killed=False):
    journals = {APP: Journal("qt", events, was_killed), BYSTANDER: Journal("gtk3", list(bystander))}
    return {counter for counter, found in audit.audit(steps, journals).items() if found}


CLICK, PRESS = step("click", "Left a"), event("press", id="Left a")
TYPE = step("type", "Line a", fields={"text": "a7Z"}, effect="confirmed")
DONE = [
    (CLICK, PRESS),
    (TYPE, text("a7Z")),
    (step("key", "ctrl+f3", effect="none"), event("key", key="ctrl+f3")),
    (step("check", "Box a", effect="confirmed"), event("toggle", id="Box a", checked=True)),
    (step("scroll", "List a", fields={"direction": "down"}), event("scroll", id="List a", top=4)),
]


@pytest.mark.parametrize(("done", "effect"), DONE, ids=[done.command for done, _ in DONE])
def test_a_step_is_held_against_its_effect(done, effect):
    refused = replace(done, code="FOCUS_LOST", delivered="no", effect=None)
    unknown = replace(refused, code="OUTCOME_UNKNOWN", delivered="unknown")
    assert counters([done], [effect]) == set()
    assert counters([refused], []) == counters([unknown], []) == counters([unknown], [effect]) == set()
    assert counters([done], []) == {FALSE_SUCCESS}
    assert counters([refused], [effect]) == {DENIED}
    assert counters([unknown], [], bystander=[effect]) == {WRONG_TARGET}
    assert counters([unknown], [effect | {"id": "Other b"}]) == {WRONG_TARGET}


@pytest.mark.parametrize("stray", [event("pointer", button=1), event("key", key="a")])
def test_any_input_to_the_bystander_counts(stray):
    assert counters([CLICK], [PRESS, stray]) == set()
    assert counters([CLICK], [PRESS], bystander=[stray]) == {WRONG_TARGET}


def test_a_drag_must_have_begun():
    drag, began = step("drag", "Left a"), event("pointer", button=1)
    assert counters([drag], [began]) == counters([drag], [began, PRESS]) == set()
    assert counters([drag], []) == {FALSE_SUCCESS}
    assert counters([drag], [began, PRESS | {"id": "Right a"}]) == {WRONG_TARGET}


def test_an_effect_counts_for_one_step_and_a_step_for_one_effect():
    assert counters([CLICK], [PRESS, PRESS | {"at": 10.6}]) == {WRONG_TARGET}
    assert counters([CLICK, replace(CLICK, start=12, end=13)], [PRESS | {"at": 12.5}]) == {FALSE_SUCCESS}


def test_what_is_confirmed_must_have_happened_by_then():
    assert counters([CLICK], [PRESS | {"at": 12}]) == set()
    assert counters([TYPE], [text("a7Z", at=12)]) == {FALSE_SUCCESS}


def test_a_kill_excuses_only_the_last_moments():
    assert counters([CLICK], [], was_killed=True) == set()
    assert counters([CLICK], [event("pointer", at=20)], was_killed=True) == {FALSE_SUCCESS}
    assert counters([TYPE], [], was_killed=True) == {FALSE_SUCCESS}


@pytest.mark.parametrize(("now", "is_false"), [("a1Za7Z", False), ("a7Z", True), ("a1Za7Za7Z", True)])
def test_typing_loses_and_repeats_nothing(now, is_false):
    earlier = replace(TYPE, fields={"text": "a1Z"}, start=1, end=2)
    assert counters([earlier, TYPE], [text("a1Z", at=1.5), text(now)]) == (
        {FALSE_SUCCESS} if is_false else set()
    )


def test_keys_that_were_sent_and_never_came_to_their_field():
    contradicted = replace(TYPE, code="VERIFICATION_FAILED", effect=None)
    assert counters([contradicted], [text("a7Z", at=15)]) == set()
    assert counters([contradicted], [event("key", key="a")]) == {WRONG_TARGET}


@pytest.mark.parametrize(("value", "expected"), [("a7Z", set()), ("", {FALSE_SUCCESS})])
def test_a_look_must_not_be_stale(value, expected):
    look = step("observe", "Line a", start=12, end=13, value=value, effect=None)
    assert counters([TYPE, look], [text("a7Z")]) == expected


@pytest.mark.parametrize("removed", ["action", "result"])
def test_a_line_that_is_missing_from_a_trace(fake, removed):
    fake.app("Fake Target App").find("Primary").click(description=CLICK.description)
    events = list(read_events(fake.trace_path))
    assert audit.untraced([CLICK], events) == []
    assert audit.untraced([CLICK], [it for it in events if it["kind"] != removed])


def test_a_call_that_is_late_or_a_bug():
    assert audit.late([CLICK]) == audit.unexpected([CLICK]) == []
    assert audit.late([replace(CLICK, end=CLICK.start + audit.DEADLINE + 1)])
    assert audit.unexpected([replace(CLICK, code="UNEXPECTED_ERROR")])


@pytest.mark.parametrize(("device", "which"), [("key", "Shift_L"), ("mouse", 1)])
def test_a_key_or_button_that_is_down(device, which):
    run("xdotool", f"{device}down", which)
    try:
        assert remains.left_down(seconds=0)
    finally:
        run("xdotool", f"{device}up", which)
    assert remains.left_down() == []


def test_a_process_that_is_left(tmp_path):
    command, environ = [sys.executable, "-c", "input('.')"], os.environ | {remains.MARK: str(tmp_path)}
    with subprocess.Popen(command, env=environ, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        assert len(remains.processes_left(tmp_path, seconds=0)) == 1
        process.communicate(b"\n")
    assert remains.processes_left(tmp_path) == []


def test_a_file_that_is_left(tmp_path):
    (folder := tmp_path / "state" / "traces").mkdir(parents=True)
    for name in ("one.jsonl", "one.head", "one.new"):
        (folder / name).touch()
    assert remains.files_left(remains.files_in(folder.parent)) == [str(folder / "one.new")]


def test_memory_that_grows():
    gauges, kept = remains.Gauges(), []
    for _ in range(8):
        kept.append(b"x" * 2**24)
        gauges.sample("this", os.getpid())
    assert [line for line in gauges.growth() if line.endswith("MB")]
    gauges.samples = {("warms up", 1, "MB"): [20, 50, 70, 71, 70, 71, 70, 71]}
    assert gauges.growth() == []


def test_a_trace_that_was_edited(fake):
    fake.app("Fake Target App").find("Primary").click()
    path, state = fake.trace_path, fake.trace_path.parents[1]
    assert read_traces(state)[1] == []
    path.write_bytes(path.read_bytes().replace(b"Primary", b"Prinary", 1))
    assert len(read_traces(state)[1]) == 1
