"""The folder and the server that a case has for as long as it runs."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime import secrets
from computer_use.runtime.context import Context
from computer_use.usecases.cases import Case
from computer_use.usecases.placeholders import filled, names_in

PREFIX = "computer-use-case-"
RECEIVED = "received.txt"


@dataclass
class Workspace:
    context: Context
    folder: Path
    server: str = ""

    @property
    def tmp(self) -> Path:
        return self.folder / "files"

    @property
    def settings(self) -> Path:
        """Out of the case's reach, because an app's settings can make it run programs."""
        return self.folder / "settings"

    def value(self, name: str) -> str:
        if name.startswith("secret:"):
            return secrets.value_of(self.context, name.removeprefix("secret:"))
        return self.server if name == "server" else str(self.tmp)


def placeholders_of(case: Case) -> set[str]:
    checks = [check.model_dump() for check in case.success]
    return names_in([[step.fields for step in case.steps], checks, case.files, case.target.model_dump()])


@contextmanager
def prepared(context: Context, case: Case) -> Iterator[Workspace]:
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True))
            workspace = Workspace(context, Path(folder).resolve())
            files: dict[str, str] = {}
            if "server" in placeholders_of(case):
                from computer_use.usecases.pages import serving

                workspace.server = stack.enter_context(serving(files, workspace.tmp / RECEIVED))
            files |= filled(case.files, workspace.value)
            write_files(workspace.tmp, files)
        except OSError as error:
            message = f"The case's files cannot be made: {error}."
            raise ComputerUseError(ErrorCode.INVALID_CONFIG, message) from None
        yield workspace


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(text.encode(errors="replace"))
