"""The steps of a batch: requests written as data or as short sentences."""

import re
from collections.abc import Mapping
from typing import Any

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import ALIASES, REQUESTS, Clipboard, Open, Request

MAX_STEPS = 1000
TARGET_FIELDS = ("app", "pid", "window_title", "window")

_SENTENCES = {
    "open": r"open (?P<app>.+)",
    "observe": r"observe",
    "click": r"click (?P<role>\S+) named (?P<keyword>.+)",
    "type": r"type (?P<text>.+) into (?P<keyword>.+)",
    "key": r"press key (?P<key>.+)",
    "scroll": r"scroll (?P<direction>\S+)(?: (?P<amount>\S+))?",
    "wait": r"wait for (?P<keyword>.+)",
}
_MAX_SENTENCE = 10_000


def parse_steps(steps: object) -> list[Request]:
    """Checks every step, so that a mistake in the last does not leave the first done."""
    if not isinstance(steps, list | tuple) or not 1 <= len(steps) <= MAX_STEPS:
        raise _invalid(f"A batch is a list of 1 to {MAX_STEPS} steps.")
    requests = []
    for number, step in enumerate(steps, 1):
        try:
            requests.append(parse_step(step))
        except ComputerUseError as error:
            raise _invalid(f"Step {number}: {error.message}", step=number) from None
    return requests


def needs_target(request: Request) -> bool:
    if getattr(request, "screen", False):
        return False
    return not isinstance(request, Open | Clipboard) and all(
        getattr(request, field, None) is None for field in (*TARGET_FIELDS, "ref", "screenshot")
    )


def _invalid(message: str, **details: Any) -> ComputerUseError:
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no", **details})


def parse_step(step: object) -> Request:
    if isinstance(step, str):
        return _from_sentence(step.strip())
    if not isinstance(step, Mapping) or len(step) != 1:
        raise _invalid("a step is a sentence, or one command with its fields.")
    ((kind, fields),) = step.items()
    spelled_kind = str(kind).lower().replace("_", "-")
    model = REQUESTS.get(ALIASES.get(spelled_kind, spelled_kind))
    if model is None:
        raise _invalid(f"{kind} is not one of {', '.join(REQUESTS)}.")
    if isinstance(fields, str) and fields and len(model.positional) == 1:
        fields = {model.positional[0]: fields}
    if not isinstance(fields or {}, Mapping):
        raise _invalid(f"`{model.kind}` takes its fields by name.")
    names = {name.replace("_", ""): name for name in model.model_fields}
    spelled = {
        names.get(re.sub("[-_]", "", str(key).lower()), str(key)): value
        for key, value in (fields or {}).items()
    }
    return model.of(**spelled)


def _from_sentence(sentence: str) -> Request:
    for kind, pattern in _SENTENCES.items():
        if len(sentence) <= _MAX_SENTENCE and (
            match := re.fullmatch(pattern, sentence, re.IGNORECASE | re.DOTALL)
        ):
            return REQUESTS[kind].of(
                **{name: _unquoted(words) for name, words in match.groupdict().items() if words}
            )
    # The sentence is not repeated, because it may hold a password.
    raise _invalid("the sentence is not understood. See `batch --help`.")


def _unquoted(words: str) -> str:
    return words[1:-1] if len(words) > 1 and words[0] == words[-1] == '"' else words
