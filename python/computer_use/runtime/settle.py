"""Waits for an action's effect, and says what it was."""

import time
from dataclasses import dataclass

from computer_use.adapters import Delivery
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.results import Effect
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene, require_whole
from computer_use.runtime.subjects import LOOK_AGAIN

EFFECT_WAIT = 0.5
#: An app that has changed, and then not again for this long, has finished.
QUIET = 0.015
#: A slow app gets this long to show the right state before it is called wrong, which would invite a repeat.
CONTRADICTION_WAIT = 1.5


@dataclass(frozen=True)
class Settled:
    after: Observation
    effect: Effect
    #: Typed text was read back from the screen, so it is no password.
    seen_in_the_clear: bool
    #: Set if the read-back contradicts the action.
    contradiction: str = ""


def settle(scene: Scene, before: Observation, delivery: Delivery, wait: float) -> Settled:
    try:
        settled = _watch(scene, before, delivery, wait)
    except ComputerUseError as error:
        if error.code not in (ErrorCode.APP_UNRESPONSIVE, ErrorCode.TIMEOUT):
            raise
        message = (
            "The action was sent, and then the app did not answer. Observe it; do not repeat the action."
        )
        raise ComputerUseError(ErrorCode.OUTCOME_UNKNOWN, message) from None
    if settled.effect == "none" and not delivery.answered:
        message = "The app neither acknowledged the action nor changed. Observe it; do not repeat the action."
        raise ComputerUseError(ErrorCode.OUTCOME_UNKNOWN, message)
    return settled


def _watch(scene: Scene, before: Observation, delivery: Delivery, wait: float) -> Settled:
    adapter, baseline = scene.context.adapter, delivery.revealed or before.snapshot
    started, overtime = time.monotonic(), False
    end, previous, still_since, pause = started + wait, baseline, 0.0, QUIET
    while True:
        events = adapter.activity(scene.pid)
        verdict, in_the_clear, contradiction = _read_back(scene, before, delivery)
        after = require_whole(scene.observation(scene.view.observe(fresh=True)))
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
