"""Where cases come from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from computer_use.config_files import parse_config, read_config
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.usecases.cases import Case, CasesFile

LOCAL = Path("usecases", "cases.yaml")
BUNDLED = Path(__file__).with_name("cases.yaml")
_MOST_LISTED = 30


@dataclass(frozen=True)
class Catalog:
    path: Path
    cases: list[Case]

    @classmethod
    def find(cls, cwd: Path, given: str | os.PathLike[str] | None = None) -> "Catalog":
        """The file that is given, else the working folder's, else the bundled one."""
        for path in (cwd / LOCAL, BUNDLED) if given is None else (cwd / given,):
            if file := read_config(path, CasesFile, once=True):
                return cls(path, file.cases)
        raise ComputerUseError(
            ErrorCode.INVALID_CONFIG, f"There is no case file {path}.", {"path": str(path)}
        )

    @classmethod
    def parse(cls, path: Path, content: bytes) -> "Catalog":
        return cls(path, parse_config(path, content, CasesFile).cases)

    def chosen(self, ids: Sequence[str]) -> list[Case]:
        """With no ids, all of them."""
        by_id = {case.id.casefold(): case for case in self.cases}
        unknown = [name for name in ids if name.casefold() not in by_id]
        if unknown or not self.cases:
            known = ", ".join(case.id for case in self.cases[:_MOST_LISTED]) or "none"
            known += " and more" * (len(self.cases) > _MOST_LISTED)
            which = f" {unknown[0][:200]!r}" if unknown else ""
            message = f"There is no case{which} in {self.path}. It has {known}."
            raise ComputerUseError(ErrorCode.UNKNOWN_USE_CASE, message, {"delivered": "no"})
        return [by_id[name.casefold()] for name in ids] or self.cases
