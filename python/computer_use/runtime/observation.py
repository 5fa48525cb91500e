import secrets
from functools import cached_property
from typing import Any

from pydantic_core import from_json

from computer_use.adapters import Snapshot
from computer_use.adapters.boundary import parse_list
from computer_use.adapters.native import element_of
from computer_use.protocol.base import now
from computer_use.protocol.elements import Element, Gap, Target, Window
from computer_use.protocol.results import Changes


class Observation:
    """What a target showed at one moment. It stays in the core; Python objects are made when asked for."""

    def __init__(self, snapshot: Snapshot, target: Target, source: str = "accessibility") -> None:
        self.source = source
        self.id = f"o{secrets.token_hex(4)}"
        self.timestamp = now()
        self.target = target
        self.snapshot = snapshot
        #: The id and content of the earlier observation that this one is reported against, if any.
        self.base: tuple[str, Snapshot] | None = None

    @cached_property
    def elements(self) -> list[Element]:
        return parse_list(Element, self.snapshot.elements())

    @cached_property
    def windows(self) -> list[Window]:
        """The target's window, then its dialogs."""
        return parse_list(Window, self.snapshot.windows())

    @cached_property
    def gaps(self) -> list[Gap]:
        return parse_list(Gap, self.snapshot.gaps())

    @property
    def is_pending(self) -> bool:
        """Whether the app has yet to fill in some of it, as while a page loads."""
        return any(gap.code == "CONTENT_PENDING" for gap in self.gaps)

    @property
    def focused_element_id(self) -> str | None:
        element = element_of(self.snapshot.focused())
        return element.id if element else None

    def text(self) -> str:
        """The outline: a line for each element, or with `since` each change, then one for each gap."""
        if self.base is None:
            return self.snapshot.outline()
        changes = self.snapshot.exact_changes_since(self.base[1]).outline or "Nothing has changed."
        return "\n".join([changes, *(f"gap {gap.code}: {gap.message}" for gap in self.gaps)])

    @cached_property
    def changes(self) -> Changes | None:
        """Since the observation named by `since`, if that is still remembered."""
        return self.base and Changes.model_validate_json(self.snapshot.exact_changes_since(self.base[1]).json)

    def heading(self) -> dict[str, Any]:
        """All but the elements."""
        return {
            "id": self.id,
            "target": self.target.as_json(),
            "source": self.source,
            "timestamp": self.timestamp,
            "windows": [window.as_json() for window in self.windows],
            "focusedElementId": self.focused_element_id,
            "gaps": [gap.as_json() for gap in self.gaps],
        }

    def as_json(self) -> dict[str, Any]:
        if self.base and self.changes:
            return {**self.heading(), "since": self.base[0], "changes": self.changes.as_json()}
        return {**self.heading(), "elements": from_json(self.snapshot.elements(), cache_strings="keys")}

    def __repr__(self) -> str:
        return f"<Observation {self.id} of {self.target.app}: {len(self.snapshot)} elements>"
