"""`text`: what a window or one element shows."""

import re
from collections.abc import Iterable

from computer_use.adapters import Subject
from computer_use.adapters.boundary import query_of
from computer_use.adapters.native import element_of
from computer_use.protocol.elements import Gap
from computer_use.protocol.requests import Text
from computer_use.runtime import targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene, require_whole
from computer_use.runtime.step import COMMAND, Step

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f]")


def text(context: Context, request: Text) -> tuple[Step, str]:
    with Step(context, COMMAND, request) as step:
        scene = Scene(context, step, request, targets.resolve(context, request))
        seen = step.after = step.store(scene.loaded())
        subject = _subject(scene, request, seen)
        whole = with_whole_values(scene, seen)
        words = (seen.snapshot if subject is None else subject).text(whole.snapshot if whole else None)
        gaps = seen.gaps
        if whole is not None:
            gaps = [gap for gap in gaps if gap.code != "VALUE_CUT"]
            gaps += [gap for gap in whole.gaps if gap.code == "VALUE_CUT"]
        step.element = subject and element_of(subject)
        scene.show(seen, whole=False)
        step.details = lambda: {"visibleText": words, "gaps": [gap.as_json() for gap in gaps]}
        step.text = lambda: "\n".join([*map(_behind_a_bar, words.split("\n")), *gap_lines(gaps)])
        return step, words


def with_whole_values(scene: Scene, seen: Observation) -> Observation | None:
    """A second look, if the first has cut a value short."""
    if not any(gap.code == "VALUE_CUT" for gap in seen.gaps):
        return None
    return require_whole(scene.look(scene.view.observe(offscreen=True)))


def gap_lines(gaps: Iterable[Gap]) -> list[str]:
    return [f"gap {gap.code}: {gap.message}" for gap in gaps]


def plain(words: str) -> str:
    return " ".join(words.casefold().split())


def escaped(words: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], words)


def _subject(scene: Scene, request: Text, seen: Observation) -> Subject | None:
    if request.ref is None and not request.has_query:
        return None
    snapshot = require_whole(seen).snapshot
    if request.ref is not None:
        return scene.view.resolve(snapshot, request.ref)
    return scene.view.choose(snapshot, query_of(request), "key")  # As for a key, a field outranks its label.


def _behind_a_bar(line: str) -> str:
    """So that text from the screen cannot pass for a line of ours."""
    return f"| {escaped(line)}"
