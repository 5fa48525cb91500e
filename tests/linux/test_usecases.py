"""Cases on real apps, and beside apps that the user has open."""

import os
from pathlib import Path

import pytest

from computer_use import export_trace, list_cases
from computer_use.usecases import texts
from tests.browser.site import Site, keep_offline
from tests.checks import eventually

ON_LINUX = [case.id for case in list_cases() if "linux" in (case.platforms or ["linux"])]


@pytest.fixture(autouse=True)
def offline(config_folder):
    keep_offline(config_folder)


def stored_by_apps():
    files = (path for path in Path(os.environ["HOME"]).rglob("*") if path.is_file())
    return {
        path: path.read_bytes() for path in files if not {"computer-use", "Crash Reports"} & set(path.parts)
    }


@pytest.mark.parametrize("times", [1, pytest.param(20, marks=[pytest.mark.long, pytest.mark.timeout(1800)])])
@pytest.mark.parametrize("case", ON_LINUX)
def test_a_bundled_case_passes_and_leaves_nothing_behind(computer, case, times):
    windows, stored = computer.windows(), stored_by_apps()
    for _ in range(times):
        report = computer.run_cases(case)
        assert report.status == "passed", texts.report(report)
    eventually(lambda: {window.id for window in computer.windows()} <= {window.id for window in windows})
    assert stored_by_apps() == stored


@pytest.mark.parametrize(
    ("editor", "cases"), [("mousepad", ["UC-040", "UC-110"]), ("featherpad", ["UC-203"])]
)
def test_the_users_open_document_is_left_alone(computer, open_app, tmp_path, editor, cases):
    (own := tmp_path / "own.txt").write_text("my work")
    theirs = open_app(editor, path=own)
    assert computer.run_cases(*cases).passed == len(cases)
    assert theirs.find(role="textbox", nth=1).text() == own.read_text() == "my work"
    assert [window.pid for window in computer.windows(editor)] == [theirs._fields["pid"]]


def test_a_browser_that_is_running_keeps_its_tabs(computer):
    with Site() as site:
        theirs = computer.open(url=site.page("<label>Name <input value=mine></label>"))
        try:
            assert computer.run_cases("UC-050")
            assert (
                len(computer.windows("browser")) == 1 and theirs.find("Name", role="textbox").text() == "mine"
            )
        finally:
            theirs.tabs.quit()


def test_an_app_that_cannot_run_twice_is_skipped_unless_the_case_attaches(computer, open_app, tmp_path):
    theirs = open_app("pcmanfm", path=tmp_path)
    assert "is running" in computer.run_cases("UC-206").cases[0].reason
    Path("c.yaml").write_text("- {id: a, attach: true, steps: [open pcmanfm], success: [text: Bookmarks]}")
    assert computer.run_cases(cases="c.yaml")
    assert "Bookmarks" in theirs.text()


def test_an_app_with_unsaved_work_ends_with_a_case_that_fails(computer):
    steps = "[open Mousepad, type: unsaved, click: {keyword: Nothing, timeoutMs: 0}]"
    Path("c.yaml").write_text(f"- {{id: a, steps: {steps}, success: [text: unsaved]}}")
    assert computer.run_cases(cases="c.yaml").cases[0].error.details == {"step": 3, "delivered": "yes"}
    eventually(lambda: not computer.windows("Mousepad"))


def test_work_in_an_editor_is_exported_and_done_again(computer, open_app, tmp_path):
    (note := tmp_path / "note.txt").write_text("")
    app = open_app("Mousepad", path=note)
    app.ref(next(e.id for e in app.observe().elements if e.role == "textbox")).type("one\ntwo")
    app.menu("File > Save")
    eventually(lambda: note.read_text() == "one\ntwo")
    app.menu("Search > Go to", timeout_ms=10_000)
    app.find("Cancel", role="button").click()
    Path("c.yaml").write_text(exported := export_trace(computer.trace_path))
    note.write_text("")
    report = computer.run_cases(cases="c.yaml")
    assert report, exported + texts.report(report)
    assert note.read_text() == "one\ntwo" and "- file:" in exported and "- wait:" in exported
