"""Writes an Xauthority file, which saves depending on `xauth`."""

import socket
import struct
from pathlib import Path

_FAMILY_LOCAL = 256
_FAMILY_WILD = 0xFFFF


def write_xauthority(path: Path, cookie: bytes, display: str) -> None:
    # Some clients do not know the wildcard; it serves the others if the host's name changes.
    addresses = {_FAMILY_LOCAL: socket.gethostname().encode(), _FAMILY_WILD: b""}
    content = b""
    for family, address in addresses.items():
        content += struct.pack(">H", family)
        for field in (address, display.encode(), b"MIT-MAGIC-COOKIE-1", cookie):
            content += struct.pack(">H", len(field)) + field
    path.touch(mode=0o600)
    path.write_bytes(content)
