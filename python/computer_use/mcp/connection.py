"""What one client has to itself: its refs, its trace and the order of its calls."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from mcp import types

from computer_use.mcp.answers import answer
from computer_use.mcp.call import Call
from computer_use.protocol.caller import Caller
from computer_use.protocol.requests import Request
from computer_use.runtime.context import Context, state_folder
from computer_use.runtime.session import Desktop
from computer_use.trace import new_trace_id

#: Seconds for cancelled calls to end as the server does. After that, the watchdog releases any keys.
ENDS_WITHIN = 1.5


@dataclass(frozen=True)
class Settings:
    caller: Caller
    fake: bool = False
    policy_file: Path | None = None
    screenshots: bool = False
    only_apps: tuple[str, ...] = ()


class Connection:
    def __init__(self, settings: Settings) -> None:
        """Make it on the main thread, the only one to which macOS gives the keyboard layout."""
        self._settings = settings
        self._desktop = Desktop.open(settings.fake, settings.caller.environ)
        self._session = self._desktop.session(state_folder(settings.caller), new_trace_id())
        self._last_action: Call | None = None
        self.calls: list[Call] = []
        #: By `requestState`: the calls whose question the client has been handed, and what they were.
        self.suspended: dict[str, tuple[Call, Request]] = {}

    def context(self, lineage: frozenset[int] = frozenset()) -> Context:
        """`lineage` is that of a client which is not among this process's ancestors."""
        settings = self._settings
        return Context(
            self._desktop,
            self._session,
            replace(settings.caller, lineage=settings.caller.lineage | lineage),
            settings.policy_file,
            screenshots=settings.screenshots,
            only_apps=settings.only_apps,
        )

    def start(self, request: Request, lineage: frozenset[int], *, acts: bool, can_ask: bool) -> Call:
        """Hosts send calls side by side. Each waits for the actions before it, and none waits for a look."""

        def work(call: Call) -> types.CallToolResult:
            context = self.context(lineage)
            context.approver = call.ask if can_ask else None
            return answer(context, request)

        call = Call(work, self._last_action)
        self.calls = [*(other for other in self.calls if other.thread.is_alive()), call]
        if acts:
            self._last_action = call
        return call

    def let_others_pass(self) -> None:
        """Calls that come from now on wait for none of those so far."""
        self._last_action = None

    def cancel(self) -> None:
        for call in self.calls:
            call.cancel()


def close(connections: Iterable[Connection]) -> None:
    calls = [call for connection in connections for call in connection.calls]
    for call in calls:
        call.cancel()
    end = time.monotonic() + ENDS_WITHIN
    for call in calls:
        call.thread.join(max(0, end - time.monotonic()))
