"""The `usecases` commands, and `trace export`."""

from dataclasses import replace
from pathlib import Path

import click

from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply
from computer_use.cli.suggestions import FILE
from computer_use.cli.trace_commands import trace, trace_to_load, which_trace
from computer_use.cli.tree import Group
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.runtime.context import Context, state_folder
from computer_use.trace import new_trace_id
from computer_use.usecases import Case, Catalog, outputs, planning, runner, texts

usecases = Group("usecases", "usecases", [], help="List, check and run use cases: steps with success checks.")


def _from_file() -> click.Option:
    return click.Option(["--cases"], type=FILE, help="Default: usecases/cases.yaml, else the bundled set.")


def _which() -> list[click.Parameter]:
    every = click.Option(["--all", "every"], is_flag=True, help="Every case in the file.")
    return [click.Argument(["ids"], nargs=-1), every, _from_file()]


def _catalog(invocation: Invocation, file: str | None) -> Catalog:
    if file is not None and (file == "-" or file.startswith(("/dev/", "/proc/"))):
        return Catalog.parse(Path(file), invocation.read(file))
    return Catalog.find(invocation.caller.cwd, file)


def _chosen(invocation: Invocation, ids: tuple[str, ...], every: bool, file: str | None) -> list[Case]:
    if bool(ids) == every:
        raise click.UsageError("Say which cases: ids from `usecases list`, or --all.")
    return _catalog(invocation, file).chosen(ids)


@usecases.define("list", "usecases.list", _from_file())
def list_cases(invocation: Invocation, cases: str | None) -> Reply:
    """List the cases."""
    catalog = _catalog(invocation, cases)
    found = [
        {"id": case.id, "title": case.title, "description": case.description, "platforms": case.platforms}
        for case in catalog.cases
    ]
    return Reply(
        lambda: {"path": str(catalog.path), "cases": found},
        lambda: "\n".join(map(texts.listed, catalog.cases)) or "There are no cases.",
    )


@usecases.define("dry-run", "usecases.dry-run", *_which())
def dry_run(invocation: Invocation, ids: tuple[str, ...], every: bool, cases: str | None) -> Reply:
    """Check cases and show their steps. Nothing is done, and no desktop is needed."""
    chosen = _chosen(invocation, ids, every, cases)
    planned = planning.plan(invocation.caller, chosen, fake=bool(invocation.options.get("fake")))
    return Reply(
        lambda: {"cases": [case.model_dump(mode="json", exclude_defaults=True) for case in planned]},
        lambda: "\n".join(map(texts.plan, planned)),
    )


@usecases.define(
    "run", "usecases.run", *_which(), click.Option(["--junit"], type=FILE, help="Also write JUnit XML.")
)
def run(
    invocation: Invocation, ids: tuple[str, ...], every: bool, cases: str | None, junit: str | None
) -> Reply:
    """Run cases and evaluate their checks. It exits 2 if any fails."""
    context = invocation.context()
    chosen = _chosen(invocation, ids, every, cases)
    xml = None if junit is None else outputs.writable(context, junit)

    def with_own_trace() -> Context:
        if invocation.options.get("session"):
            return replace(context)
        return replace(context, session=context.desktop.session(state_folder(context.caller), new_trace_id()))

    report = runner.run_cases(with_own_trace, chosen, invocation.progress)
    if xml:
        from computer_use.usecases.junit import junit_xml

        outputs.write(xml, junit_xml(report))
    return Reply(report.as_json, lambda: texts.report(report), report.failure())


@trace.define(
    "export",
    "trace.export",
    *which_trace(),
    click.Option(["--out"], type=FILE, help="Without it, the case is printed."),
    click.Option(["--force"], is_flag=True, help="Replace the file if there is one."),
    click.Option(["--id", "case_id"], metavar="ID", help="The case's id. Default: the trace's."),
    click.Option(["--from", "first"], type=int, metavar="N", help="Start at this step of `trace show`."),
    click.Option(["--to", "final"], type=int, metavar="N", help="End with this step."),
)
def export_trace(
    invocation: Invocation,
    name: str | None,
    last: bool,
    out: str | None,
    force: bool,
    case_id: str | None,
    first: int | None,
    final: int | None,
) -> Reply:
    """Turn a trace into a use case, with checks drawn from how it ended."""
    path = trace_to_load(invocation, name, last or name is None)
    from computer_use.usecases.export import export

    text = export(path, case_id=case_id, first=first, last=final)
    data = {"traceId": path.stem, "caseId": case_id or path.stem, "yaml": text}
    if out is None:
        return Reply(lambda: data, text.rstrip)
    policy = invocation.options.get("policy")
    file = outputs.writable(planning.without_desktop(invocation.caller, policy and Path(policy)), out)
    if not force and file.exists() and file.stat().st_size:
        raise ComputerUseError(
            ErrorCode.INVALID_ACTION_INPUT, f"{file} exists. Name another, or add --force."
        )
    outputs.write(file, text.encode())
    return Reply(lambda: data | {"path": str(file)}, lambda: str(file))
