"""A Tk canvas has no tree at all. What was clicked is judged by its own log."""

import subprocess
from pathlib import Path

import pytest
from PIL import Image

from computer_use.adapters.ocr import changes
from computer_use.runtime.ocr import read_drawn
from tests.checks import eventually, fails_with, names

CANVAS = Path(__file__).parents[1] / "fixtures" / "canvas.tcl"
LABELS = ["File", "Edit", "View", "Help", "Launch rocket", "Abort mission", "total due 42.50", "Ready"]


@pytest.fixture
def canvas(start, computer, tmp_path):
    """Its window, and what gives the labels that have been clicked."""
    log = tmp_path / "clicked"
    pid = start("wish", CANVAS, log)
    return next(w for w in computer.windows() if w.pid == pid), lambda: log.read_text().splitlines()


def test_only_the_windows_own_text_is_read_and_only_where_it_changed(computer, canvas, start, monkeypatch):
    window, _ = canvas

    def read():
        return read_drawn(computer._context(), [window.id])

    eventually(lambda: [drawn.text for drawn in read()] == LABELS, 60)
    first, searched, find_lines = read(), [], changes.find_lines
    monkeypatch.setattr(changes, "find_lines", lambda band: searched.append(len(band)) or find_lines(band))

    start("xterm", "-fa", "Sans", "-geometry", "30x8+450+150", "-e", "sh", "-c", "echo hunter two; cat")
    assert read() == first
    subprocess.run(["xdotool", "windowmove", "--sync", str(window.id), "20", "300"], check=True)
    moved = read()
    assert [drawn.text for drawn in moved] == LABELS
    assert moved[0].bounds.x < first[0].bounds.x
    assert searched == []

    computer.app(window=window.id).at(moved[4].bounds.x + 5, moved[4].bounds.y + 5).click()
    eventually(lambda: read()[-1].text == "Pressed 1 times")
    assert read()[:-1] == moved[:-1]
    assert 0 < max(searched) < window.bounds.height / 4


def test_a_label_is_clicked_by_ref_by_keyword_and_by_a_scaled_pictures_pixels(cli, canvas):
    window, clicked = canvas
    target = ["--window", window.id]

    def drawn():
        elements = cli.data("observe", *target, "--ocr")["observation"]["elements"]
        return {element.get("name"): element for element in elements}

    eventually(lambda: set(LABELS) <= set(drawn()), 60)
    labels = drawn()
    cli.data("click", "--ref", labels["Launch rocket"]["id"])
    result = cli.data("click", *target, "--ocr", "--keyword", "Edit")["result"]
    assert result["effect"] == "changed"
    assert cli.data("key", "Escape", *target)["result"]["changes"]["removed"] == []
    marks = cli.data("screenshot", *target, "--marks", "--out", "marks.png")["screenshot"]["marks"]
    assert labels["Help"] in marks

    shot, bounds = (
        cli.data("screenshot", *target, "--max-size", 320)["screenshot"],
        labels["Abort mission"]["bounds"],
    )
    x, y = (int((bounds[axis] + 6 - shot["area"][axis]) * shot["scale"]) for axis in "xy")
    subprocess.run(["xdotool", "windowmove", "--sync", str(window.id), "400", "300"], check=True)
    data = cli.data("click", "--screenshot", shot["id"], "--x", x, "--y", y, "--screenshots")
    eventually(lambda: len(clicked()) == 3)
    assert clicked() == ["Launch rocket", "Edit", "Abort mission"]

    trace = Path(data["tracePath"])
    recorded = [file for file in trace.with_suffix("").iterdir() if file.stem != shot["id"]]
    assert {Image.open(file).size for file in recorded} == {(640, 400)}
    assert all(file.name in trace.read_text("utf-8") for file in recorded)


def test_drawn_text_that_pays_needs_confirmation(computer, start, tmp_path):
    log, script = tmp_path / "clicked", tmp_path / "pay.tcl"
    script.write_text(CANVAS.read_text().replace("Abort mission", "Pay now"))
    app = computer.app(pid=start("wish", script, log))
    eventually(lambda: "Pay now" in names(app.observe(ocr=True).elements), 60)
    with fails_with("CONFIRMATION_REQUIRED"):
        app.find("Pay now").click(ocr=True)
    assert log.read_text() == ""
