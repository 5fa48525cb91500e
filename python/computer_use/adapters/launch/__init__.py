"""Installed apps, and how each system starts them."""

from computer_use.adapters.launch.base import Installed, Launcher
from computer_use.adapters.launch.linux import LinuxLauncher

__all__ = ["Installed", "Launcher", "launcher_for"]


def launcher_for(backend: str) -> Launcher:
    return LinuxLauncher() if backend == "linux" else Launcher()
