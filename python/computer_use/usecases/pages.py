"""`${server}`: serves a case's files on the loopback address, and notes what forms send."""

import mimetypes
import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

MAX_FORM_BYTES = 1_000_000
_THANKS = "<!doctype html><title>Received</title><h1>Received</h1>"


@contextmanager
def serving(files: Mapping[str, str], received: Path) -> Iterator[str]:
    """Gives the address. Each field that is posted is added to `received` as a line `name=value`."""
    # Other users of the machine can reach the port, and cannot guess this.
    root = f"/{secrets.token_hex(8)}/"

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            path = unquote(urlsplit(self.path).path)
            name = path.removeprefix(root) or "index.html"
            if not path.startswith(root) or name not in files:
                return self.send_error(404)
            return self._answer(files[name], mimetypes.guess_type(name)[0] or "text/plain")

        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            if not self.path.startswith(root) or not length.isdecimal() or int(length) > MAX_FORM_BYTES:
                return self.send_error(400)
            fields = parse_qsl(self.rfile.read(int(length)).decode(errors="replace"), keep_blank_values=True)
            with received.open("a", encoding="utf-8") as file:
                file.writelines(f"{name}={value}\n" for name, value in fields)
            return self._answer(_THANKS, "text/html")

        def _answer(self, text: str, kind: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Standard error is the caller's."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{root.removesuffix('/')}"
        finally:
            server.shutdown()
