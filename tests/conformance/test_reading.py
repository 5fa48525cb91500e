"""`text`, `wait` and `extract`."""

import threading

from tests.checks import fails_with
from tests.conformance.widgets import button, label, rows, textbox, widget


def test_text_gives_each_text_once_and_whole_but_no_password(launch):
    long = "word " * 600 + "the end"
    _, app = launch(
        label("First"),
        textbox("Name", text="Ada"),
        widget("password", "Secret", text="hunter2"),
        widget("textarea", "Notes", text=long),
        button("Finish"),
    )
    text = app.text()
    wanted = ["First", "Ada", long, "Finish"]
    assert [text.count(part) for part in wanted] == [1, 1, 1, 1]
    assert sorted(wanted, key=text.index) == wanted
    assert "hunter2" not in text
    assert app.find("Notes", role="textbox").text() == long
    assert app.find("Secret", role="textbox").text() == ""
    assert [element.name for element in app.wait("the end")] == ["Notes"]


def test_wait_follows_a_text_that_comes_and_goes(launch):
    fixture, app = launch(label("Working", id="status"))
    with fails_with("TIMEOUT"):
        app.wait("Done", timeout_ms=50)
    with fails_with("TIMEOUT"):
        app.find("Working").wait(gone=True, timeout_ms=50)
    change = threading.Timer(0.1, lambda: fixture.send("set", id="status", label="All done now"))
    change.start()
    assert [element.name for element in app.wait("DONE")] == ["All done now"]
    change.join()
    app.find("Working").wait(gone=True)
    app.batch(["wait for all done"])

    fixture.freeze()
    try:
        with fails_with("TIMEOUT"):
            app.wait("Anything", gone=True, timeout_ms=0)
    finally:
        fixture.thaw()
    fixture.quit()
    assert app.wait("done", gone=True) == []


def test_extract_gives_the_rows_in_view_or_all_of_them(launch):
    _, app = launch(button("Top"), rows(60))
    every = [{"rows": f"Row {number}"} for number in range(1, 61)]
    shown = app.extract("visible rows", fields="rows")
    assert 2 < len(shown) < 40
    assert shown == every[: len(shown)]
    assert [gap.code for gap in shown.gaps] == ["OFFSCREEN"]
    found = app.extract("rows", fields=["rows"], all=True)
    assert (found, found.gaps) == (every, [])
    with fails_with("INVALID_ACTION_INPUT") as caught:
        app.extract(fields="price")
    assert caught.value.details["missing"] == ["price"]
