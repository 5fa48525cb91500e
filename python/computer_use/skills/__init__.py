"""Installs the page that teaches an agent the command."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Literal

from computer_use import places
from computer_use.inputs import read_start
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.whole_files import write_whole

#: The folder that holds each host's `skills`: under the home folder, unless this variable moves it.
HOSTS = {
    "claude": (".claude", "CLAUDE_CONFIG_DIR"),
    "codex": (".agents", ""),
    "openclaw": (".openclaw", "OPENCLAW_STATE_DIR"),
}
#: Far more than any skill of ours.
_LARGEST = 1 << 20
_SEAL = re.compile(r"\n<!-- computer-use skill (\w+) -->\s*\Z")


def text_for(host: str) -> str:
    """It ends with a digest, by which a later version can tell that nobody has edited it."""
    text = Path(__file__).with_name("SKILL.md").read_text("utf-8")
    if host == "openclaw":  # It reads only frontmatter values that are on one line.
        metadata = json.dumps({"openclaw": {"requires": {"bins": [places.NAME]}}})
        text = text.replace("\n---\n", f"\nmetadata: {metadata}\n---\n", 1)
        text += "\n" + Path(__file__).with_name("OPENCLAW.md").read_text("utf-8")
    return sealed(text)


def sealed(text: str) -> str:
    return f"{text}\n<!-- computer-use skill {hashlib.sha256(text.encode()).hexdigest()[:16]} -->\n"


def install(
    host: str, folder: str | None, caller: Caller, *, force: bool
) -> tuple[Path, Literal["installed", "updated", "unchanged"]]:
    if folder is None:
        usual, variable = HOSTS[host]
        skills = Path(caller.environ.get(variable) or Path(places.home(caller.environ), usual), "skills")
    else:
        skills = Path(folder)
    expanded = os.path.expanduser(skills)  # noqa: PTH111 (it must not raise)
    path, text = caller.cwd / expanded / places.NAME / "SKILL.md", text_for(host)
    try:
        found = read_start(path, _LARGEST) if path.exists() else None
        old = None if found is None else found.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        if old == text:
            return path, "unchanged"
        if old and not force and sealed(_SEAL.sub("", old)).rstrip() != old.rstrip():
            message = f"{path} has been edited, or is another skill. --force replaces it."
            raise ComputerUseError(ErrorCode.INVALID_CONFIG, message, {"path": str(path)})
        real = path.resolve()
        real.parent.mkdir(parents=True, exist_ok=True)
        write_whole(real, text.encode(), private=False)
    except OSError as error:
        message = f"Cannot write {path}: {error.strerror}. Give another --dir."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message) from None
    return path, "installed" if old is None else "updated"
