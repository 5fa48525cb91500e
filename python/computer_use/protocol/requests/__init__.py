"""Each look and action, declared once. The command line's flags come from these."""

from computer_use.protocol.requests.actions import (
    Acting,
    Action,
    Check,
    Click,
    Drag,
    Hover,
    Key,
    Menu,
    Scroll,
    SecondaryClick,
    Select,
    Type,
    Uncheck,
)
from computer_use.protocol.requests.base import (
    MAX_TEXT,
    Direction,
    Lowered,
    Request,
    Route,
    Selecting,
    Targeted,
)
from computer_use.protocol.requests.browsing import BROWSER, Browsing, Navigate, Tabs
from computer_use.protocol.requests.desktop import Arrange, Clipboard, Open
from computer_use.protocol.requests.looks import Find, Observe
from computer_use.protocol.requests.pictures import Screenshot
from computer_use.protocol.requests.reading import Extract, Text, Wait

__all__ = [
    "ALIASES",
    "BROWSER",
    "MAX_TEXT",
    "REQUESTS",
    "Acting",
    "Action",
    "Arrange",
    "Browsing",
    "Check",
    "Click",
    "Clipboard",
    "Direction",
    "Drag",
    "Extract",
    "Find",
    "Hover",
    "Key",
    "Lowered",
    "Menu",
    "Navigate",
    "Observe",
    "Open",
    "Request",
    "Route",
    "Screenshot",
    "Scroll",
    "SecondaryClick",
    "Select",
    "Selecting",
    "Tabs",
    "Targeted",
    "Text",
    "Type",
    "Uncheck",
    "Wait",
]

_LOOKS = (Observe, Find, Text, Extract, Screenshot, Wait)
_ACTS = (
    Open,
    Click,
    SecondaryClick,
    Hover,
    Drag,
    Type,
    Key,
    Scroll,
    Select,
    Check,
    Uncheck,
    Menu,
    Arrange,
    Clipboard,
    Navigate,
    Tabs,
)
REQUESTS: dict[str, type[Request]] = {model.kind: model for model in (*_LOOKS, *_ACTS)}
#: Other names that commands go by.
ALIASES = {"right-click": SecondaryClick.kind}
