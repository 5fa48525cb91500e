"""Installed apps, and how each system starts them."""

import sys

from computer_use.adapters.launch.base import Installed, Launch, Launcher
from computer_use.adapters.launch.linux import LinuxLauncher
from computer_use.adapters.launch.macos import MacLauncher

__all__ = ["Installed", "Launch", "Launcher", "launcher_for"]


def launcher_for(backend: str) -> Launcher:
    if sys.platform == "win32" and backend == "windows":
        from computer_use.adapters.launch.windows import WindowsLauncher
        from computer_use.adapters.launch.windows_system import RealSystem

        return WindowsLauncher(RealSystem())
    launchers: dict[str, Launcher] = {"linux": LinuxLauncher(), "macos": MacLauncher()}
    return launchers.get(backend, Launcher())
