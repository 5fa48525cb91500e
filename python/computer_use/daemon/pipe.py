"""Connections over a Windows named pipe. A pipe cannot be half closed, so a request starts with its length.

Each daemon's pipe has a random name, which it leaves in a private file. So nobody can take the name first,
and a daemon that is still finishing a command is not in its successor's way.
"""

import sys

assert sys.platform == "win32"

import _winapi
import os
import time

from computer_use import win32

PREFIX = "\\\\.\\pipe\\computer-use-"
_LENGTH = 4
#: SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION: the server may ask who we are, and may not act as us.
_IDENTIFY_ONLY = 0x00100000 | 0x00010000


class Connection:
    """One end of a pipe, with as much of a socket's manners as the daemon uses."""

    def __init__(self, handle: int, *, is_client: bool) -> None:
        self.handle, self.is_client = handle, is_client
        self._timeout_ms: int = _winapi.INFINITE

    def settimeout(self, seconds: float | None) -> None:
        self._timeout_ms = _winapi.INFINITE if seconds is None else int(seconds * 1000)

    def recv(self, most: int) -> bytes:
        try:
            reading, _ = _winapi.ReadFile(self.handle, most, overlapped=True)
            self._finish(reading)
        except BrokenPipeError:
            return b""
        return reading.getbuffer() or b""

    def send(self, data: bytes) -> int:
        """Raises `BrokenPipeError` if the other end has gone, even when there is nothing to send."""
        if not data:
            _winapi.PeekNamedPipe(self.handle)
            return 0
        return self._finish(_winapi.WriteFile(self.handle, data, overlapped=True)[0])

    def sendall(self, data: bytes) -> None:
        while data:
            data = data[self.send(data) :]

    def close(self) -> None:
        # Unlike disconnecting, this lets the other end read what is still in the pipe.
        _winapi.CloseHandle(self.handle)

    def _finish(self, operation: _winapi.Overlapped) -> int:
        try:
            # Of the ways to wait, this is the one that Ctrl-C ends.
            if _winapi.WaitForMultipleObjects([operation.event], False, self._timeout_ms):
                raise TimeoutError("the other end of the pipe does not answer")
        except BaseException:
            operation.cancel()
            operation.GetOverlappedResult(True)
            raise
        return operation.GetOverlappedResult(True)[0]


def connect(stem: str, timeout: float) -> Connection:
    """Raises `PermissionError` if the server is not this user's, because a request holds secrets."""
    with open(stem + ".pipe", "rb") as file:
        name = PREFIX + file.read(64).hex()
    connection = Connection(_open(name, time.monotonic() + timeout), is_client=True)
    try:
        connection.settimeout(timeout)
        peer_of(connection)
    except OSError:
        connection.close()
        raise
    return connection


def _open(name: str, end: float) -> int:
    access, flags = (
        _winapi.GENERIC_READ | _winapi.GENERIC_WRITE,
        _winapi.FILE_FLAG_OVERLAPPED | _IDENTIFY_ONLY,
    )
    while True:
        try:
            return _winapi.CreateFile(
                name, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, flags, _winapi.NULL
            )
        except OSError as error:
            left_ms = int((end - time.monotonic()) * 1000)
            if error.winerror != _winapi.ERROR_PIPE_BUSY or left_ms <= 0:
                raise
        _winapi.WaitNamedPipe(name, left_ms)


def peer_of(connection: Connection) -> int:
    """The pid at the other end, from the kernel. Raises `PermissionError` if it is another user's."""
    pid = win32.pid_at_pipe(connection.handle, of_server=connection.is_client)
    # The pid may have been reused since the pipe was made, and its owner cannot have changed.
    if not win32.Standing(pid).user == win32.owner_of(connection.handle) == win32.Standing(os.getpid()).user:
        raise PermissionError("it is another user's")
    return pid


def send_request(connection: Connection, request: bytes) -> None:
    connection.sendall(len(request).to_bytes(_LENGTH, "little") + request)


def receive_request(connection: Connection, limit: int) -> bytes:
    """Stops once it has more than `limit` bytes."""
    return _exactly(connection, min(int.from_bytes(_exactly(connection, _LENGTH), "little"), limit + 1))


def _exactly(connection: Connection, count: int) -> bytes:
    received = bytearray()
    while len(received) < count:
        if not (piece := connection.recv(min(count - len(received), 1 << 16))):
            raise BrokenPipeError("the request was cut short")
        received += piece
    return bytes(received)
