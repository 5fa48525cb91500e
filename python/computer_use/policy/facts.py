from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from computer_use.protocol.elements import Element
from computer_use.protocol.requests import REQUESTS, Acting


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


#: For what concerns no app, such as the clipboard.
NO_APP = AppFacts("the desktop", ("",), is_known=True)


@dataclass(frozen=True)
class Facts:
    """All that is known of one look or action."""

    action: str
    app: AppFacts
    window: str | None = None
    #: Whether the element has been looked for. Until then, rules about elements are left for later.
    element_resolved: bool = False
    element: Element | None = None
    #: The element's name as keywords are compared with it.
    plain_name: str = ""
    #: The app does not say what the element holds, as with a canvas.
    element_opaque: bool = False
    #: It is a part of a row of a list or table.
    in_item: bool = False
    #: The title of the window that the element is in, if that is not the target.
    dialog: str | None = None
    dialog_text: tuple[str, ...] = ()
    #: What else a person would need to know: the texts of the element's row and of the selected items.
    context: tuple[str, ...] = ()
    #: The other commands that would have this same effect.
    also: tuple[str, ...] = ()
    #: How sure it is that the action would press the element.
    likelihood: Literal["certain", "likely", "suspected", "possible"] = "certain"
    #: It is only around what is pressed, so a rule can forbid it and the default does not.
    incidental: bool = False
    #: The texts of the items that it would open, as a double click or Enter does.
    opened: tuple[str, ...] = ()
    #: The rule that withholds the element or, if there is no element, some part of the window.
    shielded_by: str | None = None
    #: The window exposes no elements.
    opaque: bool = False
    #: What a dock's or desktop's icon stands for.
    launches: AppFacts | None = None
    operation: str | None = None
    key: str | None = None
    text: str | None = None
    #: The text takes the place of all that the field holds.
    replaces: bool = False
    path: Path | None = None
    #: The page's address, or the one that would be opened. In a browser, `None` is one that cannot be read.
    url: str | None = None
    #: The address must be a web one. A local file that a person has opened in their own browser need not.
    web_only: bool = False
    #: The caller named the app to open `path` with, rather than leaving it to the system.
    app_was_chosen: bool = False

    @property
    def actions(self) -> tuple[str, ...]:
        return (self.action, *self.also)

    @property
    def element_to_come(self) -> bool:
        return not self.element_resolved and issubclass(REQUESTS[self.action], Acting)
