"""Writes a file so that it is never seen half written."""

import os
import secrets
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from computer_use import places

#: Unlike `os.replace`, each fails if the file is there. Not every Windows volume has links.
_put_if_absent = os.rename if sys.platform == "win32" else os.link


def write_whole(path: Path, content: bytes, *, private: bool = True, replace: bool = True) -> None:
    """A `private` file is the owner's alone. Without `replace`, one that exists is `FileExistsError`."""
    draft = path.parent / f".{secrets.token_hex(8)}.part"
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            if private:
                places.keep_private(draft)
            file.write(content)
        (os.replace if replace else _put_if_absent)(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()
