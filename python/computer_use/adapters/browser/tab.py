"""One tab. A page stops while it shows a dialog, so every call to it is given up as soon as one opens."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from html import unescape
from typing import Any, Self

from playwright.async_api import CDPSession, Dialog, Error, Page

from computer_use.adapters.browser import gestures
from computer_use.adapters.browser.dialogs import Question
from computer_use.adapters.browser.documents import Documents
from computer_use.adapters.plugin import NodeData, Notice, WindowData
from computer_use.protocol import urls
from computer_use.protocol.errors import ComputerUseError, ErrorCode

#: How long a page may take over one call, and how long an action waits for a page that it asked for.
_PATIENCE, _LOAD_WAIT = 10.0, 10.0
_LOOK_AGAIN = 0.004
_GIVEN_UP: Any = object()
_CHOOSER: Notice = {"code": "FILE_CHOOSER", "message": "The page asked for a file, and was given none."}


async def until(condition: Callable[[], object], timeout: float) -> bool:
    end = time.monotonic() + timeout
    while not condition() and time.monotonic() < end:
        await asyncio.sleep(_LOOK_AGAIN)
    return bool(condition())


class Tab:
    def __init__(self, page: Page, session: CDPSession, target: str) -> None:
        self.page, self.id, self._session = page, target, session
        self.is_loading = False
        #: How many windows the page has asked for.
        self.popups = 0
        self._documents = Documents(page, session, target)
        self._question: Question | None = None
        self._asked = asyncio.Event()
        self._seen: list[NodeData] = []
        self._size = [1280, 800]
        self._unfinished: asyncio.Future[Any] | None = None
        self._listening: asyncio.Future[Any] | None = None

    @classmethod
    async def of(cls, page: Page, notice: Callable[[Notice], None]) -> Self:
        """Nothing here waits for the page itself, which may be showing a dialog already."""
        session = await page.context.new_cdp_session(page)
        tab = cls(page, session, (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"])
        page.on("filechooser", lambda _: notice(_CHOOSER))
        session.on("Page.frameRequestedNavigation", tab._on_request)
        session.on("Page.frameStartedLoading", lambda event: tab._set_loading(event["frameId"], True))
        session.on("Page.frameStoppedLoading", lambda event: tab._set_loading(event["frameId"], False))
        session.on("Page.domContentEventFired", lambda _: tab._set_loading(tab.id, False))
        session.on("Page.navigatedWithinDocument", lambda event: tab._set_loading(event["frameId"], False))
        session.on("Page.windowOpen", lambda _: setattr(tab, "popups", tab.popups + 1))
        session.on("Page.javascriptDialogClosed", lambda _: tab._forget_question())
        tab._listening = asyncio.ensure_future(session.send("Page.enable"))
        return tab

    def _on_request(self, event: dict[str, Any]) -> None:
        if event["disposition"] == "currentTab":
            self._set_loading(event["frameId"], event["url"].startswith("http"))
        elif event["disposition"] != "download":
            self.popups = max(self.popups, 1)

    def _set_loading(self, frame: str, is_loading: bool) -> None:
        if frame == self.id:
            self.is_loading = is_loading

    def show(self, dialog: Dialog) -> None:
        self._question = Question(dialog, self.id, self._size, self._forget_question)
        self._asked.set()

    def _forget_question(self) -> None:
        self._question = None
        self._asked.clear()

    def windows(self, target: dict[str, Any]) -> list[WindowData]:
        # The target's address may be one that has only been asked for, but it names the one that failed.
        url = target["url"] if self.page.url.startswith("chrome-error:") else self.page.url or "about:blank"
        own: WindowData = {"id": self.id, "title": self._title(target), "url": url, "size": self._size}
        return [self._question.window(url), own] if self._question else [own]

    def _title(self, target: dict[str, Any]) -> str:
        """A page with none is called by its address, whose query could hold what was typed."""
        title = unescape(target["title"])
        start = title.partition("?")[0]
        return start if f"://{start}" in target["url"] or target["url"].startswith(start) else title

    async def _unless_asked(self, work: Awaitable[Any], timeout: float = _PATIENCE) -> Any:
        task, asked = asyncio.ensure_future(work), asyncio.ensure_future(self._asked.wait())
        await asyncio.wait([task, asked], timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        was_asked = asked.done()
        asked.cancel()
        if task.done():
            return task.result()
        if was_asked:
            # It goes on once the dialog is answered, so that no key or button stays down.
            self._unfinished = task
            return _GIVEN_UP
        task.cancel()
        what = "is still loading" if self.is_loading else "is not answering"
        raise ComputerUseError(ErrorCode.APP_UNRESPONSIVE, f"The page {what}. Try again, or `navigate` away.")

    async def call(self, window: str, method: str, arguments: list[Any]) -> object:
        if window != self.id:
            question = self._question if self._question and self._question.id == window else None
            if method == "screenshot":
                raise self._behind_dialog()
            answer = await Question.call(question, method, arguments)
            if question and self._question is not question:
                await self.come_to_rest()
            return answer
        if method in ("nodes", "destination"):
            return await getattr(self, f"_{method}")(*arguments)
        if self._question and method in ("reread", "text"):
            return [] if method == "reread" else None
        if self._question:
            raise self._behind_dialog()
        if method == "navigate":
            await self._navigate(*arguments)
            return None
        if method in ("send", "perform"):
            return await self._act(method, arguments)
        work = self._screenshot() if method == "screenshot" else getattr(self._documents, method)(*arguments)
        answer = await self._unless_asked(work)
        return await self.call(window, method, arguments) if answer is _GIVEN_UP else answer

    def _behind_dialog(self) -> ComputerUseError:
        message = "The page has stopped for a dialog. Observe it, and answer that first."
        return ComputerUseError(ErrorCode.ELEMENT_OBSCURED, message, {"delivered": "no"})

    async def _nodes(self, everything: bool, timeout: float) -> list[NodeData]:
        if not self._question:
            nodes: list[NodeData] = await self._unless_asked(self._documents.nodes(everything), timeout)
            if nodes is not _GIVEN_UP:
                self._size = [round(side) for side in nodes[0]["bounds"][2:]]
                self._seen = self._seen if everything else nodes
                return nodes
        # What was last seen is what is still behind the dialog, unless the page is a new one.
        if self._seen and self._seen[0].get("url") == self.page.url:
            return self._seen
        return [{"id": "stopped", "role": "document", "url": self.page.url, "bounds": [0, 0, *self._size]}]

    async def _screenshot(self) -> str:
        shot = await self._session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return str(shot["data"])

    async def _act(self, method: str, arguments: list[Any]) -> object:
        documents, was_loading = self._documents, self.is_loading
        work = documents.perform(*arguments) if method == "perform" else gestures.send(documents, *arguments)
        try:
            answer = await self._unless_asked(work)
        except Error:
            if not await until(self.page.is_closed, 0.5):
                raise
            return True if method == "perform" else None
        except ComputerUseError as error:
            error.details.setdefault("delivered", "unknown")
            raise
        if answer is not False and not was_loading:
            await self.come_to_rest()
        return answer is not False if method == "perform" else None

    async def come_to_rest(self) -> None:
        """Lets the page start what the input asked for and, if that is another page, load it."""
        with suppress(Error, ComputerUseError):
            if self._unfinished is not None:
                unfinished, self._unfinished = self._unfinished, None
                await self._unless_asked(unfinished)
            if not self.is_loading and not self._question:
                await self._unless_asked(self._documents.pause(), _LOAD_WAIT)
        await self._loaded(_LOAD_WAIT)

    async def _loaded(self, timeout: float) -> bool:
        return await until(lambda: not self.is_loading or self._question or self.page.is_closed(), timeout)

    async def _entry(self, go: str) -> dict[str, Any] | None:
        history = await self._session.send("Page.getNavigationHistory")
        at = history["currentIndex"] + {"back": -1, "reload": 0, "forward": 1}[go]
        return dict(history["entries"][at]) if 0 <= at < len(history["entries"]) else None

    async def _destination(self, go: str) -> str | None:
        entry = await self._entry(go)
        return None if entry is None else str(entry["url"])

    async def _navigate(self, url: str, go: str | None, timeout: float) -> None:
        if urls.scheme_of(url) == "javascript":
            raise ComputerUseError(ErrorCode.UNSUPPORTED, "Scripts are never run.", {"delivered": "no"})
        ways = {"back": self.page.go_back, "forward": self.page.go_forward, "reload": self.page.reload}
        options: dict[str, Any] = {"wait_until": "domcontentloaded", "timeout": 0}
        try:
            await self._unless_asked(ways[go](**options) if go else self.page.goto(url, **options), timeout)
        except ComputerUseError:
            message = "The page has not loaded in time. Observe it, or raise --timeout-ms."
            raise ComputerUseError(ErrorCode.TIMEOUT, message, {"delivered": "yes"}) from None
        except Error as error:
            await self._loaded(timeout)
            # A refusal and a download are told as notices, and a page may move on to another by itself.
            if not re.search("ERR_ABORTED|Download is starting|interrupted by another", error.message):
                why = re.search(r"net::\w+", error.message)
                message = f"The page could not be loaded: {why[0] if why else 'the browser refused it'}."
                raise ComputerUseError(ErrorCode.ACTION_FAILED, message, {"delivered": "yes"}) from None

    async def close(self, window: str) -> None:
        if self._question and window == self._question.id:
            await self._question.answer(accept=False)
            return
        # A page that holds unsaved work may ask, unless it has hung.
        try:
            await self._unless_asked(self._documents.pause(), _PATIENCE / 5)
        except (Error, ComputerUseError):
            await self.page.close()
        else:
            await self.page.close(run_before_unload=True)
