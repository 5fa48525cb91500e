"""Whether a trace is as it was written, and if not, which line is the first to differ."""

from collections.abc import Iterator
from pathlib import Path

from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError
from computer_use.trace import head, lines
from computer_use.trace.head import Head
from computer_use.trace.lines import Event
from computer_use.trace.pictures import read_picture
from computer_use.trace.recording import Recording, read_recording


class Verification(Model):
    trace_id: str
    trace_path: str
    events: int
    #: Of the last line. Kept somewhere else, it shows later that the trace has not been written anew.
    last_hash: str
    #: False without the head file, when lines removed from the end cannot be noticed.
    end_checked: bool
    #: The numbers of lines that a crash cut short.
    cut_lines: list[int]
    #: The numbers of steps whose action has no result.
    unknown_steps: list[int]
    screenshots: int
    missing_screenshots: int


def verify(path: Path) -> tuple[Verification, Recording]:
    """Raises `TRACE_CORRUPT`, with the number of the first wrong line in `details.line`."""
    end = _read_head(path)  # First, because the trace may be growing.
    count, previous, cut, unexplained = 0, None, [], 0
    for count, line, ended in lines.forwards(path):
        event = lines.parse(line)
        if event is None:
            if not lines.could_be_cut(line) or (end and count == end.lines):
                raise _wrong(path, count, "damaged", "is not an event")
            cut.append(count)
            unexplained = unexplained + 1 if ended else 0
        else:
            if unexplained > lines.cuts_before(event):
                raise _wrong(path, count - unexplained, "damaged", "is not an event")
            _check_link(path, count, line, event, previous, after_cut=unexplained > 0)
            unexplained = 0
        previous = lines.digest(line)
        if end and count == end.lines and previous != end.hash:
            raise _wrong(path, count, "edited", "is not the last line that was written")
    if unexplained:
        raise _wrong(path, count - unexplained + 1, "damaged", "is not an event")
    if end and count < end.lines:
        raise _wrong(
            path, count + 1, "removed", f"was removed: {end.lines} were written and {count} are left"
        )
    recording = read_recording(path)
    present = list(_check_pictures(recording))
    return Verification(
        trace_id=path.stem,
        trace_path=str(path),
        events=count - len(cut),
        last_hash=previous or "",
        end_checked=end is not None,
        cut_lines=cut,
        unknown_steps=[step.number for step in recording.steps if step.status == "unknown"],
        screenshots=present.count(True),
        missing_screenshots=present.count(False),
    ), recording


def _read_head(path: Path) -> Head | None:
    beside = head.head_path(path)
    if beside == path or not beside.exists():
        return None
    with lines.opened(beside) as file:
        content = file.read(head.LENGTH + 1)
    if content and not Head.parse(content):
        raise lines.corrupt(beside, "this note of where the trace ends is damaged.", problem="head")
    return Head.parse(content)


def _check_link(
    path: Path, number: int, line: bytes, event: Event, previous: str | None, *, after_cut: bool
) -> None:
    if not lines.is_sealed(line):
        how = " (its line ending has been changed)" if lines.is_sealed(line.rstrip()) else ""
        raise _wrong(path, number, "edited", f"was edited{how}")
    written_as = event["index"] + 1
    if written_as < number:
        raise _wrong(path, number, "inserted", f"was inserted: it was written as line {written_as}")
    if written_as > number:
        for later, other, _ in lines.forwards(path):
            if later > number and (found := lines.parse(other)) and found["index"] + 1 == number:
                raise _wrong(path, number, "reordered", f"is out of order: it is now line {later}")
        raise _wrong(path, number, "removed", f"was removed: line {written_as} is in its place")
    if event.get("previousHash") != previous:
        if after_cut:
            raise _wrong(path, number - 1, "edited", "was edited")
        # Both lines agree with their own hashes, so one was made anew. Whichever it was, trust ends here.
        first = max(number - 1, 1)
        raise _wrong(path, first, "replaced", "or the next was replaced: they do not belong together")


def _check_pictures(recording: Recording) -> Iterator[bool]:
    """Whether each is there. One may be left out, as when a trace is sent alone, but not changed."""
    for step in recording.steps:
        for picture in filter(None, (step.screenshots or {}).values()):
            png = read_picture(recording.path, step.trace_id, picture.id)
            if png and picture.sha256 and lines.digest(png) != picture.sha256:
                problem = f"the screenshot {picture.id} of step {step.number} was edited."
                raise lines.corrupt(recording.path, problem, problem="screenshot", step=step.number)
            yield png is not None


def _wrong(path: Path, number: int, problem: str, words: str) -> ComputerUseError:
    return lines.corrupt(path, f"line {number} {words}.", line=number, problem=problem)
