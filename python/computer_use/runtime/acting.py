"""The second half of the pipeline: guard a gesture, write its intent, deliver it, and see what came of it."""

from dataclasses import replace
from typing import Any

from computer_use.adapters import Delivery, Subject
from computer_use.policy import Facts
from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.gestures import Gesture
from computer_use.protocol.requests import Acting
from computer_use.runtime import notices, screenshots
from computer_use.runtime.changes import report
from computer_use.runtime.consent import LookAgain
from computer_use.runtime.judging import effects_of
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene
from computer_use.runtime.settle import EFFECT_WAIT, EXPECT_WAIT, Goal, Settled, expect, settle
from computer_use.runtime.subjects import Aimed

_IN_WORDS = {"confirmed": "confirmed", "changed": "the app changed", "none": "sent, but no effect was seen"}
_SHOW_THEIR_INPUT = ("cell", "grid")
#: How much longer than other effects a tooltip takes to show.
TOOLTIP_WAIT = 0.5
#: A shorter password is too likely to be a part of other text.
_SHORTEST_PASSWORD_MASKED = 6


class Act:
    """One action on one target. Most take one gesture; a menu path takes one for each menu."""

    def __init__(self, scene: Scene, action: Acting) -> None:
        self.scene, self.step, self.action = scene, scene.step, action
        self.first: Observation | None = None
        self._was_needed = True

    def guard(self, aimed: Aimed, gesture: Gesture, *more: Facts) -> None:
        scene, step = self.scene, self.step
        ruling = scene.context.policy.decide(*effects_of(scene, aimed, gesture), *more)
        if scene.is_admitted:
            step.element = aimed.portrait.element
            self._begin(aimed)
        step.require(ruling)
        scene.is_admitted, step.target, step.element = True, scene.target, aimed.portrait.element
        self._begin(aimed)

    def _begin(self, aimed: Aimed) -> None:
        if self.first is None:
            self.first = self.step.before = self.step.store(aimed.seen)
            self._record("before")

    def make(
        self,
        aimed: Aimed,
        gesture: Gesture,
        *,
        goal: Goal | None = None,
        destination_of: Subject | None = None,
        **about: Any,
    ) -> Settled:
        """For a gesture that has been guarded. `about` goes into the trace with its intent."""
        scene, step, action = self.scene, self.step, self.action
        step.typed_in_the_open = _cannot_be_a_password(step.element)
        self._hide_password(gesture)
        step.intend(place=aimed.portrait.place.as_json(), **about)
        notices.confine(scene.context, step, scene.app.facts, scene.pid)
        delivery, quirks = self._deliver(aimed, gesture, destination_of), scene.app.quirks
        usual = (
            delivery.delay
            + delivery.lag
            + (EFFECT_WAIT if quirks.settle_ms is None else quirks.settle_ms / 1000)
        )
        usual += TOOLTIP_WAIT if gesture["kind"] == "hover" else 0
        # With something to expect, the time is for that.
        wait = usual if action.timeout_ms is None else action.timeout_ms / 1000
        return settle(scene, aimed.seen, delivery, min(wait, usual) if action.expect else wait, goal)

    def _deliver(self, aimed: Aimed, gesture: Gesture, destination_of: Subject | None) -> Delivery:
        step, has_quirk = self.step, gesture["kind"] in ("click", "check", "select", "type")
        route = self.action.input or (self.scene.app.quirks.input if has_quirk else None)
        earlier = step.delivered
        try:
            with step.sending():
                delivery = self.scene.view.deliver(aimed.subject, gesture, route, destination_of)
        except ComputerUseError as error:
            if error.details.pop("outdated", False):
                raise LookAgain(error.details.get("focus")) from None
            raise
        self._was_needed, step.point = delivery.sent, delivery.point
        if not delivery.sent:
            step.delivered = earlier
            return delivery
        step.delivered = "yes" if delivery.answered else "unknown"
        used, now = step.outcome.get("input_backend"), delivery.input_backend
        # Of several gestures, one that moved the pointer is the one to tell.
        if not (used and used.pointer_impact == "moved" and now.pointer_impact == "none"):
            step.outcome["input_backend"] = now
        return delivery

    def do(self, aimed: Aimed, gesture: Gesture, goal: Goal | None = None) -> Settled:
        self.guard(aimed, gesture)
        return self.make(aimed, gesture, goal=goal)

    def skip(self, aimed: Aimed) -> Settled:
        """For when all is as wanted already."""
        self.guard(aimed, {"kind": "reveal"})
        self._was_needed = False
        return Settled(self.first or aimed.seen, "confirmed", False)

    def finish(self, settled: Settled) -> None:
        scene, step, action = self.scene, self.step, self.action
        assert self.first is not None
        if notices.collect(scene.context, step, scene.pid) and settled.effect == "none":
            settled = replace(settled, effect="changed")
        if action.expect and not settled.contradiction:
            wait = EXPECT_WAIT if action.timeout_ms is None else action.timeout_ms / 1000
            settled = expect(scene, self.first, settled, action.expect, wait)
        step.typed_in_the_open |= settled.seen_in_the_clear
        step.after = settled.after if settled.after is self.first else step.store(settled.after)
        self._record("after")
        # What changed while the caller was not looking is news too.
        known = scene.context.session.shown.get(scene.target.window_id) or self.first.snapshot
        changes = settled.after.snapshot.changes_since(known)
        scene.show(settled.after, whole=True)
        step.outcome["changes"], outline = report(scene.context, changes)
        if settled.contradiction:
            raise ComputerUseError(ErrorCode.VERIFICATION_FAILED, settled.contradiction)
        step.outcome["effect"] = settled.effect
        what = f"{action.kind} {step.element.id}" if step.element else action.kind
        words = _IN_WORDS[settled.effect] if self._was_needed else "it was so already"
        step.text = lambda: f"{what}: {words}\n{outline}".rstrip()
        notices.tell(step)

    def _record(self, moment: str) -> None:
        context = self.scene.context
        if context.screenshots and (picture := screenshots.record(context, self.scene.target.window_id)):
            self.step.pictures[moment] = picture

    def _hide_password(self, gesture: Gesture) -> None:
        """A "show password" button would otherwise bring it into the next observation."""
        element, text = self.step.element, gesture.get("text", "").rstrip("\n")
        if element and "protected" in element.states and len(text) >= _SHORTEST_PASSWORD_MASKED:
            self.scene.context.adapter.keep_secret(text, in_names=False)


def _cannot_be_a_password(element: Element | None) -> bool:
    """An empty one-line field proves nothing: some toolkits do not mark hidden ones."""
    if element is None or "protected" in element.states:
        return False
    return "multiline" in element.states or element.role in _SHOW_THEIR_INPUT
