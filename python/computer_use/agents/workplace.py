"""The router's target: opening it, reading it, and checking it against the task."""

import time

from computer_use.adapters import View
from computer_use.agents.run import Run
from computer_use.agents.task import Task
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import BROWSER, Observe, Open
from computer_use.runtime import checks, opening, targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene, require_whole
from computer_use.runtime.step import COMMAND, Step

REFRESH_WAIT = 0.5


class Workplace:
    def __init__(self, run: Run, task: Task) -> None:
        self._run, self._task, self._target = run, task, task.target.request
        self._view: View | None = None
        self._recent: Observation | None = None

    def open(self, *, resuming: bool) -> None:
        """Opens the task's page. Starts its app, if that is all that it names and it is not running."""
        context, app, url = self._run.context(), self._target.app, self._task.target.url
        if url and not resuming:
            request = Open.of(app=app, url=url)
            self._target = Observe.of(**opening.address_of(request, opening.open_app(context, request)))
            return
        if url and self._target == Observe():
            self._target = Observe(app=BROWSER)
        try:
            targets.resolve(context, self._target)
        except ComputerUseError as error:
            is_absent = error.code in (ErrorCode.TARGET_NOT_FOUND, ErrorCode.APP_EXITED)
            if not is_absent or self._target != Observe.of(app=app):
                raise
            opening.open_app(context, Open.of(app=app))

    def look(self, context: Context) -> Observation:
        """A page that is still loading gets a little time."""
        recent, self._recent = self._recent, None
        if recent is not None:
            return recent
        with Step(context, COMMAND, self._target) as step:
            scene = Scene(context, step, self._target, targets.resolve(context, self._target))
            self._view, seen = scene.view, require_whole(scene.loaded())
            scene.show(seen, whole=True)
            step.after = step.store(seen)
            return seen

    def note_action(self, step: Step) -> None:
        """An action ends with a fresh look, which saves taking another while the same windows show."""
        before, after = step.before, step.after
        if before is None or after is None or _has_gap(after, "CONTENT_PENDING", "VALUE_CUT"):
            return
        is_in_place = [window.id for window in before.windows] == [window.id for window in after.windows]
        if is_in_place and not step.outcome["changes"].opened_windows:
            self._recent = after

    def has_changed(self, seen: Observation) -> bool:
        assert self._view is not None
        try:
            return self._view.observe().changes_since(seen.snapshot).significant
        except ComputerUseError:
            return True  # The next look says what is wrong.

    def wait_for_change(self, seen: Observation) -> None:
        adapter, pid = self._run.adapter, seen.target.pid
        adapter.activity(pid, adapter.activity(pid), REFRESH_WAIT)

    def unmet(self, context: Context, wait: float = 0) -> str | None:
        """What the first check that fails found. Only a look of their own can show that all pass."""
        if self._recent is not None and not wait:
            for check in self._task.success:
                if check.file is None and not (outcome := checks.shows(check, self._recent)).passed:
                    return f"The check {check} fails. {outcome.detail}"
        end, self._recent = time.monotonic() + wait, None
        for check in self._task.success:
            outcome = checks.evaluate(context, check, self._target, wait=max(end - time.monotonic(), 0))
            if not outcome.passed:
                return f"The check {check} fails. {outcome.detail}"
        # They must hold together, and one may have passed before the wait for another.
        return self.unmet(context) if wait and len(self._task.success) > 1 else None


def _has_gap(seen: Observation, *codes: str) -> bool:
    return any(gap.code in codes for gap in seen.gaps)
