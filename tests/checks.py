"""Assertions that many tests share."""

import time
from contextlib import contextmanager

import pytest

from computer_use import ComputerUseError


@contextmanager
def fails_with(code, delivered="no"):
    """Yields pytest's record of the error."""
    with pytest.raises(ComputerUseError) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    if delivered:
        assert caught.value.details["delivered"] == delivered


def eventually(condition, seconds=15):
    """The first true value of `condition`."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.02)
    return value


def named(elements, name, role=None):
    """The one element with this name."""
    found = [element for element in elements if element.name == name and role in (None, element.role)]
    assert len(found) == 1, (name, found, [element.name for element in elements])
    return found[0]


def names(elements):
    return [element.name for element in elements]
