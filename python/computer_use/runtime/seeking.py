"""Looks for an action's element in lists that exist only near their view."""

from collections.abc import Callable

from computer_use.adapters.content import tables_in
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime.acting import Act
from computer_use.runtime.paging import Pager, Perform
from computer_use.runtime.reading import plain
from computer_use.runtime.scene import require_whole
from computer_use.runtime.settle import Settled

_NAMING_FIELDS = ("option", "within", "keyword")


def scrolling_if_need_be(act: Act, carry_out: Callable[[Act], Settled], perform: Perform) -> Settled:
    """`carry_out`, tried again wherever scrolling brings up a row that holds the keyword."""
    scene, action = act.scene, act.action
    wanted = next(filter(None, (getattr(action, field, None) for field in _NAMING_FIELDS)), None)
    try:
        return carry_out(act)
    except ComputerUseError as error:
        # `nth` counts from the top, which scrolling would take away.
        if (
            not wanted
            or not _lacked_rows(act, error)
            or getattr(action, "nth", None)
            or action.timeout_ms == 0
        ):
            raise
        unfinished = error
    whole = require_whole(scene.look(scene.view.observe(offscreen=True)))
    partial = [table for table in tables_in(whole.snapshot) if table.lacks_rows]
    in_doubt = not partial or any(table.is_sheet for table in partial)
    for table in sorted((table for table in partial if not table.is_sheet), key=lambda table: -table.area):
        pager = Pager(scene, table, perform, action.timeout_ms)
        for _ in pager.pages():
            if any(plain(wanted) in plain(" ".join(row.cells)) for row in pager.table.rows):
                try:
                    return carry_out(act)
                except ComputerUseError as error:
                    if not _lacked_rows(act, error):
                        raise
        in_doubt |= pager.in_doubt
    if in_doubt:
        raise unfinished
    message = f"Nothing matches {wanted!r}, although each list was scrolled to its end."
    raise ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, message)


def _lacked_rows(act: Act, error: ComputerUseError) -> bool:
    """Only an action that has not begun may be tried again."""
    return act.first is None and lacks_rows(error)


def lacks_rows(error: ComputerUseError) -> bool:
    return any(gap["code"] == "TOO_MANY_ROWS" for gap in error.details.get("gaps", ()))
