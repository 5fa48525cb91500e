"""Each kind of step is done again, judged by the journal of the app that it is replayed on."""

from computer_use import read_trace, verify_trace
from tests.checks import fails_with, named
from tests.conformance.widgets import QUESTION, button, counter, label, rows, textbox, widget
from tests.replay.shop import COUNT, centre, person, pressed, shop

APP = ["--app", "Fake Target App", "--fake"]


def test_refs_points_and_keywords_find_their_elements_in_another_layout(fake, replaying):
    widgets = [person("Ada"), person("Bo"), COUNT, textbox("Note"), rows(200)]
    recorded, app = shop(fake, *widgets)
    ada, bo = (element for element in app.observe().elements if element.name == "Remind")
    app.ref(bo.id).click()
    app.at(*centre(ada)).click()
    with fails_with("ELEMENT_NOT_FOUND"):
        app.find("Nothing").click(timeout_ms=0)
    app.find("Remind", within="Bo").click()
    app.find("Note").click(timeout_ms=0)
    app.type("héllo")
    app.find("Row 150").click()

    again, _ = shop(replaying, label("News"), person("Cy"), *reversed(widgets))
    done = replaying.replay(fake.trace_path)
    assert [step.step for step in done.steps] == [2, 3, 5, 6, 7, 8]
    assert again.events("press", "text", "select") == recorded.events("press", "text", "select")
    assert pressed(again) == ["Bo!", "Ada!", "Bo!"]
    assert verify_trace(done.trace_id).unknown_steps == []


def test_the_command_replays_into_a_trace_of_its_own(cli):
    source = cli.data("click", *APP, "--keyword", "Primary")["traceId"]
    assert cli.code("trace", "replay", "--last") == "INVALID_RUN_MODE"
    assert cli.code("trace", "replay", "--last", "--fake", "--to", "2") == "INVALID_ACTION_INPUT"
    assert cli.data("trace", "replay", source, "--fake", "--dry-run")["steps"] == [
        {"step": 1, "kind": "click"}
    ]
    for _ in range(2):
        done = cli.data("trace", "replay", "--last", "--fake")
        assert source in done["sourcePath"]
    assert len(cli.data("trace", "show", source)["steps"]) == 1
    assert cli.data("find", *APP, "Count")["elements"][0]["name"] == "Count: 3"


def test_menus_options_boxes_and_named_secrets_are_replayed(fake, replaying, monkeypatch):
    monkeypatch.setenv("COMPUTER_USE_SECRET_PIN", "canary")
    sizes = widget(
        "combo", "Size", text="Small", items=[{"id": it, "label": it} for it in ("Small", "Large")]
    )
    menu = widget("menu", "File", items=[{"id": "Print", "label": "Print", "counts": "count"}])
    widgets = [sizes, widget("checkbox", "Gift"), widget("password", "Pin"), COUNT]
    recorded, app = shop(fake, menu, *widgets)
    app.menu("File > Print")
    app.ref(named(app.observe().elements, "Size").id).select("Large")
    app.at(*centre(named(app.observe().elements, "Size"))).select("Small")
    app.find("Size").select("Large")
    app.find("Gift").check()
    app.find("Pin").type(secret="PIN")
    again, _ = shop(replaying, menu, *reversed(widgets))
    monkeypatch.delenv("COMPUTER_USE_SECRET_PIN")
    with fails_with("INVALID_ACTION_INPUT") as caught:
        replaying.replay(fake.trace_path)
    assert caught.value.details["missing"] == ["COMPUTER_USE_SECRET_PIN"]
    monkeypatch.setenv("COMPUTER_USE_SECRET_PIN", "canary")
    replaying.replay(fake.trace_path)
    kinds = ("press", "select", "toggle", "text")
    assert again.events(*kinds) == recorded.events(*kinds)
    assert again.events("text")[-1]["text"] == "canary"
    assert "canary" not in replaying.trace_path.read_text("utf-8")


def test_both_ends_of_a_drag_are_found_again(fake, replaying):
    widgets = [label("Parcel"), label("Shelf"), label("Van")]
    _, app = shop(fake, *widgets)
    seen = app.observe().elements
    x, y = centre(named(seen, "Van"))
    app.find("Parcel").drag(to_ref=named(seen, "Shelf").id, timeout_ms=0)
    app.find("Shelf").drag(to_x=x, to_y=y, timeout_ms=0)
    _, app = shop(replaying, label("News"), *reversed(widgets))
    replaying.replay(fake.trace_path)
    seen = app.observe().elements
    drags = [step.intents[-1] for step in read_trace(replaying.trace_path) if step.kind == "drag"]
    for drag, (start, end) in zip(drags, [("Parcel", "Shelf"), ("Shelf", "Van")], strict=True):
        assert drag.element.name == start
        assert named(seen, end).bounds.holds(drag.destination.point.x, drag.destination.point.y)


def test_waits_are_replayed_and_looks_are_not(fake, replaying):
    widgets = [button("Ask", opens=QUESTION), *counter()]
    _, app = shop(fake, *widgets)
    app.find("Ask").click()
    (yes,) = app.find("Yes").wait()
    app.text()
    app.ref(yes.id).click()
    app.ref(yes.id).wait(gone=True)
    app.find("Count: 0").wait(timeout_ms=0)
    again, _ = shop(replaying, *widgets)
    done = replaying.replay(fake.trace_path)
    assert [step.kind for step in done.steps] == ["click", "wait", "click", "wait", "wait"]
    assert pressed(again) == ["Ask", "Yes"]
    again.send("set", id="count", label="Count: 9")
    with fails_with("TIMEOUT"):
        replaying.replay(fake.trace_path, first=6)


def test_window_and_clipboard_steps_are_replayed(fake, replaying, monkeypatch):
    _, app = shop(fake, textbox("Note"))
    app.batch(
        [
            {"window": {"operation": "move", "x": 70, "y": 90}},
            {"clipboard": {"operation": "write", "text": "first"}},
            {"key": {"keyword": "Note", "key": "mod+v"}},
        ]
    )
    again, _ = shop(replaying, textbox("Note"))
    monkeypatch.setenv("COMPUTER_USE_SECRET_STEP_2", "second")
    replaying.replay(fake.trace_path)
    (moved,) = [window.bounds for window in replaying.windows() if window.pid == again.pid]
    assert (moved.x, moved.y, again.events("text")[-1]["text"]) == (70, 90, "second")
