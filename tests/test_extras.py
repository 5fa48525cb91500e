"""What is said of the optional extras. scripts/check-release runs the command that they name."""

import re
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from computer_use.extras import EXTRAS

DECLARED = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"][
    "optional-dependencies"
]


@pytest.mark.parametrize("name", sorted(DECLARED.keys() - {"all"}))
def test_doctor_lists_each_and_names_the_packages_of_one_that_is_missing(fake, monkeypatch, name):
    monkeypatch.setitem(sys.modules, EXTRAS[name].modules[0], None)
    diagnosis = fake.doctor()
    (missing,) = (extra for extra in diagnosis.extras if not extra.installed)
    assert (diagnosis.status, missing.name, len(diagnosis.extras)) == ("passed", name, len(DECLARED) - 1)
    command = re.search("`(.+?)`", missing.detail)[1]
    assert sys.executable in command
    assert shlex.split(command.partition(" -m pip install ")[2]) == DECLARED[name]


def test_an_environment_without_pip_is_told_to_use_uv(monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)
    assert "`uv pip install --python " in EXTRAS["browser"].advice()
