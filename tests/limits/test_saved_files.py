"""Files as people and their editors save them."""

import json
import unicodedata
from pathlib import Path

import pytest

from computer_use.agents.task import Task
from tests.limits.nonsense import Commands

APP = ["--app", "Fake Target App"]


@pytest.fixture
def run():
    return Commands().answer


def typed(run, content, name="steps.yaml"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    answer = run("batch", name, *APP)
    assert answer["ok"], answer["error"]
    return run("find", *APP, "--keyword", "Main Input")["data"]["elements"][0]["value"]


@pytest.mark.parametrize(
    "text", ["No", "007", "1.10", "12:30", "null", "on", "~", "1e3", "0x1F", "2024-01-02"]
)
def test_a_value_stays_the_text_that_was_written(run, text):
    assert typed(run, f"- type:\n    keyword: Main Input\n    text: {text}\n") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_and_json_read_alike_in_any_encoding(run, encoding):
    as_json = '[\r\n\t{"type": {"keyword": "Main Input", "text": 1.10, "nth": null}},\r\n'
    as_json += '\t{"type": {"keyword": "Main Input", "text": "é\\ud83d\\ude00"}}]'
    assert typed(run, as_json.encode(encoding), "steps.json") == "1.10é😀"
    as_yaml = "---\r\n\r\n- Type: {KeyWord: Main Input, TEXT: ü, Replace: Yes, timeout ms: 900}  \r\n---\r\n"
    assert typed(run, as_yaml.encode(encoding)) == "ü"


def test_a_merge_key_gives_defaults(run):
    steps = (
        "- type: &field {keyword: Main Input, text: a}\n- type: {<<: *field, text: b}\n- type: {<<: [*field]}"
    )
    assert typed(run, steps) == "aba"


def test_labels_that_differ_only_in_spelling_are_two_and_keys_are_one(run):
    Path("task.json").write_text(
        '{"target": "a", "goal": "b", "success": {"text": "c"}, "fields": {"E-mail": 1.10, "email": "No"}}'
    )
    assert Task.load("task.json").fields == {"E-mail": "1.10", "email": "No"}
    for name, content in [("a.yaml", "- type: {text: a, Text: b}"), ("a.json", '[{"key":"a","key":"b"}]')]:
        Path(name).write_text(content)
        assert "is given twice" in run("batch", name, *APP)["error"]["message"]


@pytest.mark.parametrize("name", ["Café\u00a0noir", unicodedata.normalize("NFD", "Café noir")])
def test_a_rule_matches_what_it_looks_like(run, name):
    Path("Café noir").touch()
    rule = {"id": "mine", "effect": "block", "path": f"*{name}"}
    Path("policy.yaml").write_text(json.dumps({"rules": [rule]}))
    answer = run("policy-check", "open", *APP, "--path", "Café noir", "--policy", "policy.yaml")
    assert answer["data"]["policy"]["ruleId"] == "mine"


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"```yaml\nrules: []\n```", "Remove the lines"),
        (b"rules:\n\t- id: a", "not tabs"),
        ("default:\u00a0allow\nrules: []".encode(), "no-break space"),
        (b'{\n// mine\n"rules": [], "default": "allow"}', "no comments"),
        (b'rules:\n- path: "C:\\Users"', "single quotes"),
        (b"rules:\n- name: *Send", "Put quotes around"),
        ("rules:\n- name: Café\n".encode("cp1252"), "Save it as UTF-8"),
        (b"rules: []\n---\ndefault: block", "one document"),
    ],
)
def test_a_slip_is_named(run, content, advice):
    Path("policy.yaml").write_bytes(content)
    error = run("observe", *APP, "--policy", "policy.yaml")["error"]
    assert (error["code"], advice in error["message"]) == ("INVALID_CONFIG", True), error
