"""`navigate` and `tabs`."""

from dataclasses import replace

from computer_use.adapters.hosting import Guest
from computer_use.policy import Facts
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Arrange, Browsing, Navigate, Observe, Tabs
from computer_use.protocol.results import Changes
from computer_use.runtime import addresses, notices, targets, windowing
from computer_use.runtime.changes import report
from computer_use.runtime.context import Context
from computer_use.runtime.scene import Scene, facts_of
from computer_use.runtime.step import COMMAND, Step
from computer_use.runtime.targets import Resolved

LOAD_WAIT = 30.0
_ARRANGEMENTS = {"switch": "focus", "close": "close"}


def _resolve(context: Context, request: Browsing) -> tuple[Resolved, Guest]:
    resolved = targets.resolve(context, request.targeted)
    if (guest := context.adapter.guests.of(resolved.window.pid)) is None:
        message = (
            f"`{request.kind}` needs the browser adapter, which `open --url` starts. "
            "In another browser, use `open --url` with --app, or its own tabs and address bar."
        )
        raise ComputerUseError(ErrorCode.UNSUPPORTED, message)
    return resolved, guest


def plan(context: Context, request: Browsing) -> tuple[Resolved, Guest, Facts]:
    """Navigating is judged by where it leads, so that a page that is blocked can be left."""
    resolved, guest = _resolve(context, request)
    window = resolved.window
    facts = facts_of(context, request, resolved.app.facts, window.title)
    if isinstance(request, Tabs):
        if request.operation in _ARRANGEMENTS:
            facts = replace(facts, also=("window",), operation=_ARRANGEMENTS[request.operation])
            return resolved, guest, addresses.on_page(context, facts, window)
        # Each tab is judged as it is listed. Quitting only ends what `open` began.
        return resolved, guest, replace(facts, window=None, url="", incidental=True)
    assert isinstance(request, Navigate)
    with guest.asked("destination") as adapter:
        url = adapter.destination(guest.key_of(window.id), request.go) if request.go else request.url
    if url is None:
        raise ComputerUseError(ErrorCode.ACTION_FAILED, f"The tab has no page to go {request.go} to.")
    return resolved, guest, replace(facts, url=url, web_only=True)


def navigate(context: Context, request: Navigate) -> Step:
    with Step(context, COMMAND, request) as step:
        resolved, guest, facts = plan(context, request)
        step.target = resolved.target(with_title=False)
        step.require(context.policy.decide(facts))
        step.intend()
        window, wait = resolved.window, LOAD_WAIT if request.timeout_ms is None else request.timeout_ms / 1000
        notices.confine(context, step, facts.app, window.pid)
        with step.sending(), guest.asked("navigate") as adapter:
            adapter.navigate(guest.key_of(window.id), facts.url or "", request.go, wait)
        is_download = notices.collect(context, step, window.pid)
        _report_page(context, step, guest, window.id, is_download)
        return step


def _report_page(context: Context, step: Step, guest: Guest, window_id: int, is_download: bool) -> None:
    windows = context.adapter.windows_of(guest)
    step.outcome["effect"] = "changed"
    if (window := next((window for window in windows if window.id == window_id), None)) is None:
        step.text = lambda: "navigate: the tab closed"
        return
    resolved = targets.meet(context, window)
    tab = targets.listed(context, window, resolved.app)
    step.details, outline = lambda: {"tab": tab.as_json()}, ""
    if not tab.blocked_by:
        decision = step.decision
        scene = Scene(context, step, Observe(), resolved)
        seen, step.decision = scene.look(), decision
        step.after, earlier = step.store(seen), context.session.shown.get(window_id)
        scene.show(seen, whole=True)
        if earlier is None:
            step.outcome["changes"], outline = Changes(added=seen.elements), seen.text()
        else:
            step.outcome["changes"], outline = report(context, seen.snapshot.changes_since(earlier))
    if not is_download and all(other.owner != window_id for other in windows):
        step.outcome["effect"] = "confirmed"
    step.text = lambda: f"navigate: {_in_words(tab)}\n{outline}".rstrip()
    notices.tell(step)


def tabs(context: Context, request: Tabs) -> tuple[Step, list[Window]]:
    with Step(context, COMMAND, request) as step:
        resolved, guest, facts = plan(context, request)
        step.target = resolved.target(with_title=False)
        step.require(context.policy.decide(facts))
        if request.operation in _ARRANGEMENTS:
            arrangement = Arrange.of(operation=facts.operation, timeout_ms=request.timeout_ms)
            windowing.carry_out(context, step, Scene(context, step, request, resolved), arrangement, resolved)
        elif request.operation == "quit":
            step.intend()
            with guest.asked("quit") as adapter:
                adapter.quit()
            step.delivered, step.outcome["effect"] = "yes", "confirmed"
        own = [window for window in context.adapter.windows_of(guest) if window.owner is None]
        listed = [
            targets.listed(context, window, resolved.app).model_copy(update={"active": window is own[0]})
            for window in own
        ]
        said = [step.text()] if step.outcome.get("effect") == "changed" else []
        step.details = lambda: {"tabs": [tab.as_json() for tab in listed]}
        step.text = lambda: "\n".join([*said, *map(_in_words, listed)]) or "No tab is open."
        return step, listed


def _in_words(tab: Window) -> str:
    what = f"withheld by {tab.blocked_by}" if tab.blocked_by else f"{tab.title!r} {tab.url or ''}"
    return f"tab {tab.id} {what}".rstrip() + (" [active]" if tab.active else "")
