"""The documents of one tab, each read by `reader/` in a world that the page's own scripts cannot reach."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Page
from pydantic_core import from_json

from computer_use import _core
from computer_use.adapters.plugin import NodeData
from computer_use.protocol.errors import ComputerUseError, ErrorCode

_PARTS = ("roles", "names", "places", "nodes", "walk", "fields", "main")
#: A page may be replaced while it is read.
_ATTEMPTS = 5
#: A frame of another site has a process of its own, and the page is still told of if that hangs.
_FRAME_PATIENCE = 3.0
_WHOLE = [0.0, 0.0, 1.0]
Point = tuple[float, float]


@cache
def _source() -> str:
    parts = [(Path(__file__).with_name("reader") / f"{part}.js").read_text("utf-8") for part in _PARTS]
    limits = f"const MAX_NODES = {_core.MAX_NODES};\n"
    return "(prefix) => {\n" + limits + "\n".join(parts) + "\n}"


@dataclass(frozen=True)
class Reader:
    session: CDPSession
    handle: str
    context: int
    frame: str
    #: Each of its nodes' ids starts with this.
    prefix: str
    #: The node that holds its frame.
    holder: str | None

    async def invoke(self, function: str, *arguments: dict[str, Any], **options: Any) -> Any:
        call = {"objectId": self.handle, "functionDeclaration": function, "arguments": arguments}
        answer = await self.session.send("Runtime.callFunctionOn", call | options)
        if failure := answer.get("exceptionDetails"):
            raise RuntimeError(failure.get("exception", {}).get("description", failure["text"]))
        return answer["result"]

    async def ask(self, method: str, *arguments: object) -> Any:
        # As one string, because Playwright would otherwise copy it piece by piece.
        function = "function (method, given) { return this.answer(method, given) }"
        answer = await self.invoke(function, {"value": method}, {"value": arguments}, awaitPromise=True)
        return from_json(answer["value"])

    async def look_inside(self, index: int) -> None:
        """Tells it what only the browser knows of an element: its frame, or its closed shadow root."""
        element = await self.invoke("function (at) { return this.unknown[at] }", {"value": index})
        if "objectId" not in element:
            return
        handle = {"objectId": element["objectId"]}
        node = (await self.session.send("DOM.describeNode", handle | {"depth": 0}))["node"]
        inside = {"value": node.get("frameId")}
        for root in node.get("shadowRoots", []):
            if root["shadowRootType"] == "closed":
                wanted = {"backendNodeId": root["backendNodeId"], "executionContextId": self.context}
                inside = {
                    "objectId": (await self.session.send("DOM.resolveNode", wanted))["object"]["objectId"]
                }
        await self.invoke("function (element, inside) { this.learn(element, inside) }", handle, inside)
        await self.session.send("Runtime.releaseObject", handle)


class Documents:
    def __init__(self, page: Page, session: CDPSession, main: str) -> None:
        self.page, self._session, self._main = page, session, main
        #: By frame id.
        self._readers: dict[str, Reader] = {}
        self._remote: dict[Frame, tuple[str, CDPSession]] = {}

    async def _own_session(self, frame_id: str) -> CDPSession | None:
        """Only a frame in another process has one."""
        self._remote = {frame: found for frame, found in self._remote.items() if not frame.is_detached()}
        for frame in self.page.frames[1:]:
            with suppress(Error):
                if frame not in self._remote:
                    session = await self.page.context.new_cdp_session(frame)
                    target = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
                    self._remote[frame] = target, session
        return dict(self._remote.values()).get(frame_id)

    async def _make_reader(self, frame: str, holder: str | None) -> Reader:
        above = self._reader_of(holder) if holder else None
        session, world = (
            above.session if above else self._session,
            {"frameId": frame, "worldName": "computer-use"},
        )
        try:
            made = await session.send("Page.createIsolatedWorld", world)
        except Error:
            if (own := await self._own_session(frame)) is None:
                raise
            try:
                session, made = own, await own.send("Page.createIsolatedWorld", world)
            except Error:
                self._remote = {key: found for key, found in self._remote.items() if found[1] is not own}
                raise
        prefix, context = secrets.token_hex(4), made["executionContextId"]
        call = {
            "functionDeclaration": _source(),
            "executionContextId": context,
            "arguments": [{"value": prefix}],
        }
        handle = (await session.send("Runtime.callFunctionOn", call))["result"]["objectId"]
        return self._readers.setdefault(frame, Reader(session, handle, context, frame, prefix, holder))

    def _reader_of(self, node: str) -> Reader | None:
        return next((reader for reader in self._readers.values() if node.startswith(reader.prefix)), None)

    async def _walk(self, frame: str, holder: str | None, origin: list[float], everything: bool) -> Any:
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                reader = self._readers.get(frame) or await self._make_reader(frame, holder)
                while (found := await reader.ask("walk", everything, origin))["unknown"]:
                    await asyncio.gather(*map(reader.look_inside, range(found["unknown"])))
                return found
            except Error:
                self._readers.pop(frame, None)
                if not attempts_left:
                    raise
        return None

    async def _nodes(self, frame: str, holder: NodeData | None, origin: list[float], everything: bool) -> Any:
        found = await self._walk(frame, holder and holder["id"], origin, everything)
        nodes: list[NodeData] = found["nodes"]
        if holder:
            nodes[0]["parent"] = holder["id"]
            if nodes[0].get("url", "").startswith("chrome-error:"):
                del nodes[0]["url"]

        async def inside(at: int, child: str, child_origin: list[float]) -> Any:
            try:
                reading = self._nodes(child, nodes[at], child_origin, everything)
                return await asyncio.wait_for(reading, _FRAME_PATIENCE)
            except (Error, TimeoutError):
                nodes[at].setdefault("states", []).append("opaque")
                return []

        frames = await asyncio.gather(*(inside(*one) for one in found["frames"]))
        return nodes + [node for held in frames for node in held]

    async def nodes(self, everything: bool) -> list[NodeData]:
        nodes: list[NodeData] = await self._nodes(self._main, None, _WHOLE, everything)
        if nodes[0].get("url", "").startswith("chrome-error:"):
            del nodes[0]["url"]
        if len(self._readers) > 2 * len(self.page.frames) + 20:
            seen = {node["id"].partition(".")[0] for node in nodes}
            self._readers = {key: reader for key, reader in self._readers.items() if reader.prefix in seen}
        return nodes

    async def _ask(self, node: str, method: str, *arguments: object) -> Any:
        """`None` once the node's document has gone."""
        with suppress(Error):
            if reader := self._reader_of(node):
                return await reader.ask(method, node, *arguments)
        return None

    async def _origin(self, node: str) -> list[float] | None:
        """Where the node's document is in the tab, and its scale."""
        reader = self._reader_of(node)
        if reader is None or reader.holder is None:
            return _WHOLE if reader else None
        above = await self._origin(reader.holder)
        return above and await self._ask(reader.holder, "origin", above)

    async def reread(self, nodes: list[str]) -> list[NodeData]:
        found: list[NodeData] = []
        for prefix in dict.fromkeys(node.partition(".")[0] for node in nodes):
            if origin := await self._origin(prefix):
                found += await self._ask(prefix, "reread", nodes, origin) or []
        return found

    async def text(self, node: str) -> Any:
        return await self._ask(node, "text")

    async def aim(self, node: str, wanted: Point | None) -> Point | None:
        """A point at which a click lands on the node, through each frame around it: `wanted`, if it does."""
        origin = await self._origin(node)
        point = origin and await self._ask(node, "aim", wanted, origin)
        while point and (reader := self._reader_of(node)) and reader.holder:
            node = reader.holder
            if not await self._ask(node, "isAt", point, await self._origin(node)):
                return None
        return (point[0], point[1]) if point else None

    async def is_covered(self, node: str) -> bool:
        if await self.aim(node, None):
            return False
        # It may only be under a bar that stays in place as the page scrolls.
        await self._ask(node, "perform", {"kind": "reveal"})
        return await self.aim(node, None) is None

    async def perform(self, node: str, request: dict[str, Any]) -> bool:
        outcome = await self._ask(node, "perform", request)
        if outcome == "selected":
            keyboard, text = self.page.keyboard, request["text"]
            await (keyboard.insert_text(text) if text else keyboard.press("Delete"))
        elif isinstance(outcome, str):
            raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, outcome, {"delivered": "no"})
        return bool(outcome)

    async def pause(self) -> None:
        """Returns once the page has run the tasks that it has queued."""
        expression = "new Promise(done => setTimeout(done))"
        if reader := self._readers.get(self._main):
            await reader.invoke(f"() => {expression}", awaitPromise=True)
        else:
            await self._walk(self._main, None, _WHOLE, False)
