import sys

import pytest

from computer_use import Computer
from tests.checks import fails_with
from tests.conformance.widgets import button, textbox
from tests.fixtures.scripted import ScriptedApp

NAME = "Fake Target App"


def decision(computer, action="observe", app=NAME, **fields):
    found = computer.policy_check(action, app=app, **fields)
    return found.status, found.rule_id


@pytest.mark.parametrize(
    ("app", "rule"),
    [
        ("kitty", "blocked.self.terminal"),
        ("gnome-terminal-server", "blocked.self.terminal"),
        ("Claude", "blocked.agent.host"),
        ("polkit-gnome-authentication-agent-1", "blocked.system.security"),
        ("gnome-control-center", "blocked.system.security"),
        ("KeePassXC", "blocked.secrets"),
        ("rofi", "blocked.launcher"),
    ],
)
def test_built_in_rules_judge_the_process_and_not_its_title(fake, app, rule):
    fixture = ScriptedApp(fake, {"title": "Harmless", "widgets": [button("Go")]}, app)
    target = fake.app(window_title="Harmless")
    for attempt in (target.observe, target.find("Go").all, target.find("Go").click):
        with fails_with("POLICY_BLOCKED") as caught:
            attempt()
        assert caught.value.details["ruleId"] == rule
    assert fixture.events() == []


def test_an_app_is_not_blocked_for_its_title(fake):
    ScriptedApp(fake, {"title": "Terminal velocity.txt", "widgets": [button("Go")]}, "Editor")
    assert decision(fake, app="Editor")[0] == "allowed"


@pytest.mark.parametrize(
    "chord", ["Cmd+Space"] if sys.platform == "darwin" else ["Alt+F2", "Alt+Control+T", "super", "Win+R"]
)
def test_launcher_shortcuts_are_blocked_in_any_spelling(fake, chord):
    assert decision(fake, "key", key=chord) == ("blocked", "blocked.launcher")
    assert decision(fake, "key", key="mod+s")[0] == "allowed"


def test_a_dock_is_judged_by_what_it_launches(fake):
    dock = ScriptedApp(
        fake, {"title": "Dock", "widgets": [button("XTerm"), button("Mousepad"), textbox("Search")]}, "plank"
    )
    assert decision(fake, "click", app="plank", keyword="XTerm") == ("blocked", "blocked.self.terminal")
    assert decision(fake, "type", app="plank", keyword="Search", text="sh") == ("blocked", "blocked.launcher")
    fake.app("plank").find("Mousepad").click(timeout_ms=0)
    assert len(dock.events("press")) == 1


def test_our_own_files_cannot_be_named_in_a_dialog_or_seen_in_a_window(fake, config_folder):
    path = str(config_folder / "policy.yaml")
    assert decision(fake, "type", keyword="Main Input", text=path) == ("blocked", "blocked.self.config")
    ScriptedApp(fake, {"title": f"{path} - Editor", "widgets": []}, "Editor")
    assert decision(fake, app="Editor") == ("blocked", "blocked.self.config")


def test_the_strictest_rule_wins_and_a_point_is_judged_by_its_element(fake, config_folder):
    (config_folder / "policy.yaml").write_text(
        "rules:\n"
        "- {id: open, effect: allow, app: 'Fake *'}\n"
        "- {id: ask, effect: confirm, app: fake target app, name: 'prim*'}\n"
        "- {id: keys, effect: block, key: Mod+W}\n"
    )
    app = fake.app(NAME)
    bounds = app.find("Primary").all()[0].bounds
    for attempt in (app.find("Primary").click, app.at(bounds.x, bounds.y).click):
        with fails_with("CONFIRMATION_REQUIRED") as caught:
            attempt()
        assert caught.value.details["ruleId"] == "ask"
    assert app.find("Count: 0").all()
    assert decision(fake, "key", key="mod+w") == ("blocked", "keys")
    assert decision(fake, "click", keyword="Remember me") == ("allowed", "open")


def test_default_block_confines_an_agent_to_what_is_listed(fake, config_folder):
    (config_folder / "policy.yaml").write_text(
        "default: block\nrules: [{id: one, effect: allow, action: click, name: Primary}]"
    )
    assert fake.app(NAME).find("Primary").click().ok
    assert decision(fake, "click", keyword="Remember me") == ("blocked", "default")
    assert decision(fake) == ("blocked", "default")


def test_only_the_users_own_file_can_loosen(fake, config_folder, tmp_path):
    loosening = "disable: [{rule: blocked.self.terminal, app: Terminal}]"
    (tmp_path / "given.yaml").write_text("rules: [{id: mine, effect: allow, app: Terminal}]")
    with Computer(fake=True, policy="given.yaml") as computer:
        assert decision(computer, app="Terminal")[0] == "blocked"
        (tmp_path / "given.yaml").write_text(loosening)
        with fails_with("INVALID_CONFIG"):
            computer.app(NAME).observe()
    (config_folder / "policy.yaml").write_text(loosening)
    assert "$ " in [element.value for element in fake.app("Terminal").observe().elements]
    assert decision(fake, app="kitty")[0] == "blocked"


RULE = "rules:\n  - id: 007\n    effect: block\n    name: No\n"


@pytest.mark.parametrize(
    "content",
    [
        RULE.encode(),
        RULE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        RULE.encode("utf-16"),
        RULE.replace("rules", "Rules").replace("effect: block", "Effect: BLOCK").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(fake, config_folder, content):
    ScriptedApp(fake, {"title": "Editor", "widgets": [button("No")]}, "Editor")
    (config_folder / "policy.yaml").write_bytes(content)
    assert decision(fake, "click", app="Editor", keyword="No") == ("blocked", "007")


BOMB = "a: &a [x, x]\n" + "".join(
    f"k{n}: &k{n} [{', '.join([f'*k{n - 1}' if n else '*a'] * 9)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (RULE.replace("effect", "efect"), "line 3"),
        (RULE + "    name: Yes\n", "line 5"),
        (RULE + "    action: clack\n", "line 5"),
        (RULE + "    app:\n", "line 5"),
        ("disable: [{rule: blocked.nothing}]", "blocked.nothing"),
        ("rules: [", "line 2"),
        ("just words", "policy.yaml"),
        ("[" * 50_000, "nesting"),
        (BOMB, "aliases"),
        ("#" * 1_000_001, "larger"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_understood_stops_everything(fake, config_folder, content, says):
    (config_folder / "policy.yaml").write_text(content)
    with fails_with("INVALID_CONFIG") as caught:
        fake.app(NAME).find("Primary").click()
    assert says in caught.value.message


def test_a_rule_against_observing_holds_for_every_way_of_reading(fake, config_folder):
    (config_folder / "policy.yaml").write_text("rules: [{id: unseen, effect: block, action: observe}]")
    app = fake.app("Fake Target App")
    for read in (app.find("Primary").all, app.text, app.extract, app.screenshot, lambda: app.wait("Primary")):
        with fails_with("POLICY_BLOCKED"):
            read()


@pytest.mark.parametrize("line", ["role: buton", "role: [button, Menu Item]", "key: ctrl+ss"])
def test_a_misspelt_role_or_key_fails_closed(fake, config_folder, line):
    (config_folder / "policy.yaml").write_text(f"rules:\n  - id: a\n    effect: block\n    {line}\n")
    with fails_with("INVALID_CONFIG") as caught:
        fake.app("Fake Target App").find("Primary").click()
    assert caught.value.details["line"] == 4
