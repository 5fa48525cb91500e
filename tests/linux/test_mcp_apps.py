"""The MCP server on real apps."""

import base64
import io
import json
import re
import sys

import pytest
from PIL import Image

from tests.checks import eventually
from tests.conformance.widgets import button
from tests.linux.conftest import end
from tests.linux.keyboards import CAPS_LOCK, input_state, key_symbols, keyboard, launched, text_of
from tests.linux.test_ownership import ENDLESS, NOTES
from tests.mcp_host import FAKE, in_process, listening, over_http, over_stdio, ref_in
from tests.pictures import WITHHELD

TEXT = "héllo 鸭子 🦆"
CONFINED = "blocked.confined"


@pytest.mark.parametrize("transport", [over_stdio, over_http])
def test_the_official_client_edits_and_saves_a_file(transport, tmp_path):
    (file := tmp_path / "note.txt").write_text("old")
    with transport("--app", "mousepad") as host:
        opened = host.text("open", app="Mousepad", path=str(file))
        pid = int(re.search(r"pid (\d+)", opened)[1])
        try:
            field = ref_in(opened, "textbox")
            assert "confirmed" in host.text("type", ref=field, text=TEXT, replace=True)
            host.text("select", app="Mousepad", command="menu", path="File > Save")
            eventually(lambda: file.read_text("utf-8") == TEXT)
        finally:
            end(pid)


def test_a_confined_server_has_no_route_to_another_app(computer, open_app, tmp_path):
    editor = open_app("mousepad")
    editor.window.resize(550, 300)
    editor.window.move(0, 40)
    with (
        launched(computer, "gtk3", tmp_path, button("Press"), NOTES, title="Private") as (other, app),
        in_process("Mousepad", fake=False) as host,
    ):
        app.window.move(600, 100)
        (window,) = (window for window in computer.windows() if window.pid == other.pid)
        x, y = window.bounds.x + window.bounds.width // 2, window.bounds.y + window.bounds.height // 2
        field = ref_in(host.text("observe", app="mousepad"), "textbox")
        for tool, arguments in [
            ("observe", {"pid": other.pid}),
            ("text", {"window": window.id}),
            ("find", {"windowTitle": "Private", "keyword": "Press"}),
            ("wait", {"pid": other.pid}),
            ("click", {"app": window.app, "keyword": "Press"}),
            ("screenshot", {"pid": other.pid}),
            ("window", {"pid": other.pid, "operation": "close"}),
            ("drag", {"ref": field, "toX": x, "toY": y}),
            ("open", {"app": "FeatherPad"}),
            ("batch", {"app": "mousepad", "steps": [{"key": {"pid": other.pid, "key": "a"}}]}),
            ("clipboard", {"operation": "write", "text": "a"}),
        ]:
            error = host.error(tool, **arguments)
            assert error["details"].get("ruleId") == CONFINED, (tool, error)
        assert host.error("click", app="mousepad", x=x, y=y)["details"]["delivered"] == "no"
        assert host.error("click", ref=app.observe().elements[-1].id)["code"] == "STALE_REF"
        assert host.error("observe", app="nothing")["details"]["running"] == ["Mousepad"]
        for listing in (host.text("list"), host.text("list", command="apps")):
            assert [("Mousepad" in line) for line in listing.splitlines()] == [True]
        words, picture = host.call("screenshot", maxSize=0, marks=True).content
        image = Image.open(io.BytesIO(base64.b64decode(picture.data))).convert("RGB")
        assert image.getpixel((x, y)) == WITHHELD != image.getpixel((200, 250))
        assert "Press" not in words.text
        assert other.events("click", "key", "text") == []


@pytest.mark.parametrize("ending", ["cancel", "disconnect"])
def test_typing_that_is_given_up_stops_and_leaves_no_key_down(computer, tmp_path, ending):
    with launched(computer, "gtk3", tmp_path, NOTES) as (fixture, _), keyboard(locks=CAPS_LOCK):
        before = input_state(), key_symbols()
        with over_stdio() as host:
            typing = host.begin("type", pid=fixture.pid, role="textbox", text=ENDLESS, input="global-hid")
            fixture.wait_for("text", count=20)
            if ending == "cancel":
                typing.cancel()
                host.text("list")  # It waits for the action before it.
                assert (input_state(), key_symbols()) == before
        eventually(lambda: (input_state(), key_symbols()) == before)
        assert len(text_of(fixture, "Notes")) < len(ENDLESS)


def test_a_server_that_was_given_no_display_says_what_to_configure(monkeypatch):
    monkeypatch.delenv("DISPLAY")
    with over_stdio() as host:
        assert "MCP configuration" in host.error("observe", **FAKE)["message"]


HOST = """
import subprocess, sys
from PySide6.QtWidgets import QApplication, QLabel
application = QApplication([])
(window := QLabel("An agent host")).show()
while not window.windowHandle().isExposed():
    application.processEvents()
subprocess.run([sys.executable, "-c", *sys.argv[1:]])
application.exec()
"""
AGENT = """
import json, os, pathlib, sys
from tests.mcp_host import ERAS, HttpServer
server = HttpServer(sys.argv[1], pathlib.Path(sys.argv[2]))
rules = []
for era in ERAS:
    with server.connect(mode=era) as host:
        rules.append(host.error("observe", pid=os.getppid())["details"]["ruleId"])
pathlib.Path(sys.argv[3]).write_text(json.dumps(rules) + "\\n")
"""


def test_over_http_the_app_that_a_client_runs_in_is_blocked_for_that_client(start, tmp_path, pytestconfig):
    output = tmp_path / "output.json"
    with listening() as server, server.connect() as stranger:
        stranger.text("list")
        command = (sys.executable, "-c", HOST, AGENT, server.url, server.token_file, output)
        pid = start(*command, cwd=pytestconfig.rootpath)
        eventually(lambda: output.exists() and output.read_text().endswith("\n"), 60)
        assert json.loads(output.read_text()) == ["blocked.agent.host"] * 2
        stranger.text("wait", pid=pid)
