import json
import re

import pytest

APP = ["--app", "Fake Target App", "--fake"]


def element(data, name):
    return next(element for element in data["observation"]["elements"] if element.get("name") == name)


def test_observe_and_click_by_ref_work_as_two_commands(cli):
    seen = cli.data("observe", *APP)
    assert set(seen) == {"status", "traceId", "tracePath", "target", "action", "result", "observation"}
    assert set(element(seen, "Primary")) == {"id", "role", "name", "bounds", "parent"}
    clicked = cli.data("click", "--fake", "--ref", element(seen, "Primary")["id"])
    assert clicked["traceId"] == seen["traceId"]
    assert [changed["name"] for changed in clicked["result"]["changes"]["changed"]] == ["Count: 1"]


def test_positional_forms_and_the_description(cli):
    cli.data("click", *APP, "--description", "click button named Primary")
    cli.data("type", *APP, "--keyword", "Main Input", "--", "-5 鸭")
    cli.data("key", *APP, "BACKSPACE", "--keyword", "Main Input")
    cli.data("scroll", *APP, "down", "2")
    seen = cli.data("observe", *APP)
    assert element(seen, "Main Input")["value"] == "-5 "
    assert element(seen, "Count: 1") and element(seen, "Row 7") and element(seen, "Row 14")
    bounds = element(seen, "Remember me")["bounds"]
    assert cli.data("click", *APP, bounds["x"] + 1, bounds["y"] + 1)["result"]["effect"] == "confirmed"
    assert [found["name"] for found in cli.data("find", *APP, "row 10")["elements"]] == ["Row 10", "Row 100"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([], "UNKNOWN_COMMAND"),
        (["clack"], "UNKNOWN_COMMAND"),
        (["observe"], "MISSING_APP_NAME"),
        (["capabilities"], "MISSING_APP_NAME"),
        (["capabilities", "--app", "no such app"], "APP_CAPABILITY_NOT_FOUND"),
        (["observe", "--fake", "--app", "no such app"], "TARGET_NOT_FOUND"),
        (["observe", *APP, "--mac-helper", "x"], "INVALID_RUN_MODE"),
        (["observe", *APP, "--frehs"], "INVALID_ACTION_INPUT"),
        (["observe", *APP, "--max-elements", "many"], "INVALID_ACTION_INPUT"),
        (["observe", *APP, "--policy", "missing.yaml"], "INVALID_CONFIG"),
        (["observe", "--fake", "--app", b"\xff"], "INVALID_ACTION_INPUT"),
        (["click", *APP], "INVALID_ACTION_INPUT"),
        (["click", *APP, "--keyword", " "], "INVALID_ACTION_INPUT"),
        (["click", *APP, "--x", "1"], "INVALID_ACTION_INPUT"),
        (["click", *APP, "-5", "-5"], "INVALID_ACTION_INPUT"),
        (["click", *APP, "--role", "buton"], "INVALID_ACTION_INPUT"),
        (["click", *APP, "--ref", "12"], "INVALID_ACTION_INPUT"),
        (["click", *APP, "--ref", "e1", "--keyword", "Primary"], "INVALID_ACTION_INPUT"),
        (["click", "--fake", "--ref", "e999999999"], "STALE_REF"),
        (["type", *APP, "two", "words"], "INVALID_ACTION_INPUT"),
        (["type", *APP, "--keyword", "Primary", "a b"], "INVALID_ACTION_INPUT"),
        (["type", *APP, "--keyword", "Main Input", "\x1b"], "INVALID_ACTION_INPUT"),
        (["key", *APP, "ctrl+nothing"], "INVALID_ACTION_INPUT"),
        (["key", *APP, "Enter", "--input", "ax-semantic"], "UNSUPPORTED"),
        (["scroll", *APP, "sideways"], "INVALID_ACTION_INPUT"),
        (["observe", "--fake", "--app", "Terminal"], "POLICY_BLOCKED"),
        (["trace", "--last"], "TRACE_NOT_FOUND"),
    ],
)
def test_a_mistake_is_one_json_document_with_its_code(cli, arguments, code):
    assert cli.code("--no-daemon", *arguments) == code


def test_formats(cli):
    assert cli.run("observe", *APP, "--pretty").stdout.startswith(b'{\n  "ok": true')
    outline = cli.run("observe", *APP, "--format", "text").stdout.decode()
    assert re.search(r'^ e\d+ button "Primary"$', outline, re.MULTILINE)
    again = cli.run("observe", *APP, env={"COMPUTER_USE_FORMAT": "text"}).stdout.decode()
    assert again.splitlines()[:-1] == outline.splitlines()[:-1]
    assert cli.run("click", "--format", "text").stdout.startswith(b"error INVALID_ACTION_INPUT: ")
    assert b"--keyword" in cli.run("click", "--help").stdout
    for listing in (
        ["apps"],
        ["windows"],
        ["doctor"],
        ["capabilities", "--app", "Safari"],
        ["trace", "--last"],
    ):
        assert cli.run(*listing, "--fake", "--format", "text").returncode == 0


def test_listings(cli):
    assert cli.data("capabilities", "--app", "safari")["capability"]["appId"] == "com.apple.Safari"
    assert "Safari" in [app["displayName"] for app in cli.data("apps")["apps"]]
    running = {
        app["displayName"]: app["supportLevel"] for app in cli.data("apps", "--running", "--fake")["apps"]
    }
    assert running == {"Fake Target App": "generic", "Terminal": "blocked"}
    assert [window["title"] for window in cli.data("windows", "--fake")["windows"]] == ["Fake Target App", ""]


def test_policy_check_decides_and_does_nothing(cli):
    assert cli.data("policy-check", "click", *APP, "--keyword", "Primary")["policy"]["status"] == "allowed"
    assert element(cli.data("observe", *APP), "Count: 0")
    for arguments in (
        ["--app", "Terminal"],
        ["--app", "Terminal", "type", "ls"],
        ["observe", "--app", "iTerm2"],
    ):
        policy = cli.data("policy-check", "--fake", *arguments)["policy"]
        assert (policy["status"], policy["ruleId"]) == ("blocked", "blocked.self.terminal")


def test_the_thin_client_imports_neither_click_nor_pydantic(cli):
    cli.data("observe", *APP)
    done = cli.run("observe", *APP, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert json.loads(done.stdout)["ok"]
    assert "computer_use.entry" in imported
    assert not imported & {"click", "pydantic", "computer_use._core", "json", "typing"}


def test_since_gives_exactly_what_turns_one_observation_into_the_next(cli):
    first = cli.data("observe", *APP)["observation"]
    cli.data("click", *APP, "--keyword", "Primary")
    cli.data("scroll", *APP, "down")
    since = cli.data("observe", *APP, "--since", first["id"])["observation"]
    assert "elements" not in since
    changes, rebuilt = since["changes"], {element["id"]: element for element in first["elements"]}
    rebuilt |= {element["id"]: element for element in changes["added"] + changes["changed"]}
    for removed in changes["removed"]:
        del rebuilt[removed["id"]]
    now = cli.data("observe", *APP, "--since", "o-forgotten")["observation"]
    assert rebuilt == {element["id"]: element for element in now["elements"]}
    assert cli.data("observe", *APP, "--since", now["id"])["observation"]["changes"] == {
        "added": [],
        "changed": [],
        "removed": [],
    }


def test_bench_times_looks_and_changes_nothing(cli):
    timings = cli.data("bench", *APP, "--samples", 3)["timings"]
    assert [(timing["name"], timing["samples"], timing["elements"]) for timing in timings] == [
        ("observe --fresh", 3, 15),
        ("observe", 3, 15),
        ("find --role button", 3, 1),
    ]
    assert element(cli.data("observe", *APP), "Count: 0")


def test_a_missing_ocr_extra_fails_only_the_look_that_asked_for_it(cli, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ModuleNotFoundError('onnxruntime')")
    without, fake = {"PYTHONPATH": str(tmp_path)}, ("--fake", "--app", "Fake Target App")
    assert "[ocr]" in cli.failure("observe", *fake, "--ocr", env=without)["error"]["message"]
    assert cli.data("click", *fake, "--keyword", "Primary", env=without)["result"]["effect"] == "changed"
