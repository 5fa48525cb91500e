from dataclasses import dataclass
from pathlib import Path

from computer_use.protocol.elements import Element
from computer_use.protocol.requests import REQUESTS, Action


@dataclass(frozen=True)
class AppFacts:
    name: str
    #: Names from the system and from bundled data.
    names: tuple[str, ...]
    #: Names from the user's `apps.yaml`. They can make a rule stricter, and never looser.
    extra_names: tuple[str, ...] = ()
    #: What its launcher says that it is, such as `TerminalEmulator`.
    categories: tuple[str, ...] = ()
    #: `None` for an app that has not been started.
    pid: int | None = None
    #: It has a launcher or a bundled registry entry.
    is_known: bool = False
    hosts_terminal: bool = False
    blocked_in_registry: bool = False


@dataclass(frozen=True)
class Facts:
    """All that is known of one look or action."""

    action: str
    app: AppFacts
    window: str | None = None
    #: Whether the element has been looked for. Until then, rules about elements are left for later.
    element_resolved: bool = False
    element: Element | None = None
    #: The rule that withholds the element or, if there is no element, some part of the window.
    shielded_by: str | None = None
    #: The window exposes no elements.
    opaque: bool = False
    #: What a dock's or desktop's icon stands for.
    launches: AppFacts | None = None
    key: str | None = None
    text: str | None = None
    path: Path | None = None
    #: The caller named the app to open `path` with, rather than leaving it to the system.
    app_was_chosen: bool = False

    @property
    def element_to_come(self) -> bool:
        return not self.element_resolved and issubclass(REQUESTS[self.action], Action)
