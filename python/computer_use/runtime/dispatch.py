"""Runs one request of any kind."""

from computer_use.protocol.requests import (
    Acting,
    Arrange,
    Clipboard,
    Extract,
    Find,
    Navigate,
    Observe,
    Open,
    Request,
    Screenshot,
    Tabs,
    Text,
    Wait,
)
from computer_use.runtime import (
    browsing,
    clipboard,
    extracting,
    opening,
    pipeline,
    reading,
    screenshot_command,
    waiting,
    windowing,
)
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

        case Text():
            return reading.text(context, request)[0]

        case Extract():
            return extracting.extract(context, request)[0]

        case Wait():
            return waiting.wait(context, request)[0]
        case Arrange():
            return windowing.arrange(context, request)

        case Clipboard():
            return clipboard.use(context, request)[0]

        case Navigate():
            return browsing.navigate(context, request)

        case Tabs():
            return browsing.tabs(context, request)[0]

        case Open():
            return opening.open_app(context, request)

    assert isinstance(request, Acting)
    return pipeline.perform(context, request)
