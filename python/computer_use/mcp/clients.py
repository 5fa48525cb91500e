"""Tells the clients of the HTTP server apart, and finds the processes behind them."""

import asyncio
from contextlib import suppress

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
        self._peers: Recent[Address, tuple[Address, asyncio.Future[frozenset[int]]]] = Recent(256)

    async def locate(self, asking: Asking) -> tuple[Connection, frozenset[int]]:
        assert asking.request is not None
        lineage = await self._lineage(asking.request.scope["client"], asking.request.scope["server"])
        # The protocol of 2026 has no sessions, so there a client is a process.
        has_session = asking.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
        key = asking.request.headers[SESSION_HEADER] if has_session else lineage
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

    async def _lineage(self, client: Address, server: Address) -> frozenset[int]:
        known = self._peers.get(client)
        # Each socket has one address object, so a port that another process has taken over is looked up anew.
        if known is None or known[0] is not client:
            search = asyncio.ensure_future(asyncio.to_thread(_lineage_behind, client, server))
            known = self._peers.put(client, (client, search))
        return await asyncio.shield(known[1])


def _lineage_behind(client: Address, server: Address) -> frozenset[int]:
    """Empty for another user's process. macOS lists all sockets at once only for root."""
    for pid in reversed(psutil.pids()):
        with suppress(psutil.Error, OSError):
            for found in psutil.Process(pid).net_connections("tcp"):
                # Java and others reach IPv4 through an IPv6 socket.
                ends = [(end[0].removeprefix("::ffff:"), end[1]) for end in (found.laddr, found.raddr) if end]
                if ends == [client, server]:
                    return lineage_of(pid)
    return frozenset()
