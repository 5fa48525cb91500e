"""Whole tasks in an image editor, a word processor and a Java program, judged by the files that they save."""

import os
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.checks import eventually, fails_with

pytestmark = pytest.mark.long

SLOW = {"timeout_ms": 60_000}
NO_TIPS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item></oor:items>"""


def setting(name, text):
    path = Path(os.environ["XDG_CONFIG_HOME"], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_gimp_scales_an_image_and_exports_it_through_a_plug_in(computer, open_app, tmp_path):
    setting("GIMP/2.10/gimprc", "(check-updates no)")
    Image.new("RGB", (400, 300), "red").save(tmp_path / "big.png")
    open_app("GIMP", path=tmp_path / "big.png", timeout_ms=120_000)
    app, small = computer.app("GIMP"), tmp_path / "small.png"
    with fails_with("POLICY_BLOCKED"):
        app.menu("Filters > Script-Fu > Console", **SLOW)
    app.menu("Image > Scale Image", expect="Interpolation", **SLOW)
    app.find("Width").type("100", replace=True)
    app.find("Scale").click(expect="100x75", **SLOW)
    app.menu("File > Export As", expect="Save in folder", **SLOW)
    app.find("Name").type(str(small), replace=True, submit=True, expect="Compression level", **SLOW)
    app.find("Export").click()
    eventually(lambda: any("exported" in window.title for window in computer.windows()), 60)
    with Image.open(small) as image:
        assert image.convert("RGB").getcolors() == [(100 * 75, (255, 0, 0))]


def blocks(odt):
    with zipfile.ZipFile(odt) as archive:
        nodes = ElementTree.fromstring(archive.read("content.xml")).iter()
    named = ((node.tag.rpartition("}")[2], "".join(node.itertext())) for node in nodes)
    return [(tag, text) for tag, text in named if tag in ("h", "p")]


def test_writer_takes_paragraphs_a_heading_and_a_table_uncorrected(open_app, tmp_path):
    setting("libreoffice/4/user/registrymodifications.xcu", NO_TIPS)
    app, odt = open_app("Writer", timeout_ms=120_000), tmp_path / "letter.odt"
    app.wait(role="paragraph", **SLOW)
    assert app.type('résumé 鸭子 🦆\n\nteh "cat" -- sat\n').effect == "confirmed"
    app.menu("Table > Insert Table", expect="Columns", **SLOW)
    app.find("Insert", role="button").click(expect="B2", **SLOW)
    for text in ("one", " two"):
        assert app.find("B1").type(text).effect == "confirmed"
    app.find("A2").type("old")
    app.find("A2").type("new", replace=True)
    app.find("résumé", contains=True).click()
    app.find("Paragraph Style").select("Heading 1")
    eventually(lambda: app.find(role="heading").all())
    assert app.find(role="heading").text() == "résumé 鸭子 🦆"
    app.menu("Edit > Find and Replace", expect="Replace All", **SLOW)
    app.find("Find").type("cat")
    app.find("Replace").type("chien 🐕")
    app.find("Replace All").click(expect="replaced", **SLOW)
    app.find("Close", role="button").click()
    app.key("mod+s", expect="Save with password", **SLOW)
    app.find("Name", role="textbox").type(str(odt), replace=True, submit=True, expect="letter.odt - ", **SLOW)
    eventually(lambda: zipfile.is_zipfile(odt))
    paragraphs = ["", 'teh "chien 🐕" -- sat', "", "one two", "new", "", ""]
    assert blocks(odt) == [("h", "résumé 鸭子 🦆"), *(("p", text) for text in paragraphs)]


def test_jedit_is_read_typed_into_and_searched(computer, open_app, tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", f"-Duser.home={tmp_path}")
    (tmp_path / ".jedit").mkdir()
    (tmp_path / ".jedit/properties").write_text("firstTime=false\ntip.show=false\nbuffer.encoding=UTF-8\n")
    (note := tmp_path / "note.txt").write_text("alpha beta\n")
    open_app("jEdit", path=note, timeout_ms=120_000)
    app = computer.app("jEdit")
    app.wait("Utilities", **SLOW)
    assert "OPAQUE_ELEMENT" in [gap.code for gap in app.observe(**SLOW).gaps]
    with fails_with("POLICY_BLOCKED"):
        app.menu("Utilities > BeanShell > Evaluate BeanShell Expression")
    app.type("héllo 🦆 ")
    app.menu("Search > Find", expect="Replace All", **SLOW)
    app.find("Search for").type("beta", replace=True)
    assert app.find("Replace with").type("鸭子 🐕", replace=True).effect == "confirmed"
    app.find("Replace All").click()
    app.find("Close", role="button").click()
    app.menu("File > Save")
    eventually(lambda: note.exists() and note.read_text() == "héllo 🦆 alpha 鸭子 🐕\n", 60)


def test_swing_s_controls_get_what_was_meant_and_its_shortcuts_are_guarded(computer, open_app):
    source = Path(__file__).parents[1] / "fixtures/SwingForm.java"
    entry = Path(os.environ["XDG_DATA_HOME"], "applications/SwingForm.desktop")
    entry.parent.mkdir(parents=True, exist_ok=True)
    entry.write_text(f"[Desktop Entry]\nType=Application\nName=Swing Form\nExec=java '{source}'\n")
    app = open_app("Swing Form", timeout_ms=120_000)
    app.wait("Report", **SLOW)
    with fails_with("CONFIRMATION_REQUIRED"):
        app.key("ctrl+k")
    app.find("Colour").select("Blue")
    app.find("Order 70").click()
    app.find("Items", role="tab").select()
    app.find("Item 40").click()
    app.find("Count").type("7", replace=True)
    app.find("Report").click()
    eventually(lambda: [window.title for window in computer.windows()] == ["Blue 7 70 Item 40"])
    app.menu("File > Archive")
    eventually(lambda: [window.title for window in computer.windows()] == ["Archive"])
