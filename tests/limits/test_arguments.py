"""Nonsense in each argument of each command, and texts at and past their limits."""

import json
import os
import random
from functools import partial
from pathlib import Path

import click
import pytest

from computer_use import Computer, ComputerUseError
from computer_use.cli.commands import root
from computer_use.protocol.requests.base import MAX_NAME, MAX_TEXT
from tests.checks import fails_with
from tests.limits import capped
from tests.limits.nonsense import ARGUMENTS, VALUES, Commands

APP = ["--app", "Fake Target App", "--timeout-ms", "0"]
#: Each with what it needs besides. None of them reaches the real desktop or a browser.
COMMANDS = {
    **dict.fromkeys(("observe", "text", "extract", "screenshot", "policy-check navigate"), APP),
    **{name: [*APP, "--keyword", "Primary"] for name in ("find", "wait", "click")},
    "drag": [*APP, "--keyword", "Primary", "--delta-x", "5"],
    "type": [*APP, "--keyword", "Main Input", "--text", "a"],
    "key": [*APP, "--key", "a"],
    "scroll": [*APP, "--direction", "up"],
    "select": [*APP, "--option", "a"],
    "menu": [*APP, "--path", "a"],
    "window": [*APP, "--operation", "move", "--x", "1", "--y", "1"],
    "clipboard": ["--operation", "write", "--text", "a"],
    "skill install": ["--for", "claude"],
    "policy test": ["--last"],
    **{name: [] for name in ("policy-check open", "batch", "capabilities", "windows", "usecases dry-run")},
    **{f"trace {name}": ["--last"] for name in ("show", "verify", "view", "export")},
    **{f"trace {name}": ["--last", "--dry-run"] for name in ("replay", "prune")},
}


def command_lines():
    for name, needed in COMMANDS.items():
        command = root
        for word in name.split():
            command = command.get_command(click.Context(command), word)
        for parameter in command.params:
            if (parameter.expose_value or name == "observe") and not getattr(parameter, "is_flag", False):
                flag = parameter.opts[:1] if isinstance(parameter, click.Option) else []
                given = [word for word in needed if flag or word != "--last"]
                yield from ([*name.split(), *given, *flag, word] for word in ARGUMENTS)


@pytest.mark.parametrize("share", [0.1, pytest.param(1, marks=pytest.mark.long)])
def test_no_argument_shows_a_bug(share):
    run, lines = Commands().answer, list(command_lines())
    run("observe", *APP)
    answers = [run(*line) for line in random.Random(1).sample(lines, int(share * len(lines)))]
    assert {answer["ok"] for answer in answers} == {True, False}


@pytest.mark.parametrize("name", ["~nobody-at-all/x", "x" * 300, "a\udcffb"])
def test_a_name_that_no_file_can_have_is_not_found(name):
    run = Commands().answer
    for line in (["open", "--path"], ["policy", "test"], ["trace", "show"], ["batch"]):
        assert not run(*line, name)["ok"]


def test_python_callers_get_the_same_refusals(fake):
    app = fake.app("Fake Target App")
    field, codes = app.find("Main Input"), set()
    calls = [partial(act, timeout_ms=0) for act in (field.type, app.key, app.menu)]
    calls += [lambda value: app.observe(max_elements=value)]
    calls += [
        lambda value: app.at(value, value).click(timeout_ms=0),
        lambda value: app.scroll("down", value, timeout_ms=0),
    ]
    calls += [lambda value: app.find(value).all(), lambda value: app.ref(value).click(timeout_ms=0)]
    calls += [lambda value: app.screenshot(max_size=value), lambda value: app.screenshot(region=[value] * 4)]
    for call in calls:
        for value in VALUES:
            try:
                call(value)
            except ComputerUseError as error:
                codes.add(error.code)
    assert "INVALID_ACTION_INPUT" in codes
    assert "UNEXPECTED_ERROR" not in codes


def longest_texts():
    with Computer(fake=True) as computer:
        app = computer.app("Fake Target App")
        field = app.find("Main Input")
        for too_long in (field.type, computer.clipboard.write):
            with fails_with("INVALID_ACTION_INPUT"):
                too_long("é" * (MAX_TEXT + 1))
        with fails_with("INVALID_ACTION_INPUT"):
            app.find("é" * (MAX_NAME + 1)).all()
        with fails_with("ELEMENT_NOT_FOUND"):
            app.find("é" * MAX_NAME).click(timeout_ms=0)
        computer.clipboard.write("é" * MAX_TEXT)
        return field.type("é" * MAX_TEXT).effect, len(field.text())


def test_texts_work_up_to_their_limits():
    assert capped.called(longest_texts) == ["confirmed", MAX_TEXT]


def test_a_huge_picture_is_cut_to_the_screen():
    region = ["--region", "-99999,-99999,999999,999999", "--max-size", 0]
    whole, huge = (
        capped.command("screenshot", "--fake", *more)["screenshot"] for more in (region[2:], region)
    )
    assert (huge["width"], huge["height"]) == (whole["width"], whole["height"])


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="Other systems' names are always Unicode.")
def test_a_folder_whose_name_is_not_utf8(cli):
    (folder := Path(os.fsdecode(b"caf\xe9")).absolute()).mkdir()
    settings = {"cwd": folder, "env": {"COMPUTER_USE_HOME": str(folder)}}
    cli.data("screenshot", *APP, "--fake", "--out", "a.png", **settings)
    assert (folder / "a.png").exists()
    assert json.dumps(cli.data("trace", "verify", "--last", **settings)).count("caf?") == 1
