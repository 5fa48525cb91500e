"""What is remembered between calls."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from computer_use import places
from computer_use.adapters import NativeAdapter, Snapshot
from computer_use.adapters.ocr import Page
from computer_use.adapters.plugin import Adapter
from computer_use.protocol.elements import Bounds, Process, Window
from computer_use.runtime.dialogs_shown import DialogsShown
from computer_use.trace import Trace

TARGETS_REMEMBERED = 16

K = TypeVar("K")
V = TypeVar("V")


class Recent(Generic[K, V]):
    """A mapping that forgets its oldest entries, so that a long-lived process stays the same size."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._entries: dict[K, V] = {}
        self._lock = threading.Lock()

    def get(self, key: K) -> V | None:
        return self._entries.get(key)

    def put(self, key: K, value: V) -> V:
        with self._lock:
            self._entries.pop(key, None)
            self._entries[key] = value
            if len(self._entries) > self._limit:
                del self._entries[next(iter(self._entries))]
        return value


@dataclass
class Session:
    """One caller's run of work: its trace, and what it has been shown."""

    trace: Trace
    #: By window id. An action reports what has changed since.
    shown: Recent[int, Snapshot] = field(default_factory=lambda: Recent(TARGETS_REMEMBERED))
    dialogs: DialogsShown = field(default_factory=DialogsShown)
    #: By window id: the last observation in the trace, which the next is stored as a difference from.
    stored: Recent[int, tuple[str, Snapshot]] = field(default_factory=lambda: Recent(TARGETS_REMEMBERED))
    #: The ids of the windows whose drawn text the caller has been shown, and so may name.
    read_by_ocr: Recent[int, bool] = field(default_factory=lambda: Recent(TARGETS_REMEMBERED))
    #: The keys of the apps whose facts the trace holds.
    traced_apps: set[str] = field(default_factory=set)
    #: By observation id: its window, whether it read off screen, and its content, for `--since`.
    given: Recent[str, tuple[int, bool, Snapshot]] = field(default_factory=lambda: Recent(32))


class Transform(NamedTuple):
    """What a screenshot shows, its size in pixels, and the window that it is of."""

    area: Bounds
    width: int
    height: int
    window: Window | None
    #: The windows and pop-ups in it as they were then, front first.
    shown: list[Window]


@dataclass
class Vetted:
    """What is known of a window's withheld panes for as long as its app sends no event."""

    events: int
    shields: object
    is_paneless: bool = False
    reads: int = 0


class Desktop:
    """One desktop as this process knows it."""

    def __init__(self, adapter: NativeAdapter, stem: str | None = None) -> None:
        """With `stem`, refs and the dialogs that were shown outlast this process, in files named after it."""
        self.adapter, self._stem = adapter, stem
        if stem:
            adapter.store_refs_in(stem + ".refs")
        #: By pid and window id. It is for matching names only; policy reads the process afresh.
        self.processes: Recent[tuple[int, int], Process] = Recent(512)
        #: By pid, and by the name that a caller used: to tell an app that has exited from one never seen.
        self.met: Recent[int | str, Process] = Recent(512)
        #: By screenshot id.
        self.transforms: Recent[str, Transform] = Recent(256)
        #: By pid and window id: the rule that withheld a pane of it when it was last pictured.
        self.paned: Recent[tuple[int, int], str] = Recent(512)
        #: By pid and window id.
        self.vetted: Recent[tuple[int, int], Vetted] = Recent(512)
        #: By pid and window id: what OCR last read.
        self.pages: Recent[tuple[int, int], Page] = Recent(4)
        self._sessions: Recent[tuple[Path, str], Session] = Recent(16)
        self._lock = threading.Lock()

    @classmethod
    def open(
        cls, fake: bool, environ: Mapping[str, str], own: Sequence[Adapter] = (), *, stem: str | None = None
    ) -> "Desktop":
        return cls(NativeAdapter("fake" if fake else places.SYSTEM, environ, own), None if fake else stem)

    def session(self, state_folder: Path, trace_id: str) -> Session:
        with self._lock:
            key = (state_folder, trace_id)
            if (session := self._sessions.get(key)) is None:
                file = Path(self._stem + ".shown", trace_id) if self._stem else None
                session = Session(Trace(*key), dialogs=DialogsShown(file))
            return self._sessions.put(key, session)
