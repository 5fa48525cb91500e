"""Facts as a trace keeps them, so that another policy can be tried on them later."""

import zlib
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from computer_use.policy.facts import Facts
from computer_use.policy.guard import Ruling
from computer_use.protocol import urls

#: Past this, the controls that an action could only possibly press are left out.
_MOST_KEPT = 20


@cache
def _adapter() -> TypeAdapter[list[Facts]]:
    return TypeAdapter(list[Facts])


def recorded(ruling: Ruling, apps: set[str], *, with_title: bool) -> list[dict[str, Any]]:
    """Without what was typed, which could be a password, and without what no rule can test.

    An app is written out once. `apps` holds the keys of those that the trace has, and is added to.
    """
    kept = [facts for facts in ruling.facts[1:] if facts not in ruling.objections][:_MOST_KEPT]
    kept = [ruling.facts[0], *(facts for facts in ruling.objections if facts is not ruling.facts[0]), *kept]

    def slim(facts: Facts) -> Facts:
        element = facts.element and facts.element.model_copy(
            update={"value": "", "bounds": None, "parent": None}
        )
        is_character = len((facts.key or "").removeprefix("shift+")) == 1
        return replace(
            facts,
            element=element,
            text=None,
            url=facts.url and urls.without_secrets(facts.url),
            key=None if is_character else facts.key,
            window=facts.window if with_title else None,
            context=(),
        )

    records: list[dict[str, Any]] = _adapter().dump_python(
        [*map(slim, kept)], mode="json", exclude_defaults=True
    )
    for record in records:
        key = f"{zlib.crc32(to_json(record['app'])):08x}"
        record["app"] = key if key in apps else record["app"] | {"key": key}
        apps.add(key)
    return records


def restored(records: list[dict[str, Any]], apps: dict[str, Any]) -> list[Facts]:
    """A trace's records must be given in order, with one `apps`, which is added to."""
    apps |= {record["app"]["key"]: record["app"] for record in records if not isinstance(record["app"], str)}
    whole = [
        record | {"app": apps[record["app"]]} if isinstance(record["app"], str) else record
        for record in records
    ]
    return _adapter().validate_python(whole)
