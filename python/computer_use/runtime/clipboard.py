"""`clipboard`: reads or writes the clipboard's text."""

from computer_use.policy import NO_APP, Facts
from computer_use.protocol.requests import Clipboard
from computer_use.runtime.context import Context
from computer_use.runtime.step import COMMAND, Step


def use(context: Context, request: Clipboard) -> tuple[Step, str | None]:
    """The text that was read goes to the caller and never into the trace."""
    with Step(context, COMMAND, request) as step:
        facts = Facts(request.kind, app=NO_APP, operation=request.operation, text=request.text)
        step.require(context.policy.decide(facts))
        step.intend()
        if request.text is None:
            text = context.adapter.read_clipboard(request.timeout_ms)
            text = text and context.adapter.masked(text)
            step.details = lambda: {"text": text}
            step.text = lambda: "The clipboard holds no text." if text is None else repr(text)
            return step, text
        with step.sending():
            context.adapter.write_clipboard(request.text, request.timeout_ms)
        step.outcome["effect"] = "confirmed"
        step.text = lambda: "clipboard write: confirmed"
        return step, None
