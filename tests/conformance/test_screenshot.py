import pytest

from computer_use.runtime.screenshots import to_screen
from tests.checks import eventually, fails_with, named
from tests.conformance.widgets import QUESTION, button, textbox, widget
from tests.pictures import WITHHELD, colors, decoded


def test_a_window_is_pictured_scaled_marked_and_pointed_at(launch, computer, backend):
    fixture, app = launch(button("Go"), textbox("Name"), button("Ask", opens=QUESTION))
    seen = app.observe()
    go, window = named(seen.elements, "Go"), seen.windows[0]

    whole = app.screenshot(max_size=0)
    scale = 2 if backend == "macos-sim" else 1
    assert (whole.area, whole.path, whole.blanked) == (window.bounds, None, [])
    assert decoded(whole).size == (window.bounds.width * scale, window.bounds.height * scale)
    assert app.screenshot(region=go.bounds).area == go.bounds

    marked = app.screenshot(marks=True)
    assert {"Go", "Name", "Ask"} <= {element.name for element in marked.marks}
    assert go.id in [element.id for element in marked.marks]
    assert colors(marked, go.bounds) - colors(whole)

    small = app.screenshot(max_size=150)
    assert max(decoded(small).size) == 150
    x = int((go.bounds.x + go.bounds.width / 2 - small.area.x) * small.scale)
    y = int((go.bounds.y + go.bounds.height / 2 - small.area.y) * small.scale)
    point, window_id = to_screen(computer._context(), small.id, x, y)
    assert window_id == window.id
    app.at(point.x, point.y).click()
    assert [event["id"] for event in fixture.wait_for("press")] == ["Go"]
    with fails_with("INVALID_ACTION_INPUT"):
        to_screen(computer._context(), small.id, small.width, 0)

    app.find("Ask").click()
    eventually(lambda: "Yes" in [element.name for element in app.screenshot(marks=True).marks])


@pytest.mark.parametrize("backend", ["fake", "qt"])
def test_a_hung_app_is_pictured(launch):
    fixture, app = launch(button("Go"))
    eventually(lambda: len(colors(app.screenshot())) > 1)
    fixture.freeze()
    picture = app.screenshot()
    assert len(colors(picture)) > 1
    assert picture.blanked == []


@pytest.mark.parametrize("backend", ["fake", "windows-sim", "qt"])
def test_a_terminal_pane_is_blanked_and_refused_once_it_cannot_be_found(launch, computer):
    fixture, app = launch(button("Go"), widget("terminal", "Shell", text="secret output"))
    elements = app.observe().elements
    pane, go = named(elements, "Shell").bounds, named(elements, "Go").bounds
    for picture in (app.screenshot(max_size=0), computer.screenshot(max_size=0)):
        assert colors(picture, pane) == {WITHHELD}
        assert colors(picture, go) != {WITHHELD}
    fixture.freeze()
    with fails_with("APP_UNRESPONSIVE"):
        app.screenshot()
    assert colors(computer.screenshot(max_size=0), pane) == {WITHHELD}


@pytest.mark.parametrize("backend", ["fake", "windows-sim", "qt"])
def test_a_point_in_a_dialog_that_has_closed_is_stale(launch, computer):
    _, app = launch(button("Ask", opens=QUESTION))
    app.find("Ask").click()
    eventually(lambda: "Yes" in [element.name for element in app.observe().elements])
    picture = app.screenshot(marks=True)
    yes = named(picture.marks, "Yes").bounds
    app.find("Yes").click()
    eventually(lambda: len(app.observe().windows) == 1)
    with fails_with("STALE_REF"):
        to_screen(computer._context(), picture.id, yes.x + 3 - picture.area.x, yes.y + 3 - picture.area.y)
