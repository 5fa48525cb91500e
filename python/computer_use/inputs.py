"""Reads a file that may be huge, or a pipe or a device. The thin client uses it, so it imports little."""

import os
import stat
import sys

#: Seconds that a named pipe is given to get a writer.
_WRITER_COMES_WITHIN = 2


def read_start(file: str | os.PathLike[str], most: int) -> bytes:
    """At most that many bytes. Raises `OSError`."""
    if sys.platform == "win32" or not stat.S_ISFIFO(os.stat(file).st_mode):
        with open(file, "rb") as stream:
            return stream.read(most)
    import select

    # Opening it in the usual way would wait for a writer for ever.
    with open(os.open(file, os.O_RDONLY | os.O_NONBLOCK), "rb") as stream:
        is_ready = select.select([stream], [], [], _WRITER_COMES_WITHIN)[0]
        os.set_blocking(stream.fileno(), True)
        if not (content := stream.read(most)) and not is_ready:
            raise OSError(0, "nothing writes to this pipe")
        return content
