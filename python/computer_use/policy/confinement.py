"""Keeps a caller to some apps or sites, whatever the policy files allow."""

from collections.abc import Callable
from dataclasses import dataclass

from computer_use.policy.facts import AppFacts, Facts
from computer_use.protocol import urls
from computer_use.protocol.fence import UrlRule, UrlRules
from computer_use.protocol.results import Decision

RULE = "blocked.confined"


@dataclass(frozen=True)
class Confinement:
    #: As `--app` takes them. With none, nothing is refused.
    apps: tuple[str, ...]
    #: Gives the form in which names are compared.
    name_key: Callable[[str], str]
    #: As a `url` rule takes them. With none, no page is refused.
    origins: tuple[str, ...] = ()

    @property
    def url_rules(self) -> list[UrlRules]:
        allowed = UrlRule(id=RULE, effect="allow", globs=list(self.origins))
        return [UrlRules(default="block", rules=[allowed])] if self.origins else []

    def admits(self, app: AppFacts) -> bool:
        if not self.apps:
            return True
        # The clipboard's owner has an empty name, which nothing may match.
        wanted = set(filter(None, map(self.name_key, self.apps)))
        return not wanted.isdisjoint(map(self.name_key, app.names + app.extra_names))

    def refusal(self, facts: Facts) -> Decision | None:
        if self.origins and not self._admits_page(facts):
            reason = f"Only pages of {', '.join(self.origins)} may be used."
            return Decision(status="blocked", rule_id=RULE, reason=reason)
        # The screen is no app. Each window in a picture of it is judged, and blanked.
        is_screen = facts.action == "screenshot" and facts.incidental and facts.app.pid is None
        if is_screen or all(self.admits(app) for app in (facts.app, facts.launches) if app):
            return None
        reason = f"Only {', '.join(map(repr, self.apps))} may be used."
        return Decision(status="blocked", rule_id=RULE, reason=reason)

    def _admits_page(self, facts: Facts) -> bool:
        if facts.url is None:
            return facts.app.pid is None or "WebBrowser" not in facts.app.categories
        if not facts.url or urls.is_blank(facts.url):
            return True
        return any(urls.matches(origin, facts.url, forbids=False) for origin in self.origins)


UNCONFINED = Confinement((), str)
