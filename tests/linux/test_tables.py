"""Rows of real tables: read, and scrolled to."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.checks import eventually, fails_with
from tests.linux.conftest import end

TABLE_APP = Path(__file__).parents[1] / "fixtures/table_app.py"

PAGE = """<!doctype html><meta charset=utf-8><title>Shop</title>
<p>Some <a href=#>linked</a> and <b>bo</b>ld text
<h2>Prices</h2><table border=1>
<tr><th rowspan=2>Name<th colspan=2>Price<tr><th>Net<th>Gross
<tr><th>Apple<td><td rowspan=2>3<tr><th>Pear<td>2<tr><td colspan=2>Total<td>6</table>
<h2>Staff</h2><table border=1><tr><th>Name<th>Phone<th>Phone<tr><td>Ada<td>1<td>2</table>
<div role=list aria-label=Log id=view style="height:200px;overflow:auto;position:relative">
<div id=room style="height:1200px"></div></div>
<script>(view.onscroll = () => {
  const first = Math.floor(view.scrollTop / 20)
  room.innerHTML = ''
  for (let at = first; at < Math.min(60, Math.ceil(view.scrollTop / 20) + 10); at++) room.innerHTML +=
    `<div role=listitem style="position:absolute;top:${at * 20}px;height:20px">
     ${at > 20 && at < 29 ? 'Same' : 'Line ' + at}</div>`
})()</script>"""

SLOW_LIST = """<!doctype html><title>Slow</title>
<div role=list aria-label=Log id=view style="height:200px;overflow:auto;position:relative">
<div id=room style="height:400px"></div></div>
<script>let timer
function fill() {
  for (let at = Math.floor(view.scrollTop / 20); at * 20 < view.scrollTop + 200; at++) room.innerHTML +=
    `<div role=listitem style="position:absolute;top:${at * 20}px;height:20px">Line ${at}</div>`
}
view.onscroll = () => { room.innerHTML = ''; clearTimeout(timer); timer = setTimeout(fill, 900) }
fill()</script>"""


def titles(computer):
    return [window.title for window in computer.windows()]


@pytest.mark.parametrize("toolkit", ["gtk3", pytest.param("gtk4", marks=pytest.mark.long), "qt"])
def test_every_row_is_read_once_and_a_far_one_is_selected(computer, start, tmp_path, toolkit):
    rows = [[f"Item {n}", "" if n % 3 else "odd one", str(n)] for n in range(1, 421)]
    rows[180:260] = [["Same", "", "0"]] * 80
    (tmp_path / "rows.json").write_text(json.dumps([["Name", "Note", "Count"], *rows]))
    python = sys.executable if toolkit == "qt" else "/usr/bin/python3"
    environ = {**os.environ, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
    app = computer.app(pid=start(python, "-P", TABLE_APP, toolkit, "rows.json", env=environ))
    app.wait("Item 3", timeout_ms=30_000)
    assert "Name\tNote\tCount\nItem 1\t\t1\nItem 2\t\t2\nItem 3\todd one\t3\n" in app.text()
    assert app.extract(fields="count, name")[2] == {"count": "3", "name": "Item 3"}
    app.find("Item 400").click(timeout_ms=60_000)
    eventually(lambda: "Selected 400" in titles(computer))
    found = app.extract(all=True)
    assert ([list(record.values()) for record in found], found.gaps) == (rows, [])


def test_a_pages_tables_and_a_list_that_makes_rows_on_demand(in_chromium, tmp_path):
    (page := tmp_path / "shop.html").write_text(PAGE)
    app = in_chromium(page)
    app.wait("some linked and bold text", timeout_ms=40_000)
    assert app.extract("prices") == [
        {"Name": "Apple", "Price Net": "", "Price Gross": "3"},
        {"Name": "Pear", "Price Net": "2", "Price Gross": "3"},
        {"Name": "Total", "Price Net": "", "Price Gross": "6"},
    ]
    assert app.extract(fields="phone 2,phone") == [{"phone 2": "2", "phone": "1"}]
    with fails_with("AMBIGUOUS_ELEMENT") as caught:
        app.extract(fields="name")
    assert [table["labels"] for table in caught.value.details["candidates"]] == [["Prices"], ["Staff"]]
    found = app.extract("log", all=True)
    assert [record["text"] for record in found] == ["Same" if 20 < n < 29 else f"Line {n}" for n in range(60)]
    assert found.gaps == []


def test_a_list_that_is_empty_for_a_while_after_each_scroll_is_read_once(in_chromium, tmp_path):
    (page := tmp_path / "slow.html").write_text(SLOW_LIST)
    app = in_chromium(page)
    app.wait("Line 9", timeout_ms=40_000)
    found = app.extract("log", all=True)
    assert ([record["text"] for record in found], found.gaps) == ([f"Line {n}" for n in range(20)], [])


@pytest.mark.parametrize(
    "view", [pytest.param("ctrl+1", marks=pytest.mark.long), "ctrl+4"], ids=["icons", "list"]
)
def test_a_file_manager_selects_row_1500_of_2000(open_app, tmp_path, view):
    (folder := tmp_path / "many").mkdir()
    for number in range(1, 2001):
        (folder / f"file-{number:04}.txt").touch()
    app = open_app("pcmanfm", path=folder)
    app.wait("2000 items", timeout_ms=30_000)
    app.key(view)
    assert app.extract("visible files", fields="files")[0] == {"files": "file-0001.txt"}
    app.find("file-1500.txt").click(timeout_ms=60_000)
    app.wait('"file-1500.txt" (0 bytes)')  # Its commands follow the selection as late as its status bar does.
    app.key("f2")
    app.wait("new name")
    app.type("chosen", replace=True, submit=True)
    eventually((folder / "chosen").exists)
    assert not (folder / "file-1500.txt").exists()


def test_a_search_that_scrolled_is_one_command_and_is_replayed(cli, start, computer, tmp_path):
    (rows := tmp_path / "rows.json").write_text(
        json.dumps([["Name"], *([f"Item {n}"] for n in range(1, 301))])
    )
    command = ("/usr/bin/python3", TABLE_APP, "gtk4", rows)
    pid = start(*command)
    computer.app(pid=pid).wait("Item 1", timeout_ms=20_000)
    cli.data("click", "--pid", pid, "--keyword", "Item 260")
    last = cli.data("trace", "--last")
    kinds = [event["run"]["action"]["kind"] for event in last["events"] if event["kind"] == "run"]
    assert (kinds[0], set(kinds[1:])) == ("click", {"scroll"})
    end(pid)
    eventually(lambda: "Selected 260" not in titles(computer))
    start(*command)
    cli.data("trace", "replay", last["traceId"])
    eventually(lambda: "Selected 260" in titles(computer))
