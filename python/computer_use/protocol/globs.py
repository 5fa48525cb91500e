import re
import unicodedata
from collections.abc import Iterable

_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")


def _as_it_looks(text: str) -> str:
    """A rule pasted from a page may have another kind of space, or an accent apart from its letter."""
    return text if text.isascii() else _SPACES.sub(" ", unicodedata.normalize("NFC", text))


class Globs:
    """`*` and `?` are the only special characters, and case is ignored."""

    def __init__(self, globs: Iterable[str]) -> None:
        self._pattern = re.compile("|".join(map(self._translate, globs)), re.IGNORECASE | re.DOTALL)

    @staticmethod
    def _translate(glob: str) -> str:
        first, *rest = (re.escape(part).replace(r"\?", ".") for part in _as_it_looks(glob).split("*"))
        # Atomic groups keep a glob with many stars from backtracking through a long name.
        return (
            first
            + "".join(f"(?>.*?{part})" for part in rest[:-1])
            + "".join(f".*{part}" for part in rest[-1:])
        )

    def match(self, *texts: str) -> bool:
        return any(self._pattern.fullmatch(_as_it_looks(text)) for text in texts)
