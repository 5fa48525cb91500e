"""The pytest plugin, in projects of its own."""

import json
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="private desktops are for Linux")

NOTES_ITS_DESKTOP = """
import json, os, pathlib, pytest

@pytest.mark.parametrize("turn", range(2))
def test_it(computer, turn):
    assert not computer.windows("Mousepad")
    computer.open("Mousepad").type("hello")
    name = f"{os.environ['PYTEST_XDIST_WORKER']}-{turn}.json"
    pathlib.Path(name).write_text(json.dumps(os.environ["DISPLAY"]))
"""

FAILS = """
def test_fails(fake_computer):
    fake_computer.app("Fake Target App").find("Primary").click()
    assert "Count: 2" in fake_computer.app("Fake Target App").text()

def test_passes(fake_computer):
    assert "Count: 0" in fake_computer.app("Fake Target App").text()
"""


@pytest.fixture
def run(pytester):
    def run(source, *flags):
        pytester.makepyfile(source)
        return pytester.runpytest_subprocess("-p", "computer_use.pytest_plugin", *flags)

    return run


def test_a_project_that_does_not_use_it_loads_nothing_and_keeps_its_own_fixture(run):
    source = f"""
        import os, sys, pytest

        @pytest.fixture
        def computer():
            return "mine"

        def test_it(computer):
            assert computer == "mine" and os.environ.get("DISPLAY") == {os.environ.get("DISPLAY")!r}
            ours = {{name for name in sys.modules if name.startswith("computer_use")}}
            assert ours == {{"computer_use", "computer_use.pytest_plugin"}}

        def test_fails(computer):
            assert False
    """
    result = run(source)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.no_fnmatch_line("*trace viewer*")


@pytest.mark.parametrize("flags", [[], ["-n", "1", "--computer-reports", "pages"]])
def test_a_failure_has_its_trace_viewer_in_the_terminal_and_in_junit(run, flags):
    result = run(FAILS, "--junitxml", "report.xml", *flags)
    result.assert_outcomes(passed=1, failed=1)
    (attached,) = ElementTree.parse("report.xml").iter("property")
    page = Path(attached.get("value"))
    assert attached.get("name") == "trace_viewer" and "Count: 1" in page.read_text("utf-8")
    assert not flags or list(Path("pages").absolute().iterdir()) == [page]
    result.stdout.fnmatch_lines(["*- trace viewer -*", str(page)])


@on_linux
def test_each_worker_has_a_desktop_and_each_test_finds_it_empty(run):
    run(NOTES_ITS_DESKTOP, "-n", "2", "--dist", "each").assert_outcomes(passed=4)
    displays = {json.loads(path.read_text()) for path in Path().glob("gw*.json")}
    assert len(displays - {os.environ["DISPLAY"]}) == 2


@on_linux
def test_a_flag_keeps_the_callers_desktop(run):
    source = f"import os\ndef test_it(computer): assert os.environ['DISPLAY'] == {os.environ['DISPLAY']!r}"
    run(source, "--no-private-desktop").assert_outcomes(passed=1)
    run(source).assert_outcomes(failed=1)
