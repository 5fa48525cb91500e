"""A trace becomes a case that runs on another desktop, and that fails if its steps are taken away."""

from pathlib import Path

import pytest
import yaml

from computer_use import Computer, export_trace
from tests.checks import fails_with, named

APP = "Fake Target App"


def rerun(text):
    Path("case.yaml").write_text(text, "utf-8")
    with Computer(fake=True) as other:
        return other.run_cases(cases="case.yaml").cases[0], other.app(APP).observe().elements


@pytest.mark.parametrize("text", ["007", "no", "a: b # ${tmp} $${tmp} '鸭' 🦆", " \u00a0x\u200b "])
def test_refs_and_points_become_words_and_text_stays_text(fake, text):
    app = fake.app(APP)
    seen = app.observe().elements
    app.ref(named(seen, "Main Input").id).type(text)
    box = named(seen, "Remember me").bounds
    fake.app(APP).at(box.x + 3, box.y + 3).click()
    with fails_with("ELEMENT_NOT_FOUND"):
        app.find("Nothing").click(timeout_ms=0)
    app.ref(named(seen, "Primary").id).click()

    exported = export_trace(fake.trace_path)
    (case,) = yaml.safe_load(exported)
    assert case["steps"][1:] == [
        {"check": {"role": "checkbox", "keyword": "Remember me"}},
        {"click": {"role": "button", "keyword": "Primary"}},
    ]
    assert len(case["success"]) == 3 and {"text": "Count: 1"} in case["success"]
    result, elements = rerun(exported)
    assert result.status == "passed" and named(elements, "Main Input").value == text


def test_the_checks_fail_without_the_steps(fake, monkeypatch):
    monkeypatch.setattr("computer_use.usecases.attempt.PATIENCE", 0)
    fake.app(APP).find("Main Input").type("hello")
    fake.app(APP).find("Primary").click()
    (case,) = yaml.safe_load(export_trace(fake.trace_path))
    result, _ = rerun(yaml.safe_dump([case | {"steps": ["observe"]}]))
    assert [check.status for check in result.checks] == ["failed", "failed"]


def test_masked_text_becomes_a_secret(fake, monkeypatch):
    monkeypatch.setenv("COMPUTER_USE_SECRET_PIN", "kingfisher")
    app = fake.app(APP)
    app.find("Password").type("hunter2hunter2")
    app.key("x")
    app.find("Main Input").type(secret="PIN")
    exported = export_trace(fake.trace_path)
    assert "hunter2" not in exported and "kingfisher" not in exported and "•" not in exported
    assert "COMPUTER_USE_SECRET_STEP_1, COMPUTER_USE_SECRET_STEP_2" in rerun(exported)[0].reason
    monkeypatch.setenv("COMPUTER_USE_SECRET_STEP_1", "another one")
    monkeypatch.setenv("COMPUTER_USE_SECRET_STEP_2", "z")
    assert rerun(exported)[0].status == "passed"


def test_the_command_writes_a_file_and_spares_what_is_there(cli, config_folder):
    cli.data("observe", "--app", APP, "--fake")
    assert cli.code("trace", "export", "--last") == "INVALID_ACTION_INPUT"
    cli.data("click", "--app", APP, "--fake", "--keyword", "Primary")
    export = ("trace", "export", "--last", "--id", "mine", "--out")
    cli.data(*export, "usecases/cases.yaml")
    assert cli.code(*export, "usecases/cases.yaml") == "INVALID_ACTION_INPUT"
    assert cli.code(*export, config_folder / "policy.yaml", "--force") == "POLICY_BLOCKED"
    assert "Add --fake" in cli.data("usecases", "run", "mine")["cases"][0]["reason"]
    assert cli.data("usecases", "run", "mine", "--fake", "--no-daemon")["status"] == "passed"
