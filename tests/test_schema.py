import json

import pytest
from jsonschema import Draft202012Validator

from computer_use.protocol.requests import REQUESTS

FAKE = ("--fake", "--app", "Fake Target App")
COMMANDS = [
    ("find", *FAKE, "Row"),
    ("text", *FAKE),
    ("extract", *FAKE),
    ("wait", *FAKE, "Primary"),
    ("screenshot", *FAKE, "--marks", "--region", "0,0,300,300"),
    ("screenshot", "--fake"),
    ("click", *FAKE, "--keyword", "Primary"),
    ("type", *FAKE, "--keyword", "Password", "hunter22"),
    ("window", *FAKE, "move", 5, 5),
    ("open", *FAKE),
    ("clipboard", "--fake", "write", "a"),
    ("batch", *FAKE, "steps.yaml"),
    ("apps", "--fake"),
    ("windows", "--fake"),
    ("capabilities", *FAKE),
    ("policy-check", *FAKE),
    ("doctor", "--fake"),
    ("version",),
]
FAILURES = [("observe", "--fake", "--app", "Terminal"), ("click", "--fake", "--ref", "e0"), ("nothing",)]


@pytest.fixture
def schema(cli):
    return cli.data("schema")["schema"]


def test_real_output_fits_the_schema_and_spoiled_output_does_not(cli, schema, tmp_path):
    Draft202012Validator.check_schema(schema)
    assert json.loads(cli.run("schema", "--format", "text").stdout) == schema
    validator = Draft202012Validator(schema)
    (tmp_path / "steps.yaml").write_text("[observe, scroll down 2]")
    seen = json.loads(cli.run("observe", *FAKE).stdout)
    since = ("observe", *FAKE, "--since", seen["data"]["observation"]["id"])
    for command in [*COMMANDS, since, *FAILURES]:
        document = json.loads(cli.run(*command).stdout)
        assert document["ok"] == (command not in FAILURES), document
        validator.validate(document)
    assert not validator.is_valid(document | {"error": document["error"] | {"code": "NEW"}})
    validator.validate(seen)
    del seen["data"]["observation"]["elements"][0]["role"]
    assert not validator.is_valid(seen)


def test_it_describes_every_request(schema):
    requests = Draft202012Validator({"$ref": "#/$defs/Request", "$defs": schema["$defs"]})
    assert len(schema["$defs"]["Request"]["oneOf"]) == len(REQUESTS)
    assert requests.is_valid({"kind": "click", "ref": "e1", "timeoutMs": 5})
    assert not requests.is_valid({"kind": "click", "ref": "e1", "count": 9})
    assert not requests.is_valid({"kind": "key"})
