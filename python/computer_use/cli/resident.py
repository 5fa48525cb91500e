"""The daemon's main program."""

import os

from computer_use import places
from computer_use.cli.invocation import Elsewhere, Invocation, NeedsInput
from computer_use.cli.run import run
from computer_use.daemon import wire
from computer_use.daemon.server import Server
from computer_use.protocol.caller import Caller
from computer_use.runtime.session import Desktop


def main() -> None:
    desktops: dict[bool, Desktop] = {}

    def handle(arguments: list[str], caller: Caller, supplied: bytes | None) -> bytes:
        try:
            status, output = run(arguments, Invocation(caller, desktops, supplied=supplied, stem=server.stem))
        except Elsewhere:
            return wire.RUN_IT_YOURSELF
        except NeedsInput as wanted:
            return wire.SEND_INPUT + os.fsencode(wanted.args[0])
        return wire.DONE + bytes([status]) + output + wire.END

    server = Server(handle)
    if places.SYSTEM == "macos":
        # It gives the keyboard layout only to the main thread, and commands run on others.
        desktops[False] = Desktop.open(False, os.environ, stem=server.stem)
    server.serve()


if __name__ == "__main__":
    main()
