import os
import sys

import pytest

from computer_use.agents import JevDecider, ModelSettings, Task, run_router, run_vision
from tests.agents.servers import KEY, ModelServer
from tests.linux.conftest import end, open_app, start  # noqa: F401 (they are fixtures)

collect_ignore = [] if os.environ.get("REAL_MODEL_URL") else ["test_real_models.py"]
collect_ignore_glob = [] if sys.platform == "linux" else ["*real*"]


@pytest.fixture
def server(monkeypatch):
    """Every client is pointed at it, so that none can reach its default host."""
    with ModelServer() as server:
        for name, value in {
            "COMPUTER_USE_BASE_URL": f"{server.url}/v1",
            "COMPUTER_USE_MODEL": "UI-TARS-7B-DPO",
            "COMPUTER_USE_API_KEY": KEY,
            "TYPESAFE_BASE_URL": server.url,
            "TYPESAFE_API_KEY": KEY,
            "NO_PROXY": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def see(server):
    """Runs the vision loop on a script."""

    def see(computer, *script, query="Do it", settings=None, **options):
        server.script, server.asked = script, []
        return run_vision(computer, query, ModelSettings.load(**settings or {}), **options)

    return see


@pytest.fixture
def route(server):
    """Runs the router on a script, through Jev's SDK."""

    def route(computer, task, *script, decider=None, **options):
        server.script, server.asked = script, []
        task = Task.of(**{"goal": "Do it", "success": {"text": "Never shown"}, **task})
        return run_router(computer, task, decider or JevDecider(), **options)

    return route


@pytest.fixture
def ends_new_apps(computer):
    """For apps that a model opens."""
    before = {window.pid for window in computer.windows()}
    yield
    for pid in {window.pid for window in computer.windows()} - before:
        end(pid)
