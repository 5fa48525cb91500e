"""Text arrives exactly, whatever the toolkit and the state of the keyboard."""

import os
import string

import pytest

from tests.checks import eventually, fails_with
from tests.conformance.widgets import textbox, widget
from tests.linux.keyboards import (
    CAPS_LOCK,
    NUM_LOCK,
    TOOLKITS,
    copy,
    input_state,
    key_symbols,
    keyboard,
    launched,
    pasted,
    run,
    text_of,
)

ASCII = string.ascii_letters + string.digits + string.punctuation + " "
TEXTS = [
    f"{ASCII}\nÀÉÎÕÜÇÑ ßøžİı ¿€ Привет Ωμέγα 鸭子 かな 한글\nend",
    "🦆 👩\u200d👩\u200d👧 🇩🇪 ❤\ufe0f e\u0301 a\u0308\u0323",
    "one\ttwo\n\tthree",
]
KEYBOARDS = {
    "us": {},
    "de-caps": {"layout": "de", "locks": CAPS_LOCK},
    "fr-num": {"layout": "fr", "locks": NUM_LOCK},
    "ru": {"layout": "ru"},
    "dvorak": {"layout": "dvorak"},
    "second-group": {"layout": "us,ru", "group": 1, "locks": CAPS_LOCK | NUM_LOCK},
}
QUICK = [("gtk3", "second-group"), ("gtk4", "fr-num"), ("qt", "ru"), ("chromium", "de-caps")]
MATRIX = [
    pytest.param(toolkit, name, marks=[] if (toolkit, name) in QUICK else [pytest.mark.long])
    for toolkit in TOOLKITS
    for name in KEYBOARDS
]
NOTES = widget("textarea", "Notes")


def many_ideographs(count):
    return "".join(chr(0x4E00 + 7 * index) for index in range(count))


@pytest.mark.parametrize(("toolkit", "name"), MATRIX)
def test_text_and_chords_arrive_exactly_and_the_keyboard_is_left_as_it_was(computer, tmp_path, toolkit, name):
    with keyboard(**KEYBOARDS[name]), launched(computer, toolkit, tmp_path, NOTES) as (fixture, app):
        copy(b"the user's")
        before = input_state(), key_symbols()
        for route in ["global-hid"] if toolkit == "chromium" else ["global-hid", "ax-semantic"]:
            for text in TEXTS:
                result = app.find("Notes", role="textbox").type(text, replace=True, input=route)
                assert (result.effect, result.input_backend.backend) == ("confirmed", route)
                assert text_of(fixture, "Notes") == text
        for chord, endings in [("ctrl+s", "s"), ("ctrl+/", ("/", "slash")), ("ctrl+plus", ("+", "plus"))]:
            seen = len(fixture.events("key"))
            app.key(chord, timeout_ms=0)
            eventually(
                lambda seen=seen, endings=endings: any(
                    event["key"].lower().endswith(endings) for event in fixture.events("key")[seen:]
                )
            )
            assert text_of(fixture, "Notes") == TEXTS[-1]

        assert (input_state(), key_symbols()) == before
        assert pasted() == b"the user's"


@pytest.mark.parametrize(
    ("toolkit", "count"),
    [("gtk3", 150), *(pytest.param(toolkit, 1000, marks=pytest.mark.long) for toolkit in TOOLKITS)],
)
def test_more_characters_than_there_are_keys_to_borrow(computer, tmp_path, toolkit, count):
    with launched(computer, toolkit, tmp_path, NOTES) as (fixture, app):
        text = many_ideographs(count)
        assert app.find("Notes", role="textbox").type(text, input="global-hid").effect == "confirmed"
        assert text_of(fixture, "Notes") == text


SLOW_TK = """
pack [entry .field -textvariable text]
focus -force .field
bind .field <Key> {after 3}
bind .field <Return> {set out [open saved w]; fconfigure $out -encoding utf-8; puts $out $text; close $out}
"""


def test_a_slow_app_that_cannot_be_pinged_gets_every_character(computer, start, tmp_path):
    (tmp_path / "app.tcl").write_text(SLOW_TK)
    app = computer.app(pid=start("wish", "app.tcl", env=os.environ | {"LC_ALL": "C.UTF-8"}))
    text = f"Héllo {many_ideographs(120)}\n"
    app.type(text, timeout_ms=0)
    eventually(lambda: (saved := tmp_path / "saved").exists() and saved.read_text("utf-8").endswith("\n"))
    assert (tmp_path / "saved").read_text("utf-8") == text


def test_a_modifier_that_someone_holds_is_neither_typed_through_nor_released(computer, tmp_path):
    with launched(computer, "gtk3", tmp_path, textbox("Name")) as (fixture, app):
        run("xdotool", "keydown", "Shift_L")
        try:
            with fails_with("ACTION_FAILED"):
                app.find("Name", role="textbox").type("abc", input="global-hid")
            assert app.find("Name", role="textbox").type("def").effect == "confirmed"
            assert input_state()["keys"]
        finally:
            run("xdotool", "keyup", "Shift_L")
        assert text_of(fixture, "Name") == "def"
