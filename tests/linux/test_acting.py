"""Actions in apps that behave in ways of their own."""

import sys

from tests.checks import eventually, fails_with, names

PAGE = """<!doctype html><title>Form</title>
<button onclick="document.title = 'Pressed'">Danger</button> <input aria-label=Zip>
<label style="position: relative"><input type=checkbox style="opacity: 0.01">
<span style="position: absolute; left: 0; width: 30px; height: 20px; background: red"></span> Agree</label>
<div style="position: fixed; inset: 0; pointer-events: none" role=log aria-label=Toasts></div>
<div style="position: fixed; inset: 0; background: #000c" id=banner>
<p style="margin-top: 200px">Cookies? <button onclick="banner.remove()">Accept</button></div>
"""


def test_what_a_banner_covers_is_refused_and_what_only_looks_covered_is_not(computer, in_chromium, tmp_path):
    (page := tmp_path / "form.html").write_text(PAGE)
    app = in_chromium(page)
    eventually(lambda: "Accept" in names(app.observe(timeout_ms=20_000).elements), 40)
    for attempt in (app.find("Danger").click, lambda: app.find("Zip").type("9")):
        with fails_with("ELEMENT_OBSCURED"):
            attempt()
    assert computer.windows()[0].title.startswith("Form")
    app.find("Accept").click()
    assert app.find("Agree", role="checkbox").click().effect == "confirmed"
    app.find("Danger").click()
    eventually(lambda: computer.windows()[0].title.startswith("Pressed"))


SPIN_BOX = """
import sys
from PySide6.QtWidgets import QApplication, QSpinBox, QVBoxLayout, QWidget
application, window = QApplication([]), QWidget()
box = QSpinBox(suffix=" MiB", value=2, maximum=50, accessibleName="Size")
box.valueChanged.connect(lambda value: open(sys.argv[1], "w").write(str(value)))
QVBoxLayout(window).addWidget(box)
window.show()
application.exec()
"""


def test_a_spin_button_may_dress_its_number_up_and_may_not_change_it(computer, start, tmp_path):
    app = computer.app(pid=start(sys.executable, "-c", SPIN_BOX, tmp_path / "value"))
    field = app.find("Size", role="spinbutton")
    assert field.type("8", replace=True, timeout_ms=10_000).effect == "confirmed"
    eventually(lambda: (tmp_path / "value").read_text() == "8")
    with fails_with("VERIFICATION_FAILED", delivered="yes"):
        field.type("99", replace=True)


def test_an_app_that_cannot_be_pinged_gets_every_character(computer, config_folder, start, tmp_path):
    (config_folder / "policy.yaml").write_text("disable: [{rule: blocked.self.terminal, app: xterm}]")
    received = tmp_path / "received"
    pid = start("xterm", "-u8", "-e", "sh", "-c", 'cat > "$0"', received)
    eventually(received.exists)
    computer.app(pid=pid).type("Héllo 鸭子 ÄÖ€\n", timeout_ms=0)
    eventually(lambda: received.read_text("utf-8") == "Héllo 鸭子 ÄÖ€\n")
