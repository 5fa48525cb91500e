"""Sends one command to the daemon. It runs on every command, so it imports next to nothing."""

import os

from computer_use import places
from computer_use.daemon import transport, wire

ACCEPTS_WITHIN = 5


class DaemonDied(Exception):
    """It took the command and never answered, so the command may have been done."""


def ask(arguments: list[str], supplied: bytes | None = None) -> tuple[int, bytes] | None:
    """The exit status and output, or `None` if no daemon took the command, in which case nothing was done."""
    try:
        connection = transport.connect(places.daemon_stem(os.environ), ACCEPTS_WITHIN)
    except OSError:
        return None
    try:
        try:
            transport.send_request(connection, wire.encode_request(arguments, supplied))
            if connection.recv(1) != wire.ACCEPTED:
                return None
        except OSError:
            return None
        answer = _read_to_end(connection)
    finally:
        connection.close()
    if answer == wire.RUN_IT_YOURSELF:
        return None
    if answer.startswith(wire.SEND_INPUT):
        try:
            supplied = wire.read_input(os.fsdecode(answer[1:]))
        except OSError:
            supplied = b""
        return ask(arguments, supplied)
    if len(answer) > 2 and answer.startswith(wire.DONE) and answer.endswith(wire.END):
        return answer[1], answer[2:-1]
    raise DaemonDied


def _read_to_end(connection: transport.Connection) -> bytes:
    # The command has deadlines of its own.
    connection.settimeout(None)
    received = bytearray()
    try:
        while piece := connection.recv(1 << 18):
            received += piece
            while received.startswith(wire.PROGRESS) and (end := received.find(wire.END)) > 0:
                show_progress(bytes(received[1:end]))
                del received[: end + 1]
    except OSError:
        return b""
    return bytes(received)


def show_progress(note: bytes) -> None:
    try:
        if os.isatty(2) and (note.endswith(b"\n") or os.environ.get("TERM") != "dumb"):
            os.write(2, note if os.environ.get("TERM") == "dumb" else b"\r\x1b[K" + note)
    except OSError:
        return  # The command goes on without its terminal.
