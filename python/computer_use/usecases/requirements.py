"""Why a case cannot run here."""

from collections.abc import Iterator

from computer_use.adapters.browser.programs import installed_browser
from computer_use.adapters.launch import launcher_for
from computer_use.extras import EXTRAS
from computer_use.protocol.requests import BROWSER, Open, Request
from computer_use.runtime import identity
from computer_use.runtime.context import Context
from computer_use.usecases.cases import Case

#: The check of `doctor` that tries each permission.
_TRIED_BY = {"accessibility": "accessibility", "screen-recording": "capture"}


def platform_of(context: Context) -> str:
    return "fake" if context.adapter.backend == "fake" else context.adapter.system


def unmet(context: Context, case: Case, requests: list[Request]) -> str | None:
    return next(_reasons(context, case, requests), None)


def _reasons(context: Context, case: Case, requests: list[Request]) -> Iterator[str]:
    requires, here = case.requires, platform_of(context)
    is_written = bool(case.steps or case.success)
    if requires.platform and not (is_written and {here, context.adapter.system} & set(requires.platform)):
        advice = " Add --fake." * ("fake" in requires.platform)
        yield f"It is for {' or '.join(requires.platform)}, and this desktop is {here}.{advice}"
    if here == "fake":
        yield from _real_apps(context, case, requests)
    for name in requires.app:
        if not (identity.of_name(context, name).installed or _is_running(context, name)):
            yield f"The app {name!r} is not installed."
    for extra in (EXTRAS[name] for name in requires.extra):
        if not extra.is_installed():
            yield extra.missing().message
    if "browser" in requires.extra and not _has_browser(context):
        yield "Neither Chrome nor Chromium is installed."
    if requires.permission or requires.without_permission:
        lacking = {check.name: check.detail for check in context.adapter.checks() if check.status != "passed"}
        for permission in requires.permission:
            if detail := lacking.get(_TRIED_BY[permission]):
                yield f"It needs the {permission} permission. {detail}"
        for permission in requires.without_permission:
            if _TRIED_BY[permission] not in lacking:
                yield f"It needs the {permission} permission to be missing."


def _real_apps(context: Context, case: Case, requests: list[Request]) -> Iterator[str]:
    """A name that nothing goes by is no real app: it is a mistake, and the case fails on it."""
    for name in filter(None, [*case.requires.app, case.target.app, *(request.app for request in requests)]):
        is_real = name in case.requires.app or context.registry.named(name) or _is_installed(context, name)
        if is_real and not _is_running(context, name):
            yield f"It needs the real app {name!r}. Run it without --fake."
    opened = (request for request in requests if isinstance(request, Open))
    if any(request.path or request.url or request.cdp for request in opened):
        yield "It opens a file or a page, which takes a real app. Run it without --fake."


def _has_browser(context: Context) -> bool:
    return bool(installed_browser(context.caller.environ) or identity.of_name(context, BROWSER).installed)


def _is_installed(context: Context, name: str) -> bool:
    installed = launcher_for(context.adapter.system).installed(context.caller.environ)
    return any(identity.of_installed(context, app).answers_to(name) for app in installed)


def _is_running(context: Context, name: str) -> bool:
    return any(app.answers_to(name) for _, app in identity.running(context, context.adapter.windows()))
