"""Menus of real apps: from the command line, and as routes to a guarded command."""

import pytest

from tests.checks import eventually, fails_with, names


@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_save_as_by_menu(cli, start, tmp_path, editor):
    target, saved = ("--pid", start(editor)), tmp_path / "鸭 note.txt"
    cli.data("wait", "File", *target)
    cli.data("type", *target, "héllo 鸭子 🦆\n")
    cli.data("menu", *target, "File > Save As", "--expect", "Cancel")
    cli.data("type", *target, saved, "--replace", "--submit")
    eventually(lambda: saved.exists() and saved.read_text() == "héllo 鸭子 🦆\n")


@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_a_guarded_menu_item_is_not_reached_by_its_keys(computer, start, config_folder, editor):
    (config_folder / "policy.yaml").write_text("rules: [{id: no.copies, effect: block, name: Save As...}]")
    app = computer.app(pid=start(editor))
    app.wait("File")
    app.type("ordinary editing")
    for chord in ("ctrl+a", "Delete", "ctrl+z", "Enter"):
        app.key(chord, timeout_ms=0)
    with fails_with("POLICY_BLOCKED"):
        app.key("mod+shift+s")
    app.find("File", role="menuitem").click(expect="Save As")
    for act in (lambda: app.key("a"), lambda: app.key("alt+a"), lambda: app.type("a")):
        with pytest.raises(Exception, match=r"POLICY_BLOCKED|INVALID_ACTION_INPUT"):
            act()
    with fails_with("POLICY_BLOCKED"):
        for _ in range(15):
            app.key("Down", timeout_ms=200)
    with fails_with("POLICY_BLOCKED"):
        app.key("Enter")
    assert "Cancel" not in names(app.observe().elements)
