"""Reads `name(key='value', …)`. Nothing is evaluated, and no error repeats a value."""

import re
import unicodedata
from typing import NamedTuple

OPENING = re.compile(r"([A-Za-z_]\w{0,39})[ \t]*\(\s*")
_KEY = re.compile(r"([A-Za-z_]\w{0,39})\s*=\s*")
_STRING = re.compile(r"""('{3}|"{3}|'|")((?:\\.|(?!\1)[^\\])*+)\1""", re.DOTALL)
_UNQUOTED = re.compile(
    r"\([-\d\s.,]*\)|\[[-\d\s.,]*\]|<(point|bbox)>[-\d\s.,]*</\1>|-?\d+(?:\.\d+)?|True|False"
)
_AFTER_VALUE = re.compile(r"\s*(?:,\s*|(?=\)))")
_ESCAPE = re.compile(
    r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[^}]{1,99}\}|[0-7]{1,3}|.)", re.S
)
_SIMPLE = dict(zip("\\'\"abfnrtv", "\\'\"\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}


class Call(NamedTuple):
    name: str
    arguments: dict[str, str]


class Unreadable(Exception):
    def __init__(self, problem: str, position: int) -> None:
        super().__init__(problem)
        #: How far the text was read.
        self.position = position


def read_call(text: str, opening: re.Match[str]) -> tuple[Call, int]:
    """The call, and where it ends."""
    call, at = Call(opening[1], {}), opening.end()
    while not text.startswith(")", at):
        if not (key := _KEY.match(text, at)):
            raise Unreadable(f"{call.name}( must go on with name='value', or end with )", at)
        if key[1] in call.arguments:
            raise Unreadable(f"{key[1]} is given twice", at)
        call.arguments[key[1]], at = _read_value(text, key)
        if not (gap := _AFTER_VALUE.match(text, at)):
            raise Unreadable(f"a comma or ) must follow {key[1]}; write a quote inside text as \\'", at)
        at = gap.end()
    return call, at + 1


def _read_value(text: str, key: re.Match[str]) -> tuple[str, int]:
    if unquoted := _UNQUOTED.match(text, key.end()):
        return unquoted[0], unquoted.end()
    if not text.startswith(("'", '"'), key.end()):
        raise Unreadable(f"the value of {key[1]} must be in quotes", key.end())
    if not (string := _STRING.match(text, key.end())):
        raise Unreadable(f"the value of {key[1]} has no closing quote", len(text))
    try:
        value = _ESCAPE.sub(_unescaped, string[2])
        # Models write an emoji as JSON does, in two halves.
        return value.encode("utf-16", "surrogatepass").decode("utf-16"), string.end()
    except (KeyError, ValueError, OverflowError):
        raise Unreadable(f"the value of {key[1]} has an escape that is no character", string.end()) from None


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) == 1:
        return _SIMPLE.get(code, escape[0])
    return unicodedata.lookup(code[2:-1]) if code[0] == "N" else chr(int(code[1:], 16))
