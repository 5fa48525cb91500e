"""Turns a trace into a case."""

import re
from pathlib import Path
from typing import Any

import yaml

from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import REQUESTS, Targeted
from computer_use.protocol.steps import TARGET_FIELDS
from computer_use.runtime.replay.marks import Tree
from computer_use.runtime.replay.planning import actions_between, masked_field, secret_name
from computer_use.runtime.secrets import MASK, PREFIX
from computer_use.trace.recording import RecordedStep, Recording
from computer_use.trace.verification import verify
from computer_use.usecases import placeholders
from computer_use.usecases.catalog import Catalog
from computer_use.usecases.export.aim import in_words
from computer_use.usecases.export.checks import checks_of
from computer_use.usecases.own_apps import TIDYING
from computer_use.usecases.workspace import PREFIX as WORKSPACE

_NAMING = ("keyword", "within", "option", "to_keyword")
_FORMER_TMP = re.compile(rf"^.*/{WORKSPACE}\w+/files(?=/|$)")
_FORMER_SERVER = re.compile(r"^http://127\.0\.0\.1:\d+/[0-9a-f]{16}(?=/|$)")


def export(
    path: Path, *, case_id: str | None = None, first: int | None = None, last: int | None = None
) -> str:
    """The YAML of a file that holds the one case."""
    recording = verify(path)[1]
    recorded = _wanted(recording, first, last)
    target = next((step.target for step in reversed(recorded) if step.target), None)
    app = target.app if target else None
    case: dict[str, Any] = {
        "id": case_id or path.stem,
        "title": f"Recorded in {app}" if app else "Recorded",
        "target": {"app": app} if app else None,
        "requires": {"platform": (recorded[0].desktop or "").removesuffix("-sim")},
        "steps": _Steps(recording, recorded, app).all(),
        "success": _portable(checks_of(recording, recorded)),
    }
    names = {name.removeprefix("secret:") for name in placeholders.names_in(case) if "secret:" in name}
    secrets = ", ".join(sorted(PREFIX + name for name in {*names, *filter(None, map(secret_name, recorded))}))
    notes = (
        [f"# The trace does not hold all that was typed. Set {ascii(secrets)[1:-1]}.\n"] if secrets else []
    )
    notes += [] if case["success"] else ["# The trace shows no change. Add a check under `success`.\n"]
    kept = {field: value for field, value in case.items() if value is not None}
    text = "".join(notes) + yaml.dump([kept], Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
    Catalog.parse(Path("the exported case"), text.encode())
    return text


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only double quotes carry every line break and control character unchanged.
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if data.isprintable() else '"')

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        is_flat = not any(isinstance(value, dict) for value in data.values()) and "id" not in data
        return self.represent_mapping("tag:yaml.org,2002:map", data, is_flat and len(data) != 1)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(dict, _Dumper.represent_dict)


def _wanted(recording: Recording, first: int | None, last: int | None) -> list[RecordedStep]:
    steps = actions_between(recording, first, last)
    steps = [step for step in steps if (step.action or {}).get("description") != TIDYING]
    if not steps:
        raise _invalid("There is no action to export: looks and refused steps are left out.")
    for step in steps:
        if step.status != "passed" or step.kind not in REQUESTS or step.desktop != steps[0].desktop:
            why = (
                "did not pass, and may have sent input"
                if step.status != "passed"
                else "cannot go with the rest"
            )
            raise _invalid(f"Step {step.number} ({step.kind}) {why}. Leave it out with --from or --to.")
    return steps


def _invalid(message: str) -> ComputerUseError:
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message)


def _portable(data: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """What was in the folder of a case that has ended is in that of the new one."""
    items: list[dict[str, Any]] = placeholders.escaped(data)
    for fields in (fields for item in items for fields in item.values() if isinstance(fields, dict)):
        for name in fields.keys() & {"path", "text", "url"}:
            if isinstance(fields[name], str):
                fields[name] = _FORMER_SERVER.sub("${server}", _FORMER_TMP.sub("${tmp}", fields[name]))
    return items


def _kind_of(step: RecordedStep, fields: dict[str, Any]) -> str:
    """A click on a box would do the opposite from the other state, so it becomes what it achieved."""
    box = step.element
    if step.kind != "click" or box is None or box.role not in ("checkbox", "switch"):
        return step.kind
    if step.effect != "confirmed" or fields.keys() & {"count", "modifiers"} or "mixed" in box.states:
        return step.kind
    return "uncheck" if "checked" in box.states else "check"


class _Steps:
    def __init__(self, recording: Recording, recorded: list[RecordedStep], app: str | None) -> None:
        self._stored, self._recorded, self._app = recording.observations, recorded, app
        self._dialogs: set[tuple[str, str]] = set()
        self._placed: set[int] = set()
        self._windows: dict[int, int] = {}

    def all(self) -> list[dict[str, Any]]:
        steps: list[dict[str, Any]] = []
        for step in self._recorded:
            try:
                steps += _portable(self._of(step))
            except ComputerUseError as error:
                raise ComputerUseError(
                    error.code, f"Step {step.number} ({step.kind}): {error.message}"
                ) from None
            fields, field = next(iter(steps[-1].values())), masked_field(step)
            if step.kind == "type" and (name := secret_name(step)):
                fields.pop("text", None)
                fields["secret"] = name
            elif field:
                fields[field] = f"${{secret:{secret_name(step)}}}"
            for field in (field for field in _NAMING if MASK in fields.get(field, "")):
                fields[field] = f"${{secret:STEP_{step.number}_{field.upper()}}}"
        return steps

    def _of(self, step: RecordedStep) -> list[dict[str, Any]]:
        model = REQUESTS[step.kind]
        names = {field.alias: name for name, field in model.model_fields.items()}
        fields = {names[key]: value for key, value in (step.action or {}).items() if key in names}
        fields = {
            name: v for name, v in fields.items() if name not in ("expect", "description") or MASK not in v
        }
        if step.kind == "open" and step.target and "url" not in fields:
            self._windows[step.target.pid] = step.target.window_id
            judged = (step.facts or [{}])[0].get("path")
            return [{"open": fields | {"app": step.target.app} | ({"path": judged} if judged else {})}]
        if not issubclass(model, Targeted):
            return [{step.kind: fields}]
        where, tree = self._where(step, fields), Tree(self._stored.elements(step.before))
        fields = in_words(step, fields, tree, self._stored)
        fields = {name: value for name, value in fields.items() if name not in TARGET_FIELDS}
        before = self._await_dialogs(tree) if step.before is not None else []
        before += self._place_window(step) if fields.keys() & {"x", "to_x"} and step.kind != "window" else []
        return [{kind: where | own} for kind, own in [*before, (_kind_of(step, fields), fields)]]

    def _where(self, step: RecordedStep, fields: dict[str, Any]) -> dict[str, Any]:
        target, title = step.target, fields.get("window_title")
        if target is None:
            return {name: fields[name] for name in ("app", "window_title") if name in fields}
        is_other = self._windows.setdefault(target.pid, target.window_id) != target.window_id
        if is_other:
            title, self._windows[target.pid] = title or target.window_title, target.window_id
        if title:
            return {"app": target.app, "window_title": title}
        return {} if target.app == self._app else {"app": target.app}

    def _await_dialogs(self, tree: Tree) -> list[tuple[str, dict[str, Any]]]:
        """An action is refused while there is a dialog that its caller has not seen."""
        names, earlier = tree.dialogs(), self._dialogs
        self._dialogs = {(e.role, e.name) for e in tree.elements if "modal" in e.states and e.name in names}
        return [
            ("wait", {"role": role} | ({"keyword": name} if name.strip() else {}))
            for role, name in sorted(self._dialogs - earlier)
        ]

    def _place_window(self, step: RecordedStep) -> list[tuple[str, dict[str, Any]]]:
        """A point means the same only with the window as it was."""
        windows = self._stored.windows(step.before)
        if not windows or windows[0].id in self._placed:
            return []
        self._placed.add(windows[0].id)
        bounds = windows[0].bounds
        return [
            ("window", {"operation": "resize", "width": bounds.width, "height": bounds.height}),
            ("window", {"operation": "move", "x": bounds.x, "y": bounds.y}),
        ]
