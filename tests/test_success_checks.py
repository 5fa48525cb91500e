import os
from pathlib import Path

import pytest
from pydantic import ValidationError

from computer_use import ComputerUseError
from computer_use.protocol.requests import Observe
from computer_use.runtime.checks import SuccessCheck, evaluate

APP = "Fake Target App"


@pytest.fixture
def check(fake):
    def run(app=APP, error_code=None, own_folder=None, **wanted):
        wanted = SuccessCheck.model_validate(wanted)
        target = Observe.of(app=app)
        return evaluate(fake._context(), wanted, target, error_code=error_code, wait=0, own_folder=own_folder)

    return run


def test_text_is_read_from_the_window_and_a_number_is_never_cut(fake, check):
    assert check(text="count:  0").passed
    for _ in range(10):
        fake.app(APP).find("Primary").click()
    assert check(text="Count: 10").passed
    outcome = check(text="Count: 1")
    assert not outcome.passed and "Count: 10" in outcome.detail
    assert not check(text="...").passed


def test_elements_are_checked_by_value_state_and_absence(fake, check):
    fake.app(APP).find("Main Input").type("hello")
    assert check(element={"Keyword": "Main Input", "value": "hello"}).passed
    assert "holding 'hello'" in check(element={"keyword": "Main Input", "value": "hell"}).detail
    assert not check(element={"keyword": "Main Input", "value": ""}).passed
    assert check(element={"keyword": "Remember me", "state": "Unchecked"}).passed
    assert not check(element={"keyword": "Remember me", "state": "checked"}).passed
    assert not check(element="Prim").passed
    assert check(element={"keyword": "Prim", "gone": True}).passed
    assert not check(element={"keyword": "Primary", "gone": True}).passed
    assert not check(app="No such app", element={"keyword": "Primary", "gone": True}).passed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(check, tmp_path, encoding):
    (tmp_path / "note.txt").write_bytes("héllo\r\nthere\r\n".encode(encoding))
    assert check(file={"path": "note.txt", "equals": "héllo\nthere"}).passed
    assert check(file={"path": "note.txt", "contains": "he\u0301llo\r\n"}).passed
    assert check(file={"path": "note.txt", "contains": "there"}).passed
    missed = check(file={"path": "note.txt", "contains": "bye"})
    assert not missed.passed and "there" not in missed.detail
    assert "there" in check(file={"path": "note.txt", "equals": "bye"}, own_folder=tmp_path).detail
    assert not check(file={"path": "note.txt", "exists": False}).passed
    assert not check(file="other.txt").passed


def test_what_is_no_file_fails_the_check(check):
    os.mkfifo("pipe")
    assert not check(file={"path": "pipe", "contains": "x"}).passed
    Path("loop").symlink_to("loop")
    assert not check(file="loop").passed and not check(file="~nobody-at-all/a").passed


def test_checks_are_guarded(fake, check, tmp_path):
    fake.app(APP).observe()
    (tmp_path / "link").symlink_to(fake.trace_path)
    for wanted in ({"app": "Terminal", "text": "$"}, {"file": {"path": "link", "contains": "run"}}):
        with pytest.raises(ComputerUseError) as refused:
            check(**wanted)
        assert refused.value.code == "POLICY_BLOCKED"


def test_an_error_check_needs_that_error(check):
    assert check(error="policy_blocked", error_code="POLICY_BLOCKED").passed
    assert not check(error="POLICY_BLOCKED", error_code="TIMEOUT").passed
    assert not check(error="POLICY_BLOCKED").passed


@pytest.mark.parametrize(
    "wanted",
    [
        {},
        "it works",
        {"text": " "},
        {"text": "a", "error": "TIMEOUT"},
        {"element": {"state": "checked"}},
        {"element": {"role": "button", "state": "shiny"}},
        {"file": {"path": "a", "contains": ""}},
        {"error": "NO_SUCH_CODE"},
    ],
)
def test_a_check_that_says_nothing_is_refused(wanted):
    with pytest.raises(ValidationError):
        SuccessCheck.model_validate(wanted)
