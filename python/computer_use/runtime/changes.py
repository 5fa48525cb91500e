"""What changed, as it may be told."""

from computer_use.adapters import NativeChanges
from computer_use.protocol.results import Changes
from computer_use.runtime import identity, targets
from computer_use.runtime.context import Context


def report(context: Context, found: NativeChanges) -> tuple[Changes, str]:
    """As data and as text. A window that has opened may be one whose title is withheld."""
    changes, lines = Changes.model_validate_json(found.json), found.outline
    if not changes.opened_windows:
        return changes, lines
    opened = [targets.listed(context, *pair) for pair in identity.running(context, changes.opened_windows)]
    for window in opened:
        title = f"(withheld by {window.blocked_by})" if window.blocked_by else repr(window.title)
        lines += f"\n+ window {window.id} {title}"
    return changes.model_copy(update={"opened_windows": opened}), lines.lstrip("\n")
