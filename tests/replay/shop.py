"""The app that replays are recorded in and judged by."""

from tests.conformance.widgets import button, label, widget
from tests.fixtures.scripted import ScriptedApp

COUNT = label("Count: 0", id="count")


def shop(computer, *widgets):
    fixture = ScriptedApp(computer, {"title": "Shop", "widgets": list(widgets)})
    return fixture, computer.app(pid=fixture.pid)


def centre(element):
    return element.bounds.x + element.bounds.width // 2, element.bounds.y + element.bounds.height // 2


def pressed(fixture):
    return [event["id"] for event in fixture.events("press")]


def person(name):
    return widget("group", name, widgets=[button("Remind", id=name + "!", counts="count")])
