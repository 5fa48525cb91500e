"""What must not be left: keys that are down, processes, files, and memory that only grows."""

import os
import re
import statistics
import time
from collections import defaultdict
from contextlib import suppress

import psutil

from computer_use.processes import is_alive, marked
from tests.linux.keyboards import input_state, run

#: Set in the environment of all that a soak starts.
MARK = "SOAK_FOLDER"
MOST_GROWTH = {"MB": 8, "open files": 12, "threads": 12}
_KEPT = re.compile(
    r"""traces/[\w-]+\.(jsonl|head) | traces/lock | sessions/(\w{24}|lock)
      | refs | input-\w{8}\.(lock|next) | daemon-\w{8}\.(lock|start|log|refs|shown/[\w-]+)""",
    re.VERBOSE,
)


def _once_cleared(find, seconds):
    end = time.monotonic() + seconds
    while (found := find()) and time.monotonic() < end:
        time.sleep(0.05)
    return found


def left_down(seconds=20):
    """For when no step is under way."""

    def find():
        held = [f"{what}: {state}" for what, state in input_state().items() if state]
        note = run("xprop", "-root", "_COMPUTER_USE_KEYBOARD").decode()
        return held + [note] * ("=" in note)

    return _once_cleared(find, seconds)


def processes_left(folder, seconds=20):
    def find():
        found = marked({MARK: str(folder)}, set(psutil.pids()) - {os.getpid()})
        return [str(process.as_dict(["pid", "cmdline"])) for process in found if is_alive(process)]

    return _once_cleared(find, seconds)


def files_in(*folders):
    return {(folder, path) for folder in folders for path in folder.rglob("*") if not path.is_dir()}


def files_left(files):
    """Of `files_in`: all but the traces, and the locks and notes that the next command uses again."""
    return [str(path) for folder, path in files if not _KEPT.fullmatch(path.relative_to(folder).as_posix())]


class Gauges:
    def __init__(self):
        #: By name, pid and unit.
        self.samples = defaultdict(list)

    def sample(self, name, pid):
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            readings = (process.memory_info().rss / 2**20, process.num_fds(), process.num_threads())
            for unit, reading in zip(MOST_GROWTH, readings, strict=True):
                self.samples[name, pid, unit].append(reading)

    def spans(self):
        """Each process in the second quarter of its life, when it has warmed up, and in the last."""
        for (name, _, unit), readings in self.samples.items():
            if quarter := len(readings) // 4:
                parts = readings[quarter : 2 * quarter], readings[-quarter:]
                yield name, unit, len(readings), *map(statistics.median_low, parts)

    def growth(self):
        return [
            f"{name}: from {early:.0f} to {late:.0f} {unit}"
            for name, unit, _, early, late in self.spans()
            if late - early > MOST_GROWTH[unit]
        ]
