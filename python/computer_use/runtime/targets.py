"""From the caller's words to one window of one process."""

from dataclasses import dataclass

from computer_use.policy import Facts
from computer_use.protocol.elements import Target, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Targeted
from computer_use.registry import name_key
from computer_use.runtime import addresses, identity
from computer_use.runtime.context import Context
from computer_use.runtime.identity import Identity


@dataclass(frozen=True)
class Resolved:
    window: Window
    app: Identity

    def target(self, *, with_title: bool) -> Target:
        window, app = self.window, self.app
        title = window.title if with_title else None
        return Target(
            app=app.facts.name, app_id=app.app_id, pid=window.pid, window_id=window.id, window_title=title
        )


def resolve(context: Context, request: Targeted) -> Resolved:
    ref: str | None = getattr(request, "ref", None)
    named = any(part is not None for part in (request.app, request.pid, request.window_title, request.window))
    if not named and ref is None:
        raise ComputerUseError(
            ErrorCode.MISSING_APP_NAME, "Say which app: --app, --pid, --window-title or --window."
        )
    # Asked by its name, an adapter says why it fails, and needs no display.
    guest = context.adapter.guests.find(request.app) if request.app else None
    windows = (guest and ref is None and context.adapter.windows_of(guest)) or context.adapter.windows()
    candidates = _candidates(context, request, windows) if named else windows
    if ref is not None:
        window = _window_of_ref(context, ref, windows, candidates)
    elif not candidates:
        raise _missing(context, request, windows)
    else:
        window = _choose(context, request, candidates)
    return meet(context, window)


def meet(context: Context, window: Window) -> Resolved:
    """Identifies a window's app afresh, and remembers it so that its exit can be told from its absence."""
    app = identity.of_window(context, window, fresh=True)
    if app.process:
        context.desktop.met.put(window.pid, app.process)
        for name in app.name_keys:
            context.desktop.met.put(name, app.process)
    return Resolved(window, app)


def listed(context: Context, window: Window, app: Identity) -> Window:
    """A window as listings show it. Its title is withheld if policy forbids reading it."""
    facts = addresses.on_page(context, Facts("observe", app.facts, window=window.title), window)
    decision = context.policy.decide(facts)
    url = addresses.shown(context, facts.url) if facts.url and facts.web_only else None
    withheld = {"url": url} if decision.status == "allowed" else {"title": "", "blocked_by": decision.rule_id}
    return window.model_copy(update={"app": app.facts.name, **withheld})


def _candidates(context: Context, request: Targeted, windows: list[Window]) -> list[Window]:
    windows = [w for w in windows if request.pid in (None, w.pid) and request.window in (None, w.id)]
    if request.app is not None:
        name = request.app
        named = {(w.pid, w.id) for w, app in identity.running(context, windows) if app.answers_to(name)}
        windows = [window for window in windows if (window.pid, window.id) in named]
        windows = _by_first_adapter(context, name, windows)
    if context.adapter.system == "windows" and request.window is None:
        windows = _apart_from_shell(context, request, windows)
    if request.window_title is not None:
        wanted = request.window_title.casefold()
        whole = [window for window in windows if window.title.casefold() == wanted]
        windows = whole or [window for window in windows if wanted in window.title.casefold()]
    return windows


def _apart_from_shell(context: Context, request: Targeted, windows: list[Window]) -> list[Window]:
    """The taskbar, which is always in front, has the pid and the names of Explorer's folder windows."""
    meant = context.registry.named(request.app) if request.app else None
    apps = [
        window
        for window, app in identity.running(context, windows)
        if not context.policy.is_shell(app.facts) or (meant is not None and app.app_id == meant.app_id)
    ]
    return apps if apps or meant else windows


def _by_first_adapter(context: Context, name: str, windows: list[Window]) -> list[Window]:
    """Chromium may be running both by itself and as the browser. The registry says which its name means."""
    entry = context.registry.named(name)
    for adapter in entry.adapter_order if entry else ():
        if own := [window for window in windows if context.adapter.name_of(window.pid).casefold() == adapter]:
            return own
    return windows


def _choose(context: Context, request: Targeted, candidates: list[Window]) -> Window:
    if context.only_apps:
        candidates = [window for window, _ in identity.in_reach(context, candidates)] or candidates
    is_whole_app = request.window_title is None and request.window is None
    if is_whole_app:
        candidates = _helper_dialogs(candidates) or candidates
    if is_whole_app and len({window.pid for window in candidates}) == 1:
        window = min(candidates, key=lambda window: (not window.active, window.minimized))
        by_id = {window.id: window for window in candidates}
        # A dialog stands for the window that it belongs to. `pop` ends a chain of owners that loops.
        while window.owner in by_id:
            window = by_id.pop(window.owner)
        return window
    if len(candidates) == 1:
        return candidates[0]
    shown = [listed(context, window, app) for window, app in identity.running(context, candidates)]
    if all(window.blocked_by for window in shown):
        return candidates[0]  # Whichever was meant, the answer is a refusal.
    names = ", ".join(f"{window.id} ({window.app}, pid {window.pid})" for window in shown)
    message = f"{len(shown)} windows match: {names}. Use --pid or --window."
    raise ComputerUseError(
        ErrorCode.AMBIGUOUS_TARGET, message, {"candidates": [window.as_json() for window in shown]}
    )


def _helper_dialogs(candidates: list[Window]) -> list[Window]:
    """What a plug-in shows for the app from a process of its own. It is no second instance of the app."""
    pids = {window.id: window.pid for window in candidates}
    helpers = {w.pid for w in candidates if w.owner in pids and pids[w.owner] != w.pid}
    is_one_app = len(set(pids.values()) - helpers) == 1
    return [window for window in candidates if is_one_app and window.pid in helpers]


def _window_of_ref(context: Context, ref: str, windows: list[Window], candidates: list[Window]) -> Window:
    pid, window_id, _ = context.adapter.target_of(ref)
    window = next((window for window in windows if (window.pid, window.id) == (pid, window_id)), None)
    if window is None:
        context.adapter.process(pid)
        raise ComputerUseError(
            ErrorCode.STALE_REF, f"{ref} was in a window that has closed. Observe again for current refs."
        )
    if not any(candidate.pid == pid for candidate in candidates):
        raise ComputerUseError(
            ErrorCode.STALE_REF, f"{ref} is not in the app that was named. Observe it for its own refs."
        )
    return window


def _missing(context: Context, request: Targeted, windows: list[Window]) -> ComputerUseError:
    known = context.desktop.met.get(request.pid or name_key(request.app or ""))
    if known and not _is_running(context, known.pid, known.started):
        return ComputerUseError(
            ErrorCode.APP_EXITED, f"The app (pid {known.pid}) has exited. Start it again with `open`."
        )
    asked = request.model_dump(include={"app", "pid", "window_title", "window"}, exclude_none=True)
    words = ", ".join(f"{field} {value!r}" for field, value in asked.items())
    apps = sorted({app.facts.name for _, app in identity.in_reach(context, windows)})
    message = f"No window matches {words}. Running: {', '.join(apps) or 'nothing'}. `open` starts an app."
    return ComputerUseError(ErrorCode.TARGET_NOT_FOUND, message, {"running": apps})


def _is_running(context: Context, pid: int, started: int) -> bool:
    try:
        return context.adapter.process(pid).started == started
    except ComputerUseError:
        return False
