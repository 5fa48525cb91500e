"""What the client and the daemon say to each other, over one connection for each command.

The client sends a request of NUL-separated fields: its build, the content of a file in hex (or `-`),
its working folder, the number of arguments, the arguments, and its environment. The daemon sends `ACCEPTED`
before it does anything, so a client that has not seen that byte knows that nothing was done. The answer
follows: a verdict byte, and for `DONE` the exit status as one byte, the output and `END`.
"""

import os

from computer_use.inputs import read_start

#: Far above the most that a system lets a command line and its environment hold.
MAX_REQUEST = 16 * 1024 * 1024

#: Starts every version's requests, whatever follows its first field.
GREETING = b"computer-use "
#: No build is called this, so every version leaves on hearing it.
LEAVE = GREETING + b"stop\0"
#: The line that a new daemon writes to its starter once it is listening.
READY = b"ready\n"
ACCEPTED = b"A"
DONE = b"D"
#: The command is one that runs in the caller's own process.
RUN_IT_YOURSELF = b"L"
#: Followed by a file name. The client sends the command again with that file's content.
SEND_INPUT = b"I"
#: Followed by a line for the caller's terminal and `END`. Any number may come before the answer.
PROGRESS = b"P"
END = b"\0"


def build() -> bytes:
    """A request's first field. It changes when the package is upgraded or comes from somewhere else."""
    found = os.stat(__file__)
    return GREETING + os.fsencode(f"{__file__}:{found.st_ino}:{found.st_mtime_ns}\0")


def read_input(file: str) -> bytes:
    """No more of a file than it takes to tell that it is too big."""
    if file != "-":
        return read_start(file, MAX_REQUEST // 8)
    with open(0, "rb", closefd=False) as stream:
        return stream.read(MAX_REQUEST // 8)


def encode_request(arguments: list[str], supplied: bytes | None = None) -> bytes:
    fields = ["-" if supplied is None else supplied.hex(), os.getcwd(), str(len(arguments)), *arguments]
    fields += [f"{name}={value}" for name, value in os.environ.items()]
    return build() + os.fsencode("\0".join(fields))


def decode_request(request: bytes) -> tuple[str, list[str], dict[str, str], bytes | None]:
    """Raises `ValueError` for anything else."""
    _, content, cwd, count, *fields = os.fsdecode(request).split("\0")
    is_whole = request.startswith(GREETING) and len(request) <= MAX_REQUEST and 0 <= int(count) <= len(fields)
    if not is_whole or not os.path.isabs(cwd):
        raise ValueError("not a request")
    variables = (field.partition("=") for field in fields[int(count) :])
    supplied = None if content == "-" else bytes.fromhex(content)
    return cwd, fields[: int(count)], {name: value for name, _, value in variables}, supplied
