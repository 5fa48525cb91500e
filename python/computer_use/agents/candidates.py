"""The steps that the router can offer: seen in the window, allowed by the task, and allowed by policy."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import islice

from pydantic_core import to_json

from computer_use.adapters.native import element_of, search
from computer_use.agents.task import Task
from computer_use.agents.verdicts import Judge, Verdict
from computer_use.protocol.elements import Element
from computer_use.protocol.requests import Click, Find, Type
from computer_use.runtime import pipeline
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.step import Step

MAX_CANDIDATES = 64
_LONGEST_NAME = 80

_CONTROLS = {"button", "link", "checkbox", "radio", "switch", "tab", "combobox", "option"}
_CONTROLS |= {"menuitem", "menuitemcheckbox", "menuitemradio"}
_ITEMS = {"listitem", "treeitem", "row", "cell", "columnheader"}
_PRESSABLE = _CONTROLS | _ITEMS
_FIELDS = {"textbox", "combobox", "spinbutton"}
_OUT_OF_USE = {"disabled", "hidden", "blocked"}
# Chinese and Japanese have no spaces, and a calculator's keys are single signs.
_WORD = re.compile(r"[^\W\d\u2e80-\ud7af]+|\S")


@dataclass(frozen=True)
class Operation:
    element: Element
    request: Click | Type
    description: str


class Candidates:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._clicks = (
            None if task.click is None else [Find(keyword=name, contains=False) for name in task.click]
        )
        self._fields = [(Find(keyword=label, contains=False), text) for label, text in task.fields.items()]
        #: By ref and kind, for as long as the same windows show. The action itself is always judged afresh.
        self._verdicts: dict[tuple[str, str], Verdict] = {}
        self._windows: object = None
        #: By ref: what a field showed once it was filled, which for a password or a long text is not all.
        self._filled: dict[str, str] = {}

    def refuse(self, operation: Operation) -> None:
        self._verdicts[operation.element.id, operation.request.kind] = Verdict("blocked")

    def note_filled(self, operation: Operation, after: Observation) -> None:
        self._filled |= {it.id: it.value for it in after.elements if it.id == operation.element.id}

    def of(self, context: Context, seen: Observation, aim: str) -> list[Operation]:
        """Best first."""
        if self._windows != (windows := [(window.id, window.title) for window in seen.windows]):
            self._verdicts, self._windows = {}, windows
        words = set(_WORD.findall(aim.casefold()))

        def rank(pair: tuple[Element, Click | Type]) -> tuple[bool, float, bool]:
            own = set(_WORD.findall(pair[0].name[:_LONGEST_NAME].casefold()))
            shared = len(own & words)
            return isinstance(pair[1], Click), -shared * shared / (len(own) or 1), pair[0].role in _ITEMS

        wanted = sorted(self._wanted(context, seen), key=rank)
        with ExitStack() as stack:
            judge = cache(lambda: Judge(context, stack.enter_context(Step(context, "policy.check")), seen))
            return [*islice(self._allowed(wanted, judge), MAX_CANDIDATES)]

    def _wanted(self, context: Context, seen: Observation) -> Iterator[tuple[Element, Click | Type]]:
        in_reach = _in_reach(seen)

        def named(query: Find) -> list[Element]:
            found = search(seen.snapshot, query)[0]
            if not found and any(gap.code == "OFFSCREEN" for gap in seen.gaps):
                # The action will scroll it into view.
                there = {"pid": seen.target.pid, "window": seen.target.window_id}
                found = pipeline.find(context, query.model_copy(update=there))[1]
            return [it for it in found if in_reach(it)]

        for query, text in self._fields:
            for field in named(query):
                takes_text = field.role in _FIELDS and "editable" in field.states
                holds_it = field.value == text or self._filled.get(field.id) == field.value
                if takes_text and not holds_it and "readonly" not in field.states:
                    yield field, Type(ref=field.id, text=text, replace=True)
        if self._clicks is None:
            pressable = [it for it in seen.elements if it.name and it.role in _PRESSABLE and in_reach(it)]
        else:
            pressable = [it for query in self._clicks for it in _best(named(query))]
        yield from {it.id: (it, Click(ref=it.id)) for it in pressable}.values()

    def _allowed(
        self, wanted: list[tuple[Element, Click | Type]], judge: Callable[[], Judge]
    ) -> Iterator[Operation]:
        for element, request in wanted:
            if (key := (element.id, request.kind)) not in self._verdicts:
                self._verdicts[key] = judge().verdict(request)
            verdict, was_listed = self._verdicts[key], isinstance(request, Type) or self._clicks is not None
            # What the task names is worth asking a person about.
            if verdict.status == "allowed" or (was_listed and verdict.status == "confirm-required"):
                yield Operation(element, request, _described(element, request, verdict.row))


def _in_reach(seen: Observation) -> Callable[[Element], bool]:
    """Whether an element can take input. With a modal dialog open, only what is in it can."""
    modal = element_of(seen.snapshot.modal())
    inside = {modal.id} if modal else set()
    for element in seen.elements if modal else []:
        if element.parent in inside:
            inside.add(element.id)
    return lambda it: _OUT_OF_USE.isdisjoint(it.states) and (modal is None or it.parent in inside)


def _best(named: list[Element]) -> list[Element]:
    """A button, rather than the heading that reads the same."""
    controls, items = ([it for it in named if it.role in roles] for roles in (_CONTROLS, _ITEMS))
    return controls or items or [it for it in named if it.role in (*_FIELDS, "img")]


def _described(element: Element, request: Click | Type, row: str) -> str:
    """Never with the text to be typed, which may be a password."""
    what = f"{element.role} {_quoted(element.name or element.value)}"
    what += "".join(f" ({state})" for state in element.states if state in ("checked", "selected", "expanded"))
    what += f" beside {_quoted(row)}" if row and row != element.name else ""
    return (
        f"Click {what}" if isinstance(request, Click) else f"Fill {what} with the text that the task gives it"
    )


def _quoted(text: str) -> str:
    return to_json(text[:_LONGEST_NAME]).decode()
