import pytest

from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import QUESTION, button, counter, label, rows, textbox, widget


@pytest.fixture(params=[None, "real input"])
def route(request, real_input):
    return request.param and real_input


def test_a_click_presses_once_and_reports_what_changed(launch, route, backend):
    fixture, app = launch(*counter())
    result = app.find("Primary").click(input=route)
    assert fixture.events("press") == [{"event": "press", "id": "Primary"}]
    assert result.effect == "changed"
    assert "Count: 1" in names(result.changes.changed + result.changes.added)
    route = "app-targeted-event" if backend == "browser" else route
    assert result.input_backend.backend == (route or "ax-semantic")
    assert bool(fixture.events("pointer")) == (route is not None)
    assert result.input_backend.pointer_impact == ("moved" if route == "global-hid" else "none")


def test_a_checkbox_is_read_back(launch):
    fixture, app = launch(widget("checkbox", "Remember"))
    assert [app.find("Remember").click().effect for _ in range(2)] == ["confirmed"] * 2
    assert [event["checked"] for event in fixture.wait_for("toggle", count=2)] == [True, False]


def test_a_click_that_does_nothing_says_so(launch, route):
    fixture, app = launch(button("Inert"))
    assert app.find("Inert").click(input=route).effect == "none"
    assert len(fixture.events("press")) == 1


def test_a_keyword_is_a_whole_name_and_controls_outrank_text(launch):
    fixture, app = launch(button("Don't Save"), label("Save", id="heading"), button("Save…", id="save"))
    app.find("  save").click(timeout_ms=0)
    app.find("don't", contains=True).click(timeout_ms=0)
    assert [event["id"] for event in fixture.wait_for("press", count=2)] == ["save", "Don't Save"]


def test_within_and_nth_tell_twins_apart(launch):
    def order(number):
        return widget(
            "group", f"Line {number}", widgets=[label(f"Order {number}"), button("Ship", id=f"ship {number}")]
        )

    fixture, app = launch(label("Orders"), order(70), order(7), order(8))
    app.find("Ship", within="Order 7").click(timeout_ms=0)
    app.find("Ship", nth=3).click(timeout_ms=0)
    assert [event["id"] for event in fixture.wait_for("press", count=2)] == ["ship 7", "ship 8"]


def test_typing_is_exact_and_goes_in_at_the_caret(launch, route):
    fixture, app = launch(textbox("Other"), textbox("Name"))
    field = app.find("Name", role="textbox")
    assert field.type("héllo 鸭子 🦆", input=route).effect == "confirmed"
    assert field.type(" @{É}", input=route).effect == "confirmed"
    assert fixture.events("text")[-1] == {"event": "text", "id": "Name", "text": "héllo 鸭子 🦆 @{É}"}
    assert field.type("new", replace=True, submit=True, input=route, timeout_ms=0).effect == "confirmed"
    assert fixture.wait_for("submit") == [{"event": "submit", "id": "Name"}]
    assert fixture.events("text")[-1]["text"] == "new"
    assert {event["id"] for event in fixture.events("text")} == {"Name"}


def test_typing_keeps_the_text_that_a_field_had(launch, route):
    fixture, app = launch(textbox("Other"), textbox("Name", text="kept"))
    app.find("Name", role="textbox").type("!", input=route)
    assert fixture.events("text")[-1]["text"] in ("kept!", "!kept")


def test_lines_go_into_a_text_area_and_not_into_a_one_line_field(launch):
    fixture, app = launch(textbox("Name"), widget("textarea", "Notes"))
    with fails_with("INVALID_ACTION_INPUT"):
        app.find("Name", role="textbox").type("one\ntwo")
    assert fixture.events("text", "submit") == []
    app.find("Notes", role="textbox").type("one\r\ntwo\n")
    assert fixture.events("text")[-1]["text"] == "one\ntwo\n"


def test_text_that_a_field_does_not_take_is_a_failure_and_is_not_submitted(launch):
    fixture, app = launch(textbox("Code", max_length=3))
    with fails_with("VERIFICATION_FAILED", delivered="yes"):
        app.find("Code", role="textbox").type("12345")
    with fails_with("VERIFICATION_FAILED", delivered="yes"):
        app.find("Code", role="textbox").type("67890", replace=True, submit=True)
    assert fixture.events("submit") == []


def test_keys_and_text_go_to_the_named_app_and_not_the_one_in_front(launch):
    behind, app = launch(textbox("Name"), title="Behind")
    behind.send("focus", id="Name")
    front, _ = launch(textbox("Decoy"), title="Front")
    front.send("focus", id="Decoy")
    assert app.type("abc").effect == "confirmed"
    app.key("Ctrl+Shift+Y", timeout_ms=0)
    eventually(lambda: {"event": "key", "key": "ctrl+shift+y"} in behind.events())
    assert behind.events("text")[-1]["text"] == "abc"
    assert front.events() == []


def test_scrolling_moves_the_list_and_reports_the_new_rows(launch):
    fixture, app = launch(button("Top"), rows(100))
    result = app.find("Row 2").scroll("down", 3)
    assert fixture.wait_for("scroll")[-1]["top"] > 1
    assert result.effect == "changed"
    assert "Row 1" not in names(app.observe().elements)


def test_a_row_that_is_scrolled_away_is_brought_into_view_and_clicked(launch):
    fixture, app = launch(button("Top"), rows(100))
    assert app.find("Row 60").click().effect == "confirmed"
    assert {event["row"] for event in fixture.wait_for("select")} == {60}
    assert "Row 60" in names(app.observe().elements)


@pytest.mark.parametrize("delay_ms", [0, 200])
def test_a_dialog_is_reported_and_can_be_answered(launch, delay_ms):
    fixture, app = launch(button("Ask", opens=QUESTION, delay_ms=delay_ms))
    result = app.find("Ask").click()
    answer = named(result.changes.added, "Yes", "button")
    assert "Yes" in names(app.ref(answer.id).click().changes.removed)
    assert [event["event"] for event in fixture.events("open", "close")] == ["open", "close"]


def test_a_menu_item_is_pressed_once_its_menu_is_open(launch):
    fixture, app = launch(button("Top"), widget("menu", "Tools", items=[{"id": "tidy", "label": "Tidy Up"}]))
    with fails_with("ELEMENT_NOT_FOUND"):
        app.find("Tidy Up").click(timeout_ms=0)
    assert "Tidy Up" in names(app.find("Tools").click().changes.added)
    app.find("Tidy Up").click()
    assert fixture.wait_for("press") == [{"event": "press", "id": "tidy"}]
    assert "Tidy Up" not in names(app.observe().elements)


def test_a_change_between_calls_is_in_the_next_result(launch):
    fixture, app = launch(*counter(), label("Idle", id="state"))
    fixture.send("set", id="state", label="Finished")
    changes = app.find("Primary").click().changes
    assert "Finished" in names(changes.changed + changes.added)
