"""The commands that list things: `apps`, `windows` and `capabilities`."""

from computer_use.policy import Facts
from computer_use.protocol.base import Model
from computer_use.protocol.elements import Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import REQUESTS
from computer_use.registry import Entry
from computer_use.runtime import identity, targets
from computer_use.runtime.context import Context
from computer_use.runtime.identity import Identity
from computer_use.runtime.step import Step


class Capability(Model):
    """What can be done with an app."""

    app_id: str
    display_name: str
    aliases: list[str]
    support_level: str
    adapters: list[str]
    fallback: list[str]
    required_permissions: list[str]
    ids: dict[str, list[str]]
    quirks: dict[str, object]
    #: The commands that policy allows on it, before any element is considered.
    actions: list[str]
    blocked_by: str | None = None
    installed: bool
    running: bool
    pids: list[int]


def windows(context: Context, app: str | None = None) -> list[Window]:
    with Step(context, "windows"):
        found = identity.in_reach(context, context.adapter.windows())
        return [
            targets.listed(context, window, owner)
            for window, owner in found
            if app is None or owner.answers_to(app)
        ]


def apps(context: Context, *, running: bool) -> list[Capability]:
    """Those that are running; or also those in the registry and those that are installed."""
    with Step(context, "apps"):
        live = _running(context, required=running)
        known = list(live)
        if not running:
            known += [identity.of_name(context, entry.app_id) for entry in context.registry.entries]
            known += [
                identity.of_installed(context, app)
                for app in context.adapter.launcher.installed(context.caller.environ)
            ]
        first = {app.app_id: app for app in reversed(known) if context.policy.confinement.admits(app.facts)}
        return sorted(
            (_capability(context, app, live) for app in first.values()),
            key=lambda app: app.display_name.casefold(),
        )


def capabilities(context: Context, name: str) -> Capability:
    with Step(context, "capabilities"):
        live = _running(context, required=False)
        app = next((app for app in live if app.answers_to(name)), None) or identity.of_name(context, name)
        if not (app.entry or app.installed or app.process):
            message = f"No app named {name!r} is known, installed or running. `apps` lists those that are."
            raise ComputerUseError(ErrorCode.APP_CAPABILITY_NOT_FOUND, message)
        return _capability(context, app, live)


def _running(context: Context, *, required: bool) -> list[Identity]:
    try:
        return [app for _, app in identity.in_reach(context, context.adapter.windows())]
    except ComputerUseError:
        if required:
            raise
        return []  # The registry can be read with no desktop at all.


def _capability(context: Context, app: Identity, live: list[Identity]) -> Capability:
    entry = app.entry or Entry(app_id=app.app_id or "unknown", display_name=app.facts.name)
    looking = context.policy.decide(Facts("observe", app.facts))
    allowed = [kind for kind in REQUESTS if context.policy.decide(Facts(kind, app.facts)).status == "allowed"]
    pids = sorted({other.process.pid for other in live if other.app_id == app.app_id and other.process})
    blocked = looking.status == "blocked"
    return Capability(
        **entry.model_dump(
            by_alias=False, include={"app_id", "aliases", "adapters", "fallback", "required_permissions"}
        ),
        display_name=entry.name,
        support_level="blocked" if blocked else entry.support_level,
        ids=entry.ids.model_dump(exclude_defaults=True),
        quirks=entry.quirks.model_dump(exclude_defaults=True),
        actions=allowed,
        blocked_by=looking.rule_id if blocked else None,
        installed=app.installed is not None,
        running=bool(pids),
        pids=pids,
    )
