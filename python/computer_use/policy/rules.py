"""The format of a policy file, and how one rule is matched."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Annotated

from pydantic import AfterValidator, Field

from computer_use.config_files import Config, Words
from computer_use.policy.facts import Facts
from computer_use.protocol import fence, urls
from computer_use.protocol.globs import Globs
from computer_use.protocol.requests import ALIASES, REQUESTS, Lowered

Effect = Annotated[fence.Effect, Lowered]


def _known_actions(globs: list[str]) -> list[str]:
    globs = [ALIASES.get(glob.lower(), glob) for glob in globs]
    for glob in globs:
        if not Globs([glob]).match(*REQUESTS):
            raise ValueError(f"{glob} is not one of {', '.join(REQUESTS)}")
    return globs


Matcher = Annotated[Words, Field(min_length=1)]


class Rule(Config):
    id: str = Field(min_length=1)
    effect: Effect
    reason: str | None = None
    app: Matcher | None = None
    window: Matcher | None = None
    action: Annotated[Matcher, AfterValidator(_known_actions)] | None = None
    role: Matcher | None = None
    name: Matcher | None = None
    key: Matcher | None = None
    url: Matcher | None = None
    path: Matcher | None = None

    @cached_property
    def _globs(self) -> dict[str, Globs]:
        lists = {
            field: value
            for field, value in self
            if isinstance(value, list) and field not in ("systems", "unless")
        }
        # A name is matched as a keyword is, so "Save As..." covers "Save As…".
        lists |= (
            {"name": [*self.name, *(glob.rstrip(".…: ") or glob for glob in self.name)]} if self.name else {}
        )
        return {field: Globs(value) for field, value in lists.items()}

    def matches(self, facts: Facts, spell_key: Callable[[str], str]) -> bool | None:
        """`None` when it could match, but what it tests cannot be read."""
        unreadable = False
        for field, globs in self._globs.items():
            values = self._values(field, facts)
            if values is None:
                unreadable = True
            elif field == "url":
                forbids = self.effect != "allow"
                if not any(
                    urls.matches(glob, url, forbids=forbids) for glob in self.url or () for url in values
                ):
                    return False
            elif not (
                globs.match(*values) or (field == "key" and facts.key in [*map(spell_key, self.key or [])])
            ):
                return False
        return None if unreadable else True

    def _values(self, field: str, facts: Facts) -> Iterable[str] | None:
        app, element = facts.app, facts.element
        match field:
            case "app":
                return app.names if self.effect == "allow" else app.names + app.extra_names
            case "category":
                return app.categories
            case "action":
                return facts.actions
            case "role" | "name" if facts.element_resolved and element is None:
                return None
            # What is drawn on a canvas could be anything, but the canvas itself can be allowed by name.
            case "role" | "name" if facts.element_opaque and self.effect != "allow":
                own = element and (element.role if field == "role" else element.name)
                return [own] if own and self._globs[field].match(own) else None
            case "role" if element and "drawn" in element.states and self.effect != "allow":
                return [element.role] if self._globs[field].match(element.role) else None
            case "role":
                return [element.role] if element else []
            case "name":
                return [element.name, facts.plain_name] if element else []
            case "dialog":
                return facts.dialog_text
            case "url" if facts.url is not None:
                return [facts.url] if facts.url else []
            case "url":
                return None if "WebBrowser" in app.categories else []
        value = getattr(facts, field)
        return [] if value is None else [str(value)]

    @property
    def is_about_elements(self) -> bool:
        return self.role is not None or self.name is not None


class PolicyFile(Config):
    """A file that can only tighten."""

    default: Effect = "allow"
    rules: list[Rule] = Field(default_factory=list)
