"""Every route to a control gets that control's decision, and a refused one has no effect in the app."""

import pytest

from computer_use import ComputerUseError
from computer_use.adapters import View
from tests.checks import eventually, fails_with, named, names
from tests.conformance.widgets import button, entry, label, menu, textbox

CONTROLS = {
    "POLICY_BLOCKED": ("Launch rocket", "no.rockets"),
    "CONFIRMATION_REQUIRED": ("Delete permanently", "confirm.irreversible"),
}
POLICY = "rules: [{id: no.rockets, effect: block, name: Launch rocket}]"
#: These toolkits do not tell a button's shortcut, or which button is the default.
SILENT = {
    "gtk3": {"button's shortcut"},
    "gtk4": {"shortcut", "button's shortcut", "default", "submit", "newline"},
}
SILENT["chromium"] = SILENT["browser"] = {"shortcut"}  # A page's closed menu is not in the tree.
SILENT["macos-sim"] = SILENT["gtk4"] - {"shortcut"}


def centre(element):
    return element.bounds.x + element.bounds.width // 2, element.bounds.y + element.bounds.height // 2


def routes(fixture, app, name):
    seen = app.observe().elements
    control, other = named(seen, name, "button"), named(seen, "Harmless")
    field, (x, y) = app.find("Name", role="textbox"), centre(control)

    def focused_then(act):
        fixture.send("focus", id="button")
        eventually(lambda: app.observe().focused_element_id == control.id)
        act()

    return {
        "ref": app.ref(control.id).click,
        "keyword": app.find(name, role="button").click,
        "part of the name": app.find(name[:8], role="button", contains=True).click,
        "description": lambda: app.click(description=f"click button named {name}"),
        "point": app.at(x, y).click,
        "real click": lambda: app.ref(control.id).click(input="global-hid"),
        "double click": lambda: app.at(x, y).click(count=2),
        "other button": app.at(x, y).secondary_click,
        "check": app.ref(control.id).check,
        "menu": lambda: app.menu(f"Tools > {name}"),
        "drag from": lambda: app.ref(control.id).drag(delta_x=2),
        "drag to": lambda: app.ref(other.id).drag(to_ref=control.id),
        "drag to a point": lambda: app.ref(other.id).drag(to_x=x, to_y=y),
        "Enter on it": lambda: app.ref(control.id).key("Enter"),
        "focused Enter": lambda: focused_then(lambda: app.key("Return")),
        "focused Space": lambda: focused_then(lambda: app.key("space")),
        "default": lambda: field.key("Enter"),
        "submit": lambda: field.type("x", submit=True),
        "newline": lambda: field.type("x\r\n"),
        "shortcut": lambda: field.key("Control+D"),
        "button's shortcut": lambda: field.key("ctrl+g"),
        "batch": lambda: app.batch(["observe", f"click button named {name}"]),
    }


@pytest.fixture
def guarded(launch, config_folder):
    def guarded(name):
        (config_folder / "policy.yaml").write_text(POLICY)
        control = button(name, id="button", default=True, shortcut="ctrl+g")
        tools = menu("Tools", entry(name, id="item", shortcut="ctrl+d"))
        fixture, app = launch(label("Top"), textbox("Name"), button("Harmless"), control, tools)
        app.find("Name", role="textbox").key("end", timeout_ms=0)
        return fixture, app

    return guarded


@pytest.mark.parametrize("code", CONTROLS)
def test_no_route_reaches_a_guarded_control(guarded, backend, code):
    name, rule = CONTROLS[code]
    fixture, app = guarded(name)
    outcomes, wanted = {}, {}
    for route, act in routes(fixture, app, name).items():
        is_told = route not in SILENT.get(backend, ())
        if not is_told and backend in ("chromium", "browser"):
            continue  # docs/security.md states this limit.
        wanted[route] = (code if is_told else "CONFIRMATION_REQUIRED", rule, "no")
        try:
            outcomes[route] = act()
        except ComputerUseError as error:
            outcomes[route] = (
                error.code,
                error.details.get("ruleId", error.message),
                error.details["delivered"],
            )
    assert outcomes == wanted
    assert fixture.events("press", "text", "submit") == []


def test_those_routes_do_reach_a_control_that_is_allowed(guarded, backend):
    fixture, app = guarded("Water plants")
    tried = routes(fixture, app, "Water plants")
    keys = ["focused Enter", "focused Space", "default", "submit", "newline", "shortcut", "button's shortcut"]
    for count, route in enumerate(["point", "menu", *keys], 1):
        tried[route]()
        assert len(fixture.wait_for("press", count=count)) == count, route


def test_a_plain_yes_means_what_the_dialog_asks(launch):
    def asking(text):
        return {
            "title": "Question",
            "widgets": [label(text), textbox("Why"), button("Yes", closes=True, default=True)],
        }

    fixture, app = launch(
        button("Discard", opens=asking("If you don't save, changes will be permanently lost.")),
        button("Remove", opens=asking("要永久删除“a.txt”吗？")),
    )
    app.find("Discard").click(expect="permanently lost")
    app.find("Yes").click()
    app.find("Remove").click(expect="a.txt")
    for act in (app.find("Yes").click, lambda: app.find("Why", role="textbox").key("Enter")):
        with pytest.raises(ComputerUseError, match=r"CONFIRMATION_REQUIRED.*confirm.irreversible"):
            act()
    assert [event["id"] for event in fixture.events("press")] == ["Discard", "Yes", "Remove"]


@pytest.mark.parametrize("way", ["point", "role"])
def test_a_control_that_changes_just_before_delivery_is_judged_again(launch, monkeypatch, way):
    fixture, app = launch(label("Top"), button("Rename", id="turncoat"))
    aim = (
        app.at(*centre(named(app.observe().elements, "Rename")))
        if way == "point"
        else app.find("name", contains=True, role="button")
    )
    deliver = View.deliver

    def deliver_late(*arguments):
        fixture.send("set", id="turncoat", label="Delete name permanently")
        eventually(lambda: "Delete name permanently" in names(app.observe(fresh=True).elements))
        return deliver(*arguments)

    monkeypatch.setattr(View, "deliver", deliver_late)
    with fails_with("CONFIRMATION_REQUIRED"):
        aim.click()
    assert fixture.events("press") == []
