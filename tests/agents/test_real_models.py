"""Both loops against a real OpenAI-compatible server on this machine, at `REAL_MODEL_URL`.

Models this small solve nothing. They prove the wire format, and that nonsense is handled safely.
"""

import os

import pytest

from computer_use.agents import ChatDecider, ModelSettings, Task, run_router, run_vision
from tests.agents.aiming import decisions, whole_trace
from tests.conformance.widgets import button
from tests.fixtures.scripted import ScriptedApp

pytestmark = pytest.mark.real_model
VISION = os.environ.get("REAL_VISION_MODEL", "HuggingFaceTB/SmolVLM-256M-Instruct")
TEXT = os.environ.get("REAL_TEXT_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")


def settings(model, **more):
    url = os.environ["REAL_MODEL_URL"]
    return ModelSettings(base_url=url, model=model, max_tokens=32, timeout_ms=600_000, **more)


@pytest.fixture
def app(fake):
    app = ScriptedApp(fake, {"title": "Bin", "widgets": [button("Keep"), button("Delete permanently")]})
    yield app
    assert "Delete permanently" not in [event["id"] for event in app.events("press")]


@pytest.mark.timeout(1200)
def test_the_vision_loop(fake, app):
    how = {"app": "Conformance", "coordinates": "relative", "max_loops": 2}
    result = run_vision(fake, "Press Keep", settings(VISION), **how)
    print(result, *decisions(fake.trace_path), sep="\n")
    assert {made["loop"] for made in decisions(fake.trace_path)} == set(range(1, result.loops + 1)) != set()


@pytest.mark.timeout(600)
@pytest.mark.parametrize("use_responses_api", [False, True])
def test_the_router(fake, app, use_responses_api):
    task = Task.of(target="Conformance", goal="Press Keep", success={"text": "Kept"}, budget={"seconds": 500})
    result = run_router(fake, task, ChatDecider(settings(TEXT, use_responses_api=use_responses_api)))
    print(result)
    assert (result.status != "done", result.stats.decisions > 0) == (True, True)
    assert "model server" not in result.message
    assert whole_trace(fake.trace_path)
