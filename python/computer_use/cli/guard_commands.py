"""The commands about policy, and those by which a person has the last word."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from computer_use import places
from computer_use.cli.flags import request_from, target_flags
from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply
from computer_use.cli.suggestions import FILE
from computer_use.cli.tree import Group
from computer_use.policy import person
from computer_use.policy.approvals import REDEEM_WITHIN, Approvals
from computer_use.policy.builtin import builtins
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Observe, Request
from computer_use.runtime import rehearsal
from computer_use.runtime.context import state_folder
from computer_use.runtime.policy_test import Difference, try_policy
from computer_use.runtime.step import Step
from computer_use.trace import all_traces, find_trace


def define_in(root: Group) -> None:
    root.add_command(policy_check)
    root.add_command(policy)
    listing = click.Option(["--list", "listing"], is_flag=True, help="Only list what is waiting.")
    root.define("approve", "approve", click.Argument(["id"], required=False), listing)(approve)
    root.define("stop", "stop")(stop)
    root.define("resume", "resume")(resume)


def _check_policy(invocation: Invocation, request: Request) -> Reply:
    step, decision = rehearsal.check(invocation.context(), request)
    text = f"{decision.status} ({decision.rule_id}): {decision.reason}"
    return Reply(lambda: step.data() | {"policy": decision.as_json()}, lambda: text)


@click.pass_context
def _check_looking(context: click.Context, /, **fields: Any) -> Reply | None:
    return None if context.invoked_subcommand else _check_policy(context.obj, request_from(Observe, fields))


policy_check = Group(
    "policy-check",
    "policy.check",
    target_flags(),
    callback=_check_looking,
    invoke_without_command=True,
    help="Say what policy would decide, and do nothing. With no action, it judges looking at the app.",
)
policy_check.define_requests("policy.check", _check_policy)


policy = Group("policy", "policy", [], help="Show the rules, or try them on past traces.")


@policy.define("show", "policy.show")
def show(invocation: Invocation) -> Reply:
    """List the rules that hold here, and the file that each comes from."""
    rules = invocation.context(trace_must_work=False).policy
    off = [disabled.as_json() for disabled in rules.disabled]
    built_in = [{"id": rule, "reason": reason} for rule, reason in builtins().reasons.items()]
    files = [
        {"path": str(path), **file.model_dump(exclude_none=True, exclude={"disable"})}
        for path, file in rules.files
    ]

    def text() -> str:
        lines = [f"{rule['id']}: {rule['reason']}" for rule in built_in]
        lines += [f"disabled: {rule['rule']} for {rule.get('app', 'every app')}" for rule in off]
        for file in files:
            lines += [f"{file['path']}: default {file['default']}", *(f"  {rule}" for rule in file["rules"])]
        return "\n".join(lines)

    return Reply(lambda: {"builtIn": built_in, "disabled": off, "files": files}, text)


@policy.define(
    "test",
    "policy.test",
    click.Argument(["file"], type=FILE, required=False),
    click.Option(["--trace"], metavar="ID", multiple=True, help="Only this trace. It can be repeated."),
    click.Option(["--last"], is_flag=True, help="Only the newest trace."),
)
def test(invocation: Invocation, file: str | None, trace: tuple[str, ...], last: bool) -> Reply:
    """Show which traced commands would be decided otherwise now, or with FILE as your policy.yaml."""
    context = invocation.context(trace_must_work=False)
    caller, state = context.caller, state_folder(context.caller)
    draft = None if file is None else caller.cwd / file
    if draft and not os.path.isfile(draft):  # noqa: PTH113 (it must not raise)
        raise ComputerUseError(
            ErrorCode.INVALID_CONFIG, f"There is no policy file {file}. For a trace, use --trace."
        )
    rules = context.policy_with(draft)
    chosen = [find_trace(state, trace_id) for trace_id in [*trace, *[None] * last]]
    trial = try_policy(rules, chosen or all_traces(state))
    summary = f"{len(trial.changes)} of {trial.steps} steps in {trial.traces} traces would change."
    return Reply(trial.as_json, lambda: "\n".join([*map(_difference, trial.changes), summary]))


def _difference(change: Difference) -> str:
    what = " ".join(filter(None, [change.action, change.element, f"in {change.app!r}"]))
    before, after = (f"{it.status} ({it.rule_id})" for it in (change.before, change.after))
    return f"{change.trace_id} {change.step_id} {what}: {before} -> {after}"


def approve(invocation: Invocation, id: str | None, listing: bool) -> Reply:
    """Let one action that needs approval go ahead, once. A person must type "yes" in a terminal."""
    invocation.require_own_process()
    approvals = Approvals(state_folder(invocation.caller))
    if listing:
        # An agent can ask for this list, so it has nothing that was read from the screen or typed.
        waiting = [it.model_dump(include={"id", "rule_id", "action", "app"}) for it in approvals.waiting()]
        lines = [f"{it['id']} {it['action']} in {it['app']!r} ({it['ruleId']})" for it in waiting]
        return Reply(lambda: {"approvals": waiting}, lambda: "\n".join(lines) or "Nothing is waiting.")
    if id is None:
        raise click.UsageError("Give the approval's id, or --list.")
    person.require_person(invocation.caller, "approve")
    approval = approvals.find(id)
    if not person.agrees(
        f"An agent asks to do this, once, within {REDEEM_WITHIN // 60} minutes:\n\n{approval}\n"
    ):
        approvals.dismiss(approval.id)
        raise ComputerUseError(
            ErrorCode.CONFIRMATION_REQUIRED, "It was not approved.", {"ruleId": approval.rule_id}
        )
    approvals.give(approval.id)
    return Reply(
        lambda: {"approvalId": approval.id, "approved": True},
        lambda: "Approved. The agent can repeat its command.",
    )


def stop(invocation: Invocation) -> Reply:
    """Halt every client on this desktop, mid-typing too, until a person runs `resume`."""
    Path(places.stop_flag(invocation.caller.environ)).touch(0o600)
    _note(invocation)
    return Reply(
        lambda: {"stopped": True}, lambda: f"Stopped{_screen(invocation)}. `computer-use resume` undoes it."
    )


def resume(invocation: Invocation) -> Reply:
    """Let clients work again after `stop`. A person must type "yes" in a terminal."""
    invocation.require_own_process()
    flag = Path(places.stop_flag(invocation.caller.environ))
    if flag.exists():
        person.require_person(invocation.caller, "resume")
        if not person.agrees(f"Agents are stopped{_screen(invocation)}. Let them work again?"):
            raise ComputerUseError(ErrorCode.STOPPED, "They are still stopped.")
        flag.unlink(missing_ok=True)
        _note(invocation)
    return Reply(lambda: {"stopped": False}, lambda: "Agents can work.")


def _screen(invocation: Invocation) -> str:
    display = invocation.caller.environ.get("DISPLAY")
    return f" on display {display}" if display else ""


def _note(invocation: Invocation) -> None:
    """Traces it if that can be done. A full disk must not keep a person from stopping an agent."""
    invocation.options["no_daemon"] = invocation.resident is None
    with suppress(ComputerUseError), Step(invocation.context(), invocation.command):
        pass
