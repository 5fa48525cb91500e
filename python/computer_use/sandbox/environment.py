"""The environment of programs inside a sandbox."""

from collections.abc import Mapping
from pathlib import Path

#: Holds the sandbox's folder. It tells which processes are inside.
MARKER = "COMPUTER_USE_SANDBOX"

# These would lead a program back to the outer desktop, or describe a desktop that is not here.
_OUTER_DESKTOP = (
    "AT_SPI_BUS_ADDRESS",
    "DBUS_SESSION_BUS_",
    "DBUS_STARTER_",
    "DESKTOP_AUTOSTART_ID",
    "DESKTOP_SESSION",
    "DESKTOP_STARTUP_ID",
    "DISPLAY",
    "GDK_DPI_SCALE",
    "GDK_SCALE",
    "GDMSESSION",
    "GNOME_DESKTOP_SESSION_ID",
    "GNOME_KEYRING_CONTROL",
    "GNOME_SETUP_DISPLAY",
    "GNOME_TERMINAL_SCREEN",
    "GNOME_TERMINAL_SERVICE",
    "GTK_A11Y",
    "GTK_IM_MODULE",
    "GTK_MODULES",
    "HYPRLAND_INSTANCE_SIGNATURE",
    "I3SOCK",
    "KDE_FULL_SESSION",
    "KDE_SESSION_UID",
    "KDE_SESSION_VERSION",
    "MOZ_ENABLE_WAYLAND",
    "NO_AT_BRIDGE",
    "QT_AUTO_SCREEN_SCALE_FACTOR",
    "QT_IM_MODULE",
    "QT_IM_MODULES",
    "QT_QPA_PLATFORMTHEME",
    "QT_SCALE_FACTOR",
    "QT_SCREEN_SCALE_FACTORS",
    "SESSION_MANAGER",
    "SWAYSOCK",
    "WAYLAND_DISPLAY",
    "WAYLAND_SOCKET",
    "WINDOWID",
    "XDG_ACTIVATION_TOKEN",
    "XDG_CURRENT_DESKTOP",
    "XDG_SESSION_DESKTOP",
    "XMODIFIERS",
)

_SETTINGS = {
    "XDG_SESSION_TYPE": "x11",
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
    # There is no GPU.
    "GSK_RENDERER": "cairo",
    # Join the accessibility bus: Chromium, Firefox, Qt, LibreOffice.
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
    "QT_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "SAL_USE_VCLPLUGIN": "gtk3",
    # dbus-broker would ask systemd, which is not on this bus, to start the registry.
    "ATSPI_DBUS_IMPLEMENTATION": "dbus-daemon",
    # Leave the user's real settings alone. Apps then run on their defaults; see `refresh-interval` in
    # tests/real_apps.py for how to give one a setting.
    "GSETTINGS_BACKEND": "memory",
    # There are no portals and no gvfs to wait for.
    "GTK_USE_PORTAL": "0",
    "GIO_USE_VFS": "local",
    "GIO_USE_VOLUME_MONITOR": "unix",
}


def inner_environ(outer: Mapping[str, str], folder: Path) -> dict[str, str]:
    """All but the addresses of the servers, which are known once those run."""
    environ = {name: value for name, value in outer.items() if not name.startswith(_OUTER_DESKTOP)}
    environ |= _SETTINGS
    environ |= {MARKER: str(folder), "XDG_RUNTIME_DIR": str(folder), "XAUTHORITY": str(folder / "Xauthority")}
    if not environ.get("LANG"):
        environ["LANG"] = "C.UTF-8"
    return environ
