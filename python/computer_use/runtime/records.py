"""From rows of text to records: which table is meant, and which column each field is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Extract
from computer_use.protocol.tables import Record, Row, Table

#: A table that takes this many times the room of any other is the window's main one.
DOMINANT = 2
_MAIN_HEADERS = ("name", "file name", "filename", "title", "subject")
_FILLERS = frozenset("a all an and every in of on the visible shown current row item entry".split())  # noqa: SIM905
_NUMBER = re.compile(r"[-+$€£¥]?[\d.,:/ -]+%?")


def _plain(name: str) -> str:
    """Without case, spacing, and the arrow that marks the sorted column."""
    return " ".join(re.sub("[_▲▼↑↓▴▾⇅↕]", " ", name).casefold().rstrip(": ").split())


def _words(*texts: str) -> set[str]:
    words = re.findall(r"\w+", " ".join(texts).casefold())
    return {word.removesuffix("s") if len(word) > 3 else word for word in words}


@dataclass(frozen=True)
class Layout:
    """A table's columns, by the keys that records give them, and its rows of data."""

    keys: list[str]
    #: Further names of each column.
    aliases: list[list[str]]
    rows: Sequence[Row]

    def column(self, field: str) -> int | None:
        if field in self.keys:
            return self.keys.index(field)
        for names in ([[key] for key in self.keys], self.aliases):
            found = [at for at, own in enumerate(names) if _plain(field) in map(_plain, own)]
            if found:
                return found[0] if len(found) == 1 else None
        return None

    def has(self, fields: Sequence[str] | None) -> bool:
        return all(self.column(field) is not None for field in fields or ())


def layout_of(table: Table, rows: Sequence[Row], fields: Sequence[str] | None) -> Layout:
    width = max([len(table.headers), *(len(row.cells) for row in rows)])
    headers = [*table.headers, *[[]] * (width - len(table.headers))]
    rows = [row.model_copy(update={"cells": row.cells + [""] * (width - len(row.cells))}) for row in rows]
    if table.is_sheet:
        rows = [row for row in rows if any(row.cells)]
    plain = _layout(headers, rows, drop_unused=table.is_sheet and not fields)
    if not rows or (any(map(any, headers)) and not table.is_sheet):
        return plain
    # The first row may be the headers. Fields say so by naming them; in a sheet, they are words above data.
    first = rows[0].cells
    titled = _layout([[cell] for cell in first], rows[1:], drop_unused=not fields, letters=headers)
    if fields:
        by_title = any(_plain(field) in map(_plain, first) for field in fields)
        if plain.has(fields) and not by_title:
            return plain
        if titled.has(fields) and width > 1:
            return titled
    filled = [at for at in range(width) if any(row.cells[at] for row in rows)]
    is_heading = all(not _NUMBER.fullmatch(cell) for cell in first) and 2 * sum(map(bool, first)) > len(
        filled
    )
    return titled if table.is_sheet and is_heading and len(rows) > 1 else plain


def _layout(
    headers: list[list[str]], rows: Sequence[Row], *, drop_unused: bool, letters: Sequence[list[str]] = ()
) -> Layout:
    keys: list[str] = []
    aliases = [[*own[-1:], *(letters[at] if letters else [])] for at, own in enumerate(headers)]
    for at, own in enumerate(headers):
        unnamed = "text" if len(headers) == 1 else f"column {at + 1}"
        name = " ".join(" ".join(own).split()) or " ".join(letters[at] if letters else []) or unnamed
        key, count = name, 1
        while key in keys:
            key = f"{name} {(count := count + 1)}"
        # A sheet has columns without end, and only those in use belong to its table.
        is_unused = drop_unused and not (letters and any(own)) and not any(row.cells[at] for row in rows)
        keys.append("" if is_unused else key)
    return Layout(keys, aliases, rows)


def echoes(request: Extract) -> bool:
    """Whether the one field repeats a word of the query, as in --query "visible files" --fields files."""
    fields = request.fields or []
    return len(fields) == 1 and set() < _words(fields[0]) <= _words(request.query or "")


def records_of(layout: Layout, rows: Sequence[Row], request: Extract) -> list[Record]:
    if request.fields is None:
        return [{key: cell for key, cell in zip(layout.keys, row.cells, strict=True) if key} for row in rows]
    columns = {field: at for field in request.fields if (at := layout.column(field)) is not None}
    if missing := [field for field in request.fields if field not in columns]:
        if echoes(request):
            return [{missing[0]: _main_text(layout, row)} for row in rows]
        known = [key for key in layout.keys if key]
        message = (
            f"No one column is named {', '.join(map(repr, missing))}. Fields: {', '.join(map(repr, known))}."
        )
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"missing": missing, "fields": known})
    return [{field: row.cells[at] for field, at in columns.items()} for row in rows]


def _main_text(layout: Layout, row: Row) -> str:
    named = (at for at, key in enumerate(layout.keys) if _plain(key) in _MAIN_HEADERS)
    if (at := next(named, None)) is not None:
        return row.cells[at]
    texts = [cell for cell in row.cells if cell and cell != "checked"]
    return next((cell for cell in texts if not _NUMBER.fullmatch(cell)), texts[0] if texts else "")


def relevance(table: Table, query: str | None) -> tuple[int, ...]:
    """How many of the query's words are in its name, around it, in its headers, its kind and its rows."""
    if query is None:
        return (0,)
    wanted, element = _words(query) - _FILLERS, table.element
    kind = (
        "tree"
        if element.role == "tree"
        else "sheet spreadsheet table"
        if table.is_sheet
        else "table"
        if len(table.headers) > 1
        else "list"
    )
    headers = [] if table.is_sheet else [name for own in table.headers for name in own]
    places = [_words(element.name), _words(*table.labels), _words(*headers), _words(kind, element.role)]
    # "files" is in many a row, such as "File System", so rows count only for the whole query.
    in_rows = any(_plain(query) in _plain(cell) for row in table.rows for cell in row.cells)
    # Of two names that hold the words, the one with no others is meant.
    is_exact = bool(wanted) and any(
        wanted == _words(name) - _FILLERS for name in [element.name, *table.labels]
    )
    described = len(wanted & set().union(*places))
    return (query == element.id, described, is_exact, *(len(wanted & place) for place in places), in_rows)


def choose(tables: list[Table], request: Extract) -> Table:
    if not tables:
        message = "The window has no table or list. `text` gives what it shows."
        raise ComputerUseError(ErrorCode.ELEMENT_NOT_FOUND, message)
    if request.query and re.fullmatch(r"e\d+", request.query):
        tables = [table for table in tables if table.element.id == request.query]
        if not tables:
            message = f"{request.query} is no table or list of this window. Observe again for current refs."
            raise ComputerUseError(ErrorCode.STALE_REF, message)

    def rank(table: Table) -> tuple[object, ...]:
        has_fields = layout_of(table, table.rows, request.fields).has(request.fields)
        return relevance(table, request.query), has_fields

    ranks = [rank(table) for table in tables]
    best = [table for table, own in zip(tables, ranks, strict=True) if own == max(ranks)]
    best.sort(key=lambda table: -table.area)
    # In a page, size says only how much of each happens to be in view.
    if len(best) == 1 or (not best[0].in_page and best[0].area >= DOMINANT * best[1].area):
        return best[0]
    candidates = [
        table.element.as_json()
        | {"labels": table.labels, "fields": [key for key in layout_of(table, table.rows, None).keys if key]}
        for table in best[:10]
    ]
    listed = "; ".join(f"{c['id']} {c['role']} {c.get('name', '')!r} with {c['fields']}" for c in candidates)
    message = f"{len(best)} tables or lists fit: {listed}. Give --query a name, a header or a ref."
    raise ComputerUseError(ErrorCode.AMBIGUOUS_ELEMENT, message, {"candidates": candidates})
