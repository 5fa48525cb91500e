"""The disk that traces are written to, and two ways to fill it that leave the machine's own alone."""

import errno
import os
import resource
import shutil
import subprocess
from contextlib import contextmanager, suppress

from computer_use.trace import all_traces


class SmallDisk:
    kind = "a tmpfs"

    def __init__(self, folder):
        self.folder = folder

    @contextmanager
    def full(self, _writers):
        filler = self.folder / "filler"
        try:
            with filler.open("ab", buffering=0) as file:
                with suppress(OSError):  # The clients are writing too.
                    os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(self.folder).free - 2**18)
                try:
                    while True:
                        file.write(bytes(2**16))
                except OSError as error:
                    assert error.errno == errno.ENOSPC
            yield
        finally:
            filler.unlink()


class SizeLimit:
    """Where nothing can be mounted: no file of a writer's may grow past the size of the smallest trace."""

    kind = "a limit on file size"

    def __init__(self, folder):
        self.folder = folder

    @contextmanager
    def full(self, writers):
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)

        def set_limit(limits):
            for pid in writers:
                with suppress(ProcessLookupError):
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)

        set_limit((min(path.stat().st_size for path in all_traces(self.folder)), usual[1]))
        try:
            yield
        finally:
            set_limit(usual)


@contextmanager
def trace_disk(folder, size):
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size},mode=700", "tmpfs", folder]
    if os.environ.get("SOAK_NO_MOUNT") or subprocess.run(mount, capture_output=True).returncode:
        yield SizeLimit(folder)
        return
    try:
        yield SmallDisk(folder)
    finally:
        try:
            kept = shutil.copytree(folder, folder.with_suffix(".kept"))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
        kept.replace(folder)
