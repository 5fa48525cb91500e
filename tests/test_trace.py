import hashlib
import json
import os
import resource
import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from computer_use import Computer
from tests.checks import fails_with
from tests.conformance.widgets import button
from tests.fixtures.scripted import ScriptedApp

NAME = "Fake Target App"
APP = ["--app", NAME, "--fake"]


def read_chain(path):
    """The events, having checked their numbering and hashes."""
    lines = Path(path).read_bytes().splitlines()
    events = [json.loads(line) for line in lines]
    assert [event["index"] for event in events] == list(range(len(events)))
    assert [event["previousHash"] for event in events] == [
        None,
        *(hashlib.sha256(line).hexdigest() for line in lines[:-1]),
    ]
    return events


def test_an_action_is_traced_from_intent_to_result(fake):
    fake.app(NAME).find("Main Input").type("hello")
    events = read_chain(fake.trace_path)
    assert [event["kind"] for event in events] == [
        "run",
        "observation",
        "policy",
        "action",
        "observation",
        "result",
    ]
    assert all(event["version"] == 1 and event["kind"] in event for event in events)
    step = events[-1]["actionTraceStep"]
    assert [step["before"], step["after"]] == [events[1]["observation"]["id"], events[4]["observation"]["id"]]
    assert (step["action"]["text"], step["verification"]["effect"]) == ("hello", "confirmed")
    assert step["execution"]["inputBackend"]["backend"] == "ax-semantic"
    assert stat.S_IMODE(fake.trace_path.stat().st_mode) == 0o600
    assert fake.last_trace() == events


def test_observations_stored_as_differences_rebuild_exactly(fake):
    app, seen = fake.app(NAME), {}
    for act in (app.find("Primary").click, lambda: app.scroll("down"), lambda: app.find("Row 50").click()):
        act()
        observation = app.observe()
        seen[observation.id] = observation.as_json()["elements"]
    rebuilt = {}
    for stored in (
        event["observation"] for event in read_chain(fake.trace_path) if event["kind"] == "observation"
    ):
        pieces = stored.get("elements") or stored["delta"]
        kept = lambda piece, base=rebuilt.get(stored.get("base")): base[piece[0] : sum(piece)]  # noqa: B008, E731
        rebuilt[stored["id"]] = [
            e for piece in pieces for e in (kept(piece) if isinstance(piece, list) else [piece])
        ]
    assert {id: rebuilt[id] for id in seen} == seen


def test_text_is_withheld_unless_it_is_known_to_be_no_password(fake):
    app = fake.app(NAME)
    with fails_with("ELEMENT_NOT_FOUND") as caught:
        app.find("Pasword").type("canary", timeout_ms=0)
    with fails_with("POLICY_BLOCKED"):
        fake.app("Terminal").type("canary")
    app.find("Password").key("§", timeout_ms=0)
    assert not {"canary", "§"} & set(
        json.dumps(caught.value.data).split('"') + fake.trace_path.read_text("utf-8").split('"')
    )


def test_an_action_whose_intent_cannot_be_written_is_not_performed(fake):
    fixture = ScriptedApp(fake, {"title": "Editor", "widgets": [button("Go")]})
    app = fake.app(pid=fixture.pid)
    app.observe()
    app.find("Go").click(timeout_ms=0)
    # Leave room for all that a click writes before its intent, and no more.
    lines = fake.trace_path.read_bytes().splitlines(keepends=True)
    room = sum(map(len, lines)) + sum(map(len, lines[-6:-3])) + 20
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with fails_with("TRACE_UNWRITABLE"):
            app.find("Go").click(timeout_ms=0)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert len(fixture.events("press")) == 1
    assert read_chain(fake.trace_path)[-1]["kind"] == "policy"


def test_a_state_folder_that_cannot_be_made_is_named(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("COMPUTER_USE_HOME", str(tmp_path / "file"))
    assert cli.code("click", *APP, "--keyword", "Primary") == "TRACE_UNWRITABLE"
    assert {check["name"]: check["status"] for check in cli.data("doctor", "--fake")["checks"]}[
        "trace"
    ] == "failed"
    with Computer(fake=True) as computer, fails_with("TRACE_UNWRITABLE"):
        computer.app(NAME).observe()


def test_processes_that_share_a_session_keep_one_chain(cli):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda more: cli.data("observe", *APP, *more), [[], ["--no-daemon"]] * 3))
    (path,) = {answer["tracePath"] for answer in answers}
    assert [event["kind"] for event in read_chain(path)].count("result") == 6


def test_sessions_end_after_30_idle_minutes_unless_they_are_named(cli):
    def traces():
        return [cli.data("observe", *APP, *more)["tracePath"] for more in ([], ["--session", "../job"])]

    before = traces()
    assert traces() == before
    for pointer in Path(before[0]).parents[1].glob("sessions/*"):
        os.utime(pointer, (0, pointer.stat().st_mtime - 31 * 60))
    after = traces()
    assert (after[0] != before[0], after[1] == before[1]) == (True, True)
    last = cli.data("trace", "--last")
    assert last["tracePath"] == after[1]
    assert [event["kind"] for event in last["events"]] == ["run", "policy", "observation", "result"]


def test_a_line_cut_short_is_passed_over_and_a_damaged_one_is_reported(cli):
    path = Path(cli.data("observe", *APP)["tracePath"])
    path.write_bytes(path.read_bytes() + b'{"version":1,"tra')
    assert cli.data("trace", "--last")["events"][-1]["kind"] == "result"
    cli.data("observe", *APP)
    assert cli.data("trace", "--last")["events"][0]["index"] == 5
    path.write_bytes(path.read_bytes() + b"[]\n")
    assert cli.code("trace", "--last") == "TRACE_CORRUPT"


def test_a_trace_that_was_deleted_starts_again_whole(fake):
    fake.app(NAME).observe()
    fake.trace_path.unlink()
    fake.app(NAME).observe()
    assert read_chain(fake.trace_path)[2]["observation"]["elements"]
