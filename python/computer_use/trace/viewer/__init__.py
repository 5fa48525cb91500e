"""One HTML file that shows a trace, and can reach nothing outside itself."""

import base64
import hashlib
import os
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any

from pydantic_core import to_json

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.trace.pictures import read_picture
from computer_use.trace.recording import RecordedStep, Recording, read_recording
from computer_use.trace.verification import verify
from computer_use.whole_files import write_whole

_SCRIPTS = ("dom.js", "observations.js", "screen.js", "details.js", "main.js")
#: Browsers give up on a page not much bigger than this.
MAX_PICTURE_BYTES = 256 * 2**20


def write_page(trace: Path, out: Path) -> Recording:
    """A trace that fails verification is still shown if it can be read, under a warning."""
    if out.suffix.lower() not in (".html", ".htm"):
        # So that a slip cannot replace a trace or a policy.
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, "The page's name must end in .html.")
    try:
        verification, recording = verify(trace)
        integrity = verification.model_dump(include={"end_checked", "cut_lines"})
    except ComputerUseError as error:
        recording, integrity = read_recording(trace), {"problem": error.message.removeprefix(f"{trace}: ")}
    _save(out, _render(recording, integrity).encode())
    return recording


def _render(recording: Recording, integrity: dict[str, Any]) -> str:
    pictures = _Pictures(recording.path)
    data = {
        "traceId": os.fsencode(recording.path.stem).decode(errors="replace"),
        "integrity": integrity,
        "steps": [_step(step, pictures) for step in recording.steps],
        "observations": recording.observations.stored,
    }
    script, style = "\n".join(map(_asset, _SCRIPTS)), _asset("style.css")
    return Template(_asset("page.html")).substitute(
        script=script,
        script_hash=_hash(script),
        style=style,
        style_hash=_hash(style),
        # Only `<` could end the block that holds the data.
        data=to_json(data, exclude_none=True, inf_nan_mode="null").decode().replace("<", "\\u003c"),
        pictures="\n".join(pictures.blocks),
    )


class _Pictures:
    """Each different picture once, in a block that the browser leaves alone until it is wanted."""

    def __init__(self, trace: Path) -> None:
        self.blocks: list[str] = []
        self._trace, self._room = trace, MAX_PICTURE_BYTES
        self._numbers: dict[bytes, int] = {}

    def add(self, trace_id: str, picture_id: str) -> int | None:
        png = read_picture(self._trace, trace_id, picture_id)
        if png is None:
            return None
        key = hashlib.sha256(png).digest()
        if key not in self._numbers and len(png) <= self._room:
            self._room -= len(png)
            self._numbers[key] = len(self.blocks)
            self.blocks.append(
                f'<script type="text/plain" class="picture">{base64.b64encode(png).decode()}</script>'
            )
        return self._numbers.get(key)


def _step(step: RecordedStep, pictures: _Pictures) -> dict[str, Any]:
    aimed = step.intents[-1] if step.intents else None
    more = {
        "before": step.before,
        "after": step.after,
        "place": aimed and aimed.place,
        "destination": aimed and aimed.destination,
        "screenshots": {
            side: {"area": picture.area, "block": pictures.add(step.trace_id, picture.id)}
            for side, picture in (step.screenshots or {}).items()
            if picture
        },
    }
    shown = step.model_dump(exclude_none=True, exclude={"trace_id", "screenshots"})
    return shown | {key: value for key, value in more.items() if value not in (None, {})}


def _asset(name: str) -> str:
    return (resources.files(__name__) / name).read_text("utf-8")


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _save(out: Path, page: bytes) -> None:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, page)
    except OSError as error:
        message = f"Cannot write {out}: {error.strerror}. Give another place with --out."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message) from None
