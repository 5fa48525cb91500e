"""A canary that is typed is in no output, trace, log or viewer."""

import os
from pathlib import Path

import pytest

from computer_use import places
from tests.checks import eventually
from tests.conformance.widgets import label, textbox, widget
from tests.fixtures.driver import FixtureApp

CANARY = "c4nary-Zebra-1977"
SECRET = {"COMPUTER_USE_SECRET_PIN": CANARY}


def stored(tmp_path):
    folders = (tmp_path / "home", Path(places.runtime_folder(os.environ)))
    return b"".join(path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ("Password", ["--text", CANARY]),
        *((name, ["--secret", "PIN"]) for name in ("Password", "Name", "Notes", "Short")),
    ],
)
def test_a_canary_reaches_the_app_and_nothing_else(cli, tmp_path, field, words):
    widgets = [
        label("Echo"),
        textbox("Name"),
        widget("password", "Password"),
        widget("textarea", "Notes"),
        textbox("Short", max_length=12),
    ]
    with FixtureApp.launch("qt", {"title": "Sign in", "widgets": widgets}, tmp_path / "app") as fixture:
        target = ("--pid", fixture.pid)
        eventually(lambda: b"Echo" in cli.run("observe", *target).stdout)
        env = SECRET if "--secret" in words else {}
        typing = ("type", *target, "--keyword", field, *words, "--description", f"enter {CANARY}")
        done = [cli.run(*typing, env=env)]
        assert done[0].returncode == (2 if field == "Short" else 0)
        assert fixture.events("text")[-1]["text"] == CANARY[: 12 if field == "Short" else None]
        # The app shows it elsewhere too, and later commands do not have the variable.
        fixture.send("set", id="Name", text=CANARY)
        if env:
            fixture.send("set", id="Echo", label=f"Wrong code: {CANARY}")
        for command in [
            ("observe",),
            ("observe", "--offscreen"),
            ("find", "c4"),
            ("text",),
            ("click", "--keyword", "Wrong code"),
        ]:
            done += [cli.run(*command, *target, "--format", form) for form in ("json", "text")]
        done += [
            cli.run("trace", "show", "--last"),
            cli.run("trace", "view", "--last", "--out", tmp_path / "home/view.html"),
        ]
        assert done[-1].returncode == 0
    assert CANARY[:8].encode() not in b"".join(it.stdout + it.stderr for it in done) + stored(tmp_path)


def test_only_a_secret_s_own_variable_can_be_typed(cli, tmp_path):
    typing = ("type", "--fake", "--app", "Fake Target App", "--keyword", "Main Input", "--secret")
    for name in ("HOME", CANARY):
        done = cli.run(*typing, name)
        assert b"INVALID_ACTION_INPUT" in done.stdout
        assert CANARY.encode() not in done.stdout + stored(tmp_path)
    assert cli.code(*typing, "PIN", "--text", "both", env=SECRET) == "INVALID_ACTION_INPUT"
    assert cli.data(*typing, "pin", env=SECRET)["action"]["secret"] == "pin"


def test_a_field_that_shows_a_secret_is_blanked_in_pictures(fake, monkeypatch):
    monkeypatch.setenv("COMPUTER_USE_SECRET_PIN", CANARY)
    app = fake.app("Fake Target App")
    assert app.screenshot().blanked == []
    field = app.find("Main Input").type(secret="PIN").element
    assert [(part.rule_id, part.bounds) for part in app.screenshot().blanked] == [("secret", field.bounds)]
