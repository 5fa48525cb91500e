"""What a soak writes down, and the audit then reads. Times are from the monotonic clock."""

from dataclasses import dataclass, field

LOOKS = ("observe", "find", "text")


@dataclass
class Step:
    """One call, and what the product said of it."""

    number: int
    client: str
    pid: int
    command: str
    #: The widget that it is aimed at, or the chord. No other client uses either.
    target: str
    fields: dict = field(default_factory=dict)
    #: How it names its target, and the route that it asks for.
    manner: str = ""
    start: float = 0.0
    end: float = 0.0
    #: `None` if it succeeded.
    code: str | None = None
    message: str = ""
    delivered: str = "yes"
    effect: str | None = None
    #: What a look said that the target holds.
    value: str | None = None

    @property
    def description(self):
        return f"step {self.number}"

    @property
    def may_have_acted(self):
        return self.command not in LOOKS and self.delivered != "no"


@dataclass
class Journal:
    """All that happened to one process."""

    toolkit: str
    events: list
    was_killed: bool = False
