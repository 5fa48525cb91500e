"""Reads the `.app` bundles that macOS installs apps as."""

import plistlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from computer_use.adapters.launch.base import Installed

_SCRIPTS = {"com.apple.terminal.shell-script", "public.unix-executable", "command"}
_PLAIN_TEXT = {"public.plain-text", "public.text", "public.utf8-plain-text", "txt"}


def bundles_in(folders: Iterable[Path]) -> dict[str, Installed]:
    """The apps by case-folded bundle id. An earlier folder's hides a later one's."""
    stamps = []
    for folder in folders:
        with suppress(OSError):
            stamps.append((folder, folder.stat().st_mtime_ns))
    return _read(tuple(stamps))


@lru_cache(maxsize=4)
def _read(stamps: tuple[tuple[Path, int], ...]) -> dict[str, Installed]:
    apps = (describe(bundle) for folder, _ in reversed(stamps) for bundle in _bundles(folder))
    return {app.id.casefold(): app for app in apps if app}


def _bundles(folder: Path, depth: int = 1) -> Iterator[Path]:
    if folder.suffix == ".app":
        yield folder
    elif depth >= 0:
        with suppress(OSError):
            # Some apps come in a folder of their own, as those in Utilities do.
            for entry in sorted(folder.iterdir()):
                yield from _bundles(entry, depth - 1)


def describe(bundle: Path) -> Installed | None:
    """`None` for a bundle whose description is missing or broken."""
    with suppress(OSError, ValueError, ExpatError, KeyError, TypeError, AttributeError):
        info = plistlib.loads((bundle / "Contents" / "Info.plist").read_bytes())
        bundle_id = str(info["CFBundleIdentifier"])
        return Installed(bundle_id, bundle.stem, (bundle_id,), (str(bundle),), tuple(_categories(info)))
    return None


def _categories(info: dict[str, Any]) -> Iterator[str]:
    """What an app is, going by the documents and URLs that it declares."""

    def handles(role: str, wanted: set[str]) -> bool:
        return any(
            kind.get("CFBundleTypeRole") == role
            and wanted & {*kind.get("LSItemContentTypes", ()), *kind.get("CFBundleTypeExtensions", ())}
            for kind in info.get("CFBundleDocumentTypes", ())
        )

    if handles("Shell", _SCRIPTS):
        yield "TerminalEmulator"
    if handles("Editor", _PLAIN_TEXT):
        yield "TextEditor"
    if any("https" in kind.get("CFBundleURLSchemes", ()) for kind in info.get("CFBundleURLTypes", ())):
        yield "WebBrowser"
