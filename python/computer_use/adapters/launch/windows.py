import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from computer_use.adapters.companions import python
from computer_use.adapters.launch.base import Installed, Launch, Launcher, spawn
from computer_use.adapters.launch.windows_catalogue import FILE, PACKAGED, System, catalogue, of_program
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode

#: The command of an app that is started by opening a file of its kind. Only Windows knows how that is done.
_BY_ASSOCIATION = (FILE,)
# ShellExecute, which runs no command interpreter. In a process of its own, so that what it starts has the
# caller's environment and is outside our job.
_SHELL_EXECUTE = python("import os; os.startfile(sys.argv[1], arguments=sys.argv[2])")
_EXPLORER = "explorer.exe"


@dataclass(frozen=True)
class WindowsLauncher(Launcher):
    system: System

    def installed(self, environ: Mapping[str, str]) -> Sequence[Installed]:
        return catalogue(self.system, environ).apps

    def identify(self, ids: Iterable[str], environ: Mapping[str, str]) -> Installed | None:
        known = catalogue(self.system, environ).by_id
        return next((known[name] for name in map(str.casefold, ids) if name in known), None)

    def default_for(self, path: Path, environ: Mapping[str, str]) -> Installed | None:
        if path.is_dir():
            return self.identify([_EXPLORER], environ)
        for handler in self.system.handlers(path.suffix) if path.suffix else ():
            app = self.identify([PureWindowsPath(handler).name], environ) or of_program(Path(handler))
            if app:
                return replace(app, command=_BY_ASSOCIATION)
        return None

    def start(
        self,
        app: Installed,
        path: Path | str | None,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        caller: Caller,
    ) -> Launch:
        folder = Path(app.folder) if app.folder and Path(app.folder).is_dir() else caller.cwd
        return spawn(
            _command(app, caller.cwd / path if isinstance(path, Path) else path), caller.environ, folder
        )


def _command(app: Installed, path: Path | str | None) -> list[str]:
    """`path` is absolute or a URL, so no program can take it for an option."""
    program, files = app.command[0], [str(path)] if path else []
    if app.command == _BY_ASSOCIATION:
        return [*_SHELL_EXECUTE, *files, ""]
    if program.startswith(PACKAGED):
        if path and FILE not in app.command:
            raise _refusal(f"{app.name} can be given a file only as its default app. Leave out --app.")
        return [*_SHELL_EXECUTE, program, subprocess.list2cmdline(files)]
    if PureWindowsPath(program).suffix.lower() not in ("", ".exe"):
        # Windows would have cmd.exe run a batch file, and that reads a file's name as commands.
        raise _refusal(f"{program} is not an executable. Give `launch` the program that it starts.")
    if PureWindowsPath(program).name.lower() == _EXPLORER:
        if isinstance(path, str):
            raise _refusal(f"{app.name} does not show pages. Name a browser with --app.")
        # It exits with 1 when all is well, splits at commas, and would open a file with whatever runs it.
        wanted = path and (f'"{path}"' if path.is_dir() else f'/select,"{path}"')
        return [*_SHELL_EXECUTE, program, wanted or subprocess.list2cmdline(app.command[1:])]
    return [*app.command, *files]


def _refusal(message: str) -> ComputerUseError:
    return ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})
