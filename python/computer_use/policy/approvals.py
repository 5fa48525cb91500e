"""Requests for a person's approval, and those that were given, as files in the state folder.

A request is `ID.asked`. Approving makes it `ID.given`. Redeeming removes that, so only one caller can.
"""

import hashlib
import os
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from computer_use import places
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.results import Approval
from computer_use.whole_files import write_whole

REDEEM_WITHIN = 5 * 60
#: The screen will have moved on by then.
ANSWER_WITHIN = 30 * 60


class Approvals:
    def __init__(self, state_folder: Path) -> None:
        self._folder = state_folder / "approvals"

    def id_for(self, binding: bytes) -> str:
        """The same for the same action. It is keyed, because what is bound may be a password."""
        places.make_private_folder(self._folder)
        key = self._folder / "key"
        if not key.exists():
            with suppress(FileExistsError):
                write_whole(key, secrets.token_bytes(32), replace=False)
        return hashlib.blake2b(binding, key=key.read_bytes(), digest_size=8).hexdigest()

    def ask(self, approval: Approval) -> None:
        self._forget_old()
        write_whole(self._folder / f"{approval.id}.asked", approval.model_dump_json().encode())

    def waiting(self) -> list[Approval]:
        """Oldest first."""
        self._forget_old()
        found = []
        for path in self._folder.glob("*.asked"):
            with suppress(FileNotFoundError, ValidationError):
                found.append((path.stat().st_mtime, Approval.model_validate_json(path.read_bytes())))
        return [approval for _, approval in sorted(found, key=lambda pair: pair[0])]

    def find(self, approval_id: str) -> Approval:
        for approval in self.waiting():
            if approval.id == approval_id.strip().lower():
                return approval
        shown = approval_id if re.fullmatch(r"\w{1,40}", approval_id) else "that id"
        message = f"Nothing is waiting for approval as {shown}. `approve --list` shows what is."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message)

    def give(self, approval_id: str, when: float | None = None) -> None:
        """`when` keeps the time of one that is handed back unused."""
        self.dismiss(approval_id)
        given = self._folder / f"{approval_id}.given"
        write_whole(given, b"")
        if when is not None:
            os.utime(given, (when, when))

    def dismiss(self, approval_id: str) -> None:
        (self._folder / f"{approval_id}.asked").unlink(missing_ok=True)

    def redeem(self, approval_id: str) -> float | None:
        """When it was given, if it still held. It holds no longer."""
        given = self._folder / f"{approval_id}.given"
        try:
            when = given.stat().st_mtime
            # On Windows two callers can both succeed in removing one file.
            with FileLock(self._folder / "lock", mode=0o600):
                given.unlink()
        except FileNotFoundError:
            return None
        return when if -1 <= time.time() - when <= REDEEM_WITHIN else None

    def _forget_old(self) -> None:
        for path in [*self._folder.glob("*.asked"), *self._folder.glob("*.given")]:
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > ANSWER_WITHIN:
                    path.unlink()
