"""Listing traces, and deleting those that the caller names."""

import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.trace.folder import all_traces
from computer_use.trace.head import head_path
from computer_use.trace.reader import events_since_last_run, read_events

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


class TraceSummary(Model):
    trace_id: str
    trace_path: str
    #: With its screenshots.
    bytes: int
    events: int | None = None
    started: str | None = None
    ended: str | None = None
    #: The app of its newest command.
    app: str | None = None
    damaged: bool = False


def summarize(path: Path) -> TraceSummary:
    """Reads only the two ends of the file, so it is `verify` that finds damage between them."""
    size = 0
    for file in [path, *_pictures(path).glob("*.png")]:
        with suppress(OSError):
            size += file.lstat().st_size
    known = {"trace_id": path.stem, "trace_path": str(path), "bytes": size}
    try:
        last, first = events_since_last_run(path), next(read_events(path))
    except ComputerUseError:
        return TraceSummary.model_validate(known | {"damaged": True})
    places = [*(event[event["kind"]].get("target") for event in last), last[0]["run"].get("action")]
    app = next((str(place["app"]) for place in places if isinstance(place, dict) and "app" in place), None)
    ends = {"started": first["timestamp"], "ended": last[-1]["timestamp"], "events": last[-1]["index"] + 1}
    return TraceSummary.model_validate(known | ends | {"app": app})


def parse_age(text: str) -> float:
    match = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) ?([smhdw])", text.strip().lower(), re.ASCII)
    if match is None:
        message = "An age is a number and a unit (s, m, h, d or w), such as 30d."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message)
    return float(match[1]) * _SECONDS[match[2]]


def expired(state_folder: Path, older_than: float | None, keep: int) -> list[Path]:
    """Those that are not among the newest `keep`, and have not been written for `older_than` seconds."""
    paths = []
    for path in all_traces(state_folder)[keep:]:
        with suppress(FileNotFoundError):
            if older_than is None or time.time() - path.stat().st_mtime > older_than:
                paths.append(path)
    return paths


def delete(path: Path) -> None:
    """The trace goes after its pictures, so that a failure leaves nothing that `trace list` does not show."""
    pictures = _pictures(path)
    try:
        if pictures.is_symlink():
            pictures.unlink()
        elif pictures.is_dir():
            shutil.rmtree(pictures)
        path.unlink(missing_ok=True)
        head_path(path).unlink(missing_ok=True)
    except OSError as error:
        message = f"Cannot delete {error.filename}: {error.strerror}."
        raise ComputerUseError(ErrorCode.TRACE_UNWRITABLE, message) from None


def _pictures(path: Path) -> Path:
    return path.with_suffix("")
