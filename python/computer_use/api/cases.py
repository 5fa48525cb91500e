"""Use cases, with no need of a desktop."""

import os
from pathlib import Path

from computer_use.usecases import Case, Catalog


def list_cases(cases: str | os.PathLike[str] | None = None) -> list[Case]:
    """Those of that file, else of `usecases/cases.yaml`, else the bundled ones, with their steps checked."""
    return list(Catalog.find(Path.cwd(), cases).cases)
