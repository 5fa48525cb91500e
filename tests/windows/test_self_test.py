from computer_use.runtime import acting, self_test
from tests.conformance.widgets import button
from tests.fixtures.scripted import ScriptedApp
from tests.fixtures.simulated_windows import simulated_windows

DIGITS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]


def test_the_calculators_spelled_out_buttons_are_pressed(monkeypatch):
    monkeypatch.setattr(self_test, "DISPLAY_WAIT", 0)
    monkeypatch.setattr(acting, "EFFECT_WAIT", 0)
    with simulated_windows() as pc:
        fixture = ScriptedApp(pc, {"title": "Calculator", "widgets": [*map(button, DIGITS)]}, "CalculatorApp")
        checks = {check.name: check for check in self_test.run(pc._context()).checks}
        pressed = "".join(str(DIGITS.index(event["id"])) for event in fixture.events("press"))
    # This calculator has no display, so each trial says what it should have shown.
    assert f"should show {pressed[:3]} after input by ax-semantic" in checks["press"].detail
    assert f"should show {pressed[3:6]} after input by global-hid" in checks["pointer"].detail
