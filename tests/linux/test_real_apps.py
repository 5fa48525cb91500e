"""The main job in real apps, judged by the files that they save."""

import pytest

from computer_use.protocol.requests import Find
from tests.checks import eventually, fails_with, named, names
from tests.real_apps import orders_page, write_sheet

TEXT = "héllo 鸭子 🦆"


def test_calculator_multiplies(open_app):
    app = open_app("Calculator")
    for key in "8×9=":
        assert app.find(key, role="button").click().effect == "changed"
    # It works the answer out in another thread.
    eventually(lambda: "72" in [element.value for element in app.observe().elements])


@pytest.mark.parametrize(("editor", "field"), [("Mousepad", "Name"), ("FeatherPad", "File name")])
def test_an_editor_saves_exact_text_through_its_dialog(open_app, tmp_path, editor, field):
    app, file = open_app(editor), tmp_path / "note.txt"
    assert app.type(TEXT).effect == "confirmed"
    app.find("File", role="menuitem").click()
    opened = app.find("Save As", role="menuitem").click(timeout_ms=10_000)
    assert "dialog" in [element.role for element in opened.changes.added]
    app.find(field, role="textbox").type(str(file), replace=True, submit=True)
    eventually(lambda: file.exists() and file.read_bytes().rstrip(b"\n") == TEXT.encode())


def test_open_gives_a_file_to_an_editor_that_is_running(open_app, tmp_path):
    first, second = tmp_path / "first.txt", tmp_path / "second file.txt"
    first.write_text("one")
    second.write_text("two")
    open_app("mousepad", path=first)
    app = open_app("mousepad", path=second)
    app.find(role="textbox").type("2", replace=True)
    app.key("mod+s")
    eventually(lambda: second.read_text() == "2")
    assert first.read_text() == "one"


def marked(app):
    cells = (element for element in app.observe(fresh=True).elements if element.role == "cell")
    return {cell.name: marks for cell in cells if (marks := [s for s in cell.states if s != "editable"])}


def test_calc_shows_its_visible_cells_and_takes_a_click_on_the_right_one(computer, open_app, tmp_path):
    sheet = write_sheet(
        tmp_path / "stock.fods", [["Item", "Count"], ["鸭子", 12], ["Goose", 30, "two</text:p><text:p>lines"]]
    )
    app = open_app("LibreOffice Calc", path=sheet, timeout_ms=90_000)
    seen = eventually(
        lambda: (seen := app.observe(timeout_ms=20_000)) and "A1" in names(seen.elements) and seen, 60
    )
    for dialog in seen.windows[1:]:  # the tip of the day
        computer.app(window=dialog.id).key("Escape")
    cells = {element.name: element for element in seen.elements if element.role == "cell"}
    assert [cells[name].value for name in ("A1", "A2", "B3", "D9")] == ["Item", "鸭子", "30", ""]
    assert ' A2="鸭子" B2="12"\n' in seen.text()
    assert named(seen.elements, "Add", "button").bounds.y > cells["A30"].bounds.y
    assert cells["C3"].value.split() == ["two", "lines"]
    assert 100 < len(cells) < 2000
    assert any(gap.code == "OFFSCREEN" and "more rows" in gap.message for gap in seen.gaps)

    app.find("C5").click()
    assert "C5" in [element.value for element in app.observe().elements if element.role == "textbox"]
    assert marked(app) == marked(app) == {"C5": ["focused"]}
    app.key("shift+right")
    assert marked(app) == {"C5": ["focused", "selected"], "D5": ["selected"]}
    app.find("B4").type("=B2+B3", submit=True)
    app.key("mod+s")
    eventually(lambda: 'table:formula="of:=[.B2]+[.B3]"' in sheet.read_text())
    assert named(app.observe().elements, "B4").value == "42"
    with fails_with("TIMEOUT"):  # a sheet is too big to search, which is not the same as "not found"
        app.find("No such thing").click(timeout_ms=0)


def test_a_file_list_of_2000_rows_shows_the_visible_ones_and_says_that_there_are_more(open_app, tmp_path):
    folder = tmp_path / "many"
    folder.mkdir()
    for number in range(2000):
        (folder / f"file-{number:04}.txt").write_text(f"This is {number}.")
    app = open_app("Mousepad", path=folder / "file-0000.txt")
    app.key("mod+o", timeout_ms=10_000)
    seen = eventually(lambda: (seen := app.observe()) and "file-0003.txt" in names(seen.elements) and seen)
    shown = [name for name in names(seen.elements) if name.startswith("file-0") and len(name) == 13]
    assert 5 < len(shown) < 60
    assert any(gap.code == "OFFSCREEN" and "more rows" in gap.message for gap in seen.gaps)
    app.find("file-1500.txt").click(count=2, timeout_ms=10_000)
    eventually(lambda: "This is 1500." in [element.value for element in app.observe().elements])


def test_a_button_far_down_a_page_is_found_and_pressed(computer, in_chromium, tmp_path):
    page = orders_page(tmp_path / "orders.html", 1000)
    app = in_chromium(page)
    seen = eventually(
        lambda: (seen := app.observe(timeout_ms=20_000)) and "Ship 3" in names(seen.elements) and seen, 40
    )
    assert "Ship 700" not in names(seen.elements)
    assert any("more rows" in gap.message for gap in seen.gaps)
    view = computer._desktop.adapter.view(seen.target.pid, seen.target.window_id, [], 20_000)
    # The first rows show while the rest of the page is still loading.
    eventually(lambda: len(view.observe(offscreen=True)) > 5000, 40)
    assert 0 < len(view.search(Find.of(keyword="Ship 700"))) < 200
    app.find("Ship 700", role="button").click(timeout_ms=20_000)
    # The page puts what was pressed in its title, which reaches us through X and not through the tree.
    eventually(lambda: any(window.title.startswith("Shipped 700 ") for window in computer.windows()))
