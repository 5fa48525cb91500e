"""A replay stops where the desktop no longer agrees with the trace, and never guesses."""

import pytest

from computer_use import read_trace
from tests.checks import fails_with
from tests.conformance.widgets import QUESTION, button, counter, label, textbox, widget
from tests.replay.shop import COUNT, person, pressed, shop


def twins(*people):
    return [
        part for name in people for part in (label(name), button("Remind", id=name + "!", counts="count"))
    ]


@pytest.mark.parametrize(
    ("then", "now", "outcome"),
    [
        (twins("Ada", "Bo"), twins("Bo", "Cy", "Ada"), ["Ada!"]),
        (twins("Ada", "Bo"), twins("Bo"), "ELEMENT_NOT_FOUND"),
        ([person("Ada")], [person("Bo")], "ELEMENT_NOT_FOUND"),
        (twins("Ada"), twins("Ada", "Bo"), "AMBIGUOUS_ELEMENT"),
        ([*twins("Ada"), button("Remind")], twins("Ada"), "AMBIGUOUS_ELEMENT"),
    ],
)
def test_a_twin_is_never_pressed_in_its_place(fake, replaying, then, now, outcome):
    _, app = shop(fake, *then, COUNT)
    app.ref(app.find("Remind", role="button").all()[0].id).click()
    again, _ = shop(replaying, *now, COUNT)
    if isinstance(outcome, str):
        with fails_with(outcome):
            replaying.replay(fake.trace_path, timeout_ms=0)
    else:
        replaying.replay(fake.trace_path)
    assert pressed(again) == ([] if isinstance(outcome, str) else outcome)


@pytest.mark.parametrize(
    ("second", "code", "why", "presses"),
    [
        (button("Other"), "ELEMENT_NOT_FOUND", "no button 'Next'", ["Primary"]),
        (button("Next"), "VERIFICATION_FAILED", "had no effect", ["Primary", "Next"]),
        (button("Next", enabled=False), "ELEMENT_DISABLED", "Next", ["Primary"]),
    ],
)
def test_it_stops_at_the_first_divergence_and_says_why(fake, replaying, second, code, why, presses):
    _, app = shop(fake, *counter(), button("Next", counts="count"))
    for name in ("Primary", "Next", "Primary"):
        app.find(name).click()
    again, _ = shop(replaying, *counter(), second)
    with fails_with(code, delivered="yes") as caught:
        replaying.replay(fake.trace_path, timeout_ms=50)
    assert (caught.value.details["step"], pressed(again)) == (2, presses)
    assert why in caught.value.message
    assert read_trace(replaying.trace_path)[0].error.code == code
    replaying.replay(fake.trace_path, first=3)
    assert pressed(again) == [*presses, "Primary"]


def test_a_dialog_that_was_not_recorded_is_not_answered(fake, replaying):
    shop(fake, textbox("Note"))[1].key("Enter", timeout_ms=0)
    again, _ = shop(replaying, textbox("Note"))
    again.send("open", scene=QUESTION)
    with fails_with("ELEMENT_OBSCURED"):
        replaying.replay(fake.trace_path, timeout_ms=0)
    assert not again.events("press", "key", "close")


def test_a_box_that_is_checked_already_is_not_turned_over(fake, replaying):
    shop(fake, widget("checkbox", "Agree"))[1].find("Agree").click()
    again, _ = shop(replaying, widget("checkbox", "Agree", checked=True))
    with fails_with("VERIFICATION_FAILED"):
        replaying.replay(fake.trace_path)
    assert not again.events("toggle")


def test_two_windows_that_could_be_the_one_are_not_chosen_between(fake, replaying):
    shop(fake, *counter())[1].find("Primary").click()
    candidates = [shop(replaying, *counter())[0] for _ in range(2)]
    with fails_with("AMBIGUOUS_TARGET"):
        replaying.replay(fake.trace_path)
    assert [pressed(fixture) for fixture in candidates] == [[], []]
