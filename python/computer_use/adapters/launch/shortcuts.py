"""Reads what a Windows shortcut starts. The format is Microsoft's [MS-SHLLINK]."""

import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_HEADER = 0x4C
_HAS_ID_LIST, _HAS_LINK_INFO, _IS_UNICODE, _HAS_EXPANDABLE_TARGET = 0x1, 0x2, 0x80, 0x200
_IGNORES_LINK_INFO = 0x100
#: The strings that may follow, in order, each with the flag that says that it does.
_STRINGS = {"comment": 0x4, "relative": 0x8, "folder": 0x10, "arguments": 0x20, "icon": 0x40}
_EXPANDABLE_TARGET = 0xA0000001
_LEGACY = "mbcs" if sys.platform == "win32" else "cp1252"
_LARGEST = 1 << 20


class Shortcut(NamedTuple):
    #: It may hold `%VARIABLES%`, or be relative to the shortcut's own folder.
    target: str
    arguments: str
    folder: str


def read_shortcut(path: Path) -> Shortcut | None:
    """`None` for one that is damaged or does not name a file, such as an installer's advertisement."""
    with suppress(OSError, ValueError, struct.error), path.open("rb") as file:
        return _parse(file.read(_LARGEST))
    return None


def _parse(data: bytes) -> Shortcut | None:
    size, flags = struct.unpack_from("<I16xI", data)
    if size != _HEADER:
        return None
    at, target, strings = _HEADER, "", dict.fromkeys(_STRINGS, "")
    if flags & _HAS_ID_LIST:
        at += 2 + struct.unpack_from("<H", data, at)[0]
    if flags & _HAS_LINK_INFO:
        target = "" if flags & _IGNORES_LINK_INFO else _local_path(data[at:])
        at += struct.unpack_from("<I", data, at)[0]
    width, encoding = (2, "utf-16-le") if flags & _IS_UNICODE else (1, _LEGACY)
    for name in (name for name, flag in _STRINGS.items() if flags & flag):
        length = struct.unpack_from("<H", data, at)[0] * width
        strings[name] = struct.unpack_from(f"{length}s", data, at + 2)[0].decode(encoding).partition("\0")[0]
        at += 2 + length
    while flags & _HAS_EXPANDABLE_TARGET and at + 8 <= len(data):
        size, signature = struct.unpack_from("<II", data, at)
        if signature == _EXPANDABLE_TARGET:
            target = _wide(data[at + 268 : at + 788]) or _narrow(data[at + 8 : at + 268])
        at += max(size, 8)
    target = target or strings["relative"]
    return Shortcut(target, strings["arguments"], strings["folder"]) if target else None


def _local_path(info: bytes) -> str:
    _, header, flags, _, base, _, suffix = struct.unpack_from("<7I", info)
    if not flags & 1:
        return ""  # It is on the network.
    if header >= 0x24:
        return "".join(_wide(info[at:]) for at in struct.unpack_from("<2I", info, 28) if at)
    return _narrow(info[base:]) + _narrow(info[suffix:])


def _narrow(data: bytes) -> str:
    return data.partition(b"\0")[0].decode(_LEGACY)


def _wide(data: bytes) -> str:
    return data.decode("utf-16-le", "replace").partition("\0")[0]
