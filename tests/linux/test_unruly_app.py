"""An accessibility provider that loops, never ends or lies about its size, read under a memory cap."""

from pathlib import Path

import pytest

from tests.fixtures.driver import SYSTEM_PYTHON
from tests.limits import capped

APP = Path(__file__).parents[1] / "fixtures" / "unruly_app.py"
PATIENT = ["--timeout-ms", 100_000]


def gaps(data):
    return [gap["code"] for gap in data.get("observation", data)["gaps"]]


@pytest.mark.parametrize(("shape", "gap"), [("cycle", "TREE_CYCLE"), ("chain", "TREE_LIMIT")])
def test_every_look_ends_with_a_gap_and_gives_the_rest(start, shape, gap):
    target = ["--pid", start(SYSTEM_PYTHON, APP, shape), *PATIENT]
    for look in (["observe"], ["observe", "--offscreen"], ["find", "item"], ["text"], ["extract", "--all"]):
        data = capped.command(*look, *target)
        assert (gaps(data), "item_2" in str(data)) == ([gap], True)


def test_a_tree_that_branches_for_ever_ends_at_the_deadline(start):
    data = capped.command("observe", "--pid", start(SYSTEM_PYTHON, APP, "bush"), "--timeout-ms", 4000)
    assert "TIMEOUT" in gaps(data)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [("long_name", ["VALUE_CUT"]), ("long_names", ["TREE_LIMIT"]), ("rows", []), ("negative", [])],
)
def test_a_huge_claim_costs_little(start, shape, expected):
    target = ["--pid", start(SYSTEM_PYTHON, APP, shape), *PATIENT]
    assert gaps(capped.command("observe", "--offscreen", *target)) == expected
