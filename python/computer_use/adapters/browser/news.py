"""What has happened that no element shows: refusals, file choosers and downloads."""

import re
from itertools import count
from pathlib import Path

from playwright.async_api import Download, Error

from computer_use.adapters.plugin import Notice

_MOST_KEPT = 20


def first_line(error: Exception) -> str:
    return re.sub(r"^\w+\.\w+: ", "", str(error)).partition("\n")[0] or type(error).__name__


class News:
    def __init__(self, downloads: Path) -> None:
        self._downloads = downloads
        self._notices: list[Notice] = []
        self.downloading: set[Download] = set()

    def add(self, notice: Notice) -> None:
        self._notices = [*(old for old in self._notices[1 - _MOST_KEPT :] if old != notice), notice]

    def take(self) -> list[Notice]:
        notices, self._notices = self._notices, []
        return notices

    def begin_action(self) -> None:
        """What was refused before now is still told, and does not fail the action."""
        self._notices = [{"code": old["code"], "message": old["message"]} for old in self._notices]

    @property
    def has_refusal(self) -> bool:
        return any("rule" in notice for notice in self._notices)

    async def save(self, download: Download) -> None:
        name = Path(Path(download.suggested_filename).name or "download")
        self.downloading.add(download)
        begun: Notice = {"code": "DOWNLOAD", "message": f"{name.name!r} is being downloaded."}
        self.add(begun)
        try:
            self._downloads.mkdir(0o700, parents=True, exist_ok=True)
            names = (name.with_stem(f"{name.stem} ({number})") if number else name for number in count())
            await download.path()
            path = next(path for one in names if not (path := self._downloads / one).exists())
            path.touch()
            await download.save_as(path)
            await download.delete()
            outcome = f"was downloaded to {path}"
        except (Error, OSError) as error:
            outcome = f"could not be downloaded: {first_line(error)}"
        self._notices = [notice for notice in self._notices if notice != begun]
        self.add({"code": "DOWNLOAD", "message": f"{name.name!r} {outcome}"})
        self.downloading.discard(download)
