"""A table, list or sheet, as one look saw it."""

from computer_use.protocol.base import Model
from computer_use.protocol.elements import Bounds, Element, Point

Record = dict[str, str]


class Row(Model):
    id: str
    cells: list[str]
    shown: bool
    bounds: Bounds | None


class Table(Model):
    element: Element
    #: The heading before it, and the names of what it is in.
    labels: list[str]
    #: For each column, its headers from the top down. In a sheet, its letters.
    headers: list[list[str]]
    rows: list[Row]
    is_sheet: bool
    in_page: bool
    scrolls: bool
    area: int
    wheel_point: Point | None
    lacks_rows: bool
    lacks_cells: bool
