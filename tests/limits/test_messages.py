"""Messages that are too long or make no sense harm no server."""

import json
import os
import random
import subprocess
from contextlib import suppress

from computer_use.daemon import wire
from computer_use.mcp.server import MAX_MESSAGE
from computer_use.protocol.requests.base import MAX_TEXT
from tests.command import PROGRAM
from tests.limits.capped import CAP_KB, CAPPED
from tests.limits.nonsense import ARGUMENTS
from tests.test_daemon import APP, daemon, send

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def test_mcp_refuses_a_long_line_by_its_id_and_goes_on():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*CAPPED, PROGRAM, "mcp", "--fake"], **pipes) as server:

        def ask(*pieces):
            server.stdin.writelines([*pieces, b"\n"])
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        def request(method, **params):
            return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()

        ask(request("initialize", **HELLO))
        first = ask(b'{"jsonrpc":"2.0","id":7,"params":{"id":1,"a":"', b"x" * MAX_MESSAGE, b'"}}')
        last = ask(
            b'{"params":{"id":1,"a":"', *[b"x" * 10**6] * (CAP_KB // 900), b'"},"id":"b","jsonrpc":"2.0"}'
        )
        assert [(one["id"], one["error"]["code"]) for one in (first, last)] == [(7, -32600), ("b", -32600)]
        assert "error" in ask(request("tools/call", name="X").replace(b'"X"', b"[" * 99_999 + b"]" * 99_999))
        longest = {"operation": "write", "text": "😀" * MAX_TEXT}
        assert not ask(request("tools/call", name="clipboard", arguments=longest))["result"]["isError"]


def test_the_daemon_outlives_mangled_and_oversized_requests(cli):
    subprocess.run([*CAPPED, PROGRAM, "observe", *APP], check=True, capture_output=True)
    pid, chance = daemon(cli), random.Random(1)
    build, _, rest = wire.encode_request(["find", *APP, "Primary"]).partition(b"\0")
    answers = set()
    for _ in range(150):
        fields = rest.split(b"\0")
        # Without --fake, the command would be for the real desktop.
        at = chance.choice([0, 1, 2, 3, 4, 5, 7, len(fields) - 1])
        fields[at] = chance.choice([*map(os.fsencode, ARGUMENTS), b"/nowhere", chance.randbytes(5)])
        answers.add(send(b"\0".join([build, *fields]))[:3])
    assert {b"", b"AD\0", b"AD\2"} <= answers <= {b"", b"AD\0", b"AD\2", b"AL"}
    with suppress(ConnectionError):
        assert send(b"\0".join([build, rest, b"x" * wire.MAX_REQUEST])) == b""
    assert daemon(cli) == pid
