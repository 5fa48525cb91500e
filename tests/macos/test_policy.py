"""The bundled data, and permissions, as a caller on macOS meets them."""

import pytest

from tests.checks import fails_with
from tests.conformance.widgets import button, widget
from tests.fixtures.scripted import ScriptedApp

BLOCKED = {
    "blocked.self.terminal": [
        "com.apple.Terminal",
        "com.googlecode.iterm2",
        "dev.warp.Warp-Stable",
        "com.mitchellh.ghostty",
        "net.kovidgoyal.kitty",
        "org.alacritty",
        "com.github.wez.wezterm",
        "co.zeit.hyper",
        "com.raphaelamorim.rio",
        "com.apple.ScriptEditor2",
    ],
    "blocked.system.security": [
        "com.apple.systempreferences",
        "com.apple.SecurityAgent",
        "com.apple.LocalAuthentication.UIAgent",
        "com.apple.coreservices.uiagent",
    ],
    "blocked.secrets": [
        "com.apple.keychainaccess",
        "com.apple.Passwords",
        "com.apple.Passwords.MenuBarExtra",
    ],
    "blocked.launcher": ["com.apple.Spotlight", "com.apple.shortcuts"],
}
ALLOWED = {
    "Finder": "com.apple.finder",
    "Safari": "com.apple.Safari",
    "Chrome": "com.google.Chrome",
    "IntelliJ IDEA": "com.jetbrains.intellij.ce",
    "Sublime Text": "com.sublimetext.4",
    "QQ Music": "com.tencent.QQMusicMac",
    "TextEdit": "com.apple.TextEdit",
    "Calculator": "com.apple.calculator",
}


def run(mac, known_as, *widgets, title="Window"):
    """A simulated app has its name among its ids, so the name can stand for a bundle id."""
    return ScriptedApp(mac, {"title": title, "widgets": [button("Go"), *widgets]}, known_as)


def refusal(action):
    with fails_with("POLICY_BLOCKED") as caught:
        action()
    return caught.value.details["ruleId"]


@pytest.mark.parametrize(("rule", "bundle_id"), [(rule, id) for rule, ids in BLOCKED.items() for id in ids])
def test_a_blocked_app_is_neither_read_nor_operated(mac, rule, bundle_id):
    fixture = run(mac, bundle_id)
    app = mac.app(pid=fixture.pid)
    assert [refusal(app.observe), refusal(app.find("Go").click)] == [rule, rule]
    assert fixture.events() == []


@pytest.mark.parametrize(("name", "bundle_id"), ALLOWED.items())
def test_an_ordinary_app_is_found_by_its_usual_name(mac, name, bundle_id):
    fixture = run(mac, bundle_id)
    mac.app(name).find("Go").click(timeout_ms=0)
    assert len(fixture.events("press")) == 1


@pytest.mark.parametrize("name", ["iTerm", "System Preferences", "Keychain Access", "Passwords", "Spotlight"])
def test_a_blocked_app_is_known_to_be_before_it_runs(mac, name):
    assert mac.capabilities(name).support_level == "blocked"


def test_shortcuts_and_menus_that_lead_out_of_the_app_are_blocked(mac):
    fixture = run(mac, "Notes", widget("menu", "Notes", items=[{"id": "services", "label": "Services"}]))
    app = mac.app(pid=fixture.pid)
    for chord in ("mod+space", "ctrl+f3"):
        assert refusal(lambda chord=chord: app.key(chord)) == "blocked.launcher"
    for chord in ("cmd+shift+q", "cmd+option+esc", "cmd+ctrl+q"):
        assert refusal(lambda chord=chord: app.key(chord)) == "blocked.system.security"
    app.key("mod+s", timeout_ms=0)
    app.find("Notes").click()
    assert refusal(app.find("Services").click) == "blocked.launcher"
    assert fixture.events() == [{"event": "key", "key": "meta+s"}]


def test_safaris_password_pane_is_blocked(mac):
    run(mac, "com.apple.Safari", title="Passwords")
    assert refusal(mac.app("Safari").observe) == "blocked.secrets"


def test_a_missing_permission_names_the_app_that_needs_it_and_the_pane(mac):
    fixture = run(mac, "Notes")
    assert mac.doctor().status == "passed"
    fixture.send("revoke")
    with fails_with("PERMISSION_REQUIRED") as caught:
        mac.app("Notes").key("a")
    assert caught.value.details["app"] == "Host Terminal"
    assert fixture.events() == []
    checks = {check.name: check for check in mac.doctor().checks}
    assert (checks["accessibility"].status, checks["capture"].status) == ("failed", "warning")
    assert "Privacy & Security > Accessibility, then restart Host Terminal" in checks["accessibility"].detail
    assert "Privacy & Security > Screen Recording" in checks["capture"].detail
