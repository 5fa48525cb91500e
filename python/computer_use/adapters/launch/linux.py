import configparser
import mimetypes
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from computer_use import places
from computer_use.adapters.launch.base import Installed, Launch, Launcher, spawn
from computer_use.adapters.launch.desktop_entries import application_folders, catalogue
from computer_use.adapters.launch.java import accessible_java
from computer_use.protocol.caller import Caller

# Qt, Chromium and Firefox stay off the accessibility bus unless they are asked.
_ACCESSIBLE = {
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
}
# GTK 2 needs these to be loaded. GTK 3 has them built in and skips them, and GTK 4 loads no modules.
_GTK_MODULES = ("gail", "atk-bridge")
_FILE_CODES = ("%f", "%F", "%u", "%U")


class LinuxLauncher(Launcher):
    def installed(self, environ: Mapping[str, str]) -> Sequence[Installed]:
        return catalogue(environ).apps

    def identify(self, ids: Iterable[str], environ: Mapping[str, str]) -> Installed | None:
        known = catalogue(environ).by_id
        return next((known[name] for name in map(str.casefold, ids) if name in known), None)

    def default_for(self, path: Path, environ: Mapping[str, str]) -> Installed | None:
        mime_type = "inode/directory" if path.is_dir() else mimetypes.guess_type(path)[0] or "text/plain"
        known = catalogue(environ)
        for kind in [mime_type, *(["text/plain"] if mime_type.startswith("text/") else [])]:
            if app := self.identify(_chosen_for(kind, environ), environ) or known.by_mime_type.get(kind):
                return app
        return None

    def start(
        self,
        app: Installed,
        path: Path | str | None,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        caller: Caller,
    ) -> Launch:
        words = list(app.command) if set(app.command) & set(_FILE_CODES) else [*app.command, "%f"]
        command: list[str] = []
        for word in words:
            if word in _FILE_CODES:
                command += [*arguments, *([str(path)] if path else [])]
            elif not (len(word) == 2 and word.startswith("%")):
                command.append(word.replace("%%", "%"))
        environ = {name: value for name, value in caller.environ.items() if name != "NO_AT_BRIDGE"}
        modules = [*filter(None, environ.get("GTK_MODULES", "").split(":")), *_GTK_MODULES]
        environ["GTK_MODULES"] = ":".join(dict.fromkeys(modules))
        environ |= {**_ACCESSIBLE, **environment}
        return spawn(command, environ | accessible_java(command[0], environ), caller.cwd)


def _chosen_for(mime_type: str, environ: Mapping[str, str]) -> Iterator[str]:
    """The apps that the user, then the system, has made the default."""
    for folder in (
        str(Path(places.config_folder(environ)).parent),
        "/etc/xdg",
        *application_folders(environ),
    ):
        choices = configparser.ConfigParser(interpolation=None, strict=False)
        with suppress(configparser.Error, UnicodeError):
            choices.read(Path(folder, "mimeapps.list"), "utf-8")
            names = choices.get("Default Applications", mime_type, fallback="").split(";")
            yield from (name.strip().removesuffix(".desktop") for name in names)
