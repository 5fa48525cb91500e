"""The steps of a case: those of a batch, and a few questions about the desktop itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from computer_use.adapters.boundary import query_of
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.requests import Request, Selecting
from computer_use.protocol.steps import spell_step
from computer_use.runtime import doctor, knowledge
from computer_use.runtime.context import Context
from computer_use.trace.verification import verify
from computer_use.usecases.placeholders import Values, filled, sample


def _own_trace(context: Context) -> dict[str, Any]:
    verification, recording = verify(context.session.trace.path)
    return verification.as_json() | {"steps": [step.as_json() for step in recording.steps]}


#: Each gives the `data` of the command of that name.
QUESTIONS: dict[str, Callable[[Context], dict[str, Any]]] = {
    "doctor": lambda context: doctor.diagnose(context).as_json(),
    "apps": lambda context: {"apps": [app.as_json() for app in knowledge.apps(context, running=False)]},
    "windows": lambda context: {"windows": [window.as_json() for window in knowledge.windows(context)]},
    "trace": _own_trace,
}


@dataclass(frozen=True)
class CaseStep:
    kind: str
    #: `None` for a question.
    model: type[Request] | None
    #: As written, with their placeholders.
    fields: dict[str, Any]

    @classmethod
    def parse(cls, step: object) -> "CaseStep":
        """Raises `ValueError`, which the file's reader gives a line number."""
        word = next(iter(step)) if isinstance(step, dict) and [*step.values()] in ([""], [{}]) else step
        if isinstance(word, str) and word.strip().lower() in QUESTIONS:
            return cls(word.strip().lower(), None, {})
        try:
            model, fields = spell_step(step)
            parsed = cls(model.kind, model, fields)
            if isinstance(request := parsed.request(sample), Selecting):
                query_of(request)
        except ComputerUseError as error:
            raise ValueError(error.message.removesuffix(".")) from None
        return parsed

    def request(self, values: Values) -> Request | None:
        return self.model.of(**filled(self.fields, values)) if self.model else None

    def as_json(self) -> dict[str, Any]:
        """As written, but with each field's name and type as commands report them."""
        request = self.request(sample)
        if request is None or self.model is None:
            return {"kind": self.kind}
        unfilled = {
            self.model.model_fields[name].alias or name: value
            for name, value in self.fields.items()
            if value != filled(value, sample)
        }
        return request.summary() | unfilled
