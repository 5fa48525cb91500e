"""The vision loop: take a screenshot, ask the model, act, and go round again."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, get_args

from computer_use.agents.conversation import Conversation, prompt
from computer_use.agents.coordinates import Coordinates, coordinates_of
from computer_use.agents.hands import Hands
from computer_use.agents.predictions import Prediction, parse_prediction
from computer_use.agents.progress import Progress
from computer_use.agents.run import FATAL, Run, interrupt_as_stop
from computer_use.agents.servers import Answer, OpenAIServer
from computer_use.agents.settings import ModelSettings
from computer_use.agents.sight import Sight, look
from computer_use.api import Computer
from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime import knowledge
from computer_use.runtime.context import Context
from computer_use.runtime.secrets import MASK

Status = Literal["end", "error", "call_user", "user_stopped"]
Event = dict[str, Any]

MAX_LOOPS = 100
MAX_UNREADABLE_IN_A_ROW = 3
#: The longest side of a screenshot. A model that counts in pixels was trained on whole screens.
_MAX_SIZE = {"relative": 1920, "resized": 4096}
_STATUSES: dict[ErrorCode, Status] = {
    ErrorCode.STOPPED: "user_stopped",
    ErrorCode.CONFIRMATION_REQUIRED: "call_user",
}
_log = logging.getLogger("computer_use.agents")


class VisionResult(Model):
    #: `end` is the model's own word that it has finished.
    status: Status
    loops: int = 0
    summary: str
    screenshot_path: str | None = None
    trace_id: str | None = None

    @classmethod
    def of_failure(cls, error: ComputerUseError) -> "VisionResult":
        return cls(status=_STATUSES.get(error.code, "error"), summary=str(error))

    def events(self) -> list[Event]:
        failure = [{"event": "error", "message": self.summary, "status": self.status}]
        return [*(failure if self.status == "error" else []), {"event": "done", **self.model_dump()}]


def run_vision(
    computer: Computer | Context,
    query: str,
    settings: ModelSettings | None = None,
    *,
    app: str | None = None,
    coordinates: Coordinates | None = None,
    max_loops: int = MAX_LOOPS,
    on_event: Callable[[Event], object] = lambda _: None,
) -> VisionResult:
    """Raises only for what is wrong before the run starts. `app` confines it to one app."""
    if not query.strip() or max_loops < 1 or coordinates not in (None, *get_args(Coordinates)):
        message = "Give a query that is not blank, at least one loop, and relative or resized coordinates."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message)
    settings = settings or ModelSettings.load()
    unit = coordinates or coordinates_of(settings.model)
    confined: dict[str, Any] = {} if app is None else {"only_apps": (app,)}
    run = Run(computer, "agent.start", query, settings.api_key, max_loops, **confined)
    if app is not None:
        knowledge.capabilities(run.context(), app)  # A misspelt name would blank the whole screen.
    loop = _Loop(run, OpenAIServer(settings), unit, app, on_event)
    return loop.run(prompt(query.encode(errors="replace").decode(), unit, app))


class _Loop:
    def __init__(
        self,
        run: Run,
        server: OpenAIServer,
        unit: Coordinates,
        app: str | None,
        tell: Callable[[Event], object],
    ) -> None:
        self._run, self._app, self._tell, self._size = run, app, tell, _MAX_SIZE[unit]
        self._model, self._conversation = server.settings.model, Conversation(server)
        self._hands, self._progress = Hands(run, unit), Progress()
        self._unreadable = 0

    def run(self, said: str) -> VisionResult:
        run, failure, path = self._run, None, None
        try:
            with interrupt_as_stop():
                while isinstance(outcome := self._turn(said), str):
                    said = outcome
        except ComputerUseError as error:
            outcome, failure = VisionResult.of_failure(error), error
        with suppress(ComputerUseError), interrupt_as_stop():
            path = look(run, self._app, self._size, keep=True).picture.path
        run.end(failure)
        facts = {"loops": run.decisions, "screenshot_path": path, "trace_id": run.trace_id}
        result = outcome.model_copy(update=facts | {"summary": run.discretion.for_caller(outcome.summary)})
        for event in result.events():
            self._tell(event)
        return result

    def _turn(self, said: str) -> VisionResult | str:
        """How the run ended, or what the model is to be told next."""
        run = self._run
        run.require_budget()
        sight = look(run, self._app, self._size)
        picture, loop = sight.picture, run.decisions + 1
        self._progress.require_some(picture.png)
        self._tell({"event": "screenshot", "loop": loop, "width": picture.width, "height": picture.height})
        with run.deciding() as record:
            answer = run.consult(lambda: self._conversation.ask(said, picture.png))
            about = {"model": self._model, "loop": loop, "screenshot": picture.id}
            about |= {"told": run.discretion.for_trace(said)} if said and loop > 1 else {}
            try:
                actions, self._unreadable = _read(answer), 0
            except ComputerUseError as error:
                record(about | {"problem": run.discretion.for_trace(error.message)})
                return self._ask_again(error.message, picture.png)
            run.discretion.withheld |= {it.text for it in actions if it.action_type == "type" and it.text}
            for action in actions:
                record(about | self._for_trace(action))
        return self._act(actions, sight)

    def _ask_again(self, problem: str, png: bytes) -> str:
        self._unreadable += 1
        if self._unreadable >= MAX_UNREADABLE_IN_A_ROW:
            message = f"The model gave {self._unreadable} malformed replies in a row. {problem}"
            raise ComputerUseError(ErrorCode.MODEL_FAILED, message)
        self._progress.note([], png, had_effect=False, refused=False)
        return self._noted(f"{problem} Nothing was done. Answer with `Thought: …`, then `Action: …`.")

    def _act(self, actions: list[Prediction], sight: Sight) -> VisionResult | str:
        had_effect, note = False, ""
        for number, action in enumerate(actions):
            name = action.action_type
            told = self._run.discretion.for_caller(
                {"thought": action.thought, "action_inputs": action.action_inputs}
            )
            self._tell({"event": "prediction", "loop": self._run.decisions, "action_type": name, **told})
            if name in ("finished", "call_user"):
                self._run.require_time()
                status: Status = "end" if name == "finished" else "call_user"
                return VisionResult(status=status, summary=action.text or action.thought)
            try:
                step = self._hands.perform(action, sight, is_first=number == 0)
            except ComputerUseError as error:
                if error.code in (*FATAL, ErrorCode.CONFIRMATION_REQUIRED):
                    raise
                was_sent = error.details.get("delivered", "no") != "no"
                fate = "was sent, and may have had an effect" if was_sent else "was not done"
                rest = " The actions after it were left out." if actions[number + 1 :] else ""
                note = self._noted(f"Your {name} {fate}. {error}{rest}")
                break
            had_effect |= bool(step and step.delivered != "no" and step.outcome.get("effect") != "none")
        self._progress.note(actions, sight.picture.png, had_effect=had_effect, refused=bool(note))
        return note

    def _noted(self, note: str) -> str:
        _log.warning("%s", self._run.discretion.for_trace(note))
        return str(self._run.discretion.for_caller(note))

    def _for_trace(self, action: Prediction) -> dict[str, Any]:
        """It is not known yet whether text is going into a password field. The action's own step tells."""
        arguments = dict(action.arguments)
        if action.action_type == "type":
            arguments["content"] = MASK
        if len(arguments.get("key", "").lower().removeprefix("shift").strip(" +")) == 1:
            arguments["key"] = MASK
        positions = {name: arguments.pop(name) for name in ("start_box", "end_box") if name in arguments}
        words = self._run.discretion.for_trace({"thought": action.thought, **arguments})
        return {
            "actionType": action.action_type,
            "thought": words.pop("thought"),
            "actionInputs": words | positions,
        }


def _read(answer: Answer) -> list[Prediction]:
    if answer.problem:
        raise ComputerUseError(ErrorCode.MODEL_FAILED, answer.problem)
    return parse_prediction(answer.text, strict=True)
