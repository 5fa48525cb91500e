"""Carries out the step that the router has chosen, and says whether the run can go on."""

from computer_use.agents.candidates import Candidates, Operation
from computer_use.agents.reports import Handoff, Move
from computer_use.agents.run import FATAL
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Type
from computer_use.runtime.context import Context
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.step import Step


class Doer:
    def __init__(self, candidates: Candidates, history: list[Move]) -> None:
        self._candidates, self._history = candidates, history
        #: How many were sent.
        self.actions = 0
        #: The ref of the last click, if nothing has changed since before it.
        self.in_vain: str | None = None

    def do(self, context: Context, operation: Operation) -> Step | None:
        """`None` if it was refused and nothing was sent."""

        def note(outcome: str) -> None:
            self._history.append(Move(route="act", description=operation.description, outcome=outcome))

        if self.in_vain == operation.element.id:
            raise Handoff(
                "action_not_verified", f"{operation.description} had no effect, and was chosen again."
            )
        try:
            step = run_one(context, operation.request)
        except ComputerUseError as error:
            delivered = error.details.get("delivered", "no")
            self.actions += delivered != "no"
            note(f"{error.code} (delivered: {delivered})")
            if error.code in FATAL:
                raise
            if error.code == ErrorCode.OUTCOME_UNKNOWN or delivered == "unknown":
                raise Handoff("input_outcome_unknown", error.message) from None
            if delivered == "yes":
                raise Handoff("action_not_verified", error.message) from None
            if error.code == ErrorCode.CONFIRMATION_REQUIRED:
                raise Handoff("no_authorized_actions", error.message) from None
            if error.code == ErrorCode.POLICY_BLOCKED:
                self._candidates.refuse(operation)
            return None
        self.actions += 1
        note(effect := step.outcome["effect"])
        self.in_vain = operation.element.id if effect == "none" else None
        if isinstance(operation.request, Type) and step.after:
            if effect != "confirmed" and "protected" not in operation.element.states:
                raise Handoff("action_not_verified", "The text could not be read back from the field.")
            self._candidates.note_filled(operation, step.after)
        return step
