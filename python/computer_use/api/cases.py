"""Use cases, with no need of a desktop."""

import os
from pathlib import Path

from computer_use.protocol.caller import Caller
from computer_use.usecases import Case, Catalog, planning


def list_cases(cases: str | os.PathLike[str] | None = None) -> list[Case]:
    """Those of that file, else of `usecases/cases.yaml`, else the bundled ones."""
    return list(Catalog.find(Path.cwd(), cases).cases)


def dry_run_cases(*ids: str, cases: str | os.PathLike[str] | None = None, fake: bool = False) -> list[Case]:
    """Raises for a case that could not pass on any desktop. Nothing is done."""
    return planning.plan(Caller.current(), Catalog.find(Path.cwd(), cases).chosen(ids), fake=fake)
