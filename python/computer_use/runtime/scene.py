"""A target that policy has admitted, and the guarded ways of looking at it."""

import time
from collections.abc import Callable
from dataclasses import replace

from computer_use.adapters import Snapshot
from computer_use.adapters.native import element_of
from computer_use.policy import AppFacts, Facts
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Acting, Key, Request, Type
from computer_use.runtime import addresses, ocr
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.step import Step
from computer_use.runtime.targets import Resolved

# A short timeout shortens an action's waits. It must not cut short the reads that make it safe.
_SHORTEST_READ_FOR_ACTIONS_MS = 1500
_READINGS = ("find", "text", "extract", "wait", "screenshot")
_CUT_SHORT = {"TIMEOUT": ErrorCode.TIMEOUT, "APP_UNRESPONSIVE": ErrorCode.APP_UNRESPONSIVE}
_TRANSITION = 1.0
#: How long a look waits for a page that is loading.
LOAD_WAIT = 3.0
_LOAD_POLL = 0.1


class Scene:
    """Making one guards the app, so that nothing is read from a blocked one."""

    def __init__(self, context: Context, step: Step, request: Request, resolved: Resolved) -> None:
        self.context, self.step = context, step
        self.app, self.pid = resolved.app, resolved.window.pid
        facts = facts_of(context, request, self.app.facts, resolved.window.title)
        self.facts = addresses.on_page(context, facts, resolved.window)
        self._is_acting = isinstance(request, Acting)
        step.target = resolved.target(with_title=False)
        # What is forbidden to `observe` cannot be had by another way of reading.
        reading = [replace(self.facts, also=("observe",), incidental=True)] * (request.kind in _READINGS)
        ruling = context.policy.decide(self.facts, *reading)
        #: False while a person has yet to approve, so that nothing of the window may be told.
        self.is_admitted = ruling.status == "allowed" or not self._is_acting
        # They are asked about an action once its element is known, so that they can be shown it.
        if self.is_admitted or ruling.status == "blocked":
            step.require(ruling, record=not self._is_acting)
        self.target = resolved.target(with_title=True)
        self.reads_pixels = _wants_ocr(context, request, resolved.window.id)
        timeout = request.timeout_ms
        self._load_wait = LOAD_WAIT if timeout is None else min(LOAD_WAIT, timeout / 1000)
        if self._is_acting and timeout is not None and timeout < _SHORTEST_READ_FOR_ACTIONS_MS:
            timeout = None
        self.view = context.adapter.view(
            self.pid, resolved.window.id, addresses.shields(context, self.facts), timeout
        )

    def observation(self, snapshot: Snapshot) -> Observation:
        """Guards what only a look can tell: the dialogs' titles, and whether there is a tree at all."""
        snapshot = self._past_transition(snapshot)
        seen = Observation(snapshot, self.target)
        self._guard_page(snapshot.page_url())
        self._guard_dialogs(seen)
        self.step.target = self.target if self.is_admitted else self.step.target
        if not self.reads_pixels or not seen.windows:
            return seen
        try:
            drawn = ocr.read_drawn(self.context, [window.id for window in seen.windows])
        except ComputerUseError as error:
            if error.code != ErrorCode.TARGET_NOT_FOUND:
                raise
            # A dialog may have closed since the tree was read.
            now = Observation(self.view.observe(fresh=True), self.target)
            if len(now.windows) >= len(seen.windows):
                raise
            return self.observation(now.snapshot)
        self.context.session.read_by_ocr.put(self.target.window_id, True)
        return Observation(self.context.adapter.with_drawn(snapshot, drawn), self.target, "ocr")

    def _past_transition(self, snapshot: Snapshot) -> Snapshot:
        """A dialog has no tree for a moment as it opens or closes, and would be taken for a terminal."""
        adapter, end = self.context.adapter, time.monotonic() + _TRANSITION
        while self.step.delivered != "no" and self._may_show_terminal(Observation(snapshot, self.target)):
            if (left := end - time.monotonic()) <= 0:
                break
            adapter.activity(self.pid, adapter.activity(self.pid), min(left, _TRANSITION / 20))
            snapshot = self.view.observe(fresh=True)
        return snapshot

    def _may_show_terminal(self, seen: Observation) -> bool:
        return self.app.facts.hosts_terminal and any(gap.code == "NO_ACCESSIBILITY_TREE" for gap in seen.gaps)

    def _guard_page(self, url: str | None) -> None:
        """The window may have gone on to another page since it was admitted."""
        if url is not None and url != self.facts.url:
            self.facts = replace(self.facts, url=url)
            looking = replace(self.facts, action="observe", key=None, text=None, operation=None)
            decision = self.context.policy.decide(looking)
            if decision.status == "blocked" and self.context.policy.decide(self.facts).status == "blocked":
                self.step.target = self.target.model_copy(update={"window_title": None})
                self.step.require(decision)

    def _guard_dialogs(self, seen: Observation) -> None:
        opaque = self._may_show_terminal(seen)
        for window in seen.windows:
            if opaque or window.title != self.facts.window:
                decision = self.context.policy.decide(replace(self.facts, window=window.title, opaque=opaque))
                # A dialog is part of the window that was allowed, unless some rule says otherwise.
                if decision.status == "allowed" or decision.rule_id == "default":
                    continue
                if self._is_acting and decision.status != "blocked":
                    self.is_admitted = False
                else:
                    self.step.target = self.target.model_copy(update={"window_title": None})
                    self.step.require(decision)

    def look(self, snapshot: Snapshot | None = None) -> Observation:
        """What is visible, or `snapshot`, of a window that must still be open."""
        self.context.adapter.require_not_stopped()
        seen = self.observation(self.view.observe() if snapshot is None else snapshot)
        if not seen.windows:
            self.context.adapter.process(self.pid)
            raise ComputerUseError(
                ErrorCode.TARGET_NOT_FOUND, "The window has closed. `windows` lists those that are open."
            )
        return seen

    def loaded(self, read: Callable[[], Snapshot] | None = None) -> Observation:
        """A look that gives a page time to load. A window that is behind others may never fill in."""
        adapter, end = self.context.adapter, time.monotonic() + self._load_wait
        while True:
            events = adapter.activity(self.pid)
            seen, left = self.look(read() if read else None), end - time.monotonic()
            if not seen.is_pending or left <= 0 or not any(window.active for window in seen.windows):
                return seen
            adapter.activity(self.pid, events, min(left, _LOAD_POLL))

    def show(self, seen: Observation, *, whole: bool) -> None:
        """Notes what the caller now knows: the dialog in front and, if `whole`, all that is visible."""
        session = self.context.session
        dialog = element_of(seen.snapshot.modal())
        known = session.dialogs.get(self.pid) or set()
        session.dialogs.put(self.pid, known | {dialog.id} if dialog else set())
        if whole:
            session.shown.put(self.target.window_id, seen.snapshot)


def facts_of(context: Context, request: Request, app: AppFacts, title: str | None) -> Facts:
    return Facts(
        "observe" if request.kind == "open" else request.kind,
        app,
        window=title,
        key=context.adapter.spell_chord(request.key) if isinstance(request, Key) else None,
        text=request.text if isinstance(request, Type) else None,
        replaces=isinstance(request, Type) and request.replace,
        operation=getattr(request, "operation", None),
    )


def _wants_ocr(context: Context, request: Request, window_id: int) -> bool:
    if (ref := getattr(request, "ref", None)) and context.adapter.target_of(ref)[2]:
        return True
    # A caller who was last shown drawn text may act on it by name, and must not be told that it has gone.
    goes_on = isinstance(request, Acting) or getattr(request, "marks", False)
    return getattr(request, "ocr", False) or (goes_on and bool(context.session.read_by_ocr.get(window_id)))


def require_whole(seen: Observation) -> Observation:
    """Part of a tree could hide the twin of an element, or make the rest look removed."""
    for gap in seen.gaps:
        if gap.code in _CUT_SHORT:
            raise ComputerUseError(_CUT_SHORT[gap.code], gap.message)
    return seen
