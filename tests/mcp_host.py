"""The official MCP client, for tests that are not asynchronous."""

import json
import os
import re
import subprocess
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.command import PROGRAM

#: The protocol's two eras, which ask a person in different ways.
ERAS = ["legacy", "2026-07-28"]
FAKE = {"app": "Fake Target App"}


class Host:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def begin(self, tool, /, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        return self.begin(tool, **arguments).result()

    def text(self, tool, /, **arguments):
        """What a call that must work answers."""
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        return result.content[0].text

    def error(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content
        error = result.structured_content["error"]
        words = (error["code"], error["message"], f"delivered: {error['details']['delivered']}")
        assert all(word in result.content[0].text for word in words)
        return error


def ref_in(outline, line):
    return re.search(rf"(e\d+) {line}", outline)[1]


@contextmanager
def connected(server, **settings):
    with start_blocking_portal() as portal, ExitStack() as stack:
        yield Host(portal, stack.enter_context(portal.wrap_async_context_manager(Client(server, **settings))))


def over_stdio(*flags, **settings):
    server = StdioServerParameters(command=PROGRAM, args=["mcp", *flags], env=dict(os.environ))
    return connected(server, **settings)


class HttpServer:
    def __init__(self, url, token_file, process=None):
        self.url, self.token_file, self.process = url, token_file, process
        self.token = self.token_file.read_text()
        self.headers = {"Authorization": f"Bearer {self.token}"}

    def connect(self, **settings):
        return connected(self._transport(), **settings)

    @asynccontextmanager
    async def _transport(self):
        async with (
            httpx2.AsyncClient(headers=self.headers, timeout=60, trust_env=False) as http,
            streamable_http_client(self.url, http_client=http) as streams,
        ):
            yield streams


@contextmanager
def listening(*flags, **settings):
    with subprocess.Popen([PROGRAM, "mcp", "--http", *flags], stdout=subprocess.PIPE, **settings) as process:
        try:
            data = json.loads(process.stdout.readline())["data"]
            yield HttpServer(data["url"], Path(data["tokenPath"]), process)
        finally:
            process.terminate()


@contextmanager
def over_http(*flags, **settings):
    with listening(*flags) as server, server.connect(**settings) as host:
        yield host


def in_process(*apps, fake=True, **settings):
    """The same server with no process to start, which takes most of a test's time."""
    from computer_use.mcp.connection import Connection, Settings
    from computer_use.mcp.server import build
    from computer_use.protocol.caller import Caller

    server_settings = Settings(Caller.current(), fake=fake, only_apps=apps)
    connection = Connection(server_settings)

    async def locate(_):
        return connection, frozenset()

    return connected(build(server_settings, locate), **settings)
