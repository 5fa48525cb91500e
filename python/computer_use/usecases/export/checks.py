"""Checks for an exported case: what was true at the end of the trace and not at its start."""

import mimetypes
import re
from collections.abc import Iterator
from typing import Any

from computer_use.protocol.elements import Element
from computer_use.runtime.replay.marks import Tree
from computer_use.runtime.secrets import MASK
from computer_use.trace.recording import RecordedStep, Recording
from computer_use.usecases.export.aim import address

_MOST_OF_A_KIND = 5
#: A look cuts a longer value short.
_LONGEST_VALUE = 1900
_TEXTS = ("text", "heading", "paragraph", "status", "alert")
_TOGGLES = ("checkbox", "radio", "switch", "button")
_SAVES = re.compile(r"(mod|ctrl|control|cmd)\+s|save", re.IGNORECASE)
#: What reads differently on another day.
_CLOCK = re.compile(r"\d:\d\d|\d{4}-\d\d-\d\d|\d/\d\d?/\d")


def checks_of(recording: Recording, steps: list[RecordedStep]) -> list[dict[str, Any]]:
    checks = [*_saved_files(steps), *_on_screen(recording, steps)]
    if not checks and steps[-1].effect in ("confirmed", "changed"):
        return [{"answer": {"result": {"effect": steps[-1].effect}}}]
    return checks


def _on_screen(recording: Recording, steps: list[RecordedStep]) -> list[dict[str, Any]]:
    stored, target = recording.observations, next((s.target for s in reversed(steps) if s.target), None)
    own = [step for step in steps if target and step.target and step.target.window_id == target.window_id]
    acts = [step for step in own if step.before is not None and step.kind != "wait"]
    if not acts or (own[-1].action or {}).get("operation") in ("close", "minimize"):
        return []
    start = Tree(stored.elements(acts[0].before))
    ends = [step.after for step in own if step.after is not None]
    end = Tree(stored.elements(ends[-1] if ends else None))
    touched = {step.element.id for step in own if step.element}
    shown = [element for element in end.elements if not {"hidden", "offscreen"} & set(element.states)]
    shown.sort(key=lambda element: element.id not in touched)
    changed = [(element, change) for element in shown if (change := _change(element, start))]
    elements = [
        {"element": {name: value for name, value in address(element, end).items() if name != "nth"} | change}
        for element, change in changed[:_MOST_OF_A_KIND]
    ]
    earlier = {element.name for element in start.elements}
    texts = (e.name for e in shown if e.role in _TEXTS and e.name not in earlier and _is_lasting(e.name))
    return elements + [{"text": text} for text in dict.fromkeys(texts) if text.strip()][:_MOST_OF_A_KIND]


def _change(element: Element, start: Tree) -> dict[str, Any]:
    was = start.by_id.get(element.id)
    if not _is_lasting(element.name) or "protected" in element.states:
        return {}
    is_new_value = element.value != (was.value if was else "") and _is_lasting(element.value)
    if is_new_value and element.role in ("textbox", "combobox", "cell", "spinbutton", "slider", "searchbox"):
        return {"value": element.value}
    changed = set(element.states) ^ set(was.states) if was else set()
    if "checked" in changed and element.role in _TOGGLES:
        return {"state": "checked" if "checked" in element.states else "unchecked"}
    return {"state": "selected"} if "selected" in changed & set(element.states) and element.name else {}


def _is_lasting(text: str) -> bool:
    return len(text) <= _LONGEST_VALUE and MASK not in text and not _CLOCK.search(text)


def _saved_files(steps: list[RecordedStep]) -> Iterator[dict[str, Any]]:
    """A text file that was opened, typed in and saved holds what was typed last."""
    opened: dict[int, str] = {}
    typed: dict[int, str] = {}
    saved: dict[str, str] = {}
    for step in steps:
        action, pid = step.action or {}, step.target.pid if step.target else 0
        command = action.get("key") or action.get("keyword") or (action.get("path") or [""])[-1]
        if step.kind == "open":
            opened[pid], typed[pid] = (step.facts or [{}])[0].get("path") or "", ""
        elif step.kind == "type" and step.element and "multiline" in step.element.states:
            typed[pid] = "" if MASK in action.get("text", MASK) else action["text"]
        elif _SAVES.fullmatch(command) and step.kind in ("key", "menu", "click"):
            path, text = opened.get(pid, ""), typed.get(pid, "")
            saved |= {path: text} if (mimetypes.guess_type(path)[0] or "").startswith("text/") else {}
        elif step.kind != "wait":
            typed.pop(pid, None)  # It may have undone the typing.
    yield from ({"file": {"path": path, "contains": text}} for path, text in saved.items() if text.strip())
