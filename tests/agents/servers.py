"""Scripted models behind a real HTTP server on the loopback, in each API's wire format."""

import base64
import io
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

KEY = "sk-loopback-4f9a1c7e2b"


@dataclass
class Raw:
    """An answer as it is on the wire. `missing` bytes are promised and never sent."""

    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)
    missing: int = 0


@dataclass
class Cut:
    """A reply that ran out of tokens."""

    text: str


HANG = object()


@dataclass
class Asked:
    path: str
    headers: object
    body: dict

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def parts(self):
        return [part for it in self.messages if isinstance(it["content"], list) for part in it["content"]]

    @property
    def images(self):
        urls = [part["image_url"] for part in self.parts if "image_url" in part]
        encoded = [(url if isinstance(url, str) else url["url"]).partition(";base64,")[2] for url in urls]
        return [Image.open(io.BytesIO(base64.b64decode(text))) for text in encoded]

    @property
    def said(self):
        """The text of the newest message."""
        return "".join(part.get("text", "") for part in self.messages[-1]["content"])

    @property
    def options(self):
        if "questions" in self.body:
            return self.body["questions"]["next"]["criteria"]
        return json.loads(self.messages[-1]["content"])["options"]


class ModelServer:
    """Each request takes the next of `script`, and the last is repeated. A function is called with it."""

    def __init__(self):
        self.script, self.asked, self._closing = [], [], threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, asked):
        self.asked.append(asked)
        reply = self.script[min(len(self.asked), len(self.script)) - 1]
        reply = reply(asked) if callable(reply) else reply
        if reply is HANG:
            self._closing.wait()
            return Raw(500)
        if isinstance(reply, Raw):
            return reply
        shape = {"/v1/chat/completions": _chat, "/v1/responses": _response, "/v1/systemone": _system_one}
        return Raw(body=shape[asked.path](reply, len(self.asked)) | {"model": asked.body["model"]})


def pick(words, confidence=0.9):
    """For a decider: the route of this name, or the one candidate whose description holds these words."""

    def choose(asked):
        (name,) = [words] if words in asked.options else [k for k, v in asked.options.items() if words in v]
        return {"choice": name, "confidence": confidence}

    return choose


def _chat(reply, number):
    text = reply.text if isinstance(reply, Cut) else json.dumps(reply) if isinstance(reply, dict) else reply
    message, reason = {"role": "assistant", "content": text}, "length" if isinstance(reply, Cut) else "stop"
    choices = [{"index": 0, "message": message, "finish_reason": reason}]
    return {"id": f"chatcmpl-{number}", "object": "chat.completion", "created": 1, "choices": choices}


def _response(reply, number):
    text, status = (reply.text, "incomplete") if isinstance(reply, Cut) else (reply, "completed")
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [
        {"type": "reasoning", "id": "rs_1", "summary": []},
        {"type": "message", "id": "msg_1", "role": "assistant", "status": status, "content": content},
    ]
    return {"id": f"resp_{number}", "object": "response", "status": status, "error": None, "output": output}


def _system_one(reply, _):
    answer = {"type": "choice", **reply, "probabilities": {reply["choice"]: reply["confidence"]}}
    return {"answers": {"next": answer}, "usage": {"input_tokens": 1, "output_tokens": 1}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Content-Encoding"] == "zstd":
            from compression import zstd

            content = zstd.decompress(content)
        raw = self.server.answer(Asked(self.path, self.headers, json.loads(content)))
        body = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body) + raw.missing}
        self.close_connection = bool(raw.missing)
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in (headers | raw.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
