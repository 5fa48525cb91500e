"""Four clients work while a saboteur does harm. `SOAK_SEED` and `SOAK_STEPS` override the defaults."""

import os

import pytest

from tests.soak.client import REPERTOIRE
from tests.soak.run import soak
from tests.soak.saboteur import FAULTS
from tests.soak.stage import CLIENTS

LEAST_SUCCESS = 0.6


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(500, id="short", marks=pytest.mark.timeout(600)),
        pytest.param(10_000, id="long", marks=[pytest.mark.long, pytest.mark.timeout(3600)]),
    ],
)
def test_the_soak(steps, tmp_path, monkeypatch, capsys):
    seed, steps = int(os.environ.get("SOAK_SEED", 1)), int(os.environ.get("SOAK_STEPS", steps))
    outcome = soak(tmp_path, monkeypatch, seed, steps)
    with capsys.disabled():
        print(f"\n{outcome}")
    if any(outcome.faults.values()):
        pytest.fail(str(outcome), pytrace=False)

    passed = [step for step in outcome.steps if step.code is None]
    assert len(outcome.steps) >= steps
    assert all(outcome.sabotage[fault] for fault in FAULTS)
    assert {(step.command, step.manner) for step in passed} >= set(REPERTOIRE)
    for client in CLIENTS:
        own = [step for step in outcome.steps if step.client == client]
        assert sum(step.code is None for step in own) > LEAST_SUCCESS * len(own), client
