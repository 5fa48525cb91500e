"""The commands that are tools although they are neither looks nor actions."""

from typing import Any

from pydantic import Field

from computer_use.protocol.requests import Request, Targeted


class Windows(Request):
    """List the windows, front first."""

    kind = "windows"


class Apps(Request):
    """List the apps that `open` can start, and those that run."""

    kind = "apps"

    running: bool = Field(False, description="Only those that have a window.")


class Batch(Targeted):
    """Run several commands on one app, stopping at the first failure. Each is checked and verified."""

    kind = "batch"

    steps: Any = Field(
        description='Such as [{"type":{"role":"textbox","text":"hi"}},{"menu":{"path":"File > Save"}}].',
        json_schema_extra={"type": "array", "items": {"type": "object"}},
    )
