"""Serves hosts in other processes of this machine, over streamable HTTP."""

import asyncio
import os
import secrets
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from mcp import types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from computer_use import places
from computer_use.mcp.clients import MAX_SESSIONS, SESSION_HEADER, Clients
from computer_use.mcp.connection import Settings
from computer_use.mcp.server import MAX_MESSAGE, build
from computer_use.protocol.errors import ComputerUseError, ErrorCode

HOST, PATH = "127.0.0.1", "/mcp"


class Gate:
    """Nothing of a request is read until its Host, Origin and token have passed."""

    def __init__(self, settings: Settings, port: int, token: str) -> None:
        hosts = [f"{HOST}:{port}", f"localhost:{port}"]
        origins = [f"http://{host}" for host in hosts]
        self._security = TransportSecurityMiddleware(
            TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        )
        self._token = token.encode()
        self.clients = Clients(settings)
        server = build(settings, self.clients.locate)
        server.add_request_handler("server/discover", types.RequestParams, _prefer_sessions)
        self.sessions = StreamableHTTPSessionManager(
            server, max_request_body_size=MAX_MESSAGE, max_sessions=MAX_SESSIONS
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if refusal := await self._security.validate_request(request) or self._refusal(request):
            await refusal(scope, receive, send)
            return
        await self.sessions.handle_request(scope, receive, send)
        if request.method == "DELETE":
            self.clients.forget(request.headers.get(SESSION_HEADER))

    def _refusal(self, request: Request) -> Response | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if not secrets.compare_digest(token.strip().encode(), self._token) or scheme.lower() != "bearer":
            advice = "Send `Authorization: Bearer` with the content of the token file."
            return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
        if request.scope["path"].rstrip("/") != PATH:
            return PlainTextResponse(f"The server is at {PATH}.", 404)
        return None


async def _prefer_sessions(_asking: object, _params: object) -> types.DiscoverResult:
    """Only a session keeps two clients in one process from sharing their refs and trace."""
    return types.DiscoverResult(
        supported_versions=list(HANDSHAKE_PROTOCOL_VERSIONS),
        capabilities=types.ServerCapabilities(tools=types.ToolsCapability()),
    )


def serve(settings: Settings, port: int, announce: Callable[[str, Path], None]) -> None:
    """Until a signal comes. `announce` is given the URL and the token's file once requests are taken."""
    with _listener(port) as listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
        gate = Gate(settings, port, token)
        config = uvicorn.Config(
            gate,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,  # They would let a request say which process it is from.
            timeout_graceful_shutdown=2,
        )
        server = _Server(config, gate.clients)

        async def run() -> None:
            async with gate.sessions.run():
                await server.serve([listener])

        # uvicorn passes a signal on to the earlier handler at its end, and the default would kill us.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        with _kept(token, Path(places.runtime_folder(settings.caller.environ), f"mcp-{port}.token")) as path:
            announce(f"http://{HOST}:{port}{PATH}", path)
            asyncio.run(run())


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, clients: Clients) -> None:
        super().__init__(config)
        self._clients = clients

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._clients.close()
        await super().shutdown(sockets)


@contextmanager
def _listener(port: int) -> Iterator[socket.socket]:
    # asyncio turns Nagle's delay off only on a socket that names its protocol.
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        if places.SYSTEM != "windows":  # There it would let another program share the port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((HOST, port))
            listener.listen()
        except OSError as error:
            message = f"Cannot listen on port {port}: {error.strerror}. Give another --port, or none."
            raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message) from None
        yield listener


@contextmanager
def _kept(token: str, path: Path) -> Iterator[Path]:
    path.unlink(missing_ok=True)  # left by a server that was killed
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(token)
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)
