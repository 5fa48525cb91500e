"""The user's browser, and how it is started."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from computer_use import places

_COMMANDS = ("google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge")
_BUNDLES = ("Google Chrome", "Chromium", "Microsoft Edge")

#: Beside Playwright's own, which turn off updates, sync, field trials and background requests.
ARGUMENTS = (
    "--window-size=1280,900",
    "--no-pings",
    # No switch turns these two off, so they are given addresses that are on no network.
    "--component-updater=url-source=data:",
    '--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}',
    "--disable-domain-reliability",
    "--disable-smooth-scrolling",
)

_PREFERENCES = {
    # A page that is fetched ahead of time is fetched past the `url` rules.
    "net": {"network_prediction_options": 2},
    "alternate_error_pages": {"enabled": False},
    "autofill": {"credit_card_enabled": False, "profile_enabled": False},
    "credentials_enable_service": False,
    "safebrowsing": {"enabled": False},
    "search": {"suggest_enabled": False},
    "signin": {"allowed": False, "allowed_on_next_startup": False},
    "translate": {"enabled": False},
}
_LOCAL_STATE = {"network_time": {"network_time_queries_enabled": False}, "dns_over_https": {"mode": "off"}}


def installed_browser(environ: Mapping[str, str]) -> str | None:
    folders = ("/Applications", f"{places.home(environ)}/Applications")
    bundles = (f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _BUNDLES for folder in folders)
    found = (shutil.which(program, path=environ.get("PATH")) for program in (*_COMMANDS, *bundles))
    return next(filter(None, found), None)


def has_display() -> bool:
    return places.SYSTEM != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def prepare_profile(folder: Path) -> None:
    (folder / "Default").mkdir(parents=True)
    (folder / "Default" / "Preferences").write_text(json.dumps(_PREFERENCES))
    (folder / "Local State").write_text(json.dumps(_LOCAL_STATE))
