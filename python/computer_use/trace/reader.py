"""Events from a trace file. A write that a crash cut short is passed over, and other damage is reported."""

from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from computer_use.protocol.errors import ComputerUseError
from computer_use.trace import lines
from computer_use.trace.lines import Event


def read_events(path: Path) -> Iterator[Event]:
    """Oldest first. Each has `index`, `timestamp`, `runId`, `kind`, and a mapping under its kind."""
    cut: list[int] = []
    for number, line, ended in lines.forwards(path):
        if event := lines.parse(line):
            if len(cut) > lines.cuts_before(event):
                break
            cut.clear()
            yield event
        elif lines.could_be_cut(line):
            cut = [*cut[:1000], number] if ended else []
        elif line.strip():
            raise _no_event(path, number)
    if cut:
        raise _no_event(path, cut[0])


def events_since_last_run(path: Path) -> list[Event]:
    """From the newest command's `run` event on, whoever wrote them. Only the end of the file is read."""
    events: list[Event] = []
    with lines.opened(path) as file:
        cuts_allowed = True
        for line in lines.backwards(file):
            if event := lines.parse(line):
                events.append(event)
                if event["kind"] == "run" and "partOf" not in event["run"]:
                    return events[::-1]
                cuts_allowed = lines.cuts_before(event) > 0
            elif not line.strip():
                cuts_allowed = False
            elif not (cuts_allowed and lines.could_be_cut(line)):
                for _ in read_events(path):  # It knows the line's number.
                    pass
                break
    raise lines.corrupt(path, "it records no command.")


def last_run_in(path: Path) -> list[Event]:
    """The events of the newest command, with those of the commands that it is made of."""
    events = events_since_last_run(path)
    if events[-1].get("encloses"):
        return list(dropwhile(lambda event: event["runId"] != events[-1]["runId"], read_events(path)))
    own = events[0]["runId"]
    parts = [
        event["runId"] for event in events if event["kind"] == "run" and event["run"].get("partOf") == own
    ]
    return [event for event in events if event["runId"] == own or event["runId"] in parts]


def _no_event(path: Path, number: int) -> ComputerUseError:
    return lines.corrupt(path, f"line {number} is not an event.", line=number)
