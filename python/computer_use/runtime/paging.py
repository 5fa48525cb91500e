"""Goes through a list that exists only near its view, by scrolling it."""

import time
from collections.abc import Callable, Iterator

from computer_use.adapters.content import tables_in
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Action, Scroll
from computer_use.protocol.tables import Row, Table
from computer_use.runtime.context import Context
from computer_use.runtime.scene import Scene, require_whole

#: Its last argument is the id of the step that the action is a part of.
Perform = Callable[[Context, Action, str], object]

#: How long going through a list may take, unless the caller says.
PAGING_WAIT = 120.0
#: Scrolling is animated, and rows are filled in after it.
STILL_FOR = 0.05
#: A browser reports changes in batches, this far apart at most.
PAGE_STILL_FOR = 0.2
#: A list that has not come to rest in this long is changing by itself.
_RESTLESS = 3.0
_FAR = 200
_TRIES = 5
#: A toolkit keeps its selected and focused rows beside those near the view, however far away they are.
_STRAYS = 4


def texts(rows: list[Row]) -> list[list[str]]:
    return [row.cells for row in rows]


class Pager:
    """Each scroll is an action of its own, so it is guarded and traced."""

    def __init__(self, scene: Scene, table: Table, perform: Perform, timeout_ms: int | None) -> None:
        self._scene, self._perform, self.table = scene, perform, table
        self._end = time.monotonic() + (PAGING_WAIT if timeout_ms is None else timeout_ms / 1000)
        #: Whether some rows may have been missed or counted wrongly.
        self.in_doubt = False
        self.rows: list[Row] = []
        self._pixels_per_notch: float | None = None

    def rewind(self) -> None:
        notches = _FAR
        while self.turn(-notches):
            notches = min(2 * notches, 1000)

    def has_other_rows(self) -> bool:
        """Whether scrolling to the end, or back to the start, changes which rows there are."""
        rows = texts(self.table.rows)
        self.turn(_FAR)
        if texts(self.table.rows) == rows:
            self.turn(-_FAR)
        return texts(self.table.rows) != rows

    def pages(self) -> Iterator[None]:
        """Collects `rows` from the top down, pausing at each new view."""
        self.rewind()
        self.in_doubt |= not self._shows_row(0)
        page = self.rows = self._page()
        start, notches, setbacks, stalled = 0, 1, 0, False
        yield
        while True:
            # A list that loads more at its end may need a moment, so it is asked twice.
            if not self.turn(notches):
                if stalled:
                    self.in_doubt |= len(page) > 1 and all(row.cells == page[0].cells for row in page)
                    self.in_doubt |= not self._shows_row(-1)
                    return
                stalled = True
                continue
            stalled, earlier, page = False, page, self._page()
            # It has gone past rows that it never showed, so it is turned back until the two views meet.
            for _ in range(notches + 1):
                if _overlaps(earlier, page) or not self.turn(-1):
                    break
                page, notches = self._page(), max(notches - 1, 1)
                setbacks += 1
            shift = self._shift(earlier, page, notches)
            if shift <= 0 and setbacks > _TRIES:
                message = f"One notch of the wheel skips rows of {self.table.element.id}. Enlarge its window."
                raise ComputerUseError(ErrorCode.UNSUPPORTED, message)
            setbacks = 0 if shift > 0 else setbacks
            start += shift
            self.rows = self.rows[: max(start, 0)] + page + self.rows[start + len(page) :]
            advance = shift + _first_shown(page) - _first_shown(earlier)
            reach = (len(page) - _first_shown(page)) * 2 // 3
            notches = max(1, min(notches * reach // advance, 4 * notches, _FAR)) if advance > 0 else notches
            yield

    def turn(self, notches: int) -> bool:
        """Says whether the rows moved."""
        if time.monotonic() > self._end:
            message = (
                f"Time ran out after {len(self.rows)} rows of {self.table.element.id}. Raise --timeout-ms."
            )
            raise ComputerUseError(ErrorCode.TIMEOUT, message, {"rowsRead": len(self.rows)})
        if self.table.wheel_point is None:
            self._scroll(-1, ref=self.table.element.id)  # Naming it brings it into view.
        if (point := self.table.wheel_point) is None:
            message = f"{self.table.element.id} could not be brought into view to be scrolled."
            raise ComputerUseError(ErrorCode.ELEMENT_OBSCURED, message)
        before = self.table
        self._scroll(notches, x=point.x, y=point.y)
        return _places(before) != _places(self.table)

    def _scroll(self, notches: int, **where: object) -> None:
        target = {"pid": self._scene.pid, "window": self._scene.target.window_id}
        self._send(
            Scroll.of(**target, **where, direction="down" if notches > 0 else "up", amount=abs(notches))
        )
        self._come_to_rest()

    def _send(self, scroll: Scroll, tries: int = _TRIES) -> None:
        try:
            self._perform(self._scene.context, scroll, self._scene.step.id)
        except ComputerUseError as error:
            # The row under the pointer was made anew at that very moment.
            if error.code != ErrorCode.STALE_REF or error.details["delivered"] != "no" or tries == 1:
                raise
            self._send(scroll, tries - 1)

    def _come_to_rest(self) -> None:
        adapter, pid = self._scene.context.adapter, self._scene.pid
        still_for = PAGE_STILL_FOR if self.table.in_page else STILL_FOR
        had_rows = bool(self.table.rows)
        since, self.table = time.monotonic(), self._read()
        end = since + _RESTLESS
        while (now := time.monotonic()) < end:
            adapter.activity(pid, adapter.activity(pid), max(0, since + still_for - now))
            started, last, self.table = time.monotonic(), self.table, self._read()
            # Rows that are being made anew can read as none, twice running.
            if self.table.rows != last.rows or (had_rows and not self.table.rows):
                since = time.monotonic()
            elif started >= since + still_for:
                return

    def _read(self) -> Table:
        seen = require_whole(self._scene.look(self._scene.view.observe(offscreen=True)))
        for table in tables_in(seen.snapshot):
            if table.element.id == self.table.element.id:
                return table
        message = f"{self.table.element.id} was replaced while it was being scrolled. Try again."
        raise ComputerUseError(ErrorCode.STALE_REF, message)

    def _shows_row(self, at: int) -> bool:
        """A page may have more below its list, which takes the list out of view."""
        return self.table.in_page or not self.table.rows or self.table.rows[at].shown

    def _page(self) -> list[Row]:
        """The rows that are certain to follow one another."""
        rows = self.table.rows
        placed = [at for at, row in enumerate(rows) if row.shown or row.bounds] or [0]
        return rows[min(_STRAYS, placed[0]) : max(len(rows) - _STRAYS, placed[-1] + 1)]

    def _shift(self, earlier: list[Row], page: list[Row], notches: int) -> int:
        """How many rows further down `page` starts."""

        def pixels(shift: int) -> int | None:
            old, new = _pairs(earlier, page, shift)[0]
            return old.bounds.y - new.bounds.y if old.bounds and new.bounds else None

        fits = _overlaps(earlier, page)
        # Rows that read alike are told apart by their elements, or else by how far a notch has moved them.
        same = [shift for shift in fits if all(old.id == new.id for old, new in _pairs(earlier, page, shift))]
        per_notch = self._pixels_per_notch
        measured = [s for s in fits if per_notch and abs((pixels(s) or 0) - per_notch * notches) <= 2]
        for candidates in (fits, measured, same):
            if len(candidates) == 1:
                if candidates[0] > 0 and (moved := pixels(candidates[0])):
                    self._pixels_per_notch = moved / notches
                return candidates[0]
        self.in_doubt = True
        return next((shift for shift in fits if shift > 0), len(earlier))


def _pairs(earlier: list[Row], page: list[Row], shift: int) -> list[tuple[Row, Row]]:
    return list(zip(earlier[max(shift, 0) :], page[max(-shift, 0) :], strict=False))


def _overlaps(earlier: list[Row], page: list[Row]) -> list[int]:
    """Each shift at which the rows that two views share read the same."""
    # Rows that have no place are kept loosely around the view, and may start earlier although it moved down.
    back = len(page) // 2 if any(row.bounds is None for row in page) else min(_STRAYS, len(page) - 1)
    shifts = range(-back, len(earlier)) if page else range(0)
    return [s for s in shifts if all(old.cells == new.cells for old, new in _pairs(earlier, page, s))]


def _first_shown(rows: list[Row]) -> int:
    return next((at for at, row in enumerate(rows) if row.shown), 0)


def _places(table: Table) -> list[object]:
    """Relative to the table, so that the scrolling of a page around it does not count."""
    top = table.element.bounds.y if table.element.bounds else 0
    is_taller_than_its_view = (
        table.in_page
        and table.element.bounds
        and table.area < (table.element.bounds.width * table.element.bounds.height)
    )
    top = 0 if is_taller_than_its_view else top
    return [(row.id, row.cells, row.bounds.y - top if row.bounds else row.shown) for row in table.rows]
