"""Files, bad input and rules, on the in-memory desktop."""

import re
import sys
from pathlib import Path

import pytest
from PIL import Image

from computer_use import Computer
from computer_use.runtime.ocr import read_drawn
from tests.checks import fails_with
from tests.pictures import WITHHELD, colors

APP = "Fake Target App"


def test_the_file_is_private_and_beside_the_trace_unless_out_is_given(cli, tmp_path):
    data = cli.data("screenshot", "--fake", "--app", APP)
    shot, trace = data["screenshot"], Path(data["tracePath"])
    assert Path(shot["path"]) == trace.with_suffix("") / f"{shot['id']}.png"
    assert sys.platform == "win32" or Path(shot["path"]).stat().st_mode & 0o777 == 0o600
    (folder := tmp_path / "elsewhere").mkdir()
    cli.data("screenshot", "--fake", "--region", "-5,10,45,30", "--out", "my shot.png", cwd=folder)
    assert [file.name for file in folder.iterdir()] == ["my shot.png"]
    assert Image.open(folder / "my shot.png").size == (40, 30)


def test_out_never_replaces_our_files_or_a_document(fake, tmp_path, config_folder):
    (tmp_path / "link").symlink_to(config_folder)
    for out in (
        config_folder / "policy.yaml",
        "link/apps.yaml",
        fake.trace_path,
        ".computer-use/policy.yaml",
    ):
        with fails_with("POLICY_BLOCKED") as caught:
            fake.screenshot(out)
        assert caught.value.details["ruleId"] == "blocked.self.config"
    assert list(config_folder.iterdir()) == []
    (tmp_path / "notes.txt").write_text("mine")
    for out in ("notes.txt", ".", "new/", "missing/shot.png"):
        with fails_with("INVALID_ACTION_INPUT"):
            fake.app(APP).screenshot(out)
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("region", ["1,2,3", "a,b,c,d", (0, 0, 0, 5), (0, 0, 5, -5), (9000, 9000, 5, 5)])
def test_a_bad_region_is_refused(fake, region):
    with fails_with("INVALID_ACTION_INPUT"):
        fake.screenshot(region=region)


@pytest.mark.parametrize(
    "policy",
    [
        f"rules: [{{id: shy, effect: block, app: {APP}, action: {action}}}]"
        for action in ("screenshot", "observe")
    ]
    + ["default: block"],
)
def test_a_rule_refuses_the_window_and_blanks_it_on_the_screen(tmp_path, policy):
    (tmp_path / "policy.yaml").write_text(policy)
    with Computer(fake=True, policy="policy.yaml") as computer:
        with fails_with("POLICY_BLOCKED"):
            computer.app(APP).screenshot()
        window, screen = computer.windows(APP)[0], computer.screenshot(marks=True)
        assert (colors(screen, window.bounds), screen.marks) == ({WITHHELD}, [])
        with fails_with("POLICY_BLOCKED"):
            read_drawn(computer._context(), [window.id])


def test_a_rule_against_all_screenshots_refuses_the_screen(tmp_path):
    (tmp_path / "policy.yaml").write_text("rules: [{id: none, effect: block, action: screenshot}]")
    with Computer(fake=True, policy="policy.yaml") as computer, fails_with("POLICY_BLOCKED"):
        computer.screenshot()


def test_ocr_without_the_extra_names_it(fake, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with fails_with("UNSUPPORTED") as caught:
        read_drawn(fake._context(), [fake.windows(APP)[0].id])
    assert re.search("pip install .*rapidocr>=", caught.value.message)


def test_an_approval_shows_the_window_that_was_asked_for_and_not_the_screen(tmp_path):
    (tmp_path / "policy.yaml").write_text(f"rules: [{{id: ask, effect: confirm, app: {APP}}}]")
    with Computer(fake=True, policy="policy.yaml", approve=lambda _: True) as computer:
        picture = computer.app(APP).screenshot()
        assert WITHHELD not in colors(picture)
        assert colors(computer.screenshot(), picture.area) == {WITHHELD}
