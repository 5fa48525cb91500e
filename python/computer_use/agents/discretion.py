"""Keeps the API key out of everything, and what may be a password out of the trace."""

import re
from collections.abc import Callable
from typing import Any

from computer_use.runtime.secrets import MASK

#: Local servers take any key, and people give them words such as "none".
_SHORTEST_KEY = 6
_SHORTEST_IN_A_WORD = 4
#: A model often repeats a password from its task well before it types it.
_ANNOUNCED = re.compile(
    r"(?:\b(?:pass(?:word|phrase|code)|pin|token|secret)\b|密码|口令)\s*+"
    r"(?:(?:is\b|[:=：是为])\s*+|(?=[\"'“‘`]|\S*[\d_!@#$%&*-]))"
    r"(?:[\"'“‘`]([^\"'”’`]{1,200})|([^\s，。]{1,200}))",
    re.IGNORECASE,
)


class Discretion:
    """`masked` hides the secrets that the desktop knows of."""

    def __init__(self, key: str, masked: Callable[[str], str], task: str) -> None:
        self._key, self._masked = key if len(key) >= _SHORTEST_KEY else "", masked
        self._announced = {quoted or bare.rstrip(".,;") for quoted, bare in _ANNOUNCED.findall(task)}
        #: Texts to be typed, until they are known not to have gone into a password field.
        self.withheld: set[str] = set()

    def for_caller(self, data: Any) -> Any:
        return _each_text(data, self._without_secrets)

    def for_trace(self, data: Any) -> Any:
        return _each_text(data, lambda text: self._without_secrets(self._without_typing(text)))

    def _without_secrets(self, text: str) -> str:
        return self._masked(text.replace(self._key, MASK) if self._key else text)

    def _without_typing(self, text: str) -> str:
        texts = {typed.strip() for typed in self.withheld | self._announced} - {""}
        for typed in sorted(texts, key=len, reverse=True):
            if len(typed) >= _SHORTEST_IN_A_WORD:
                text = text.replace(typed, MASK).replace(repr(typed)[1:-1], MASK)
            else:
                text = re.sub(rf"(?<!\w){re.escape(typed)}(?!\w)", MASK, text, flags=re.ASCII)
        return text


def _each_text(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {key: _each_text(value, change) for key, value in data.items()}
    if isinstance(data, list):
        return [_each_text(value, change) for value in data]
    return change(data) if isinstance(data, str) else data
