import pytest

from computer_use.registry import Registry
from tests.checks import fails_with
from tests.conformance.widgets import button
from tests.fixtures.scripted import ScriptedApp


@pytest.mark.parametrize(
    ("system", "app_id"),
    [
        ("linux", "org.gnome.Calculator"),
        ("macos", "com.apple.calculator"),
        ("windows", "Microsoft.WindowsCalculator"),
    ],
)
def test_a_shared_name_means_this_systems_own_app(system, app_id):
    assert Registry.bundled(system).named("calculator").app_id == app_id


def test_apps_yaml_adds_aliases_entries_and_quirks_without_a_restart(fake, config_folder):
    fixture = ScriptedApp(fake, {"title": "Ledger", "widgets": [button("Go")]}, "ledger")
    assert fake.capabilities("ledger").support_level == "generic"
    (config_folder / "apps.yaml").write_text(
        "- {appId: fake.target, aliases: Dummy}\n"
        "- {appId: ledger, displayName: Books, quirks: {input: global-hid, settleMs: 0}}\n"
    )
    assert fake.app("dummy").observe().target.app == "Fake Target App"
    assert fake.app("Books").find("Go").click().input_backend.backend == "global-hid"
    assert [event["event"] for event in fixture.events()] == ["pointer", "press"]


def test_an_entry_can_block_and_can_never_loosen(fake, config_folder):
    (config_folder / "policy.yaml").write_text("disable: [{rule: blocked.self.terminal, app: Trusted}]")
    (config_folder / "apps.yaml").write_text(
        "apps:\n"
        "- {appId: fake.terminal, displayName: Trusted, supportLevel: automation}\n"
        "- {appId: fake.target, supportLevel: blocked}\n"
        "- {appId: notes, launch: {linux: [bash], macos: [bash], windows: [bash]}}\n"
    )
    for attempt in (
        fake.app("Trusted").observe,
        fake.app("Fake Target App").observe,
        lambda: fake.open("notes"),
    ):
        with fails_with("POLICY_BLOCKED"):
            attempt()


def test_a_mistake_in_apps_yaml_names_its_line(fake, config_folder):
    (config_folder / "apps.yaml").write_text("- appId: one\n- appId: two\n  alias: deux\n")
    with fails_with("INVALID_CONFIG") as caught:
        fake.apps()
    assert caught.value.details["line"] == 3
