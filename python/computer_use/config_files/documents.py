"""From YAML or JSON to lists, mappings and text: `name: No` and `text: 007` mean what they say."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from computer_use.protocol.base import plain_key
from computer_use.protocol.errors import ComputerUseError, ErrorCode

#: Of the file, and of its text with aliases expanded.
MAX_BYTES = 1_000_000
MAX_DEPTH = 20
#: Counted with aliases expanded.
MAX_VALUES = 100_000

#: The keys that lead to a value.
Location = tuple[str | int, ...]

_TEXT, _NULL = "tag:yaml.org,2002:str", "json-null"
_TOO_DEEP = f"nesting is deeper than {MAX_DEPTH} levels."
#: What a line that cannot be read may hold, and what to do about it.
_SLIPS = [
    (r"\A\s*```", "Remove the lines of ``` around it."),
    (r"\A *\t", "Indent with spaces, not tabs."),
    (r"\A\s*\xa0|[:-]\xa0|\xa0:", "Replace its no-break space with a plain one."),
    (r"\A\s*//", "JSON has no comments, and YAML's begin with #."),
    (r'"[^"\\]*\\', "Put text that has a backslash in 'single quotes', or double the backslash."),
    (r"[-:,\[] *[*@%`]", "Put quotes around text that begins with *, @, % or `."),
]


def invalid(path: Path, line: int | None, problem: str) -> ComputerUseError:
    place = f"{path}, line {line}" if line else str(path)
    return ComputerUseError(
        ErrorCode.INVALID_CONFIG, f"{place}: {problem}", {"path": str(path), "line": line}
    )


class Document:
    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._content = path, content
        self._values = self._text = 0

    def read(self) -> Any:
        if len(self._content) > MAX_BYTES:
            raise invalid(self._path, None, f"the file is larger than {MAX_BYTES} bytes.")
        # YAML cannot read JSON that has tabs, or emoji escaped as most programs escape them.
        root = self._as_json() or self._as_yaml()
        data = self._value(root, 0) if root else None
        if not isinstance(data, dict):
            return data or {}
        # A heading with nothing under it, such as `rules:`, is as if it were not there.
        return {key: value for key, value in data.items() if value not in ("", None)}

    def line_of(self, location: Location) -> int | None:
        """Of as much of it as is there. A file that is a bare list lacks its first key."""
        node, line = None, None
        with suppress(ComputerUseError):
            node = self._as_yaml()
        if isinstance(node, yaml.SequenceNode) and location and isinstance(location[0], str):
            location = location[1:]
        for part in location:
            if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                named = node = node.value[part]
            elif isinstance(node, yaml.MappingNode):
                pairs = [pair for pair in node.value if isinstance(pair[0], yaml.ScalarNode)]
                alike = [pair for pair in pairs if plain_key(pair[0].value) == plain_key(str(part))]
                if not alike:
                    break
                named, node = min(alike, key=lambda pair: pair[0].value != part)
            else:
                break
            line = _line(named)
        return line

    def _as_json(self) -> yaml.Node | None:
        try:
            data = json.loads(
                self._content, object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str
            )
        except RecursionError:
            raise invalid(self._path, None, _TOO_DEEP) from None
        except ValueError:
            return None
        return self._node_of(data, 0)

    def _node_of(self, data: Any, depth: int) -> yaml.Node:
        if isinstance(data, list | tuple) and depth == MAX_DEPTH:
            raise invalid(self._path, None, _TOO_DEEP)
        if isinstance(data, list):
            return yaml.SequenceNode("", [self._node_of(item, depth + 1) for item in data])
        if isinstance(data, tuple):
            return yaml.MappingNode("", [tuple(self._node_of(part, depth + 1) for part in p) for p in data])
        text = data if isinstance(data, str) else json.dumps(data)
        try:
            text.encode()
        except UnicodeError:
            raise invalid(self._path, None, "an escape stands for half of a character.") from None
        return yaml.ScalarNode(_NULL if data is None else _TEXT, text, style='"')

    def _as_yaml(self) -> yaml.Node | None:
        depth = 0
        try:
            # The composer recurses in C, so nesting is checked before it runs.
            for event in yaml.parse(self._content, yaml.CBaseLoader):
                depth += isinstance(event, yaml.CollectionStartEvent)
                depth -= isinstance(event, yaml.CollectionEndEvent)
                if depth > MAX_DEPTH:
                    raise invalid(self._path, _line(event), _TOO_DEEP)
            # A `---` at the end starts a document with nothing in it.
            roots = [root for root in yaml.compose_all(self._content, yaml.CBaseLoader) if root.value != ""]
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise invalid(self._path, line, f"{error.problem}.{self._advice(line or 0)}") from None
        except (yaml.YAMLError, UnicodeError):
            raise invalid(
                self._path, None, "this is not text in UTF-8 or UTF-16. Save it as UTF-8."
            ) from None
        if len(roots) > 1:
            raise invalid(self._path, _line(roots[1]), "a file holds one document. Remove the `---` above.")
        return roots[0] if roots else None

    def _advice(self, line: int) -> str:
        """The parser often notices a line late, so the one before is looked at too."""
        text = self._content.decode(json.detect_encoding(self._content), "replace")
        suspects = [suspect[:200] for suspect in text.splitlines()[max(line - 2, 0) : line]]
        return next((f" {advice}" for slip, advice in _SLIPS for one in suspects if re.search(slip, one)), "")

    def _value(self, node: yaml.Node, depth: int) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise invalid(self._path, None, f"with any aliases expanded, it has over {MAX_VALUES} values.")
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag == _NULL else self._counted(node.value)
        if depth == MAX_DEPTH:
            raise invalid(self._path, _line(node), f"with its aliases expanded, {_TOO_DEEP}")
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, depth + 1) for item in node.value]
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise invalid(self._path, _line(key), "a key must be text. Put quotes around { and [.")
            if key.value in mapping:
                raise invalid(self._path, _line(key), f"the key {key.value} is given twice.")
            mapping[self._counted(key.value)] = self._value(value, depth + 1)
        merge = next((key for key, _ in node.value if key.value == "<<" and not key.style), None)
        return self._merged(mapping, _line(merge)) if merge else mapping

    def _counted(self, text: str) -> str:
        self._text += len(text)
        if self._text > MAX_BYTES:
            raise invalid(self._path, None, f"with its aliases expanded, it is over {MAX_BYTES} bytes.")
        return text

    def _merged(self, mapping: dict[str, Any], line: int | None) -> dict[str, Any]:
        """A mapping's own keys win over those that `<<` brings, and an earlier alias over a later."""
        bases = mapping.pop("<<")
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise invalid(self._path, line, "`<<` takes the alias of a mapping, or a list of those.")
            for key, value in base.items():
                mapping.setdefault(key, value)
        return mapping


def _line(part: yaml.Node | yaml.Event) -> int | None:
    return part.start_mark.line + 1 if part.start_mark else None
