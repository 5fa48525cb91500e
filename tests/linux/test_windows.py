"""`window` from the command line, judged by the X server and by the app."""

import re

from tests.checks import eventually
from tests.conformance.widgets import textbox
from tests.linux.keyboards import launched, run


def geometry(window):
    report = run("xwininfo", "-id", window).decode()
    return [int(number) for number in re.findall(r"(?:Absolute upper-left .|Width|Height): +(-?\d+)", report)]


def test_a_hung_app_is_arranged_and_its_closing_is_not_claimed(cli, computer, tmp_path):
    with launched(computer, "qt", tmp_path, textbox("Name")) as (fixture, _):
        target, window = ("--pid", fixture.pid), computer.windows()[0].id
        fixture.freeze()
        cli.data("window", "resize", 500, 400, *target)
        cli.data("window", "move", -20, 60, *target)
        assert geometry(window) == [-20, 60, 500, 400]
        assert cli.data("window", "minimise", *target)["window"]["minimized"]
        assert cli.data("window", "focus", *target)["window"]["active"]
        assert cli.code("window", "close", *target, "--timeout-ms", 200) == "OUTCOME_UNKNOWN"


MAXIMIZED = "wm minsize . 300 200; wm attributes . -zoomed 1"


def test_a_maximized_window_is_restored_first_and_a_size_it_refuses_is_reported(
    cli, computer, start, tmp_path
):
    (tmp_path / "app.tcl").write_text(MAXIMIZED)
    target = ("--pid", start("wish", "app.tcl"))
    window = eventually(lambda: next((w.id for w in computer.windows() if w.bounds.width > 800), None))
    cli.data("window", "move", 40, 50, *target)
    cli.data("window", "resize", 400, 300, *target)
    assert geometry(window) == [40, 50, 400, 300]
    error = cli.failure("window", "resize", 100, 100, *target)["error"]
    assert error["code"] == "VERIFICATION_FAILED"
    assert error["details"]["bounds"] == {"x": 40, "y": 50, "width": 300, "height": 200}
    for words in [("move", 1), ("resize",), ("focus", 1, 2), ("resize", 0, 5), ("shake",)]:
        assert cli.code("window", *words, *target) == "INVALID_ACTION_INPUT"


def test_closing_unsaved_work_reports_the_question(open_app, computer):
    app = open_app("mousepad")
    app.find(role="textbox").type("unsaved")
    result = app.window.close(timeout_ms=20_000)
    assert result.effect == "changed"
    assert [window.modal for window in result.changes.opened_windows] == [True]
    app.find("Don't Save").click()
    eventually(lambda: not computer.windows())
