"""The apps that Windows has installed: its own, packaged ones, the Start menu's, and those in App Paths."""

import os
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from xml.etree import ElementTree

from computer_use.adapters.launch.base import Installed
from computer_use.adapters.launch.shortcuts import read_shortcut

#: Starts the command of a packaged app, and is followed by its application user model id.
PACKAGED = "shell:AppsFolder\\"
#: Ends it, if the app can be given a file.
FILE = "%1"

#: Under the Windows folder. Their shortcuts name no file, or are missing.
_OWN = {
    "explorer.exe": "File Explorer",
    "System32/notepad.exe": "Notepad",
    "System32/win32calc.exe": "Calculator",
    # So that asking for one of these is answered with the rule that forbids it.
    "System32/cmd.exe": "Command Prompt",
    "System32/WindowsPowerShell/v1.0/powershell.exe": "PowerShell",
    "regedit.exe": "Registry Editor",
}
# Windows has no word for what an app is.
_CATEGORIES = {
    "FileManager": ("explorer.exe", "totalcmd.exe", "totalcmd64.exe", "dopus.exe", "files.exe"),
    "TextEditor": ("notepad.exe", "notepad++.exe", "sublime_text.exe", "code.exe", "gvim.exe"),
    "WebBrowser": ("msedge.exe", "chrome.exe", "firefox.exe", "brave.exe", "opera.exe", "vivaldi.exe"),
    "Email": ("outlook.exe", "olk.exe", "thunderbird.exe"),
}
_CONSOLE_SUBSYSTEM = 3
_FOLDER_VARIABLE = re.compile(
    "SYSTEM|WINDIR|(COMMON)?PROGRAM|(LOCAL)?APPDATA|(ALL)?USERS?PROFILE|HOME|PUBLIC"
)


class Package(NamedTuple):
    full_name: str
    folder: str


class System:
    """The part that needs Windows, as it is where nothing is registered."""

    def stamp(self) -> object:
        """It changes when an app is registered or removed."""
        return None

    def app_paths(self) -> Iterable[str]:
        return ()

    def packages(self) -> Iterable[Package]:
        return ()

    def resource(self, reference: str) -> str | None:
        return None

    def handlers(self, extension: str) -> Iterable[str]:
        """The application user model id and the program that open such a file, as far as it has them."""
        return ()

    def split(self, arguments: str) -> list[str]:
        return arguments.split()


@dataclass(frozen=True)
class Catalogue:
    apps: list[Installed]
    by_id: dict[str, Installed]


def catalogue(system: System, environ: Mapping[str, str]) -> Catalogue:
    menus = []
    for base in filter(None, map(environ.get, ("APPDATA", "PROGRAMDATA"))):
        with suppress(OSError):
            menu = Path(base, "Microsoft/Windows/Start Menu/Programs")
            menus.append((menu, menu.stat().st_mtime_ns))
    # Shortcuts are written in terms of folders. The other variables differ from call to call.
    folders = tuple(item for item in environ.items() if _FOLDER_VARIABLE.match(item[0]))
    return _read(system, system.stamp(), tuple(menus), folders)


@lru_cache(maxsize=4)
def _read(
    system: System, _: object, menus: tuple[tuple[Path, int], ...], folders: tuple[tuple[str, str], ...]
) -> Catalogue:
    variables = dict(folders)

    def expanded(text: str) -> str:
        return re.sub("%([^%]+)%", lambda found: variables.get(found[1].upper(), found[0]), text)

    found: list[Installed | None] = [
        app for package in system.packages() for app in _packaged(system, package)
    ]
    if root := variables.get("SYSTEMROOT"):
        found += (of_program(Path(root, program), name) for program, name in _OWN.items())
    for link in (link for menu, _ in menus for link in sorted(menu.rglob("*.[lL][nN][kK]"))):
        if (shortcut := read_shortcut(link)) and "unins" not in f"{link.stem} {shortcut.target}".lower():
            program = link.parent / expanded(shortcut.target).replace("\\", os.sep)
            arguments = system.split(expanded(shortcut.arguments))
            found.append(of_program(program, link.stem, arguments, expanded(shortcut.folder)))
    found += (of_program(Path(expanded(program))) for program in system.app_paths())
    # Where several run one program, such as a browser and its private window, the plainest stands for it.
    ranked = sorted(filter(None, found), key=lambda app: app.command[1:] not in ((), (FILE,)))
    apps = {app.id.casefold(): app for app in reversed(ranked)}
    by_id = {name.casefold(): app for app in reversed(ranked) for name in app.ids}
    return Catalogue([app for key, app in apps.items() if by_id[key] is app], by_id)


def of_program(
    program: Path, name: str = "", arguments: Iterable[str] = (), folder: str = ""
) -> Installed | None:
    """`None` unless it is an executable. Windows would hand a batch file, and its arguments, to a shell."""
    if program.suffix.lower() != ".exe":
        return None
    try:
        categories = (*categories_of(program.name), *["ConsoleOnly"] * _is_console(program))
    except (OSError, struct.error):
        return None
    command = (str(program), *arguments)
    if "--processStart" in command[:-1]:
        # Squirrel's stub, which many Electron apps have, starts the newest version and exits.
        ids: tuple[str, ...] = (command[command.index("--processStart") + 1],)
    else:
        ids = (program.name,) if len(command) == 1 else (name, program.name)
    return Installed(ids[0], name or program.stem, ids, command, categories, folder or None)


def categories_of(program: str) -> tuple[str, ...]:
    return tuple(category for category, programs in _CATEGORIES.items() if program.lower() in programs)


def _is_console(program: Path) -> bool:
    with program.open("rb") as file:
        file.seek(struct.unpack("<60xI", file.read(64))[0])
        return bool(struct.unpack("<92xH", file.read(94))[0] == _CONSOLE_SUBSYSTEM)


def _packaged(system: System, package: Package) -> Iterator[Installed]:
    name, publisher = package.full_name.partition("_")[0], package.full_name.rpartition("_")[2]
    with suppress(OSError, ElementTree.ParseError):
        for app in ElementTree.parse(Path(package.folder, "AppxManifest.xml")).iterfind(".//{*}Application"):
            looks, program = app.find("{*}VisualElements"), PureWindowsPath(app.get("Executable", "")).name
            if looks is None or looks.get("AppListEntry") == "none":
                continue
            model_id, shown = f"{name}_{publisher}!{app.get('Id')}", looks.get("DisplayName", "")
            if key := shown.partition("ms-resource:")[2]:
                shown = system.resource(f"@{{{package.full_name}?ms-resource:{_place_of(key, name)}}}") or ""
            # Only a desktop app has a command line, and so can be given a file there.
            is_desktop = app.get("EntryPoint", "").lower() == "windows.fulltrustapplication"
            command = (PACKAGED + model_id, *[FILE] * is_desktop)
            ids = tuple(filter(None, (model_id, program, name)))
            yield Installed(model_id, shown or name.rpartition(".")[2], ids, command, categories_of(program))


def _place_of(resource: str, package: str) -> str:
    if resource.startswith("//"):
        return resource
    return f"//{package}/{resource.lstrip('/')}" if "/" in resource else f"//{package}/Resources/{resource}"
