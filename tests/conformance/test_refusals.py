"""Each way in which an action can be wrong has its own error, and sends nothing."""

from computer_use import ComputerUseError
from computer_use.protocol.requests import Click
from computer_use.runtime import rehearsal
from tests.browser.conftest import quit_browser
from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import QUESTION, button, label, rows, textbox


def ref_of(app, name):
    return app.ref(named(app.observe().elements, name).id)


def test_a_disabled_element(launch):
    fixture, app = launch(button("Go"), textbox("Name", enabled=False))
    ref = ref_of(app, "Go")
    fixture.send("set", id="Go", enabled=False)
    eventually(lambda: "disabled" in named(app.observe().elements, "Go").states)
    for attempt in (ref.click, app.find("Go").click, lambda: app.find("Name", role="textbox").type("x")):
        with fails_with("ELEMENT_DISABLED"):
            attempt()
    assert fixture.events() == []


def test_a_renamed_element(launch):
    fixture, app = launch(button("Keep"))
    ref = ref_of(app, "Keep")
    fixture.send("set", id="Keep", label="Discard")
    eventually(lambda: app.find("Discard").all())
    with fails_with("STALE_REF"):
        ref.click()
    assert fixture.events() == []


def test_a_removed_element_even_when_a_twin_takes_its_place(launch):
    fixture, app = launch(label("Top"), button("Go"))
    ref = ref_of(app, "Go")
    fixture.send("remove", id="Go")
    eventually(lambda: not app.find("Go").all())
    with fails_with("ELEMENT_NOT_FOUND"):
        app.find("Go").click(timeout_ms=0)
    fixture.send("add", widget=button("Go", id="twin"))
    eventually(lambda: app.find("Go").all())
    with fails_with("STALE_REF"):
        ref.click()
    assert fixture.events() == []


def test_a_recycled_row(launch):
    fixture, app = launch(label("Top"), rows(50))
    ref = ref_of(app, "Row 2")
    fixture.send("set_row", id="Items", row=2, text="Something else")
    eventually(lambda: app.find("Something else").all())
    with fails_with("STALE_REF"):
        ref.click()
    assert fixture.events() == []


def test_an_ambiguous_element(launch):
    fixture, app = launch(label("Top"), button("Open", id="first"), button("Open", id="second"))
    with fails_with("AMBIGUOUS_ELEMENT") as caught:
        app.find("Open").click()
    assert fixture.events() == []
    app.ref(caught.value.details["candidates"][1]["id"]).click(timeout_ms=0)
    assert fixture.wait_for("press") == [{"event": "press", "id": "second"}]


def test_a_near_miss_names_what_is_there(launch):
    fixture, app = launch(button("Save"))
    with fails_with("ELEMENT_NOT_FOUND") as caught:
        app.find("Sav").click(timeout_ms=0)
    assert 'button "Save"' in caught.value.message
    assert fixture.events() == []


def test_an_app_that_has_exited(launch, backend):
    fixture, app = launch(button("Go"))
    ref = ref_of(app, "Go")
    fixture.quit()
    if backend == "browser":  # It outlives its pages.
        quit_browser()
    for attempt in (ref.click, app.find("Go").click, app.observe):
        with fails_with("APP_EXITED"):
            attempt()


def test_an_app_that_is_stopped(launch, computer):
    fixture, app = launch(button("Go"))
    ref = ref_of(app, "Go")
    fixture.freeze()
    for attempt in (ref.click, lambda: app.key("Enter"), app.observe):
        with fails_with("APP_UNRESPONSIVE"):
            attempt()
    assert fixture.pid in [window.pid for window in computer.windows()]
    fixture.thaw()
    assert fixture.events() == []
    ref.click(timeout_ms=0)
    assert len(fixture.wait_for("press")) == 1


def test_a_dialog_that_the_caller_has_not_seen(launch):
    fixture, app = launch(button("Go"))
    fixture.send("open", scene=QUESTION)
    # Reads that the caller does not make do not count as showing it the dialog.
    eventually(lambda: shows_dialog(app))
    with fails_with("ELEMENT_OBSCURED") as caught:
        app.key("Enter")
    assert caught.value.details["dialog"]["name"] == "Question"
    assert fixture.events("key", "press") == []
    app.find("Yes").click()
    assert fixture.wait_for("press") == [{"event": "press", "id": "Yes"}]


def shows_dialog(app):
    try:
        return rehearsal.check(app._context(), Click.of(**app._fields, keyword="Yes"))
    except ComputerUseError:
        return False


def test_an_element_behind_a_dialog(launch, backend):
    fixture, app = launch(button("Go"))
    ref = ref_of(app, "Go")
    fixture.send("open", scene=QUESTION)
    eventually(lambda: "Yes" in names(app.observe().elements))
    # A browser takes what is behind a dialog out of the tree.
    with fails_with("STALE_REF" if backend == "chromium" else "ELEMENT_OBSCURED"):
        ref.click()
    assert fixture.events("press") == []


def test_a_point_outside_the_window(launch):
    fixture, app = launch(button("Go"))
    with fails_with("INVALID_ACTION_INPUT"):
        app.at(-500, -500).click()
    assert fixture.events() == []
