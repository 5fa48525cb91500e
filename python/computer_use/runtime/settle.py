"""Waits for an action's effect, and says what it was."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from computer_use.adapters import Delivery, Snapshot
from computer_use.adapters.native import search
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Find
from computer_use.protocol.results import Effect
from computer_use.runtime.changes import report
from computer_use.runtime.observation import Observation
from computer_use.runtime.other_windows import look_into
from computer_use.runtime.scene import Scene, require_whole
from computer_use.runtime.subjects import LOOK_AGAIN

EFFECT_WAIT = 0.5
#: An app that has changed, and then not again for this long, has finished.
QUIET = 0.015
#: A slow app gets this long to show the right state before it is called wrong, which would invite a repeat.
CONTRADICTION_WAIT = 1.5
EXPECT_WAIT = 5.0

_SILENCES = (ErrorCode.APP_UNRESPONSIVE, ErrorCode.TIMEOUT)


@dataclass(frozen=True)
class Settled:
    after: Observation
    effect: Effect
    #: Typed text was read back from the screen, so it is no password.
    seen_in_the_clear: bool
    #: Set if the read-back contradicts the action.
    contradiction: str = ""


#: A read-back that the core cannot make: true, or what contradicts it, or `None` if there is no telling.
Goal = Callable[[Snapshot], Literal[True] | str | None]


def settle(
    scene: Scene, before: Observation, delivery: Delivery, wait: float, goal: Goal | None = None
) -> Settled:
    if not delivery.sent:
        return Settled(
            Observation(delivery.revealed, scene.target) if delivery.revealed else before, "confirmed", False
        )
    try:
        settled = _watch(scene, before, delivery, wait, goal)
    except ComputerUseError as error:
        if error.code not in _SILENCES:
            raise
        message = (
            "The action was sent, and then the app did not answer. Observe it; do not repeat the action."
        )
        raise ComputerUseError(ErrorCode.OUTCOME_UNKNOWN, message) from None
    if settled.effect == "none" and not delivery.answered:
        message = "The app neither acknowledged the action nor changed. Observe it; do not repeat the action."
        raise ComputerUseError(ErrorCode.OUTCOME_UNKNOWN, message)
    return settled


def _watch(scene: Scene, before: Observation, delivery: Delivery, wait: float, goal: Goal | None) -> Settled:
    adapter, baseline = scene.context.adapter, delivery.revealed or before.snapshot
    started, overtime = time.monotonic(), False
    end, previous, still_since, pause = started + wait, baseline, 0.0, QUIET
    while True:
        events = adapter.activity(scene.pid)
        verdict, in_the_clear, contradiction = _read_back(scene, before, delivery)
        after = require_whole(scene.observation(scene.view.observe(fresh=True)))
        if goal is not None:
            answer = goal(after.snapshot)
            verdict, contradiction = ("confirmed", "") if answer is True else ("nothing", answer or "")
        changes, now = after.snapshot.changes_since(baseline), time.monotonic()
        effect: Effect = (
            "confirmed" if verdict.startswith("confirmed") else "changed" if changes.significant else "none"
        )
        settled = Settled(after, effect, in_the_clear, contradiction)
        if verdict == "confirmed":
            return settled
        if now >= (max(end, started + CONTRADICTION_WAIT) if contradiction else end):
            # What happened during the last look may not be in it.
            if overtime or wait == 0 or adapter.activity(scene.pid) == events:
                return settled
            overtime = True
            continue
        if after.snapshot.changes_since(previous).significant:
            still_since = now
        previous = after.snapshot
        has_effect = changes.significant and not changes.only_closed_menu and not contradiction
        if has_effect and not _is_filling_in(before, after):
            left = min(max(still_since, started + delivery.delay) + QUIET, end) - now
            if left <= 0 or adapter.activity(scene.pid, events, left) == events:
                return settled
        else:
            adapter.activity(scene.pid, events, pause if contradiction else min(pause, end - now))
            pause = min(pause * 2, LOOK_AGAIN)


def expect(scene: Scene, before: Observation, settled: Settled, text: str, wait: float) -> Settled:
    """Waits until `text` shows. It confirms the action only if it did not show before."""
    adapter, wanted, end = scene.context.adapter, Find(keyword=text), time.monotonic() + wait

    def count(seen: Observation) -> int:
        with suppress(ComputerUseError):  # A search that is unfinished has found nothing yet.
            return len(search(seen.snapshot, wanted)[0])
        return 0

    def holds_it(window: Window) -> bool:
        if text.casefold() in window.title.casefold():
            return True
        inside = look_into(scene, window)
        return inside is not None and count(inside) > 0

    def opened(seen: Observation) -> bool:
        changes, _ = report(scene.context, seen.snapshot.changes_since(before.snapshot))
        return any(map(holds_it, changes.opened_windows))

    after, events = settled.after, adapter.activity(scene.pid)
    while not (count(after) or opened(after)):
        left = end - time.monotonic()
        if left <= 0 or not after.windows:
            problem = f"The action was sent, and {text!r} did not show. Observe the app before you repeat it."
            return replace(settled, after=after, contradiction=problem)
        events = adapter.activity(scene.pid, events, min(left, LOOK_AGAIN))
        adapter.require_not_stopped()
        try:
            after = scene.observation(scene.view.observe())
        except ComputerUseError as error:
            if error.code not in _SILENCES:  # An app that is busy with the action may answer later.
                raise
    is_news = not count(after) or count(after) > count(before) or opened(after)
    return replace(settled, after=after, effect="confirmed" if is_news else settled.effect)


def _read_back(scene: Scene, before: Observation, delivery: Delivery) -> tuple[str, bool, str]:
    try:
        return scene.view.read_back(before.snapshot, delivery)
    except ComputerUseError as error:
        if error.code != ErrorCode.APP_EXITED:
            raise
        return "nothing", False, ""


def _is_filling_in(before: Observation, after: Observation) -> bool:
    """A new window, or a new page, exists a moment before its elements do."""

    def empty(seen: Observation) -> int:
        return sum(gap.code in ("NO_ACCESSIBILITY_TREE", "CONTENT_PENDING") for gap in seen.gaps)

    return empty(after) > empty(before)
