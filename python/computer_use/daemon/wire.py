"""What the client and the daemon say to each other, over one connection for each command.

The client sends NUL-separated fields, then closes its side: its build, its working folder, the number of
arguments, the arguments, and its environment. The daemon sends `ACCEPTED` before it does anything, so a
client that has not seen that byte knows that nothing was done. The answer follows: a verdict byte, and
for `DONE` the exit status as one byte, the output and `END`.
"""

import os

#: Far above the most that a system lets a command line and its environment hold.
MAX_REQUEST = 16 * 1024 * 1024

ACCEPTED = b"A"
DONE = b"D"
#: The command is one that runs in the caller's own process.
RUN_IT_YOURSELF = b"L"
END = b"\0"


def build() -> bytes:
    """Changes when the package is upgraded or comes from somewhere else."""
    found = os.stat(__file__)
    return os.fsencode(f"{__file__}:{found.st_ino}:{found.st_mtime_ns}")


def encode_request(arguments: list[str]) -> bytes:
    fields = [
        os.getcwd(),
        str(len(arguments)),
        *arguments,
        *(f"{name}={value}" for name, value in os.environ.items()),
    ]
    return build() + b"\0" + os.fsencode("\0".join(fields))


def decode_request(request: bytes) -> tuple[bytes, str, list[str], dict[str, str]]:
    """Raises `ValueError` for anything else."""
    sender, _, rest = request.partition(b"\0")
    cwd, count, *fields = os.fsdecode(rest).split("\0")
    if len(request) > MAX_REQUEST or not os.path.isabs(cwd) or not 0 <= int(count) <= len(fields):
        raise ValueError("not a request")
    variables = (field.partition("=") for field in fields[int(count) :])
    return sender, cwd, fields[: int(count)], {name: value for name, _, value in variables}
