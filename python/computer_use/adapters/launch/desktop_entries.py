"""Reads the freedesktop.org `.desktop` files that describe installed apps."""

import os
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from computer_use import places
from computer_use.adapters.launch.base import Installed
from computer_use.inputs import read_start

_LARGEST = 1 << 20
# Programs that start the real one, so that their names say nothing about the app.
_WRAPPERS = re.compile(
    r"env|sh|bash|flatpak|snap|java|gjs|perl|python[\d.]*|pkexec|gapplication|exo-open|xdg-open"
)
_FIELD = re.compile(
    r"^(Type|Name|Exec|Categories|MimeType|StartupWMClass|Terminal|Hidden)[ \t]*=(.*)$", re.MULTILINE
)


@dataclass(frozen=True)
class Catalogue:
    apps: list[Installed]
    by_id: dict[str, Installed]
    by_mime_type: dict[str, Installed]


def application_folders(environ: Mapping[str, str]) -> list[str]:
    own = environ.get("XDG_DATA_HOME") or f"{places.home(environ)}/.local/share"
    shared = environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return [f"{folder}/applications" for folder in (own, *shared.split(":")) if folder.startswith("/")]


def catalogue(environ: Mapping[str, str]) -> Catalogue:
    stamps = []
    for folder in application_folders(environ):
        with suppress(OSError):
            stamps.append((folder, os.stat(folder).st_mtime_ns))  # noqa: PTH116 (on every call)
    return _read(tuple(stamps))


@lru_cache(maxsize=4)
def _read(stamps: tuple[tuple[str, int], ...]) -> Catalogue:
    # An earlier folder's file hides a later one's of the same name.
    files = {
        path.stem: path for folder, _ in reversed(stamps) for path in sorted(Path(folder).rglob("*.desktop"))
    }
    found = Catalogue([], {}, {})
    for app_id, path in files.items():
        with suppress(OSError, ValueError, KeyError, IndexError):
            text = read_start(path, _LARGEST).decode(errors="replace") if path.is_file() else ""
            main_section = text.partition("[Desktop Entry]")[2].split("\n[")[0]
            fields = {key: value.strip() for key, value in _FIELD.findall(main_section)}
            if fields["Type"] == "Application" and fields.get("Hidden") != "true":
                found.apps.append(app := _describe(app_id, fields))
                if "ConsoleOnly" not in app.categories:
                    found.by_mime_type.update(dict.fromkeys(fields.get("MimeType", "").split(";"), app))
    # A console program has no window, so a window of Python's is not the Python launcher's.
    windowed = [app for app in found.apps if "ConsoleOnly" not in app.categories]
    # Where several launchers run one program, such as an editor and its settings, the plainest stands for it.
    for app in sorted(
        windowed, key=lambda app: -len([word for word in app.command if not word.startswith("%")])
    ):
        found.by_id.update({name.casefold(): app for name in app.ids})
    found.by_id.update({app.id.casefold(): app for app in windowed})
    return found


def _describe(app_id: str, fields: dict[str, str]) -> Installed:
    command = shlex.split(fields["Exec"].replace("\\\\", "\\"))
    program = Path(command[0]).name
    ids = [app_id, fields.get("StartupWMClass"), None if _WRAPPERS.fullmatch(program) else program]
    categories = [category for category in fields.get("Categories", "").split(";") if category]
    if fields.get("Terminal") == "true":
        categories.append("ConsoleOnly")
    return Installed(app_id, fields["Name"], tuple(filter(None, ids)), tuple(command), tuple(categories))
