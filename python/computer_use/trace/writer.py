import hashlib
import os
import secrets
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic_core import to_json

from computer_use.protocol.base import now
from computer_use.protocol.errors import ComputerUseError, ErrorCode

if sys.platform == "win32":
    from filelock import FileLock
else:
    import fcntl

FORMAT_VERSION = 1
LOCK_TIMEOUT = 5

Kind = Literal["run", "policy", "action", "observation", "result"]


def new_trace_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(4)}"


def trace_path(state_folder: Path, trace_id: str) -> Path:
    return state_folder / "traces" / f"{trace_id}.jsonl"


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
        self._threads = threading.Lock()
        #: The file's size after our last line, the next index, and that line's hash.
        self._tail: tuple[int, int, str | None] = (0, 0, None)

    def append(self, run_id: str, kind: Kind, payload: dict[str, Any] | bytes, **extra: Any) -> None:
        """Returns once the line is with the operating system. `payload` may be JSON already."""
        with unwritable_as_error(self.path), self._threads, self._locked() as descriptor:
            size = os.fstat(descriptor).st_size
            index, previous, unfinished = (
                (*self._tail[1:], False) if size == self._tail[0] else self._read_tail()
            )
            head = {"version": FORMAT_VERSION, "traceId": self.id, "index": index, "timestamp": now()}
            head |= {"runId": run_id, "previousHash": previous, "kind": kind, **extra}
            body = payload if isinstance(payload, bytes) else to_json(payload)
            line = b'%s,"%s":%s}' % (to_json(head)[:-1], kind.encode(), body)
            whole = b"\n" * unfinished + line + b"\n"
            if os.write(descriptor, whole) < len(whole):
                os.ftruncate(descriptor, size)
                raise OSError(0, "the disk is full")
            self._tail = (size + len(whole), index + 1, hashlib.sha256(line).hexdigest())

    @contextmanager
    def _locked(self) -> Iterator[int]:
        descriptor = self._open()
        try:
            if sys.platform == "win32":
                with FileLock(self.path.with_name("lock"), timeout=LOCK_TIMEOUT):
                    yield descriptor
            else:
                # A FileLock would cost more than all the rest of a cached look's tracing.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                yield descriptor
        finally:
            os.close(descriptor)

    def _open(self) -> int:
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
        try:
            return os.open(self.path, flags, 0o600)
        except FileNotFoundError:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            return os.open(self.path, flags, 0o600)

    def _read_tail(self) -> tuple[int, str | None, bool]:
        """For when another process wrote last. It may have been killed part of the way through a line."""
        content = self.path.read_bytes()
        lines = content.removesuffix(b"\n").split(b"\n") if content else []
        previous = hashlib.sha256(lines[-1]).hexdigest() if lines else None
        return len(lines), previous, not content.endswith(b"\n") and bool(content)
