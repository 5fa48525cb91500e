"""Look at and operate desktop apps. Everything is resolved, checked by policy, verified and traced."""

# The command imports this package on every call, so even `typing` is left out.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from computer_use.adapters.plugin import Adapter
    from computer_use.api import App, Computer, Locator
    from computer_use.api.cases import dry_run_cases, list_cases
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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name != "__version__" and name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import importlib

        return getattr(importlib.import_module("computer_use.api"), name)
