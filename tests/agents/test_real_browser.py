"""The router in the browser, judged by what the site is sent."""

from tests.agents.servers import pick
from tests.browser.conftest import offline, one_browser_for_a_module, other, site  # noqa: F401 (fixtures)


def test_it_searches_and_stays_on_the_allowed_site(computer, route, server, site, other):  # noqa: F811
    hop = site.answer("/hop", status=302, Location=other.url)
    url = site.page(f"""<a href={other.url}>Elsewhere</a> <a href={hop}>Redirect</a>
        <form action=/found><input name=q aria-label=Search>
        <p style=height:3000px></p><button>Go</button></form>""")
    task = {"target": {"url": url}, "allowedOrigins": [site.url], "success": {"text": "Thanks"}}
    assert route(computer, task | {"click": ["Elsewhere"]}).checkpoint.reason == "no_authorized_actions"
    assert route(computer, task, pick("Redirect"), pick("delegate")).status == "handoff"
    assert route(computer, task | {"target": {"url": other.url}}).code == "POLICY_BLOCKED"
    task |= {"fields": {"Search": "rubber duck"}, "click": ["Go"]}
    assert route(computer, task, pick("Search"), pick("Go")).status == "done"
    assert (site.received, other.asked) == ([{"q": "rubber duck"}], [])


def test_a_page_that_is_open_on_another_site_is_not_read(computer, route, server, site, other):  # noqa: F811
    computer.open(url=other.page("<button>Thanks</button>"))
    result = route(computer, {"target": "browser", "allowedOrigins": site.url, "success": {"text": "Thanks"}})
    assert (result.code, server.asked) == ("POLICY_BLOCKED", [])


def test_with_no_list_the_best_64_for_the_goal_are_offered(computer, route, server, site):  # noqa: F811
    rows = "".join(f"<tr><td>Order {row}<td><button>Export</button>" for row in (1, 2))
    url = site.page("<button>Filler</button>" * 70 + f"<table>{rows}</table><button>Export report</button>")
    route(computer, {"target": {"url": url}, "goal": "Export the report"}, pick("delegate"))
    offered = [*server.asked[0].options.values()][3:]
    assert (len(offered), offered[0].startswith('Click button "Export report"')) == (64, True)
    assert ["Order 1" in offered[1], "Order 2" in offered[2]] == [True, True], offered[:5]
