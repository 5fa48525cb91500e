import secrets
import subprocess
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from computer_use.detached import start_detached
from computer_use.protocol.caller import Caller, lineage_of
from computer_use.protocol.errors import ComputerUseError, ErrorCode

LAUNCH_MARK = "COMPUTER_USE_LAUNCH"


@dataclass(frozen=True)
class Installed:
    """An app that the system knows how to start."""

    id: str
    name: str
    #: What its processes and windows are called, `id` among them.
    ids: tuple[str, ...]
    command: tuple[str, ...]
    #: In the words of the freedesktop.org menu specification, such as `TerminalEmulator` or `WebBrowser`.
    categories: tuple[str, ...] = ()
    #: The working folder that it expects, if not the caller's.
    folder: str | None = None


@dataclass(frozen=True)
class Launch:
    """One start of a program."""

    process: subprocess.Popen[bytes]
    #: In the environment of all that it starts, which stays so when they fork away from it.
    mark: str

    def has_started(self, pid: int) -> bool:
        import psutil

        if self.process.pid in lineage_of(pid):
            return True
        try:
            return pid > 0 and psutil.Process(pid).environ().get(LAUNCH_MARK) == self.mark
        except psutil.Error:
            return False


def work_done_by(pid: int) -> float:
    """Seconds of processor time."""
    import psutil

    try:
        return float(sum(psutil.Process(pid).cpu_times()[:2]))
    except psutil.Error:
        return 0.0


class Launcher:
    """A system on which nothing is installed, as on the fake desktop. Real ones extend it."""

    def installed(self, environ: Mapping[str, str]) -> Sequence[Installed]:
        return ()

    def identify(self, ids: Iterable[str], environ: Mapping[str, str]) -> Installed | None:
        """The installed app that a process with these ids belongs to."""
        return None

    def default_for(self, path: Path, environ: Mapping[str, str]) -> Installed | None:
        return None

    def start(
        self,
        app: Installed,
        path: Path | str | None,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        caller: Caller,
    ) -> Launch:
        """`path` may be a URL. `arguments` and `environment` are the registry's additions for this app."""
        raise ComputerUseError(ErrorCode.UNSUPPORTED, "Apps cannot be started on this desktop.")


def spawn(command: Sequence[str], environ: Mapping[str, str], cwd: Path) -> Launch:
    """Starts a program that outlives us, holds none of our pipes and is told none of our secrets."""
    environ = {**environ, LAUNCH_MARK: secrets.token_hex(8)}
    try:
        process = start_detached(command, environ, cwd)
    except OSError as error:
        message = f"{command[0]} could not be started: {error.strerror}."
        raise ComputerUseError(ErrorCode.ACTION_FAILED, message, {"delivered": "no"}) from None
    # A child that nobody waits for stays a zombie for as long as the daemon runs.
    threading.Thread(target=process.wait, daemon=True).start()
    return Launch(process, environ[LAUNCH_MARK])
