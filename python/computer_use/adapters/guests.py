"""The adapters other than the native one, and which of them a window belongs to."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence

from computer_use import _core
from computer_use.adapters.browser import BrowserAdapter
from computer_use.adapters.hosting import Guest
from computer_use.adapters.plugin import Adapter
from computer_use.protocol.errors import ComputerUseError, ErrorCode

ENTRY_POINTS = "computer_use.adapters"
NATIVE = "native"


class Guests:
    """`own` are the host's. With an `environ`, the browser and the installed plug-ins join them."""

    def __init__(
        self,
        own: Sequence[Adapter],
        environ: Mapping[str, str] | None,
        core_for: Callable[[Guest], _core.Desktop],
    ) -> None:
        for adapter in own:
            if not isinstance(adapter, Adapter) or getattr(adapter, "name", NATIVE) in ("", NATIVE):
                message = "An adapter is an instance of computer_use.Adapter, with a name of its own."
                raise ComputerUseError(ErrorCode.INVALID_CONFIG, message)
        self._environ, self._core_for, self._lock = environ, core_for, threading.Lock()
        #: Those that are ready. Looking for plug-ins takes a while, so it waits until they could matter.
        self.loaded = {adapter.name: Guest(adapter, core_for) for adapter in own}
        #: By name: why a plug-in could not be loaded.
        self._broken: dict[str, str] = {}

    def __iter__(self) -> Iterator[Guest]:
        with self._lock:
            if self._environ is not None:
                for adapter in (BrowserAdapter(self._environ), *self._plug_ins()):
                    if adapter.name not in (NATIVE, *self.loaded):
                        self.loaded = self.loaded | {adapter.name: Guest(adapter, self._core_for)}
                self._environ = None
        return iter(self.loaded.values())

    def _plug_ins(self) -> Iterator[Adapter]:
        from importlib.metadata import entry_points

        for point in entry_points(group=ENTRY_POINTS):
            try:
                adapter = point.load()()
                adapter.name = point.name
                yield adapter
            except Exception as error:
                self._broken[point.name] = f"{type(error).__name__}: {error}"

    def find(self, name: str) -> Guest | None:
        found = next((guest for guest in self if guest.name.casefold() == name.casefold()), None)
        if found is None and name in self._broken:
            message = f"The {name} adapter could not be loaded: {self._broken[name]}"
            raise ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})
        return found

    def named(self, name: str) -> Guest:
        if guest := self.find(name):
            return guest
        message = f"There is no {name} adapter on this desktop."
        raise ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})

    def of(self, pid: int) -> Guest | None:
        return next((guest for guest in self.loaded.values() if pid and guest.pid == pid), None)
