"""Which model server to use, and how."""

import codecs
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, ValidationError, field_validator

from computer_use import places
from computer_use.config_files import MAX_BYTES, Config, parse_data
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
        path = Path(places.home(environ), DEFAULT_FILE) if file is None else Path(file).expanduser()
        overrides = {field: environ[name] for field, name in _VARIABLES.items() if environ.get(name)}
        overrides |= {field: value for field, value in given.items() if value is not None}
        try:
            return cls.model_validate(_read(path, required=file is not None) | overrides)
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


def read_mapping(path: Path) -> dict[str, Any]:
    """A JSON or YAML file that holds one mapping. Nulls are left out."""
    try:
        with path.open("rb") as file:
            data = parse_data(path, file.read(MAX_BYTES + 4).removeprefix(codecs.BOM_UTF8))
    except OSError as error:
        raise ComputerUseError(ErrorCode.INVALID_CONFIG, f"Cannot read {path}: {error.strerror}.") from None
    if not isinstance(data, dict):
        raise ComputerUseError(ErrorCode.INVALID_CONFIG, f"{path} must hold keys with their values.")
    return {key: value for key, value in data.items() if value is not None}


def _read(path: Path, *, required: bool) -> dict[str, Any]:
    return read_mapping(path) if required or path.exists() else {}
