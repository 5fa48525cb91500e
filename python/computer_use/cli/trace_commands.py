"""The `trace` commands."""

from dataclasses import replace
from pathlib import Path

import click

from computer_use.cli import trace_texts as texts
from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply
from computer_use.cli.suggestions import FILE
from computer_use.cli.tree import Group
from computer_use.runtime import replay
from computer_use.runtime.context import state_folder
from computer_use.trace import all_traces, find_trace, housekeeping, last_run, new_trace_id, read_events
from computer_use.trace.folder import locate
from computer_use.trace.recording import read_recording
from computer_use.trace.sessions import newest_trace
from computer_use.trace.verification import verify

_LONGEST_IN_DAEMON = 2**20


@click.pass_context
def _last(context: click.Context, /, last: bool) -> Reply | None:
    if context.invoked_subcommand:
        return None
    if not last:
        raise click.UsageError(f"Give --last, or one of: {', '.join(trace.commands)}.")
    found = last_run(state_folder(context.obj.caller), context.obj.options.get("session"))
    return Reply(lambda: found, lambda: texts.last_run(found))


trace = Group(
    "trace",
    "trace.last",
    [click.Option(["--last"], is_flag=True, help="Show the events of the newest command.")],
    callback=_last,
    invoke_without_command=True,
    help="Read, check, view, replay, export or delete what was recorded.",
)


def which_trace() -> list[click.Parameter]:
    return [
        click.Argument(["name"], required=False, type=FILE, metavar="[ID_OR_FILE]"),
        click.Option(["--last"], is_flag=True, help="The newest trace, or with --session that one's."),
    ]


def chosen_trace(invocation: Invocation, name: str | None, last: bool) -> Path:
    state, session = state_folder(invocation.caller), invocation.options.get("session")
    if name is not None and not last:
        return locate(state, invocation.caller.cwd, name)
    if name is None and (last or session):
        return newest_trace(state, session)
    raise click.UsageError("Say which trace: an id from `trace list`, a file, or --last.")


def trace_to_load(invocation: Invocation, name: str | None, last: bool) -> Path:
    """A long trace would leave the daemon big, and a short one takes less time than starting Python does."""
    path = chosen_trace(invocation, name, last)
    if not path.is_file() or path.stat().st_size > _LONGEST_IN_DAEMON:
        invocation.require_own_process()
    return path


def _named(path: Path) -> dict[str, str]:
    return {"traceId": path.stem, "tracePath": str(path)}


@trace.define("list", "trace.list")
def list_traces(invocation: Invocation) -> Reply:
    """List the traces, newest first."""
    found = [housekeeping.summarize(path) for path in all_traces(state_folder(invocation.caller))]
    return Reply(
        lambda: {"traces": [summary.as_json() for summary in found]},
        lambda: "\n".join(map(texts.summary, found)) or "There are no traces.",
    )


@trace.define("show", "trace.show", *which_trace())
def show(invocation: Invocation, name: str | None, last: bool) -> Reply:
    """Give a trace's steps and all its events."""
    path = trace_to_load(invocation, name, last)
    steps = read_recording(path).steps
    return Reply(
        lambda: (
            _named(path) | {"steps": [step.as_json() for step in steps], "events": list(read_events(path))}
        ),
        lambda: "\n".join([str(path), *map(texts.step, steps)]),
    )


@trace.define("verify", "trace.verify", *which_trace())
def verify_trace(invocation: Invocation, name: str | None, last: bool) -> Reply:
    """Check that no line has been edited, removed, inserted or moved."""
    found = verify(trace_to_load(invocation, name, last))[0]
    return Reply(found.as_json, lambda: texts.verification(found))


@trace.define(
    "view", "trace.view", *which_trace(), click.Option(["--out"], type=FILE, help="Default: ID.html.")
)
def view(invocation: Invocation, name: str | None, last: bool, out: str | None) -> Reply:
    """Write one HTML file that shows the trace, offline."""
    path = trace_to_load(invocation, name, last)
    from computer_use.trace.viewer import write_page

    page = invocation.caller.cwd / (f"{path.stem}.html" if out is None else out)
    count = len(write_page(path, page).steps)
    return Reply(lambda: _named(path) | {"path": str(page), "steps": count}, lambda: str(page))


@trace.define(
    "replay",
    "trace.replay",
    *which_trace(),
    click.Option(["--from", "first"], type=int, metavar="N", help="Start at this step of `trace show`."),
    click.Option(["--to", "final"], type=int, metavar="N", help="End with this step."),
    click.Option(["--timeout-ms"], type=click.IntRange(0, 600_000), help="For each element and each effect."),
    click.Option(["--dry-run"], is_flag=True, help="Check the trace and the secrets, and list the steps."),
)
def replay_trace(
    invocation: Invocation,
    name: str | None,
    last: bool,
    first: int | None,
    final: int | None,
    timeout_ms: int | None,
    dry_run: bool,
) -> Reply:
    """Do a trace's actions again, finding each element by meaning. It stops where the desktop differs."""
    state = state_folder(invocation.caller)
    of_any_session = last and name is None and not invocation.options.get("session")
    path = replay.newest_recording(state) if of_any_session else chosen_trace(invocation, name, last)
    context = invocation.context()
    # A trace of its own, so that the one being replayed stays as it is.
    context = replace(context, session=context.desktop.session(state, new_trace_id()))
    done = replay.replay(context, path, first=first, last=final, timeout_ms=timeout_ms, dry_run=dry_run)
    return Reply(done.as_json, lambda: texts.replay(done))


@trace.define(
    "prune",
    "trace.prune",
    click.Argument(["ids"], nargs=-1),
    click.Option(["--last"], is_flag=True, help="The newest trace, or with --session that one's."),
    click.Option(
        ["--older-than"], metavar="AGE", help="Those not written for this long, such as 30d or 12h."
    ),
    click.Option(["--keep"], type=click.IntRange(0), metavar="N", help="All but the newest N."),
    click.Option(["--dry-run"], is_flag=True, help="Only say what would be deleted."),
)
def prune(
    invocation: Invocation,
    ids: tuple[str, ...],
    last: bool,
    older_than: str | None,
    keep: int | None,
    dry_run: bool,
) -> Reply:
    """Delete traces, with their screenshots. With both --older-than and --keep, a trace must meet both."""
    state, by_rule = state_folder(invocation.caller), older_than is not None or keep is not None
    if [bool(ids), last, by_rule].count(True) != 1:
        raise click.UsageError("Say what to delete in one way: ids, --last, or --older-than and --keep.")
    if invocation.options.get("session") and not last:
        raise click.UsageError("--session goes only with --last here.")
    if by_rule:
        age = None if older_than is None else housekeeping.parse_age(older_than)
        paths = housekeeping.expired(state, age, keep or 0)
    elif last:
        paths = [chosen_trace(invocation, None, last)]
    else:
        own = {str(path): path for path in all_traces(state)}
        paths = list(dict.fromkeys(own.get(name) or find_trace(state, name) for name in ids))
    found = [housekeeping.summarize(path) for path in paths]
    for path in [] if dry_run else paths:
        housekeeping.delete(path)
    total = f"{'Would delete' if dry_run else 'Deleted'} {len(found)} trace{'s' * (len(found) != 1)}."
    return Reply(
        lambda: {"dryRun": dry_run, "traces": [summary.as_json() for summary in found]},
        lambda: "\n".join([*map(texts.summary, found), total]),
    )
