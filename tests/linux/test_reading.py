"""What each toolkit says in a way of its own."""

import os
import sys
import textwrap

import pytest

from tests.checks import eventually, named, names
from tests.fixtures.driver import SYSTEM_PYTHON
from tests.real_apps import CHROMIUM_FLAGS

GTK3 = """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window, box = Gtk.Window(default_width=400, default_height=300), Gtk.Box(orientation=1)
def scrolled(child):
    pane = Gtk.ScrolledWindow(vexpand=True)
    pane.add(child)
    return pane
{}
window.add(box)
window.show_all()
Gtk.main()
"""
GTK4 = """
import gi
gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk
box = Gtk.Box(orientation=1)
window = Gtk.Window(default_width=400, default_height=500, child=box)
{}
window.present()
GLib.MainLoop().run()
"""
QT = """
from PySide6 import QtWidgets as W
application = W.QApplication([])
{}
window.show()
application.exec()
"""
FORM = """<!doctype html><title>Form</title>
<select aria-label=Country><option>France<option selected>Peru</select>
<input type=date aria-label=Due value=2020-03-04 oninput="document.title = this.value">
<input type=date aria-label=Blank>
<div style="position: fixed; bottom: 0">Banner</div>
<div style="height: 3000px"></div><button>Bottom</button>
"""


@pytest.fixture
def said(tmp_path):
    """The file that a program's `say` writes."""
    (path := tmp_path / "said").touch()
    return path


@pytest.fixture
def run(computer, start, said):
    def run(frame, body):
        say = f"import pathlib\nsay = pathlib.Path({str(said)!r}).write_text"
        python = sys.executable if frame is QT else SYSTEM_PYTHON
        environ = {**os.environ, "GSK_RENDERER": "cairo", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        program = say + frame.format(textwrap.dedent(body))
        app = computer.app(pid=start(python, "-c", program, env=environ))
        eventually(lambda: len(app.observe().elements) > 1)
        return app

    return run


def codes(seen):
    return [gap.code for gap in seen.gaps]


def test_a_gtk3_widget_that_has_scrolled_away_is_reached_and_a_page_behind_stays_hidden(run, said):
    app = run(
        GTK3,
        """
        inside, book = Gtk.Box(orientation=1), Gtk.Notebook()
        for name in ("Front", "Behind"):
            book.append_page(Gtk.Button(label=name))
        inside.add(book)
        for number in range(60):
            inside.add(option := Gtk.CheckButton(label=f"Option {number}"))
            option.connect("toggled", lambda option: say(option.get_label()))
        box.add(scrolled(inside))
        """,
    )
    everything = app.observe(offscreen=True).elements
    assert "offscreen" in named(everything, "Option 50").states
    assert "hidden" in named(everything, "Behind").states
    app.find("Option 50").click()
    eventually(lambda: said.read_text() == "Option 50")


def test_a_control_is_scrolled_into_a_qt_scroll_area(run, said):
    app = run(
        QT,
        """
        window, inside = W.QScrollArea(), W.QWidget()
        layout = W.QVBoxLayout(inside)
        for number in range(60):
            layout.addWidget(option := W.QCheckBox(f"Option {number}"))
            option.clicked.connect(lambda _=None, option=option: say(option.text()))
        window.setWidget(inside)
        window.resize(300, 300)
        """,
    )
    assert codes(app.observe()) == ["OFFSCREEN"]
    app.find("Option 50").click()
    eventually(lambda: said.read_text() == "Option 50")


def test_icons_are_named_list_items(run, said):
    app = run(
        GTK3,
        """
        store = Gtk.ListStore(str)
        for number in range(300):
            store.append([f"Icon {number}"])
        view = Gtk.IconView(model=store, text_column=0)
        view.connect("selection-changed", lambda _: say(" ".join(map(str, view.get_selected_items()))))
        box.add(scrolled(view))
        """,
    )
    seen = app.observe()
    assert named(seen.elements, "Icon 1").role == "listitem"
    assert codes(seen) == ["OFFSCREEN"]
    for number in ("1", "250"):
        app.find(f"Icon {number}").click()
        eventually(lambda number=number: said.read_text() == number)


def test_a_narrow_first_cell_of_a_gtk3_tree_is_kept(run, said):
    app = run(
        GTK3,
        """
        store = Gtk.TreeStore(bool, str)
        store.append(store.append(None, [True, "Parent"]), [False, "Child"])
        view, toggle = Gtk.TreeView(model=store), Gtk.CellRendererToggle()
        toggle.connect("toggled", lambda _, path: say(path))
        view.append_column(Gtk.TreeViewColumn("On", toggle, active=0))
        view.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=1))
        box.add(view)
        """,
    )
    seen = app.observe()
    first, _ = [element for element in seen.elements if element.role == "cell"]
    assert {"collapsed", "checked"} <= set(first.states)
    assert codes(seen) == []
    app.ref(first.id).click()
    eventually(lambda: said.read_text() == "0")


def test_a_field_with_no_label_is_named_by_its_placeholder(run):
    app = run(GTK3, 'box.add(Gtk.Entry(placeholder_text="City"))')
    assert named(app.observe().elements, "City").role == "textbox"


def test_gtk4_controls_read_as_they_are_drawn(run):
    app = run(
        GTK4,
        """
        box.append(Gtk.ToggleButton(label="Bold", active=True))
        box.append(Gtk.Button.new_with_mnemonic("_Inform"))
        box.append(Gtk.Button(label="snake_case"))
        box.append(Gtk.DropDown.new_from_strings(["Red", "Green"]))
        box.append(book := Gtk.Notebook())
        for name in ("One", "Two"):
            book.append_page(Gtk.Label(label=f"Page {name}"), Gtk.Label(label=name))
        box.append(Gtk.ScrolledWindow(vexpand=True, child=Gtk.TreeView(model=Gtk.ListStore(str))))
        """,
    )
    seen = eventually(lambda: (seen := app.observe()) and "Page One" in names(seen.elements) and seen)
    assert "checked" in named(seen.elements, "Bold").states
    assert {"Inform", "snake_case"} <= set(names(e for e in seen.elements if e.role == "button"))
    assert names(e for e in seen.elements if e.role == "tab") == ["One", "Two"]
    assert not {"Tab", "Page Two"} & set(names(seen.elements))
    assert [e.value for e in seen.elements if e.role == "combobox"] == ["Red"]
    assert codes(seen) == ["OPAQUE_ELEMENT"]


def test_a_form_in_chromium(computer, start, tmp_path):
    (page := tmp_path / "form.html").write_text(FORM)
    flags = [*CHROMIUM_FLAGS, "--lang=en-US", f"--user-data-dir={tmp_path}/profile"]
    pid = start(
        "chromium", *flags, f"--app={page.as_uri()}", env={**os.environ, "ACCESSIBILITY_ENABLED": "1"}
    )
    app = computer.app(pid=pid)
    seen = eventually(lambda: (seen := app.observe()) and "Banner" in names(seen.elements) and seen, 40)
    assert named(seen.elements, "Country").value == "Peru"
    assert "Peru" not in names(seen.elements)
    assert codes(seen) == ["OFFSCREEN"]
    parts = [element for element in seen.elements if element.role == "spinbutton"]
    assert [part.value or "" for part in parts] == ["03", "04", "2020", "", "", ""]
    app.ref(parts[0].id).type("11")
    eventually(lambda: "2020-11-04" in [window.title for window in computer.windows() if window.pid == pid])


def test_open_makes_a_gtk2_app_readable(open_app, tmp_path):
    (folder := tmp_path / "files").mkdir()
    for number in range(200):
        (folder / f"letter{number:03}.txt").touch()
    app = open_app("pcmanfm", path=folder)
    eventually(lambda: "letter000.txt" in names(app.observe().elements))
    app.find("letter150.txt", role="listitem").click()
    # The status bar names what the app has selected.
    eventually(lambda: any("letter150" in e.name for e in app.observe().elements if e.role == "status"))
