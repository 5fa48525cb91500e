"""The lines of a trace file: how one is sealed and understood, and how they are read from either end."""

import codecs
import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pydantic_core import from_json

from computer_use.protocol.errors import ComputerUseError, ErrorCode

Event = dict[str, Any]

FORMAT_VERSION = 1
MAX_LINE = 256 * 2**20

_OPENING = b'{"version":%d,"traceId":"' % FORMAT_VERSION
_SEAL = b',"check":"%.16s"}'
_SEAL_LENGTH = len(_SEAL % bytes(16))
_ENVELOPE = {"index": int, "timestamp": str, "runId": str, "kind": str}
_BLOCK = 2**14


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def sealed(unclosed: bytes) -> tuple[bytes, str]:
    """Ends a JSON object with a hash of what it holds so far. Returns the line, and the hash of all of it."""
    state = hashlib.sha256(unclosed)
    seal = _SEAL % state.hexdigest().encode()
    state.update(seal)
    return unclosed + seal, state.hexdigest()


def is_sealed(line: bytes) -> bool:
    return line[-_SEAL_LENGTH:] == _SEAL % digest(line[:-_SEAL_LENGTH]).encode()


def parse(line: bytes) -> Event | None:
    try:
        event = from_json(line.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError:
        return None
    if not isinstance(event, dict) or any(
        type(event.get(key)) is not kind for key, kind in _ENVELOPE.items()
    ):
        return None
    return event if isinstance(event.get(event["kind"]), dict) and 0 <= event["index"] < 2**53 else None


def could_be_cut(line: bytes) -> bool:
    """Whether a line that is no event is what a writer leaves when it is killed."""
    return bool(line) and _OPENING.startswith(line[: len(_OPENING)])


def cuts_before(event: Event) -> int:
    """How many cut lines this event's writer found at the end of the file."""
    count = event.get("cutLines")
    return count if isinstance(count, int) else 0


def corrupt(path: Path, words: str, **details: Any) -> ComputerUseError:
    return ComputerUseError(ErrorCode.TRACE_CORRUPT, f"{path}: {words}", {"path": str(path), **details})


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Only a plain file is read, because a pipe or a device might never end."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise corrupt(path, "this is not a plain file.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        message = f"Cannot read {path}: {error.strerror}. `trace list` shows the traces."
        raise ComputerUseError(ErrorCode.TRACE_NOT_FOUND, message) from None


def forwards(path: Path) -> Iterator[tuple[int, bytes, bool]]:
    """Each line's number and content, and whether a line break ends it."""
    with opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), b""), 1):
            if len(line) == MAX_LINE:
                raise corrupt(path, f"line {number} is longer than any event.", line=number)
            ended = line.endswith(b"\n")
            yield number, line.removesuffix(b"\n"), ended
            if not ended:
                return  # It may be being written now, and its rest is no line.


def backwards(file: IO[bytes]) -> Iterator[bytes]:
    """The lines, last first. It starts with what follows the last line break, which is usually nothing."""
    position, length = file.seek(0, os.SEEK_END), 0
    pieces: list[bytes] = []
    while position and length < MAX_LINE:
        size = min(position, _BLOCK)
        position = file.seek(position - size)
        first, *others = file.read(size).split(b"\n")
        for piece in reversed(others):
            yield b"".join([piece, *reversed(pieces)])
            pieces, length = [], 0
        pieces.append(first)
        length += len(first)
    yield b"".join(reversed(pieces))
