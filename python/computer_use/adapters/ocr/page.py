from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    """In pixels. `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def holds_middle_of(self, other: "Box") -> bool:
        x, y = (other.left + other.right) // 2, (other.top + other.bottom) // 2
        return self.left <= x < self.right and self.top <= y < self.bottom


Label = tuple[Box, str]


@dataclass(frozen=True)
class Page:
    """A picture and what was read in it."""

    rgb: bytes = field(repr=False)
    size: tuple[int, int]
    labels: list[Label]
