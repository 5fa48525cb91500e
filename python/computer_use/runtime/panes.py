"""Where in an allowed window the parts are that policy withholds, such as a terminal pane."""

from dataclasses import dataclass, field
from typing import Any

from computer_use.adapters import Snapshot, View
from computer_use.adapters.boundary import parse_list
from computer_use.adapters.pictures import Pane, has_been_silent, withheld_panes
from computer_use.policy import AppFacts, Facts
from computer_use.policy.builtin import TERMINAL
from computer_use.protocol.elements import Gap, Window
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.requests import Find
from computer_use.runtime import addresses
from computer_use.runtime.context import Context
from computer_use.runtime.session import Vetted

#: All the time that a hung app can cost a picture.
TREE_WAIT_MS = 1500
#: An app that keeps drawing is read for each picture, until one search of all of it is the cheaper way.
_READS_WORTH_A_SEARCH = 4
_CUT_SHORT = {"TIMEOUT", "APP_UNRESPONSIVE", "TREE_LIMIT"}
#: These leave out nothing that could come into view without an event, as what is scrolled away can.
_HARMLESS = {"VALUE_CUT", "OPAQUE_ELEMENT"}


@dataclass
class Inside:
    """What one look at a window's tree showed."""

    #: The count of the app's events before the look.
    events: int
    snapshot: Snapshot | None = None
    panes: list[Pane] = field(default_factory=list)
    gaps: set[str] = field(default_factory=set)
    is_whole: bool = False


class PaneFinder:
    """For one picture. A pane could open or close while it is taken, so it looks before and after."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._looks: dict[int, Inside] = {}

    def before(self, window: Window, app: AppFacts) -> None:
        vetted = self._vetted(window, app)
        if vetted.is_paneless and not (app.hosts_terminal or self._context.policy.has_url_rules):
            self._looks[window.id] = Inside(vetted.events, is_whole=True)
        elif window.id not in self._looks:
            self._look(window, app)

    def after(self, window: Window, app: AppFacts) -> list[Inside]:
        first = self._looks.get(window.id)
        if first is None:
            return [self._look(window, app)]
        is_settled = not first.is_whole or (
            not (first.panes or app.hosts_terminal)
            and has_been_silent(self._context.adapter, window.pid, first.events)
        )
        return [first] if is_settled else [first, self._look(window, app)]

    def snapshot(self, window: Window, app: AppFacts) -> Snapshot | None:
        known = self._looks.get(window.id)
        is_current = known and (known.snapshot is not None or not known.is_whole)
        return (known if known and is_current else self._look(window, app)).snapshot

    def suspected(self, window: Window, app: AppFacts) -> str | None:
        """The rule that would withhold a pane, if there is any sign that the window has one."""
        if app.hosts_terminal and self._context.policy.shields(app):
            return TERMINAL
        if addresses.is_browser(app) and self._context.policy.has_url_rules:
            return "default"
        shown = self._context.session.shown.get(window.id)
        return self._context.desktop.paned.get((window.pid, window.id)) or (
            shown.shielded_by() if shown else None
        )

    def _vetted(self, window: Window, app: AppFacts) -> Vetted:
        context, key = self._context, (window.pid, window.id)
        now = (context.adapter.activity(window.pid), context.policy.shields(app))
        known = context.desktop.vetted.get(key)
        is_current = known and (known.events, known.shields) == now
        return known if known and is_current else context.desktop.vetted.put(key, Vetted(*now))

    def _look(self, window: Window, app: AppFacts) -> Inside:
        context = self._context
        shields = addresses.shields(context, addresses.on_page(context, Facts("observe", app), window))
        vetted = self._vetted(window, app)
        inside = self._looks[window.id] = Inside(vetted.events)
        view, hits = (
            context.adapter.view(window.pid, window.id, shields, TREE_WAIT_MS),
            context.adapter.cache_hits(),
        )
        try:
            snapshot = view.observe()
        except ComputerUseError:
            return inside
        family = parse_list(Window, snapshot.windows())
        inside.snapshot, inside.panes = snapshot, withheld_panes(snapshot)
        inside.gaps = _gaps(snapshot)
        inside.is_whole = bool(family) and not inside.gaps & _CUT_SHORT
        for member in family:
            key, self._looks[member.id] = (member.pid, member.id), inside
            rule = next((rule for rule, holder, _ in inside.panes if holder.id == member.id), "")
            if rule or inside.is_whole:
                context.desktop.paned.put(key, rule)
        vetted.reads += hits == context.adapter.cache_hits()
        left_out = inside.gaps - _HARMLESS
        if left_out == {"OFFSCREEN"} and vetted.reads == _READS_WORTH_A_SEARCH:
            vetted.reads, vetted.is_paneless = vetted.reads + 1, _has_none_scrolled_away(view, shields)
        elif left_out != {"OFFSCREEN"}:
            vetted.is_paneless = inside.is_whole and not left_out
        return inside


def _has_none_scrolled_away(view: View, shields: list[dict[str, Any]]) -> bool:
    roles = {role for shield in shields for role in shield["roles"]}
    try:
        found = (view.search(Find(role=role)) for role in roles)
        return not any(_gaps(snapshot) & _CUT_SHORT or snapshot.shielded_by() for snapshot in found)
    except ComputerUseError:
        return False


def _gaps(snapshot: Snapshot) -> set[str]:
    return {gap.code for gap in parse_list(Gap, snapshot.gaps())}
