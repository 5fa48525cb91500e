"""What only Windows itself can say about its apps."""

import sys

assert sys.platform == "win32"

import ctypes
import winreg
from collections.abc import Iterator
from contextlib import suppress

from computer_use.adapters.launch.windows_catalogue import Package, System

_APP_PATHS = r"Software\Microsoft\Windows\CurrentVersion\App Paths"
# Microsoft does not document this key. The documented list needs WinRT or a second of PowerShell.
_PACKAGES = (
    r"Software\Classes\Local Settings\Software\Microsoft\Windows\CurrentVersion"
    r"\AppModel\Repository\Packages"
)
_ASSOCF_INIT_IGNOREUNKNOWN, _ASSOCSTR_EXECUTABLE, _ASSOCSTR_APPID = 0x400, 2, 21
_LONGEST = 2048

_light, _shell, _kernel = (ctypes.WinDLL(name) for name in ("shlwapi", "shell32", "kernel32"))
_shell.CommandLineToArgvW.restype = ctypes.POINTER(ctypes.c_wchar_p)


class RealSystem(System):
    def stamp(self) -> object:
        found = []
        for root in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            for path in (_APP_PATHS, _PACKAGES):
                with suppress(OSError), winreg.OpenKey(root, path) as key:
                    found.append(winreg.QueryInfoKey(key))
        return tuple(found)

    def app_paths(self) -> Iterator[str]:
        for root in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            yield from (program.strip('"') for _, program in _values_below(root, _APP_PATHS, ""))

    def packages(self) -> Iterator[Package]:
        return map(Package._make, _values_below(winreg.HKEY_CURRENT_USER, _PACKAGES, "PackageRootFolder"))

    def resource(self, reference: str) -> str | None:
        text = ctypes.create_unicode_buffer(_LONGEST)
        return None if _light.SHLoadIndirectString(reference, text, _LONGEST, None) else text.value

    def handlers(self, extension: str) -> Iterator[str]:
        for wanted in (_ASSOCSTR_APPID, _ASSOCSTR_EXECUTABLE):
            text, size = ctypes.create_unicode_buffer(_LONGEST), ctypes.c_ulong(_LONGEST)
            flags = _ASSOCF_INIT_IGNOREUNKNOWN
            if _light.AssocQueryStringW(flags, wanted, extension, None, text, ctypes.byref(size)) == 0:
                yield text.value

    def split(self, arguments: str) -> list[str]:
        count = ctypes.c_int()
        # The first word, being the program, is split by other rules.
        words = _shell.CommandLineToArgvW(f"program {arguments}", ctypes.byref(count))
        try:
            return list(words[1 : count.value]) if words else []
        finally:
            _kernel.LocalFree(words)


def _values_below(root: int, path: str, value: str) -> Iterator[tuple[str, str]]:
    """Each key below `path` that has this value, with its text."""
    with suppress(OSError), winreg.OpenKey(root, path) as parent:
        for name in [winreg.EnumKey(parent, at) for at in range(winreg.QueryInfoKey(parent)[0])]:
            with suppress(OSError), winreg.OpenKey(parent, name) as key:
                if isinstance(text := winreg.QueryValueEx(key, value)[0], str):
                    yield name, text
