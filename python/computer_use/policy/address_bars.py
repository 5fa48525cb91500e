"""On Windows the address bar of Explorer, and of every file dialog, runs what is typed in it."""

import re
from pathlib import Path

from computer_use.config_files import Config, Words
from computer_use.policy.facts import Facts
from computer_use.protocol.globs import Globs

_HARMLESS_KEYS = ("escape", "tab", "shift+tab", "ctrl+a", "ctrl+c", "ctrl+l", "alt+d", "ctrl+w", "alt+f4")
_FIELDS = ("textbox", "combobox")


class AddressBars(Config):
    #: In these every field is one, but for those that are known not to be: names depend on the language.
    apps: Words
    other_fields: Words
    #: Elsewhere it takes a field with one of these names, in a window with one of these titles.
    names: Words
    dialogs: Words

    def could_run_command(self, facts: Facts) -> bool:
        """Going to a folder is all that is allowed there."""
        if facts.action not in ("type", "key", "select") or not facts.element_resolved:
            return False
        in_explorer = Globs(self.apps).match(*facts.app.names)
        if in_explorer and "\t" in (facts.text or ""):
            return True  # The rest would go to whatever has the focus next.
        if not self._is_one(facts, in_explorer) or facts.key in _HARMLESS_KEYS:
            return False
        held = "" if facts.element is None or facts.replaces else facts.element.value
        if facts.action == "type":
            typed = (facts.text or "").removesuffix("\n")
            return not all(map(_is_folder, [typed, held] if held else [typed]))
        return not (facts.key == "enter" and _is_folder(held))

    def _is_one(self, facts: Facts, in_explorer: bool) -> bool:
        element = facts.element
        if element is None:
            return in_explorer
        if element.role not in _FIELDS:
            return False
        if in_explorer:
            return not (facts.in_item or Globs(self.other_fields).match(element.name))
        title = facts.dialog or facts.window or ""
        return Globs(self.names).match(element.name) and Globs(self.dialogs).match(title)


def _is_folder(text: str) -> bool:
    # Merely asking about a network path would send the user's credentials to its host.
    if re.match(r"[\\/]{2}", text) or re.search(r'[%"\x00-\x1f]', text):
        return False
    try:
        return Path(text).is_absolute() and Path(text).is_dir()
    except OSError:
        return False
