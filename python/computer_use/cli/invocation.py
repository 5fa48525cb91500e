from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from computer_use.daemon import client, wire
from computer_use.protocol.caller import CONNECTION, Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime.context import Context, state_folder
from computer_use.runtime.session import Desktop
from computer_use.trace import new_trace_id, session_trace_id


class Elsewhere(Exception):
    """The command belongs in the daemon and this is the caller, or the other way round. Nothing was done."""


class NeedsInput(Exception):
    """Only the caller can read this file, so it must send the command again with the content."""


@dataclass
class Invocation:
    """One command line being run."""

    caller: Caller
    #: The daemon's desktops, by whether they are fake. `None` in the caller's own process.
    resident: dict[bool, Desktop] | None = None
    #: The flags that every command takes.
    options: dict[str, Any] = field(default_factory=dict)
    command: str = "unknown"
    #: What the caller has read for us.
    supplied: bytes | None = None
    #: Where the daemon keeps what its successor must know, less the suffix.
    stem: str | None = None

    def read(self, file: str) -> bytes:
        """`-` is the caller's standard input."""
        if self.supplied is not None:
            return self.supplied
        if self.resident is not None and (file == "-" or file.startswith(("/dev/", "/proc/"))):
            raise NeedsInput(file)
        try:
            return wire.read_input(file if file == "-" else str(self.caller.cwd / file))
        except OSError as error:
            raise ComputerUseError(
                ErrorCode.INVALID_ACTION_INPUT, f"Cannot read {file}: {error.strerror}.", {"delivered": "no"}
            ) from None

    def progress(self, line: str, stays: bool) -> None:
        """For the caller's terminal, if it has one. Unless it `stays`, the next replaces it."""
        note = line.encode(errors="replace") + b"\n" * stays
        if connection := CONNECTION.get():
            with suppress(OSError):
                connection.sendall(wire.PROGRESS + note.replace(wire.END, b"") + wire.END)
        else:
            client.show_progress(note)

    def require_own_process(self) -> None:
        if self.resident is not None:
            raise Elsewhere

    def context(self, *, trace_must_work: bool = True) -> Context:
        options, caller = self.options, self.caller
        fake = bool(options.get("fake"))
        if options.get("no_daemon"):
            self.require_own_process()
            desktop = Desktop.open(fake, caller.environ)
        elif self.resident is None:
            raise Elsewhere
        else:
            desktop = self.resident.get(fake) or self.resident.setdefault(
                fake, Desktop.open(fake, caller.environ, stem=self.stem)
            )
        state = state_folder(caller)
        try:
            trace_id = session_trace_id(state, options.get("session"), caller.cwd)
        except ComputerUseError:
            if trace_must_work:
                raise
            trace_id = new_trace_id()
        policy = options.get("policy")
        return Context(
            desktop,
            desktop.session(state, trace_id),
            caller,
            None if policy is None else Path(policy),
            screenshots=bool(options.get("screenshots")),
        )

    def check_run_mode(self) -> None:
        if self.options.get("fake") and self.options.get("mac_helper") is not None:
            raise ComputerUseError(
                ErrorCode.INVALID_RUN_MODE,
                "--mac-helper means the real desktop, so it cannot go with --fake.",
            )
