"""What a scripted vision model needs in place of eyes, and what tests read from a trace."""

from computer_use import verify_trace
from computer_use.trace.reader import read_events
from tests.checks import named

FINISHED = "Thought: It is done.\nAction: finished(content='All done')"


def at(app, name, call="click(start_box='{}')", role=None):
    """A reply that points at an element of a whole-screen picture, in thousandths."""
    return lambda asked: at_bounds(named(app.observe().elements, name, role).bounds, call)(asked)


def at_bounds(bounds, call="click(start_box='{}')"):
    def reply(asked):
        width, height = asked.images[-1].size
        x, y = (bounds.x + bounds.width / 2) / width, (bounds.y + bounds.height / 2) / height
        return "Thought: There.\nAction: " + call.format(f"({round(x * 1000)},{round(y * 1000)})")

    return reply


def whole_trace(path):
    """Its events, once it is known that every step in it has its result."""
    events = list(read_events(path))
    assert verify_trace(path).events == len(events)
    begun, ended = ({e["runId"] for e in events if e["kind"] == kind} for kind in ("run", "result"))
    assert begun == ended
    return events


def decisions(path):
    return [event["decision"] for event in whole_trace(path) if event["kind"] == "decision"]


def clear(fake):
    """Each window on the in-memory desktop makes its pictures slower."""
    for window in fake.windows():
        fake._desktop.adapter.script(window.pid, op="quit")
