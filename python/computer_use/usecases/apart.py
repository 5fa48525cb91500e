"""How an app is started so that it shares nothing with an instance that the user is running."""

from functools import cache
from pathlib import Path

from pydantic import Field

from computer_use.config_files import Config, Words, parse_config
from computer_use.usecases.workspace import write_files


class Instance(Config):
    arguments: Words = Field(default_factory=list)
    #: It is a second instance only if it has other settings.
    by_settings: bool = False


class _Known(Config):
    settings: dict[str, str]
    apps: dict[str, Instance]


@cache
def _known() -> _Known:
    path = Path(__file__).with_name("apart.yaml")
    return parse_config(path, path.read_bytes(), _Known)


def second_instance(app_id: str) -> Instance | None:
    return _known().apps.get(app_id)


def private_settings(folder: Path) -> dict[str, str]:
    """The variables that keep all that a Linux app stores in `folder`."""
    if not folder.exists():
        folder.mkdir()
        write_files(folder / "config", _known().settings)
    homes = {f"XDG_{kind.upper()}_HOME": str(folder / kind) for kind in ("config", "data", "state", "cache")}
    return homes | {"GSETTINGS_BACKEND": "keyfile"}
