"""`url` rules in a browser window that the native adapter drives."""

import sys
from contextlib import suppress

import psutil
import pytest
import yaml

from tests.checks import eventually, fails_with, names

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It drives Chromium through AT-SPI.")


@pytest.fixture
def chromium(computer, site, other):
    other.page("<h1>Private</h1>", title="Private")
    site.answer("/hop", status=302, Location=other.url)
    links = f"<a href={other.url}>Away</a> <a href=file:///nowhere>File</a> <a href=/hop>Hop</a>"
    url = site.page(f"<button onclick=tell('in')>Press</button>{links}<iframe src={other.url}></iframe>")
    app = computer.open("Chromium", url=url, timeout_ms=90_000)
    process = psutil.Process(app.observe(timeout_ms=30_000).target.pid)
    yield app
    with suppress(psutil.Error):
        process.kill()


def test_pages_frames_links_and_the_address_bar(computer, chromium, site, other, config_folder):
    chromium.find("Private", role="heading").wait(timeout_ms=30_000)
    bar = chromium.find("Address and search bar")
    for attempt in (
        chromium.find("File").click,
        lambda: bar.type("file:///nowhere", replace=True, submit=True),
    ):
        with fails_with("POLICY_BLOCKED") as caught:
            attempt()
        assert caught.value.details["ruleId"] == "blocked.url.scheme"

    rule = {"id": "no.other", "effect": "block", "url": "other.test"}
    (config_folder / "policy.yaml").write_text(yaml.safe_dump({"rules": [rule]}))
    other.asked.clear()
    seen = names(chromium.observe(offscreen=True).elements)
    assert ("Press" in seen, "Private" in seen) == (True, False)
    assert chromium.find("Private").all() == []
    assert chromium.find("Press").click().adapter == "native"
    eventually(lambda: site.told == ["in"])
    typed = other.url.removeprefix("http://")
    for attempt in (chromium.find("Away").click, lambda: bar.type(typed, replace=True, submit=True)):
        with fails_with("POLICY_BLOCKED"):
            attempt()
    with fails_with("CONFIRMATION_REQUIRED"):
        bar.type("some words", replace=True, submit=True)
    assert [path for path in other.asked if path != "/favicon.ico"] == []

    # A native browser cannot be kept from following a redirect, so what it arrives at is withheld.
    with pytest.raises(Exception, match=r"POLICY_BLOCKED.*no\.other"):
        chromium.find("Hop").click(expect="Never", timeout_ms=30_000)
    with fails_with("POLICY_BLOCKED"):
        chromium.observe()
    assert "Private" not in str(computer.windows())
