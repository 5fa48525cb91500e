"""The check that only a case has: what its last step answered."""

from typing import Annotated, Any

from pydantic import AfterValidator
from pydantic_core import to_json

from computer_use.runtime.checks import CheckOutcome, SuccessCheck

_LONGEST_QUOTE = 400


def _says_something(wanted: Any) -> Any:
    if isinstance(wanted, dict | list):
        if not wanted:
            raise ValueError("an empty mapping or list would match anything")
        for part in wanted.values() if isinstance(wanted, dict) else wanted:
            _says_something(part)
    return wanted


class CaseCheck(SuccessCheck):
    #: A part of the last step's `data`.
    answer: Annotated[dict[str, Any], AfterValidator(_says_something)] | None = None


def compare(wanted: dict[str, Any], answer: dict[str, Any]) -> CheckOutcome:
    if _holds(answer, wanted):
        return CheckOutcome(True, "The last step answered so.")
    found = to_json(_narrowed(answer, wanted)).decode()
    return CheckOutcome(False, f"It answered {found[:_LONGEST_QUOTE]}{'…' * (len(found) > _LONGEST_QUOTE)}.")


def _holds(found: Any, wanted: Any) -> bool:
    """A list must hold each item that is wanted, in any order and among any others."""
    if isinstance(found, list):
        items = wanted if isinstance(wanted, list) else [wanted]
        return all(any(_holds(item, one) for item in found) for one in items)
    if isinstance(found, dict) and isinstance(wanted, dict):
        return all(key in found and _holds(found[key], part) for key, part in wanted.items())
    if isinstance(found, bool):
        return str(found).lower() == str(wanted).lower()
    return not isinstance(found, dict) and str(found) == wanted


def _narrowed(found: Any, wanted: Any) -> Any:
    """Only the fields that were asked about."""
    if isinstance(found, list):
        return [_narrowed(item, wanted[0] if isinstance(wanted, list) else wanted) for item in found]
    if isinstance(found, dict) and isinstance(wanted, dict):
        return {key: _narrowed(found.get(key), part) for key, part in wanted.items()}
    return found
