"""Finds the programs that a sandbox is made of."""

import os
import shutil
from collections.abc import Mapping

from computer_use.protocol.errors import ComputerUseError, ErrorCode

_PACKAGES = {
    "Xvfb": "xvfb",
    "dbus-daemon": "dbus",
    "dbus-send": "dbus",
    "at-spi-bus-launcher": "at-spi2-core",
    "openbox": "openbox",
}

# The launcher is never on PATH: Debian and Fedora, older Debian, openSUSE, Arch.
_LAUNCHER_FOLDERS = ("/usr/libexec", "/usr/lib/at-spi2-core", "/usr/libexec/at-spi2", "/usr/lib")


def find_programs(environ: Mapping[str, str]) -> dict[str, str]:
    """Each program's path by its name. The error names all that are missing."""
    search = os.pathsep.join([environ.get("PATH", os.defpath), *_LAUNCHER_FOLDERS])
    found = {name: path for name in _PACKAGES if (path := shutil.which(name, path=search))}
    if missing := [name for name in _PACKAGES if name not in found]:
        packages = sorted({_PACKAGES[name] for name in missing})
        raise ComputerUseError(
            ErrorCode.DESKTOP_UNAVAILABLE,
            f"The sandbox needs {', '.join(missing)}. "
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(packages)}",
            {"missing": missing, "packages": packages},
        )
    return found
