import re
from collections.abc import Iterable


class Globs:
    """`*` and `?` are the only special characters, and case is ignored."""

    def __init__(self, globs: Iterable[str]) -> None:
        self._pattern = re.compile("|".join(map(self._translate, globs)), re.IGNORECASE | re.DOTALL)

    @staticmethod
    def _translate(glob: str) -> str:
        first, *rest = (re.escape(part).replace(r"\?", ".") for part in glob.split("*"))
        # Atomic groups keep a glob with many stars from backtracking through a long name.
        return (
            first
            + "".join(f"(?>.*?{part})" for part in rest[:-1])
            + "".join(f".*{part}" for part in rest[-1:])
        )

    def match(self, *texts: str) -> bool:
        return any(self._pattern.fullmatch(text) for text in texts)
