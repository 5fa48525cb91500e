import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from computer_use import ComputerUseError
from computer_use.agents import parse_prediction
from computer_use.agents.coordinates import coordinates_of, resized, to_pixel
from tests.checks import fails_with

seeded = settings(derandomize=True, deadline=None, max_examples=200)
TRICKY = [
    "Action:",
    "Action: click(point='1 2')",
    "\n\n",
    ", ",
    "endpoint=",
    "'",
    '"',
    "\\",
    ")",
    "</Output>",
]
texts = st.lists(st.text(max_size=8) | st.sampled_from(TRICKY), max_size=8).map("".join)


def with_raw_line_breaks(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


@seeded
@given(texts, st.sampled_from([repr, ascii, json.dumps, with_raw_line_breaks]), st.sampled_from("\n "))
def test_any_text_survives_being_typed(text, spell, gap):
    typed, waited = parse_prediction(f"Thought: Go.{gap}Action: type(content={spell(text)})\n\nwait()")
    assert (typed.text, typed.thought, waited.action_type) == (text, "Go.", "wait")


@seeded
@given(texts, st.sampled_from("\n "), st.data())
def test_a_reply_that_is_cut_short_gives_no_action(text, gap, data):
    reply = f"Thought: Go.{gap}Action: type(content={with_raw_line_breaks(text)})"
    with fails_with("INVALID_ACTION_INPUT"):
        parse_prediction(reply[: data.draw(st.integers(0, len(reply) - 1))])


@seeded
@given(st.lists(texts | st.sampled_from(["click(", "start_box=", "type(content='", "\\x", "\\U99999999"])))
def test_nonsense_is_read_or_refused_and_nothing_else(pieces):
    try:
        assert parse_prediction("".join(pieces))
    except ComputerUseError as error:
        assert error.code == "INVALID_ACTION_INPUT"


@pytest.mark.parametrize("name", ["start_box", "point", "start_point"])
@pytest.mark.parametrize(
    "spelling",
    [
        "'(40,0)'",
        "(40, 0)",
        "'[30, 0, 50, 0]'",
        "'<|box_start|>(40,0)<|box_end|>'",
        '"<bbox>39.5 0 40.5 0</bbox>"',
        "'<point>40 0</point>'",
    ],
)
def test_every_spelling_of_a_position(name, spelling):
    (drag,) = parse_prediction(f"left_click_drag({name}={spelling}, end_point='<point>0 7</point>')")
    assert (drag.action_type, drag.start, drag.end) == ("drag", (40, 0), (0, 7))


@pytest.mark.parametrize(
    ("reply", "thought", "reflection"),
    [
        ("  wait()\n", "", None),
        ("Thought：等一下\nAction：wait()", "等一下", None),
        ("Thought: Soon. Action: wait()", "Soon.", None),
        ("Reflection: Missed.\r\nAction_Summary: Retry.\r\nAction: wait()\r\n", "Retry.", "Missed."),
        ("<Thought>Hm</Thought>\n<Output>\nAction: wait()\n</Output>", "Hm", None),
        ("<Thought>Hm</Thought><Output>wait()</Output>", "Hm", None),
        ("<Thought>Hm</Thought>\nAction_Summary: Go\nAction: wait()", "Hm\n<Action_Summary>\nGo", None),
        ("Thought: Action: finished() was early.\nAction: wait()", "Action: finished() was early.", None),
        ("Thought: Hm\nAction: call_user()\n\nAction: wait()", "Hm", None),
        ("Thought: Hm\nAction: ```\nwait()\n```", "Hm", None),
    ],
)
def test_every_form_of_reply(reply, thought, reflection):
    (found,) = parse_prediction(reply)
    assert (found.action_type, found.thought, found.reflection) == ("wait", thought, reflection)


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("Thought: Nothing.\nAction:", "no `Action:`"),
        ("click(start_box='[]')", "must be a point"),
        ("click(start_box='(1,2,3)')", "must be a point"),
        ("click(start_box='(nan,2)')", "must be a point"),
        ("drag(start_box='(1,2)')", "needs end_box"),
        ("click(point='1 2', start_box='3 4')", "two names"),
        ("type(content='it's')", "write a quote"),
        ("type(content=open('notes').read())", "must be in quotes"),
        ("swipe(direction='up')", "swipe is not one of"),
        ("Action: wait()\nThought: Done.\nAction: finished()", "nothing but another action"),
        ("wait()\n\n" * 51, "more than 50"),
        pytest.param(" Action: a(b='" * 70_000, "cannot be read", id="many headings"),
        pytest.param("x" * 1_000_001, "longer than", id="too long"),
    ],
)
def test_a_malformed_reply_says_what_is_wrong(reply, problem):
    with fails_with("INVALID_ACTION_INPUT") as caught:
        parse_prediction(reply)
    assert problem in caught.value.message


def test_an_unknown_argument_is_kept_unless_it_would_be_acted_on():
    reply = "click(point='1 2', button='right')"
    assert parse_prediction(reply)[0].action_inputs["button"] == "right"
    for doubtful in (reply, "Action: wait()\nAction: finished()"):
        with fails_with("INVALID_ACTION_INPUT"):
            parse_prediction(doubtful, strict=True)


def test_the_parser_needs_no_extra_and_the_loops_name_it():
    code = """import sys
sys.modules.update(openai=None, typesafe_sdk=None)
from computer_use.agents import *
print(parse_prediction("wait()")[0].action_type)
JevDecider()"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "wait\n"
    assert re.search("pip install .*typesafe-sdk>=", done.stderr)


def test_the_sizes_that_a_server_scales_to():
    sizes = [(1920, 1080), (1280, 720), (1366, 768), (2560, 1440), (3840, 2160), (200, 100), (7680, 4320)]
    scaled = [(1932, 1092), (1288, 728), (1372, 756), (2548, 1428), (3836, 2156), (420, 224), (4760, 2688)]
    assert [resized(*size) for size in sizes] == scaled
    assert to_pixel((1932, 546), "resized", 1920, 1080) == (1919, 540)
    with fails_with("INVALID_ACTION_INPUT"):
        to_pixel((1001, 5), "relative", 1920, 1080)


def test_a_models_name_gives_its_unit_or_an_error():
    for name in ("UI-TARS-2B-SFT", "ui-tars-1.0", "doubao-1-5-ui-tars-250428", "doubao-seed-2-0-pro-260215"):
        assert coordinates_of(name) == "relative"
    for name in ("ByteDance-Seed/UI-TARS-1.5-7B", "ui-tars-1_5"):
        assert coordinates_of(name) == "resized"
    for name in ("gpt-4o", "UI-TARS-2"):
        with fails_with("INVALID_CONFIG", delivered=None):
            coordinates_of(name)
