"""The observations of a trace. They stay as differences until one is asked for."""

from typing import Annotated, Any

from pydantic import Field

from computer_use.protocol.base import Model
from computer_use.protocol.elements import Element, Gap, Window

Count = Annotated[int, Field(ge=0)]


class _Stored(Model):
    id: str
    windows: list[Window] = Field(default_factory=list)
    gaps: list[Gap] = Field(default_factory=list)
    base: str | None = None
    elements: list[Element] = Field(default_factory=list)
    delta: list[tuple[Count, Count] | Element] = Field(default_factory=list)


class Observations:
    """Known by their position, because ids are short and a long trace may repeat one."""

    def __init__(self) -> None:
        #: `windows`, `gaps`, `pieces` (elements, and runs of the base's) and the position of any `base`.
        self.stored: list[dict[str, Any]] = []
        #: The latest that is known of each, by ref and by id.
        self.by_ref: dict[str, Element] = {}
        self.by_window: dict[int, Window] = {}
        self._known: dict[str, tuple[int, int]] = {}
        self._rebuilt: dict[int, list[Element]] = {}

    def add(self, payload: dict[str, Any]) -> int | None:
        """`None` if its base went with an earlier file of the same name. Raises `ValueError` for nonsense."""
        seen = _Stored.model_validate(payload, extra="ignore")
        if seen.base is not None and seen.base not in self._known:
            return None
        base, room = (None, 0) if seen.base is None else self._known[seen.base]
        pieces = seen.elements if base is None else seen.delta
        runs = [piece for piece in pieces if isinstance(piece, tuple)]
        kept = sum(count for _, count in runs)
        # No element is kept twice, so a small file cannot stand for a huge list.
        if kept > room or any(start + count > room for start, count in runs):
            raise ValueError("the difference does not fit its base")
        self.by_ref |= {piece.id: piece for piece in pieces if isinstance(piece, Element)}
        self.by_window |= {window.id: window for window in seen.windows}
        self._known[seen.id] = (len(self.stored), kept + len(pieces) - len(runs))
        self.stored.append({"base": base, "pieces": pieces, "windows": seen.windows, "gaps": seen.gaps})
        return len(self.stored) - 1

    def position(self, observation_id: object) -> int | None:
        known = self._known.get(observation_id) if isinstance(observation_id, str) else None
        return known[0] if known else None

    def windows(self, position: int | None) -> list[Window]:
        return [] if position is None else list(self.stored[position]["windows"])

    def elements(self, position: int | None) -> list[Element]:
        """Asking in the order of the trace costs each difference once."""
        chain, at = [], position
        while at is not None and at not in self._rebuilt:
            chain.append(self.stored[at]["pieces"])
            at = self.stored[at]["base"]
        elements = [] if at is None else self._rebuilt.pop(at)
        for pieces in reversed(chain):
            base, elements = elements, []
            for piece in pieces:
                elements += base[piece[0] : sum(piece)] if isinstance(piece, tuple) else [piece]
        if position is not None:
            self._rebuilt[position] = elements
        return elements
