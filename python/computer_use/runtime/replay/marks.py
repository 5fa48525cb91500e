"""What an element is known by once refs and positions no longer hold."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

from computer_use.protocol.elements import Bounds, Element
from computer_use.trace.recording import Ancestor, Place

_ROWS = ("row", "listitem", "treeitem", "option")
_TEXTS = ("text", "heading", "paragraph", "cell", "rowheader", "link", "img", "generic")
#: Their names are titles, which follow the file and whether it has been saved.
_TITLED = ("window", "document")
_MAX_DEPTH = 200


@dataclass(frozen=True)
class Marks:
    role: str
    name: str
    #: The named ancestors. Unnamed ones come and go with the layout.
    ancestry: tuple[tuple[str, str], ...]
    row: tuple[str, ...]
    #: The row's texts are the core's, which also lists the parts of each.
    row_has_parts: bool = False

    @classmethod
    def from_place(cls, element: Element, place: Place) -> "Marks":
        return cls(element.role, element.name, _named(place.ancestry), _wholes(place.row), row_has_parts=True)

    def fits(self, other: "Marks") -> bool:
        """A wider window may show more of a row, so `other` may go on where this ends."""
        if (self.role, self.name, self.ancestry) != (other.role, other.name, other.ancestry):
            return False
        if not self.row_has_parts:
            return self.row == other.row[: len(self.row) or None]
        beginnings = accumulate(_wholes(other.row), lambda so_far, text: f"{so_far} {text}")
        return " ".join(self.row) in beginnings if self.row else not other.row

    def __str__(self) -> str:
        words = f"{self.role} {self.name!r}" if self.name else f"unnamed {self.role}"
        words += f" in the row {' | '.join(self.row)!r}" if self.row else ""
        return words + "".join(f" in {role} {name!r}" for role, name in reversed(self.ancestry))


class Tree:
    """The elements of one look."""

    def __init__(self, elements: list[Element]) -> None:
        self.elements = elements
        self.by_id: dict[str, Element] = {}
        self._parents: dict[str, Element] = {}
        self._children: dict[str | None, list[Element]] = defaultdict(list)
        #: The last text before each element, in reading order.
        self._after: dict[str, str] = {}
        text = ""
        for element in elements:
            if element.id in self.by_id:
                continue
            if parent := self.by_id.get(element.parent or ""):
                self._parents[element.id] = parent
            self._children[parent.id if parent else None].append(element)
            self.by_id[element.id], self._after[element.id] = element, text
            text = element.name if element.role in _TEXTS and element.name else text

    def marks(self, element: Element) -> Marks:
        lineage = [element]
        while len(lineage) < _MAX_DEPTH and (parent := self._parents.get(lineage[-1].id)):
            lineage.append(parent)
        row = next((holder for holder in lineage if holder.role in _ROWS), None)
        ancestry = [Ancestor(role=holder.role, name=holder.name) for holder in reversed(lineage[1:])]
        return Marks(element.role, element.name, _named(ancestry), self._texts(row) if row else ())

    def matching(self, marks: Marks) -> tuple[list[Element], list[Element]]:
        """Those whose row reads the same, and those whose row only begins so."""
        found: tuple[list[Element], list[Element]] = ([], [])
        for element in self.elements:
            alike = (element.role, element.name) == (
                marks.role,
                marks.name,
            ) and "hidden" not in element.states
            if alike and marks.fits(own := self.marks(element)):
                found[own.row != marks.row].append(element)
        return found

    def surroundings(self, element: Element) -> tuple[tuple[str, ...], ...]:
        """What tells twins apart to the eye: the texts left and right on its line, or else the one above."""
        sides: tuple[list[str], list[str]] = ([], [])
        if own := element.bounds:
            parent = self._parents.get(element.id)
            for other in self._children[parent.id if parent else None]:
                is_text = other is not element and other.role in _TEXTS and other.name
                if is_text and other.bounds and _level(own, other.bounds):
                    sides[other.bounds.x > own.x].append(other.name)
        return tuple(map(tuple, sides)) if any(sides) else ((self._after[element.id],),)

    def dialogs(self) -> list[str]:
        """The names of the modal ones."""
        modal = (element for element in self.elements if "modal" in element.states)
        return sorted(e.name for e in modal if not {"hidden", "offscreen"} & set(e.states))

    def _texts(self, row: Element) -> tuple[str, ...]:
        texts, stack = [], [row]
        while stack:
            element = stack.pop()
            texts.append(element.name)
            holds_rows = row.role == "treeitem"
            stack += [
                child
                for child in reversed(self._children[element.id])
                if child.role in (*_TEXTS, "columnheader") or (child.role == "group" and not holds_rows)
            ]
        return tuple(filter(None, texts))


def _named(ancestry: list[Ancestor]) -> tuple[tuple[str, str], ...]:
    return tuple(
        (holder.role, holder.name) for holder in ancestry if holder.name and holder.role not in _TITLED
    )


def _wholes(texts: list[str] | tuple[str, ...]) -> tuple[str, ...]:
    kept: list[str] = []
    for text in filter(None, map(str.strip, texts)):
        if not (kept and f" {text} " in f" {kept[-1]} "):
            kept.append(text)
    return tuple(kept)


def _level(one: Bounds, other: Bounds) -> bool:
    return all(0 <= a.y + a.height // 2 - b.y < b.height for a, b in ((one, other), (other, one)))
