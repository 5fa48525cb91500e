"""Windows and the clipboard, on every backend."""

import pytest

from tests.checks import eventually, fails_with
from tests.conformance.widgets import QUESTION, textbox


def listed(computer, fixture):
    return next((window for window in computer.windows() if window.pid == fixture.pid), None)


def test_a_window_is_moved_resized_minimized_restored_and_closed(backend, computer, launch):
    fixture, app = launch(textbox("Name"))
    if backend == "browser":  # A tab has no place on the screen.
        with fails_with("UNSUPPORTED"):
            app.window.move(70, 90)
        assert app.window.focus().effect == app.window.close(timeout_ms=20_000).effect == "confirmed"
        return
    assert app.window.resize(620, 480).effect == "confirmed"
    assert app.window.move(70, 90).effect == "confirmed"
    assert listed(computer, fixture).bounds.as_json() == {"x": 70, "y": 90, "width": 620, "height": 480}
    app.window.minimize()
    assert listed(computer, fixture).minimized
    app.window.focus()
    assert (listed(computer, fixture).minimized, listed(computer, fixture).active) == (False, True)
    app.window.minimize()
    if backend == "chromium":  # It hides the page.
        with fails_with("ELEMENT_NOT_FOUND") as caught:
            eventually(lambda: not app.find("Name", role="textbox").type(""))
        assert "window focus" in caught.value.message
        app.window.focus()
    app.find("Name", role="textbox").type("back", input="global-hid", timeout_ms=10_000)
    eventually(lambda: [event["text"] for event in fixture.events("text")][-1:] == ["back"])
    assert app.window.close(timeout_ms=20_000).effect == "confirmed"
    assert listed(computer, fixture) is None


@pytest.mark.parametrize("backend", ["fake", "macos-sim", "windows-sim", "qt"])
def test_a_window_is_not_closed_behind_its_dialog(launch):
    fixture, app = launch(textbox("Name"))
    fixture.send("open", scene=QUESTION)
    app.observe()
    with fails_with("ELEMENT_OBSCURED"):
        app.window.close()


@pytest.mark.parametrize("backend", ["fake", "macos-sim", "windows-sim", "qt"])
def test_the_clipboard_is_read_only_when_allowed_and_survives_a_paste(computer, config_folder, launch):
    assert computer.clipboard.write("héllo 🦆").effect == "confirmed"
    with fails_with("POLICY_BLOCKED"):
        computer.clipboard.read()
    (config_folder / "policy.yaml").write_text("disable: [{rule: blocked.clipboard.read}]")
    fixture, app = launch(textbox("Name"))
    assert app.find("Name", role="textbox").type("a\tb", input="global-hid").effect == "confirmed"
    assert fixture.events("text")[-1]["text"] == "a\tb"
    assert computer.clipboard.read() == "héllo 🦆"
    assert "llo" not in computer.trace_path.read_text("utf-8").replace("allow", "")
