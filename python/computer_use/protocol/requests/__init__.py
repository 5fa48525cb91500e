"""Each look and action, declared once. The command line's flags come from these."""

from computer_use.protocol.requests.actions import Action, Click, Key, Scroll, Type
from computer_use.protocol.requests.base import (
    MAX_TEXT,
    Direction,
    Lowered,
    Request,
    Route,
    Selecting,
    Targeted,
)
from computer_use.protocol.requests.desktop import Arrange, Clipboard, Open
from computer_use.protocol.requests.looks import Find, Observe
from computer_use.protocol.requests.pictures import Screenshot
from computer_use.protocol.requests.reading import Extract, Text, Wait

__all__ = [
    "MAX_TEXT",
    "REQUESTS",
    "Action",
    "Arrange",
    "Click",
    "Clipboard",
    "Direction",
    "Extract",
    "Find",
    "Key",
    "Lowered",
    "Observe",
    "Open",
    "Request",
    "Route",
    "Screenshot",
    "Scroll",
    "Selecting",
    "Targeted",
    "Text",
    "Type",
    "Wait",
]

_LOOKS = (Observe, Find, Text, Extract, Screenshot, Wait)
_ACTS = (Open, Click, Type, Key, Scroll, Arrange, Clipboard)
REQUESTS: dict[str, type[Request]] = {model.kind: model for model in (*_LOOKS, *_ACTS)}
