"""Replays, judged by the journal of the app that they are replayed on, or by the file that it saves."""

import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from computer_use import Computer, read_trace, verify_trace
from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import QUESTION, button, counter, label, rows, textbox, widget
from tests.fixtures.driver import FixtureApp
from tests.fixtures.scripted import ScriptedApp

APP = ["--app", "Fake Target App", "--fake"]
COUNT = label("Count: 0", id="count")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux apps")


@pytest.fixture
def replaying():
    """A second fake desktop, whose pids, windows and refs are not the first's."""
    with Computer(fake=True) as computer:
        ScriptedApp(computer, {"title": "Shop", "widgets": [button("Primary")]}, name="Bystander")
        yield computer


def shop(computer, *widgets):
    fixture = ScriptedApp(computer, {"title": "Shop", "widgets": list(widgets)})
    return fixture, computer.app(pid=fixture.pid)


def centre(element):
    return element.bounds.x + element.bounds.width // 2, element.bounds.y + element.bounds.height // 2


def pressed(fixture):
    return [event["id"] for event in fixture.events("press")]


def person(name):
    return widget("group", name, widgets=[button("Remind", id=name + "!", counts="count")])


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


def twins(*people):
    return [
        part for name in people for part in (label(name), button("Remind", id=name + "!", counts="count"))
    ]


@pytest.mark.parametrize(
    ("then", "now", "outcome"),
    [
        (twins("Ada", "Bo"), twins("Bo", "Cy", "Ada"), ["Ada!"]),
        (twins("Ada", "Bo"), twins("Bo"), "ELEMENT_NOT_FOUND"),
        ([person("Ada")], [person("Bo")], "ELEMENT_NOT_FOUND"),
        (twins("Ada"), twins("Ada", "Bo"), "AMBIGUOUS_ELEMENT"),
        ([*twins("Ada"), button("Remind")], twins("Ada"), "AMBIGUOUS_ELEMENT"),
    ],
)
def test_a_twin_is_never_pressed_in_its_place(fake, replaying, then, now, outcome):
    _, app = shop(fake, *then, COUNT)
    app.ref(app.find("Remind", role="button").all()[0].id).click()
    again, _ = shop(replaying, *now, COUNT)
    if isinstance(outcome, str):
        with fails_with(outcome):
            replaying.replay(fake.trace_path, timeout_ms=0)
    else:
        replaying.replay(fake.trace_path)
    assert pressed(again) == ([] if isinstance(outcome, str) else outcome)


@pytest.mark.parametrize(
    ("second", "code", "why", "presses"),
    [
        (button("Other"), "ELEMENT_NOT_FOUND", "no button 'Next'", ["Primary"]),
        (button("Next"), "VERIFICATION_FAILED", "had no effect", ["Primary", "Next"]),
        (button("Next", enabled=False), "ELEMENT_DISABLED", "Next", ["Primary"]),
    ],
)
def test_it_stops_at_the_first_divergence_and_says_why(fake, replaying, second, code, why, presses):
    _, app = shop(fake, *counter(), button("Next", counts="count"))
    for name in ("Primary", "Next", "Primary"):
        app.find(name).click()
    again, _ = shop(replaying, *counter(), second)
    with fails_with(code, delivered="yes") as caught:
        replaying.replay(fake.trace_path, timeout_ms=50)
    assert (caught.value.details["step"], pressed(again)) == (2, presses)
    assert why in caught.value.message
    assert read_trace(replaying.trace_path)[0].error.code == code
    replaying.replay(fake.trace_path, first=3)
    assert pressed(again) == [*presses, "Primary"]


def test_a_dialog_that_was_not_recorded_is_not_answered(fake, replaying):
    shop(fake, textbox("Note"))[1].key("Enter", timeout_ms=0)
    again, _ = shop(replaying, textbox("Note"))
    again.send("open", scene=QUESTION)
    with fails_with("ELEMENT_OBSCURED"):
        replaying.replay(fake.trace_path, timeout_ms=0)
    assert not again.events("press", "key", "close")


def test_a_box_that_is_checked_already_is_not_turned_over(fake, replaying):
    shop(fake, widget("checkbox", "Agree"))[1].find("Agree").click()
    again, _ = shop(replaying, widget("checkbox", "Agree", checked=True))
    with fails_with("VERIFICATION_FAILED"):
        replaying.replay(fake.trace_path)
    assert not again.events("toggle")


def test_two_windows_that_could_be_the_one_are_not_chosen_between(fake, replaying):
    shop(fake, *counter())[1].find("Primary").click()
    candidates = [shop(replaying, *counter())[0] for _ in range(2)]
    with fails_with("AMBIGUOUS_TARGET"):
        replaying.replay(fake.trace_path)
    assert [pressed(fixture) for fixture in candidates] == [[], []]


def test_masked_text_comes_from_the_environment_or_nothing_is_done(fake, replaying, monkeypatch):
    widgets = [*counter(), widget("password", "Pin")]
    _, app = shop(fake, *widgets)
    app.find("Primary").click()
    app.find("Pin").type("canary")
    app.find("Pin").key("7")
    again, _ = shop(replaying, *widgets)
    with fails_with("INVALID_ACTION_INPUT") as caught:
        replaying.replay(fake.trace_path)
    assert caught.value.details["missing"] == ["COMPUTER_USE_SECRET_STEP_2", "COMPUTER_USE_SECRET_STEP_3"]
    assert not again.events("press", "text")
    monkeypatch.setenv("COMPUTER_USE_SECRET_STEP_2", "parrot")
    monkeypatch.setenv("COMPUTER_USE_SECRET_STEP_3", "§")
    done = replaying.replay(fake.trace_path)
    assert again.events("text")[-1]["text"] == "parrot§"
    written = done.model_dump_json() + replaying.trace_path.read_text("utf-8")
    assert "parrot" not in written
    assert "§" not in written


def test_policy_judges_a_replay(fake, replaying, config_folder):
    shop(fake, *counter())[1].find("Primary").click()
    again, _ = shop(replaying, *counter())
    for effect, code in (("block", "POLICY_BLOCKED"), ("confirm", "CONFIRMATION_REQUIRED")):
        (config_folder / "policy.yaml").write_text(f"rules: [{{id: mine, effect: {effect}, name: Primary}}]")
        with fails_with(code) as caught:
            replaying.replay(fake.trace_path)
        assert (caught.value.details["ruleId"], caught.value.data["status"]) == ("mine", "blocked")
    assert pressed(again) == []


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


def test_a_trace_that_was_edited_is_not_replayed(fake):
    fixture, app = shop(fake, *counter(), button("Pay"))
    app.find("Primary").click()
    fake.trace_path.write_bytes(fake.trace_path.read_bytes().replace(b"Primary", b"Pay"))
    with fails_with("TRACE_CORRUPT", delivered=None):
        fake.replay(fake.trace_path)
    assert pressed(fixture) == ["Primary"]


def rearrange(computer, pid, size=None):
    def window():
        return next(window for window in computer.windows() if window.pid == pid)

    before = window().bounds
    resize = ["windowsize", str(window().id), *map(str, size)] if size else []
    subprocess.run(["xdotool", "windowmove", str(window().id), "33", "57", *resize], check=True)
    eventually(lambda: (now := window().bounds).x != before.x and (not size or now.width != before.width))


def end(computer, pid):
    with suppress(psutil.NoSuchProcess):
        psutil.Process(pid).kill()
    eventually(lambda: pid not in [window.pid for window in computer.windows()])


@linux_only
def test_an_editor_that_was_restarted_moved_and_resized_saves_the_same_file(
    computer, tmp_path, config_folder
):
    file = tmp_path / "note.txt"
    # It would offer to restore the session of the one that is killed.
    with (config_folder.parent / "glib-2.0/settings/keyfile").open("a") as settings:
        settings.write("[org/xfce/mousepad/preferences/file]\nsession-restore='never'\n")
    app = computer.open("Mousepad")
    try:
        page = eventually(lambda: app.find(role="textbox").all())[0]
        app.at(*centre(page)).click()
        app.type("héllo 鸭子")
        app.at(*centre(named(app.observe().elements, "File"))).click(timeout_ms=10_000)
        app.ref(app.find("Save As", role="menuitem").all()[0].id).click(timeout_ms=10_000)
        app.find("Name", role="textbox").type(str(file), replace=True)
        app.find("Save", role="button").click(timeout_ms=10_000)
        saved = eventually(lambda: file.exists() and file.read_bytes())
    finally:
        end(computer, app._fields["pid"])
    file.unlink()
    with Computer() as later:
        pid = later.open("Mousepad")._fields["pid"]
        try:
            rearrange(later, pid, (900, 380))
            later.replay(computer.trace_path, timeout_ms=20_000)
            eventually(lambda: file.exists() and file.read_bytes() == saved == "héllo 鸭子".encode())
        finally:
            end(later, pid)


@linux_only
def test_a_point_on_a_canvas_moves_with_its_window_and_is_refused_after_a_resize(computer, tmp_path, request):
    log = tmp_path / "log"
    with subprocess.Popen(["wish", request.path.parent / "fixtures/canvas.tcl", log]) as drawn:
        try:
            window = eventually(lambda: [it for it in computer.windows() if it.title == "Drawn"])[0]
            computer.app(window=window.id).at(window.bounds.x + 100, window.bounds.y + 120).click()
            eventually(log.read_text)
            with Computer() as later:
                rearrange(later, window.pid)
                later.replay(computer.trace_path)
                eventually(lambda: log.read_text() == "Launch rocket\n" * 2)
                subprocess.run(["xdotool", "windowsize", str(window.id), "500", "300"], check=True)
                eventually(lambda: 500 in [it.bounds.width for it in later.windows()])
                with fails_with("ELEMENT_NOT_FOUND") as caught:
                    later.replay(computer.trace_path, timeout_ms=0)
            assert "resized" in caught.value.message
            assert log.read_text() == "Launch rocket\n" * 2
        finally:
            drawn.kill()


@linux_only
@pytest.mark.parametrize(
    "toolkit",
    ["qt", pytest.param("gtk3", marks=pytest.mark.long), pytest.param("chromium", marks=pytest.mark.long)],
)
def test_rows_and_dialogs_are_found_again_in_a_restarted_app(computer, tmp_path, toolkit):
    widgets = [button("Ask", opens=QUESTION), person("Ada"), person("Bo"), COUNT, rows(100)]
    with FixtureApp.launch(toolkit, {"title": "Shop", "widgets": widgets}, tmp_path) as recorded:
        app = computer.app(pid=recorded.pid)
        eventually(lambda: "Ask" in names(app.observe(timeout_ms=20_000).elements))
        app.ref(app.find("Remind", role="button").all()[1].id).click(timeout_ms=10_000)
        app.at(*centre(named(app.observe().elements, "Row 2"))).click(timeout_ms=10_000)
        for name in ("Row 70", "Ask", "Yes"):
            app.find(name).click(timeout_ms=10_000)
        journal = recorded.events("press", "select")
    with FixtureApp.launch(toolkit, {"title": "Shop 2", "widgets": widgets[::-1]}, tmp_path) as again:
        rearrange(computer, again.pid, (700, 560))
        computer.replay(computer.trace_path, timeout_ms=20_000)
        assert again.events("press", "select") == journal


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
