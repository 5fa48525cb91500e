from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field, SkipValidation

from computer_use import places
from computer_use.config_files import invalid_at, read_config
from computer_use.policy.addresses import url_rules
from computer_use.policy.builtin import OwnPolicyFile, builtins, path_key
from computer_use.policy.confinement import UNCONFINED, Confinement
from computer_use.policy.facts import AppFacts, Facts
from computer_use.policy.rules import PolicyFile, Rule
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.fence import SCHEME_RULE, Fence
from computer_use.protocol.globs import Globs
from computer_use.protocol.results import STRICTNESS, Decision

_STATUS: dict[str, Any] = dict(zip(["allow", "confirm", "block"], STRICTNESS, strict=True))
_FOLDERS = ("LOCALAPPDATA", "APPDATA", "USERPROFILE", "HOMEPATH", "COMPUTER_USE_HOME")
_ALLOWED = Decision(status="allowed", rule_id="default", reason="No rule forbids it.")
_WITHHELD = "It is in a frame whose address the rule does not allow."


class Ruling(Decision):
    """A decision with what it was made on."""

    facts: SkipValidation[tuple[Facts, ...]] = Field((), exclude=True, repr=False)
    #: Those of the facts that are not allowed.
    objections: SkipValidation[tuple[Facts, ...]] = Field((), exclude=True, repr=False)


class Policy:
    """The rules that hold for one caller, from the files as they are now."""

    def __init__(
        self,
        caller: Caller,
        given: Path | None,
        system: str,
        spell_key: Callable[[str], str],
        own_file: Path | None = None,
        confinement: Confinement = UNCONFINED,
    ) -> None:
        """`own_file` is tried in place of the user's own. Nothing is ever done under it."""
        self._caller, self._system, self._spell_key = caller, system, spell_key
        self.confinement = confinement
        config, state = (
            Path(places.config_folder(caller.environ)),
            caller.cwd / places.state_folder(caller.environ),
        )
        own_file = own_file or config / "policy.yaml"
        own = read_config(own_file, OwnPolicyFile)
        self.disabled = own.disable if own else []
        local = caller.cwd / ".computer-use" / "policy.yaml"
        files = [(own_file, own), (local, read_config(local, PolicyFile))]
        protected = [config, state / "traces", state / "sessions", state / "approvals"]
        if given is not None:
            protected.append(caller.cwd / given)
            files.append((caller.cwd / given, read_config(caller.cwd / given, PolicyFile)))
            if files[-1][1] is None:
                raise ComputerUseError(ErrorCode.INVALID_CONFIG, f"There is no policy file {given}.")
        self.files = [(path, file) for path, file in files if file is not None]
        names = [("~", places.home(caller.environ))]
        if system == "windows":
            names += [(f"%{name}%", caller.environ[name]) for name in _FOLDERS if caller.environ.get(name)]
            # A file dialog takes these too, and the folder for roaming data is beside ours.
            names += [(name, str(config.parent)) for name in ("shell:Local AppData", "%APPDATA%/../Local")]
        self._own_files = _spellings(tuple(protected), tuple(names))

    def check_words(self, role_name: Callable[[str], str]) -> None:
        """A rule with a misspelt role or key would never match, and nothing would say so."""
        for path, file in self.files:
            for index, rule in enumerate(file.rules):
                for field, spell in (("role", role_name), ("key", self._spell_key)):
                    for word in (word for word in getattr(rule, field) or () if not {"*", "?"} & set(word)):
                        try:
                            spelled = spell(word)
                        except ComputerUseError as error:
                            raise invalid_at(path, ("rules", index, field), error.message) from None
                        if field == "role" and spelled != word.lower():
                            raise invalid_at(
                                path, ("rules", index, field), f"write the role {word} as {spelled}."
                            )

    def decide(self, *facts: Facts) -> Ruling:
        """The strictest of what the built-in rules and each file say of any of an action's effects."""
        decisions = [self._decide_one(one) for one in facts]
        worst = max(decisions, key=_rank)
        objections = tuple(
            one for one, decision in zip(facts, decisions, strict=True) if decision.status != "allowed"
        )
        return Ruling(
            status=worst.status,
            rule_id=worst.rule_id,
            reason=worst.reason,
            facts=facts,
            objections=objections,
        )

    def _decide_one(self, facts: Facts) -> Decision:
        if refusal := self.confinement.refusal(facts):
            return refusal
        # The built-in rules would otherwise ask about every chord in an app that does not tell its shortcuts.
        decisions = [] if facts.likelihood == "possible" else [*self._built_in(facts)]
        if facts.likelihood == "suspected":
            decisions = [decision for decision in decisions if decision.status != "blocked"]
        decisions += (self._from_file(file, facts) for _, file in self.files)
        worst = max(decisions, key=_rank, default=_ALLOWED)
        if facts.likelihood == "certain" or worst.status == "allowed" or facts.element is None:
            return worst
        reason = f"The action could press {facts.element.role} {facts.element.name!r}. {worst.reason}"
        # What a person could be asked about is a doubt. A control that is close at hand is not.
        status = "confirm-required" if facts.likelihood != "likely" else worst.status
        return Decision(status=status, rule_id=worst.rule_id, reason=reason)

    @property
    def has_element_rules(self) -> bool:
        return any(rule.is_about_elements for _, file in self.files for rule in file.rules)

    @property
    def has_url_rules(self) -> bool:
        return bool(self.confinement.origins) or any(
            rule.url for _, file in self.files for rule in file.rules
        )

    def fence(self, app: AppFacts, *actions: str, web_only: bool, approved: str | None = None) -> Fence:
        """What the rules say of addresses alone, for any of these actions in this app."""
        return Fence(
            files=[rules for _, file in self.files if (rules := url_rules(file, app, actions))]
            + self.confinement.url_rules,
            web_only=web_only and not self._is_disabled(SCHEME_RULE, app),
            approved=[approved] if approved else [],
        )

    def could_hold(self, rule_id: str, app: AppFacts) -> bool:
        """Whether this rule is still there to match what a trace does not keep."""
        if rule_id in builtins().reasons:
            return not self._is_disabled(rule_id, app)
        return any(rule.id == rule_id and rule.window for _, file in self.files for rule in file.rules)

    def shields(self, app: AppFacts) -> list[dict[str, Any]]:
        """The parts of this app's windows that are withheld."""
        shields = (
            shield for shield in builtins().shields if app.hosts_terminal or not shield.if_hosting_terminal
        )
        return [shield.as_json() for shield in shields if not self._is_disabled(shield.rule, app)]

    def is_shell(self, app: AppFacts) -> bool:
        return builtins().is_shell(app.names)

    def would_run(self, path: Path) -> bool:
        return builtins().would_run(path)

    def _is_disabled(self, rule: str, app: AppFacts) -> bool:
        return any(
            off.rule == rule and (not off.app or Globs(off.app).match(*app.names)) for off in self.disabled
        )

    def _built_in(self, facts: Facts) -> Iterator[Decision]:
        for rule in builtins().broken_by(facts, self._caller.lineage, self._own_files, self._system):
            if not self._is_disabled(rule, facts.app):
                status: Any = "confirm-required" if rule.startswith("confirm.") else "blocked"
                yield Decision(status=status, rule_id=rule, reason=builtins().reasons.get(rule, _WITHHELD))
        if not facts.app.names:
            yield Decision(
                status="blocked", rule_id="blocked.unidentified", reason="The app cannot be identified."
            )
        if facts.app.blocked_in_registry:
            yield Decision(
                status="blocked", rule_id="blocked.registry", reason="apps.yaml marks the app as blocked."
            )

    def _from_file(self, file: PolicyFile, facts: Facts) -> Decision:
        decisions = [decision for rule in file.rules if (decision := self._from_rule(rule, facts))]
        if decisions or file.default == "allow" or facts.incidental:
            return max(decisions, key=_rank, default=_ALLOWED)
        return Decision(
            status=_STATUS[file.default],
            rule_id="default",
            reason=f"No rule allows it, and the default is {file.default}.",
        )

    def _from_rule(self, rule: Rule, facts: Facts) -> Decision | None:
        reason = rule.reason or f"The rule {rule.id} says {rule.effect}."
        if rule.effect != "block" and rule.is_about_elements and facts.element_to_come:
            # It may yet allow the action, so the default must not refuse it before the element is known.
            could = rule.matches(replace(facts, element_resolved=True), self._spelled) is not False
            return _ALLOWED if could else None
        matches = rule.matches(facts, self._spelled)
        if matches is None and rule.effect != "allow":
            reason = f"The rule {rule.id} could apply, and what it tests cannot be read here."
            return Decision(status="confirm-required", rule_id=rule.id, reason=reason)
        return Decision(status=_STATUS[rule.effect], rule_id=rule.id, reason=reason) if matches else None

    def _spelled(self, glob: str) -> str:
        """Lets a rule spell a chord in any way that `key` accepts."""
        try:
            return self._spell_key(glob)
        except ComputerUseError:
            return glob


def _rank(decision: Decision) -> tuple[int, bool]:
    return STRICTNESS.index(decision.status), decision.rule_id != "default"


@lru_cache(maxsize=32)
def _spellings(protected: tuple[Path, ...], names: tuple[tuple[str, str], ...]) -> list[str]:
    """`names` are short for the folders beside them."""
    spellings = {str(form) for path in protected for form in (path, path.resolve())}
    spellings |= {path.replace(folder, name, 1) for path in spellings for name, folder in names}
    return [path_key(path) for path in (*spellings, "/.computer-use/")]
