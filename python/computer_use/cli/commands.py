"""The commands."""

import platform
from pathlib import Path
from typing import Any

import click

from computer_use import places
from computer_use.adapters import VERSION
from computer_use.cli import agent_commands, completion, guard_commands, host_commands
from computer_use.cli.flags import target_flags
from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply
from computer_use.cli.suggestions import FILE
from computer_use.cli.trace_commands import trace
from computer_use.cli.tree import Group
from computer_use.cli.usecase_commands import usecases
from computer_use.config_files import parse_data
from computer_use.daemon import control
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Observe, Request
from computer_use.runtime import doctor, knowledge, latency, self_test, texts
from computer_use.runtime.batch import batch_data, run_batch
from computer_use.runtime.dispatch import run_one
from computer_use.runtime.step import COMMAND

root = Group(
    "computer-use",
    "unknown",
    [],
    help="Look at and operate desktop apps, with every step guarded and traced.",
)


def _run_request(invocation: Invocation, request: Request) -> Reply:
    step = run_one(invocation.context(), request)
    return Reply(step.answer, step.text)


root.define_requests(COMMAND, _run_request)


@root.define("batch", "batch", click.Argument(["file"], type=FILE), *target_flags())
def batch(invocation: Invocation, file: str, **target: Any) -> Reply:
    """Run the steps in a YAML or JSON file (- for standard input), stopping at the first failure.

    A step is a command with its fields, such as `click: {keyword: Save}`, or a sentence: open APP, observe,
    open file PATH, open URL, navigate to URL,
    click ROLE named NAME (or double-click, right-click, hover over, check, uncheck),
    type TEXT into NAME, select OPTION from NAME, choose menu PATH, drag NAME onto NAME, press key CHORD,
    scroll DIRECTION [NOTCHES], wait for TEXT, wait until TEXT is gone, take a screenshot,
    close the window (or focus, minimize).
    """
    context = invocation.context()
    steps = run_batch(context, parse_data(Path(file), invocation.read(file)), Observe.of(**target))
    return Reply(
        lambda: batch_data(context, [step.answer() for step in steps]),
        lambda: "\n".join(step.text() for step in steps),
    )


@root.define(
    "bench",
    "bench",
    *target_flags(),
    click.Option(["--samples"], type=click.IntRange(1, 1000), default=20, help="For each timing."),
)
def bench(invocation: Invocation, samples: int, **target: Any) -> Reply:
    """Time looking at an app, with policy and trace on. Nothing is done to it."""
    timings = latency.measure(invocation.context(), Observe.of(**target), samples)
    return Reply(
        lambda: {"timings": [timing.as_json() for timing in timings]},
        lambda: "\n".join(map(texts.timing, timings)),
    )


guard_commands.define_in(root)
host_commands.define_in(root)
agent_commands.define_in(root)
completion.define_in(root)


@root.define("version", "version")
def version(_: Invocation) -> Reply:
    """Show the version."""
    data = {
        "name": "computer-use-harness",
        "version": VERSION,
        "python": platform.python_version(),
        "platform": places.SYSTEM,
    }
    return Reply(lambda: data, lambda: f"computer-use {VERSION}")


@root.define(
    "doctor",
    "doctor",
    click.Option(
        ["--self-test", "drive"],
        is_flag=True,
        help="Also clear and work the system's calculator, for a bug report.",
    ),
)
def diagnose(invocation: Invocation, drive: bool) -> Reply:
    """Try each part of the real path, and name the fix for what fails."""
    context = invocation.context(trace_must_work=False)
    diagnosis = self_test.run(context) if drive else doctor.diagnose(context)
    return Reply(diagnosis.as_json, lambda: texts.diagnosis(diagnosis))


@root.define("apps", "apps", click.Option(["--running"], is_flag=True, help="Only those that have a window."))
def apps(invocation: Invocation, running: bool) -> Reply:
    """List the apps that are running, installed or in the registry."""
    found = knowledge.apps(invocation.context(), running=running)
    return Reply(lambda: {"apps": [app.as_json() for app in found]}, lambda: "\n".join(map(texts.app, found)))


@root.define("windows", "windows", click.Option(["--app"], help="Only this app's."))
def windows(invocation: Invocation, app: str | None) -> Reply:
    """List the windows, front first."""
    found = knowledge.windows(invocation.context(), app)
    return Reply(
        lambda: {"windows": [window.as_json() for window in found]},
        lambda: "\n".join(map(texts.window, found)),
    )


@root.define("capabilities", "capabilities", click.Option(["--app"], help="The app's name, alias or id."))
def capabilities(invocation: Invocation, app: str | None) -> Reply:
    """Say what can be done with an app."""
    if not app:
        raise ComputerUseError(ErrorCode.MISSING_APP_NAME, "Say which app with --app.")
    found = knowledge.capabilities(invocation.context(), app)
    return Reply(
        lambda: {"capability": found.as_json()},
        lambda: f"{texts.app(found)}\nactions: {', '.join(found.actions) or 'none'}",
    )


root.add_command(trace)
root.add_command(usecases)

daemon = Group("daemon", "daemon", [], help="The resident process. It starts by itself and exits when idle.")
root.add_command(daemon)


@daemon.define("status", "daemon.status")
def daemon_status(invocation: Invocation) -> Reply:
    """Say whether it is running."""
    invocation.require_own_process()
    pid = control.running_pid(invocation.caller.environ)
    return Reply(
        lambda: {"running": pid is not None, "pid": pid},
        lambda: f"running, pid {pid}" if pid else "not running",
    )


@daemon.define("stop", "daemon.stop")
def daemon_stop(invocation: Invocation) -> Reply:
    """Stop it. Apps that it opened stay open."""
    invocation.require_own_process()
    pid = control.stop(invocation.caller.environ)
    return Reply(
        lambda: {"stopped": pid is not None, "pid": pid}, lambda: "stopped" if pid else "not running"
    )


@root.define(
    "sandbox",
    "sandbox",
    click.Argument(["command"], nargs=-1, required=True),
    context_settings={"allow_interspersed_args": False},
)
def sandbox(invocation: Invocation, command: tuple[str, ...]) -> int:
    """Run a command on a private Linux desktop that ends with it. Its output and exit status are ours."""
    invocation.require_own_process()
    from computer_use.sandbox import run

    return run(command)
