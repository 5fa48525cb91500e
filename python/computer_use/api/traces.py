"""Traces, with no need of a desktop. `trace` is an id, the path of a file, or `None` for the newest."""

import os
from pathlib import Path

from computer_use.protocol.caller import Caller
from computer_use.runtime.context import state_folder
from computer_use.trace import all_traces, find_trace
from computer_use.trace.folder import locate
from computer_use.trace.housekeeping import TraceSummary, summarize
from computer_use.trace.recording import RecordedStep, read_recording
from computer_use.trace.verification import Verification, verify

Named = str | os.PathLike[str]


def path_of(trace: Named | None) -> Path:
    caller = Caller.current()
    state = state_folder(caller)
    return find_trace(state) if trace is None else locate(state, caller.cwd, trace)


def list_traces() -> list[TraceSummary]:
    """Newest first."""
    return [summarize(path) for path in all_traces(state_folder(Caller.current()))]


def read_trace(trace: Named | None = None) -> list[RecordedStep]:
    return read_recording(path_of(trace)).steps


def verify_trace(trace: Named | None = None) -> Verification:
    """Raises `TRACE_CORRUPT` if a line has been edited, removed, inserted or moved."""
    return verify(path_of(trace))[0]


def view_trace(trace: Named | None = None, *, out: Named | None = None) -> Path:
    """Writes one HTML file that shows the trace, and returns its path."""
    from computer_use.trace.viewer import write_page

    path = path_of(trace)
    page = Path(f"{path.stem}.html" if out is None else out).absolute()
    write_page(path, page)
    return page


def export_trace(
    trace: Named | None = None,
    *,
    case_id: str | None = None,
    first: int | None = None,
    last: int | None = None,
) -> str:
    """The YAML of a use case that does what the trace did."""
    from computer_use.usecases.export import export

    return export(path_of(trace), case_id=case_id, first=first, last=last)
