"""Each look and action through each interface, in a small window and in one with ten times as much."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

from benches import product
from benches.desktop import Desktop
from benches.findings import Line, Series, Verdict
from benches.rows import mcp
from benches.timing import Contender, race
from computer_use.api import App
from tests.conformance.widgets import combo, counter, entry, label, menu, rows, textbox, widget

TOOLKITS = ("gtk3", "gtk4", "qt", "chromium")
Steps = list[tuple[str, dict[str, Any]]]
THOUSAND = ["The quick brown fox jumps over it. ".ljust(40, digit) * 25 for digit in "01"]
NOTES = {"keyword": "Notes", "role": "textbox", "replace": True}

#: Steps are taken in turn, so that each has something to do. Those that change nothing do not wait.
COMMANDS: dict[str, Steps] = {
    "observe": [("observe", {"fresh": True})],
    "find": [("find", {"keyword": "Row 17"})],
    "text": [("text", {})],
    "extract": [("extract", {"query": "Items", "all": True})],
    "wait": [("wait", {"keyword": "Primary"})],
    "screenshot": [("screenshot", {})],
    "click": [("click", {"keyword": "Primary"})],
    "secondary-click": [("secondary-click", {"keyword": "Primary", "timeout_ms": 0})],
    "hover": [("hover", {"keyword": name, "timeout_ms": 0}) for name in ("Primary", "Agree")],
    "drag": [("drag", {"keyword": "Top", "delta_x": 40, "timeout_ms": 0})],
    "type": [("type", NOTES | {"text": text}) for text in ("one", "two")],
    "key": [("key", {"keyword": "Name", "role": "textbox", "key": key}) for key in ("x", "backspace")],
    "key, a shortcut": [("key", {"key": "ctrl+d"})],
    "scroll": [("scroll", {"keyword": "Items", "direction": way}) for way in ("down", "up")],
    "select": [("select", {"keyword": "Fruit", "option": name}) for name in ("Pear", "Apple")],
    "check, uncheck": [(kind, {"keyword": "Agree"}) for kind in ("check", "uncheck")],
    "menu": [("menu", {"path": "Tools > Count"})],
    "window": [("window", {"operation": "move", "x": x, "y": 60}) for x in (60, 90)],
    "clipboard": [("clipboard", {"operation": "write", "text": text}) for text in ("one", "two")],
}


def scene(size: int) -> list[dict[str, Any]]:
    lines = [
        widget("group", f"Line {line}", widgets=[label(f"Fact {line}.{place}") for place in range(15)])
        for line in range(size)
    ]
    tools = menu(
        "Tools", entry("Count", counts="count", shortcut="ctrl+d"), *(f"Tool {n}" for n in range(2 * size))
    )
    fields = [
        textbox("Name"),
        widget("textarea", "Notes"),
        widget("checkbox", "Agree"),
        combo("Fruit", "Apple", "Pear"),
    ]
    return [label("Top"), *counter(), *fields, rows(100 * size), *lines, tools]


def measure(size: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    with desktop.fixture("gtk3", *scene(product.SIZES[size])) as (_, running), mcp.client() as call:
        for name, steps in COMMANDS.items():
            turns = cycle(steps)
            contenders = [
                Contender("ours", _taking(turns, lambda kind, fields: running.app.batch([{kind: fields}]))),
                Contender(
                    "ours, CLI", _taking(turns, lambda kind, fields: _by_command(running.pid, kind, fields))
                ),
                Contender(
                    "ours, MCP",
                    _taking(turns, lambda kind, fields: call(kind, _aimed(running.pid, kind, fields))),
                ),
            ]
            yield Line("commands", f"{name}, {size}", race(contenders, min(options.samples, 7)))


def measure_typing(toolkit: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    with desktop.fixture(toolkit, label("Top"), *counter(), widget("textarea", "Notes")) as (
        fixture,
        running,
    ):
        texts, last = cycle(THOUSAND), [""]

        def enter() -> None:
            last[0] = next(texts)
            running.app.find("Notes", role="textbox").type(last[0], replace=True)

        def arrived() -> None:
            if fixture.events("text")[-1]["text"] != last[0]:
                raise RuntimeError("The app does not hold the text.")

        contenders = [Contender("1,000 characters", enter, check=arrived), _clicker(running.app)]
        typing, click = race(contenders, min(options.samples, 7))
    yield Line("typing", toolkit, [typing, click], [], [_against(typing, click)])


def _clicker(app: App) -> Contender:
    return Contender(
        "one click", _taking(cycle(COMMANDS["click"]), lambda kind, fields: app.batch([{kind: fields}]))
    )


def _against(typing: Series, click: Series) -> Verdict:
    return Verdict("time against one click", typing.median / click.median, at_most=5)


def _taking(
    turns: Iterator[tuple[str, dict[str, Any]]], run: Callable[[str, dict[str, Any]], object]
) -> Callable[[], None]:
    def take() -> None:
        run(*next(turns))

    return take


def _aimed(pid: int, kind: str, fields: dict[str, Any]) -> dict[str, Any]:
    return fields if kind == "clipboard" else fields | {"pid": pid}


def _by_command(pid: int, kind: str, fields: dict[str, Any]) -> None:
    flags = _aimed(pid, kind, fields).items()
    words = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in flags]
    product.command(kind, *words, "--format", "text")
