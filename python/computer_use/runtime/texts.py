"""The compact form of listings. Text from the screen is quoted, so that it stays on its line."""

from computer_use.protocol.elements import Window
from computer_use.protocol.results import Diagnosis
from computer_use.runtime.knowledge import Capability
from computer_use.runtime.latency import Timing


def app(found: Capability) -> str:
    notes = [found.support_level, found.blocked_by, "installed" if found.installed else None]
    notes += [f"pid {pid}" for pid in found.pids]
    return f"{found.display_name!r} {found.app_id!r} [{', '.join(filter(None, notes))}]"


def window(found: Window) -> str:
    title = f"(withheld by {found.blocked_by})" if found.blocked_by else repr(found.title)
    states = "".join(f" [{state}]" for state in ("active", "minimized", "modal") if getattr(found, state))
    return f"{found.id} {found.app!r} pid {found.pid} {title}{states}"


def diagnosis(found: Diagnosis) -> str:
    lines = [f"{check.status:8}{check.name}: {check.detail}" for check in found.checks]
    for extra in found.extras:
        lines.append(f"{'present' if extra.installed else 'absent':8}{extra.name} extra: {extra.detail}")
    return "\n".join([*lines, f"doctor: {found.status}"])


def timing(found: Timing) -> str:
    times = f"{found.median_ms:9.1f} ms median{found.p95_ms:9.1f} ms p95"
    return f"{found.name:20}{times}  {found.elements} elements"
