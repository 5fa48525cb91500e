"""Which model server to use, and how."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, ValidationError, field_validator

from computer_use import places
from computer_use.config_files import Config, parse_data, read_content
from computer_use.protocol.base import plain_key
from computer_use.protocol.errors import ComputerUseError, ErrorCode

DEFAULT_FILE = ".ui-tars-cli.json"
_VARIABLES = {
    "base_url": "COMPUTER_USE_BASE_URL",
    "model": "COMPUTER_USE_MODEL",
    "api_key": "COMPUTER_USE_API_KEY",
}


class ModelSettings(Config):
    """An OpenAI-compatible server, and a model on it."""

    # The default file is another tool's too, which may keep more in it.
    model_config = ConfigDict(extra="ignore", str_strip_whitespace=True, hide_input_in_errors=True)

    base_url: str
    model: str = Field(min_length=1)
    api_key: str = Field("", repr=False, pattern=r"^[!-~]*$")
    use_responses_api: bool = False
    #: For each attempt at a request.
    timeout_ms: int = Field(60_000, gt=0, le=3_600_000)
    max_tokens: int | None = Field(None, gt=0)

    @field_validator("base_url")
    @classmethod
    def checked_address(cls, url: str) -> str:
        try:
            parts = urlsplit(url)
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return url
        except ValueError:
            pass
        raise ValueError("give an address such as http://localhost:8000/v1")

    @classmethod
    def load(
        cls, file: str | os.PathLike[str] | None = None, environ: Mapping[str, str] = os.environ, **given: Any
    ) -> Self:
        """From the file, by default `~/.ui-tars-cli.json`. Variables override it, and `given` all else."""
        usual = Path(places.home(environ), DEFAULT_FILE)
        path = usual if file is None else Path(os.path.expanduser(file))  # noqa: PTH111 (it must not raise)
        overrides = {field: environ[name] for field, name in _VARIABLES.items() if environ.get(name)}
        overrides |= {field: value for field, value in given.items() if value is not None}
        layers = (read_mapping(path, required=file is not None), overrides)
        try:
            return cls.model_validate({plain_key(key): value for one in layers for key, value in one.items()})
        except ValidationError as error:
            first = error.errors()[0]
            key = str(first["loc"][0]).replace("Url", "URL")
            problem = {
                "missing": "it is not set",
                "string_pattern_mismatch": "it may hold only ASCII, with no spaces",
            }.get(first["type"], first["msg"].removeprefix("Value error, "))
            message = (
                f"{key}: {problem}. Put baseURL, model and apiKey in {path}, "
                f"or set {', '.join(_VARIABLES.values())}."
            )
            raise ComputerUseError(ErrorCode.INVALID_CONFIG, message) from None


def read_mapping(path: Path, *, required: bool = True) -> dict[str, Any]:
    """A JSON or YAML file that holds one mapping."""
    content = read_content(path, once=True)
    if content is None and required:
        raise ComputerUseError(ErrorCode.INVALID_CONFIG, f"Cannot read {path}: there is no such file.")
    if not isinstance(data := parse_data(path, content or b""), dict):
        raise ComputerUseError(ErrorCode.INVALID_CONFIG, f"{path} must hold keys with their values.")
    return data
