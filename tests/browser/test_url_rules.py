"""`url` rules in the browser adapter. Whether a request was made is for the server to say."""

import pytest
import yaml

from computer_use import Computer
from computer_use.protocol import urls
from tests.checks import fails_with, names
from tests.pictures import WITHHELD, colors


@pytest.mark.parametrize(
    ("glob", "url", "forbidden", "allowed"),
    [
        ("*.example.com", "HTTPS://Shop.Example.COM./a", True, True),
        ("*.example.com", "https://other.test/a.example.com", False, False),
        ("https://*.example.com/*", "https://other.test/?a.example.com/", False, False),
        ("https://*.example.com/*", "https://a.example.com@other.test/", False, False),
        ("https://*.example.com/*", "https://other.test\\@a.example.com/", False, False),
        ("example.com", "https://example.com.other.test/", False, False),
        ("example.com", "https://me:pw@example.com:8443/", True, True),
        ("https://example.com:443/*", "https://example.com", True, True),
        ("https://example.com/*", "https://example.com:8443/", True, False),
        ("https://example.com/*", "http://example.com/", False, False),
        ("example.com/admin/*", "http://example.com/a/..//%61dmin/x", True, True),
        ("example.com/admin/*", "http://example.com/admin", True, False),
        ("example.com/docs/*", "http://example.com/docs/%2e%2e/admin", False, False),
        ("example.com/*.html", "http://example.com/admin?a.html", True, False),
        ("127.0.0.1:*", "http://0x7f.1:81/", True, True),
        ("bücher.test", "http://xn--bcher-kva.test/", True, True),
        ("*secret*", "http://example.com/top/secret", True, False),
        ("example.com", "blob:https://example.com/1234", True, True),
        ("file:*", "file:///etc/hosts", True, True),
        ("file:///etc/*", "file:///etc/hosts", True, True),
        ("*", "mailto:a@example.com", True, True),
    ],
)
def test_globs(glob, url, forbidden, allowed):
    assert (urls.matches(glob, url, forbids=True), urls.matches(glob, url, forbids=False)) == (
        forbidden,
        allowed,
    )


@pytest.fixture
def rules(config_folder):
    def write(*rules, **more):
        (config_folder / "policy.yaml").write_text(yaml.safe_dump({"rules": list(rules), **more}))

    return write


@pytest.fixture(params=["listed", "by default"])
def forbid_other(request, rules, site):
    if request.param == "listed":
        return lambda: rules({"id": "no.other", "effect": "block", "url": "OTHER.test"})
    return lambda: rules({"id": "ours", "effect": "allow", "url": f"{site.url}/*"}, default="block")


def test_no_route_reaches_a_blocked_address(computer, show, site, other, forbid_other):
    forbid_other()
    hop = site.answer("/hop", status=302, Location=site.answer("/on", status=307, Location=other.url))
    page = show(f"""<a href={other.url}>Link</a> <a href={hop}>Redirect</a>
        <a href={hop} target=_blank>Tab</a>
        <button onclick="location='{other.url}'">Script</button>
        <button onclick="window.open('{other.url}')">Popup</button>
        <form method=post action={other.url}><input aria-label=Field><button>Post</button></form>
        <iframe src={other.url}/frame></iframe><img src={other.url}/picture>""")
    tabs = len(page.tabs.list())
    for attempt in (
        lambda: computer.open(url=other.url),
        lambda: page.navigate(other.url),
        lambda: page.find("Link").click(),
        lambda: page.find("Link").key("enter"),
    ):
        with fails_with("POLICY_BLOCKED"):
            attempt()
    for attempt in (
        lambda: computer.open(url=hop),
        lambda: page.navigate(hop),
        *(page.find(name).click for name in ("Redirect", "Tab", "Script", "Popup", "Post")),
        lambda: page.find("Field").type("a", submit=True),
    ):
        with fails_with("POLICY_BLOCKED", delivered="yes"):
            attempt()
    assert other.asked == []
    assert len(page.tabs.list()) == tabs
    assert "Link" in names(page.observe().elements)


def test_what_was_loaded_before_the_rule_is_withheld(computer, show, site, other, forbid_other):
    secret = other.page("<body style=background:#f00><button>Private</button>", title="Private")
    blocked, page = computer.open(url=secret), show(f"<h1>Public</h1><iframe src={secret}></iframe>")
    [button] = page.find("Private", role="button").wait()
    forbid_other()

    seen = page.observe(offscreen=True)
    assert ("Public" in seen.text(), "Private" in seen.text() + page.text()) == (True, False)
    assert "POLICY_BLOCKED" in [gap.code for gap in seen.gaps]
    shades = colors(page.screenshot())
    assert (WITHHELD in shades, (255, 0, 0) in shades) == (True, False)
    with fails_with("POLICY_BLOCKED"):
        page.click(x=button.bounds.x + 5, y=button.bounds.y + 5)
    for attempt in (blocked.observe, blocked.screenshot, lambda: blocked.navigate("reload")):
        with fails_with("POLICY_BLOCKED"):
            attempt()
    assert "Private" not in str(page.tabs.list() + computer.windows())
    assert blocked.navigate(site.url).effect == "confirmed"


def test_an_address_that_needs_approval(show, site, other, rules):
    rules({"id": "ask", "effect": "confirm", "url": "other.test"})
    page = show(f"<a href={site.answer('/hop', status=302, Location=other.url)}>Away</a>")
    with fails_with("CONFIRMATION_REQUIRED", delivered="yes"):
        page.find("Away").click()
    assert other.asked == []
    with Computer(approve=lambda _: True) as approved:
        assert "Thanks" in names(approved.open(url=other.url).observe().elements)


def test_only_the_web_is_opened(computer, show, site, tmp_path, rules):
    (local := tmp_path / "local.html").write_text("<h1>Local</h1>")
    odd = [
        local.as_uri(),
        " JavaScript:tell('ran')",
        "data:text/html,x",
        "chrome://version",
        f"view-source:{site.url}",
    ]
    links = "".join(f'<a href="{url}">Link {number}</a> ' for number, url in enumerate(odd))
    page = show(f"{links}<a href='javascript:void(0)' onclick=this.remove()>Harmless</a>")
    for number, url in enumerate(odd):
        for attempt in (
            page.find(f"Link {number}").click,
            lambda url=url: page.navigate(url),
            lambda url=url: computer.open(url=url),
        ):
            with fails_with("POLICY_BLOCKED") as caught:
                attempt()
            assert caught.value.details["ruleId"] == "blocked.url.scheme"
    assert (page.find("Harmless").click().effect, site.told) == ("changed", [])
    rules(disable=[{"rule": "blocked.url.scheme"}])
    assert "Local" in names(page.navigate(local.as_uri()).changes.added)
    with fails_with("UNSUPPORTED"):
        page.navigate("javascript:tell('ran')")
