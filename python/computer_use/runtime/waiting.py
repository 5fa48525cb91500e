"""`wait`: until something shows, or no longer does."""

import time

from computer_use.adapters.native import check_names, search
from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Wait
from computer_use.runtime import identity, targets
from computer_use.runtime.context import Context
from computer_use.runtime.observation import Observation
from computer_use.runtime.reading import plain, with_whole_values
from computer_use.runtime.scene import Scene
from computer_use.runtime.step import COMMAND, Step
from computer_use.runtime.subjects import LOOK_AGAIN

DEFAULT_WAIT = 10.0

_CLOSED = (ErrorCode.TARGET_NOT_FOUND, ErrorCode.APP_EXITED)
_UNREAD = (ErrorCode.APP_UNRESPONSIVE, ErrorCode.TIMEOUT)
#: With any of these gaps, what was not seen may still be there.
PROVES_NO_ABSENCE = ("TIMEOUT", "APP_UNRESPONSIVE", "TREE_LIMIT", "CONTENT_PENDING", "NO_ACCESSIBILITY_TREE")


def wait(context: Context, request: Wait) -> tuple[Step, list[Element]]:
    with Step(context, COMMAND, request) as step:
        check_names(context.adapter, request)
        seconds = DEFAULT_WAIT if request.timeout_ms is None else request.timeout_ms / 1000
        watch, end = _Watch(context, step, request), time.monotonic() + seconds
        while True:
            pid = watch.scene.pid if watch.scene else 0
            events = context.adapter.activity(pid)
            if (obstacle := watch.obstacle()) is None:
                break
            if (left := end - time.monotonic()) <= 0:
                watch.record()
                message = f"Waited {seconds:g} s. {obstacle} Raise --timeout-ms, or observe the app."
                raise ComputerUseError(ErrorCode.TIMEOUT, message)
            context.adapter.activity(pid, events, min(left, LOOK_AGAIN))
        watch.record()
        found = watch.found
        step.details = lambda: {"elements": [element.as_json() for element in found]}
        step.text = lambda: " ".join(
            ["wait: gone" if request.gone else "wait: shows", *(e.id for e in found)]
        )
        return step, found


class _Watch:
    def __init__(self, context: Context, step: Step, request: Wait) -> None:
        self._context, self._step, self._request = context, step, request
        self.scene: Scene | None = None
        self.found: list[Element] = []
        self._seen: Observation | None = None

    def obstacle(self) -> str | None:
        """Looks once, and says why the wait is not over."""
        request, self.found, self._seen = self._request, [], None
        try:
            resolved = targets.resolve(self._context, request)
        except ComputerUseError as error:
            return self._without_window(error)
        try:
            if self.scene is None or self.scene.target != resolved.target(with_title=True):
                # The timeout is for the whole wait, and must not cut each read short.
                patient = request.model_copy(update={"timeout_ms": None})
                self.scene = Scene(self._context, self._step, patient, resolved)
            if not request.has_query and request.ref is None:
                return "The window is still open." if request.gone else None
            shows = self._shows(self.scene, fresh=False)
            if request.gone and not shows:
                shows = self._shows(self.scene, fresh=True)
        except ComputerUseError as error:
            if error.code not in (*_CLOSED, *_UNREAD):
                raise
            # If this window has closed, the app may have another.
            return self.obstacle() if error.code in _CLOSED and self._has_closed(resolved) else error.message
        if shows:
            return "It still shows." if request.gone else None
        assert self._seen is not None
        blind = (gap for gap in self._seen.gaps if gap.code in PROVES_NO_ABSENCE)
        unread = next(
            (g.message for g in blind if not (request.ocr and g.code == "NO_ACCESSIBILITY_TREE")), None
        )
        return unread or (None if request.gone else "It does not show.")

    def record(self) -> None:
        if self.scene and self._seen:
            self._step.after = self._step.store(self._seen)
            if self.found:
                self.scene.show(self._seen, whole=False)

    def _has_closed(self, resolved: targets.Resolved) -> bool:
        return all(window.id != resolved.window.id for window in self._context.adapter.windows())

    def _without_window(self, error: ComputerUseError) -> str | None:
        request, self.scene = self._request, None
        if error.code == ErrorCode.AMBIGUOUS_TARGET and not request.has_query:
            return "The windows are still open." if request.gone else None
        if request.gone and error.code == ErrorCode.STALE_REF and self._step.target is None and request.ref:
            self._context.adapter.target_of(request.ref)  # A ref that was never given out proves nothing.
        if error.code not in _CLOSED and not (request.gone and error.code == ErrorCode.STALE_REF):
            raise error
        if not request.gone:
            if error.code == ErrorCode.APP_EXITED and request.pid is not None:
                raise error
            return error.message
        # A misspelt name is not an app that has closed.
        if error.code == ErrorCode.TARGET_NOT_FOUND and request.app and self._step.target is None:
            app = identity.of_name(self._context, request.app)
            running = identity.running(self._context, self._context.adapter.windows())
            if not (app.installed or app.entry or any(a.answers_to(request.app) for _, a in running)):
                raise error
        return None

    def _shows(self, scene: Scene, *, fresh: bool) -> bool:
        request = self._request
        seen = self._seen = scene.look(scene.view.observe(fresh=True)) if fresh else scene.look()
        if request.ref is not None:
            self.found = [element for element in seen.elements if element.id == request.ref]
            return bool(self.found)
        self.found, whole = search(seen.snapshot, request)[0], None
        if not self.found and (whole := with_whole_values(scene, seen)):
            shown = {element.id for element in seen.elements}
            self.found = [element for element in self._matches(whole) if element.id in shown]
        if self.found or request.role or request.within or request.nth or not request.contains:
            return bool(self.found)
        # A sentence may be spread over several elements, as when one word of it is bold.
        return plain(request.keyword or "") in plain(seen.snapshot.text(whole.snapshot if whole else None))

    def _matches(self, whole: Observation) -> list[Element]:
        try:
            return search(whole.snapshot, self._request)[0]
        except ComputerUseError as error:
            if error.code != ErrorCode.TIMEOUT:
                raise
            return []  # What could not be searched is off screen.
