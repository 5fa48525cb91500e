"""Runs one request of any kind."""

from computer_use.protocol.requests import Acting, Find, Observe, Open, Request, Screenshot
from computer_use.runtime import opening, pipeline, screenshot_command
from computer_use.runtime.context import Context
from computer_use.runtime.step import Step


def run_one(context: Context, request: Request) -> Step:
    match request:
        case Observe():
            return pipeline.observe(context, request)[0]

        case Find():
            return pipeline.find(context, request)[0]

        case Screenshot():
            return screenshot_command.take(context, request)[0]

        case Open():
            return opening.open_app(context, request)

    assert isinstance(request, Acting)
    return pipeline.perform(context, request)
