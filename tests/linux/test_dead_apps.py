"""A long-lived client outlasts many apps."""

import os

import psutil
import pytest

from tests.checks import eventually, fails_with, names
from tests.conformance.widgets import button
from tests.fixtures.driver import FixtureApp


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_no_file_stays_open_for_an_app_that_has_exited(computer, tmp_path, toolkit):
    def use_one_app(folder):
        folder.mkdir()
        scene = {"title": "Brief", "widgets": [button("Go")]}
        with FixtureApp.launch(toolkit, scene, folder, os.environ) as fixture:
            app = computer.app(pid=fixture.pid)
            eventually(lambda: "Go" in names(app.observe().elements))
            (go := app.find("Go")).click()
            fixture.wait_for("press")
            open_files = psutil.Process().num_fds()
        return go, open_files

    used = [use_one_app(tmp_path / str(number)) for number in range(6)]
    assert used[-1][1] - used[1][1] < 3
    with fails_with("APP_EXITED"):
        used[0][0].click()
