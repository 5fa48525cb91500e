"""The router's target: opening it, reading it, and checking it against the task."""

import time

from computer_use.agents.run import Run
from computer_use.agents.task import Task
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import BROWSER, Observe, Open
from computer_use.runtime import checks, opening, pipeline, targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import require_whole

REFRESH_WAIT = 0.5
LOAD_WAIT = 5.0


class Workplace:
    def __init__(self, run: Run, task: Task) -> None:
        self._run, self._task, self._target = run, task, task.target.request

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
        end = time.monotonic() + LOAD_WAIT
        while True:
            seen = require_whole(pipeline.observe(context, self._target)[1])
            if time.monotonic() >= end or all(gap.code != "CONTENT_PENDING" for gap in seen.gaps):
                return seen
            self.wait_for_change(seen)

    def wait_for_change(self, seen: Observation) -> None:
        adapter, pid = self._run.adapter, seen.target.pid
        adapter.activity(pid, adapter.activity(pid), REFRESH_WAIT)

    def unmet(self, context: Context, wait: float = 0) -> str | None:
        """What the first check that fails found."""
        end = time.monotonic() + wait
        for check in self._task.success:
            outcome = checks.evaluate(context, check, self._target, wait=max(end - time.monotonic(), 0))
            if not outcome.passed:
                return f"The check {check} fails. {outcome.detail}"
        # They must hold together, and one may have passed before the wait for another.
        return self.unmet(context) if wait and len(self._task.success) > 1 else None
