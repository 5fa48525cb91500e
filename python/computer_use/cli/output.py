"""What is written to standard output."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from computer_use.cli.invocation import Invocation
from computer_use.protocol.base import encoded
from computer_use.protocol.errors import ComputerUseError, ErrorCode


@dataclass(frozen=True)
class Reply:
    """A command's answer in both forms. Only the one that is asked for is made."""

    data: Callable[[], dict[str, Any]]
    text: Callable[[], str]
    #: For work that ran to its end and failed. Its text form is still `text`.
    error: ComputerUseError | None = None


def success(invocation: Invocation, reply: Reply) -> tuple[int, bytes]:
    if wants_text(invocation):
        return 2 if reply.error else 0, lines(reply.text())
    if reply.error:
        return failure(invocation, reply.error)
    return 0, _document(invocation, {"ok": True, "command": invocation.command, "data": reply.data()})


def failure(invocation: Invocation, error: ComputerUseError) -> tuple[int, bytes]:
    status = 1 if error.code == ErrorCode.UNEXPECTED_ERROR else 2
    if wants_text(invocation):
        delivered = error.details.get("delivered", "no")
        return status, lines(
            f"error {error.code}: {error.message}"
            + ("" if delivered == "no" else f" (delivered: {delivered})")
        )
    problem = {"code": error.code, "message": error.message, "details": error.details}
    return status, _document(
        invocation, {"ok": False, "command": invocation.command, "error": problem, "data": error.data}
    )


def lines(text: str) -> bytes:
    return f"{text}\n".encode(errors="replace")


def wants_text(invocation: Invocation) -> bool:
    chosen = invocation.options.get("format") or invocation.caller.environ.get("COMPUTER_USE_FORMAT", "")
    return chosen.lower() == "text"


def _document(invocation: Invocation, document: dict[str, Any]) -> bytes:
    return encoded(document, indent=2 if invocation.options.get("pretty") else None) + b"\n"
