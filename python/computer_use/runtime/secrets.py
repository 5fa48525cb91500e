"""Text that is typed from the environment, and masked wherever it would show."""

from typing import Any

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Type
from computer_use.runtime.context import Context

MASK = "••••"
PREFIX = "COMPUTER_USE_SECRET_"


def learn(context: Context) -> None:
    """A secret may be on the screen before this process has typed it."""
    environ = context.caller.environ
    for name in [name for name in environ if name.startswith(PREFIX)]:
        context.adapter.keep_secret(environ[name].encode(errors="replace").decode(), in_names=True)


def value_of(context: Context, name: str) -> str:
    environ = context.caller.environ
    return environ.get(PREFIX + name) or environ.get(PREFIX + name.upper()) or ""


def is_set(context: Context, name: str) -> bool:
    return bool(value_of(context, name))


def text_of(context: Context, action: Type) -> str:
    if action.secret is None:
        return action.text or ""
    environ, text = context.caller.environ, value_of(context, action.secret)
    if not text or text.encode(errors="replace").decode() != text:
        # The name is not repeated, in case the secret itself was given in its place.
        known = ", ".join(name.removeprefix(PREFIX) for name in environ if name.startswith(PREFIX))
        message = (
            f"No variable {PREFIX}<name> holds text for that secret. Secrets that are set: {known or 'none'}."
        )
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
    return text


def masked(context: Context, fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """With secrets masked in the fields that hold free text."""
    return fields | {
        name: context.adapter.masked(fields[name]) for name in names if isinstance(fields.get(name), str)
    }
