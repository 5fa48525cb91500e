"""What policy would say of a step that the router might offer."""

from dataclasses import dataclass

from computer_use.agents.run import FATAL
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.gestures import gesture_of
from computer_use.protocol.requests import Click, Type
from computer_use.runtime import targets
from computer_use.runtime.context import Context
from computer_use.runtime.judging import effects_of
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene
from computer_use.runtime.step import Step
from computer_use.runtime.subjects import aimed_at


@dataclass(frozen=True)
class Verdict:
    status: str
    #: What tells the element from its twins.
    row: str = ""


class Judge:
    """What policy would say of an action on an element that has been seen."""

    def __init__(self, context: Context, step: Step, seen: Observation) -> None:
        self._context, self._step, self._seen = context, step, seen
        self._resolved = targets.meet(context, seen.windows[0])

    def verdict(self, request: Click | Type) -> Verdict:
        try:
            scene = Scene(self._context, self._step, request, self._resolved)
            aimed = aimed_at(scene, self._seen, scene.view.resolve(self._seen.snapshot, request.ref or ""))
            effects = effects_of(scene, aimed, gesture_of(request, None, getattr(request, "text", None)))
        except ComputerUseError as error:
            if error.code in FATAL:
                raise
            return Verdict("blocked")
        return Verdict(self._context.policy.decide(*effects).status, " ".join(aimed.portrait.place.row))
