"""The router loop: a small model picks among steps that were observed, and code checks the result."""

from collections.abc import Callable
from typing import Any

from computer_use.agents.candidates import Candidates, Operation
from computer_use.agents.deciders import Choice, Decider, JevDecider, Question
from computer_use.agents.reports import Candidate, Checkpoint, Move, Reason, RouteResult, Stats
from computer_use.agents.run import FATAL, Run, interrupt_as_stop
from computer_use.agents.task import Task
from computer_use.agents.workplace import Workplace
from computer_use.api import Computer
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Type
from computer_use.protocol.requests.base import MAX_NAME
from computer_use.runtime.context import Context
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.observation import Observation

#: Gives the goal of the next stage, or `None` to leave the run handed off.
Planner = Callable[[Checkpoint], str | None]

MIN_CONFIDENCE = 0.65
#: An app may show its answer a moment after the action that asks for it.
LAST_CHANCE = 1.0
#: With the candidates and the history, this stays inside Jev's 32k tokens of state.
_LONGEST_OUTLINE = 10_000
_MOVES_TOLD = 24
#: More input could repeat or compound what may have gone wrong.
_FINAL: tuple[Reason, ...] = ("input_outcome_unknown", "action_not_verified")


class _Handoff(Exception):
    def __init__(self, reason: Reason, why: str) -> None:
        self.reason, self.why = reason, why


def run_router(
    computer: Computer | Context,
    task: Task,
    decider: Decider | None = None,
    *,
    planner: Planner | None = None,
    stage: str | None = None,
    checkpoint: Checkpoint | None = None,
) -> RouteResult:
    """Raises only for what is wrong before the run starts. The default decider is Jev."""
    decider, budget = decider or JevDecider(), task.budget
    run = Run(
        computer, "agent.route", task.goal, getattr(decider, "api_key", ""), budget.decisions, budget.seconds
    )
    if checkpoint and checkpoint.goal != run.discretion.for_caller(task.goal):
        raise ComputerUseError(ErrorCode.INVALID_CONFIG, "The checkpoint is of a task with another goal.")
    run.discretion.withheld |= set(task.fields.values())
    stage = _checked_stage(stage) if stage is not None else checkpoint.stage if checkpoint else task.goal
    return _Loop(run, task, decider, planner, stage, [*checkpoint.history] if checkpoint else []).run()


class _Loop:
    def __init__(
        self, run: Run, task: Task, decider: Decider, planner: Planner | None, stage: str, history: list[Move]
    ) -> None:
        self._run, self._task, self._decider, self._planner = run, task, decider, planner
        self._stage, self._history = stage, history
        self._place, self._candidates = Workplace(run, task), Candidates(task)
        self._question = Question(task.goal, stage, "", [], [])
        self._checkpoint: Checkpoint | None = None
        self._actions = 0
        #: The ref of the last click, if nothing came of it.
        self._in_vain: str | None = None

    @property
    def _handoffs(self) -> int:
        return sum(move.route == "handoff" for move in self._history)

    def run(self) -> RouteResult:
        run, failure = self._run, None
        try:
            with interrupt_as_stop():
                self._place.open()
                while not self._turn():
                    pass
        except ComputerUseError as error:
            failure = error
        run.end(failure)
        statuses = {None: "done", ErrorCode.HANDED_OFF: "handoff", ErrorCode.BUDGET_EXCEEDED: "budget"}
        code = failure.code if failure else None
        stats = Stats(
            decider=self._decider.name,
            decisions=run.decisions,
            actions=self._actions,
            handoffs=self._handoffs,
            elapsed_ms=round(run.elapsed * 1000),
            model_ms=round(run.model_seconds * 1000),
        )
        texts = {"goal": self._task.goal, "stage": self._stage, "message": failure.message if failure else ""}
        facts: dict[str, Any] = {
            "status": statuses.get(code, "error"),
            "code": code,
            "stats": stats,
            "trace_id": run.trace_id,
        }
        return RouteResult(
            **facts, **run.discretion.for_caller(texts), checkpoint=self._checkpoint
        )

    def _turn(self) -> bool:
        """Whether the task is done."""
        context = self._run.context()
        if not self._place.unmet(context):
            return True
        try:
            self._run.require_budget()
            self._choose_and_act(context)
        except _Handoff as handoff:
            if handoff.reason not in _FINAL:
                is_claimed = handoff.reason == "completion_not_verified"
                if not (
                    unmet := self._place.unmet(context, LAST_CHANCE if is_claimed or self._actions else 0)
                ):
                    return True
                handoff.why += f" {unmet}"
            self._hand_off(handoff)
        except ComputerUseError as error:
            # The last action may have closed the app, or its effect be on its way.
            is_late = error.code in (
                ErrorCode.BUDGET_EXCEEDED,
                ErrorCode.TARGET_NOT_FOUND,
                ErrorCode.APP_EXITED,
            )
            if not (is_late and self._actions) or self._place.unmet(context, LAST_CHANCE):
                raise
            return True
        return False

    def _choose_and_act(self, context: Context) -> None:
        seen = self._place.look(context)
        operations = self._candidates.of(context, seen, f"{self._stage} {self._task.goal}")
        offered = {f"operation_{number}": operation for number, operation in enumerate(operations)}
        candidates = [Candidate(id=name, description=it.description) for name, it in offered.items()]
        self._question = Question(
            self._task.goal, self._stage, _outline(seen), self._history[-_MOVES_TOLD:], candidates
        )
        if not offered:
            raise _Handoff(
                "no_authorized_actions", "The window shows nothing that the task and policy allow."
            )
        choice = self._decide()
        context = self._run.context()
        self._run.require_time()
        if self._place.look(context).snapshot.changes_since(seen.snapshot).significant:
            self._history.append(Move(route="refresh", description="The window changed during the decision."))
            self._in_vain = None
        elif choice.confidence < MIN_CONFIDENCE:
            raise _Handoff("uncertain_decision", f"The decider's confidence was only {choice.confidence:g}.")
        elif choice.option == "delegate":
            raise _Handoff("jev_requested", "The decider asked for a plan.")
        elif choice.option == "complete":
            raise _Handoff("completion_not_verified", "The decider took the goal to be reached.")
        elif choice.option == "refresh":
            self._history.append(Move(route="refresh", description="Read the window again."))
            self._place.wait_for_change(seen)
        else:
            self._act(context, offered[choice.option])

    def _decide(self) -> Choice:
        run, question = self._run, self._question
        with run.deciding() as record:
            option, confidence = run.consult(lambda: self._decider.decide(question), "decider")
            if not (isinstance(option, str) and option in question.options):
                message = f"The decider chose {str(option)[:80]!r}, which was not offered."
                raise ComputerUseError(ErrorCode.MODEL_FAILED, message)
            if isinstance(confidence, bool) or not (
                isinstance(confidence, int | float) and 0 <= confidence <= 1
            ):
                raise ComputerUseError(ErrorCode.MODEL_FAILED, "The decider's confidence is not from 0 to 1.")
            route = "delegate" if confidence < MIN_CONFIDENCE else "act" if "_" in option else option
            told = run.discretion.for_trace(
                {"stage": question.stage, "description": question.options[option]}
            )
            chosen = {"model": self._decider.name, "route": route, "choice": option, "confidence": confidence}
            record(chosen | told | {"candidates": len(question.candidates)})
        return Choice(option, confidence)

    def _act(self, context: Context, operation: Operation) -> None:
        def note(outcome: str) -> None:
            self._history.append(Move(route="act", description=operation.description, outcome=outcome))

        if self._in_vain == operation.element.id:
            raise _Handoff(
                "action_not_verified", f"{operation.description} had no effect, and was chosen again."
            )
        try:
            step = run_one(context, operation.request)
        except ComputerUseError as error:
            delivered = error.details.get("delivered", "no")
            self._actions += delivered != "no"
            note(f"{error.code} (delivered: {delivered})")
            if error.code in FATAL:
                raise
            if error.code == ErrorCode.OUTCOME_UNKNOWN or delivered == "unknown":
                raise _Handoff("input_outcome_unknown", error.message) from None
            if delivered == "yes":
                raise _Handoff("action_not_verified", error.message) from None
            if error.code == ErrorCode.CONFIRMATION_REQUIRED:
                raise _Handoff("no_authorized_actions", error.message) from None
            if error.code == ErrorCode.POLICY_BLOCKED:
                self._candidates.refuse(operation)
            return
        self._actions += 1
        note(effect := step.outcome["effect"])
        self._in_vain = operation.element.id if effect == "none" else None
        if isinstance(operation.request, Type) and step.after:
            if effect != "confirmed" and "protected" not in operation.element.states:
                raise _Handoff("action_not_verified", "The text could not be read back from the field.")
            self._candidates.note_filled(operation, step.after)

    def _hand_off(self, handoff: _Handoff) -> None:
        run, task, question = self._run, self._task, self._question
        is_final = handoff.reason in _FINAL
        is_over_budget = self._handoffs >= task.budget.handoffs and not is_final
        if not is_over_budget:
            self._history.append(Move(route="handoff", description=handoff.reason))
        fields = {
            "goal": task.goal,
            "stage": self._stage,
            "summary": f"{handoff.why}\n{question.window}".strip(),
            "actions": [candidate.as_json() for candidate in question.candidates],
            "history": [move.as_json() for move in self._history],
        }
        self._checkpoint = checkpoint = Checkpoint(reason=handoff.reason, **run.discretion.for_caller(fields))
        if is_over_budget:
            message = f"The task needs more than {task.budget.handoffs} handoffs. {handoff.why}"
            raise ComputerUseError(ErrorCode.BUDGET_EXCEEDED, message)
        planner, stage = self._planner, None
        if planner and not is_final:
            run.require_budget()
            with run.deciding(counts=False) as record:
                stage = run.consult(lambda: planner(checkpoint.model_copy(deep=True)), "planner")
                if stage is not None:
                    self._stage, self._checkpoint = _checked_stage(stage), None
                    record(
                        {
                            "model": "planner",
                            "reason": handoff.reason,
                            "stage": run.discretion.for_trace(stage),
                        }
                    )
        if stage is None:
            raise ComputerUseError(ErrorCode.HANDED_OFF, f"{handoff.reason}: {handoff.why}")


def _checked_stage(stage: Any) -> str:
    if not (isinstance(stage, str) and stage.strip() and len(stage) <= MAX_NAME):
        message = f"A stage is a goal in words, of at most {MAX_NAME} characters, and nothing else."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message)
    return stage.encode(errors="replace").decode()


def _outline(seen: Observation) -> str:
    text = seen.text()
    return (
        text
        if len(text) <= _LONGEST_OUTLINE
        else text[:_LONGEST_OUTLINE].rpartition("\n")[0] + "\n(and more)"
    )
