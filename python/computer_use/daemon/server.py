"""Listens on an owner-only socket or pipe, and runs each command in a thread of its own."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock

from computer_use import places
from computer_use.daemon import transport, wire
from computer_use.daemon.control import STOPS_WITHIN
from computer_use.protocol.caller import CONNECTION, Caller, lineage_of

if sys.platform == "win32":
    from computer_use.daemon.pipe_listener import Listener
else:
    from computer_use.daemon.unix_listener import Listener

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
        self.stem = places.daemon_stem(os.environ, self._host)
        self._idle = float(os.environ.get("COMPUTER_USE_IDLE_SECONDS") or IDLE_SECONDS)
        self._last_active = time.monotonic()
        self._workers: list[threading.Thread] = []
        self._is_leaving = False
        self._withdrawn = threading.Event()

    def serve(self) -> None:
        """Returns when idle, outdated or told to stop. Commands in flight go on to their end."""
        with FileLock(self.stem + ".lock", timeout=STOPS_WITHIN), closing(Listener(self.stem)) as listener:
            self._listener = listener
            signal.signal(signal.SIGTERM, lambda *_: self._leave())
            with suppress(OSError):  # The starter may have been interrupted.
                os.write(1, wire.READY)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            self._accept_until_done()
        self._withdrawn.set()

    def _leave(self) -> None:
        self._is_leaving = True
        self._listener.wake()

    def _accept_until_done(self) -> None:
        while not self._is_leaving:
            self._workers = [worker for worker in self._workers if worker.is_alive()]
            left = self._idle if self._workers else self._last_active + self._idle - time.monotonic()
            if connection := self._listener.accept(max(left, 0)):
                self._workers.append(threading.Thread(target=self._attend, args=(connection,)))
                self._workers[-1].start()
            elif left <= 0:
                return

    def _attend(self, connection: transport.Connection) -> None:
        # A client that hangs up, or talks nonsense, gets no answer and harms no other.
        with closing(connection), suppress(OSError, ValueError):
            pid = transport.peer_of(connection)
            if places.host_of(pid) != self._host:
                return
            connection.settimeout(REQUEST_ARRIVES_WITHIN)
            request = transport.receive_request(connection, wire.MAX_REQUEST)
            if request.startswith(wire.GREETING) and not request.startswith(self._build):
                # The client starts a daemon of its own version once this one is out of the way.
                self._leave()
                self._withdrawn.wait(STOPS_WITHIN)
                return
            cwd, arguments, environ, supplied = wire.decode_request(request)
            caller = Caller(lineage_of(pid), Path(cwd), environ)
            connection.sendall(wire.ACCEPTED)
            CONNECTION.set(connection)
            answer = self._handler(arguments, caller, supplied)
            self._last_active = time.monotonic()
            connection.sendall(answer)
