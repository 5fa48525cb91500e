"""cua-driver, as an agent reaches it: an MCP server on standard input and output."""

import os
import re
from itertools import count
from typing import Any

from benches.peers.process import PeerFailed, PeerProcess
from benches.processes import installed
from benches.timing import Reading

STAY_OFFLINE = {"CUA_DRIVER_RS_TELEMETRY_ENABLED": "0", "CUA_DRIVER_RS_UPDATE_CHECK": "0"}


class CuaDriver(PeerProcess):
    """One server, aimed at one window."""

    def __init__(self, pid: int, window: int) -> None:
        super().__init__([installed("cua-driver"), "mcp"], {**os.environ, **STAY_OFFLINE})
        self._target = {"pid": pid, "window_id": window}
        self._ids = count(1)
        self._snapshot_id = ""
        #: What a model would read of the last observation.
        self.text = ""
        client = {"name": "benches", "version": "1"}
        self._request("initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo=client)
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def observe(self) -> Reading:
        result = self._tool("get_window_state", include_screenshot=False)
        state = result["structuredContent"]
        self.text, self._snapshot_id = _text_of(result), state.get("snapshot_id", "")
        return Reading(state.get("element_count"), "truncated" if state.get("truncated") else "")

    def screenshot(self) -> Reading:
        """By its quickest way, which leaves out the tree."""
        content = self._tool("get_window_state", include_accessibility_tree=False)["content"]
        if not (images := [part["data"] for part in content if part["type"] == "image"]):
            raise PeerFailed("fails: it gives no image")
        return Reading(note=f"{len(images[0]) * 3 // 4000} kB")

    def token(self, name: str) -> str:
        """For the element of this name in the last observation."""
        if not (row := re.search(rf'\[(\d+)\] [a-z ]+ "{re.escape(name)}[ "]', self.text)):
            raise PeerFailed(f'fails: it gives no handle for "{name}"')
        return f"{self._snapshot_id}:{row[1]}"

    def click(self, token: str) -> None:
        self._tool("click", element_token=token)

    def listing(self) -> list[dict[str, Any]]:
        """With bounds, and with more room than it gives itself by default."""
        result = self._tool("get_window_state", include_screenshot=False, full_output=True, timeout_ms=4000)
        return [
            {"role": found["role"], "name": found.get("label", ""), "box": [frame[key] for key in "xywh"]}
            for found in result["structuredContent"].get("elements", [])
            if (frame := found.get("frame"))
        ]

    def _tool(self, name: str, **arguments: object) -> dict[str, Any]:
        result = self._request("tools/call", name=name, arguments=self._target | arguments)
        if result.get("isError"):
            raise PeerFailed(f"fails: {_text_of(result)[:120]}")
        return result

    def _request(self, method: str, **params: object) -> dict[str, Any]:
        request_id = next(self._ids)
        self.send({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        while (reply := self.receive()).get("id") != request_id:
            pass
        if "error" in reply:
            raise PeerFailed(f"fails: {reply['error']['message'][:120]}")
        return reply["result"]


def _text_of(result: dict[str, Any]) -> str:
    return "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
