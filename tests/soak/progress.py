"""What the clients and the saboteur share: the steps so far, and a gate that holds the clients back."""

import threading
import time
from contextlib import contextmanager


class Over(Exception):
    pass


class Progress:
    def __init__(self, wanted):
        self.wanted, self.steps = wanted, []
        #: Until each kind of fault has happened the clients go on, past `wanted` if need be.
        self.faults_are_due = True
        self._changed = threading.Condition()
        self._begun, self._is_held, self._is_over = 0, False, False

    def next_number(self):
        with self._changed:
            self.wait(lambda: not self._is_held)
            if self._begun >= self.wanted and not self.faults_are_due:
                self.end()
                raise Over
            self._begun += 1
            return self._begun

    def add(self, step):
        with self._changed:
            self.steps.append(step)
            self._changed.notify_all()

    def end(self):
        with self._changed:
            self._is_over = True
            self._changed.notify_all()

    def wait(self, condition):
        with self._changed:
            self._changed.wait_for(lambda: self._is_over or condition())
            if self._is_over:
                raise Over

    def pause(self, seconds):
        time.sleep(seconds)
        if self._is_over:
            raise Over

    def wait_for_steps(self, count, that=lambda step: True):
        """Until so many more have ended. Gives them."""
        first = len(self.steps)
        self.wait(lambda: sum(map(that, self.steps[first:])) >= count)
        return list(filter(that, self.steps[first:]))

    @contextmanager
    def held(self):
        """No step begins."""
        self._is_held = True
        try:
            yield
        finally:
            with self._changed:
                self._is_held = False
                self._changed.notify_all()

    def wait_until_idle(self):
        self.wait(lambda: len(self.steps) == self._begun)
