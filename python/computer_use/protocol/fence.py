"""What policy says of addresses alone, as data, so that a browser can apply it to each request."""

from functools import lru_cache
from typing import Literal

from pydantic import Field

from computer_use.protocol import urls
from computer_use.protocol.base import Model

SCHEME_RULE = "blocked.url.scheme"
Effect = Literal["allow", "confirm", "block"]


class UrlRule(Model):
    id: str
    effect: Effect
    globs: list[str]


class UrlRules(Model):
    """Those of one policy file."""

    default: Effect
    rules: list[UrlRule]

    def judge(self, url: str) -> list[tuple[Effect, str]]:
        found = [
            (rule.effect, rule.id)
            for rule in self.rules
            if any(urls.matches(glob, url, forbids=rule.effect != "allow") for glob in rule.globs)
        ]
        return found or [(self.default, "default")]


class Fence(Model):
    files: list[UrlRules] = Field(default_factory=list)
    web_only: bool = False
    #: The rules whose confirmation a person has given.
    approved: list[str] = Field(default_factory=list)

    def objection(self, url: str) -> tuple[Effect, str] | None:
        """The strictest effect, `block` or `confirm`, and its rule."""
        if urls.is_blank(url):
            return None
        if self.web_only and not urls.is_web(url):
            return "block", SCHEME_RULE
        found = [verdict for file in self.files for verdict in file.judge(url)]
        doubts = (one for one in found if one[0] == "confirm" and one[1] not in self.approved)
        return next((one for one in found if one[0] == "block"), None) or next(doubts, None)


@lru_cache(maxsize=32)
def _parsed(fence: str) -> Fence:
    return Fence.model_validate_json(fence)


def withholding_rule(fence: str, url: str) -> str | None:
    """For the core, of each document that it reads. One that has no address is a part of its page."""
    objection = _parsed(fence).objection(url) if url and urls.scheme_of(url) != "data" else None
    return objection and objection[1]
