"""Checking, selecting and menus."""

import pytest

from tests.checks import eventually, fails_with, names
from tests.conformance.widgets import QUESTION, button, combo, counter, entry, label, menu, rows, widget


def test_check_and_uncheck_press_only_when_they_must(launch):
    fixture, app = launch(widget("checkbox", "Remember"), button("Plain"))
    box = app.find("Remember")
    results = [box.uncheck(), box.check(), box.check(), box.uncheck(), box.uncheck()]
    assert [result.effect for result in results] == ["confirmed"] * 5
    assert [result.input_backend is not None for result in results] == [False, True, False, True, False]
    with fails_with("INVALID_ACTION_INPUT"):
        app.find("Plain").check()
    assert [event.get("checked") for event in fixture.events("toggle", "press")] == [True, False]


def test_an_option_of_a_combo_box_is_chosen_once_and_read_back(launch):
    fixture, app = launch(button("Top"), combo("Fruit", "Apple", "Pear", "Pear tart", "Plum"))
    box = app.find("Fruit", role="combobox")
    assert [box.select(name).effect for name in ("pear", "Pear", "Plum")] == ["confirmed"] * 3
    assert [event["option"] for event in fixture.wait_for("choose", count=2)] == ["Pear", "Plum"]
    assert [element.value for element in box.all()] == ["Plum"]


def test_a_missing_option_changes_nothing_and_leaves_the_list_closed(launch):
    fixture, app = launch(button("Top"), combo("Fruit", "Apple", "Pear"))
    with fails_with("ELEMENT_NOT_FOUND"):
        app.find("Fruit", role="combobox").select("Top")
    assert fixture.events("choose", "press") == []
    assert "Pear" not in names(app.observe().elements)


def test_a_row_is_selected_by_name_and_stays_selected(launch):
    fixture, app = launch(button("Top"), rows(100))
    assert app.find("Items").select("Row 60").effect == "confirmed"
    assert app.find("Row 60").select().input_backend is None
    assert app.select("Row 59").effect == "confirmed"
    eventually(lambda: [event["row"] for event in fixture.events("select")][-1] == 59)
    assert {event["row"] for event in fixture.events("select")} == {59, 60}
    with fails_with("INVALID_ACTION_INPUT"):
        app.find("Top").select()


def test_a_menu_path_presses_the_item_in_that_menu_and_no_namesake(launch):
    tools, help_ = (
        menu("Tools", entry("Help", id="in tools")),
        menu("Help", "About…", entry("Help", id="in help")),
    )
    fixture, app = launch(button("About"), tools, help_)
    app.menu("help > about")
    app.menu("Help>Help")
    app.menu(["Tools", "Help"])
    assert [event["id"] for event in fixture.wait_for("press", count=3)] == ["About…", "in help", "in tools"]


def test_a_real_click_lands_on_the_item_that_it_names(launch, real_input):
    fixture, app = launch(button("Top"), menu("Tools", "First", "Second", "Third"))
    app.menu("Tools > Second", input=real_input)
    assert fixture.wait_for("press") == [{"event": "press", "id": "Second"}]


def test_a_menu_that_is_open_already_is_used(launch):
    fixture, app = launch(button("Top"), menu("Tools", "Tidy"))
    app.find("Tools").click()
    app.menu("Tools > Tidy")
    assert fixture.wait_for("press") == [{"event": "press", "id": "Tidy"}]


@pytest.mark.parametrize("backend", ["qt", "gtk3"])
def test_a_path_goes_through_submenus(launch):
    fixture, app = launch(
        button("Top"), menu("View", "Plain", menu("Zoom", "In", entry("Ask", opens=QUESTION)))
    )
    app.menu("View > Zoom > In")
    with fails_with("ELEMENT_NOT_FOUND"):
        app.menu("View > Zoom > Plain")
    assert "Yes" in names(app.menu("View > Zoom > Ask").changes.added)
    assert [event["id"] for event in fixture.events("press")] == ["In", "Ask"]


def test_a_path_that_fails_closes_its_menus(launch):
    fixture, app = launch(button("Top"), menu("Tools", "Tidy", entry("Off", enabled=False)))
    for path, code in [
        ("Tools > Top", "ELEMENT_NOT_FOUND"),
        ("Tools > Off", "ELEMENT_DISABLED"),
        ("Top", "ELEMENT_NOT_FOUND"),
    ]:
        with fails_with(code):
            app.menu(path)
        assert "Tidy" not in names(app.observe().elements)
    assert fixture.events("press") == []


def test_the_other_button_and_a_hover_press_nothing(launch):
    fixture, app = launch(label("Plain"), button("Top"))
    assert app.find("Top").hover(timeout_ms=0).input_backend.backend != "ax-semantic"
    app.find("Top").secondary_click(timeout_ms=0)
    assert fixture.wait_for("pointer") == [{"event": "pointer", "button": 3}]
    assert fixture.events("press") == []


def test_expect_waits_for_text_and_fails_if_it_never_shows(launch):
    fixture, app = launch(*counter(), button("Inert"), button("Ask", opens=QUESTION, delay_ms=900))
    assert app.find("Inert").click(expect="Count: 0").effect == "none"
    with fails_with("VERIFICATION_FAILED", delivered="yes"):
        app.find("Primary").click(expect="Count: 2", timeout_ms=400)
    result = app.find("Ask").click(expect="are you sure")
    assert (result.effect, "Yes" in names(result.changes.added)) == ("confirmed", True)
    assert len(fixture.events("press")) == 3
