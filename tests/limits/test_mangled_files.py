"""Valid files and calls with one part made nonsense. Each works or is refused, and never shows a bug."""

import json
import random
from pathlib import Path

import pytest

from computer_use import ComputerUseError
from computer_use.agents import ModelSettings
from computer_use.agents.task import Task
from computer_use.mcp.tools import tool_named
from tests.limits.nonsense import Commands, mangled
from tests.test_trace_integrity import resealed

APP = {"app": "Fake Target App", "timeoutMs": 0}
STEPS = [
    {"click": APP | {"keyword": "Primary", "count": 1, "modifiers": "shift", "nth": 1}},
    {"type": APP | {"keyword": "Main Input", "text": "a", "replace": True}},
    {"key": APP | {"key": "ctrl+a"}},
    {"scroll": APP | {"direction": "down", "amount": 1}},
    {"screenshot": APP | {"region": [0, 0, 200, 200], "maxSize": 50}},
    {"extract": APP | {"fields": ["text"]}},
    {"observe": APP | {"maxElements": 5}},
]
CHECKS = [{"text": "Primary"}, {"element": {"role": "button", "state": "enabled"}}, {"file": {"path": "a"}}]
RULE = {"id": "a", "effect": "confirm", "app": "Fake*", "action": ["key"], "key": "ctrl+q", "role": "button"}
POLICY = {
    "default": "allow",
    "rules": [RULE, {"id": "b", "effect": "block", "url": "*.test/a", "path": "~/a*"}],
}
POLICY["disable"] = [{"rule": "confirm.irreversible", "app": "a"}]
ENTRY = {"appId": "a", "aliases": ["Fake Target App"], "ids": {"linux": ["b"]}, "quirks": {"settleMs": 1}}
CASE = {"id": "a", "title": "A", "target": {"app": APP["app"]}, "requires": {"platform": ["fake"]}}
CASE |= {"files": {"a": "b"}, "steps": [STEPS[2], "windows"], "success": CHECKS, "variants": {"macos": {}}}
TASK = {"target": {"app": "a", "url": "a.test"}, "goal": "a", "click": ["a"], "fields": {"a": "b"}}
TASK |= {"allowedOrigins": ["https://a.test"], "success": CHECKS, "budget": {"seconds": 1, "decisions": 1}}
SETTINGS = {"baseURL": "http://a.test", "model": "a", "apiKey": "a", "maxTokens": 1}


@pytest.fixture(params=[60, pytest.param(1500, marks=pytest.mark.long)])
def variations(request):
    chance = random.Random(request.param)
    return lambda data: (mangled(data, chance) for _ in range(request.param))


def saved(data, path="file.json"):
    Path(path).write_text(json.dumps(data))
    return path


def assert_some_of_each(answers):
    assert {answer["ok"] for answer in answers} == {True, False}


def test_batches(variations):
    run = Commands().answer
    assert_some_of_each(
        [run("batch", saved([step])) for steps in variations(STEPS) for step in changed(steps)]
    )


def changed(steps):
    return [step for step in steps if step not in STEPS] if isinstance(steps, list) else [steps]


@pytest.mark.parametrize(("name", "data"), [("policy.yaml", POLICY), ("apps.yaml", [ENTRY])])
def test_policy_and_registry(variations, config_folder, name, data):
    run, answers = Commands().answer, []
    for variation in variations(data):
        saved(variation, config_folder / name)
        answers += [run("policy-check", "key", "--app", APP["app"], "a"), run("capabilities", "--app", "a")]
        answers.append(run("policy-check", "open", "--url", "a.test/a"))
    assert_some_of_each(answers)


def test_cases(variations):
    run = Commands().answer
    assert_some_of_each(
        [run("usecases", "dry-run", "--all", "--cases", saved(cases)) for cases in variations([CASE])]
    )


@pytest.mark.parametrize(
    ("read", "data"),
    [
        (lambda data: Task.load(saved(data)), TASK),
        (lambda data: ModelSettings.load(saved(data)), SETTINGS),
        *(
            (lambda data, tool=tool: tool_named(tool).request(data if isinstance(data, dict) else {}), fields)
            for step in STEPS
            for tool, fields in step.items()
        ),
    ],
)
def test_tasks_settings_and_tool_calls(variations, read, data):
    read(data)
    codes = set()
    for variation in variations(data):
        try:
            read(variation)
        except ComputerUseError as error:
            codes.add(error.code)
    assert codes in ({"INVALID_CONFIG"}, {"INVALID_ACTION_INPUT"})


def test_traces(variations):
    run, answers = Commands().answer, []
    trace = Path(run("batch", saved(STEPS[:3]), "--screenshots")["data"]["tracePath"])
    for events in variations([json.loads(line) for line in trace.read_bytes().splitlines()]):
        if isinstance(events, list) and all(isinstance(event, dict) for event in events):
            Path("a.jsonl").write_bytes(resealed(events))
            answers += [run("trace", command, "a.jsonl") for command in ("show", "verify", "export")]
            answers.append(run("trace", "view", "a.jsonl", "--out", "a.html"))
            answers.append(run("trace", "replay", "a.jsonl", "--dry-run", "--timeout-ms", "0"))
            answers.append(run("policy", "test", "--trace", "a.jsonl"))
    assert_some_of_each(answers)
