import json
import signal
import subprocess

import httpx2
import psutil
import pytest

from computer_use.mcp.clients import MAX_SESSIONS
from computer_use.mcp.server import MAX_MESSAGE
from tests.mcp_host import ERAS, FAKE, listening, ref_in

CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
HELLO = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": CLIENT})
USUAL = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


def test_only_a_local_caller_with_the_token_gets_in(cli):
    with listening("--fake") as server, httpx2.Client(headers=USUAL, trust_env=False, timeout=60) as http:

        def post(headers, body=HELLO):
            return http.post(server.url, headers=headers, content=body)

        sockets = psutil.Process(server.process.pid).net_connections()
        ((address, port),) = [found.laddr for found in sockets]
        assert address == "127.0.0.1"
        assert server.token_file.stat().st_mode & 0o777 == 0o600
        for wrong in ("", "Bearer", f"Bearer {server.token[:-1]}", f"Basic {server.token}", b"Bearer \xff"):
            assert post({"Authorization": wrong} if wrong else {}).status_code == 401
        assert post(server.headers | {"Host": f"example.test:{port}"}).status_code == 421
        for origin in ("http://example.test", "null", "http://localhost:1"):
            assert post(server.headers | {"Origin": origin}).status_code == 403
        assert post(server.headers, HELLO + " " * MAX_MESSAGE).status_code == 413
        sessions = [post(server.headers).headers["mcp-session-id"] for _ in range(MAX_SESSIONS)]
        assert post(server.headers).status_code == 503
        http.delete(server.url, headers=server.headers | {"mcp-session-id": sessions[0]})
        assert post(server.headers).status_code == 200
        assert cli.code("mcp", "--http", "--fake", "--port", port) == "INVALID_ACTION_INPUT"
        assert server.token_file.read_text() == server.token


def test_each_client_has_its_own_refs_and_trace():
    with listening("--fake") as server, server.connect() as one, server.connect() as two:
        ref = ref_in(one.text("observe", **FAKE), "button")
        assert two.error("click", ref=ref)["code"] == "STALE_REF"
        assert '"Count: 1"' in one.text("click", ref=ref)
        assert one.call("list").meta == one.call("list").meta != two.call("list").meta
        with server.connect(mode=ERAS[1]) as sessionless:
            sessionless.text("click", ref=ref_in(sessionless.text("observe", **FAKE), "button"))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly_with_a_client_listening(ending):
    with (
        listening("--fake", stderr=subprocess.PIPE) as server,
        httpx2.Client(trust_env=False, timeout=60) as http,
    ):
        headers = USUAL | server.headers
        headers["mcp-session-id"] = http.post(server.url, headers=headers, content=HELLO).headers[
            "mcp-session-id"
        ]
        with http.stream("GET", server.url, headers=headers):
            server.process.send_signal(ending)
            output, logs = server.process.communicate(timeout=30)
    assert (server.process.returncode, output, logs) == (0, b"", b"")
    assert not server.token_file.exists()
