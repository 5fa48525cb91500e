"""Holds each request of the whole browser until the fence has been asked: redirects and new tabs too."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from computer_use.protocol.fence import Fence


class Gate:
    def __init__(
        self, browser: CDPSession, on_refusal: Callable[[str, str, str, str], Awaitable[None]]
    ) -> None:
        """`on_refusal` is given the frame, address, effect and rule of each document that is refused."""
        self._browser, self._on_refusal = browser, on_refusal
        self.fence = Fence()
        browser.on("Fetch.requestPaused", self._judge)

    async def confine(self, fence: Fence) -> None:
        had_rules, self.fence = bool(self.fence.files), fence
        if bool(fence.files) != had_rules:
            await self._browser.send("Fetch.enable" if fence.files else "Fetch.disable")

    async def _judge(self, paused: dict[str, Any]) -> None:
        url, request = paused["request"]["url"], {"requestId": paused["requestId"]}
        is_document = paused["resourceType"] == "Document"
        objection = self.fence.objection(url) if is_document or url.startswith("http") else None
        with suppress(Error):  # Its tab may have closed meanwhile.
            # A person is asked about pages, not about each picture in one.
            if objection is None or (objection[0] == "confirm" and not is_document):
                await self._browser.send("Fetch.continueRequest", request)
                return
            if is_document:
                await self._on_refusal(paused["frameId"], url, *objection)
            # Any other reason would put an error page in place of the one that is there.
            await self._browser.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
