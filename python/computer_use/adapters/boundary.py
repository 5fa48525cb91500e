"""How errors, lists and queries cross between the core and Python."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from computer_use import _core
from computer_use.protocol.base import Model
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.requests import Selecting

P = ParamSpec("P")
T = TypeVar("T")


def translated(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except _core.CoreError as error:
            code, message, details = error.args
            raise ComputerUseError(code, message, from_json(details)) from None

    return call


def as_json(value: object) -> str:
    return to_json(value).decode()


@cache
def _list_of(model: type[T]) -> TypeAdapter[list[T]]:
    return TypeAdapter(list[model], config=Model.model_config)  # type: ignore[valid-type]


def parse_list(model: type[T], text: str) -> list[T]:
    return _list_of(model).validate_json(text)  # type: ignore[arg-type]


@translated
def role_name(name: str) -> str:
    return _core.role_name(name)


@translated
def query_of(request: Selecting) -> dict[str, Any]:
    role = request.role and _core.role_name(request.role)
    return request.model_dump(include={"keyword", "within", "nth", "contains"}) | {"role": role}
