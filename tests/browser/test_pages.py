"""Frames, shadow roots, and what lies over an element."""

import os

import pytest
from playwright.sync_api import sync_playwright

from computer_use.adapters.browser.client import BrowserAdapter
from computer_use.adapters.browser.keeper import MAX_REQUEST
from computer_use.adapters.browser.programs import installed_browser
from tests.checks import eventually, fails_with, named, names
from tests.pictures import colors
from tests.real_apps import CHROMIUM_FLAGS

CONTROLS = """<input aria-label='{0} field' oninput='tell(this.value)'>
    <button onclick=tell('{0}')>{0} button</button>"""


def test_frames_of_the_same_site_and_of_another(show, site, other):
    inner = site.page(CONTROLS.format("inner"), "/inner")
    far = other.page(f"{CONTROLS.format('far')}<iframe src={inner} height=60></iframe>", "/far")
    near = site.page(CONTROLS.format("near"), "/near")
    page = show(
        f"<h1>Top</h1><iframe src={near}></iframe><p style=height:2000px><iframe src={far} width=500>"
    )
    page.find("near button").wait()
    for place, server in (("near", site), ("far", other), ("inner", site)):
        assert page.find(f"{place} field").type("x", timeout_ms=10_000).effect == "confirmed"
        page.find(f"{place} button").click(timeout_ms=100)
        eventually(lambda place=place, server=server: server.told[-2:] == ["x", place])


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_shadow_roots(show, site, mode):
    inside = CONTROLS.format("shadow") + "<button onclick=tell('slot')><slot></slot></button>"
    page = show(f"<x-box><template shadowrootmode={mode}>{inside}</template>Slotted</x-box>")
    assert page.find("shadow field").type("y").effect == "confirmed"
    page.find("shadow button").click(timeout_ms=100)
    page.find("Slotted").click(timeout_ms=100)
    eventually(lambda: sorted(site.told) == ["shadow", "slot", "y"])


def test_a_covered_element_is_not_clicked(show, site):
    cover = "<div style='position:fixed;inset:0' onclick=tell('cover')>Cookies</div>"
    page = show(f"<p style=height:50px></p><button onclick=tell('buy')>Go on</button>{cover}")
    with fails_with("ELEMENT_OBSCURED"):
        page.find("Go on").click()
    assert site.told == []


def test_nor_one_that_is_covered_as_the_pointer_arrives(show, site):
    cover = "<div id=ad hidden style='position:fixed;inset:0' onclick=tell('ad')></div>"
    page = show(f"<button onmouseover='ad.hidden=false' onclick=tell('go')>Go on</button>{cover}")
    with fails_with("ELEMENT_OBSCURED"):
        page.find("Go on").click()
    assert site.told == []


def test_a_link_over_two_lines_and_a_plain_div(show, site):
    link = "<a href=# onclick=tell('link')>aa bb</a>"
    page = show(
        f"<p style='width:20ch;font:16px monospace'>{'x' * 17} {link} {'y' * 15}</p>"
        "<div onclick=tell('div')>Plain</div>"
    )
    page.find("aa bb").click(timeout_ms=100)
    page.find("Plain").click(timeout_ms=100)
    eventually(lambda: site.told == ["link", "div"])


def test_hover_drag_and_a_pixel_of_a_screenshot(show, site):
    page = show("""<style>nav a {display: none} nav:hover a {display: block}</style>
        <div draggable=true>Card</div>
        <div ondragover=event.preventDefault() ondrop=tell('dropped') style=margin:60px>Done</div>
        <button style='background:#f00;border:0' onclick=tell('red')>Red</button>
        <nav>Menu<a href=#>Item</a></nav>""")
    assert "Item" in names(page.find("Menu").hover().changes.added)
    page.find("Card").drag(to_keyword="Done", timeout_ms=100)
    red, picture = named(page.observe().elements, "Red").bounds, page.screenshot(max_size=600)
    assert (255, 0, 0) in colors(picture, red)
    x, y = (round((edge + 10) * picture.scale) for edge in (red.x, red.y))
    page.click(x=x, y=y, screenshot=picture.id, timeout_ms=100)
    eventually(lambda: site.told == ["dropped", "red"])


def test_a_drop_down_can_be_opened_and_clicked_in(show, site):
    page = show("<select aria-label=Size onchange=tell(this.value)><option>Small<option>Large</select>")
    assert "Large" in names(page.find("Size").click().changes.added)
    page.find("Large").click()
    eventually(lambda: site.told == ["Large"])
    assert "Small" not in names(page.observe().elements)


def test_a_fixed_element_shows_although_what_holds_it_is_far_down(show):
    page = show(
        "<p style=height:3000px></p><footer>End<div><input aria-label=Chat style=position:fixed;top:0>"
    )
    seen = names(page.observe().elements)
    assert ("Chat" in seen, "End" in seen) == (True, False)


def test_a_long_table_is_scrolled_searched_and_extracted(show, site):
    row = "<tr><td>Order {0}<td><button onclick=tell({0})>Ship</button>"
    page = show("<table><tr><th>Order<th>Action" + "".join(map(row.format, range(1, 301))))
    seen = page.observe()
    assert "Order 300" not in names(seen.elements)
    assert "OFFSCREEN" in [gap.code for gap in seen.gaps]
    assert "Order 1" in names(page.scroll("down", 3).changes.removed)
    page.find("Ship", within="Order 290").click(timeout_ms=100)
    eventually(lambda: site.told == ["290"])
    assert [record["Order"] for record in page.extract(fields=["Order"], all=True)] == [
        f"Order {number}" for number in range(1, 301)
    ]


def test_a_password_stays_hidden_when_the_page_shows_it(show):
    page = show("""<input id=p type=password value=from-the-server aria-label=Password>
        <button onclick="p.type='text'; this.textContent='Hide'">Show</button>""")
    assert "Hide" in names((changes := page.find("Show").click().changes).changed + changes.added)
    assert "from-the-server" not in page.observe(offscreen=True).text() + page.find("Password").text()


def test_a_page_cannot_change_how_it_is_read(show):
    page = show("""<button>Real</button><form><input name=childNodes><input name=matches><input name=closest>
        <input name=localName><input name=querySelector><input name=parentElement>
        <button>Inside</button></form>
        <script>JSON.stringify = () => '[]'; Element.prototype.getBoundingClientRect = null</script>""")
    assert {"Real", "Inside"} <= set(names(page.observe().elements))


def test_a_page_that_hangs_is_reported_and_can_be_closed(computer, show):
    page = show("<button onclick='setTimeout(() => { for (;;); }, 1)'>Spin</button>")
    tab = page.observe().target.window_id
    with fails_with("OUTCOME_UNKNOWN", delivered=None):
        page.find("Spin").click(timeout_ms=2000)
    assert tab not in [left.id for left in page.tabs.close()]


def test_roles_and_names_are_the_browsers_own(show, site):
    """Chromium's own tree, as Playwright gives it, is the reference."""
    page = show("""<style>.x::before {content: "Pre "}</style><h2>A <em>fine</em> day</h2>
        <label>First <input></label><label for=b>Second</label><input id=b placeholder=No>
        <input placeholder=Hint><input title=Title><input type=submit><input type=button value=Push>
        <span id=c hidden>From</span><span id=d>there</span><button aria-labelledby="c d">No</button>
        <button><img alt=Icon src=/i></button>
        <button>Shown<span hidden>No</span><i aria-hidden=true>no</i></button>
        <button class=x>fix</button><a href=/><div>Two</div><div>blocks</div></a><a href=/>Sp<b>lit</b></a>
        <button><svg width=9 height=9><title>Drawn</title></svg></button><input type=range aria-label=Level>
        <div role=switch aria-checked=true tabindex=0>Wi-Fi</div><div role="odd tab">General</div>
        <label><input type=radio> One</label><label>Pick <select><option>A</select></label>""")
    ours = [(element.role, element.name) for element in page.observe().elements]
    with sync_playwright() as playwright:
        program = installed_browser({})
        tab = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS).new_page()
        tab.goto(site.url)
        nodes = tab.context.new_cdp_session(tab).send("Accessibility.getFullAXTree")["nodes"]
    roles = {"heading", "textbox", "button", "link", "slider", "switch", "tab", "radio", "combobox"}
    theirs = [(node["role"]["value"], node.get("name", {}).get("value", "").strip()) for node in nodes]
    assert sorted(pair for pair in ours if pair[0] in roles) == sorted(
        pair for pair in theirs if pair[0] in roles
    )


def test_a_page_that_nests_without_end_has_a_gap(show):
    nest = "let at = document.body;"
    nest += "for (let n = 0; n < 1200; n++) at = at.appendChild(document.createElement('span'))"
    seen = show(f"<button>Go</button><script>{nest}; at.append('Deep')</script>").observe()
    assert "Go" in [element.name for element in seen.elements]
    assert [gap.code for gap in seen.gaps] == ["TREE_LIMIT"]


def test_a_request_past_the_limit_is_refused_and_the_browser_goes_on(show):
    page = show("<button>Go</button>")
    with fails_with("INVALID_ACTION_INPUT"):
        BrowserAdapter(os.environ).reread("a", ["x" * MAX_REQUEST])
    assert page.find("Go").all()
