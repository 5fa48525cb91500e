"""Where a trace ends, kept in a file beside it: a chain alone cannot show that its end was cut off."""

import re
from pathlib import Path
from typing import NamedTuple, Self

#: Always the same length, so that one write in place replaces it and needs no more room on the disk.
_FORM = b"%016d %016d %-64s\n"
_PATTERN = re.compile(rb"(\d{16}) (\d{16}) ([0-9a-f]{64}| {64})\n")
LENGTH = len(_FORM % (0, 0, b""))


class Head(NamedTuple):
    size: int = 0
    lines: int = 0
    #: Of the last line.
    hash: str | None = None

    @classmethod
    def parse(cls, content: bytes) -> Self | None:
        match = _PATTERN.fullmatch(content)
        return cls(int(match[1]), int(match[2]), match[3].decode().strip() or None) if match else None

    def __bytes__(self) -> bytes:
        return _FORM % (self.size, self.lines, (self.hash or "").encode())


def head_path(trace: Path) -> Path:
    return trace.with_suffix(".head")
