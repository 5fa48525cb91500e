"""Error codes and the one exception class."""

from enum import StrEnum
from typing import Any


class ErrorCode(StrEnum):
    UNKNOWN_COMMAND = "UNKNOWN_COMMAND"
    INVALID_ACTION_INPUT = "INVALID_ACTION_INPUT"
    INVALID_RUN_MODE = "INVALID_RUN_MODE"
    MISSING_APP_NAME = "MISSING_APP_NAME"
    INVALID_CONFIG = "INVALID_CONFIG"
    UNKNOWN_USE_CASE = "UNKNOWN_USE_CASE"
    APP_CAPABILITY_NOT_FOUND = "APP_CAPABILITY_NOT_FOUND"
    TRACE_NOT_FOUND = "TRACE_NOT_FOUND"
    TRACE_CORRUPT = "TRACE_CORRUPT"

    TARGET_NOT_FOUND = "TARGET_NOT_FOUND"
    AMBIGUOUS_TARGET = "AMBIGUOUS_TARGET"
    ELEMENT_NOT_FOUND = "ELEMENT_NOT_FOUND"
    AMBIGUOUS_ELEMENT = "AMBIGUOUS_ELEMENT"
    STALE_REF = "STALE_REF"

    POLICY_BLOCKED = "POLICY_BLOCKED"
    CONFIRMATION_REQUIRED = "CONFIRMATION_REQUIRED"
    STOPPED = "STOPPED"
    TRACE_UNWRITABLE = "TRACE_UNWRITABLE"

    ELEMENT_DISABLED = "ELEMENT_DISABLED"
    ELEMENT_OBSCURED = "ELEMENT_OBSCURED"
    FOCUS_LOST = "FOCUS_LOST"
    ACTION_FAILED = "ACTION_FAILED"
    VERIFICATION_FAILED = "VERIFICATION_FAILED"
    OUTCOME_UNKNOWN = "OUTCOME_UNKNOWN"
    TIMEOUT = "TIMEOUT"

    PERMISSION_REQUIRED = "PERMISSION_REQUIRED"
    DESKTOP_UNAVAILABLE = "DESKTOP_UNAVAILABLE"
    APP_UNRESPONSIVE = "APP_UNRESPONSIVE"
    APP_EXITED = "APP_EXITED"
    UNSUPPORTED = "UNSUPPORTED"
    UNEXPECTED_ERROR = "UNEXPECTED_ERROR"

    MODEL_FAILED = "MODEL_FAILED"
    BUDGET_EXCEEDED = "BUDGET_EXCEEDED"
    HANDED_OFF = "HANDED_OFF"


class ComputerUseError(Exception):
    """Any failure. `code` is stable, `message` says what to do next, `details` is JSON data."""

    def __init__(self, code: ErrorCode | str, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(code, message, details)
        self.code = ErrorCode(code)
        self.message = message
        self.details: dict[str, Any] = details or {}
        #: What is known despite the failure, such as the trace that recorded it.
        self.data: dict[str, Any] = {}

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"
