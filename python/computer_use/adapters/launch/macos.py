import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from computer_use import places
from computer_use.adapters.launch.app_bundles import bundles_in, describe
from computer_use.adapters.launch.base import Installed, Launch, Launcher, spawn
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode

_FOLDERS = (
    "Applications",
    "System/Applications",
    "System/Library/CoreServices/Applications",
    "System/Library/CoreServices/Finder.app",
)
_LOOKUP_SECONDS = 10
# It sends no Apple events, so it needs no permission.
_DEFAULT_APP = """
function run([path]) {
    ObjC.import("AppKit");
    const app = $.NSWorkspace.sharedWorkspace.URLForApplicationToOpenURL($.NSURL.fileURLWithPath(path));
    return app.isNil() ? "" : app.path.js;
}
"""


@dataclass(frozen=True)
class MacLauncher(Launcher):
    #: Where the system's folders and tools are.
    root: Path = Path("/")

    def installed(self, environ: Mapping[str, str]) -> Sequence[Installed]:
        return list(self._bundles(environ).values())

    def identify(self, ids: Iterable[str], environ: Mapping[str, str]) -> Installed | None:
        # Only a bundle id tells: many unrelated apps have an executable named Electron.
        known = self._bundles(environ)
        return next((known[name] for name in map(str.casefold, ids) if name in known), None)

    def default_for(self, path: Path, environ: Mapping[str, str]) -> Installed | None:
        command = [
            str(self.root / "usr/bin/osascript"),
            "-l",
            "JavaScript",
            "-e",
            _DEFAULT_APP,
            str(path.absolute()),
        ]
        try:
            answer = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LOOKUP_SECONDS, check=True
            )
        except (OSError, subprocess.SubprocessError):
            message = f"macOS did not say which app opens {path.name}. Name one with --app."
            raise ComputerUseError(ErrorCode.ACTION_FAILED, message, {"delivered": "no"}) from None
        bundle = answer.stdout.decode(errors="surrogateescape").removesuffix("\n")
        return describe(Path(bundle)) if bundle else None

    def start(
        self,
        app: Installed,
        path: Path | str | None,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        caller: Caller,
    ) -> Launch:
        # The bundle is always named, so that the app that starts is the one that policy judged.
        # Started by `open`, it has its own permissions and none of ours.
        is_bundle = Path(app.command[0]).suffix == ".app"
        opener = [str(self.root / "usr/bin/open"), "-a"] if is_bundle else []
        files = [path if isinstance(path, str) else str(caller.cwd / path)] if path else []
        return spawn([*opener, *app.command, *files], caller.environ, caller.cwd)

    def _bundles(self, environ: Mapping[str, str]) -> dict[str, Installed]:
        return bundles_in(
            [Path(places.home(environ), "Applications"), *(self.root / name for name in _FOLDERS)]
        )
