"""Files that a run writes for its caller."""

import os
from pathlib import Path

from computer_use.policy import NO_APP, Facts
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime.context import Context


def writable(context: Context, name: str | Path) -> Path:
    """Raises unless it can be written, and policy lets it be: our own files are out of bounds."""
    path = Path(os.path.realpath(context.caller.cwd / name))
    ruling = context.policy.decide(Facts("text", NO_APP, path=path, incidental=True))
    if ruling.status != "allowed":
        message = f"{path} may not be written. Refused by the rule {ruling.rule_id}. {ruling.reason}"
        raise ComputerUseError(ErrorCode.POLICY_BLOCKED, message, {"ruleId": ruling.rule_id})
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 (it must not raise)
        raise _unwritable(path, "it is not a file")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    return path


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def _unwritable(path: Path, why: str | None) -> ComputerUseError:
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, f"Cannot write {path}: {why}.")
