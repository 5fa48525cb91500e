"""Every way in which a model server fails, for each API."""

import gzip
from importlib import import_module

import pytest

from computer_use.agents import ChatDecider, JevDecider, ModelSettings
from computer_use.agents.bounded_client import MAX_ANSWER
from tests.agents.aiming import FINISHED, clear, whole_trace
from tests.agents.servers import HANG, KEY, Cut, Raw, pick

SOON = {"Retry-After": "0.01"}
COMPLAINT = {"error": {"message": f"No good: {KEY}", "type": "error"}}
TASK = {"target": "Fake Target App", "click": ["Primary"], "success": {"text": "Count: 1"}}
APIS = ["chat", "responses", "jev", "chat decider"]


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.01)
    monkeypatch.setattr(import_module("typesafe_sdk._core.retry"), "_backoff", lambda *_: 0.01)


@pytest.fixture
def run(fake, see, route):
    """Gives the status and the message. The script goes on to succeed if `then_succeed` is set."""

    def run(api, *script, then_succeed=False, timeout_ms=None):
        if api in ("chat", "responses"):
            clear(fake)
            settings = {"use_responses_api": api == "responses", "timeout_ms": timeout_ms}
            result = see(fake, *script, *[FINISHED] * then_succeed, settings=settings)
            return result.status, result.summary
        chat = ModelSettings.load(timeout_ms=timeout_ms)
        decider = JevDecider(timeout_ms=timeout_ms) if api == "jev" else ChatDecider(chat)
        result = route(fake, TASK, *script, *[pick("Primary")] * then_succeed, decider=decider)
        return result.status, f"{result.code}: {result.message}"

    return run


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("answer", "words", "requests"),
    [
        (Raw(401, COMPLAINT), "refused the API key", 1),
        (Raw(404, COMPLAINT), "No good: ••••", 1),
        (Raw(429, COMPLAINT, SOON), "limiting the rate", 3),
        (Raw(503, b"<html>Down</html>", {"Content-Type": "text/html"}), "HTTP 503", 3),
        (HANG, "TIMEOUT", None),
        (Raw(200, b""), "empty, cut off", 1),
        (Raw(200, b'{"id": "a", "cho'), "empty, cut off", 1),
        (Raw(200, {"choices": [], "answers": {}, "model": "m", "usage": {}}), "empty, cut off", 1),
        (Raw(200, b'{"id"', missing=99), "broke off", 3),
        (Raw(200, b"[" * 100_000), "empty, cut off", 1),
        (Raw(200, gzip.compress(b" " * (MAX_ANSWER + 1)), {"Content-Encoding": "gzip"}), "of over", None),
    ],
)
def test_a_failure_gives_a_clear_error_and_a_whole_trace(fake, run, server, api, answer, words, requests):
    status, message = run(api, answer, timeout_ms=50 if answer is HANG else None)
    assert (status, words in message) == ("error", True), message
    assert requests in (None, len(server.asked))
    last = whole_trace(fake.trace_path)[-1]["result"]
    assert last["error"]["message"] in message
    assert KEY not in message + fake.trace_path.read_text("utf-8")


@pytest.mark.parametrize("api", APIS)
def test_the_sdk_retries_what_may_pass(run, server, api):
    status, _ = run(api, Raw(429, COMPLAINT, SOON), Raw(500, COMPLAINT), then_succeed=True)
    assert (status in ("end", "done"), len(server.asked)) == (True, 3)


@pytest.mark.parametrize("api", ["chat", "responses", "chat decider"])
@pytest.mark.parametrize(("reply", "words"), [("", "was empty"), (Cut(FINISHED), "cut off")])
def test_an_empty_or_cut_off_reply_is_not_acted_on(fake, run, api, reply, words):
    status, message = run(api, reply)
    assert (status, words in message) == ("error", True), message
    assert "action" not in [event["kind"] for event in whole_trace(fake.trace_path)]


def test_a_key_meant_for_another_server_is_not_sent(run, server, monkeypatch):
    monkeypatch.delenv("COMPUTER_USE_API_KEY")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "someone-elses")
    assert run("chat", FINISHED)[0] == "end"
    assert "someone-elses" not in str(server.asked[0].headers)
