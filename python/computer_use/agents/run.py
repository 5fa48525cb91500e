"""What the two loops share: the budget, the ways to be stopped, and the record of each choice."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from computer_use.agents.discretion import Discretion
from computer_use.api import Computer
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime.context import Context
from computer_use.runtime.step import Step
from computer_use.runtime.subjects import LOOK_AGAIN

T = TypeVar("T")

#: A shorter key is a placeholder, and masking it on the screen would hide ordinary words.
_SHORTEST_REAL_KEY = 12
#: No other choice of the model's would fare better.
FATAL = (
    ErrorCode.STOPPED,
    ErrorCode.TRACE_UNWRITABLE,
    ErrorCode.INVALID_CONFIG,
    ErrorCode.PERMISSION_REQUIRED,
    ErrorCode.DESKTOP_UNAVAILABLE,
    ErrorCode.UNEXPECTED_ERROR,
)


@contextmanager
def interrupt_as_stop() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise ComputerUseError(ErrorCode.STOPPED, "The user interrupted the run.") from None


class Run:
    """`limits` are fields of `Context` that confine it."""

    def __init__(
        self,
        computer: Computer | Context,
        command: str,
        task: str,
        key: str,
        max_decisions: int,
        seconds: float = math.inf,
        **limits: Any,
    ) -> None:
        context = computer._context() if isinstance(computer, Computer) else computer
        if len(key) >= _SHORTEST_REAL_KEY:
            context.adapter.keep_secret(key, in_names=True)
            environ = {name: value for name, value in context.caller.environ.items() if key not in value}
            limits["caller"] = replace(context.caller, environ=environ)
        self._context, self._command = replace(context, **limits), command
        self.adapter, self.trace_id = context.adapter, context.session.trace.id
        self.discretion = Discretion(key, context.adapter.masked, task)
        self._max_decisions, self._seconds, self._started = max_decisions, seconds, time.monotonic()
        self.decisions = 0
        #: Spent waiting for models.
        self.model_seconds = 0.0

    def context(self) -> Context:
        """Under the policy files as they are now."""
        return replace(self._context)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def require_time(self) -> None:
        self.adapter.require_not_stopped()
        if self.elapsed >= self._seconds:
            raise ComputerUseError(
                ErrorCode.BUDGET_EXCEEDED, f"The task was not done in {self._seconds:g} s."
            )

    def require_budget(self) -> None:
        self.require_time()
        if self.decisions >= self._max_decisions:
            message = f"The task was not done after the most turns allowed, {self._max_decisions}."
            raise ComputerUseError(ErrorCode.BUDGET_EXCEEDED, message)

    @contextmanager
    def deciding(self, *, counts: bool = True) -> Iterator[Callable[[dict[str, Any]], None]]:
        """One step of the trace, and the way to put the model's choices in it."""
        self.decisions += counts
        with Step(self._context, "agent.decision") as step, self._discreet(), interrupt_as_stop():
            yield step.record_choice

    def consult(self, ask: Callable[[], T], who: str = "model") -> T:
        """Waits for a model, but not past a stop or the end of the budget."""
        answer: Future[T] = Future()

        def work() -> None:
            try:
                answer.set_result(ask())
            except (ComputerUseError, KeyboardInterrupt) as error:
                answer.set_exception(error)
            except BaseException as error:
                problem = f"The {who} failed with {type(error).__name__}: {error}"
                answer.set_exception(ComputerUseError(ErrorCode.MODEL_FAILED, problem))

        started = time.monotonic()
        threading.Thread(target=work, daemon=True).start()
        try:
            while not wait([answer], LOOK_AGAIN).done:
                self.require_time()
        finally:
            self.model_seconds += time.monotonic() - started
        return answer.result()

    def end(self, error: ComputerUseError | None) -> None:
        """The trace's last step says how the run ended."""
        with suppress(ComputerUseError), Step(self._context, self._command):
            if error:
                raise ComputerUseError(error.code, self.discretion.for_trace(error.message))

    @contextmanager
    def _discreet(self) -> Iterator[None]:
        try:
            yield
        except ComputerUseError as error:
            error.message = self.discretion.for_trace(error.message)
            raise
