"""A file of use cases."""

from pathlib import PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)

from computer_use.config_files import Config, OneOrMore, OrAppName, TargetConfig, Words
from computer_use.protocol.requests import Lowered
from computer_use.protocol.steps import MAX_STEPS
from computer_use.usecases.answers import CaseCheck
from computer_use.usecases.steps import CaseStep

MAX_CHECKS = 100
MAX_FILES = 1000

_OTHER_NAMES = {"darwin": "macos", "mac": "macos", "win32": "windows"}
Platform = Annotated[
    Literal["linux", "macos", "windows", "fake"],
    BeforeValidator(lambda name: _OTHER_NAMES.get(str(name), name)),
    Lowered,
]
Permission = Annotated[Literal["accessibility", "screen-recording"], Lowered]
_Step = Annotated[CaseStep, PlainValidator(CaseStep.parse), PlainSerializer(CaseStep.as_json)]


def _inside_tmp(name: str) -> str:
    name = name.removeprefix("${tmp}/")
    path = PurePosixPath(name)
    leaves = path.is_absolute() or ".." in path.parts or PureWindowsPath(name).drive
    if leaves or not path.parts or name.startswith("~") or {"\\", "\0"} & set(name):
        raise ValueError("name a file inside ${tmp}, such as notes/a.txt")
    return name


class _Part(Config):
    @model_validator(mode="before")
    @classmethod
    def _without_empty_headings(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value != ""} if isinstance(data, dict) else data


class Requires(_Part):
    #: Any one of them.
    platform: Annotated[list[Platform], OneOrMore] = Field(default_factory=list)
    app: Words = Field(default_factory=list)
    extra: Annotated[list[Annotated[Literal["browser", "ocr"], Lowered]], OneOrMore] = Field(
        default_factory=list
    )
    permission: Annotated[list[Permission], OneOrMore] = Field(default_factory=list)
    without_permission: Annotated[list[Permission], OneOrMore] = Field(default_factory=list)


class Script(_Part):
    """What is done, and what must then be true."""

    target: Annotated[TargetConfig, OrAppName] = TargetConfig()
    requires: Requires = Requires()
    #: Written in `${tmp}` first. A name that ends in `/` is a folder.
    files: dict[Annotated[str, AfterValidator(_inside_tmp)], str] = Field(
        default_factory=dict, max_length=MAX_FILES
    )
    #: `open` may give an instance that is running already.
    attach: bool = False
    #: Apps start with the user's settings.
    own_settings: bool = False
    steps: Annotated[list[_Step], OneOrMore] = Field(default_factory=list, max_length=MAX_STEPS)
    success: Annotated[list[CaseCheck], OneOrMore] = Field(default_factory=list, max_length=MAX_CHECKS)


class Case(Script):
    id: Annotated[str, Field(max_length=200, pattern=r"^[^\s\p{C}][^\p{C}]*$")]
    title: Annotated[str, AfterValidator(lambda title: " ".join(title.split()))] = ""
    description: str = ""
    #: Fields that replace the case's own on one platform.
    variants: dict[Platform, Script] = Field(default_factory=dict)

    @property
    def platforms(self) -> list[str]:
        """Where it is written for. Empty means anywhere."""
        if self.variants and not self.steps and not self.requires.platform:
            return list(self.variants)
        return list(self.requires.platform and dict.fromkeys([*self.requires.platform, *self.variants]))

    def on(self, platform: str) -> Self:
        variant = next((script for name, script in self.variants.items() if name == platform), None)
        if variant is None:
            requires = self.requires.model_copy(update={"platform": self.platforms})
            unwritten: dict[str, Any] = {"success": []} if self.variants and not self.steps else {}
            return self.model_copy(update={"requires": requires, "variants": {}, **unwritten})
        fields = {name: getattr(variant, name) for name in variant.model_fields_set}
        requires = fields.get("requires", self.requires).model_copy(update={"platform": [platform]})
        return self.model_copy(update=fields | {"requires": requires, "variants": {}})


def _with_distinct_ids(cases: list[Case]) -> list[Case]:
    ids: set[str] = set()
    for index, case in enumerate(cases):
        if case.id.casefold() in ids:
            twice = ValueError(f"{case.id} is the id of an earlier case too")
            raise ValidationError.from_exception_data(
                "cases",
                [{"type": "value_error", "loc": (index, "id"), "input": None, "ctx": {"error": twice}}],
            )
        ids.add(case.id.casefold())
    return cases


class CasesFile(Config):
    cases: Annotated[list[Case], AfterValidator(_with_distinct_ids)] = Field(default_factory=list)

    @model_validator(mode="wrap")
    @classmethod
    def _bare_list(cls, data: Any, handler: Any) -> Any:
        if isinstance(data, dict) and "id" in map(str.lower, data):
            raise ValueError("the file is a list of cases, so each begins with `- `")
        return handler({"cases": data} if isinstance(data, list) else data)
