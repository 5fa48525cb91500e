"""Both loops in real apps, judged by what the apps themselves record."""

import json
import signal
import subprocess
import sys
from pathlib import Path

from tests.agents.aiming import FINISHED, at, at_bounds, whole_trace
from tests.agents.servers import KEY, pick
from tests.checks import eventually
from tests.command import PROGRAM
from tests.conformance.widgets import button, counter, textbox
from tests.fixtures.driver import SYSTEM_PYTHON, FixtureApp
from tests.linux.test_guard import TERMINAL, recording_terminal
from tests.pictures import WITHHELD

EXAMPLES = Path(__file__).parents[2] / "examples"
START = ("agent", "start", "-o", "json", "-q")


def test_from_an_empty_desktop_it_opens_the_editor_and_types(cli, computer, server, ends_new_apps, tmp_path):
    eventually(lambda: not computer.windows())
    file, editor, steps = tmp_path / "hello.txt", computer.app("Mousepad"), []

    def once_asked_for_a_name(asked):
        if not steps:
            eventually(lambda: len(editor.observe().windows) > 1)
            steps.append("seen")
            return "wait()"
        return f"hotkey(key='ctrl a')\n\ntype(content='{file}\\n')"

    server.script = [
        "Thought: There is no editor yet.\nAction: open_app(app_name='Mousepad')",
        lambda asked: at_bounds(computer.windows()[0].bounds)(asked),
        "type(content='Hello World')\n\nhotkey(key='ctrl s')",
        *[once_asked_for_a_name] * 2,
        lambda _: eventually(file.exists) and FINISHED,
    ]
    done = cli.run(*START, "open the editor and type Hello World", env={"OPENAI_API_KEY": KEY})
    assert (done.returncode, done.stderr) == (0, b""), done.stdout
    assert eventually(file.read_text) == "Hello World"
    assert KEY.encode() not in Path(f"/proc/{computer.windows()[0].pid}/environ").read_bytes()


def test_a_terminal_is_blanked_and_gets_no_input(computer, see, server, start, tmp_path):
    _, received = recording_terminal(start, tmp_path, "xterm")
    bounds = eventually(lambda: next((it.bounds for it in computer.windows() if it.active), None))
    attempts = [
        at_bounds(bounds),
        "type(content='ls\\n')",
        "hotkey(key='enter')",
        "open_app(app_name='xterm')",
    ]
    result = see(computer, *attempts, at_bounds(bounds, "middle_click(point='{}')"))
    assert (result.status, "no effect" in result.summary, received.read_bytes()) == ("error", True, b"")
    assert [TERMINAL in asked.said for asked in server.asked[1:]] == [True] * 6
    box = (bounds.x, bounds.y, bounds.x + bounds.width, bounds.y + bounds.height)
    assert [color for _, color in server.asked[0].images[0].convert("RGB").crop(box).getcolors()] == [
        WITHHELD
    ]
    assert "action" not in [event["kind"] for event in whole_trace(computer.trace_path)]


def test_neither_loop_deletes_permanently(cli, computer, route, server, tmp_path):
    scene = {"title": "Bin", "widgets": [button("Delete permanently")]}
    with FixtureApp.launch("gtk3", scene, tmp_path) as fixture:
        app = computer.app(pid=fixture.pid)
        eventually(lambda: len(app.observe().elements) > 1)
        server.script = [at(app, "Delete permanently"), FINISHED]
        done = cli.run(*START, "Empty the bin")
        last = json.loads(done.stdout.splitlines()[-1])
        assert (done.returncode, last["status"], "approve" in last["summary"]) == (2, "call_user", True)
        for listed in ({}, {"click": "Delete permanently"}):
            result = route(computer, {"target": {"pid": fixture.pid}} | listed, pick("Delete"))
            assert result.checkpoint.reason == "no_authorized_actions"
        assert fixture.events("press", "pointer") == []


def test_ctrl_c_in_the_middle_of_input_leaves_nothing_held(computer, server, tmp_path):
    with FixtureApp.launch("gtk3", {"title": "Form", "widgets": [textbox("Name")]}, tmp_path) as fixture:
        app = computer.app(pid=fixture.pid)
        eventually(lambda: len(app.observe().elements) > 1)
        server.script = [at(app, "Name"), "press(key='shift')", "\n\n".join(["hotkey(key='a')"] * 50)]
        with subprocess.Popen([PROGRAM, *START, "Shout"], stdout=subprocess.PIPE) as process:
            try:
                eventually(lambda: fixture.events("text"), 60)
            finally:
                process.send_signal(signal.SIGINT)
            last = json.loads(process.communicate(timeout=60)[0].splitlines()[-1])
        assert (process.returncode, last["status"]) == (3, "user_stopped")
        assert Path(last["screenshotPath"]).exists()
        # Our own input would first release whatever was left down.
        subprocess.run(["xdotool", "key", "b"], check=True)
        typed = eventually(
            lambda: (text := fixture.events("text")[-1]["text"]).lower().endswith("b") and text
        )
        assert (set(typed[:-1]), typed[-1]) == ({"A"}, "b")


def test_the_router_fills_and_presses_and_a_false_complete_is_not_done(computer, route, tmp_path):
    scene = {"title": "Form", "widgets": [textbox("Search"), *counter()]}
    with FixtureApp.launch("qt", scene, tmp_path) as fixture:
        eventually(lambda: len(computer.app(pid=fixture.pid).observe().elements) > 1)
        success = [{"text": "Count: 1"}, {"element": {"keyword": "Search", "value": "鸭子"}}]
        task = {"target": {"pid": fixture.pid}, "fields": {"Search": "鸭子"}, "success": success}
        early = route(computer, task, pick("Search"), pick("complete", 1.0))
        assert (early.status, early.checkpoint.reason) == ("handoff", "completion_not_verified")
        assert route(computer, task, pick("Primary"), checkpoint=early.checkpoint).status == "done"
        assert (fixture.events("text")[-1]["text"], len(fixture.events("press"))) == ("鸭子", 1)


HANGS = """import gi, os, signal, sys
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
def hang(_):
    print("pressed", file=open(sys.argv[1], "a"), flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
window, button = Gtk.Window(title="Slow"), Gtk.Button(label="Send")
button.connect("clicked", hang)
window.add(button)
window.show_all()
Gtk.main()"""


def test_input_with_no_answer_is_never_sent_again(computer, route, start, tmp_path):
    pid, asked = start(SYSTEM_PYTHON, "-c", HANGS, tmp_path / "journal"), []
    eventually(lambda: len(computer.app(pid=pid).observe().elements) > 1)
    result = route(computer, {"target": {"pid": pid}}, pick("Send"), planner=asked.append)
    assert (result.status, result.checkpoint.reason, asked) == ("handoff", "input_outcome_unknown", [])
    assert (tmp_path / "journal").read_text() == "pressed\n"


def test_the_calculator_example_needs_no_key(computer, ends_new_apps):
    done = subprocess.run([sys.executable, EXAMPLES / "router/calculator.py"], capture_output=True, text=True)
    assert (done.returncode, "scripted" in done.stdout) == (0, True), done.stdout + done.stderr
    assert "72" in [element.value for element in computer.app("Calculator").observe().elements]


def test_the_search_example(cli, server):
    server.script = [pick("Main Input")]
    data = cli.data("agent", "route", "--fake", "--task", EXAMPLES / "router/search.yaml")
    assert (data["status"], data["stats"]["actions"]) == ("done", 1)
