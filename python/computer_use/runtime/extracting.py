"""`extract`: the rows of a table or list, as records."""

import json

from computer_use.adapters.content import tables_in
from computer_use.protocol.elements import Gap
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Extract
from computer_use.protocol.tables import Record, Row, Table
from computer_use.runtime import records, targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.paging import PAGING_WAIT, Pager
from computer_use.runtime.pipeline import perform
from computer_use.runtime.reading import escaped, gap_lines
from computer_use.runtime.scene import Scene, require_whole
from computer_use.runtime.step import COMMAND, Step

#: A page that makes rows on demand keeps fewer than this at a time.
MOST_ROWS_ON_DEMAND = 250
_MAY_HIDE_ROWS = ("TREE_LIMIT", "TREE_CYCLE", "CONTENT_PENDING")


class Records(list[Record]):
    """A list of records. `gaps` says what it lacks."""

    def __init__(self, found: list[Record], gaps: list[Gap]) -> None:
        super().__init__(found)
        self.gaps = gaps


def extract(context: Context, request: Extract) -> tuple[Step, Records]:
    with Step(context, COMMAND, request) as step:
        patient = request.all and request.timeout_ms is None
        resolved = targets.resolve(context, request)
        scene = Scene(context, step, request, resolved)
        seen = step.after = step.store(require_whole(scene.loaded()))
        if patient:  # The app has just answered, and a long table takes more than the usual time.
            scene = Scene(
                context, step, request.model_copy(update={"timeout_ms": int(PAGING_WAIT * 1000)}), resolved
            )
        seen, table = _table(scene, request, seen)
        step.element = table.element
        layout = records.layout_of(table, table.rows, request.fields)
        records.records_of(layout, [], request)  # A wrong field is refused before anything is scrolled.
        if request.all:
            rows, gaps = _every_row(scene, request, table)
            layout = records.layout_of(table, rows, request.fields)
            wanted = list(layout.rows)
        else:
            wanted = [row for row in layout.rows if row.shown or not table.area]
            more = (
                table.lacks_rows
                or len(wanted) < len(layout.rows)
                or (table.in_page and (table.scrolls or _has_room(table)))
            )
            message = f"{table.element.id} may have more rows off screen. --all gives them too."
            gaps = [Gap(code="OFFSCREEN", message=message)] if more else []
        gaps += [gap for gap in seen.gaps if gap.code in _MAY_HIDE_ROWS]
        found = Records(records.records_of(layout, wanted, request), gaps)
        step.details = lambda: {"records": list(found), "gaps": [gap.as_json() for gap in gaps]}
        step.text = lambda: "\n".join(
            [*([escaped(json.dumps(r, ensure_ascii=False)) for r in found] or ["No rows."]), *gap_lines(gaps)]
        )
        return step, found


def _table(scene: Scene, request: Extract, seen: Observation) -> tuple[Observation, Table]:
    """Reads what is off screen only if what is in view will not do."""
    in_view = tables_in(seen.snapshot)
    has_more = any(gap.code == "OFFSCREEN" for gap in seen.gaps)
    if in_view and not request.all and not (has_more and any(table.in_page for table in in_view)):
        table = records.choose(in_view, request)
        if _will_do(table, request):
            return seen, table
    whole = require_whole(scene.look(scene.view.observe(offscreen=True)))
    try:
        return whole, records.choose(tables_in(whole.snapshot), request)
    except ComputerUseError as error:
        error.details["gaps"] = [gap.as_json() for gap in whole.gaps]
        raise


def _will_do(table: Table, request: Extract) -> bool:
    if table.is_sheet:
        return False  # Its headers, and some of its columns, may be out of view.
    lacks_headers = table.element.role in ("table", "tree") and not any(table.headers)
    has_fields = records.layout_of(table, table.rows, request.fields).has(request.fields)
    return not table.lacks_cells and not lacks_headers and (has_fields or records.echoes(request))


def _every_row(scene: Scene, request: Extract, table: Table) -> tuple[list[Row], list[Gap]]:
    if table.is_sheet and table.lacks_rows:
        message = "The sheet could not be read to its end. Raise --timeout-ms, or leave out --all."
        raise ComputerUseError(ErrorCode.TIMEOUT, message)
    is_suspect = table.in_page and len(table.rows) <= MOST_ROWS_ON_DEMAND and _may_grow(table)
    pager = Pager(scene, table, perform, request.timeout_ms)
    if not (
        table.lacks_rows or (table.in_page and _has_room(table)) or (is_suspect and pager.has_other_rows())
    ):
        return table.rows, []
    for _ in pager.pages():
        pass
    message = f"Some rows of {table.element.id} could not be counted while scrolling. Some may be missing."
    return pager.rows, [Gap(code="ROWS_UNCERTAIN", message=message)] if pager.in_doubt else []


def _has_room(table: Table) -> bool:
    """Whether it is far taller than its rows, as when it keeps the place of those that it has not made."""
    placed = [row.bounds for row in table.rows if row.bounds]
    if not placed or table.element.bounds is None:
        return False
    filled = max(bounds.y + bounds.height for bounds in placed) - min(bounds.y for bounds in placed)
    return table.element.bounds.height > max(2 * filled, filled + 1000)


def _may_grow(table: Table) -> bool:
    """A page does not say that a list makes rows on demand. One that does runs past its view."""
    bounds = table.element.bounds
    if bounds is None or not table.rows:
        return False
    last = table.rows[-1].bounds
    overflows = last is not None and last.y + last.height > bounds.y + bounds.height + 1
    return (
        table.scrolls
        or overflows
        or not all(row.shown for row in table.rows)
        or table.area < bounds.width * bounds.height
    )
