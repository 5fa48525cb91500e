"""The HTTP client that the SDKs are given. Their own would read an endless answer until memory ran out."""

import time
from contextlib import closing
from typing import Any

import httpx2

#: Once decompressed.
MAX_ANSWER = 16 * 2**20


class TooLarge(Exception):
    pass


class BoundedClient(httpx2.Client):
    def __init__(self, **options: Any) -> None:
        # A step may take longer than the usual five seconds, and a new connection is slow.
        super().__init__(limits=httpx2.Limits(keepalive_expiry=30), **options)

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        started, body = time.monotonic(), bytearray()
        options["stream"] = True
        patience = request.extensions.get("timeout", {}).get("read")
        with closing(super().send(request, **options)) as response:
            for piece in response.iter_bytes():
                body += piece
                if len(body) > MAX_ANSWER:
                    raise TooLarge
                # The usual timeout starts anew with each piece.
                if patience and time.monotonic() - started > patience:
                    raise httpx2.ReadTimeout("The answer did not end in time.", request=request)
        headers = response.headers.copy()
        headers.pop("Content-Encoding", None)
        return httpx2.Response(response.status_code, headers=headers, content=bytes(body), request=request)
