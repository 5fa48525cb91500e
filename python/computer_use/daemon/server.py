"""Listens on an owner-only socket and runs each command in a thread of its own."""

import os
import select
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from computer_use import places
from computer_use.daemon import wire
from computer_use.daemon.control import STOPS_WITHIN, peer_of
from computer_use.protocol.caller import CONNECTION, Caller, lineage_of

#: As long as a session may be idle, so that its refs last as long as it does.
IDLE_SECONDS = 30 * 60
REQUEST_ARRIVES_WITHIN = 5

#: Takes the arguments, the caller and any file that it sent. Gives the answer as it goes on the wire.
Handler = Callable[[list[str], Caller, bytes | None], bytes]


class Server:
    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._build = wire.build()
        # It has the permissions of the command that started it, which is still waiting for it to listen.
        self._host = places.host_of(os.getppid())
        self._stem = places.daemon_stem(os.environ, self._host)
        self._path = Path(self._stem + ".sock")
        self._idle = float(os.environ.get("COMPUTER_USE_IDLE_SECONDS") or IDLE_SECONDS)
        self._last_active = time.monotonic()
        self._workers: list[threading.Thread] = []
        self._stop_heard, self._stop_said = socket.socketpair()
        self._withdrawn = threading.Event()

    def serve(self) -> None:
        """Returns when idle, outdated or told to stop. Commands in flight go on to their end."""
        signal.signal(signal.SIGTERM, lambda *_: self._stop_said.send(b"."))
        with FileLock(self._stem + ".lock", timeout=STOPS_WITHIN), socket.socket(socket.AF_UNIX) as listener:
            self._path.unlink(missing_ok=True)  # left by a daemon that was killed
            listener.bind(str(self._path))
            self._path.chmod(0o600)
            listener.listen(128)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # tells the starter that we are ready
            try:
                self._accept_until_done(listener)
            finally:
                self._path.unlink(missing_ok=True)
        self._withdrawn.set()

    def _accept_until_done(self, listener: socket.socket) -> None:
        while True:
            self._workers = [worker for worker in self._workers if worker.is_alive()]
            left = self._idle if self._workers else self._last_active + self._idle - time.monotonic()
            ready = select.select([listener, self._stop_heard], [], [], max(left, 0))[0]
            if self._stop_heard in ready or (not ready and left <= 0):
                return
            if ready:
                self._workers.append(threading.Thread(target=self._attend, args=(listener.accept()[0],)))
                self._workers[-1].start()

    def _attend(self, connection: socket.socket) -> None:
        # A client that hangs up, or talks nonsense, gets no answer and harms no other.
        with connection, suppress(OSError, ValueError):
            pid, uid = peer_of(connection)
            if uid != os.getuid() or places.host_of(pid) != self._host:
                return
            connection.settimeout(REQUEST_ARRIVES_WITHIN)
            with connection.makefile("rb") as stream:
                request = stream.read(wire.MAX_REQUEST + 1)
            if request.startswith(wire.GREETING) and not request.startswith(self._build):
                # The client starts a daemon of its own version once this one is out of the way.
                self._stop_said.send(b".")
                self._withdrawn.wait(STOPS_WITHIN)
                return
            cwd, arguments, environ, supplied = wire.decode_request(request)
            caller = Caller(lineage_of(pid), Path(cwd), environ)
            connection.sendall(wire.ACCEPTED)
            CONNECTION.set(connection)
            answer = self._handler(arguments, caller, supplied)
            self._last_active = time.monotonic()
            connection.sendall(answer)
