"""`open`: starts an app and waits for its window."""

import shutil
import time
from pathlib import Path

from computer_use.policy import Facts
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Open
from computer_use.runtime import identity
from computer_use.runtime.arrival import Arrival, is_the_app
from computer_use.runtime.context import Context
from computer_use.runtime.identity import Identity
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene, require_whole
from computer_use.runtime.step import COMMAND, Step
from computer_use.runtime.subjects import LOOK_AGAIN
from computer_use.runtime.targets import meet

WINDOW_WAIT = 30.0
#: How long a new window gets to join the accessibility tree. Some never do.
TREE_WAIT = 2.0


def open_app(context: Context, request: Open) -> Step:
    with Step(context, COMMAND, request) as step:
        app, facts = plan(context, request)
        step.require(context.policy.decide(facts))
        end = time.monotonic() + (WINDOW_WAIT if request.timeout_ms is None else request.timeout_ms / 1000)
        earlier = context.adapter.windows()
        window = None if facts.path else next(iter(_windows_of(context, app, earlier)), None)
        was_running = window is not None
        if window is None:
            window = _launch(context, step, request, app, facts.path, earlier, end)
        resolved = meet(context, window)
        scene = Scene(context, step, request, resolved)
        step.target = scene.target
        if not was_running:
            _wait_for_tree(scene, end)
        step.outcome["effect"] = "confirmed"
        state = "was running already" if was_running else "is open"
        step.text = lambda: (
            f"{resolved.app.facts.name} {state}: pid {window.pid}, window {window.id} {window.title!r}"
        )
        return step


def address_of(request: Open, step: Step) -> dict[str, int | None]:
    """How to name what was opened. A file has a window of its own, while an app's first may be a prompt."""
    assert step.target is not None
    return {"pid": step.target.pid, "window": None if request.path is None else step.target.window_id}


def plan(context: Context, request: Open) -> tuple[Identity, Facts]:
    """What would be started."""
    path = None if request.path is None else (context.caller.cwd / Path(request.path).expanduser()).resolve()
    if path is not None and not (path.exists() or (request.app and path.parent.is_dir())):
        raise ComputerUseError(ErrorCode.TARGET_NOT_FOUND, f"There is no file {path}.")
    if request.app is not None:
        app = _named(context, request.app)
    elif path is None:
        raise ComputerUseError(ErrorCode.MISSING_APP_NAME, "Say what to open: --app, --path or both.")
    elif installed := context.adapter.launcher.default_for(path, context.caller.environ):
        app = identity.of_installed(context, installed)
    else:
        app = identity.of_name(context, path.name)
        if not context.policy.would_run(path):
            raise ComputerUseError(
                ErrorCode.TARGET_NOT_FOUND, f"No installed app opens {path.name}. Name one with --app."
            )
    return app, Facts("open", app.facts, path=path, app_was_chosen=request.app is not None)


def _named(context: Context, name: str) -> Identity:
    app = identity.of_name(context, name)
    if app.installed is not None:
        return app
    for _, running in identity.running(context, context.adapter.windows()):
        if running.answers_to(name):
            return running
    # A bare command goes on to policy, which refuses it and says why.
    if app.entry is None and shutil.which(name, path=context.caller.environ.get("PATH")):
        return app
    raise ComputerUseError(
        ErrorCode.TARGET_NOT_FOUND, f"No app named {name!r} is installed. `apps` lists those that are."
    )


def _windows_of(context: Context, app: Identity, windows: list[Window]) -> list[Window]:
    """Main windows before dialogs, and otherwise front first."""
    own = [window for window, owner in identity.running(context, windows) if is_the_app(owner, app)]
    return sorted(own, key=lambda window: window.owner is not None)


def _launch(
    context: Context,
    step: Step,
    request: Open,
    app: Identity,
    path: Path | None,
    earlier: list[Window],
    end: float,
) -> Window:
    if app.installed is None:
        raise ComputerUseError(
            ErrorCode.UNSUPPORTED, f"{app.facts.name} has no launcher. Give it `launch` in apps.yaml."
        )
    adapter = context.adapter
    step.intend()
    arrival = Arrival(context, app, path, earlier)
    launch = adapter.launcher.start(
        app.installed, path, app.quirks.arguments, app.quirks.environment, context.caller
    )
    step.delivered = "yes"
    while True:
        events, status = adapter.activity(0), launch.process.poll()
        if window := arrival.window(launch):
            return window
        if status and not arrival.is_under_way:
            raise ComputerUseError(
                ErrorCode.ACTION_FAILED, f"{app.facts.name} exited with status {status} and opened no window."
            )
        left = end - time.monotonic()
        if left <= 0:
            raise ComputerUseError(
                ErrorCode.TIMEOUT,
                f"{app.facts.name} was started and its window is not ready yet. See `windows`.",
            )
        adapter.activity(0, events, min(left, LOOK_AGAIN))


def _wait_for_tree(scene: Scene, end: float) -> None:
    """An app that is too busy to answer is still loading, and gets until `end`."""
    adapter, patience = scene.context.adapter, time.monotonic() + TREE_WAIT
    while (left := min(end, patience) - time.monotonic()) > 0:
        events = adapter.activity(scene.pid)
        try:
            if len(require_whole(Observation(scene.view.observe(), scene.target)).snapshot) > 1:
                return
        except ComputerUseError as error:
            if error.code in (ErrorCode.APP_UNRESPONSIVE, ErrorCode.TIMEOUT):
                patience = time.monotonic() + TREE_WAIT
        adapter.activity(scene.pid, events, min(left, LOOK_AGAIN / 4))
