"""`${tmp}`, `${server}` and `${secret:NAME}`. They are filled in after parsing, so values stay text."""

import re
from collections.abc import Callable
from typing import Any

_PLACEHOLDER = re.compile(r"\$(\$?)\{(tmp|server|secret:\w+)\}")
_SAMPLES = {"tmp": "/tmp", "server": "http://127.0.0.1"}

Values = Callable[[str], str]


def filled(data: Any, values: Values) -> Any:
    """`$${tmp}` gives `${tmp}`, and any other `${...}` is left as it is."""
    return _mapped(data, lambda match: match[0][1:] if match[1] else values(match[2]))


def escaped(data: Any) -> Any:
    """What `filled` turns back into `data`."""
    return _mapped(data, lambda match: "$" + match[0])


def names_in(data: Any) -> set[str]:
    names: set[str] = set()

    def note(name: str) -> str:
        names.add(name)
        return name

    filled(data, note)
    return names


def sample(name: str) -> str:
    """A value of the right shape, for checking a case that is not being run."""
    return _SAMPLES.get(name, "a")


def _mapped(data: Any, replace: Callable[[re.Match[str]], str]) -> Any:
    if isinstance(data, dict):
        return {key: _mapped(value, replace) for key, value in data.items()}
    if isinstance(data, list):
        return [_mapped(item, replace) for item in data]
    return _PLACEHOLDER.sub(replace, data) if isinstance(data, str) else data
