"""Reads who may open a file or pipe."""

import ctypes
import re

_security = ctypes.WinDLL("advapi32")
FILE, KERNEL_OBJECT = 1, 6
_DACL = 4
IS_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def allowed(thing):
    """The SIDs or their aliases, for a path or a handle."""
    descriptor, text = ctypes.c_void_p(), ctypes.c_wchar_p()
    rest = (_DACL, None, None, None, None, ctypes.byref(descriptor))
    if isinstance(thing, int):
        assert _security.GetSecurityInfo(ctypes.c_void_p(thing), KERNEL_OBJECT, *rest) == 0
    else:
        assert _security.GetNamedSecurityInfoW(str(thing), FILE, *rest) == 0
    spell = _security.ConvertSecurityDescriptorToStringSecurityDescriptorW
    assert spell(descriptor, 1, _DACL, ctypes.byref(text), None)
    return set(re.findall(r"\(A;[^)]*;([^;)]+)\)", text.value))
