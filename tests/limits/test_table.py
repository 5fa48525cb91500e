"""The table of limits in the docs says what the code does."""

import re
from pathlib import Path

from computer_use import _core
from computer_use.adapters import browser
from computer_use.adapters.browser import keeper
from computer_use.agents import bounded_client, predictions
from computer_use.config_files import documents
from computer_use.daemon import wire
from computer_use.mcp.server import MAX_MESSAGE
from computer_use.protocol import requests, sentences, steps
from computer_use.runtime.checks import MAX_FILE_BYTES
from computer_use.trace.lines import MAX_LINE
from tests.manual import ROOT


def most(model, field):
    schema = model.model_json_schema()["properties"][field]
    schema = schema.get("anyOf", [schema])[0]
    return schema.get("maximum") or schema["maxLength"]


def test_each_limit_is_stated_as_it_is():
    walk = Path(browser.__file__).with_name("reader").joinpath("walk.js").read_text("utf-8")
    limits = {
        "Nodes in a tree": _core.MAX_NODES,
        "Levels of a tree": _core.MAX_DEPTH,
        "page's HTML": int(re.search(r"MAX_NESTING = (\d+)", walk)[1]),
        "text in a tree": _core.MAX_TREE_TEXT,
        "name or value": _core.MAX_TEXT,
        "to type": most(requests.Type, "text"),
        "keyword": most(requests.Click, "keyword"),
        "sentence": sentences.MAX_SENTENCE,
        "chord": most(requests.Key, "key"),
        "Steps": steps.MAX_STEPS,
        "--timeout-ms": most(requests.Click, "timeoutMs"),
        "coordinate": most(requests.Click, "x"),
        "--count": most(requests.Click, "count"),
        "--amount": most(requests.Scroll, "amount"),
        "width": most(requests.Arrange, "width"),
        "--max-size": most(requests.Screenshot, "maxSize"),
        "policy": documents.MAX_BYTES,
        "Levels in such": documents.MAX_DEPTH,
        "Values in such": documents.MAX_VALUES,
        "success check": MAX_FILE_BYTES,
        "trace": MAX_LINE,
        "daemon": wire.MAX_REQUEST,
        "to the browser": keeper.MAX_REQUEST,
        "MCP": MAX_MESSAGE,
        "answer": bounded_client.MAX_ANSWER,
        "Characters in a model's": predictions.MAX_REPLY,
        "Actions": predictions.MAX_ACTIONS,
    }
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+?) \| ([\d,]+)( MiB)? \|", page, re.MULTILINE)
    for (what, number, unit), (words, limit) in zip(rows, limits.items(), strict=True):
        assert (words in what, int(number.replace(",", "")) * (2**20 if unit else 1)) == (True, limit), what
