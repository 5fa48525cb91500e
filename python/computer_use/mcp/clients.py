"""Tells the clients of the HTTP server apart, and finds the processes behind them."""

import asyncio
from collections.abc import Iterator

import psutil
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from computer_use.mcp.asking import Asking
from computer_use.mcp.connection import Connection, Settings, close
from computer_use.protocol.caller import lineage_of
from computer_use.runtime.session import Recent

MAX_SESSIONS = 32
SESSION_HEADER = "mcp-session-id"
Address = tuple[str, int]


class Clients:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        #: Least lately used first.
        self._connections: dict[object, Connection] = {}
        self._peers: Recent[object, tuple[Address, asyncio.Future[frozenset[int]]]] = Recent(256)
        self._last_peer: int | None = None

    async def locate(self, asking: Asking) -> tuple[Connection, frozenset[int]]:
        assert asking.request is not None
        request = asking.request
        # The protocol of 2026 has no sessions, so there a client is a process.
        has_session = asking.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
        session = request.headers[SESSION_HEADER] if has_session else None
        lineage = await self._lineage(session, request.scope["client"], request.scope["server"])
        key = session or lineage
        connection = self._connections.pop(key) if key in self._connections else Connection(self._settings)
        self._connections[key] = connection
        # Sessions that expire do so unannounced.
        if len(self._connections) > 2 * MAX_SESSIONS:
            self.forget(next(iter(self._connections)))
        return connection, lineage

    def forget(self, key: object) -> None:
        if connection := self._connections.pop(key, None):
            connection.cancel()

    def close(self) -> None:
        close(self._connections.values())

    async def _lineage(self, session: str | None, client: Address, server: Address) -> frozenset[int]:
        """It takes longer than a call does, so it is found once for a session, or else for a socket."""
        known = self._peers.get(session or client)
        # Each socket has one address object, so a port that another process has taken over is looked up anew.
        if known is None or (session is None and known[0] is not client):
            search = asyncio.ensure_future(asyncio.to_thread(self._lineage_behind, client, server))
            known = self._peers.put(session or client, (client, search))
        return await asyncio.shield(known[1])

    def _lineage_behind(self, client: Address, server: Address) -> frozenset[int]:
        """Empty for another user's process. macOS lists all sockets at once only for root."""
        for pid in _likeliest_first(self._last_peer):
            if _holds_socket(pid, client, server):
                self._last_peer = pid
                return lineage_of(pid)
        return frozenset()


def _likeliest_first(last: int | None) -> Iterator[int]:
    if last is not None:
        yield last
    yield from reversed(psutil.pids())


def _holds_socket(pid: int, *ends: Address) -> bool:
    try:
        sockets = psutil.Process(pid).net_connections("tcp")
    except (psutil.Error, OSError):
        return False
    # Java and others reach IPv4 through an IPv6 socket.
    return ends in (
        tuple((end[0].removeprefix("::ffff:"), end[1]) for end in (found.laddr, found.raddr) if end)
        for found in sockets
    )
