"""A web site on the loopback interface, with a log of what it was asked for."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import yaml

from tests.real_apps import CHROMIUM_FLAGS

#: Another site to the browser, so that a frame from it gets a process of its own.
OTHER_HOST = "other.test"


def keep_offline(config_folder, *, bare=False, **entry):
    """Has the browser adapter, and Chromium opened natively, resolve no name but `OTHER_HOST`.

    `bare` leaves out the other flags, which would do the product's work for it.
    """
    flags = [flag.replace("=MAP", f"=MAP {OTHER_HOST} 127.0.0.1, MAP") for flag in CHROMIUM_FLAGS]
    flags = [flag for flag in flags if not bare or "resolver" in flag]
    native = {"arguments": [*flags, "--force-renderer-accessibility", "--test-type"]}
    apps = [{"appId": "org.chromium.Chromium", "quirks": native}, {"appId": "browser", **entry}]
    config_folder.mkdir(parents=True, exist_ok=True)
    (config_folder / "apps.yaml").write_text(yaml.safe_dump(apps))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, address = self.server.site, urlsplit(self.path)
        site.asked.append(address.path)
        site.hosts.append(self.headers["Host"])
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode() or address.query
        if sent:
            site.received.append({name: values[0] for name, values in parse_qs(sent).items()})
        status, headers, body = site.pages.get(address.path, (200, {}, "<title>Other</title><h1>Thanks</h1>"))
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    do_POST = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class Site:
    def __init__(self, host="127.0.0.1"):
        self.pages, self.asked, self.hosts, self.received = {}, [], [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.site = self
        self.port = self._server.server_port
        self.url = f"http://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def page(self, body, path="/", title="Page"):
        """In it, `tell(word)` asks for /told/word."""
        tell = "<script>function tell(word) { fetch('/told/' + word, {keepalive: true}) }</script>"
        return self.answer(path, f"<!doctype html><title>{title}</title>{tell}{body}")

    def answer(self, path, body="", status=200, **headers):
        self.pages[path] = status, {name.replace("_", "-"): value for name, value in headers.items()}, body
        return self.url + path

    @property
    def told(self):
        return [path.removeprefix("/told/") for path in self.asked if path.startswith("/told/")]
