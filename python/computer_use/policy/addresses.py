"""The part of a policy file that is about addresses alone."""

from computer_use.policy.facts import AppFacts
from computer_use.policy.rules import PolicyFile, Rule
from computer_use.protocol.fence import UrlRule, UrlRules
from computer_use.protocol.globs import Globs


def url_rules(file: PolicyFile, app: AppFacts, actions: tuple[str, ...]) -> UrlRules | None:
    """`None` if the file has no `url` rule for the app."""
    own = [rule for rule in file.rules if _is_for(rule, app)]
    if not any(rule.url for rule in own):
        return None
    rules = []
    for rule in own:
        is_narrow = any((rule.window, rule.role, rule.name, rule.key, rule.path))
        holds = not is_narrow and (not rule.action or Globs(rule.action).match(*actions))
        if rule.url and holds:
            rules.append(UrlRule(id=rule.id, effect=rule.effect, globs=rule.url))
        # A page must load for anything to be allowed on it, with a person's approval or without.
        elif rule.effect != "block" and (rule.url or holds):
            rules.append(UrlRule(id=rule.id, effect="allow", globs=rule.url or ["*"]))
    return UrlRules(default=file.default, rules=rules)


def _is_for(rule: Rule, app: AppFacts) -> bool:
    names = app.names if rule.effect == "allow" else app.names + app.extra_names
    return not rule.app or Globs(rule.app).match(*names)
