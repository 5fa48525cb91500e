"""The one way to get pixels: with all that policy withholds painted over."""

from dataclasses import replace

from computer_use.adapters import Snapshot
from computer_use.adapters.pictures import Capture, Layer, layers
from computer_use.policy import AppFacts, Facts
from computer_use.protocol.elements import Bounds, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.pictures import Blanked
from computer_use.runtime import addresses, identity
from computer_use.runtime.context import Context
from computer_use.runtime.panes import PaneFinder

#: A window with a withheld pane is pictured again if it moves meanwhile, and at last blanked whole.
ATTEMPTS = 3


class Censor:
    """For one picture. `approved` is a window and the rule under which its picture has been allowed."""

    def __init__(
        self, context: Context, approved: tuple[Window, str] | None = None, *, for_text: bool = False
    ) -> None:
        self._context, self._approved, self._for_text = context, approved, for_text
        self._apps: dict[int, AppFacts] = {}
        self._verdicts: dict[tuple[int, str, bool], str | None] = {}
        self._panes = PaneFinder(context)
        self.blanked: list[Blanked] = []
        #: Why each window that was blanked whole was, by its id.
        self.refused: dict[int, str] = {}
        #: Windows whose withheld panes could not be found, as their tree could not be read whole.
        self.unanswered: set[int] = set()
        self._has_moved = False

    def capture(
        self,
        window: Window | None,
        region: Bounds | None = None,
        *,
        dialogs: bool = True,
        popups: bool = True,
    ) -> Capture:
        """Windows are judged as they were at the moment of capture."""
        for _ in range(ATTEMPTS):
            self.blanked, self.refused, self._has_moved = [], {}, False
            capture = self._capture_once(window, region, dialogs, popups)
            if not self._has_moved:
                break
            self._panes = PaneFinder(self._context)
        return capture

    def _capture_once(
        self, window: Window | None, region: Bounds | None, dialogs: bool, popups: bool
    ) -> Capture:
        adapter = self._context.adapter
        for early in [window] if window else [it.window for it in layers(adapter) if not it.popup]:
            if self._decide(early) is None:
                self._panes.before(early, self._app(early))
        capture = Capture(adapter, window, region, dialogs, popups)
        self.blanked += [Blanked(bounds=part) for part in capture.missing]
        for index, layer in enumerate(capture.layers):
            for rule, part in self._withheld(layer, capture):
                if part is None:
                    self.refused[layer.window.id] = rule
                self.blanked += [Blanked(bounds=area, rule_id=rule) for area in capture.blank(index, part)]
        return capture

    def snapshots(self, capture: Capture) -> list[Snapshot]:
        """One for each family of windows that shows, back to front."""
        shown = [
            it.window for it in reversed(capture.layers) if not (it.popup or it.window.id in self.refused)
        ]
        ids = {window.id for window in shown}
        found = (
            self._panes.snapshot(window, self._app(window)) for window in shown if window.owner not in ids
        )
        return [snapshot for snapshot in found if snapshot is not None]

    def _withheld(self, layer: Layer, capture: Capture) -> list[tuple[str, Bounds | None]]:
        window, app = layer.window, self._app(layer.window)
        if rule := self._rule_against(layer, capture):
            return [(rule, None)]
        looks = [] if layer.popup else self._panes.after(window, app)
        if not all(look.is_whole for look in looks) and (rule := self._panes.suspected(window, app)):
            self.unanswered.add(window.id)
            return [(rule, None)]
        has_no_tree = any("NO_ACCESSIBILITY_TREE" in look.gaps for look in looks)
        if (
            has_no_tree
            and app.hosts_terminal
            and (rule := self._decide(window, opaque=True)) not in (None, "default")
        ):
            return [(rule, None)]
        # In a window that has moved meanwhile, a pane could have been anywhere.
        panes = {
            (rule, part if holder.bounds == window.bounds else None): None
            for look in looks
            for rule, holder, part in look.panes
            if holder.id == window.id
        }
        self._has_moved |= any(part is None for _, part in panes)
        return list(panes)

    def _rule_against(self, layer: Layer, capture: Capture) -> str | None:
        window = layer.window
        rule = self._decide(window)
        if rule not in (None, "default") or (not layer.popup and window.owner is None):
            return rule
        # A dialog or pop-up is part of its window. One that names none could be any of its app's.
        everything = [*capture.layers, *layers(self._context.adapter, window.pid)]
        kin = [it.window for it in everything if not it.popup and it.window.pid == window.pid]
        openers = [it for it in kin if it.id == window.owner] or (kin if layer.popup else [])
        if not openers or (rule is None and not layer.popup):
            return rule
        return next(filter(None, map(self._decide, openers)), None)

    def _decide(self, window: Window, *, opaque: bool = False) -> str | None:
        if (key := (window.id, window.title, opaque)) not in self._verdicts:
            self._verdicts[key] = self._judge(window, opaque)
        return self._verdicts[key]

    def _judge(self, window: Window, opaque: bool) -> str | None:
        facts = Facts("observe", self._app(window), window.title, opaque=opaque)
        facts = addresses.on_page(self._context, facts, window)
        looking = self._context.policy.decide(facts)
        picturing = self._context.policy.decide(
            replace(facts, action="screenshot", incidental=self._for_text)
        )
        approved = self._approved[1] if self._approved and self._approved[0].pid == window.pid else None
        if self._for_text and looking.status == "confirm-required":
            approved = (
                looking.rule_id
            )  # Drawn text is guarded with the tree, by the command that asks for both.
        for ruling in (looking, picturing):
            if ruling.status == "blocked" or (ruling.status != "allowed" and ruling.rule_id != approved):
                return ruling.rule_id
        return None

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
                "The pane that policy withholds cannot be found, "
                "as the app is not answering or shows more than can be read."
            )
            raise ComputerUseError(ErrorCode.APP_UNRESPONSIVE, message)
        if rule := self.refused.get(window.id):
            message = f"Refused by the rule {rule}, which withholds what this window shows."
            raise ComputerUseError(ErrorCode.POLICY_BLOCKED, message, {"ruleId": rule, "delivered": "no"})
