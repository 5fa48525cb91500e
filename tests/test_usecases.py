"""Case files, verdicts and reports, on the fake desktop."""

import json
import os
import pty
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from computer_use import list_cases, list_traces, read_trace
from computer_use.protocol.steps import parse_step
from tests.checks import fails_with
from tests.command import PROGRAM
from tests.fixtures.simulated_mac import simulated_mac

APP = "Fake Target App"
CLICK = "click button named Primary"
ON_FAKE = ["UC-001", "UC-010", "UC-020", "UC-030", "UC-040", "UC-060", "UC-070"]


def write(*cases):
    numbered = [{"id": f"c{n}", "target": APP, **case} for n, case in enumerate(cases, 1)]
    Path("cases.yaml").write_text(yaml.safe_dump(numbered), "utf-8")
    return "cases.yaml"


@pytest.fixture
def run(fake):
    return lambda **case: fake.run_cases(cases=write(case)).cases[0]


def test_the_bundled_cases_pass_again_on_the_daemons_desktop_and_the_rest_are_skipped(cli):
    for _ in range(2):
        report = cli.data("usecases", "run", "--all", "--fake")
        assert [case["id"] for case in report["cases"] if case["status"] == "passed"] == ON_FAKE
        assert report["skipped"] == len(list_cases()) - len(ON_FAKE)
    assert "Count: 2" in cli.data("text", "--app", APP, "--fake")["visibleText"]
    only_skipped = cli.data("usecases", "run", "uc-110", "--fake")
    assert (only_skipped["status"], only_skipped["passed"]) == ("skipped", 0)

    path = cli.data("usecases", "run", "UC-030", "--fake")["tracePath"]
    last = cli.data("trace", "--last")
    assert last["tracePath"] == path and last["events"][0]["run"]["case"] == "UC-030"
    assert [e["action"]["element"]["name"] for e in last["events"] if e["kind"] == "action"][-1] == "Primary"
    cli.data("trace", "verify", "--last")


def test_list_and_dry_run_do_nothing_and_need_no_desktop(cli):
    blind = {"env": {"DISPLAY": "", "DBUS_SESSION_BUS_ADDRESS": ""}}
    listed = [case["id"] for case in cli.data("usecases", "list", **blind)["cases"]]
    assert len(cli.data("usecases", "dry-run", "--all", **blind)["cases"]) == len(listed) >= 20
    (planned,) = cli.data("usecases", "dry-run", "UC-030", "--fake", **blind)["cases"]
    assert planned["steps"][-1] == {"kind": "click", "role": "button", "keyword": "Primary"}
    assert not list_traces() and not cli.data("daemon", "status", **blind)["running"]
    assert cli.code("usecases", "dry-run", "UC-999") == "UNKNOWN_USE_CASE"
    assert cli.code("usecases", "run", "UC-030", "UC-999", "--fake") == "UNKNOWN_USE_CASE"
    assert cli.code("usecases", "run", "--fake") == "INVALID_ACTION_INPUT"
    assert not list_traces()


def test_cases_come_from_the_flag_then_the_working_folder(cli):
    Path("usecases").mkdir()
    Path("usecases/cases.yaml").write_bytes("\ufeffCases:\r\n- ID: local\r\n  Steps:\r\n".encode())
    assert [case.id for case in list_cases()] == ["local"]
    assert cli.data("usecases", "list", "--cases", "-", input=b"- id: piped")["cases"][0]["id"] == "piped"
    assert cli.code("usecases", "list", "--cases", "missing.yaml") == "INVALID_CONFIG"


@pytest.mark.parametrize(
    "lines",
    [
        "- id: A",
        "  steps: [observe, do the thing]",
        "  steps: [{click: {role: knob}}]",
        "  success: [{}]",
        "  success: [it looks right]",
        "  success: [{answer: {result: {}}}]",
        "  sucess: [{text: a}]",
        "  requires: {platform: beos}",
        "  files: {../up.txt: a}",
        "  files: {/tmp/a.txt: a}",
    ],
)
def test_a_mistake_is_reported_with_its_line(lines):
    Path("cases.yaml").write_text(f"- id: z\n- id: a\n{lines}\n")
    with fails_with("INVALID_CONFIG", delivered=None) as caught:
        list_cases("cases.yaml")
    assert caught.value.details["line"] == 3


def test_a_failure_says_what_was_found_in_every_form(cli):
    file = write(
        {"title": "a <b> \x1b", "steps": [CLICK], "success": [{"text": "Count: 1"}]},
        {"steps": [{"click": {"keyword": "Primry", "timeoutMs": 0}}, CLICK], "success": [{"text": "Count"}]},
        {"steps": [CLICK], "success": [{"answer": {"result": {"effect": "none"}}}]},
        {"requires": {"app": "No such app"}, "success": [{"text": "Count"}]},
    )
    arguments = ("usecases", "run", "--all", "--fake", "--cases", file)
    failure = cli.failure(*arguments, "--junit", "out/report.xml")
    assert (failure["command"], failure["error"]["code"]) == ("usecases.run", "ELEMENT_NOT_FOUND")
    cases = failure["data"]["cases"]
    assert [case["status"] for case in cases] == ["passed", "failed", "failed", "skipped"]
    assert [step["status"] for step in cases[1]["steps"]] == ["failed", "not-run"]
    assert read_trace(cases[2]["traceId"])[0].error.code == "VERIFICATION_FAILED"
    suite = ElementTree.parse("out/report.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["4", "2", "1"]
    assert '"effect":"changed"' in suite[2].find("failure").text

    done = cli.run("usecases", "run", "c2", *arguments[3:], "--format", "text")
    assert (done.returncode, done.stderr) == (2, b"")
    assert b'button "Primary"' in done.stdout and b"0 passed, 1 failed" in done.stdout


@pytest.mark.parametrize("flags", [[], ["--no-daemon"]])
def test_progress_goes_to_a_terminal(cli, flags):
    ours, theirs = pty.openpty()
    command = [PROGRAM, "usecases", "run", "UC-030", "--fake", *flags]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, env={**os.environ, "TERM": "xterm"})
    shown = os.read(ours, 10_000)
    os.close(ours), os.close(theirs)
    assert b"step 3 of 3" in shown and b"passed  UC-030" in shown
    assert json.loads(done.stdout)["ok"]


def test_a_case_that_cannot_pass_does_nothing(fake, run):
    assert "no check" in run(steps=[CLICK]).reason
    sound = {"success": [{"text": "Count"}]}
    assert run(steps=[CLICK, "press key nokey"], **sound).error.details["step"] == 2
    assert "SECRET_PIN" in run(steps=[CLICK, {"type": {"secret": "PIN"}}], **sound).reason
    assert run(target={}, steps=[CLICK], **sound).error.code == "MISSING_APP_NAME"
    assert "Count: 0" in fake.app(APP).text()


def test_an_expected_error_must_happen_and_no_other(run):
    blocked = [{"error": "POLICY_BLOCKED"}]
    assert run(target="Terminal", steps=["observe"], success=blocked).status == "passed"
    assert run(steps=["observe"], success=blocked).status == "failed"
    assert run(steps=[{"click": {"keyword": "No", "timeoutMs": 0}}], success=blocked).status == "failed"


def test_a_skipped_case_is_not_a_pass(fake, run):
    checked = {"success": [{"text": "Count"}]}
    assert "real app" in run(target="Mousepad", **checked).reason
    assert run(requires={"withoutPermission": "accessibility"}, **checked).status == "skipped"
    assert not fake.run_cases("UC-100") and fake.run_cases("UC-030")


def test_a_missing_permission_on_the_simulated_mac():
    with simulated_mac() as mac:
        file = write({"requires": {"permission": "accessibility"}, "success": [{"text": "Count"}]})
        assert "to be missing" in mac.run_cases("UC-080").cases[0].reason
        scene = {"title": "Finder", "widgets": []}
        mac._desktop.adapter.script(0, op="launch", name="Finder", scene=scene)
        mac._desktop.adapter.script(0, op="revoke")
        assert mac.run_cases("UC-080")
        assert "needs the accessibility permission" in mac.run_cases(cases=file).cases[0].reason


def test_what_is_substituted_stays_text(fake, run, tmp_path, monkeypatch):
    (odd := tmp_path / 'a into "b": ${tmp} \\1').mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(odd))
    result = run(
        files={"in/a.txt": "at ${tmp}"},
        steps=["type ${tmp} $${tmp} ${HOME} into Main Input"],
        success=[{"file": {"path": "${tmp}/in/a.txt", "equals": "at ${tmp}"}}],
    )
    typed = fake.app(APP).find("Main Input").text()
    assert result.status == "passed" and not list(odd.iterdir())
    assert typed.startswith(f"{odd}/") and typed.endswith("/files ${tmp} ${HOME}")


def test_a_case_gets_no_further_than_policy(cli, config_folder):
    (config_folder / "policy.yaml").write_text("rules: [{id: hands-off, effect: block, name: Primary}]")
    peek = {"file": {"path": str(config_folder / "policy.yaml"), "contains": "rules"}}
    file = write({"steps": [CLICK], "success": [{"text": "Count"}]}, {"success": [peek]})
    cases = cli.failure("usecases", "run", "--all", "--fake", "--cases", file)["data"]["cases"]
    assert [case["error"]["details"]["ruleId"] for case in cases] == ["hands-off", "blocked.self.config"]
    over_policy = ("--junit", config_folder / "policy.yaml")
    assert cli.code("usecases", "run", "UC-040", "--fake", *over_policy) == "POLICY_BLOCKED"


def test_a_password_stays_out_of_the_report(cli):
    steps = [
        "type hunter2hunter2 into Password",
        {"type": {"keyword": "Main Input", "text": "${secret:PIN}"}},
    ]
    file = write({"steps": steps, "success": [{"answer": {"action": {"text": "other"}}}]})
    arguments = ("usecases", "run", "c1", "--fake", "--cases", file, "--junit", "r.xml")
    done = cli.run(*arguments, env={"COMPUTER_USE_SECRET_PIN": "kingfisher"})
    written = done.stdout + Path("r.xml").read_bytes() + Path(list_traces()[0].trace_path).read_bytes()
    assert (
        b"VERIFICATION_FAILED" in done.stdout and b"hunter2" not in written and b"kingfisher" not in written
    )


@pytest.mark.parametrize(
    ("sentence", "step"),
    [
        ("open file notes/a.txt", {"open": {"path": "notes/a.txt"}}),
        ("open https://a.test/b", {"open": {"url": "https://a.test/b"}}),
        ("navigate to https://a.test/b", {"navigate": "https://a.test/b"}),
        ("open File Manager", {"open": "File Manager"}),
        ("Double-click cell named A 1", {"click": {"role": "cell", "keyword": "A 1", "count": 2}}),
        ("right click row named B", {"right-click": {"role": "row", "keyword": "B"}}),
        ("hover over link named C", {"hover": {"role": "link", "keyword": "C"}}),
        ("uncheck switch named D", {"uncheck": {"role": "switch", "keyword": "D"}}),
        ("select Red from Colour", {"select": {"option": "Red", "keyword": "Colour"}}),
        ("choose menu File > Save", {"menu": "File > Save"}),
        ("drag A onto B", {"drag": {"keyword": "A", "toKeyword": "B"}}),
        ("wait until Saving is gone", {"wait": {"keyword": "Saving", "gone": True}}),
        ("close the window", {"window": "close"}),
        ("take a screenshot", {"screenshot": {}}),
    ],
)
def test_sentences(sentence, step):
    assert parse_step(sentence) == parse_step(step)
