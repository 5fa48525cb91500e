"""Where files live. Each answer depends on the environment given, because the daemon serves many callers.

The thin client imports this, so it uses only modules that Python has loaded already, and zlib.
"""

import os
import sys
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

NAME = "computer-use"
SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)

# Socket paths are limited to about 100 bytes.
_LONGEST_RUNTIME_FOLDER = 60
_SCREEN = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
_CREDENTIALS = ("XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS")


def without_secrets(environ: "Mapping[str, str]") -> dict[str, str]:
    """For a process that we start."""
    secret = ("COMPUTER_USE_SECRET_", "COMPUTER_USE_API_KEY", "TYPESAFE_API_KEY")
    return {name: value for name, value in environ.items() if not name.startswith(secret)}


def home(environ: "Mapping[str, str]") -> str:
    return environ.get("USERPROFILE" if SYSTEM == "windows" else "HOME") or os.path.expanduser("~")


def _user_folder(environ: "Mapping[str, str]", variable: str, default: str) -> str:
    if SYSTEM == "macos":
        return os.path.join(home(environ), "Library", "Application Support", NAME)
    if SYSTEM == "windows":
        variable, default = "LOCALAPPDATA", os.path.join("AppData", "Local")
    base = environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.join(home(environ), default), NAME)


def config_folder(environ: "Mapping[str, str]") -> str:
    return _user_folder(environ, "XDG_CONFIG_HOME", ".config")


def state_folder(environ: "Mapping[str, str]") -> str:
    return environ.get("COMPUTER_USE_HOME") or _user_folder(environ, "XDG_STATE_HOME", ".local/state")


def make_private_folder(path: "str | os.PathLike[str]") -> None:
    """Makes it, with its parents, unless it is there."""
    if sys.platform != "win32":
        os.makedirs(path, 0o700, exist_ok=True)
    elif not os.path.isdir(path):
        from computer_use import win32

        os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
        try:
            win32.make_private_folder(os.fspath(path))
        except FileExistsError:
            if not os.path.isdir(path):
                raise


def keep_private(file: "str | os.PathLike[str]") -> None:
    """For a new, empty file outside a private folder. On Windows its mode means nothing."""
    if sys.platform == "win32":
        from computer_use import win32

        win32.make_file_private(os.fspath(file))


def runtime_folder(environ: "Mapping[str, str]") -> str:
    """The owner-only folder for sockets and locks. Raises `OSError` if it cannot be had."""
    if sys.platform == "win32":
        folder = os.path.join(config_folder(environ), "run")
        make_private_folder(folder)
        return folder
    base = environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
    usable = (
        os.path.isabs(base) and len(os.fsencode(base)) <= _LONGEST_RUNTIME_FOLDER and os.access(base, os.W_OK)
    )
    folder = os.path.join(base, NAME) if usable else f"/tmp/{NAME}-{os.getuid()}"
    make_private_folder(folder)
    found = os.lstat(folder)
    if found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise PermissionError(f"{folder} must be a folder that only you can open. Remove it.")
    return folder


def _keyed(environ: "Mapping[str, str]", stem: str, values: "list[str]") -> str:
    key = zlib.crc32(os.fsencode("\0".join(values)))
    return os.path.join(runtime_folder(environ), f"{stem}-{key:08x}")


def _of_screen(environ: "Mapping[str, str]", stem: str) -> str:
    """One for each screen, however a caller reaches it."""
    return _keyed(
        environ, stem, ["" if SYSTEM == "windows" else environ.get("DISPLAY", "").removesuffix(".0")]
    )


def input_lock(environ: "Mapping[str, str]") -> str:
    return _of_screen(environ, "input") + ".lock"


def stop_flag(environ: "Mapping[str, str]") -> str:
    return _of_screen(environ, "stopped")


def browser_socket(environ: "Mapping[str, str]") -> str:
    return _of_screen(environ, "browser") + ".sock"


def host_of(pid: int) -> str:
    """Stands for a process's permissions: on macOS its app, and on Windows its logon and level."""
    if sys.platform == "win32":
        from computer_use import win32

        return str(win32.Standing(pid))
    if SYSTEM != "macos":
        return ""
    import ctypes

    try:
        responsible = ctypes.CDLL(None).responsibility_get_pid_responsible_for_pid(pid)
    except AttributeError:
        # The function is private and may go. No two apps share a session.
        return f"session {os.getsid(pid)}"
    # A process that no app started has the permissions of Python itself.
    return str(responsible) if responsible > 0 and responsible != pid else "python"


def daemon_stem(environ: "Mapping[str, str]", host: "str | None" = None) -> str:
    """The path, less its suffix, of the socket, lock and log of this desktop's and this host's daemon."""
    desktop = [environ.get(name, "") for name in _SCREEN + _CREDENTIALS if SYSTEM != "windows"]
    return _keyed(environ, "daemon", [*desktop, host_of(os.getpid()) if host is None else host])
