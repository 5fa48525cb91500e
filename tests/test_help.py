"""Each command's help ends with an example of that command, and the example is right."""

import shlex

import pytest

from computer_use.cli.commands import root
from computer_use.cli.examples import EXAMPLES
from computer_use.cli.invocation import Invocation
from computer_use.cli.run import run
from computer_use.protocol.caller import Caller


def commands(group=root, above=()):
    for name, command in getattr(group, "commands", {}).items():
        if name == command.name:
            yield (*above, name)
            yield from commands(command, (*above, name))


@pytest.mark.parametrize("words", list(commands()), ids=" ".join)
def test_help_has_an_example_whose_flags_exist(words):
    def help_of(*words):
        status, output = run([*words, "--help"], Invocation(Caller.current()))
        assert status == 0
        return output.decode()

    example = shlex.split(help_of(*words).partition("\nExample:\n")[2])[1:]
    assert tuple(example[: len(words)]) == words
    named = max((known for known in commands() if list(known) == example[: len(known)]), key=len)
    assert [word for word in example if word.startswith("-") and word not in help_of(*named)] == []


def test_the_examples_on_the_fake_desktop_run(cli):
    for example in (example for example in EXAMPLES.values() if "--fake" in example):
        assert cli.run(*shlex.split(example)).returncode == 0, example
