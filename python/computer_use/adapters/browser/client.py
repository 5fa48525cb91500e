"""The adapter itself, which only passes each call to the keeper."""

import os
import socket
import sys
import time
from base64 import b64decode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from pydantic_core import from_json, to_json

from computer_use import extras, places
from computer_use.adapters.browser.programs import installed_browser
from computer_use.adapters.launch.base import spawn
from computer_use.adapters.plugin import Adapter, AppData, NodeData, Notice, Opening, WindowData
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.fence import Fence

#: The keeper has limits of its own on all that it does. This one is for a keeper that hangs.
_PATIENCE = 30.0
_LISTING_PATIENCE = 5.0
_LOOK_AGAIN = 0.02


def _unix_socket() -> socket.socket:
    if sys.platform == "win32":
        raise OSError("there is no keeper on Windows")
    return socket.socket(socket.AF_UNIX)


class BrowserAdapter(Adapter):
    name = "browser"

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._path = Path(places.browser_socket(environ))
        self._environ = environ
        self._app: AppData | None = None

    def _exchange(self, method: str, *arguments: object, wait: float = _PATIENCE) -> bytes:
        """An answer is `+` and its JSON, or `-` and an error's."""
        sent = "no"
        try:
            with _unix_socket() as link:
                link.settimeout(wait)
                link.connect(str(self._path))
                link.sendall(to_json([method, *arguments]))
                link.shutdown(socket.SHUT_WR)
                sent = "unknown" if method in ("send", "perform", "navigate", "open") else "no"
                with link.makefile("rb") as stream:
                    answer = stream.read()
        except TimeoutError:
            message = "The browser is not answering. Try again once it is."
            raise ComputerUseError(ErrorCode.APP_UNRESPONSIVE, message, {"delivered": sent}) from None
        except OSError:
            answer = b""
        if not answer:
            message = "The browser has exited. Start it again with `open --url`."
            raise ComputerUseError(ErrorCode.APP_EXITED, message, {"delivered": sent})
        if answer.startswith(b"-"):
            raise ComputerUseError(*from_json(answer[1:]))
        return answer[1:]

    def _ask(self, method: str, *arguments: object, wait: float = _PATIENCE) -> Any:
        return from_json(self._exchange(method, *arguments, wait=wait))

    def _ask_if_running(self, method: str, wait: float = _PATIENCE) -> Any:
        try:
            return self._ask(method, wait=wait) if self._path.exists() else None
        except ComputerUseError as error:
            if error.code != ErrorCode.APP_EXITED:
                raise
            return None

    def app(self) -> AppData:
        if self._app is not None:
            return self._app
        program = installed_browser(self._environ)
        return {"ids": [Path(program).name]} if program else {}

    def windows(self) -> Sequence[WindowData]:
        self._app, windows = self._ask_if_running("windows", _LISTING_PATIENCE) or (None, [])
        return cast(list[WindowData], windows)

    def nodes(self, window: str, everything: bool, timeout: float) -> Sequence[NodeData]:
        return cast(list[NodeData], self._ask("nodes", window, everything, timeout, wait=timeout + _PATIENCE))

    def reread(self, window: str, nodes: Sequence[str]) -> Sequence[NodeData]:
        return cast(list[NodeData], self._ask("reread", window, nodes))

    def text(self, window: str, node: str) -> tuple[str, int, int] | None:
        return cast(tuple[str, int, int] | None, self._ask("text", window, node))

    def is_covered(self, window: str, node: str) -> bool:
        return bool(self._ask("is_covered", window, node))

    def perform(self, window: str, node: str, request: Mapping[str, Any]) -> bool:
        return bool(self._ask("perform", window, node, request))

    def send(self, window: str, event: Mapping[str, Any]) -> None:
        self._ask("send", window, event)

    def focus(self, window: str) -> None:
        self._ask("focus", window)

    def close(self, window: str) -> None:
        self._ask("close", window)

    def screenshot(self, window: str) -> bytes:
        return b64decode(self._ask("screenshot", window))

    def quit(self) -> None:
        self._ask_if_running("quit")

    def destination(self, window: str, go: str) -> str | None:
        return cast(str | None, self._ask("destination", window, go))

    def navigate(self, window: str, url: str, go: str | None, timeout: float) -> None:
        self._ask("navigate", window, url, go, timeout, wait=timeout + _PATIENCE)

    def confine(self, fence: Fence) -> None:
        self._ask("confine", fence)

    def notices(self) -> Sequence[Notice]:
        return self._ask_if_running("notices") or ()

    def open(self, opening: Opening) -> str:
        from filelock import FileLock

        with FileLock(self._path.with_suffix(".lock")):
            if not self._ask_if_running("is_running"):
                self._start(opening)
        asked = (opening.url, opening.cdp, opening.fence, opening.timeout)
        return str(self._ask("open", *asked, wait=opening.timeout + _PATIENCE))

    def _start(self, opening: Opening) -> None:
        def unsupported(message: str) -> ComputerUseError:
            return ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})

        if not extras.BROWSER.is_installed():
            raise extras.BROWSER.missing()
        if places.SYSTEM == "windows":
            raise unsupported(
                "The browser adapter does not run on this system yet. Name a browser with --app."
            )
        program = None if opening.cdp else opening.program or installed_browser(opening.environ)
        if not (program or opening.cdp):
            raise unsupported("Neither Chrome nor Chromium is installed. Install one, or attach with --cdp.")
        self._path.unlink(missing_ok=True)  # left by a keeper that was killed
        command = [sys.executable, "-P", "-m", "computer_use.adapters.browser.keeper", str(self._path)]
        keeper = spawn(command, opening.environ, Path(os.sep)).process
        end = time.monotonic() + _PATIENCE
        while not self._path.exists():
            if keeper.poll() is not None or time.monotonic() > end:
                keeper.kill()
                raise unsupported("Playwright does not start. Install the browser extra again.")
            time.sleep(_LOOK_AGAIN)
        downloads = Path(places.state_folder(opening.environ)).absolute() / "downloads"
        self._ask("start", program, opening.arguments, opening.cdp, downloads, wait=3 * _PATIENCE)
