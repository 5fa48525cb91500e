"""Calc from the command line, judged by the file that it saves."""

from xml.etree import ElementTree

from tests.checks import eventually
from tests.real_apps import write_sheet

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def saved_cells(path):
    """The formula or text of each filled cell, by row and column from 1."""
    cells, row = {}, 1
    for line in ElementTree.parse(path).iter(f"{TABLE}table-row"):
        column = 1
        for cell in line:
            if text := cell.get(f"{TABLE}formula") or "".join(cell.itertext()).strip():
                cells[row, column] = text
            column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
        row += int(line.get(f"{TABLE}number-rows-repeated", 1))
    return cells


def test_any_cell_is_entered_and_read_back(computer, open_app, cli, tmp_path):
    rows = [["Item", "Q1"], *([f"Thing {n}", n] for n in range(1, 121))]
    path = write_sheet(tmp_path / "stock.fods", rows)
    app = open_app("LibreOffice Calc", path=path, timeout_ms=90_000)
    seen = app.observe(timeout_ms=20_000)
    assert ' A2="Thing 1"' in seen.text()
    for dialog in seen.windows[1:]:  # the tip of the day
        computer.app(window=dialog.id).key("Escape")
    calc = ["--window", seen.target.window_id]

    def enter(cell, text, *flags):
        return cli.data("type", *calc, "--keyword", cell, "--text", text, *flags)["result"]["effect"]

    everything = cli.data("extract", *calc, "--all", "--fields", "item,q1")["records"]
    assert everything == [{"item": item, "q1": str(count)} for item, count in rows[1:]]
    assert cli.data("extract", *calc, "--fields", "B")["records"][:2] == [{"B": "Q1"}, {"B": "1"}]

    entries = [("D1", "12\n1.50\n30"), ("D4", "=sum(D1:D3)"), ("A122", "it"), ("A4000", "far"), ("Q1", "q")]
    assert {enter(*entry) for entry in [*entries, ("AZ7", "a\t鸭子 🦆\nb\tc")]} == {"confirmed"}
    assert enter("A2", "Thing", "--replace", "--input", "global-hid") == "confirmed"
    assert cli.data("text", *calc, "--keyword", "D4")["visibleText"] == "43.5"
    assert cli.code("type", *calc, "--keyword", "E1", "--text", "007") == "VERIFICATION_FAILED"
    assert enter("E1", "", "--replace") == "confirmed"
    cli.data("click", *calc, "--keyword", "C900")
    cli.data("type", *calc, "--text", "here")

    before = path.read_text()
    cli.data("key", *calc, "mod+s")
    eventually(lambda: (now := path.read_text()) != before and now.rstrip().endswith("</office:document>"))
    untouched = {(r, c): str(cell) for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1)}
    assert saved_cells(path) == untouched | {
        (1, 4): "12",
        (2, 4): "1.5",
        (3, 4): "30",
        (4, 4): "of:=SUM([.D1:.D3])",
        (122, 1): "it",
        (4000, 1): "far",
        (1, 17): "q",
        (2, 1): "Thing",
        (900, 3): "here",
        (7, 52): "a",
        (7, 53): "鸭子 🦆",
        (8, 52): "b",
        (8, 53): "c",
    }

    second = open_app("LibreOffice Calc", path=write_sheet(tmp_path / "other.fods", [["Second"]]))
    assert second.find("A1").text() == "Second"
