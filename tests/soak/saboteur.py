"""Does harm while the clients work.

It keeps time by their steps, and keeps a fault up until a call has met it. So a slow machine sees the
same faults as a fast one, and a call that waits for a stopped app for ever is seen to hang.
"""

import os
import random
import signal
import threading
import time
from collections import Counter
from contextlib import suppress

from computer_use.daemon import control
from tests.linux.keyboards import run
from tests.soak.records import LOOKS
from tests.soak.remains import left_down
from tests.soak.stage import PLACES, TOOLKITS

FAULTS = ("apps stopped", "apps killed", "daemons killed", "disks filled", "windows moved", "focus stolen")
#: The daemon is spared after this share of the steps, so that a slow leak has time to show.
DAEMON_KILLED_UNTIL = 0.6


class Saboteur:
    def __init__(self, progress, stage, clients, disk, seed):
        self._progress, self._stage, self._clients, self._disk = progress, stage, clients, disk
        self._seed, self._random = seed, random.Random(f"{seed} saboteur")
        #: Held while an app is killed, so that its window is not moved just then.
        self._windows = threading.Lock()
        self.done = Counter()
        self.left_down = []

    def harm(self):
        progress = self._progress
        pause = max(10, min(80, progress.wanted // 40))
        while True:
            faults = [self._stop_app, self._kill_app, self._fill_disk, self._stall_app, self._kill_daemon]
            self._random.shuffle(faults)
            for fault in faults:
                progress.wait_for_steps(self._random.randint(pause // 2, pause * 3 // 2))
                fault()
            progress.faults_are_due = False

    def fidget(self):
        chance = random.Random(f"{self._seed} fidget")
        while True:
            self._progress.wait_for_steps(chance.randint(2, 10))
            time.sleep(chance.uniform(0, 0.03))
            with self._windows:
                bystander = self._stage.bystander
                if chance.random() < 0.5:
                    alive = [actor for actor in list(self._stage.cast.values()) if not actor.was_killed]
                    chance.choice([bystander, *alive]).move(chance.choice(PLACES))
                    self.done["windows moved"] += 1
                else:
                    run("xdotool", chance.choice(["windowactivate", "windowfocus"]), bystander.window)
                    self.done["focus stolen"] += 1

    def _victim(self):
        toolkit = self._random.choice(TOOLKITS)
        actor = self._stage.cast[toolkit]
        self._catch_in_the_act(lambda step: step.pid == actor.pid)
        return toolkit, actor

    def _catch_in_the_act(self, suits):
        def under_way():
            steps = filter(None, (client.current for client in self._clients))
            return any(step.command not in LOOKS and suits(step) for step in steps)

        while not under_way():
            self._progress.pause(0.002)
        time.sleep(self._random.uniform(0, 0.06))

    def _withdraw_once_met(self, toolkit, actor):
        """Waits until a call has failed on it, and then until every call to it has come back."""
        self._progress.wait_for_steps(2, lambda step: step.pid == actor.pid and step.code is not None)
        del self._stage.cast[toolkit]
        waiting = [step for client in self._clients if (step := client.current) and step.pid == actor.pid]
        self._progress.wait(lambda: all(step.end for step in waiting))

    def _stop_app(self):
        toolkit, actor = self._victim()
        actor.fixture.freeze()
        try:
            self._withdraw_once_met(toolkit, actor)
        finally:
            actor.fixture.thaw()
        self._stage.cast[toolkit] = actor
        self.done["apps stopped"] += 1

    def _stall_app(self):
        """It wakes while calls are still waiting for it."""
        _, actor = self._victim()
        actor.fixture.freeze()
        time.sleep(self._random.uniform(0.01, 0.8))
        actor.fixture.thaw()
        self.done["apps stopped"] += 1

    def _kill_app(self):
        toolkit, actor = self._victim()
        with self._windows:
            actor.was_killed = True
            actor.fixture.kill()
            self._withdraw_once_met(toolkit, actor)
        self._stage.start(toolkit)
        self.done["apps killed"] += 1

    def _fill_disk(self):
        self._progress.wait(lambda: len({step.client for step in self._progress.steps}) == len(self._clients))
        writers = [control.running_pid(os.environ), *(client.interface.pid for client in self._clients)]
        self._catch_in_the_act(lambda _: True)
        with self._disk.full(list(filter(None, writers))):
            self._progress.wait_for_steps(4, lambda step: step.code == "TRACE_UNWRITABLE")
        self.done["disks filled"] += 1

    def _kill_daemon(self):
        progress = self._progress
        served = {client.name for client in self._clients if client.interface.name == "cli"}
        while progress.faults_are_due or len(progress.steps) < progress.wanted * DAEMON_KILLED_UNTIL:
            progress.wait_for_steps(1, lambda step: step.client in served)
            pid = control.running_pid(os.environ)
            self._catch_in_the_act(lambda step: step.client in served)
            first = len(progress.steps)
            # A later command would let go of whatever is held, so none may begin.
            with progress.held():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                progress.wait_until_idle()
                self.left_down += left_down()
            self.done["daemons killed"] += 1
            if any("daemon ended" in step.message for step in progress.steps[first:]):
                return
