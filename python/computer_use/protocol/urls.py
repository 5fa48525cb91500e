"""Web addresses, read as a browser reads them, and the globs that match them."""

import posixpath
import re
import socket
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv6Address
from stringprep import in_table_b1 as is_ignored
from typing import NamedTuple
from urllib.parse import unquote

from computer_use.protocol.globs import Globs

_PORTS = {"http": "80", "https": "443"}
# `localhost:3000` has a port, not a scheme.
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"(\[.*\]|[^:]*)(?::(.*))?", re.DOTALL)
_BLANK = re.compile(
    r"(about:(blank|srcdoc|newtab|home)|(chrome|edge)://(newtab|new-tab-page(-third-party)?)/?)([?#].*)?",
    re.IGNORECASE,
)
#: A label has 63 characters, each of which may be written as several.
_LONGEST_LABEL = 255
_CONTROLS = "".join(map(chr, range(0x21)))


class Address(NamedTuple):
    scheme: str
    host: str
    port: str
    path: str
    query: str


def _cleaned(url: str) -> str:
    return re.sub("[\t\r\n]", "", url.strip(_CONTROLS))


def scheme_of(url: str) -> str | None:
    found = _SCHEME.match(_cleaned(url))
    return found[1].lower() if found else None


def completed(url: str) -> str:
    """With the scheme that a person would leave out."""
    if scheme_of(url := _cleaned(url)):
        return url
    if url.startswith("/") and not url.startswith("//"):
        return f"file://{url}"
    host = parse(f"http://{url}").host
    is_local = re.fullmatch(r"(.*\.)?localhost|[\d.]+|\[.*", host)
    return f"{'http' if is_local else 'https'}://{url.lstrip('/')}"


def without_secrets(url: str) -> str:
    """As it may be recorded: a login and a query can hold a password."""
    return re.sub(r"(?<=//)[^/]*@", "", re.split("[?#]", url)[0], count=1)


def is_blank(url: str) -> bool:
    return _BLANK.fullmatch(url) is not None


def is_web(url: str) -> bool:
    return is_blank(url) or parse(url).scheme in _PORTS


def _has_endless_label(host: str) -> bool:
    """The codec would refuse it too, but only after work that grows with the square of its length."""
    labels = re.split("[.。．｡]", host) if len(host) > _LONGEST_LABEL else []
    return any(sum(not is_ignored(letter) for letter in label) > _LONGEST_LABEL for label in labels)


def _host(text: str) -> str:
    host = unquote(text)
    with suppress(UnicodeError):
        if not _has_endless_label(host):
            host = host.encode("idna").decode()
    host = host.lower().rstrip(".")
    with suppress(OSError, ValueError):
        if host.startswith("["):
            address = IPv6Address(host[1:-1])
            return str(address.ipv4_mapped or f"[{address}]")
        return socket.inet_ntoa(socket.inet_aton(host))  # 0x7f.1 is 127.0.0.1
    return host


def _host_and_port(authority: str) -> tuple[str, str]:
    found = _HOST_AND_PORT.fullmatch(authority.rpartition("@")[2])
    assert found is not None
    port = found[2] or ""
    return _host(found[1]), port.lstrip("0") or port


@lru_cache(maxsize=256)
def parse(url: str) -> Address:
    """A `blob:` has the address of the page that made it."""
    url = re.sub("^blob:", "", _cleaned(url), flags=re.IGNORECASE)
    scheme, _, rest = url.partition("#")[0].partition(":")
    scheme, (rest, mark, query) = scheme.lower(), rest.partition("?")
    if scheme in _PORTS:
        rest = "//" + rest.replace("\\", "/").lstrip("/")
    if not rest.startswith("//"):
        return Address(scheme, "", "", rest, mark + query)
    authority, _, path = rest[2:].partition("/")
    host, port = _host_and_port(authority)
    path = unquote(path)
    plain = posixpath.normpath("/" + path.lstrip("/"))
    plain += "/" if plain != "/" and re.search(r"/\.{0,2}$", path) else ""
    return Address(scheme, host, port or _PORTS.get(scheme, ""), plain, unquote(mark + query))


@lru_cache(maxsize=1024)
def _globs(*globs: str) -> Globs:
    return Globs(globs)


def matches(glob: str, url: str, *, forbids: bool) -> bool:
    """Part by part, so that a path cannot stand in for a host. A glob that `forbids` is read broadly."""
    at, glob = parse(url), glob.strip()
    whole = f"{at.scheme}://{at.host}:{at.port}{at.path}{at.query}"
    scheme, marker, rest = glob.rpartition("://") if glob.count("://") < 2 else glob.partition("://")
    if not marker and not at.host:
        return _globs(glob).match(f"{at.scheme}:{at.path}{at.query}", whole.replace("://:", "://", 1))
    authority, slash, path = rest.partition("/")
    host, port = _host_and_port(authority)
    if forbids and not marker and host[:1] == host[-1:] == "*" and _globs(glob).match(whole):
        return True
    if not port:
        port = "*" if forbids or not marker or host.endswith("*") else _PORTS.get(at.scheme, "")
    path = unquote(path.partition("#")[0])
    paths = [f"/{path}" if slash and path else "*"]
    paths += [f"/{path}".removesuffix("/*"), f"/{path}/"] if forbids else []
    with_query = [at.path + at.query] if forbids or "?" in path or "=" in path else []
    return (
        _globs(scheme or "*").match(at.scheme)
        and _globs(host).match(at.host)
        and _globs(port).match(at.port)
        and _globs(*paths).match(at.path, *with_query)
    )
