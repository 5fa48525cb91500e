import json

import pytest

from tests.checks import fails_with, names
from tests.conformance.widgets import button, counter
from tests.fixtures.scripted import ScriptedApp

NAME = "Fake Target App"
APP = ["--app", NAME, "--fake"]
STEPS = """\
- click: {keyword: Primary}
- Type: {Role: textbox, keyword: Main Input, text: 007}
- type " into 鸭" into Main Input
- key: Backspace
- scroll down 2
- observe
"""


@pytest.mark.parametrize("source", ["steps.yaml", "-", "/dev/stdin"])
@pytest.mark.parametrize("where", [[], ["--no-daemon"]])
def test_steps_come_from_a_file_or_standard_input(cli, tmp_path, source, where):
    content = (
        STEPS.replace("- key: Backspace", "- key: {key: Backspace, keyword: Main Input}")
        .replace("\n", "\r\n")
        .encode("utf-8-sig")
    )
    (tmp_path / "steps.yaml").write_bytes(content)
    steps = cli.data("batch", source, *APP, *where, input=content)["steps"]
    assert [step["action"]["kind"] for step in steps] == ["click", "type", "type", "key", "scroll", "observe"]
    seen = {element.get("name"): element.get("value") for element in steps[-1]["observation"]["elements"]}
    assert seen["Main Input"] == "007 into "
    assert {"Count: 1", "Row 7"} <= set(seen)


def test_json_as_programs_write_it(cli):
    steps = [
        {"open": NAME},
        {"type": {"keyword": "Main Input", "text": "🦆", "replace": True, "timeoutMs": 100}},
    ]
    result = cli.data("batch", "-", "--fake", input=json.dumps(steps, indent="\t").encode())["steps"][-1][
        "result"
    ]
    assert result["changes"]["changed"][0]["value"] == "🦆"


def test_each_step_is_guarded_and_the_first_failure_ends_the_batch(fake):
    fixture = ScriptedApp(fake, {"title": "Editor", "widgets": [*counter(), button("Last")]})
    steps = [
        "click button named Primary",
        {"type": {"app": "Terminal", "text": "ls"}},
        "click button named Last",
    ]
    with fails_with("POLICY_BLOCKED", delivered="yes") as caught:
        fake.app(pid=fixture.pid).batch(steps)
    assert (caught.value.details["step"], caught.value.details["stepDelivered"]) == (2, "no")
    assert [step["status"] for step in caught.value.data["steps"]] == ["passed", "blocked"]
    assert fixture.events() == [{"event": "press", "id": "Primary"}]


@pytest.mark.parametrize(
    "last",
    [
        "dance",
        {"clack": {}},
        {"click": {"keywrod": "Go"}},
        {"key": "ctrl+nothing"},
        {"click": {"role": "buton"}},
        ["x"],
        {"click": 3},
    ],
)
def test_a_mistake_in_any_step_stops_the_first_from_running(fake, last):
    with fails_with("INVALID_ACTION_INPUT") as caught:
        fake.app(NAME).batch(["click button named Primary", last])
    assert caught.value.details["step"] == 2
    assert "Count: 0" in names(fake.app(NAME).observe().elements)


def test_a_batch_needs_steps_and_a_target(cli):
    assert cli.code("batch", "-", *APP, input=b"") == "INVALID_ACTION_INPUT"
    assert cli.code("batch", "-", *APP, input=b"- observe\n" * 1001) == "INVALID_ACTION_INPUT"
    assert cli.code("batch", "missing.yaml", *APP) == "INVALID_ACTION_INPUT"
    assert cli.code("batch", "-", "--fake", input=b"- observe") == "MISSING_APP_NAME"
