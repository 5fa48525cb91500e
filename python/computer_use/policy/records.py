"""Facts as a trace keeps them, so that another policy can be tried on them later."""

from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from computer_use.policy.facts import Facts
from computer_use.policy.guard import Ruling

#: Past this, the controls that an action could only possibly press are left out.
_MOST_KEPT = 20


@cache
def _adapter() -> TypeAdapter[list[Facts]]:
    return TypeAdapter(list[Facts])


def recorded(ruling: Ruling, *, with_title: bool) -> list[dict[str, Any]]:
    """Without what was typed, which could be a password, and without what no rule can test."""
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
            key=None if is_character else facts.key,
            window=facts.window if with_title else None,
            context=facts.context if facts.opens else (),
        )

    records: list[dict[str, Any]] = _adapter().dump_python(
        [*map(slim, kept)], mode="json", exclude_defaults=True
    )
    for record in records[1:]:
        if record["app"] == records[0]["app"]:
            del record["app"]
    return records


def restored(records: list[dict[str, Any]]) -> list[Facts]:
    return _adapter().validate_python([{"app": records[0].get("app"), **record} for record in records])
