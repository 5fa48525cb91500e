from pathlib import Path
from typing import Any

from pydantic_core import from_json

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.trace.sessions import pointer_path
from computer_use.trace.writer import trace_path


def last_run(state_folder: Path, session: str | None = None) -> dict[str, Any]:
    """The events of the newest command, in the named session or in any."""
    if session is None:
        paths = list((state_folder / "traces").glob("*.jsonl"))
    else:
        pointer = pointer_path(state_folder, session, state_folder)
        paths = [trace_path(state_folder, pointer.read_text())] if pointer.exists() else []
    written = [path for path in paths if path.exists() and path.stat().st_size]
    if not written:
        raise ComputerUseError(ErrorCode.TRACE_NOT_FOUND, f"There is no trace in {state_folder} yet.")
    path = max(written, key=lambda path: path.stat().st_mtime_ns)
    return {"traceId": path.stem, "tracePath": str(path), "events": last_run_in(path)}


def last_run_in(path: Path) -> list[dict[str, Any]]:
    if not path.exists():
        raise ComputerUseError(ErrorCode.TRACE_NOT_FOUND, f"Nothing has been written to {path} yet.")
    # What follows the last line break is a write that was cut short, or is still going on.
    *lines, _ = path.read_bytes().split(b"\n")
    events: list[dict[str, Any]] = []
    for number in range(len(lines), 0, -1):
        try:
            event = from_json(lines[number - 1])
            kind, run_id = event["kind"], event["runId"]
        except (ValueError, KeyError, TypeError):
            raise ComputerUseError(
                ErrorCode.TRACE_CORRUPT, f"Line {number} of {path} is not an event."
            ) from None
        events.append(event)
        if kind == "run":
            return [event for event in reversed(events) if event["runId"] == run_id]
    raise ComputerUseError(ErrorCode.TRACE_CORRUPT, f"{path} records no command.")
