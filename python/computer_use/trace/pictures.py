"""The screenshots that a trace refers to."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from computer_use.trace.folder import is_id
from computer_use.trace.lines import digest

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_MAX_BYTES = 64 * 2**20


def read_picture(trace: Path, trace_id: str, picture_id: str) -> bytes | None:
    """The file's own word for the path is not used, so that a trace cannot pull in some other file."""
    if not (is_id(trace_id) and is_id(picture_id)):
        return None
    path = trace.parent / trace_id / f"{picture_id}.png"
    with suppress(OSError):
        plain = path.is_file() and not path.is_symlink() and not path.parent.is_symlink()
        if plain and path.stat().st_size <= _MAX_BYTES and (png := path.read_bytes()).startswith(_SIGNATURE):
            return png
    return None


def with_hashes(trace: Path, screenshots: dict[str, Any]) -> dict[str, Any]:
    """Brings a step's pictures into the chain."""

    def hashed(picture: dict[str, Any]) -> dict[str, Any]:
        png = read_picture(trace, trace.stem, picture["id"])
        return picture | {"sha256": png and digest(png)}

    return {side: picture and hashed(picture) for side, picture in screenshots.items()}
