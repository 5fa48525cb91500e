"""Files past a limit are refused under a memory cap, with nothing done, and those at a limit work."""

import json
import os
import threading
from pathlib import Path

import pytest

from computer_use import Computer, ComputerUseError
from computer_use.agents import ModelSettings
from computer_use.agents.task import Task
from computer_use.config_files import parse_data
from computer_use.config_files.documents import MAX_BYTES, MAX_DEPTH, MAX_VALUES
from computer_use.protocol.steps import MAX_STEPS
from tests.limits import capped
from tests.limits.nonsense import Commands

APP = ["--app", "Fake Target App"]
CLICK = "- click button named Primary\n"
LAUGHS = "- &a0 [x]\n" + "".join(f"- &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
MERGES = "- &a0 {a: b}\n" + "".join(f"- &a{n + 1} {{<<: [{f'*a{n},' * 99}]}}\n" for n in range(8))
TOO_MUCH = {
    "large": (CLICK + "#" * MAX_BYTES, "larger than"),
    "deep yaml": ("- " * 100_000, "deeper than"),
    "deep json": ("[" * 100_000 + "]" * 100_000, "deeper than"),
    "just too deep": ("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "deeper than"),
    "many values": (json.dumps([0] * MAX_VALUES), "values"),
    "laughs": (LAUGHS, "values"),
    "merges": (MERGES, "values"),
    "long aliases": (f"[&a {'x' * 500_000}, {'*a,' * 90_000}]", "aliases expanded"),
    "recursive": ("&a [*a]", "deeper than"),
    "recursive merge": ("&a {<<: *a}", "deeper than"),
}


def refusals(path):
    """Of the file as each kind of file."""
    run = Commands().answer
    answers = [run("batch", path, *APP), run("usecases", "list", "--cases", path)]
    answers.append(run("click", *APP, "--keyword", "Primary", "--policy", path))
    errors = [(answer["error"]["code"], answer["error"]["message"]) for answer in answers]
    for read in (Task.load, ModelSettings.load):
        with pytest.raises(ComputerUseError) as caught:
            read(path)
        errors.append((caught.value.code, caught.value.message))
    assert "Count: 1" not in run("text", *APP)["data"]["visibleText"]
    return errors


def refusals_of_all(paths):
    return [refusals(path) for path in paths]


def test_each_kind_of_file_is_refused_past_each_limit():
    for name, (content, _) in TOO_MUCH.items():
        Path(name).write_text(content)
    expected = [*(words for _, words in TOO_MUCH.values()), ""]
    for errors, words in zip(capped.called(refusals_of_all, [*TOO_MUCH, "/dev/zero"]), expected, strict=True):
        assert [(code, words in message) for code, message in errors] == [("INVALID_CONFIG", True)] * 5, (
            errors
        )


@pytest.mark.parametrize("name", ["policy.yaml", "apps.yaml"])
def test_a_standing_file_must_be_a_plain_one(config_folder, name):
    os.mkfifo(config_folder / name)
    assert capped.command("observe", *APP, "--fake")["code"] == "INVALID_CONFIG"


def test_a_pipe_is_read_if_something_writes_to_it():
    os.mkfifo("pipe")
    assert "nothing writes" in capped.command("batch", "pipe", *APP, "--fake")["message"]
    threading.Thread(target=Path("pipe").write_text, args=[CLICK], daemon=True).start()
    assert capped.command("batch", "pipe", *APP, "--fake")["status"] == "passed"


def test_endless_input_is_refused_through_the_daemon_too(cli):
    with Path("/dev/zero").open("rb") as zeros:
        assert capped.command("batch", "-", *APP, "--fake", stdin=zeros)["code"] == "INVALID_CONFIG"
        assert cli.code("batch", "-", *APP, "--fake", stdin=zeros) == "INVALID_CONFIG"


def test_a_trace_with_an_endless_line_is_refused():
    with Path("a.jsonl").open("wb") as file:
        file.truncate(2**32)
    for path in ("a.jsonl", "/dev/zero"):
        assert capped.command("trace", "show", path)["code"] in ("TRACE_CORRUPT", "TRACE_NOT_FOUND")


def test_files_at_the_limits_are_read():
    path = Path("a")
    assert parse_data(path, b"- " + b"x" * (MAX_BYTES - 2)) == ["x" * (MAX_BYTES - 2)]
    assert parse_data(path, b"[" + b"a," * (MAX_VALUES - 1) + b"]") == ["a"] * (MAX_VALUES - 1)
    for innermost in ("a", '"a"'):
        nested = parse_data(path, f"{'[' * MAX_DEPTH}{innermost}{']' * MAX_DEPTH}".encode())
        assert str(nested).count("[") == MAX_DEPTH


def test_a_batch_runs_whole_at_its_limit_and_not_at_all_past_it():
    steps = ["click button named Primary", *["observe"] * (MAX_STEPS - 1)]
    with Computer(fake=True) as computer:
        app = computer.app("Fake Target App")
        with pytest.raises(ComputerUseError, match="INVALID_ACTION_INPUT"):
            app.batch([*steps, "observe"])
        assert len(app.batch(steps)) == MAX_STEPS
        assert "Count: 1" in app.text()
