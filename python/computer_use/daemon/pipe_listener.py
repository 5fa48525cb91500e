import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import os
import queue
import secrets
import threading
from contextlib import suppress
from pathlib import Path

from computer_use import win32
from computer_use.daemon.pipe import PREFIX, Connection

#: With neither of the flags for messages, the pipe carries bytes.
_PIPE_REJECT_REMOTE_CLIENTS = 0x8
_BUFFER = 1 << 16


class Listener:
    """A pipe for this logon session only. Only the holder of the daemon's lock may make one."""

    def __init__(self, stem: str) -> None:
        own, key = win32.Standing(os.getpid()), secrets.token_bytes(16)
        # The label keeps out a process of the same logon that has fewer rights, such as one not elevated.
        self._access = win32.Access(f"O:{own.user}D:P(A;;FA;;;{own.logon})S:(ML;;NWNR;;;{own.integrity})")
        self._name, self._path = PREFIX + key.hex(), Path(stem + ".pipe")
        self._arrivals: queue.SimpleQueue[Connection | OSError | None] = queue.SimpleQueue()
        first = self._instance(_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE)
        self._path.write_bytes(key)
        self._is_closed = False
        threading.Thread(target=self._listen, args=(first,), daemon=True).start()

    def accept(self, timeout: float) -> Connection | None:
        """`None` if nobody came in time, or after `wake`."""
        try:
            arrival = self._arrivals.get(timeout=min(timeout, threading.TIMEOUT_MAX))
        except queue.Empty:
            return None
        if isinstance(arrival, OSError):
            raise arrival
        return arrival

    def wake(self) -> None:
        self._arrivals.put(None)

    def close(self) -> None:
        self._is_closed = True
        # A file that a client is reading cannot be removed, but it can be emptied.
        with suppress(OSError):
            self._path.write_bytes(b"")
            self._path.unlink()
        while not self._arrivals.empty():
            if isinstance(arrival := self._arrivals.get(), Connection):
                arrival.close()

    def _instance(self, flags: int = 0) -> int:
        return _winapi.CreateNamedPipe(
            self._name,
            _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED | flags,
            _PIPE_REJECT_REMOTE_CLIENTS,
            _winapi.PIPE_UNLIMITED_INSTANCES,
            _BUFFER,
            _BUFFER,
            0,
            ctypes.addressof(self._access),
        )

    def _listen(self, waiting: int) -> None:
        try:
            while True:
                with suppress(BrokenPipeError):  # The client has been and gone.
                    _winapi.ConnectNamedPipe(waiting, overlapped=True).GetOverlappedResult(True)
                connection = Connection(waiting, is_client=False)
                if self._is_closed:
                    return connection.close()
                # The next is made before this one can be closed, or the name would be free for a moment.
                waiting = self._instance()
                self._arrivals.put(connection)
        except OSError as error:
            self._arrivals.put(error)
