"""Looks into a window that an action has opened. It is another target, so it is guarded and traced as one."""

from contextlib import suppress

from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.requests import Observe
from computer_use.runtime import targets
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene
from computer_use.runtime.step import COMMAND, Step


def look_into(opener: Scene, window: Window) -> Observation | None:
    """`None` if policy withholds it, or it has closed or does not answer."""
    context, request = opener.context, Observe(window=window.id)
    if window.blocked_by is None:
        with suppress(ComputerUseError), Step(context, COMMAND, request, opener.step.id) as step:
            step.after = step.store(Scene(context, step, request, targets.resolve(context, request)).look())
            return step.after
    return None
