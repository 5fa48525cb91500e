"""Values that no caller should send, and a way to run many commands quickly."""

import copy
import json
import os
from pathlib import Path

from computer_use.cli.invocation import Elsewhere, Invocation, NeedsInput
from computer_use.cli.run import run
from computer_use.protocol.caller import Caller

#: What a command line can hold. The first is how Python spells an argument that is not UTF-8.
ARGUMENTS = ["a\udcffb", "", " ", "\n", "~nobody-at-all/x", "x" * 300, "y" * 20_000, "%s{0}\\", "😀\u202e"]
ARGUMENTS += ["nan", "-inf", "1e999", "-1", "0", "²", "9" * 30, "9" * 5000, "e" + "9" * 30, "[", "."]
WORDS = [*ARGUMENTS, "\ud83d", "a\0b"]
VALUES = [*WORDS, None, True, -1, 0, 2**31, 2**64, 10**400, 0.5, 1e300, float("nan"), float("inf")]
VALUES += [[], {}, [[]], [None], ["a", 1], {"a": {}}, {"": None}, [{"a": []}]]


def mangled(data, chance):
    """A copy with one part replaced, moved or taken out."""
    holder = top = [copy.deepcopy(data)]
    key = 0
    while holder[key] and isinstance(holder[key], dict | list) and (holder is top or chance.random() < 0.85):
        holder = holder[key]
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    roll = chance.random()
    if roll < 0.8 or holder is top:
        holder[key] = copy.deepcopy(chance.choice(VALUES))
    elif roll < 0.9 and isinstance(holder, dict):
        holder[chance.choice(WORDS)] = holder.pop(key)
    else:
        del holder[key]
    return top[0]


class Commands:
    """Runs command lines on the fake desktop, where the daemon would."""

    def __init__(self):
        self._desktops = {}
        self._caller = Caller(frozenset(), Path.cwd(), dict(os.environ))

    def answer(self, *arguments):
        """Whatever the arguments, it must be one JSON document that blames no bug."""
        try:
            status, output = run([*arguments, "--fake"], Invocation(self._caller, self._desktops))
        except (Elsewhere, NeedsInput):
            status, output = run([*arguments, "--fake", "--no-daemon"], Invocation(self._caller))
        assert status in (0, 2), (output[:300], [word[:60] for word in arguments])
        return json.loads(output)
