"""`agent start` and `agent route`: their output and exit codes."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from computer_use import places
from computer_use.agents import ModelSettings
from tests.agents.aiming import FINISHED
from tests.agents.servers import HANG, KEY, Raw, pick
from tests.checks import eventually, fails_with
from tests.command import PROGRAM

START = ("agent", "start", "--fake", "--target", "nut-js", "--output", "json", "--query", "Do it")
ROUTE = ("agent", "route", "--fake", "--task", "task.yaml")
TASK = "target: {app: Fake Target App}\ngoal: Count\nclick: [Primary]\nsuccess:\n- text: 'Count: 1'\n"


def events_of(output):
    return [json.loads(line) for line in output.splitlines()]


def test_a_finished_run_gives_each_event_and_exits_0(cli, server):
    server.script = ["Thought: Hm\nAction: hotkey(key='tab')", FINISHED]
    done = cli.run(*START)
    shot, predicted, _, _, last = events_of(done.stdout)
    assert (done.returncode, done.stderr) == (0, b"")
    width, height = server.asked[0].images[0].size
    assert shot == {"event": "screenshot", "loop": 1, "width": width, "height": height}
    inputs = {"action_type": "hotkey", "thought": "Hm", "action_inputs": {"key": "tab"}}
    assert predicted == {"event": "prediction", "loop": 1, **inputs}
    assert Path(last.pop("screenshotPath")).read_bytes().startswith(b"\x89PNG")
    assert last.pop("traceId") == cli.data("trace", "--last")["traceId"]
    assert b"agent.decision hotkey" in cli.run("trace", "show", "--last", "--format", "text").stdout
    assert last == {"event": "done", "status": "end", "loops": 2, "summary": "All done"}


def test_a_call_for_the_user_exits_2(cli, server):
    server.script = ["Thought: I need a code.\nAction: call_user()"]
    done = cli.run(*START, "-o", "text")
    assert (done.returncode, done.stdout.splitlines()[1]) == (2, b"call_user: 'I need a code.'")


@pytest.mark.parametrize(
    ("flags", "words"),
    [([], "refused the API key"), (["--bogus"], "--bogus"), (["-t", "adb"], "UNSUPPORTED")],
)
def test_an_error_exits_1_and_usage_is_an_error(cli, server, flags, words):
    server.script = [Raw(401, {"error": {"message": f"Incorrect API key: {KEY}"}})]
    done = cli.run(*START, *flags)
    *_, error, last = events_of(done.stdout)
    assert (done.returncode, error["event"], error["status"], last["status"]) == (1, *["error"] * 3)
    assert words in error["message"]
    assert KEY.encode() not in done.stdout + done.stderr


@pytest.mark.parametrize("way", ["ctrl-c", pytest.param("terminate", marks=pytest.mark.long), "stop"])
def test_being_stopped_while_the_model_thinks_exits_3(cli, server, way):
    server.script = [HANG]
    with subprocess.Popen([PROGRAM, *START], stdout=subprocess.PIPE) as process:
        try:
            eventually(lambda: server.asked, 60)
            if way == "stop":
                cli.data("stop")
            else:
                process.send_signal(signal.SIGINT if way == "ctrl-c" else signal.SIGTERM)
            output, _ = process.communicate(timeout=30)
        finally:
            process.kill()
            Path(places.stop_flag(os.environ)).unlink(missing_ok=True)
    assert (process.returncode, events_of(output)[-1]["status"]) == (3, "user_stopped")


def test_settings_come_from_the_file_and_then_the_variables():
    file = Path.home() / ".ui-tars-cli.json"
    with fails_with("INVALID_CONFIG", delivered=None) as caught:
        ModelSettings.load()
    assert "baseURL: it is not set" in caught.value.message
    saved = {"baseURL": "http://127.0.0.1:1", "apiKey": KEY, "model": "a", "useResponsesApi": True, "more": 1}
    file.write_text(json.dumps(saved, indent="\t"), "utf-8-sig", newline="\r\n")
    found = ModelSettings.load(environ={"HOME": str(Path.home()), "COMPUTER_USE_MODEL": "b"})
    assert (found.model, found.api_key, found.use_responses_api, KEY in repr(found)) == (
        "b",
        KEY,
        True,
        False,
    )
    for broken in (json.dumps(saved | {"apiKey": f"{KEY} é"}), json.dumps(saved)[:-1], f'"{KEY}"'):
        file.write_text(broken)
        with fails_with("INVALID_CONFIG", delivered=None) as caught:
            ModelSettings.load()
        assert KEY not in caught.value.message


def test_a_handoff_exits_2_and_its_output_resumes_the_run(cli, server):
    Path("task.yaml").write_text(TASK)
    server.script = [pick("complete"), pick("Primary")]
    handed = cli.failure(*ROUTE)
    assert list(handed["data"]) == ["status", "goal", "stage", "stats", "checkpoint", "traceId"]
    assert handed["data"]["checkpoint"]["reason"] == "completion_not_verified"
    Path("handed.json").write_text(json.dumps(handed))
    data = cli.data(*ROUTE, "--checkpoint", "handed.json", "--stage", "Press it", "--decider", "openai")
    assert (data["status"], data["stage"], data["stats"]["handoffs"]) == ("done", "Press it", 1)
    assert [asked.path for asked in server.asked] == ["/v1/systemone", "/v1/chat/completions"]


@pytest.mark.parametrize(
    ("flags", "status", "code"),
    [([], "budget", "BUDGET_EXCEEDED"), (["--task", "absent"], "error", "INVALID_CONFIG")],
)
def test_a_spent_budget_or_an_error_exits_1(cli, server, flags, status, code):
    Path("task.yaml").write_text(TASK + "budget: {decisions: 1}")
    server.script = [pick("refresh")]
    done = cli.run(*ROUTE, *flags)
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["data"]["status"], answer["error"]["code"]) == (1, status, code)
