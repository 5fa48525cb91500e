"""Runs calculator.yaml in GNOME Calculator with no model and no key. Run it in `computer-use sandbox`."""

import sys
import tempfile
from pathlib import Path

from computer_use import Computer
from computer_use.agents import Choice, Question, Task, run_router

sys.path.append(str(Path(__file__).parents[1]))
from real_apps import keep_settings_in


class ScriptedDecider:
    """It understands nothing, and presses these keys in order. `JevDecider()` would go in its place."""

    name = "scripted (not a model)"

    def __init__(self, keys: str) -> None:
        self._keys = keys

    def decide(self, question: Question) -> Choice:
        pressed = sum(move.route == "act" for move in question.history)
        if pressed == len(self._keys):
            return Choice("complete", 1.0)
        wanted = f'button "{self._keys[pressed]}"'
        return Choice(
            next((it.id for it in question.candidates if wanted in it.description), "delegate"), 1.0
        )


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, Computer() as computer:
    keep_settings_in(Path(scratch))
    result = run_router(computer, Task.load(Path(__file__).with_suffix(".yaml")), ScriptedDecider("8×9="))
    print(
        f"{result.status} after {result.stats.actions} actions. Decider: {result.stats.decider}.",
        result.message,
    )
    print("The trace is in", computer.trace_path)
    sys.exit(result.status != "done")
