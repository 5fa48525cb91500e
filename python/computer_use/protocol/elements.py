"""What can be seen on a desktop."""

from pydantic import Field

from computer_use.protocol.base import Model


class Point(Model):
    x: int
    y: int


class Bounds(Point):
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


class Element(Model):
    #: Its ref, such as `e12`.
    id: str
    role: str
    name: str = Field("", exclude_if=lambda name: not name)
    value: str = Field("", exclude_if=lambda value: not value)
    states: list[str] = Field(default_factory=list, exclude_if=lambda states: not states)
    bounds: Bounds | None = None
    parent: str | None = None


class Gap(Model):
    """Something that an observation lacks, and how to get it."""

    code: str
    message: str


class Window(Model):
    id: int
    pid: int
    title: str
    bounds: Bounds
    active: bool
    minimized: bool
    modal: bool
    #: The window that this one is a dialog of.
    owner: int | None = None
    #: Names that the window gives its app.
    classes: list[str] = Field(default_factory=list, exclude=True)
    #: In listings: the app's name, and the rule that withholds the title if one does.
    app: str | None = None
    blocked_by: str | None = None
    #: In listings: a tab's address.
    url: str | None = None


class Process(Model):
    """A running program, as the system knows it."""

    pid: int
    started: int = 0
    name: str = ""
    ids: list[str] = Field(default_factory=list)
    executable: str | None = None
    hosts_terminal: bool = False


class Target(Model):
    """What a request was resolved to."""

    app: str
    app_id: str
    pid: int
    window_id: int
    #: Left out when policy blocks the window.
    window_title: str | None = None


class Ancestor(Model):
    role: str
    name: str


class Place(Model):
    """Where an element is, in terms that outlast its ref."""

    #: Outermost first.
    ancestry: list[Ancestor]
    #: The texts of its row or, for one of several twins, the text before it.
    row: list[str]


class Portrait(Model):
    """What an action is aimed at, in its surroundings."""

    element: Element | None
    window: Window
    #: The element's name as keywords are compared with it.
    plain_name: str
    #: The app does not say what is there.
    opaque: bool
    shielded_by: str | None
    place: Place
    dialog_text: list[str]
    selection: list[str]
    #: The addresses of the documents that it is in, innermost first, and where its link leads.
    documents: list[str]
    link: str | None
