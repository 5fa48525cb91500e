"""pytest fixtures. pytest loads this in every project, so the rest of the package waits until one is used."""

from __future__ import annotations

import os
import re
import sys
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from computer_use import Computer

_COMPUTERS = pytest.StashKey["list[Computer]"]()
_FOLDERS = pytest.StashKey[pytest.TempPathFactory]()
_PROPERTY = "trace_viewer"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("computer-use")
    group.addoption("--no-private-desktop", action="store_true", help="Let `computer` use your own desktop.")
    group.addoption("--computer-screenshots", action="store_true", help="Record pictures in the traces.")
    group.addoption("--computer-reports", metavar="FOLDER", help="Where a failure's trace viewer is written.")


@pytest.fixture(scope="session")
def computer_desktop(pytestconfig: pytest.Config) -> Iterator[bool]:
    """On Linux, a private desktop for this worker and all that it starts. It gives whether there is one."""
    if sys.platform != "linux" or pytestconfig.getoption("no_private_desktop"):
        if getattr(pytestconfig, "workerinput", {}).get("workercount", 1) > 1:
            pytest.fail("The workers would share one desktop. Run without -n.", pytrace=False)
        yield False
        return
    from computer_use.sandbox import Sandbox

    with Sandbox() as sandbox, pytest.MonkeyPatch.context() as patch:
        for name in os.environ.keys() - sandbox.environ.keys():
            patch.delenv(name)
        for name, value in sandbox.environ.items() - os.environ.items():
            patch.setenv(name, value)
        yield True


@pytest.fixture
def computer(computer_desktop: bool, request: pytest.FixtureRequest) -> Iterator[Computer]:
    """A `Computer` with a trace of its own. On a private desktop, apps that are opened end with the test."""
    import psutil

    from computer_use.adapters.launch.base import LAUNCH_MARK
    from computer_use.processes import end, family, marked
    from computer_use.sandbox.environment import MARKER

    earlier, sandbox = set(psutil.pids()), os.environ.get(MARKER)
    with _watched(request, fake=False) as made:
        yield made
    if computer_desktop and sandbox:
        end(lambda: family(marked({MARKER: sandbox, LAUNCH_MARK: None}, set(psutil.pids()) - earlier)))


@pytest.fixture
def fake_computer(request: pytest.FixtureRequest) -> Iterator[Computer]:
    """A `Computer` on a new in-memory desktop."""
    with _watched(request, fake=True) as made:
        yield made


def _watched(request: pytest.FixtureRequest, *, fake: bool) -> Computer:
    from computer_use import Computer

    made = Computer(fake=fake, screenshots=request.config.getoption("computer_screenshots"))
    request.node.stash.setdefault(_COMPUTERS, []).append(made)
    request.node.stash[_FOLDERS] = request.getfixturevalue("tmp_path_factory")
    return made


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed:
        for made in item.stash.get(_COMPUTERS, []):
            if made.trace_path.exists():
                _attach(item, report, made.trace_path)
    return report


def _attach(item: pytest.Item, report: pytest.TestReport, trace: Path) -> None:
    from computer_use import ComputerUseError, view_trace

    try:
        page = _page_for(item, trace)
        note = str(view_trace(trace, out=page))
    except (ComputerUseError, OSError) as error:
        note = f"It could not be written ({error}). The trace is {trace}"
    else:
        # JUnit takes the properties of the last report, which has those of the item.
        for properties in (item.user_properties, report.user_properties):
            properties += [(_PROPERTY, note)] * ((_PROPERTY, note) not in properties)
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section("trace viewer", note)
    else:
        report.sections.append(("trace viewer", note))


def _page_for(item: pytest.Item, trace: Path) -> Path:
    given = item.config.getoption("computer_reports")
    folder = item.config.invocation_params.dir / given if given else item.stash[_FOLDERS].getbasetemp()
    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w.-]+", "-", item.name, flags=re.ASCII)[:80].strip("-")
    return folder / f"{name}-{zlib.crc32(trace.name.encode()):08x}.html"
