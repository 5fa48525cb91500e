from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from computer_use.config_files import Config, Words
from computer_use.protocol.requests import Lowered, Route


class PerSystem(Config):
    linux: Words = Field(default_factory=list)
    macos: Words = Field(default_factory=list)
    windows: Words = Field(default_factory=list)

    def on(self, system: str) -> list[str]:
        return list(getattr(self, system, []))


class Quirks(Config):
    #: The route for clicks and typing, when the usual choice does not work in this app.
    input: Annotated[Route, Lowered] | None = None
    #: How long an action waits for a first sign of its effect.
    settle_ms: int | None = Field(None, ge=0, le=60_000)
    #: What `open` adds on Linux, to the command line and to the environment.
    arguments: Words = Field(default_factory=list)
    environment: dict[str, str] = Field(default_factory=dict)


class Entry(Config):
    app_id: str = Field(min_length=1)
    display_name: str = ""
    aliases: Words = Field(default_factory=list)
    support_level: Annotated[Literal["blocked", "custom", "automation", "generic", "screen"], Lowered] = (
        "generic"
    )
    adapters: Words = Field(default_factory=lambda: ["native"])
    fallback: Words = Field(default_factory=list)
    required_permissions: Words = Field(default_factory=lambda: ["accessibility"])
    #: Bundle ids, executables and window classes that mean this app.
    ids: PerSystem = PerSystem()
    #: The command that starts an app that has no launcher of its own.
    launch: PerSystem = PerSystem()
    quirks: Quirks = Quirks()

    @property
    def name(self) -> str:
        return self.display_name or self.app_id

    @property
    def names(self) -> list[str]:
        return [self.app_id, self.name, *self.aliases]

    @property
    def adapter_order(self) -> list[str]:
        return list(dict.fromkeys(name.casefold() for name in (*self.adapters, *self.fallback)))

    def extended(self, addition: "Entry") -> "Entry":
        """Names and ids add up. Other fields that `addition` gives replace ours."""
        changes: dict[str, Any] = {field: getattr(addition, field) for field in addition.model_fields_set}
        changes["aliases"] = [
            *self.aliases,
            *addition.aliases,
            *([self.name] if addition.display_name else []),
        ]
        changes["ids"] = PerSystem(**{system: ids + addition.ids.on(system) for system, ids in self.ids})
        changes["quirks"] = self.quirks.model_copy(
            update=addition.quirks.model_dump(by_alias=False, exclude_unset=True)
        )
        return self.model_copy(update=changes)


class AppsFile(Config):
    apps: list[Entry] = Field(default_factory=list)

    @model_validator(mode="wrap")
    @classmethod
    def _bare_list(cls, data: Any, handler: Any) -> Any:
        return handler({"apps": data} if isinstance(data, list) else data)
