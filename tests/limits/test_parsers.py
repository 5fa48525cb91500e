"""The small parsers, on seeded nonsense and on inputs that would make a careless pattern backtrack."""

import struct
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from computer_use import ComputerUseError
from computer_use.adapters.launch import desktop_entries, shortcuts
from computer_use.config_files import parse_data
from computer_use.protocol import urls
from computer_use.protocol.globs import Globs
from computer_use.protocol.requests import Navigate, Request
from computer_use.protocol.steps import parse_step
from computer_use.runtime import addresses

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12).map("".join)


ADDRESSES = made_of(
    "http://", "file:", "blob:", "//", "[", "]", "::1", ":", "@", "%00", "%2e", ".", "\\", "*", "?"
)


@seeded
@given(
    made_of("type ", "click ", "open ", "scroll ", "navigate to ", " named ", " into ", '"', "\0", "\ud83d")
)
def test_a_sentence_is_a_request_or_is_refused(sentence):
    try:
        assert isinstance(parse_step(sentence), Request)
    except ComputerUseError as error:
        assert error.code == "INVALID_ACTION_INPUT"


@seeded
@given(ADDRESSES, ADDRESSES)
def test_a_glob_that_allows_an_address_would_also_forbid_it(glob, url):
    with suppress(ComputerUseError):
        url = Navigate.of(url=url).url or url
    assert urls.matches(glob, url, forbids=True) >= urls.matches(glob, url, forbids=False)
    assert urls.matches("*", url, forbids=True)


@seeded
@given(st.text(), st.text())
def test_a_glob_matches_itself(start, end):
    assert Globs([f"{start}*{end}"]).match(f"{start}-{end}")


@seeded
@given(
    made_of(
        "- ", "a: ", "\n", "  ", "&a ", "*a", "<<: ", "[", "]", "{", "}", '"', "\\ud83d", "? ", "!!", "---"
    )
)
def test_a_file_is_data_or_is_refused(text):
    try:
        assert isinstance(parse_data(Path("a"), text.encode()), str | list | dict)
    except ComputerUseError as error:
        assert error.code == "INVALID_CONFIG"


def test_a_shortcut_is_read_or_passed_over():
    @seeded
    @given(st.integers(0, 0x3FF), st.binary(max_size=80))
    def check(flags, rest):
        Path("a.lnk").write_bytes(struct.pack("<I16xI52x", 0x4C, flags) + rest)
        found = shortcuts.read_shortcut(Path("a.lnk"))
        assert found is None or found.target

    check()


def test_a_bad_launcher_hides_no_other(tmp_path):
    (folder := tmp_path / "applications").mkdir()
    start = "[Desktop Entry]\r\nType=Application\r\nName=A\r\n"
    for name, rest in enumerate(["Exec=a", "Exec=", 'Exec="a', "Exec=\0", f"Exec=a{' ' * 900_000}b", ""]):
        (folder / f"{name}.desktop").write_text(start + rest)
    (folder / "endless.desktop").symlink_to("/dev/zero")
    found = desktop_entries.catalogue({"XDG_DATA_HOME": str(tmp_path), "XDG_DATA_DIRS": "none"})
    assert (found.by_id["0"].command, found.by_id["4"].command) == (("a",), ("a", "b"))


@pytest.mark.parametrize("piece", ["a.", "a@", "[]", ":1", "a.?"])
def test_what_is_typed_in_an_address_bar_is_judged_in_one_pass(piece):
    """With backtracking, these would never end."""
    assert bool(addresses._HOST.fullmatch(piece * 300_000 + " x")) == ("?" in piece)
    assert not addresses._GOES_NOWHERE.fullmatch(f"javascript:{' ' * 900_000}{piece}")


def test_a_long_host_is_not_encoded_and_padding_hides_none():
    endless = "".join(map(chr, range(0x20000, 0x2A000)))
    assert urls.parse(f"http://{endless}/").host == endless
    assert urls.parse("http://exa" + "\u00ad" * 300 + "mple.com").host == "example.com"
