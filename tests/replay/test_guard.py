"""What a replay checks before it acts: secrets, policy and the trace itself."""

from tests.checks import fails_with
from tests.conformance.widgets import button, counter, widget
from tests.replay.shop import pressed, shop


def test_masked_text_comes_from_the_environment_or_nothing_is_done(fake, replaying, monkeypatch):
    widgets = [*counter(), widget("password", "Pin")]
    _, app = shop(fake, *widgets)
    app.find("Primary").click()
    app.find("Pin").type("canary")
    app.find("Pin").key("7")
    again, _ = shop(replaying, *widgets)
    with fails_with("INVALID_ACTION_INPUT") as caught:
        replaying.replay(fake.trace_path)
    assert caught.value.details["missing"] == ["COMPUTER_USE_SECRET_STEP_2", "COMPUTER_USE_SECRET_STEP_3"]
    assert not again.events("press", "text")
    monkeypatch.setenv("COMPUTER_USE_SECRET_STEP_2", "parrot")
    monkeypatch.setenv("COMPUTER_USE_SECRET_STEP_3", "§")
    done = replaying.replay(fake.trace_path)
    assert again.events("text")[-1]["text"] == "parrot§"
    written = done.model_dump_json() + replaying.trace_path.read_text("utf-8")
    assert "parrot" not in written
    assert "§" not in written


def test_policy_judges_a_replay(fake, replaying, config_folder):
    shop(fake, *counter())[1].find("Primary").click()
    again, _ = shop(replaying, *counter())
    for effect, code in (("block", "POLICY_BLOCKED"), ("confirm", "CONFIRMATION_REQUIRED")):
        (config_folder / "policy.yaml").write_text(f"rules: [{{id: mine, effect: {effect}, name: Primary}}]")
        with fails_with(code) as caught:
            replaying.replay(fake.trace_path)
        assert (caught.value.details["ruleId"], caught.value.data["status"]) == ("mine", "blocked")
    assert pressed(again) == []


def test_a_trace_that_was_edited_is_not_replayed(fake):
    fixture, app = shop(fake, *counter(), button("Pay"))
    app.find("Primary").click()
    fake.trace_path.write_bytes(fake.trace_path.read_bytes().replace(b"Primary", b"Pay"))
    with fails_with("TRACE_CORRUPT", delivered=None):
        fake.replay(fake.trace_path)
    assert pressed(fixture) == ["Primary"]
