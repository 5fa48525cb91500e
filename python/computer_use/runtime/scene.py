"""A target that policy has admitted, and the guarded ways of looking at it."""

from dataclasses import replace

from computer_use.adapters import Snapshot, Subject
from computer_use.adapters.native import element_of, window_of
from computer_use.policy import Facts
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Action, Key, Request, Type
from computer_use.protocol.results import Decision
from computer_use.runtime import identity
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.step import Step
from computer_use.runtime.targets import Resolved

# A short timeout shortens an action's waits. It must not cut short the reads that make it safe.
_SHORTEST_READ_FOR_ACTIONS_MS = 1500
_CUT_SHORT = {"TIMEOUT": ErrorCode.TIMEOUT, "APP_UNRESPONSIVE": ErrorCode.APP_UNRESPONSIVE}


class Scene:
    """Making one guards the app, so that nothing is read from a blocked one."""

    def __init__(self, context: Context, step: Step, request: Request, resolved: Resolved) -> None:
        self.context, self.step = context, step
        self.app, self.pid = resolved.app, resolved.window.pid
        key = context.adapter.spell_chord(request.key) if isinstance(request, Key) else None
        text = request.text if isinstance(request, Type) else None
        kind = "observe" if request.kind == "open" else request.kind
        self._facts = Facts(kind, self.app.facts, window=resolved.window.title, key=key, text=text)
        step.target = resolved.target(with_title=False)
        step.require(context.policy.decide(self._facts), record=not isinstance(request, Action))
        self.target = resolved.target(with_title=True)
        timeout = request.timeout_ms
        if isinstance(request, Action) and timeout is not None and timeout < _SHORTEST_READ_FOR_ACTIONS_MS:
            timeout = None
        self.view = context.adapter.view(
            self.pid, resolved.window.id, context.policy.shields(self.app.facts), timeout
        )

    def observation(self, snapshot: Snapshot) -> Observation:
        """Guards what only a look can tell: the dialogs' titles, and whether there is a tree at all."""
        seen = Observation(snapshot, self.target)
        opaque = self.app.facts.hosts_terminal and any(
            gap.code == "NO_ACCESSIBILITY_TREE" for gap in seen.gaps
        )
        for window in seen.windows:
            if opaque or window.title != self._facts.window:
                decision = self.context.policy.decide(
                    replace(self._facts, window=window.title, opaque=opaque)
                )
                # A dialog is part of the window that was allowed, unless some rule says otherwise.
                if decision.status != "allowed" and decision.rule_id != "default":
                    self.step.require(decision)
        self.step.target = self.target
        return seen

    def look(self, snapshot: Snapshot | None = None) -> Observation:
        """What is visible, or `snapshot`, of a window that must still be open."""
        seen = self.observation(self.view.observe() if snapshot is None else snapshot)
        if not seen.windows:
            self.context.adapter.process(self.pid)
            raise ComputerUseError(
                ErrorCode.TARGET_NOT_FOUND, "The window has closed. `windows` lists those that are open."
            )
        return seen

    def judge(self, action: Action, subject: Subject, snapshot: Snapshot) -> Decision:
        element = element_of(subject)
        # With no focus in sight, keys could be going to a pane that is withheld.
        blind = element is None and isinstance(action, Key | Type)
        shielded_by = snapshot.shielded_by() if blind else subject.shielded_by()
        facts = replace(self._facts, element_resolved=True, element=element, shielded_by=shielded_by)
        if (
            element
            and element.name
            and self.context.policy.is_shell(self.app.facts)
            and action.kind == "click"
        ):
            facts = replace(
                facts, launches=replace(identity.of_name(self.context, element.name).facts, is_known=True)
            )
        decision = self.context.policy.decide(facts)
        title = window_of(subject).title
        if decision.status == "allowed" and title != facts.window:
            in_dialog = self.context.policy.decide(replace(facts, window=title))
            return decision if in_dialog.rule_id == "default" else in_dialog
        return decision

    def show(self, seen: Observation, *, whole: bool) -> None:
        """Notes what the caller now knows: the dialog in front and, if `whole`, all that is visible."""
        session = self.context.session
        dialog = element_of(seen.snapshot.modal())
        known = session.dialogs.get(self.pid) or set()
        session.dialogs.put(self.pid, known | {dialog.id} if dialog else set())
        if whole:
            session.shown.put(self.target.window_id, seen.snapshot)


def require_whole(seen: Observation) -> Observation:
    """Part of a tree could hide the twin of an element, or make the rest look removed."""
    for gap in seen.gaps:
        if gap.code in _CUT_SHORT:
            raise ComputerUseError(_CUT_SHORT[gap.code], gap.message)
    return seen
