"""The commands that are not one look or action, through each interface that has them, at two sizes."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

import computer_use
from benches import product
from benches.desktop import Desktop
from benches.findings import Line
from benches.processes import until
from benches.product import Command
from benches.rows import mcp
from benches.timing import race
from computer_use import Computer, places
from tests.conformance.widgets import counter, label
from tests.fixtures.driver import FixtureApp

FAKE_APP = "Fake Target App"
#: `stop` is last, as nothing works after it.
WITHOUT_INPUT = (
    "version",
    "schema",
    "daemon status",
    "approve --list",
    "completion bash",
    "sandbox -- true",
    "resume",
    "stop",
)
WINDOWS = 'for {set n 1} {$n < $argv} {incr n} {toplevel .w$n; wm title .w$n "Window $n"}'


def _written(path: Path, content: object) -> Path:
    path.write_text(json.dumps(content))
    return path


def _recorded(steps: int) -> Path:
    with Computer(fake=True) as computer:
        app = computer.app(FAKE_APP)
        for number in range(steps // 2):
            app.find("Primary").click()
            app.find("Main Input").type(f"note {number}", replace=True)
        return computer.trace_path


def on_files(size: int, folder: Path) -> dict[str, Command]:
    """A trace of 100 steps among 10 traces, 10 rules and 10 cases, each times `size`."""
    for _ in range(10 * size):
        _recorded(10)
    trace, page = _recorded(100 * size), folder / "trace.html"
    rules = [{"id": f"r{n}", "effect": "confirm", "name": f"Send {n}*"} for n in range(10 * size)]
    policy = _written(folder / "rules.yaml", {"rules": rules})
    case = {"title": "Click", "target": {"app": FAKE_APP}, "steps": ["click button named Primary"]}
    every_case = [case | {"id": f"C-{n}", "success": [{"text": "Primary"}]} for n in range(10 * size)]
    cases = _written(folder / "cases.yaml", every_case)
    fake, guarded = Computer(fake=True), Computer(fake=True, policy=policy)
    return {
        "trace list": Command(["trace", "list"], computer_use.list_traces),
        "trace show": Command(["trace", "show", trace], partial(computer_use.read_trace, trace)),
        "trace verify": Command(["trace", "verify", trace], partial(computer_use.verify_trace, trace)),
        "trace view": Command(
            ["trace", "view", trace, "--out", page], partial(computer_use.view_trace, trace, out=page)
        ),
        "trace export": Command(
            ["trace", "export", trace, "--to", 50 * size],
            partial(computer_use.export_trace, trace, last=50 * size),
        ),
        "trace prune": Command(["trace", "prune", "--keep", 1, "--dry-run"]),
        "policy test": Command(["policy", "test", policy, "--trace", trace.stem]),
        "policy show": Command(["policy", "show", "--policy", policy]),
        "policy-check": Command(
            [
                "policy-check",
                "click",
                "--keyword",
                "Primary",
                "--app",
                FAKE_APP,
                "--fake",
                "--policy",
                policy,
            ],
            partial(guarded.policy_check, "click", keyword="Primary", app=FAKE_APP),
        ),
        "trace replay": Command(
            ["trace", "replay", trace, "--dry-run", "--fake"], partial(fake.replay, trace, dry_run=True)
        ),
        "usecases list": Command(
            ["usecases", "list", "--cases", cases], partial(computer_use.list_cases, cases)
        ),
        "usecases dry-run": Command(
            ["usecases", "dry-run", "--all", "--cases", cases, "--fake"],
            partial(computer_use.dry_run_cases, cases=cases, fake=True),
        ),
        "usecases run": Command(
            ["usecases", "run", "--all", "--cases", cases, "--fake"], partial(fake.run_cases, cases=cases)
        ),
    }


def on_desktop(size: int, folder: Path, computer: Computer, pid: int) -> dict[str, Command]:
    """Among 3 windows and with a batch of 5 clicks, each times `size`."""
    steps = ["click button named Primary"] * 5 * size
    return {
        "windows": Command(["windows"], computer.windows, ("windows", {})),
        "apps": Command(["apps"], computer.apps, ("apps", {})),
        "capabilities": Command(
            ["capabilities", "--app", "Mousepad"], partial(computer.capabilities, "Mousepad")
        ),
        "doctor": Command(["doctor"], computer.doctor),
        "batch": Command(
            ["batch", _written(folder / "steps.json", steps), "--pid", pid],
            partial(computer.app(pid=pid).batch, steps),
            ("batch", {"steps": steps, "pid": pid}),
        ),
        "open, when it is running": Command(
            ["open", "Mousepad"], partial(computer.open, "Mousepad"), ("open", {"app": "Mousepad"})
        ),
        "trace --last": Command(["trace", "--last"], computer.last_trace),
        "skill install": Command(["skill", "install", "--for", "claude", "--dir", folder / "skills"]),
        **{line: Command(line.split()) for line in WITHOUT_INPUT},
    }


def measure(name: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    size, folder = product.SIZES[name], desktop.new_folder()
    (script := folder / "windows.tcl").write_text(WINDOWS)
    with (
        ExitStack() as afterwards,
        patch.dict(os.environ, COMPUTER_USE_HOME=str(folder / "state")),
        Computer() as computer,
        mcp.client() as call,
        desktop.start(["mousepad"], "File"),
        desktop.beside(["wish", str(script), str(3 * size - 2)]),
        FixtureApp.launch(
            "gtk3", {"title": "Benchmark", "widgets": [label("Top"), *counter()]}, folder
        ) as app,
    ):
        afterwards.callback(Path(places.stop_flag(os.environ)).unlink, missing_ok=True)
        product.command("windows")  # The trace commands use the daemon if it runs, but do not start it.
        until(lambda: len(computer.windows()) == 3 * size, "the windows to open")
        for title, command in (on_files(size, folder) | on_desktop(size, folder, computer, app.pid)).items():
            yield Line(
                "others", f"{title}, {name}", race([*command.contenders(call)], min(options.samples, 5))
            )
