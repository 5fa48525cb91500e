"""`doctor --self-test`."""

from computer_use.runtime import acting, self_test
from tests.checks import eventually
from tests.conformance.widgets import button, label
from tests.fixtures.scripted import ScriptedApp
from tests.fixtures.simulated_mac import simulated_mac

TRIALS = ["press", "pointer", "keys", "global", "text"]


def test_the_systems_calculator_is_worked_by_each_route_and_closed(cli):
    report = cli.data("doctor", "--self-test")
    assert report["status"] == "passed", report
    checks = {check["name"]: check for check in report["checks"]}
    assert [checks[name]["status"] for name in TRIALS] == ["passed"] * len(TRIALS)
    assert "ax-semantic" in checks["press"]["detail"]
    assert "global-hid" in checks["pointer"]["detail"]
    eventually(lambda: not any("Calculator" in window["app"] for window in cli.data("windows")["windows"]))


def test_a_calculator_that_takes_input_and_shows_no_result_fails_every_trial(monkeypatch):
    monkeypatch.setattr(self_test, "DISPLAY_WAIT", 0)
    monkeypatch.setattr(acting, "EFFECT_WAIT", 0)
    history = " ".join(str(number) for number in range(900))
    scene = {
        "title": "Calculator",
        "widgets": [label(history[-1990:]), label(history[:1990]), *map(button, "0123456789")],
    }
    with simulated_mac() as mac:
        fixture = ScriptedApp(mac, scene, "Calculator")
        report = self_test.run(mac._context())
        assert len(fixture.events("press")) == 6
        assert {"event": "key", "key": "meta+q"} not in fixture.events()
    assert [check.name for check in report.checks if check.status == "failed"] == TRIALS


def test_with_no_calculator_the_report_says_what_to_install(cli):
    report = cli.data("doctor", "--self-test", "--fake")
    assert report["status"] == "failed"
    assert "install GNOME Calculator" in report["checks"][-1]["detail"]
