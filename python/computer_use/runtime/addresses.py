"""Which address a window shows, and which an action would lead to, as facts for policy."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote_plus

from computer_use.policy import AppFacts, Facts
from computer_use.protocol import urls
from computer_use.protocol.elements import Portrait, Window
from computer_use.protocol.errors import ComputerUseError
from computer_use.runtime.context import Context

_LOOK_MS = 3000
_GOES_NOWHERE = re.compile(r"javascript:\s*+(void\s*+\(?\s*+0\s*+\)?)?\s*+;?", re.IGNORECASE)
_HOST = re.compile(
    r"((?>\S+@)|(?>[^\s/?#]+@))?(localhost|\[.+\]|[^\s/.:]++\.[^\s/:]*|[^\s/:]++(?=:\d|/))(:\d++)?([/?#].*)?",
    re.DOTALL,
)
#: An address bar searches for "note: buy milk", and opens these whatever follows.
_NEVER_WORDS = ("javascript", "data", "file", "view-source")


def is_browser(app: AppFacts) -> bool:
    return "WebBrowser" in app.categories


def on_page(context: Context, facts: Facts, window: Window) -> Facts:
    """With the window's address. A native browser is read for it only if some rule could care."""
    guest = context.adapter.guests.of(window.pid)
    if guest and window.id in guest.urls:
        return replace(facts, url=guest.urls[window.id], web_only=True)
    if guest is None and is_browser(facts.app) and context.policy.has_url_rules:
        with suppress(ComputerUseError):
            page = context.adapter.view(window.pid, window.owner or window.id, [], _LOOK_MS).observe()
            return replace(facts, url=page.page_url())
    return facts


def shields(context: Context, page: Facts) -> list[dict[str, Any]]:
    """With one for the frames that `url` rules withhold. `page` has been judged, so its own rule does not."""
    policy = context.policy
    own = policy.shields(page.app)
    if not (page.web_only or policy.has_url_rules):
        return own
    fence = policy.fence(page.app, "observe", web_only=page.web_only)
    if page.url and (objection := fence.objection(page.url)):
        fence = fence.model_copy(update={"approved": [objection[1]]})
    return [*own, {"rule": "", "roles": ["document"], "names": [], "fence": fence.model_dump_json()}]


def shown(context: Context, url: str) -> str:
    """A form can put a password in the query, where encoding would hide it from the mask."""
    plain, masked = unquote_plus(url), context.adapter.masked
    return url if masked(plain) == plain and "@" not in url else masked(urls.without_secrets(url))


def of_frames(facts: Facts, portrait: Portrait) -> Iterator[Facts]:
    frames = (url for url in portrait.documents if url and url != facts.url and not urls.is_blank(url))
    return (replace(facts, url=url, web_only=False, incidental=True) for url in frames)


def of_link(facts: Facts, portrait: Portrait) -> Iterator[Facts]:
    link = portrait.link
    if link and not _GOES_NOWHERE.fullmatch(unquote_plus(link)):
        here = next(iter(portrait.documents), "")
        if link.partition("#")[0] != here.partition("#")[0]:
            yield _going_to(facts, link)


def of_address_bar(facts: Facts, bar: Portrait, typed: str, *, submits: bool) -> Iterator[Facts]:
    """Any one-line field of a browser's own, outside its pages and dialogs, is taken for the address bar."""
    field = bar.element
    if (
        not (is_browser(facts.app) and field and "editable" in field.states)
        or bar.documents
        or facts.web_only
    ):
        return
    if bar.window.owner is not None or "multiline" in field.states:
        return
    # Typing replaces what is there if that is selected, and goes on from it otherwise.
    readings = [typed, *([field.value + typed] if submits or not typed else [])] if typed else [field.value]
    for at, text in enumerate(text.strip() for text in readings):
        scheme = urls.scheme_of(text)
        is_address = (scheme and (scheme in _NEVER_WORDS or " " not in text)) or text.startswith(("/", "~/"))
        if at and (not field.value or (urls.is_web(urls.completed(field.value)) and "." in field.value)):
            continue
        if is_address:
            yield _going_to(facts, urls.completed(text.removeprefix("~")))
        elif _HOST.fullmatch(text):
            url = urls.completed(text)
            yield _going_to(facts, url)
            # The browser may use either scheme.
            other = re.sub("^https?", lambda found: "http" if found[0] == "https" else "https", url)
            yield replace(_going_to(facts, other), incidental=True)
        elif submits and text:
            yield _going_to(facts, None)  # A search, or whatever the browser completes it to.


def _going_to(facts: Facts, url: str | None) -> Facts:
    return replace(facts, also=(*facts.also, "navigate"), url=url, web_only=True, incidental=False)
