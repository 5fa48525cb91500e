"""The daemon's main program."""

from computer_use.cli.invocation import Elsewhere, Invocation
from computer_use.cli.run import run
from computer_use.daemon.server import Server
from computer_use.protocol.caller import Caller
from computer_use.runtime.session import Desktop


def main() -> None:
    desktops: dict[bool, Desktop] = {}

    def handle(arguments: list[str], caller: Caller) -> tuple[int, bytes] | None:
        try:
            return run(arguments, Invocation(caller, desktops))
        except Elsewhere:
            return None

    Server(handle).serve()


if __name__ == "__main__":
    main()
