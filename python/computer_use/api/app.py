"""One app, and the elements in it."""

from collections.abc import Mapping, Sequence
from typing import Any

from computer_use.api.aim import Aim
from computer_use.api.browsing import BrowserTabs
from computer_use.api.desktop import AppWindow
from computer_use.api.pictures import Pictured
from computer_use.protocol.elements import Element
from computer_use.protocol.requests import (
    Extract,
    Find,
    Menu,
    Navigate,
    Observe,
    Text,
    Wait,
)
from computer_use.protocol.results import ActionResult
from computer_use.runtime import browsing, extracting, pipeline, reading, waiting
from computer_use.runtime.batch import run_batch
from computer_use.runtime.observation import Observation


class Locator(Aim):
    """An element that is looked for when it is used. An action waits until it can be acted on."""

    def all(self) -> list[Element]:
        """Every match, off screen too, in tree order."""
        return pipeline.find(self._context(), Find.of(**self._fields))[1]

    def text(self, **more: Any) -> str:
        """A field's whole value, or the text in any other element."""
        return reading.text(self._context(), Text.of(**self._fields | more))[1]

    def wait(self, *, gone: bool = False, timeout_ms: int | None = None, **more: Any) -> list[Element]:
        """Waits until it shows, or with `gone` until it does not."""
        request = Wait.of(**self._fields | more, gone=gone, timeout_ms=timeout_ms)
        return waiting.wait(self._context(), request)[1]


class App(Aim, Pictured):
    """An app's active window with its dialogs and menus. Keys and text go to the focused element."""

    @property
    def window(self) -> AppWindow:
        return AppWindow(self._context, self._fields)

    @property
    def tabs(self) -> BrowserTabs:
        return BrowserTabs(self._context, self._fields)

    def navigate(self, url: str, *, timeout_ms: int | None = None) -> ActionResult:
        """`url` is an address, or `back`, `forward` or `reload`."""
        request = Navigate.of(**self._fields, url=url, timeout_ms=timeout_ms)
        return browsing.navigate(self._context(), request).result()

    def observe(
        self,
        *,
        fresh: bool = False,
        offscreen: bool = False,
        ocr: bool = False,
        since: str | None = None,
        max_elements: int | None = None,
        timeout_ms: int | None = None,
    ) -> Observation:
        request = Observe.of(
            **self._fields,
            fresh=fresh,
            offscreen=offscreen,
            ocr=ocr,
            since=since,
            max_elements=max_elements,
            timeout_ms=timeout_ms,
        )
        return pipeline.observe(self._context(), request)[1]

    def find(
        self,
        keyword: str | None = None,
        *,
        role: str | None = None,
        within: str | None = None,
        nth: int | None = None,
        contains: bool = False,
        ocr: bool = False,
    ) -> Locator:
        """`keyword` is a whole name, unless `contains` is set."""
        query = {"keyword": keyword, "role": role, "within": within, "nth": nth, "contains": contains}
        Find.of(**query)  # With nothing to look for, an action would go to the focused element instead.
        return Locator(self._context, self._fields | query | {"ocr": ocr})

    def menu(self, path: str | Sequence[str], **more: Any) -> ActionResult:
        """Runs a command such as `"File > Save As"`."""
        return self._perform(Menu, path=path, **more)

    def text(self, **more: Any) -> str:
        """What the window shows, in reading order."""
        return reading.text(self._context(), Text.of(**self._fields | more))[1]

    def extract(
        self,
        query: str | None = None,
        *,
        fields: str | Sequence[str] | None = None,
        all: bool = False,
        timeout_ms: int | None = None,
    ) -> extracting.Records:
        """The rows of a table or list that are in view, or `all` of them."""
        request = Extract.of(**self._fields, query=query, fields=fields, all=all, timeout_ms=timeout_ms)
        return extracting.extract(self._context(), request)[1]

    def wait(
        self,
        keyword: str | None = None,
        *,
        role: str | None = None,
        gone: bool = False,
        timeout_ms: int | None = None,
        **more: Any,
    ) -> list[Element]:
        """Waits until a text shows, or with `gone` until it does not. With none, for the window."""
        request = Wait.of(**self._fields | more, keyword=keyword, role=role, gone=gone, timeout_ms=timeout_ms)
        return waiting.wait(self._context(), request)[1]

    def batch(self, steps: Sequence[str | Mapping[str, Any]]) -> list[ActionResult]:
        """Runs steps such as `{"click": {"keyword": "Save"}}` or `"press key mod+s"` until one fails."""
        return [step.result() for step in run_batch(self._context(), steps, Observe.of(**self._fields))]

    def ref(self, ref: str) -> Locator:
        return Locator(self._context, self._fields | {"ref": str(ref)})

    def at(self, x: int, y: int, *, screenshot: str | None = None) -> Locator:
        """A point, in the units of `bounds`, or in the pixels of the screenshot with that id."""
        return Locator(self._context, self._fields | {"x": x, "y": y, "screenshot": screenshot})
