"""Starts a browser, or attaches to one."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.async_api import BrowserContext, CDPSession, Error, Playwright

from computer_use.adapters.browser import programs
from computer_use.adapters.plugin import AppData
from computer_use.protocol import urls

_WAIT_MS = 40_000
_ATTACH_WAIT_MS = 15_000


async def launch(playwright: Playwright, program: str, arguments: list[str], folder: Path) -> BrowserContext:
    async def attempt(*, sandbox: bool) -> BrowserContext:
        programs.prepare_profile(profile := folder / ("profile" if sandbox else "bare-profile"))
        return await playwright.chromium.launch_persistent_context(
            profile,
            executable_path=program,
            args=[*programs.ARGUMENTS, *arguments],
            headless=not programs.has_display(),
            chromium_sandbox=sandbox,
            no_viewport=True,
            downloads_path=folder / "downloads",
            timeout=_WAIT_MS,
        )

    # Chromium has no sandbox for root, nor where the system forbids namespaces, as a container may.
    if sys.platform == "win32" or os.geteuid() != 0:
        try:
            return await attempt(sandbox=True)
        except Error as error:
            if not any(
                sign in error.message for sign in ("No usable sandbox", "sandboxing failed", "namespace")
            ):
                raise
    return await attempt(sandbox=False)


async def attach(playwright: Playwright, cdp: str) -> BrowserContext:
    return (await playwright.chromium.connect_over_cdp(cdp, timeout=_ATTACH_WAIT_MS)).contexts[0]


async def identify(browser: CDPSession, cdp: str | None) -> AppData:
    """Policy knows it by its program's name too. One on another machine has no process here."""
    if cdp is None or urls.parse(cdp).host in ("localhost", "127.0.0.1", "[::1]"):
        with suppress(Error, psutil.Error, StopIteration):
            processes = (await browser.send("SystemInfo.getProcessInfo"))["processInfo"]
            process = psutil.Process(next(one["id"] for one in processes if one["type"] == "browser"))
            # A port may be forwarded from a container, whose pids mean nothing here.
            if cdp is None or any("--remote-debugging" in word for word in process.cmdline()):
                return {"pid": process.pid, "ids": [process.name()]}
    return {}
