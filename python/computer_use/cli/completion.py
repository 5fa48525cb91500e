"""Shell completion, by click's scripts. They run the command with no arguments and `VARIABLE` set."""

from collections.abc import Mapping

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete, split_arg_string

from computer_use import places
from computer_use.cli.flags import Shown
from computer_use.cli.invocation import Invocation
from computer_use.cli.tree import Group

VARIABLE = "_COMPUTER_USE_COMPLETE"
_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


def define_in(root: Group) -> None:
    @root.define("completion", "completion", click.Argument(["shell"], type=click.Choice(list(_SHELLS))))
    def completion(invocation: Invocation, shell: str) -> int:
        """Print the script that makes Tab complete commands, flags and choices in a shell."""
        invocation.require_own_process()
        raise Shown(_SHELLS[shell](root, {}, places.NAME, VARIABLE).source())


def answer_shell(root: Group, invocation: Invocation) -> None:
    """Raises `Shown` if the caller is one of those scripts."""
    environ = invocation.caller.environ
    name, _, wanted = environ.get(VARIABLE, "").partition("_")
    if name in _SHELLS:
        shell = _SHELLS[name](root, {"obj": Invocation(invocation.caller)}, places.NAME, VARIABLE)
        if wanted == "source":
            raise Shown(shell.source())
        finished, unfinished = _typed(name, environ)
        items = shell.get_completions(finished, unfinished)
        if unfinished.startswith("--") and "=" in unfinished:  # The shell replaces the whole word.
            for item in (item for item in items if item.type == "plain"):
                item.value = f"{unfinished.partition('=')[0]}={item.value}"
        raise Shown("\n".join(map(shell.format_completion, items)))


def _typed(shell: str, environ: Mapping[str, str]) -> tuple[list[str], str]:
    """The finished words and the unfinished one. click would read them from the daemon's own environment."""
    words, current = split_arg_string(environ.get("COMP_WORDS", "")), environ.get("COMP_CWORD", "")
    # fish gives the line up to the cursor and the word there. The others give the whole line and a number.
    index = len(words) - bool(current) if shell == "fish" else int(current or 0)
    # bash makes three words of --flag=value.
    return [word for word in words[1:index] if word != "="], "".join(words[index : index + 1])
