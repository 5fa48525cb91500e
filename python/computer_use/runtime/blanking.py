"""The one way to get pixels: with all that policy withholds painted over."""

from dataclasses import dataclass, field, replace

from computer_use.adapters import Snapshot
from computer_use.adapters.native import parse_list
from computer_use.adapters.pictures import Capture, Layer, Pane, layers, withheld_panes
from computer_use.policy import AppFacts, Facts
from computer_use.policy.builtin import TERMINAL
from computer_use.protocol.elements import Bounds, Gap, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.pictures import Blanked
from computer_use.runtime import identity
from computer_use.runtime.context import Context

#: All the time that a hung app can cost a picture.
TREE_WAIT_MS = 1500
_PARTIAL = ("TIMEOUT", "APP_UNRESPONSIVE")


@dataclass
class _Inside:
    """What a window's tree says must be withheld."""

    snapshot: Snapshot | None = None
    panes: list[Pane] = field(default_factory=list)
    #: The tree could not be read to its end.
    is_unknown: bool = False
    #: The count of the app's events before the look.
    events: int = 0


class Censor:
    """For one picture. `admitted` is a window whose `screenshot` has been allowed already."""

    def __init__(self, context: Context, admitted: Window | None = None, *, for_text: bool = False) -> None:
        self._context, self._admitted, self._for_text = context, admitted, for_text
        self._apps: dict[int, AppFacts] = {}
        self._inside: dict[int, _Inside] = {}
        self._all = layers(context.adapter)
        self.blanked: list[Blanked] = []
        #: Why each window that was blanked whole was, by its id.
        self.refused: dict[int, str] = {}
        #: Windows whose withheld panes could not be found, as their app did not answer.
        self.unanswered: set[int] = set()

    def capture(
        self,
        window: Window | None,
        region: Bounds | None = None,
        *,
        dialogs: bool = True,
        popups: bool = True,
    ) -> Capture:
        """Windows are judged as they were at the moment of capture. Panes are found before and after it."""
        for layer in self._all:
            is_wanted = window is None or window.id == layer.window.id
            if is_wanted and not layer.popup and self._rule_against(layer) is None:
                self._look(layer.window)
        capture = Capture(self._context.adapter, window, region, dialogs, popups)
        self._all = [*capture.layers, *(layer for layer in self._all if layer not in capture.layers)]
        self.blanked += [Blanked(bounds=part) for part in capture.missing]
        for index, layer in enumerate(capture.layers):
            for rule, part in self._withheld(layer):
                if part is None:
                    self.refused[layer.window.id] = rule
                self.blanked += [Blanked(bounds=area, rule_id=rule) for area in capture.blank(index, part)]
        return capture

    def snapshots(self, capture: Capture) -> list[Snapshot]:
        """One for each family of windows that shows, back to front."""
        shown = [layer.window for layer in reversed(capture.layers) if layer.window.id not in self.refused]
        found = (self._inside.get(window.id) for window in shown)
        return list({id(it): it.snapshot for it in found if it and it.snapshot is not None}.values())

    def _withheld(self, layer: Layer) -> list[tuple[str, Bounds | None]]:
        window = layer.window
        if rule := self._rule_against(layer):
            return [(rule, None)]
        if layer.popup:
            return []
        app, looks = self._app(window), [self._inside.get(window.id) or self._look(window)]
        if not looks[0].is_unknown and (
            looks[0].panes
            or app.hosts_terminal
            or looks[0].events != self._context.adapter.activity(window.pid)
        ):
            looks.append(self._look(window))
        if any(look.is_unknown for look in looks) and (rule := self._suspected(window)):
            self.unanswered.add(window.id)
            return [(rule, None)]
        if (
            app.hosts_terminal
            and any(map(_has_no_tree, looks))
            and (rule := self._decide(window, opaque=True))
        ):
            return [(rule, None)]
        # In a window that has moved meanwhile, a pane could have been anywhere.
        panes = {
            (rule, part if holder.bounds == window.bounds else None): None
            for look in looks
            for rule, holder, part in look.panes
            if holder.id == window.id
        }
        return list(panes)

    def _suspected(self, window: Window) -> str | None:
        """The rule that would withhold a pane, if there is any sign that the window has one."""
        app, shown = self._app(window), self._context.session.shown.get(window.id)
        if app.hosts_terminal and self._context.policy.shields(app):
            return TERMINAL
        return (
            self._context.desktop.paned.get((window.pid, window.id))
            or (shown and shown.shielded_by())
            or None
        )

    def _look(self, window: Window) -> _Inside:
        context = self._context
        inside = self._inside[window.id] = _Inside(events=context.adapter.activity(window.pid))
        view = context.adapter.view(
            window.pid, window.id, context.policy.shields(self._app(window)), TREE_WAIT_MS
        )
        try:
            inside.snapshot = snapshot = view.observe()
        except ComputerUseError:
            inside.is_unknown = True
            return inside
        family, inside.panes = parse_list(Window, snapshot.windows()), withheld_panes(snapshot)
        inside.is_unknown = not family or any(
            gap.code in _PARTIAL for gap in parse_list(Gap, snapshot.gaps())
        )
        for member in family:
            self._inside[member.id] = inside
            rule = next((rule for rule, holder, _ in inside.panes if holder.id == member.id), "")
            if rule or not inside.is_unknown:
                context.desktop.paned.put((member.pid, member.id), rule)
        return inside

    def _rule_against(self, layer: Layer) -> str | None:
        window = layer.window
        rule = self._decide(window)
        if rule not in (None, "default") or (not layer.popup and window.owner is None):
            return rule
        # A dialog or pop-up is part of its window. One that names none could be any of its app's.
        kin = [it.window for it in self._all if not it.popup and it.window.pid == window.pid]
        openers = [it for it in kin if it.id == window.owner] or (kin if layer.popup else [])
        if not openers or (rule is None and not layer.popup):
            return rule
        return next(filter(None, map(self._decide, openers)), None)

    def _decide(self, window: Window, *, opaque: bool = False) -> str | None:
        policy, looking = (
            self._context.policy,
            Facts("observe", self._app(window), window.title, opaque=opaque),
        )
        if (decision := policy.decide(looking)).status != "allowed":
            return decision.rule_id
        decision = policy.decide(replace(looking, action="screenshot"))
        is_excused = (self._for_text and decision.rule_id == "default") or (
            decision.status == "confirm-required" and self._admitted and self._admitted.pid == window.pid
        )
        return None if decision.status == "allowed" or is_excused else decision.rule_id

    def _app(self, window: Window) -> AppFacts:
        if window.id not in self._apps:
            try:
                self._apps[window.id] = identity.of_window(self._context, window, fresh=True).facts
            except ComputerUseError:
                self._apps[window.id] = AppFacts("", ())
        return self._apps[window.id]

    def require_shown(self, window: Window) -> None:
        """Fails if all of this window had to be blanked."""
        if window.id in self.unanswered:
            message = (
                "The app is not answering, so the pane that policy withholds cannot be found. Try again."
            )
            raise ComputerUseError(ErrorCode.APP_UNRESPONSIVE, message)
        if rule := self.refused.get(window.id):
            message = f"Refused by the rule {rule}, which withholds what this window shows."
            raise ComputerUseError(ErrorCode.POLICY_BLOCKED, message, {"ruleId": rule, "delivered": "no"})


def _has_no_tree(inside: _Inside) -> bool:
    gaps = [] if inside.snapshot is None else parse_list(Gap, inside.snapshot.gaps())
    return any(gap.code == "NO_ACCESSIBILITY_TREE" for gap in gaps)
