"""Traces after tampering, crashes and damage, and their deletion."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from computer_use import ComputerUseError, list_traces, read_trace, verify_trace, view_trace
from computer_use.cli import trace_texts
from computer_use.trace import Trace, last_run_in, lines, read_events
from tests.checks import eventually, fails_with
from tests.command import PROGRAM
from tests.conformance.widgets import button
from tests.fixtures.driver import FixtureApp

NAME = "Fake Target App"
APP = ["--app", NAME, "--fake"]


@pytest.fixture
def recorded(fake):
    app = fake.app(NAME)
    app.find("Primary").click()
    app.find("Main Input").type("hello")
    return fake.trace_path


def complaint(path):
    with fails_with("TRACE_CORRUPT", delivered=None) as caught:
        verify_trace(path)
    assert f"line {caught.value.details['line']} " in caught.value.message
    return caught.value.details["line"], caught.value.details["problem"]


def test_every_line_is_named_when_it_is_edited_removed_repeated_or_moved(recorded):
    whole = recorded.read_bytes().splitlines(keepends=True)
    assert verify_trace(recorded).events == len(whole)
    for at, line in enumerate(whole):
        before, after = whole[:at], whole[at + 1 :]
        cases = [
            ([line.replace(b'"timestamp":"2', b'"timestamp":"1'), *after], (at + 1, "edited")),
            ([line[:50] + b"\n", *after], (at + 1, "damaged")),
            ([b"\n", line, *after], (at + 1, "damaged")),
            (after, (at + 1, "removed")),
            ([], (at + 1, "removed")),
            ([line, line, *after], (at + 2, "inserted")),
        ]
        if after:
            cases.append(([after[0], line, *after[1:]], (at + 1, "reordered")))
        for rest, expected in cases:
            recorded.write_bytes(b"".join(before + rest))
            assert complaint(recorded) == expected


@pytest.mark.parametrize("at", [0, 3, -1])
def test_a_line_that_was_given_a_new_hash_of_its_own_is_found(recorded, at):
    whole = recorded.read_bytes().splitlines()
    whole[at] = lines.sealed(whole[at].rpartition(b',"check"')[0].replace(b'stamp":"2', b'stamp":"1'))[0]
    recorded.write_bytes(b"\n".join([*whole, b""]))
    assert complaint(recorded)[0] == at % len(whole) + 1


@pytest.mark.parametrize("extra_bytes", [0, 40])
def test_later_commands_do_not_hide_a_tail_that_was_cut_off(fake, recorded, extra_bytes):
    whole = recorded.read_bytes().splitlines(keepends=True)
    recorded.write_bytes(b"".join(whole[:6]) + whole[6][:extra_bytes])
    fake.windows()
    assert complaint(recorded)[0] == 7


def test_a_copy_is_checked_as_far_as_it_can_be(cli, recorded, tmp_path):
    copy = Path(shutil.copy(recorded, tmp_path / "sent.jsonl"))
    assert [cli.data("trace", "verify", it)["endChecked"] for it in (recorded.stem, copy.name)] == [
        True,
        False,
    ]
    copy.write_bytes(b"failed".join(copy.read_bytes().rsplit(b"passed", 1)))
    error = cli.failure("trace", "verify", copy)["error"]
    assert (error["code"], error["details"]["line"]) == ("TRACE_CORRUPT", len(copy.read_bytes().splitlines()))


def test_a_trace_saved_by_an_editor_opens_but_does_not_verify(recorded):
    steps = read_trace(recorded)
    recorded.write_bytes(b"\xef\xbb\xbf" + recorded.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert read_trace(recorded) == steps
    assert complaint(recorded) == (1, "edited")


def test_writes_cut_by_crashes_are_no_tampering(fake, recorded):
    count, line = verify_trace(recorded).events, recorded.read_bytes().splitlines()[0]
    for cut in (line[:5], b"\n" + line[:-1]):
        with recorded.open("ab") as file:
            file.write(cut)
        assert last_run_in(recorded)[-1]["kind"] == "result"
        assert verify_trace(recorded).cut_lines[0] == count + 1
    fake.app(NAME).find("Primary").click()
    assert verify_trace(recorded).cut_lines == [count + 1, count + 2]
    assert [step.status for step in read_trace(recorded)] == ["passed"] * 3


def test_a_crash_between_a_line_and_its_head_is_no_tampering(fake, recorded):
    earlier = recorded.with_suffix(".head").read_bytes()
    fake.windows()
    recorded.with_suffix(".head").write_bytes(earlier)
    fake.windows()
    assert verify_trace(recorded).events == len(recorded.read_bytes().splitlines())


def test_an_action_in_flight_at_a_kill_is_unknown_in_every_command(cli, tmp_path):
    with FixtureApp.launch("qt", {"title": "Killed", "widgets": [button("Inert")]}, tmp_path) as fixture:
        target = ["--pid", str(fixture.pid), "--keyword", "Inert"]
        eventually(lambda: cli.data("find", *target)["elements"])
        # The button changes nothing, so the command is still waiting for an effect when it is killed.
        words = [PROGRAM, "click", *target, "--no-daemon", "--timeout-ms", "100000"]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL) as clicking:
            try:
                fixture.wait_for("press")
            finally:
                clicking.kill()
        assert cli.data("trace", "--last")["events"][-1]["kind"] == "action"
        cli.data("windows")
        shown = cli.data("trace", "show", "--last")
        (number,) = [step["number"] for step in shown["steps"] if step["status"] == "unknown"]
        assert cli.data("trace", "verify", "--last")["unknownSteps"] == [number]
        assert (
            b"'Inert'" in cli.run("trace", "show", "--last", "--format", "text").stdout.splitlines()[number]
        )
        assert '"status":"unknown"' in Path(cli.data("trace", "view", "--last")["path"]).read_text("utf-8")
        assert [found["damaged"] for found in cli.data("trace", "list")["traces"]] == [False]
        error = cli.failure("trace", "replay", "--last")["error"]
        assert (error["code"], error["details"]["step"]) == ("OUTCOME_UNKNOWN", number)
        assert len(fixture.events("press")) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts the bytes that a process reads")
def test_alternating_writers_and_the_last_command_do_not_read_the_whole_file(tmp_path):
    one, other = Trace(tmp_path, "shared"), Trace(tmp_path, "shared")
    for _ in range(50):
        one.append("a", "observation", {"padding": "x" * 100_000})
    read_before = psutil.Process().io_counters().read_chars
    for trace in (other, one) * 3:
        trace.append("b", "run", {"command": "windows"})
        assert len(last_run_in(one.path)) == 1
    assert psutil.Process().io_counters().read_chars - read_before < one.path.stat().st_size / 10


def _mangled(value, chance):
    """The same JSON with one part, at any depth, replaced."""
    if value and isinstance(value, dict | list) and chance.random() < 0.8:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = _mangled(value[key], chance)
        return value
    return chance.choice([None, True, -1, 10**30, 0.5, "", "../x", "\0", [], [[0, 10**9]], {}, {"kind": []}])


def resealed(events):
    """As a forger would write it, so that every hash agrees."""
    previous, content = None, b""
    for event in events:
        event = {key: value for key, value in event.items() if key != "check"} | {"previousHash": previous}
        line, previous = lines.sealed(json.dumps(event).encode()[:-1])
        content += line + b"\n"
    return content


def test_damaged_and_hostile_files_give_a_clear_error(fake, recorded, tmp_path):
    chance, whole, path = random.Random(6), recorded.read_bytes(), recorded.with_name("fuzzed.jsonl")
    contents = [b"", b"\0" * 999, b"[" * 99_999, b'{"a":' * 9_999, b"9" * 99_999, b"\xff\n" * 99, b"\n" * 999]
    for _ in range(60):
        start = chance.randrange(len(whole))
        contents.append(whole[:start] + chance.randbytes(chance.randrange(3)) + whole[start + 2 :])
    for _ in range(240):
        events = [json.loads(line) for line in whole.splitlines()]
        event = chance.choice(events)
        key = chance.choice([*event, *[event["kind"]] * 20, *["actionTraceStep"] * 3])
        event[key] = _mangled(event.get(key), chance)
        contents.append(resealed(events))
    commands = [
        lambda: trace_texts.last_run({"tracePath": "", "events": last_run_in(path)}),
        lambda: [(trace_texts.step(step), step.as_json()) for step in read_trace(path)],
        lambda: view_trace(path, out=tmp_path / "page.html"),
        lambda: fake.replay(path, timeout_ms=0),
        list_traces,
    ]
    codes = set()
    for content in contents:
        path.write_bytes(content)
        for command in commands:
            try:
                command()
            except ComputerUseError as error:
                codes.add(error.code)
    assert "TRACE_CORRUPT" in codes
    assert "UNEXPECTED_ERROR" not in codes


def test_differences_cannot_multiply_into_a_huge_observation(recorded, tmp_path):
    events = list(read_events(recorded))
    stored = next(event["observation"] for event in events if "delta" in event.get("observation", {}))
    stored["delta"] = [[0, 5]] * 100
    (tmp_path / "bomb.jsonl").write_bytes(resealed(events))
    with fails_with("TRACE_CORRUPT", delivered=None):
        view_trace("bomb.jsonl")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no named pipes among files")
def test_a_pipe_or_a_folder_is_refused_and_not_waited_for(cli, tmp_path):
    os.mkfifo(tmp_path / "pipe.jsonl")
    assert {cli.code("trace", "show", name) for name in ("pipe.jsonl", tmp_path)} == {"TRACE_CORRUPT"}


def test_prune_deletes_only_what_it_is_told_to(cli, tmp_path):
    assert cli.data("trace", "list")["traces"] == []
    paths = [Path(cli.data("screenshot", *APP, "--session", name)["tracePath"]) for name in "abcd"]
    for days, path in enumerate(paths):
        os.utime(path, (0, path.stat().st_mtime - days * 10 * 86_400))
    ids, folder = [path.stem for path in paths], paths[0].parent
    (outside := folder.parent / "outside.jsonl").write_text("mine")

    def pruned(*words):
        return [found["traceId"] for found in cli.data("trace", "prune", *words)["traces"]]

    for words in ([], ["--dry-run"], ["--older-than", "30"], ["--keep", "-1"], [ids[0], "--keep", "1"]):
        assert cli.code("trace", "prune", *words) == "INVALID_ACTION_INPUT"
    for name in ("../outside", outside, "..", "*", ""):
        assert cli.code("trace", "prune", ids[0], name) == "TRACE_NOT_FOUND"
    assert pruned("--keep", "1", "--dry-run") == ids[1:]
    assert [found["traceId"] for found in cli.data("trace", "list")["traces"]] == ids
    assert pruned("--older-than", "5d", "--keep", "3") == ids[3:]
    assert pruned("--older-than", "15d") == ids[2:3]
    assert pruned(ids[0]) == ids[:1]
    assert {path.stem for path in folder.iterdir()} - {"lock"} == {ids[1]}
    assert outside.exists()
    assert cli.data("observe", *APP, "--session", "a")["traceId"] == ids[0]
    assert cli.data("trace", "verify", "--session", "a")["events"] == 4
