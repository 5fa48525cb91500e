"""A connection to or from the daemon: a named pipe on Windows, and elsewhere a Unix socket."""

import sys

if sys.platform == "win32":
    from computer_use.daemon.pipe import Connection, connect, peer_of, receive_request, send_request
else:
    from computer_use.daemon.unix import Connection, connect, peer_of, receive_request, send_request

__all__ = ["Connection", "connect", "peer_of", "receive_request", "send_request"]
