import sys

assert sys.platform != "win32"

import select
import socket
from pathlib import Path


class Listener:
    """An owner-only socket. Only the holder of the daemon's lock may make one."""

    def __init__(self, stem: str) -> None:
        self._path = Path(stem + ".sock")
        self._woken, self._waker = socket.socketpair()
        self._socket = socket.socket(socket.AF_UNIX)
        self._path.unlink(missing_ok=True)  # left by a daemon that was killed
        self._socket.bind(str(self._path))
        self._path.chmod(0o600)
        self._socket.listen(128)

    def accept(self, timeout: float) -> socket.socket | None:
        """`None` if nobody came in time, or after `wake`."""
        ready = select.select([self._socket, self._woken], [], [], timeout)[0]
        return self._socket.accept()[0] if ready == [self._socket] else None

    def wake(self) -> None:
        self._waker.send(b".")

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        self._socket.close()
