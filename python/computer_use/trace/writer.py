import itertools
import os
import secrets
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from computer_use import places
from computer_use.protocol.base import encoded, now
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.trace import head, lines
from computer_use.trace.folder import trace_path
from computer_use.trace.head import Head
from computer_use.trace.pictures import with_hashes

if sys.platform == "win32":
    from filelock import FileLock
else:
    import fcntl

LOCK_TIMEOUT = 5

Kind = Literal["run", "policy", "action", "observation", "result", "decision"]


def new_trace_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(4)}"


@contextmanager
def unwritable_as_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot trace to {path}: {error.strerror or error}. Fix that, or set COMPUTER_USE_HOME."
        raise ComputerUseError(
            ErrorCode.TRACE_UNWRITABLE, message, {"path": str(path), "delivered": "no"}
        ) from None


class Trace:
    """One trace file. Several threads and processes may append to it."""

    def __init__(self, state_folder: Path, trace_id: str) -> None:
        self.id = trace_id
        self.path = trace_path(state_folder, trace_id)
        self._head_path = head.head_path(self.path)
        self._threads = threading.Lock()

    def append(self, run_id: str, kind: Kind, payload: dict[str, Any] | bytes, **extra: Any) -> None:
        """Returns once the line is with the operating system. `payload` may be JSON already."""
        if (step := extra.get("actionTraceStep")) and step.get("screenshots"):
            extra["actionTraceStep"] = step | {"screenshots": with_hashes(self.path, step["screenshots"])}
        with unwritable_as_error(self.path), self._threads, self._locked() as (descriptor, head_descriptor):
            size, end = os.fstat(descriptor).st_size, Head.parse(os.read(head_descriptor, head.LENGTH))
            line_break, cut = b"", 0
            if end is None or end.size != size:
                end, line_break, cut = self._find_end(size, end)
            fields = {"version": lines.FORMAT_VERSION, "traceId": self.id, "index": end.lines}
            fields |= {"timestamp": now(), "runId": run_id, "previousHash": end.hash, "kind": kind, **extra}
            if cut:
                fields["cutLines"] = cut
            body = payload if isinstance(payload, bytes) else encoded(payload)
            line, digest = lines.sealed(b'%s,"%s":%s' % (encoded(fields)[:-1], kind.encode(), body))
            whole = line_break + line + b"\n"
            if os.write(descriptor, whole) < len(whole):
                os.ftruncate(descriptor, size)
                raise OSError(0, "the disk is full")
            with suppress(OSError):  # The event is recorded, and a head that lags is as after a crash.
                os.lseek(head_descriptor, 0, os.SEEK_SET)
                os.write(head_descriptor, bytes(Head(size + len(whole), end.lines + 1, digest)))

    @contextmanager
    def _locked(self) -> Iterator[tuple[int, int]]:
        """The trace, and its head."""
        with (
            _opened(self.path, os.O_WRONLY | os.O_APPEND) as trace,
            _opened(self._head_path, os.O_RDWR) as end,
        ):
            if sys.platform == "win32":
                with FileLock(self.path.with_name("lock"), timeout=LOCK_TIMEOUT):
                    yield trace, end
            else:
                # A FileLock would cost more than all the rest of a cached look's tracing.
                fcntl.flock(trace, fcntl.LOCK_EX)
                yield trace, end

    def _find_end(self, size: int, noted: Head | None) -> tuple[Head, bytes, int]:
        """For a file that is not as its head says. Also gives any missing line break, and the lines cut."""
        if size == 0:
            return Head(), b"", 0
        with self.path.open("rb") as file:
            from_the_end = lines.backwards(file)
            unfinished = next(from_the_end)
            last, line_break = unfinished or next(from_the_end), b"\n" if unfinished else b""
            others, event = 0, None
            for line in itertools.chain([last], from_the_end):
                if event := lines.parse(line):
                    break
                others += 1
        count = (event["index"] + 1 if event else 0) + others
        if noted and count <= noted.lines:
            # No crash does this. Going on from what was really written keeps the evidence.
            return noted, line_break, 0
        return Head(size, count, lines.digest(last)), line_break, others if unfinished else 0


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    flags |= os.O_CREAT | getattr(os, "O_BINARY", 0)
    try:
        descriptor = os.open(path, flags, 0o600)
    except FileNotFoundError:
        places.make_private_folder(path.parent)
        descriptor = os.open(path, flags, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
