"""The Python interface."""

from computer_use.adapters import VERSION
from computer_use.adapters.plugin import Adapter
from computer_use.api.app import App, Locator
from computer_use.api.cases import dry_run_cases, list_cases
from computer_use.api.computer import Computer
from computer_use.api.traces import export_trace, list_traces, read_trace, verify_trace, view_trace
from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.pictures import Picture
from computer_use.protocol.results import ActionResult, Approval
from computer_use.runtime.observation import Observation

__all__ = [
    "ActionResult",
    "Adapter",
    "App",
    "Approval",
    "Computer",
    "ComputerUseError",
    "Element",
    "ErrorCode",
    "Locator",
    "Observation",
    "Picture",
    "dry_run_cases",
    "export_trace",
    "list_cases",
    "list_traces",
    "read_trace",
    "verify_trace",
    "view_trace",
]
__version__ = VERSION
