"""What has to be true for a piece of work to count as done. `checks.py` finds out whether it is."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from computer_use.config_files import Config
from computer_use.protocol.errors import ErrorCode
from computer_use.protocol.requests import MAX_TEXT, Find, Lowered
from computer_use.protocol.requests.base import Name

#: `enabled` and the last two are the absence of a state.
State = Literal[
    "focused", "disabled", "checked", "mixed", "selected", "expanded", "collapsed", "editable", "readonly",
    "multiline", "protected", "modal", "busy", "required", "invalid", "default",
    "enabled", "unchecked", "unselected",
]  # fmt: skip
States = Annotated[
    list[Annotated[State, Lowered]], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)
]


def _short_for(field: str) -> BeforeValidator:
    return BeforeValidator(lambda given: {field: given} if isinstance(given, str) else given)


class ElementCheck(Config):
    keyword: Name | None = None
    role: Name | None = None
    within: Name | None = None
    #: All that it holds.
    value: str | None = Field(None, max_length=MAX_TEXT)
    state: States = Field(default_factory=list)
    #: No such element shows.
    gone: bool = False

    @model_validator(mode="after")
    def _names_an_element(self) -> Self:
        if self.keyword is None and self.role is None:
            raise ValueError("give a keyword or a role")
        return self

    @property
    def query(self) -> Find:
        return Find.of(keyword=self.keyword, role=self.role, within=self.within, contains=False)


class FileCheck(Config):
    """With a path alone, the file must exist."""

    path: Name
    contains: Annotated[str, Field(pattern=r"\S", max_length=MAX_TEXT)] | None = None
    equals: str | None = Field(None, max_length=MAX_TEXT)
    exists: bool = True

    @model_validator(mode="after")
    def _could_hold(self) -> Self:
        if not self.exists and (self.contains, self.equals) != (None, None):
            raise ValueError("a file that must not exist has no content to check")
        return self


class SuccessCheck(Config):
    #: It shows in the target.
    text: Name | None = None
    element: Annotated[ElementCheck, _short_for("keyword")] | None = None
    file: Annotated[FileCheck, _short_for("path")] | None = None
    #: The work ended with this error.
    error: Annotated[ErrorCode, BeforeValidator(lambda code: str(code).upper())] | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_not_prose(cls, data: Any) -> Any:
        if isinstance(data, str):
            raise ValueError("a sentence cannot be checked. Write a check, such as `text: Saved`")
        return data

    @model_validator(mode="after")
    def _checks_one_thing(self) -> Self:
        kinds = type(self).model_fields
        if sum(getattr(self, kind) is not None for kind in kinds) != 1:
            raise ValueError(f"a check is exactly one of {', '.join(kinds)}")
        return self

    def __str__(self) -> str:
        ((kind, wanted),) = self.model_dump(mode="json", exclude_defaults=True).items()
        if isinstance(wanted, dict):
            return f"{kind} " + ", ".join(f"{field}: {value!r}" for field, value in wanted.items())
        return f"{kind} {wanted}" if self.error else f"{kind} {wanted!r}"
