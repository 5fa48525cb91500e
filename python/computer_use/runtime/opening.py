"""`open`: starts an app and waits for its window."""

import shutil
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from computer_use.adapters.guests import NATIVE
from computer_use.policy import Facts
from computer_use.protocol import urls
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import BROWSER, Open
from computer_use.protocol.results import Fallback
from computer_use.registry import Quirks
from computer_use.runtime import addresses, hosted_opening, identity
from computer_use.runtime.arrival import Arrival, is_the_app
from computer_use.runtime.context import Context
from computer_use.runtime.identity import Identity
from computer_use.runtime.observation import Observation
from computer_use.runtime.scene import Scene, require_whole
from computer_use.runtime.step import COMMAND, Step
from computer_use.runtime.subjects import LOOK_AGAIN
from computer_use.runtime.targets import Resolved, meet

WINDOW_WAIT = 30.0
#: How long a new window gets to join the accessibility tree. Some never do.
TREE_WAIT = 2.0
PAGE_WAIT = 8.0
_CANNOT = (ErrorCode.UNSUPPORTED, ErrorCode.ACTION_FAILED)


def open_app(context: Context, request: Open, apart: Quirks | None = None) -> Step:
    """With `apart` the app is started even if it is running, with those arguments and variables too."""
    with Step(context, COMMAND, request) as step:
        app, facts = plan(context, request)
        step.require(context.policy.decide(facts))
        end = time.monotonic() + (WINDOW_WAIT if request.timeout_ms is None else request.timeout_ms / 1000)
        if _by_another_adapter(context, step, request, app, end):
            return step
        if app.app_id == BROWSER:
            app = _own_browser(context, app)
            step.require(context.policy.decide(replace(facts, app=app.facts)))
        if request.url and not addresses.is_browser(app.facts):
            message = f"{app.facts.name} is not a web browser. Name one, or leave out --app."
            raise ComputerUseError(ErrorCode.UNSUPPORTED, message)
        earlier = context.adapter.windows()
        is_launched = facts.path or facts.url or apart
        window = None if is_launched else next(iter(_windows_of(context, app, earlier)), None)
        was_running = window is not None
        if window is None:
            window = _launch(context, step, request, app, facts.path, earlier, end, apart or Quirks())
        resolved = meet(context, window)
        if request.url:
            resolved = _once_page_shows(context, resolved, end)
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


def _by_another_adapter(context: Context, step: Step, request: Open, app: Identity, end: float) -> bool:
    """Tries them in the registry's order. False means that it is the native one's turn."""
    order = [BROWSER] if request.cdp else (app.entry.adapter_order if app.entry else []) or [NATIVE]
    for name in order:
        step.adapter = name
        if name == NATIVE:
            break
        try:
            hosted_opening.open_with(context, step, request, app, context.adapter.guests.named(name), end)
            return True
        except ComputerUseError as error:
            if name == order[-1] or error.details.get("delivered") != "no" or error.code not in _CANNOT:
                raise
            step.outcome.setdefault("passed_over", []).append(Fallback(adapter=name, reason=error.message))
    return False


def _own_browser(context: Context, browser: Identity) -> Identity:
    """What the native adapter opens in the browser adapter's place."""
    installed = context.adapter.launcher.installed(context.caller.environ)
    found = browser.installed or next((app for app in installed if "WebBrowser" in app.categories), None)
    if found is None:
        raise ComputerUseError(ErrorCode.TARGET_NOT_FOUND, "No web browser is installed.")
    return identity.of_installed(context, found)


def _once_page_shows(context: Context, resolved: Resolved, end: float) -> Resolved:
    """A `url` rule could not be judged until the page is in the tree."""
    window, adapter = resolved.window, context.adapter
    end, view = min(end, time.monotonic() + PAGE_WAIT), adapter.view(window.pid, window.id, [], None)
    while (left := end - time.monotonic()) > 0:
        events = adapter.activity(window.pid)
        with suppress(ComputerUseError):
            if (url := view.observe().page_url()) and not urls.is_blank(url):
                break
        adapter.activity(window.pid, events, min(left, LOOK_AGAIN))
    return meet(context, next((now for now in adapter.windows() if now.id == window.id), window))


def address_of(request: Open, step: Step) -> dict[str, int | None]:
    """How to name it. A file or page has its own window, while an app's first may be a prompt."""
    assert step.target is not None
    return {"pid": step.target.pid, "window": step.target.window_id if request.path or request.url else None}


def _file(context: Context, name: str, *, may_be_new: bool) -> Path:
    path = context.caller.cwd / name
    # The name may be too long, a loop of links, or in the home of a user that there is not.
    with suppress(OSError, RuntimeError):
        path = (context.caller.cwd / Path(name).expanduser()).resolve()
        if path.exists() or (may_be_new and path.parent.is_dir()):
            return path
    raise ComputerUseError(ErrorCode.TARGET_NOT_FOUND, f"There is no file {path}.")


def plan(context: Context, request: Open) -> tuple[Identity, Facts]:
    """What would be started."""
    path = None if request.path is None else _file(context, request.path, may_be_new=bool(request.app))
    if request.app is not None:
        app = _named(context, request.app)
    elif request.url or request.cdp:
        app = identity.of_name(context, BROWSER)
    elif path is None:
        raise ComputerUseError(ErrorCode.MISSING_APP_NAME, "Say what to open: --app, --path or --url.")
    elif installed := context.adapter.launcher.default_for(path, context.caller.environ):
        app = identity.of_installed(context, installed)
    else:
        app = identity.of_name(context, path.name)
        if not context.policy.would_run(path):
            raise ComputerUseError(
                ErrorCode.TARGET_NOT_FOUND, f"No installed app opens {path.name}. Name one with --app."
            )
    facts = Facts("open", app.facts, path=path, app_was_chosen=request.app is not None)
    if request.url:
        return app, replace(facts, also=("navigate",), url=request.url, web_only=True)
    # The adapter starts on no page, and each tab that it finds is judged when it is looked at.
    return app, replace(facts, url="", incidental=bool(request.cdp)) if app.app_id == BROWSER else facts


def _named(context: Context, name: str) -> Identity:
    app = identity.of_name(context, name)
    if app.installed is not None or (app.entry and app.entry.adapter_order not in ([], [NATIVE])):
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
    more: Quirks,
) -> Window:
    if app.installed is None:
        raise ComputerUseError(
            ErrorCode.UNSUPPORTED, f"{app.facts.name} has no launcher. Give it `launch` in apps.yaml."
        )
    adapter = context.adapter
    step.intend()
    arguments, environment = app.quirks.arguments + more.arguments, app.quirks.environment | more.environment
    arrival = Arrival(context, app, path, earlier, is_page=request.url is not None)
    launch = adapter.launcher.start(
        app.installed, request.url or path, arguments, environment, context.caller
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
