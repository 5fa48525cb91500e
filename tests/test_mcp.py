"""The tools, and the server on standard input and output."""

import base64
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from computer_use.mcp.definitions import definitions
from computer_use.mcp.tools import tools
from computer_use.protocol.requests import REQUESTS
from tests.checks import eventually
from tests.command import PROGRAM
from tests.mcp_host import FAKE, in_process, over_stdio, ref_in


@pytest.fixture
def host():
    with in_process() as host:
        yield host


def events(result):
    return [json.loads(line) for line in Path(result.meta["tracePath"]).read_text("utf-8").splitlines()]


def test_the_definitions_are_few_small_and_valid():
    listed = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in definitions()]
    assert len(listed) <= 15
    assert len(json.dumps(listed)) < 16_000
    for tool in listed:
        Draft202012Validator.check_schema(tool["inputSchema"])
    looks = {tool["name"] for tool in listed if tool["annotations"]["readOnlyHint"]}
    assert looks == {"observe", "find", "screenshot", "list"}
    harmful = {tool["name"] for tool in listed if tool["annotations"].get("destructiveHint")}
    assert harmful >= {"click", "type", "key", "select", "window", "batch"}


@pytest.mark.parametrize("kind", REQUESTS)
def test_every_request_is_offered_with_its_arguments(kind):
    (tool,) = (tool for tool in definitions() if tools()[tool.name].models.get(kind) is REQUESTS[kind])
    offered = tool.input_schema["properties"]
    assert tool.name == kind or kind in offered["command"]["enum"]
    missing = REQUESTS[kind].model_json_schema()["properties"].keys() - offered.keys()
    assert missing == {"screenshot": {"out"}, "clipboard": {"app"}}.get(kind, set())


@pytest.mark.parametrize(
    ("tool", "arguments", "kind"),
    [
        ("click", {"ref": "e1", "timeout_ms": 5, "toRef": None}, "click"),
        ("click", {"ref": "e1", "to_ref": "e2"}, "drag"),
        ("click", {"ref": "e1", "command": "right_click"}, "secondary-click"),
        ("select", {**FAKE, "path": "File > Save"}, "menu"),
        ("find", {**FAKE, "keyword": "a", "gone": True}, "wait"),
        ("find", {**FAKE, "keyword": "a", "gone": False}, "find"),
        ("observe", {"windowTitle": "a", "max-elements": 3, "contains": False}, "observe"),
    ],
)
def test_arguments_choose_the_command_however_they_are_spelled(tool, arguments, kind):
    assert tools()[tool].request(arguments).kind == kind


def test_a_connection_has_its_own_refs_and_one_trace(tmp_path):
    with over_stdio("--fake", "--screenshots") as host:
        assert "delivered" in host.client.instructions
        assert "'Fake Target App'" in host.text("list")
        seen = host.call("observe", **FAKE)
        ref = ref_in(seen.content[0].text, 'button "Primary"')
        clicked = host.call("click", ref=ref)
        assert [block.type for block in seen.content + clicked.content] == ["text", "text"]
        assert '"Count: 1"' in clicked.content[0].text
        assert "screenshots" in events(seen)[-1]["actionTraceStep"]
        words, picture = host.call("screenshot", **FAKE).content
        assert words.text.startswith("screenshot ")
        assert base64.b64decode(picture.data).startswith(b"\x89PNG")
    with in_process() as other:
        assert other.error("click", ref=ref)["code"] == "STALE_REF"
        assert other.call("list").meta != seen.meta


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("approve", {"id": "1"}, "UNKNOWN_COMMAND"),
        ("resume", {}, "UNKNOWN_COMMAND"),
        ("batch", {**FAKE, "steps": [{"resume": {}}]}, "INVALID_ACTION_INPUT"),
        ("batch", FAKE, "INVALID_ACTION_INPUT"),
        ("observe", {**FAKE, "command": "click", "keyword": "Primary"}, "INVALID_ACTION_INPUT"),
        ("click", {**FAKE, "keyword": "Primary", "approved": True}, "INVALID_ACTION_INPUT"),
        ("click", {**FAKE, "x": [], "y": {}}, "INVALID_ACTION_INPUT"),
        ("screenshot", {"out": "a.png"}, "INVALID_ACTION_INPUT"),
        ("click", {"keyword": "Primary"}, "MISSING_APP_NAME"),
        ("observe", {"app": "Terminal"}, "POLICY_BLOCKED"),
    ],
)
def test_a_failure_is_a_tool_error_and_does_nothing(host, tool, arguments, code):
    error = host.error(tool, **arguments)
    assert (error["code"], error["details"]["delivered"]) == (code, "no")
    assert '"Count: 0"' in host.text("observe", **FAKE)


def test_a_batch_that_stops_tells_what_it_did(host):
    steps = [{"click": {"keyword": "Primary"}}, {"click": {"keyword": "Nothing", "timeoutMs": 0}}]
    result = host.call("batch", **FAKE, steps=steps)
    assert result.is_error
    assert all(part in result.content[0].text for part in ('"Count: 1"', "Step 2", "delivered: yes"))


def test_a_step_can_be_written_as_a_call_of_a_tool(host):
    steps = [{"select": {"command": "check", "keyword": "Remember me"}}, {"screenshot": {}}]
    words, picture = host.call("batch", **FAKE, steps=steps).content
    assert '"Remember me" [checked' in words.text
    assert picture.type == "image"


def test_calls_sent_together_act_in_order(host):
    calls = [host.begin("type", **FAKE, keyword="Main Input", text=letter) for letter in "abcdefgh"]
    assert "abcdefgh" in host.text("observe", **FAKE)
    assert not any(call.result().is_error for call in calls)


def test_a_slow_call_blocks_no_ping_or_look_and_can_be_cancelled():
    with in_process(mode="legacy") as host:
        first = host.call("list")
        steps = [{"wait": {"keyword": "Never", "timeoutMs": 600_000}}, {"click": {"keyword": "Primary"}}]
        look = host.begin("wait", **FAKE, keyword="Count: 1", timeoutMs=600_000)
        slow = host.begin("batch", **FAKE, steps=steps)
        eventually(lambda: sum(event["kind"] == "run" for event in events(first)) == 3)
        host.portal.call(host.client.session.send_ping)
        slow.cancel()
        assert '"Count: 1"' in host.text("click", **FAKE, keyword="Primary")
        assert not look.result().is_error
        assert any(
            event.get("result", {}).get("error", {}).get("code") == "STOPPED" for event in events(first)
        )


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT])
def test_it_writes_only_protocol_and_ends_cleanly_in_the_middle_of_a_call(ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    waiting = {"name": "wait", "arguments": {**FAKE, "keyword": "Never", "timeoutMs": 600_000}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": waiting},
        {"id": 3, "method": "tools/call", "params": {"name": "list"}},
    ]
    with subprocess.Popen(
        [PROGRAM, "mcp", "--fake"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        server.stdin.write("".join(json.dumps({"jsonrpc": "2.0", **m}) + "\n" for m in messages).encode())
        server.stdin.flush()
        assert [json.loads(server.stdout.readline())["id"] for _ in range(2)] == [1, 3]
        server.send_signal(ending) if ending else server.stdin.close()
        assert server.wait(30) == 0
        assert all(json.loads(line)["jsonrpc"] == "2.0" for line in server.stdout)


def test_a_policy_file_holds_and_bad_flags_stop_the_start(cli, tmp_path):
    assert cli.code("mcp", "--fake", "--policy", "strict.yaml") == "INVALID_CONFIG"
    assert cli.code("mcp", "--app", "") == cli.code("mcp", "--port", 1) == "INVALID_ACTION_INPUT"
    (tmp_path / "strict.yaml").write_text("rules: [{id: mine, effect: block, name: Primary}]")
    with over_stdio("--fake", "--policy", "strict.yaml", "--app", "fake target app", "--app", "x") as host:
        assert host.error("click", **FAKE, keyword="Primary")["details"]["ruleId"] == "mine"
        assert "Terminal" not in host.text("list")


def test_no_other_command_imports_the_sdk():
    code = "import sys, computer_use.cli.run, computer_use.api; sys.exit('mcp' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
