"""Apps that leave it to a person to see what belongs together."""

from pathlib import Path

import pytest

from tests.checks import eventually, fails_with

LOOSE_APP = Path(__file__).parents[1] / "fixtures/loose_app.py"


@pytest.fixture
def log(start, computer, tmp_path):
    (file := tmp_path / "log").touch()
    computer.app(pid=start("/usr/bin/python3", LOOSE_APP, file)).wait("Export", timeout_ms=20_000)
    return lambda: file.read_text().splitlines()


def test_a_label_names_the_field_beside_it_and_no_other(computer, log):
    app = computer.app("loose_app.py")
    app.find("Replace").type("dog")
    app.find("Find").type("cat")
    with fails_with("INVALID_ACTION_INPUT"):
        app.find("Note").type("behind a button")
    assert log() == ["row 1 dog", "row 0 cat"]


def test_a_plug_in_s_dialog_is_reported_and_goes_by_the_name_of_its_app(cli, log):
    app = ("--app", "loose_app.py", "--format", "text", "--timeout-ms", 20_000)
    assert b"+ window" in cli.run("click", "--keyword", "Export", "--expect", "Compression", *app).stdout
    closed = cli.run("click", "--keyword", "Finish", *app).stdout.decode()
    eventually(lambda: log() == ["finished 1"])
    assert 'dialog "Options"' in closed
    assert "Compression level" not in closed


def test_submitting_waits_for_the_effect_of_enter(computer, log):
    result = computer.app("loose_app.py").find("Find").type("cat", submit=True, timeout_ms=20_000)
    assert "Submitted" in [element.name for element in result.changes.changed]
