"""Checks that a wheel or an sdist holds the checkout's files and no others, with the right metadata."""

import subprocess
import sys
import tarfile
import tomllib
import zipfile
from email import message_from_bytes
from pathlib import Path


def in_checkout(*paths):
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *paths]
    return {name for name in subprocess.check_output(listing, text=True).splitlines() if Path(name).exists()}


def check_wheel(path):
    with zipfile.ZipFile(path) as wheel:
        (metadata,) = (name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
        check_metadata(wheel.read(metadata))
        held = {f"python/{name}" for name in wheel.namelist() if ".dist-info/" not in name}
        assert b"windows-sim" not in wheel.read("computer_use/_core.abi3.so")
    assert not (odd := held ^ {*in_checkout("python"), "python/computer_use/_core.abi3.so"}), odd


def check_sdist(path):
    with tarfile.open(path) as sdist:
        held = {member.name.partition("/")[2]: member for member in sdist if member.isfile()}
        check_metadata(sdist.extractfile(held.pop("PKG-INFO")).read())
    wanted = in_checkout("python", "crates", "docs", "examples", "Cargo.*", "pyproject.toml", "*.md")
    assert not (odd := held.keys() ^ wanted), odd


def check_metadata(content):
    metadata = message_from_bytes(content)
    version = tomllib.loads(Path("Cargo.toml").read_text())["workspace"]["package"]["version"]
    assert (metadata["Name"], metadata["Version"]) == ("computer-use-harness", version)
    assert f"\n## {version}\n" in Path("CHANGELOG.md").read_text("utf-8")
    assert sorted(metadata.get_all("Provides-Extra")) == ["agent", "all", "browser", "ocr"]


if __name__ == "__main__":
    (check_wheel if sys.argv[1].endswith(".whl") else check_sdist)(sys.argv[1])
