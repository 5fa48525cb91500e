"""`doctor --self-test`: works the system's calculator by each route, and checks what it then shows."""

import platform
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from computer_use.adapters import VERSION
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Action, Click, Key, Observe, Open, Route, Type
from computer_use.protocol.results import Check, Diagnosis
from computer_use.runtime import doctor, knowledge, opening, pipeline
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.subjects import LOOK_AGAIN

APP = "Calculator"
#: How long the display gets to show a result.
DISPLAY_WAIT = 3.0
#: Windows spells out the names of its calculator's buttons.
_DIGITS = (
    "0123456789",
    ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"),
    "零一二三四五六七八九",
)


def run(context: Context) -> Diagnosis:
    versions = f"computer-use {VERSION}, Python {platform.python_version()}, {platform.platform()}."
    diagnosis = doctor.diagnose(context)
    checks = [Check(name="system", status="passed", detail=versions), *diagnosis.checks]
    if not any(check.status == "failed" for check in checks):
        checks += _drive(context)
    return Diagnosis.of(checks, diagnosis.extras)


def _drive(context: Context) -> Iterator[Check]:
    earlier = {window.pid for window in knowledge.windows(context)}
    try:
        opened = opening.open_app(context, Open.of(app=APP))
    except ComputerUseError as error:
        advice = " On Linux, install GNOME Calculator." if error.code == ErrorCode.TARGET_NOT_FOUND else ""
        yield Check(name="open", status="failed", detail=error.message + advice)
        return
    assert opened.target is not None
    yield Check(name="open", status="passed", detail=opened.text())
    calculator = _Calculator(context, opened.target.pid)
    yield calculator.trial("press", partial(calculator.click_digits, route=None))
    yield calculator.trial("pointer", partial(calculator.click_digits, route="global-hid"))
    yield calculator.trial("keys", partial(calculator.multiply, route=None))
    yield calculator.trial("global", partial(calculator.multiply, route="global-hid"))
    yield calculator.trial("text", calculator.type_digits)
    if calculator.pid not in earlier:
        # If keys do not work, a trial has said so.
        with suppress(ComputerUseError):
            calculator.do(Key, key="alt+f4" if context.adapter.system == "windows" else "mod+q")


@dataclass
class _Calculator:
    context: Context
    pid: int
    _routes: set[str] = field(default_factory=set)

    def do(self, model: type[Action], **fields: Any) -> None:
        sent = pipeline.perform(self.context, model.of(pid=self.pid, **fields)).result().input_backend
        self._routes |= {f"{sent.backend} ({sent.method})"} if sent else set()

    def click_digits(self, a: int, b: int, route: Route | None) -> None:
        buttons = {element.name for element in self._look().elements if element.role == "button"}
        for digit in str(a * b):
            name = next((names[int(digit)] for names in _DIGITS if names[int(digit)] in buttons), digit)
            self.do(Click, keyword=name, role="button", input=route)

    def multiply(self, a: int, b: int, route: Route | None) -> None:
        for key in f"{a}*{b}=":
            self.do(Key, key=key, input=route)

    def type_digits(self, a: int, b: int) -> None:
        self.do(Type, text=str(a * b))

    def trial(self, name: str, enter_product: Callable[[int, int], None]) -> Check:
        try:
            self.do(Key, key="escape")
            self._routes.clear()
            # A result that the calculator's history already shows would prove nothing.
            shown = _numbers(self._look())
            a, b = random.choice([(a, b) for a in range(11, 32) for b in range(11, 32) if a * b not in shown])
            enter_product(a, b)
            seen = self._look_until(a * b)
        except ComputerUseError as error:
            return Check(name=name, status="failed", detail=f"{error.code}: {error.message}")
        routes = ", ".join(sorted(self._routes))
        if a * b in _numbers(seen):
            return Check(name=name, status="passed", detail=f"It shows {a * b} after input by {routes}.")
        detail = f"It should show {a * b} after input by {routes}. It shows:\n{seen.text()}"
        return Check(name=name, status="failed", detail=detail)

    def _look(self) -> Observation:
        return pipeline.observe(self.context, Observe.of(pid=self.pid))[1]

    def _look_until(self, number: int) -> Observation:
        adapter, end = self.context.adapter, time.monotonic() + DISPLAY_WAIT
        while True:
            events, seen = adapter.activity(self.pid), self._look()
            if number in _numbers(seen) or time.monotonic() >= end:
                return seen
            adapter.activity(self.pid, events, LOOK_AGAIN)


def _numbers(seen: Observation) -> set[int]:
    texts = (text for element in seen.elements for text in (element.name, element.value))
    return {int(digits) for text in texts for digits in re.findall(r"\d+", text or "")}
