"""The clipboard, judged by xclip and by real apps."""

import random
import subprocess
import sys

import pytest

from tests.checks import eventually, fails_with
from tests.conformance.widgets import textbox, widget
from tests.linux.keyboards import copy, launched, pasted, text_of

MANY_FORMS = """
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage
application, contents, image = QGuiApplication([]), QMimeData(), QImage(400, 400, QImage.Format_RGB32)
image.fill(0x336699)
contents.setText("plain é"), contents.setHtml("<b>rich</b>"), contents.setImageData(image)
application.clipboard().setMimeData(contents)
application.exec()
"""
ABOUT_THE_TRANSFER = {"TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "PIXMAP", "BITMAP"}


def all_forms():
    targets = set((pasted("TARGETS") or b"").decode().splitlines()) - ABOUT_THE_TRANSFER
    return {target: data for target in targets if (data := pasted(target)) is not None}


@pytest.fixture
def form(computer, tmp_path):
    with launched(computer, "gtk3", tmp_path, textbox("Name"), widget("password", "Secret")) as pair:
        yield pair


def paste_a_tab(form):
    fixture, app = form
    result = app.find("Name", role="textbox").type("a\tb", replace=True, input="global-hid")
    assert (result.effect, result.input_backend.method) == ("confirmed", "paste")
    assert text_of(fixture, "Name") == "a\tb"


def test_after_a_paste_the_clipboard_holds_all_that_it_held(form):
    with subprocess.Popen([sys.executable, "-c", MANY_FORMS]) as owner:
        try:
            eventually(lambda: pasted("text/html") == b"<b>rich</b>")
            before = all_forms()
            assert {"image/png", "image/bmp", "text/html", "UTF8_STRING"} <= set(before)
            paste_a_tab(form)
        finally:
            owner.kill()
    assert all_forms() == before

    copy(big := random.Random(1).randbytes(5_000_000), "image/png")
    paste_a_tab(form)
    assert all_forms() == {"image/png": big}


def test_an_empty_clipboard_is_empty_after_a_paste(form):
    with subprocess.Popen(["xclip", "-quiet", "-selection", "clipboard", __file__]) as owner:
        eventually(lambda: b"def all_forms" in (pasted() or b""))
        owner.kill()
    eventually(lambda: pasted("TARGETS") is None)
    paste_a_tab(form)
    assert pasted("TARGETS") is None


def test_a_password_is_never_pasted(form):
    fixture, app = form
    with fails_with("UNSUPPORTED"):
        app.find("Secret", role="textbox").type("a\tb", input="global-hid")
    assert fixture.events("text") == []


def test_what_is_written_outlives_the_writer_and_an_app_can_paste_it(cli, form):
    cli.data("clipboard", "write", "héllo 鸭子", "--no-daemon")
    assert pasted() == "héllo 鸭子".encode()
    cli.data("clipboard", "write", "from the daemon 🦆")
    cli.data("daemon", "stop")
    fixture, app = form
    app.find("Name", role="textbox").key("mod+v")
    eventually(lambda: text_of(fixture, "Name") == "from the daemon 🦆")


def test_what_another_app_copied_is_read_whole(computer, config_folder):
    (config_folder / "policy.yaml").write_text("disable: [{rule: blocked.clipboard.read}]")
    copy((text := "鸭子\r\n" * 300_000).encode())
    assert computer.clipboard.read() == text
    copy(b"\x89PNG", "image/png")
    assert computer.clipboard.read() is None
    computer.clipboard.write(text[:1_000_000])
    assert pasted().decode() == text[:1_000_000]
