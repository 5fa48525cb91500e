"""Approvals through elicitation, in both eras of the protocol."""

from functools import partial

import anyio
import pytest
from mcp import types

from computer_use.mcp import call
from tests.mcp_host import ERAS, FAKE, in_process, over_http, over_stdio
from tests.terminal import as_person

CLICK = {**FAKE, "keyword": "Primary"}
YES = types.ElicitResult(action="accept", content={"approve": True})


@pytest.fixture(autouse=True)
def ask_first(config_folder):
    (config_folder / "policy.yaml").write_text("rules: [{id: ask, effect: confirm, name: Primary}]")


class Person:
    def __init__(self, *answers):
        self.answers, self.shown = iter(answers), []

    async def __call__(self, _context, params):
        self.shown.append(params.message)
        return next(self.answers) or await anyio.sleep_forever()


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("transport", [over_stdio, over_http])
def test_a_yes_counts_once_and_repeats_no_step_of_a_batch(transport, era):
    person = Person(YES, types.ElicitResult(action="decline"))
    steps = [{"type": {"keyword": "Main Input", "text": "once"}}, {"click": {"keyword": "Primary"}}]
    with transport("--fake", mode=era, elicitation_callback=person) as host:
        host.text("batch", **FAKE, steps=steps)
        assert host.error("click", **CLICK)["code"] == "CONFIRMATION_REQUIRED"
        seen = host.text("observe", **FAKE)
    assert '"Count: 1"' in seen
    assert '"once"' in seen
    assert all(part in person.shown[0] for part in ("click", "Fake Target App", "button 'Primary'", "'ask'"))


@pytest.mark.parametrize("era", ERAS)
def test_nothing_else_is_a_yes(era, monkeypatch):
    contents = [None, {}, {"approve": False}, {"approve": "true"}, {"approve": 1}]
    answers = [types.ElicitResult(action="accept", content=content) for content in contents]
    answers += [types.ElicitResult(action=action, content=YES.content) for action in ("decline", "cancel")]
    if era == "legacy":
        answers += [types.ErrorData(code=-1, message="broken"), None]
    person = Person(*answers)
    with in_process(mode=era, elicitation_callback=person) as host:
        for answer in answers:
            if answer is None:
                monkeypatch.setattr(call, "ANSWER_WITHIN", 0.2)
            error = host.error("click", **CLICK)
            assert (error["code"], error["details"]["delivered"]) == ("CONFIRMATION_REQUIRED", "no")
        assert '"Count: 0"' in host.text("observe", **FAKE)
    assert len(person.shown) >= len(answers) - 1


def test_an_answer_is_only_for_the_call_that_asked_and_an_unanswered_one_blocks_nothing():
    with in_process(mode=ERAS[1], elicitation_callback=Person()) as host:

        def send(arguments, state=None):
            click = partial(host.client.session.call_tool, "click", arguments, allow_input_required=True)
            return host.portal.call(partial(click, request_state=state, input_responses={"approve": YES}))

        state = send(CLICK).request_state
        assert send(CLICK, "made up").is_error
        assert send(CLICK | {"count": 2}, state).is_error
        assert '"Count: 0"' in host.text("observe", **FAKE)
        assert not send(CLICK, state).is_error
        assert send(CLICK, state).is_error
        assert '"Count: 1"' in host.text("observe", **FAKE)


def test_with_no_elicitation_a_person_approves_in_a_terminal():
    with in_process() as host:
        assert as_person("approve", host.error("click", **CLICK)["details"]["approvalId"])[0]["ok"]
        assert '"Count: 1"' in host.text("click", **CLICK)
