"""Steps written as short sentences."""

import re

MAX_SENTENCE = 10_000
_NAMED = r"(?P<role>\S+) named (?P<keyword>.+)"

#: The first that fits is taken. Each has its command, and any fields that it implies.
_SENTENCES: list[tuple[str, str, dict[str, str]]] = [
    (r"open file (?P<path>[\"$~./].+|\S+\.\w+)", "open", {}),
    (r"open (?P<url>https?://.+|\$\{server\}.*)", "open", {}),
    (r"navigate to (?P<url>.+)", "navigate", {}),
    (r"open (?P<app>.+)", "open", {}),
    (r"observe", "observe", {}),
    (r"take a screenshot", "screenshot", {}),
    (rf"click {_NAMED}", "click", {}),
    (rf"double[- ]click {_NAMED}", "click", {"count": "2"}),
    (rf"right[- ]click {_NAMED}", "secondary-click", {}),
    (rf"hover over {_NAMED}", "hover", {}),
    (rf"check {_NAMED}", "check", {}),
    (rf"uncheck {_NAMED}", "uncheck", {}),
    (r"select (?P<option>.+) from (?P<keyword>.+)", "select", {}),
    (r"choose menu (?P<path>.+)", "menu", {}),
    (r"drag (?P<keyword>.+) onto (?P<to_keyword>.+)", "drag", {}),
    (r"type (?P<text>.+) into (?P<keyword>.+)", "type", {}),
    (r"press key (?P<key>.+)", "key", {}),
    (r"scroll (?P<direction>\S+)(?: (?P<amount>\S+))?", "scroll", {}),
    (r"wait for (?P<keyword>.+)", "wait", {}),
    (r"wait until (?P<keyword>.+) is gone", "wait", {"gone": "true"}),
    (r"(?P<operation>focus|minimi[sz]e|close) the window", "window", {}),
]


def understand(sentence: str) -> tuple[str, dict[str, str]] | None:
    """The command and its fields."""
    for pattern, kind, implied in _SENTENCES if len(sentence) <= MAX_SENTENCE else []:
        if match := re.fullmatch(pattern, sentence, re.IGNORECASE | re.DOTALL):
            return kind, implied | {
                name: _unquoted(words) for name, words in match.groupdict().items() if words
            }
    return None


def _unquoted(words: str) -> str:
    return words[1:-1] if len(words) > 1 and words[0] == words[-1] == '"' else words
