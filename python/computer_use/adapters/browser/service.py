"""The browser as a whole: its tabs, and the calls that the keeper takes."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Dialog, Error, Page, Playwright

from computer_use.adapters.browser import starting
from computer_use.adapters.browser.gate import Gate
from computer_use.adapters.browser.news import News, first_line
from computer_use.adapters.browser.tab import Tab, until
from computer_use.adapters.plugin import AppData, Notice, WindowData
from computer_use.protocol import urls
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.fence import Fence

_OWN_CALLS = ("start", "is_running", "windows", "open", "quit", "confine", "notices", "focus", "close")
_LISTING_WAIT = 2.0
#: How long an action waits for a tab that it opened, and for a download that it began.
_NEW_TAB_WAIT, _DOWNLOAD_WAIT = 5.0, 2.0


class Service:
    _context: BrowserContext
    _browser: CDPSession
    _gate: Gate

    def __init__(self, playwright: Playwright, folder: Path) -> None:
        self._playwright, self._folder = playwright, folder
        #: By target id, the front one last.
        self.tabs: dict[str, Tab] = {}
        self.ended = asyncio.Event()
        self._app: AppData | None = None
        self._cdp: str | None = None
        self._news = News(folder)
        self._adoptions: dict[Page, asyncio.Future[Tab]] = {}
        self._targets: dict[str, dict[str, Any]] = {}
        self._listing: tuple[asyncio.Future[None], float] | None = None

    async def call(self, method: str, arguments: list[Any]) -> object:
        if method in _OWN_CALLS:
            return await getattr(self, method)(*arguments)
        window, *arguments = arguments
        tab = self._tab(window)
        if method not in ("send", "perform", "navigate"):
            return await tab.call(window, method, arguments)
        known, tab.popups = set(self.tabs), 0
        result = await tab.call(window, method, arguments)
        await until(
            lambda: tab.popups <= len(self.tabs.keys() - known) or self._news.has_refusal, _NEW_TAB_WAIT
        )
        for opened in [self.tabs[key] for key in self.tabs.keys() - known]:
            await opened.come_to_rest()
        await until(lambda: not self._news.downloading, _DOWNLOAD_WAIT)
        return result

    def _tab(self, window: str) -> Tab:
        if tab := self.tabs.get(window.partition("/")[0]):
            return tab
        raise ComputerUseError(ErrorCode.APP_EXITED, "The tab has closed. `tabs` lists those that are open.")

    async def start(self, program: str, arguments: list[str], cdp: str | None, downloads: str) -> None:
        self._cdp, self._news = cdp, News(Path(downloads))
        try:
            self._context = await (
                starting.attach(self._playwright, cdp)
                if cdp
                else starting.launch(self._playwright, program, arguments, self._folder)
            )
        except Error as error:
            self.ended.set()
            what = "No browser could be attached there" if cdp else f"{program} could not be started"
            code = ErrorCode.TARGET_NOT_FOUND if cdp else ErrorCode.ACTION_FAILED
            raise ComputerUseError(code, f"{what}: {first_line(error)}", {"delivered": "no"}) from None
        assert self._context.browser is not None
        self._browser = await self._context.browser.new_browser_cdp_session()
        self._gate = Gate(self._browser, self._refused)
        # While `quit` is under way, it is for that to say when all has ended.
        self._context.on("close", lambda _: self.ended.set() if self._app is not None else None)
        self._context.on("page", self._on_page)
        # With no listener, Playwright answers a dialog itself.
        self._context.on("dialog", self._on_dialog)
        await asyncio.gather(*map(self._adopt, self._context.pages))
        self._app = await starting.identify(self._browser, cdp)

    def _on_page(self, page: Page) -> None:
        self._adopt(page)

    def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.page is not None:
            self._adopt(dialog.page).add_done_callback(lambda adopted: adopted.result().show(dialog))

    def _adopt(self, page: Page) -> "asyncio.Future[Tab]":
        def forget(tab: Tab) -> None:
            self.tabs.pop(tab.id, None)
            self._adoptions.pop(page, None)

        async def adopt() -> Tab:
            page.on("download", self._news.save)
            tab = await Tab.of(page, self._news.add)
            self.tabs[tab.id] = tab
            page.on("close", lambda _: forget(tab))
            if page.is_closed():
                forget(tab)
            return tab

        if page not in self._adoptions:
            self._adoptions[page] = asyncio.ensure_future(adopt())
        return self._adoptions[page]

    async def is_running(self) -> bool:
        """A browser ends a moment after its last tab does, and would take a new one with it."""
        listed = await self.windows()
        if listed is not None and not listed[1] and not self._cdp:
            await self.quit()
        return self._app is not None and not self.ended.is_set()

    async def windows(self) -> tuple[AppData, list[WindowData]] | None:
        """Every command lists windows, so a browser that has hung is waited for only once."""
        if self._app is None or self.ended.is_set():
            return None
        app, (listing, asked) = self._app, self._listing or (None, 0.0)
        if listing is None or listing.done() or time.monotonic() - asked < _LISTING_WAIT:
            asked = asked if listing and not listing.done() else time.monotonic()
            self._listing = (listing := asyncio.ensure_future(self._list_targets())), asked
            await asyncio.wait([listing], timeout=_LISTING_WAIT)
        tabs = [tab for tab in reversed(self.tabs.values()) if tab.id in self._targets]
        return app, [window for tab in tabs for window in tab.windows(self._targets[tab.id])]

    async def _list_targets(self) -> None:
        try:
            targets = (await self._browser.send("Target.getTargets"))["targetInfos"]
        except Error:
            targets = []
        self._targets = {target["targetId"]: target for target in targets}

    async def open(self, url: str | None, cdp: str | None, fence: object, timeout: float) -> str:
        if cdp not in (None, self._cdp):
            message = "Another browser is in use. `tabs quit` lets go of it."
            raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
        await self.confine(fence)
        tab = next(reversed(self.tabs.values()), None)
        is_spare = tab is not None and len(self.tabs) == 1 and not self._cdp and urls.is_blank(tab.page.url)
        if tab is None or (url and not is_spare):
            tab = await self._adopt(await self._context.new_page())
        try:
            if url:
                await self.call("navigate", [tab.id, url, None, timeout])
        finally:
            if url and not is_spare and not tab.is_loading and tab.page.url == "about:blank" != url:
                await tab.page.close()
        return tab.id

    async def quit(self) -> None:
        was_running, self._app = self._app is not None, None
        if was_running and self._context.browser is not None:
            # For a browser that was attached, this only ends the connection.
            with suppress(Error):  # The browser may go before it has answered.
                await (self._context.browser if self._cdp else self._context).close()
        self.ended.set()

    async def focus(self, window: str) -> None:
        tab = self._tab(window)
        await self._browser.send("Target.activateTarget", {"targetId": tab.id})
        self.tabs[tab.id] = self.tabs.pop(tab.id)

    async def close(self, window: str) -> None:
        await self._tab(window).close(window)

    async def confine(self, fence: object) -> None:
        self._news.begin_action()
        await self._gate.confine(Fence.model_validate(fence))

    async def notices(self) -> list[Notice]:
        return self._news.take()

    async def _refused(self, frame: str, url: str, effect: str, rule: str) -> None:
        targets = (await self._browser.send("Target.getTargets"))["targetInfos"]
        if not any(target["targetId"] == frame and target["type"] == "page" for target in targets):
            self._news.add(
                {"code": "FRAME_BLOCKED", "message": f"The rule {rule} kept a frame from loading."}
            )
            return
        at = urls.parse(url)
        code = ErrorCode.POLICY_BLOCKED if effect == "block" else ErrorCode.CONFIRMATION_REQUIRED
        message = f"The rule {rule} kept the tab from going to {at.scheme}://{at.host}:{at.port}{at.path}."
        message += "" if effect == "block" else " `navigate` there asks for approval."
        self._news.add({"code": code, "message": message, "rule": rule})
        if frame not in self.tabs:
            await self._browser.send("Target.closeTarget", {"targetId": frame})
