"""The built-in rules: those that are data, and those that need more than a glob."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from pydantic import Field, field_validator

from computer_use.config_files import Config, Words, read_config
from computer_use.policy.address_bars import AddressBars
from computer_use.policy.facts import NO_APP, AppFacts, Facts
from computer_use.policy.rules import Matcher, PolicyFile, Rule
from computer_use.protocol import urls
from computer_use.protocol.fence import SCHEME_RULE
from computer_use.protocol.globs import Globs

TERMINAL = "blocked.self.terminal"
CONFIG = "blocked.self.config"
AGENT_HOST = "blocked.agent.host"
LAUNCHER = "blocked.launcher"
IRREVERSIBLE = "confirm.irreversible"

_LONGEST_LABEL = 40
# Scripts, ELF and Mach-O.
_PROGRAM_HEADERS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class BuiltinRule(Rule):
    #: Launcher categories, so that apps that are not listed by name are covered too.
    category: Matcher | None = None
    #: Where it applies, if not everywhere.
    systems: Words | None = Field(None, exclude=True)
    #: Any of the texts of the dialog that the element is in.
    dialog: Matcher | None = None
    operation: Matcher | None = None
    #: Names that it leaves alone, although `name` matches them.
    unless: Matcher | None = Field(None, exclude=True)

    def could_apply(self, facts: Facts, *fields: str) -> bool:
        """Going by these fields alone."""
        own = ((field, self._globs[field]) for field in fields if field in self._globs)
        return all(globs.match(*self._values(field, facts) or ()) for field, globs in own)

    def applies(self, facts: Facts) -> bool:
        return (
            self.matches(facts, str) is True
            and not (self.effect == "confirm" and _is_prose(facts))
            and not (self.unless and Globs(self.unless).match(facts.plain_name))
        )


class Shield(Config):
    """A part of a window whose content is withheld and which takes no input."""

    rule: str
    roles: Words = Field(default_factory=list)
    names: Words = Field(default_factory=list)
    urls: Words = Field(default_factory=list)
    #: Only in apps that are running a terminal.
    if_hosting_terminal: bool = Field(False, exclude=True)


class Builtins(Config):
    reasons: dict[str, str]
    rules: list[BuiltinRule]
    shields: list[Shield]
    #: Desktop shells, docks and taskbars.
    shells: Words
    #: Files that run, or install something, when opened.
    runnable: Words
    #: What file managers call such files in their Type column.
    runnable_kinds: Words
    address_bars: AddressBars
    #: Agents that run in a terminal, and the variables that agents set for their commands.
    agent_programs: Words
    agent_variables: Words

    @cached_property
    def _shells(self) -> Globs:
        return Globs(self.shells)

    def is_shell(self, names: tuple[str, ...]) -> bool:
        return self._shells.match(*names)

    def broken_by(
        self, facts: Facts, caller: frozenset[int], own_files: list[str], system: str
    ) -> Iterator[str]:
        """The ids of the rules that this breaks."""
        app = facts.app
        yield from (rule.id for rule in _rules_for(app, facts.actions, system) if rule.applies(facts))
        if facts.key == "shift+delete" and _deletes_items(facts):
            yield IRREVERSIBLE
        if "FileManager" in app.categories and Globs([*self.runnable, *self.runnable_kinds]).match(
            *facts.opened
        ):
            yield LAUNCHER
        if facts.web_only and facts.url and not urls.is_web(facts.url):
            yield SCHEME_RULE
        if system == "windows" and self.address_bars.could_run_command(facts):
            yield LAUNCHER
        if facts.shielded_by:
            yield facts.shielded_by
        if app.hosts_terminal and (not app.is_known or facts.opaque or _keys_go_anywhere(facts)):
            yield TERMINAL
        if self.is_shell(app.names):
            if facts.action in ("type", "key") or (
                "click" in facts.actions
                and facts.element_resolved
                and not (facts.element and facts.element.name)
            ):
                yield LAUNCHER
            if facts.launches:
                yield from self.broken_by(
                    replace(facts, action="open", app=facts.launches, launches=None), caller, [], system
                )
        # Explorer starts all that a person does, and its folder windows host nothing.
        elif app.pid in caller and not (system == "windows" and Globs(["explorer.exe"]).match(*app.names)):
            yield AGENT_HOST
        if _touches(own_files, facts):
            yield CONFIG
        if facts.action == "open":
            is_edited = facts.app_was_chosen and "TextEditor" in app.categories
            if not (app.is_known or app.pid) or (facts.path and not is_edited and self.would_run(facts.path)):
                yield LAUNCHER

    def would_run(self, path: Path) -> bool:
        if Globs(self.runnable).match(path.name):
            return True
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    return file.read(4).startswith(_PROGRAM_HEADERS)
        return False


def _is_prose(facts: Facts) -> bool:
    """A label may be all that a page or canvas shows of a button, unless it is a sentence or in a row."""
    is_label = facts.element is not None and facts.element.role in ("text", "img", "generic")
    return is_label and (len(facts.plain_name) > _LONGEST_LABEL or facts.in_item)


def _keys_go_anywhere(facts: Facts) -> bool:
    """A terminal pane need not say what it is, so keys go only to elements that do."""
    role = facts.element.role if facts.element else "generic"
    return (
        facts.action in ("type", "key")
        and facts.element_resolved
        and role in ("generic", "group", "canvas", "window")
    )


def _deletes_items(facts: Facts) -> bool:
    """In text, Shift+Delete cuts. Among files and messages it skips the trash."""
    if facts.element is None:
        return facts.element_resolved and not {"FileManager", "Email"}.isdisjoint(facts.app.categories)
    return "editable" not in facts.element.states and facts.element.role not in (
        "textbox",
        "grid",
        "paragraph",
    )


def _touches(own_files: list[str], facts: Facts) -> bool:
    # A path in a document is prose. In a one-line field it may be a file dialog's.
    is_prose = facts.element is not None and "multiline" in facts.element.states
    typed = None if facts.element_to_come or is_prose else facts.text
    texts = [path_key(str(text)) for text in (facts.path, facts.window, typed) if text]
    return any(own in text for text in texts for own in own_files)


def path_key(text: str) -> str:
    """What is left of a path once case and the spelling of its separators are ignored."""
    return re.sub(r"[\\/]+(\.[\\/]+)*", "/", text).casefold()


@cache
def builtins() -> Builtins:
    file = read_config(Path(__file__).with_name("builtin.yaml"), Builtins)
    if file is None:
        raise FileNotFoundError("The built-in rules are missing. Reinstall computer-use-harness.")
    return file


@lru_cache(maxsize=1024)
def _rules_of_app(app: AppFacts, system: str) -> dict[int, BuiltinRule]:
    """Most rules are about other apps, and matching their long lists is much of what a look costs."""
    facts = Facts("observe", app)
    return {
        index: rule
        for index, rule in enumerate(builtins().rules)
        if system in (rule.systems or [system]) and rule.could_apply(facts, "app", "category")
    }


@lru_cache(maxsize=256)
def _rules_of_actions(actions: tuple[str, ...]) -> set[int]:
    facts = Facts(actions[0], NO_APP, also=actions[1:])
    return {index for index, rule in enumerate(builtins().rules) if rule.could_apply(facts, "action")}


def _rules_for(app: AppFacts, actions: tuple[str, ...], system: str) -> list[BuiltinRule]:
    of_actions = _rules_of_actions(actions)
    return [rule for index, rule in _rules_of_app(app, system).items() if index in of_actions]


class Disabled(Config):
    rule: str
    app: Matcher | None = None

    @field_validator("rule")
    @classmethod
    def _is_built_in(cls, rule: str) -> str:
        if rule.lower() not in builtins().reasons:
            raise ValueError(f"{rule} is not one of {', '.join(builtins().reasons)}")
        return rule.lower()


class OwnPolicyFile(PolicyFile):
    """The user's own file, which alone can switch built-in rules off."""

    disable: list[Disabled] = Field(default_factory=list)
