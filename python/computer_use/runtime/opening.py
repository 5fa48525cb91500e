"""`open`: starts an app and waits for its window."""

import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from computer_use.policy import Facts
from computer_use.protocol.caller import lineage_of
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Open
from computer_use.runtime import identity
from computer_use.runtime.context import Context
from computer_use.runtime.identity import Identity
from computer_use.runtime.scene import Scene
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
        earlier = context.adapter.windows()
        window = None if facts.path else next(iter(_windows_of(context, app, earlier)), None)
        was_running = window is not None
        if window is None:
            window = _launch(context, step, request, app, facts.path, earlier)
        resolved = meet(context, window)
        _wait_for_tree(Scene(context, step, request, resolved), 0 if was_running else TREE_WAIT)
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

    def is_the_app(owner: Identity) -> bool:
        # One that is installed out of the way is known, once it runs, only by its ids.
        return owner.app_id == app.app_id or (not owner.facts.is_known and owner.answers_to(app.app_id))

    own = [window for window, owner in identity.running(context, windows) if is_the_app(owner)]
    return sorted(own, key=lambda window: window.owner is not None)


def _launch(
    context: Context, step: Step, request: Open, app: Identity, path: Path | None, earlier: list[Window]
) -> Window:
    if app.installed is None:
        raise ComputerUseError(
            ErrorCode.UNSUPPORTED, f"{app.facts.name} has no launcher. Give it `launch` in apps.yaml."
        )
    adapter = context.adapter
    step.intend()
    process = adapter.launcher.start(
        app.installed, path, app.quirks.arguments, app.quirks.environment, context.caller
    )
    step.delivered = "yes"
    end = time.monotonic() + (WINDOW_WAIT if request.timeout_ms is None else request.timeout_ms / 1000)
    while True:
        events, status = adapter.activity(0), process.poll()
        if window := _opened(context, app, path, process, earlier):
            return window
        if status:
            raise ComputerUseError(
                ErrorCode.ACTION_FAILED, f"{app.facts.name} exited with status {status} and opened no window."
            )
        left = end - time.monotonic()
        if left <= 0:
            raise ComputerUseError(
                ErrorCode.TIMEOUT, f"{app.facts.name} was started and has shown no window yet. See `windows`."
            )
        adapter.activity(0, events, min(left, LOOK_AGAIN))


def _opened(
    context: Context,
    app: Identity,
    path: Path | None,
    process: subprocess.Popen[bytes],
    earlier: list[Window],
) -> Window | None:
    windows, titles = context.adapter.windows(), {window.id: window.title for window in earlier}
    own = _windows_of(context, app, windows)
    for window in sorted(windows, key=lambda window: window.owner is not None):
        if window.id not in titles and (window in own or process.pid in lineage_of(window.pid)):
            return window
    # The launcher has handed the file to a running instance, which shows it in a window that it had.
    if path is not None and process.poll() == 0:
        return next((window for window in own if path.name in window.title), None)
    return None


def _wait_for_tree(scene: Scene, wait: float) -> None:
    adapter, end = scene.context.adapter, time.monotonic() + wait
    scene.step.target = scene.target
    while (left := end - time.monotonic()) > 0:
        events = adapter.activity(scene.pid)
        # An app that is still starting may be too busy to answer. Its window is what `open` promises.
        with suppress(ComputerUseError):
            if len(scene.view.observe()) > 1:
                return
        adapter.activity(scene.pid, events, min(left, LOOK_AGAIN / 4))
