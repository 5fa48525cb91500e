"""Runs a soak, and says what came of it."""

import os
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from computer_use import Computer, ComputerUseError, places
from computer_use.daemon import control
from computer_use.trace import all_traces, read_events
from computer_use.trace.verification import verify
from tests.soak import audit, remains
from tests.soak.client import Client
from tests.soak.disk import trace_disk
from tests.soak.interfaces import CommandLine, mcp_client, python_client
from tests.soak.progress import Over, Progress
from tests.soak.saboteur import FAULTS, Saboteur
from tests.soak.stage import CLIENTS, Stage

STEPS_TO_A_SAMPLE = 10


@dataclass
class Outcome:
    heading: str
    steps: list
    sabotage: Counter
    gauges: remains.Gauges
    #: By counter.
    faults: dict

    def __str__(self):
        codes = Counter(step.code or "succeeded" for step in self.steps)
        longest = {
            name: span
            for name, unit, *span in sorted(self.gauges.spans(), key=lambda it: it[2])
            if unit == "MB"
        }
        lines = [
            self.heading,
            f"{len(self.steps)} steps: "
            + ", ".join(f"{count} {code}" for code, count in codes.most_common()),
            "sabotage: " + ", ".join(f"{self.sabotage[fault]} {fault}" for fault in FAULTS),
            f"slowest call: {max(step.end - step.start for step in self.steps):.1f} s",
            "memory: "
            + ", ".join(f"{name} {early:.1f} to {late:.1f} MB" for name, (_, early, late) in longest.items()),
        ]
        for counter, found in self.faults.items():
            lines += [f"{counter}: {len(found)}", *(f"    {fault}" for fault in found[:10])]
        return "\n".join(lines)


def soak(folder, monkeypatch, seed, wanted):
    progress, gauges = Progress(wanted), remains.Gauges()
    stage = Stage(Computer(), folder / "apps", seed)
    (scratch := folder / "scratch").mkdir()
    monkeypatch.chdir(scratch)
    for name, value in {
        remains.MARK: folder,
        "TMPDIR": scratch,
        "COMPUTER_USE_HOME": folder / "state",
    }.items():
        monkeypatch.setenv(name, str(value))
    folders = (scratch, folder / "state", Path(places.runtime_folder(os.environ)))
    earlier = remains.files_in(*folders)
    with ExitStack() as stack:
        disk = stack.enter_context(trace_disk(folder / "state", 2**25 + wanted * 2**14))
        stack.callback(stage.close)
        stack.callback(control.stop, os.environ)
        stage.open()
        interfaces = [*map(CommandLine, "ab"), *map(stack.enter_context, (python_client(), mcp_client()))]
        clients = [Client(name, it, stage, seed) for name, it in zip(CLIENTS, interfaces, strict=True)]
        saboteur = Saboteur(progress, stage, clients, disk, seed)
        _work(progress, clients, saboteur, gauges)
        left_down, journals = saboteur.left_down + remains.left_down(), stage.journals()
    steps = progress.steps
    # A fault is understood from the steps and the events around it.
    (folder / "records.pickle").write_bytes(pickle.dumps((steps, journals)))
    events, corrupt = read_traces(folder / "state")
    faults = audit.audit(steps, journals) | {
        "delivered actions missing from a trace": audit.untraced(steps, events),
        "traces that do not verify": corrupt,
        "keys or buttons left down": left_down,
        "calls past their deadline": audit.late(steps),
        "unexpected errors": audit.unexpected(steps),
        "processes left behind": remains.processes_left(folder),
        "files left behind": remains.files_left(remains.files_in(*folders) - earlier),
        "processes that grew": gauges.growth(),
    }
    return Outcome(
        f"Soak with seed {seed}, and {disk.kind} for the disk", steps, saboteur.done, gauges, faults
    )


def _work(progress, clients, saboteur, gauges):
    def take_steps(client):
        while True:
            progress.add(client.take_step(progress.next_number()))

    def measure():
        while progress.wait_for_steps(STEPS_TO_A_SAMPLE):
            pids = {client.interface.name: client.interface.pid for client in clients}
            for name, pid in (pids | {"daemon": control.running_pid(os.environ)}).items():
                if pid:
                    gauges.sample(name, pid)

    def until_over(job, *arguments):
        try:
            with suppress(Over):
                job(*arguments)
        finally:
            progress.end()

    jobs = [*((take_steps, client) for client in clients), (saboteur.harm,), (saboteur.fidget,), (measure,)]
    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            for running in [pool.submit(until_over, *job) for job in jobs]:
                running.result()
        finally:
            progress.end()


def read_traces(state):
    events, corrupt = [], []
    for path in all_traces(state):
        try:
            verify(path)
            events += [event for event in read_events(path) if event["kind"] in ("run", "action", "result")]
        except ComputerUseError as error:
            corrupt.append(error.message)
    return events, corrupt
