"""`open`, through the browser adapter or a plug-in."""

import time

from computer_use.adapters.hosting import Guest
from computer_use.adapters.plugin import Opening
from computer_use.policy import Facts
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Open
from computer_use.registry import Registry
from computer_use.runtime import notices, targets
from computer_use.runtime.context import Context
from computer_use.runtime.identity import Identity
from computer_use.runtime.step import Step


def _program_and_arguments(context: Context, app: Identity, guest: Guest) -> tuple[str | None, list[str]]:
    """The user's arguments for the program itself hold too. The bundled ones are for the native adapter."""
    system, launch = context.adapter.system, app.entry.launch.on(context.adapter.system) if app.entry else []
    if not launch and app.installed and app.app_id.casefold() != guest.name.casefold():
        launch = list(app.installed.command[:1])
    ids = [launch[0].rpartition("/")[2]] if launch else app.facts.names[1:]
    own, bundled = context.registry.identify(ids), Registry.bundled(system).identify(ids)
    adapters = context.registry.named(guest.name)
    given = [word for entry in (own, adapters) if entry for word in entry.quirks.arguments]
    native = bundled.quirks.arguments if bundled else []
    return next(iter(launch), None), [*launch[1:], *(word for word in given if word not in native)]


def open_with(context: Context, step: Step, request: Open, app: Identity, guest: Guest, end: float) -> None:
    if request.path is not None:
        message = f"The {guest.name} adapter opens no files. Name another app with --app."
        raise ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})
    windows = [] if request.url or request.cdp else context.adapter.windows_of(guest)
    window_id = next((window.id for window in windows if window.owner is None), None)
    if window_id is None:
        if request.cdp:
            step.require(context.policy.decide(Facts("open", app.facts, url=request.cdp, incidental=True)))
        step.intend()
        opening = Opening(
            request.url,
            request.cdp,
            *_program_and_arguments(context, app, guest),
            {**context.caller.environ, **app.quirks.environment},
            notices.fence_for(context, step, app.facts),
            max(end - time.monotonic(), 0),
        )
        with step.sending(), guest.asked("open") as adapter:
            window_id = guest.id_of(adapter.open(opening))
        notices.collect(context, step, 0, guest)
        windows = context.adapter.windows_of(guest)
    # An address that is a download leaves no tab of its own.
    window = next((window for window in windows if window.id == window_id), next(iter(windows), None))
    if window is None:
        raise ComputerUseError(ErrorCode.APP_EXITED, f"{app.facts.name} has no window open.")
    resolved = targets.meet(context, window)
    listed = targets.listed(context, window, resolved.app)
    step.target = resolved.target(with_title=not listed.blocked_by)
    step.outcome["effect"] = "confirmed"
    step.text = lambda: f"{listed.app} is open: pid {window.pid}, window {window.id} {listed.title!r}"
    notices.tell(step)
