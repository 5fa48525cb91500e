"""Finds out whether a success check holds, by a fresh look or by reading the file."""

import codecs
import os
import re
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from computer_use.adapters.native import search
from computer_use.policy import NO_APP, Facts
from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Observe
from computer_use.runtime import targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.reading import plain, with_whole_values
from computer_use.runtime.scene import Scene
from computer_use.runtime.step import COMMAND, Step
from computer_use.runtime.subjects import LOOK_AGAIN
from computer_use.runtime.success import ElementCheck, FileCheck, SuccessCheck
from computer_use.runtime.waiting import PROVES_NO_ABSENCE

__all__ = ["CheckOutcome", "SuccessCheck", "evaluate", "shows"]

DEFAULT_WAIT = 5.0
MAX_FILE_BYTES = 64_000_000

_NOTHING_TO_READ = (
    *(ErrorCode.TARGET_NOT_FOUND, ErrorCode.AMBIGUOUS_TARGET, ErrorCode.APP_EXITED),
    *(ErrorCode.APP_UNRESPONSIVE, ErrorCode.TIMEOUT),
)
_OPPOSITES = {"enabled": "disabled", "unchecked": "checked", "unselected": "selected"}
_LONGEST_QUOTE = 300


class CheckOutcome(NamedTuple):
    passed: bool
    #: What was found.
    detail: str


def evaluate(
    context: Context,
    check: SuccessCheck,
    target: Observe,
    *,
    error_code: str | None = None,
    wait: float = DEFAULT_WAIT,
    own_folder: Path | None = None,
) -> CheckOutcome:
    """Tries for up to `wait` seconds. A window that cannot be read fails the check, and a refusal is raised.

    `error_code` is what the work ended with. Only a file in `own_folder` is ever quoted.
    """
    if check.error is not None:
        ending = f"It ended with {error_code}." if error_code else "There was no error."
        return CheckOutcome(error_code == check.error, ending)
    if check.file is not None:
        return _of_file(context, check.file, wait, own_folder)
    return _of_window(context, check, target, wait)


def _keep_trying(context: Context, attempt: Callable[[], CheckOutcome], wait: float) -> CheckOutcome:
    end = time.monotonic() + wait
    while True:
        context.adapter.require_not_stopped()
        events, outcome = context.adapter.activity(0), attempt()
        if outcome.passed or (left := end - time.monotonic()) <= 0:
            return outcome
        context.adapter.activity(0, events, min(left, LOOK_AGAIN))


def _of_window(context: Context, check: SuccessCheck, target: Observe, wait: float) -> CheckOutcome:
    request = target.model_copy(update={"fresh": True, "description": "success check"})
    with Step(context, COMMAND, request) as step:
        scene: Scene | None = None

        def attempt() -> CheckOutcome:
            nonlocal scene
            try:
                resolved = targets.resolve(context, request)
                if scene is None or scene.target != resolved.target(with_title=True):
                    scene = Scene(context, step, request, resolved)
                seen = step.after = scene.look(scene.view.observe(fresh=True))
                return shows(check, seen, with_whole_values(scene, seen))
            except ComputerUseError as error:
                if error.code not in _NOTHING_TO_READ:
                    raise
                return CheckOutcome(False, error.message)

        outcome = _keep_trying(context, attempt, wait)
        if step.after is not None:
            step.store(step.after)
        return outcome


def shows(check: SuccessCheck, seen: Observation, whole: Observation | None = None) -> CheckOutcome:
    """For a text or element check. `whole` has the values that `seen` has cut short."""
    if check.element is not None:
        return _element_shows(check.element, seen, whole)
    return _text_shows(check.text or "", seen.snapshot.text(whole.snapshot if whole else None))


def _text_shows(wanted: str, shown: str) -> CheckOutcome:
    """A number is never cut: "Count: 1" is not in "Count: 12", nor in "Count: 1.5"."""
    words = plain(_composed(wanted))
    before = r"(?<!\d)(?<!\d[.,])" if words[:1].isdigit() else ""
    after = r"(?![.,]?\d)" if words[-1:].isdigit() else ""
    if words and re.search(before + re.escape(words) + after, plain(_composed(shown))):
        return CheckOutcome(True, "It shows.")
    return CheckOutcome(False, f"It does not show. The window reads {_quoted(shown)}.")


def _element_shows(check: ElementCheck, seen: Observation, whole: Observation | None) -> CheckOutcome:
    values = {element.id: element.value for element in whole.elements} if whole else {}
    named = [
        element.model_copy(update={"value": values.get(element.id, element.value)})
        for element in search(seen.snapshot, check.query)[0]
    ]
    fitting = [element for element in named if _fits(check, element)]
    if not fitting and (gap := next((gap for gap in seen.gaps if gap.code in PROVES_NO_ABSENCE), None)):
        return CheckOutcome(False, gap.message)
    listed = "; ".join(map(_described, (fitting or named)[:3]))
    return CheckOutcome(
        bool(fitting) != check.gone, f"Found {listed}." if named else "No such element shows."
    )


def _fits(check: ElementCheck, element: Element) -> bool:
    return (check.value is None or _composed(check.value) == _composed(element.value)) and all(
        _OPPOSITES[state] not in element.states if state in _OPPOSITES else state in element.states
        for state in check.state
    )


def _described(element: Element) -> str:
    value = f" holding {_quoted(element.value)}" if element.value else ""
    states = f" ({', '.join(element.states)})" if element.states else ""
    return f"{element.role} {_quoted(element.name)}{value}{states}"


def _of_file(context: Context, check: FileCheck, wait: float, own_folder: Path | None) -> CheckOutcome:
    named = context.caller.cwd / os.path.expanduser(check.path)  # noqa: PTH111 (it must not raise)
    with Step(context, "check.file") as step:
        judged: Path | None = None

        def attempt() -> CheckOutcome:
            nonlocal judged
            # A link may be made while we wait.
            if (path := Path(os.path.realpath(named))) != judged:
                facts = Facts("text", NO_APP, path=path, also=("open",), incidental=True)
                step.require(context.policy.decide(facts))
                judged = path
            may_quote = own_folder is not None and path.is_relative_to(own_folder)
            return _file_holds(check, path, may_quote, context.adapter.masked)

        return _keep_trying(context, attempt, wait)


def _file_holds(check: FileCheck, path: Path, may_quote: bool, masked: Callable[[str], str]) -> CheckOutcome:
    try:
        if not path.exists():
            return CheckOutcome(not check.exists, f"There is no {path}.")
        if (check.contains, check.equals) == (None, None):
            return CheckOutcome(check.exists, f"{path} exists.")
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            return CheckOutcome(False, f"{path} is not a file of at most {MAX_FILE_BYTES} bytes.")
        content = path.read_bytes()
    except OSError as error:
        return CheckOutcome(False, f"{path} cannot be read: {error.strerror}.")
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    text = _composed(text)
    # Editors differ on whether they end the last line.
    is_equal = check.equals is None or text.removesuffix("\n") == _composed(check.equals).removesuffix("\n")
    holds = _quoted(masked(text)) if may_quote else f"{len(content)} bytes"
    return CheckOutcome(is_equal and _composed(check.contains or "") in text, f"{path} holds {holds}.")


def _composed(text: str) -> str:
    """Without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n")


def _quoted(text: str) -> str:
    return repr(text[:_LONGEST_QUOTE]) + "…" * (len(text) > _LONGEST_QUOTE)
