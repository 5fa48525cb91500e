"""Tabs, dialogs and the other things that a page can bring up."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from computer_use import Computer
from computer_use.adapters.browser.programs import installed_browser
from tests.browser.site import Site, keep_offline
from tests.checks import eventually, fails_with, named, names
from tests.real_apps import CHROMIUM_FLAGS


def test_navigating(show, site):
    page = show("<button>First</button>")
    first = named(page.observe().elements, "First")
    assert "Second" in names(page.navigate(site.page("<h1>Second</h1>", "/2")).changes.added)
    with fails_with("STALE_REF"):
        page.ref(first.id).click()
    with fails_with("ACTION_FAILED"):
        page.navigate("forward")
    for go, path in (("back", "/"), ("forward", "/2"), ("reload", "/2")):
        assert page.navigate(go).effect == "confirmed"
        assert page.tabs.list()[0].url == site.url + path
    assert site.asked.count("/2") >= 2
    with Site() as gone:
        pass
    with fails_with("ACTION_FAILED", delivered="yes") as caught:
        page.navigate(gone.url)
    assert "ERR_CONNECTION_REFUSED" in caught.value.message
    assert page.observe().elements[0].role == "document"


@pytest.mark.parametrize(
    "opener", ["<a href=/new target=_blank>", "<a href=# onclick=\"open('/new','','popup')\">"]
)
def test_a_new_tab_is_reported(computer, show, site, opener):
    site.page("<button onclick=self.close()>Done</button>", "/new", title="New & improved")
    page, browser = show(f"{opener}More</a>"), computer.app("browser")
    first = page.observe().target.window_id
    [tab] = page.find("More").click().changes.opened_windows
    assert (tab.title, tab.url) == ("New & improved", f"{site.url}/new")
    assert browser.observe().target.window_id == tab.id
    assert browser.tabs.switch(first)[0].id == browser.observe().target.window_id == first
    computer.app(window=tab.id).find("Done").click()
    eventually(lambda: tab.id not in [window.id for window in computer.windows("browser")])


@pytest.mark.usefixtures("no_browser")
def test_a_page_opens_straight_after_the_last_tab_was_closed(show):
    for number in range(3):
        page = show(f"<h1>Round {number}</h1>")
        assert page.find(f"Round {number}", role="heading").all()
        page.tabs.close()


def test_dialogs_wait_for_an_answer(show, site):
    page = show("""<button onclick="tell(confirm('Sure?'))">Ask</button>
        <button onclick="tell(prompt('Name?', 'a')); alert('Thanks')">Name</button>""")
    assert {"Sure?", "OK", "Cancel"} <= set(names(page.find("Ask").click().changes.added))
    with fails_with("ELEMENT_OBSCURED"):
        page.find("Name").click()
    with Computer() as later:
        assert site.told == []
        later.app("browser").find("Cancel").click()
    eventually(lambda: site.told == ["false"])
    page.find("Name").click()
    page.find(role="textbox").type("bc")
    assert "Thanks" in names(page.find("OK").click().changes.added)
    page.key("enter")
    eventually(lambda: site.told == ["false", "abc"])
    assert len(page.observe().windows) == 1


def test_a_dialog_as_the_page_loads_and_as_it_is_left(show, site):
    page = show("<script>alert('Hello'); onbeforeunload = event => event.preventDefault()</script><input>")
    assert "Hello" in names(page.observe().elements)
    page.find("OK").click()
    page.find(role="textbox").type("draft")
    assert page.navigate(site.url + "/away").effect == "changed"
    page.find("Cancel").click()
    assert (page.find(role="textbox").text(), "/away" in site.asked) == ("draft", False)
    page.navigate(site.url + "/away")
    page.find("Leave").click()
    assert "Thanks" in names(page.observe().elements)


def test_downloads_and_file_choosers_are_reported(show, site):
    site.answer("/report", "a,b", Content_Disposition='attachment; filename="../report.csv"')
    page = show("<a href=/report>Report</a><label>Photo <input type=file></label>")
    notices = page.find("Report").click().notices
    while "downloaded to" not in notices[-1].message:
        notices += page.key("shift").notices or []
    assert Path(notices[-1].message.partition("downloaded to ")[2]).read_text() == "a,b"
    assert [notice.code for notice in page.find("Photo").click().notices] == ["FILE_CHOOSER"]


@pytest.mark.usefixtures("no_browser")
def test_attaching_leaves_the_browser_running(computer, site, tmp_path):
    url, profile = site.page("<button onclick=tell('pressed')>Press</button>"), tmp_path / "profile"
    flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={profile}", *CHROMIUM_FLAGS]
    own = subprocess.Popen([installed_browser({}), *flags, url], stderr=subprocess.DEVNULL)
    try:
        eventually(lambda: "/" in site.asked, seconds=60)
        port = eventually(lambda: (profile / "DevToolsActivePort").read_text().split())[0]
        page = computer.open(cdp=f"http://127.0.0.1:{port}")
        assert page.find("Press").click().adapter == "browser"
        eventually(lambda: site.told == ["pressed"])
        assert page.tabs.quit() == []
        assert "Press" in names(computer.open(cdp=f"http://127.0.0.1:{port}").observe().elements)
        page.tabs.quit()
    finally:
        own.terminate()
        own.wait()
    with fails_with("TARGET_NOT_FOUND"):
        computer.open(cdp=f"http://127.0.0.1:{port}")


@pytest.mark.usefixtures("no_browser")
def test_without_the_extra(computer, site, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    with fails_with("UNSUPPORTED") as caught:
        computer.open(url=site.url)
    assert "pip install 'playwright>=" in caught.value.message


@pytest.mark.usefixtures("no_browser")
def test_the_registry_gives_the_fallback(computer, site, monkeypatch, config_folder):
    keep_offline(config_folder, fallback="native")
    monkeypatch.setitem(sys.modules, "playwright", None)
    page = computer.open(url=site.page("<h1>Native</h1>"), timeout_ms=90_000)
    result = computer.last_trace()[-1]["result"]
    target = page.observe().target
    psutil.Process(target.pid).kill()
    assert (result["adapter"], result["passedOver"][0]["adapter"], target.app) == (
        "native",
        "browser",
        "Chromium",
    )
    assert "/" in site.asked


@pytest.mark.usefixtures("no_browser")
def test_the_browser_does_not_call_home(computer, site, other, config_folder):
    """`other` is its proxy, so it sees each request that would have left the machine."""
    keep_offline(config_folder, quirks={"arguments": f"--proxy-server=127.0.0.1:{other.port}"}, bare=True)
    page = computer.open(url=site.page("<form><input name=email><input type=password aria-label=P></form>"))
    page.find("P").type("a password", submit=True)
    page.navigate("http://far.test/proxied")
    assert set(other.hosts) == {"far.test"}
