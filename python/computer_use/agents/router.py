"""The router loop: a small model picks among steps that were observed, and code checks the result."""

from collections.abc import Callable
from typing import Any

from computer_use.agents.candidates import Candidates, Operation
from computer_use.agents.deciders import Choice, Decider, JevDecider, Question
from computer_use.agents.doing import Doer
from computer_use.agents.reports import Candidate, Checkpoint, Handoff, Move, RouteResult, Stats
from computer_use.agents.run import Run, interrupt_as_stop
from computer_use.agents.task import Task
from computer_use.agents.workplace import Workplace
from computer_use.api import Computer
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests.base import MAX_NAME
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation

#: Gives the goal of the next stage, or `None` to leave the run handed off.
Planner = Callable[[Checkpoint], str | None]

MIN_CONFIDENCE = 0.65
#: An app may show its answer a moment after the action that asks for it.
LAST_CHANCE = 1.0
#: With the candidates and the history, this stays inside Jev's 32k tokens of state.
_LONGEST_OUTLINE = 10_000
_MOVES_TOLD = 24
#: The last action may have closed the app, or its effect be on its way.
_MAY_FOLLOW_SUCCESS = (
    ErrorCode.BUDGET_EXCEEDED,
    ErrorCode.TARGET_NOT_FOUND,
    ErrorCode.APP_EXITED,
    ErrorCode.MODEL_FAILED,
)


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
        computer,
        "agent.route",
        task.goal,
        getattr(decider, "api_key", ""),
        budget.decisions,
        budget.seconds,
        only_origins=tuple(task.allowed_origins),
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
        self._doer = Doer(self._candidates, history)

    @property
    def _handoffs(self) -> int:
        return sum(move.route == "handoff" for move in self._history)

    def run(self) -> RouteResult:
        run, failure = self._run, None
        try:
            with interrupt_as_stop():
                self._place.open(resuming=bool(self._history))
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
            actions=self._doer.actions,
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
        return RouteResult(**facts, **run.discretion.for_caller(texts), checkpoint=self._checkpoint)

    def _turn(self) -> bool:
        """Whether the task is done."""
        context = self._run.context()
        if not self._place.unmet(context):
            return True
        try:
            self._run.require_budget()
            self._choose_and_act(context)
        except Handoff as handoff:
            if not handoff.is_final:
                may_be_late = self._doer.actions or handoff.reason == "completion_not_verified"
                if not (unmet := self._place.unmet(context, LAST_CHANCE if may_be_late else 0)):
                    return True
                if may_be_late and not self._question.candidates and self._offer(context)[1]:
                    return False
                handoff.why += f" {unmet}"
            self._hand_off(handoff)
        except ComputerUseError as error:
            if not (error.code in _MAY_FOLLOW_SUCCESS and self._doer.actions) or self._place.unmet(
                context, LAST_CHANCE
            ):
                raise
            return True
        return False

    def _offer(self, context: Context) -> tuple[Observation, dict[str, Operation]]:
        seen, goal = self._place.look(context), self._task.goal
        operations = self._candidates.of(context, seen, f"{self._stage} {goal}")
        offered = {f"operation_{number}": operation for number, operation in enumerate(operations)}
        candidates = [Candidate(id=name, description=it.description) for name, it in offered.items()]
        self._question = Question(goal, self._stage, _outline(seen), self._history[-_MOVES_TOLD:], candidates)
        return seen, offered

    def _choose_and_act(self, context: Context) -> None:
        seen, offered = self._offer(context)
        if not offered:
            raise Handoff("no_authorized_actions", "The window shows nothing that the task and policy allow.")
        choice = self._decide()
        self._run.require_time()
        if self._place.has_changed(seen):
            self._history.append(Move(route="refresh", description="The window changed during the decision."))
            self._doer.in_vain = None
        elif choice.confidence < MIN_CONFIDENCE:
            raise Handoff("uncertain_decision", f"The decider's confidence was only {choice.confidence:g}.")
        elif choice.option == "delegate":
            raise Handoff("jev_requested", "The decider asked for a plan.")
        elif choice.option == "complete":
            raise Handoff("completion_not_verified", "The decider took the goal to be reached.")
        elif choice.option == "refresh":
            self._history.append(Move(route="refresh", description="Read the window again."))
            self._place.wait_for_change(seen)
        elif step := self._doer.do(self._run.context(), offered[choice.option]):
            self._place.note_action(step)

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
            route = (
                "delegate"
                if confidence < MIN_CONFIDENCE
                else "act"
                if option.startswith("operation_")
                else option
            )
            told = run.discretion.for_trace(
                {"stage": question.stage, "description": question.options[option]}
            )
            chosen = {"model": self._decider.name, "route": route, "choice": option, "confidence": confidence}
            record(chosen | told | {"candidates": len(question.candidates)})
        return Choice(option, confidence)

    def _hand_off(self, handoff: Handoff) -> None:
        run, task, question = self._run, self._task, self._question
        is_over_budget = self._handoffs >= task.budget.handoffs and not handoff.is_final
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
        if planner and not handoff.is_final:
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
