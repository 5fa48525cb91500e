"""What needs a person by default, and what must not; and trying a policy on past traces."""

import pytest

from tests.conformance.widgets import button, rows, textbox
from tests.fixtures.scripted import ScriptedApp

ASKS = [
    "Delete Permanently", "_Delete permanently…", "Permanently delete 3 items", "Delete forever",
    "DELETE  PERMANENTLY", "Empty Trash", "Empty Recycle Bin", "Erase Disk…", "Format Drive", "Pay",
    "Pay $19.99", "Buy now", "Place your order", "Confirm and pay", "Uninstall", "Shut Down…", "Power Off",
    "Delete my account", "永久删除(D)", "彻底删除", "清空回收站", "清倒废纸篓", "立即支付", "确认付款",
    "卸载", "关机", "抹掉",
]  # fmt: skip
ORDINARY = [
    "Delete", "Delete Line", "Cut", "Save", "Don't Save", "Format", "Format Cells…", "Clear Formatting",
    "Eraser", "Move to Trash", "Remove", "OK", "Yes", "Payment history", "PayPal", "Buyers", "Purchases",
    "Order by name", "Restart", "Close", "Quit", "Undo", "删除", "格式", "格式化文档", "保存", "支付记录",
    "橡皮擦", "移到回收站",
]  # fmt: skip


def test_only_what_cannot_be_undone_needs_a_person(fake):
    def status(name):
        app = ScriptedApp(fake, {"title": "Any", "widgets": [button(name)]})
        return fake.policy_check("click", pid=app.pid, role="button").status

    wanted = dict.fromkeys(ASKS, "confirm-required") | dict.fromkeys(ORDINARY, "allowed")
    assert {name: status(name) for name in wanted} == wanted


@pytest.mark.parametrize(("aim", "status"), [("Name", "allowed"), ("Row 2", "confirm-required")])
def test_shift_delete_cuts_text_and_destroys_items(fake, aim, status):
    app = ScriptedApp(fake, {"title": "Any", "widgets": [textbox("Name"), rows(3)]})
    assert fake.policy_check("key", pid=app.pid, keyword=aim, key="Shift+Del").status == status


def test_a_policy_is_tried_on_past_traces(cli, tmp_path):
    fake = ("--fake", "--app", "Fake Target App")
    cli.data("click", *fake, "--keyword", "Primary")
    cli.data("key", *fake, "--keyword", "Primary", "space")
    cli.data("type", *fake, "--keyword", "Main Input", "hello")
    cli.failure("observe", "--fake", "--app", "Terminal")
    assert cli.data("policy", "test") == {"traces": 1, "steps": 4, "changes": []}

    def changes(*flags):
        return [(it["action"], it["after"]["status"]) for it in cli.data("policy", "test", *flags)["changes"]]

    (tmp_path / "draft.yaml").write_text("rules: [{id: x, effect: block, action: click, name: primary}]")
    assert (
        changes("draft.yaml")
        == changes("--policy", "draft.yaml", "--last")
        == [("click", "blocked"), ("key", "blocked")]
    )
    assert cli.data("policy", "show", "--policy", "draft.yaml")["files"][0]["rules"][0]["id"] == "x"
    (tmp_path / "draft.yaml").write_text("disable: [{rule: blocked.self.terminal}]")
    assert changes("draft.yaml") == [("observe", "allowed")]
    assert cli.code("policy", "test", "missing.yaml") == "INVALID_CONFIG"
