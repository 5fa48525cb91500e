"""Connections over a Unix socket. A request ends where the client closes its side."""

import sys

assert sys.platform != "win32"

import os
from _socket import (  # `socket` is as slow to import as Python starts
    AF_UNIX,
    SHUT_WR,
    SOCK_STREAM,
    SOL_SOCKET,
)
from _socket import socket as Connection

__all__ = ["Connection", "connect", "peer_of", "receive_request", "send_request"]

# From <sys/un.h> and <sys/ucred.h> on macOS.
_SOL_LOCAL, _LOCAL_PEERCRED, _LOCAL_PEERPID, _XUCRED_SIZE = 0, 1, 2, 76


def connect(stem: str, timeout: float) -> Connection:
    connection = Connection(AF_UNIX, SOCK_STREAM)
    try:
        connection.settimeout(timeout)
        connection.connect(stem + ".sock")
    except OSError:
        connection.close()
        raise
    return connection


def peer_of(connection: Connection) -> int:
    """The pid at the other end, from the kernel. Raises `PermissionError` if it is another user's."""
    import struct

    if sys.platform == "linux":
        from _socket import SO_PEERCRED

        pid, uid, _ = struct.unpack("iII", connection.getsockopt(SOL_SOCKET, SO_PEERCRED, 12))
    else:
        pid = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID)
        _, uid = struct.unpack_from("II", connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_SIZE))
    if uid != os.getuid():
        raise PermissionError("it is another user's")
    return int(pid)


def send_request(connection: Connection, request: bytes) -> None:
    connection.sendall(request)
    connection.shutdown(SHUT_WR)


def receive_request(connection: Connection, limit: int) -> bytes:
    """Stops once it has more than `limit` bytes."""
    request = bytearray()
    while len(request) <= limit and (piece := connection.recv(1 << 16)):
        request += piece
    return bytes(request)
