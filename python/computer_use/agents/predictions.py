"""From a UI-TARS-style reply to the actions that it asks for."""

import re
from dataclasses import dataclass

from computer_use.agents.calls import OPENING, Call, Unreadable, read_call
from computer_use.protocol.errors import ComputerUseError, ErrorCode

MAX_REPLY = 1_000_000
MAX_ACTIONS = 50

Position = tuple[float, float]

#: What each action must be given, then what it may be.
ACTIONS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **dict.fromkeys(("click", "left_double", "right_single", "middle_click", "hover"), (("start_box",), ())),
    "drag": (("start_box", "end_box"), ()),
    **dict.fromkeys(("hotkey", "press", "release"), (("key",), ())),
    "type": (("content",), ("start_box",)),
    "scroll": (("direction",), ("start_box",)),
    "open_app": (("app_name",), ()),
    "wait": ((), ()),
    **dict.fromkeys(("finished", "call_user"), ((), ("content",))),
}
_ACTION_ALIASES = {
    "left_click": "click",
    "left_single": "click",
    "double_click": "left_double",
    "right_click": "right_single",
    "mouse_move": "hover",
    "left_click_drag": "drag",
    "select": "drag",
}
_ARGUMENT_ALIASES = {
    "point": "start_box",
    "start_point": "start_box",
    "end_point": "end_box",
    "text": "content",
    "hotkey": "key",
}

_HEADING = r"(?:(?<![A-Za-z_])Action[ \t]*[:：]|<Output>)\s*+(?:`{1,3}(?:[a-z]*\n)?\s*+)?"
_ANY_HEADING, _NEXT_HEADING = re.compile(_HEADING), re.compile(rf"\s*+{_HEADING}")
_SPACE, _END = re.compile(r"\s*"), re.compile(r"[\s`]*+(?:</Output>\s*+)?\Z")
_LABEL = re.compile(r"(?:^|(?<=[\s>]))(Thought|Reflection|Action_Summary)[:：]")
_WRAPPER = re.compile(r"<\|box_(?:start|end)\|>|</?(?:bbox|point)>|[()\[\],]")
_NUMBER = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]{1,30})?")


@dataclass(frozen=True)
class Prediction:
    #: Never an alias.
    action_type: str
    thought: str
    reflection: str | None
    #: Every argument, under the name that the model gave it.
    action_inputs: dict[str, str]
    #: The same, under the names in `ACTIONS`.
    arguments: dict[str, str]
    #: In the model's own unit.
    start: Position | None
    end: Position | None

    @property
    def text(self) -> str | None:
        return self.arguments.get("content")


def parse_prediction(text: str, *, strict: bool = False) -> list[Prediction]:
    """Raises `INVALID_ACTION_INPUT` unless all of the reply can be read.

    Of several `Action:` headings in a row the last one counts, and an unknown argument is kept.
    With `strict`, both are errors.
    """
    if len(text) > MAX_REPLY:
        raise _malformed(f"it is longer than {MAX_REPLY} characters")
    try:
        prose, groups = _split(text)
    except Unreadable as problem:
        raise _malformed(str(problem)) from None
    if strict and len(groups) > 1:
        raise _malformed("it must have one `Action:`, with a blank line between actions")
    thought, reflection = _reasoning(prose)
    return [_prediction(call, thought, reflection, strict) for call in groups[-1]]


def _split(text: str) -> tuple[str, list[list[Call]]]:
    """The reasoning, and the calls under each heading."""
    if OPENING.match(text, start := len(text) - len(text.lstrip())):
        return "", _read_groups(text, start)
    at, problem = 0, Unreadable("it has no `Action:` with a call after it", 0)
    while heading := _ANY_HEADING.search(text, at):
        at = heading.end()
        if not OPENING.match(text, at):
            continue
        try:
            return text[: heading.start()], _read_groups(text, at)
        except Unreadable as failure:
            # In the middle of a line it may be a thought that quotes an action.
            if text[heading.start() - 1 : heading.start()] in ("", "\n"):
                raise
            at, problem = failure.position, failure
    raise problem


def _read_groups(text: str, at: int) -> list[list[Call]]:
    groups: list[list[Call]] = [[]]
    for _ in range(MAX_ACTIONS):
        if not (opening := OPENING.match(text, at)):
            raise Unreadable("nothing but another action may follow an action", at)
        call, at = read_call(text, opening)
        groups[-1].append(call)
        if _END.match(text, at):
            return groups
        if heading := _NEXT_HEADING.match(text, at):
            groups.append([])
        gap = heading or _SPACE.match(text, at)
        at = gap.end() if gap else at
    raise Unreadable(f"it has more than {MAX_ACTIONS} actions", len(text))


def _reasoning(prose: str) -> tuple[str, str | None]:
    tagged, closed, rest = prose.replace("<Output>", "").partition("</Thought>")
    unlabelled, *labelled = _LABEL.split(rest if closed else tagged)
    parts = {name: part.strip() for name, part in zip(labelled[::2], labelled[1::2], strict=True)}
    thought = tagged.replace("<Thought>", "", 1).strip() if closed else parts.get("Thought")
    both = "\n<Action_Summary>\n".join(filter(None, [thought, parts.get("Action_Summary")]))
    return both or unlabelled.strip(), parts.get("Reflection")


def _prediction(call: Call, thought: str, reflection: str | None, strict: bool) -> Prediction:
    name = _ACTION_ALIASES.get(call.name, call.name)
    if name not in ACTIONS:
        raise _malformed(f"{name} is not one of {', '.join(ACTIONS)}")
    needed, optional = ACTIONS[name]
    arguments = {_ARGUMENT_ALIASES.get(key, key): value for key, value in call.arguments.items()}
    if len(arguments) < len(call.arguments):
        raise _malformed(f"{name} has one argument under two names")
    if missing := [key for key in needed if key not in arguments]:
        raise _malformed(f"{name} needs {missing[0]}")
    if strict and (unknown := [key for key in arguments if key not in needed + optional]):
        raise _malformed(f"{name} takes no {unknown[0]}")
    start, end = (_position(key, arguments.get(key)) for key in ("start_box", "end_box"))
    return Prediction(name, thought, reflection, call.arguments, arguments, start, end)


def _position(key: str, value: str | None) -> Position | None:
    if value is None:
        return None
    words = _WRAPPER.sub(" ", value).split()
    if len(words) not in (2, 4) or not all(map(_NUMBER.fullmatch, words)):
        raise _malformed(f"{key} must be a point, as in (x,y), or a box, as in [x1,y1,x2,y2]")
    left, top, right, bottom = map(float, words[:2] + words[-2:])
    return (left + right) / 2, (top + bottom) / 2


def _malformed(problem: str) -> ComputerUseError:
    message = f"The reply cannot be read: {problem}."
    return ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message, {"delivered": "no"})
