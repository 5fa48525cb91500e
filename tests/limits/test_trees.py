"""An adapter that offers more than is read."""

from io import BytesIO
from itertools import chain, count, islice

import pytest
from PIL import Image

from computer_use import Adapter, Computer, _core
from tests.checks import fails_with
from tests.limits import capped
from tests.pictures import WITHHELD, colors

LONG = "x" * (_core.MAX_TEXT + 1)
START = [
    {"id": "window", "role": "window"},
    {"id": "list", "role": "list"},
    {"id": "item", "role": "listitem", "name": "One", "parent": "list"},
    {"id": "button", "role": "button", "name": "Go"},
    {"id": "0", "role": "group"},
]


def descending():
    return ({"id": str(n + 1), "role": "group", "parent": str(n)} for n in count())


SHAPES = {
    "cycle": lambda: [*islice(descending(), 3), {"id": "0", "role": "group", "parent": "3"}],
    "deep": lambda: islice(descending(), 50_000),
    "endless": lambda: ({"id": f"n{n}", "role": "generic"} for n in count()),
    "endless text": lambda: ({"id": f"n{n}", "role": "img", "name": LONG} for n in count()),
    "long name": lambda: [{"id": "long", "role": "button", "name": LONG}],
}


class Unruly(Adapter):
    name = "unruly"

    def __init__(self, shape):
        self._shape, self.pressed = SHAPES[shape], []

    def windows(self):
        return [{"id": "window", "title": "Unruly"}]

    def nodes(self, window, everything, timeout):
        return chain(START, self._shape())

    def perform(self, window, node, request):
        self.pressed.append(node)
        return True


def gaps_of_each_look(shape):
    with Computer(fake=True, adapter=Unruly(shape)) as computer:
        app = computer.app("unruly")
        looks = [app.observe(timeout_ms=100_000), app.observe(offscreen=True, timeout_ms=100_000)]
        looks.append(records := app.extract(all=True, timeout_ms=100_000))
        assert list(records) == [{"text": "One"}]
        return [[gap.code for gap in look.gaps] for look in looks]


@pytest.mark.parametrize(
    ("shape", "gap"),
    [("cycle", "TREE_CYCLE"), *((shape, "TREE_LIMIT") for shape in ("deep", "endless", "endless text"))],
)
def test_an_adapters_tree_ends_with_a_gap(shape, gap):
    assert [gap in codes for codes in capped.called(gaps_of_each_look, shape)] == [True] * 3


def test_a_long_name_is_cut_and_its_ref_still_works():
    with Computer(fake=True, adapter=(adapter := Unruly("long name"))) as computer:
        seen = computer.app("unruly").observe()
        assert (seen.elements[-1].name, [gap.code for gap in seen.gaps]) == (LONG[:-1], ["VALUE_CUT"])
        computer.app("unruly").ref(seen.elements[-1].id).click()
    assert adapter.pressed == ["long"]


def test_reading_one_node_again_ends_too():
    assert Unruly("endless").reread("window", ["button"]) == [START[3]]


class SinkingTerminal(Adapter):
    name, depth = "sinking", 0

    def windows(self):
        return [{"id": "window", "title": "Sinking", "size": [100, 100]}]

    def nodes(self, window, everything, timeout):
        pane = {"id": "pane", "role": "terminal", "parent": str(self.depth), "bounds": [0, 0, 100, 50]}
        return [*START, *islice(descending(), self.depth), pane]

    def screenshot(self, window):
        Image.new("RGB", (100, 100), "white").save(png := BytesIO(), "PNG")
        return png.getvalue()


def test_a_terminal_that_sinks_past_the_limit_is_not_pictured():
    with Computer(fake=True, adapter=(adapter := SinkingTerminal())) as computer:
        app = computer.app("sinking")
        assert colors(app.screenshot()) == {WITHHELD, (255, 255, 255)}
        adapter.depth = 50_000
        with fails_with("APP_UNRESPONSIVE"):
            app.screenshot()
