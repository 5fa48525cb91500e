"""The viewer's page, in Chromium."""

import base64
import shutil
import stat
import sys

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from computer_use import Computer, read_trace, verify_trace, view_trace
from tests.checks import fails_with
from tests.conformance.widgets import button, counter
from tests.fixtures.scripted import ScriptedApp
from tests.real_apps import CHROMIUM_FLAGS

NAME = "Fake Target App"
HOSTILE = {
    "</script><script>window.broken=1</script>": None,
    "<img src=x onerror=window.broken=1>": None,
    "<!--<script> $data ${style} {{ 7*7 }}": None,
    "one\u2028two\u202eowt\nthree": r"one\u{2028}two\u{202e}owt\nthree",
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses the system's Chromium")


@pytest.fixture(scope="module")
def browser(desktop):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)


@pytest.fixture
def show(browser):
    """Opens a trace. The page must ask for nothing but itself, and report no error."""
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda asked: asked.url.endswith(".html") or problems.append(asked.url))

    def show(trace):
        page.goto(view_trace(trace).as_uri())
        return page

    yield show
    page.close()
    assert problems == []


def test_steps_can_be_walked_filtered_and_read(fake, show):
    app = fake.app(NAME)
    app.observe()
    app.find("Primary").click()
    app.find("Main Input").type("hello")
    with fails_with("POLICY_BLOCKED"):
        fake.app("Terminal").key("Enter")
    app.find("Primary").click()
    page = show(fake.trace_path)
    heading, facts, pane = (page.locator(f"#{name}") for name in ("heading", "facts", "pane"))
    expect(heading).to_contain_text('click button "Primary"')
    for fact in (NAME, "allowed", "ax-semantic", "the app changed", " ms"):
        expect(facts).to_contain_text(fact)
    page.keyboard.press("End")
    expect(pane.locator(".added")).to_contain_text(['"Count: 2"'])
    expect(pane.locator(".removed")).to_contain_text(['"Count: 1"'])
    page.get_by_role("tab", name="Outline before").click()
    expect(pane).to_contain_text('textbox "Main Input" = "hello"')
    expect(pane.locator(".target")).to_contain_text('button "Primary"')
    expect(page.locator("#screen")).to_contain_text("Count: 1")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#screen")).to_contain_text("Count: 2")
    page.keyboard.press("/")
    page.keyboard.type("terminal")
    expect(page.locator("#steps li:visible")).to_have_count(1)
    expect(heading).to_contain_text("POLICY_BLOCKED")
    expect(facts).to_contain_text("blocked.self.terminal")
    page.locator("#timeline .bar").nth(2).click(force=True)
    expect(heading).to_contain_text('type "hello"')


def test_hostile_labels_stay_text(fake, show):
    widgets = [button(text, counts="count") for text in HOSTILE]
    fixture = ScriptedApp(fake, {"title": next(iter(HOSTILE)), "widgets": [*widgets, *counter()]})
    for text in HOSTILE:
        fake.app(pid=fixture.pid).find(text).click(description=text)
    page = show(fake.trace_path)
    page.get_by_role("tab", name="Outline after").click()
    for text, spelled in HOSTILE.items():
        for part in ("#heading", "#facts", "#pane", "#steps"):
            assert (spelled or text) in page.locator(part).text_content()
        page.keyboard.press("j")
    assert page.evaluate("[window.broken, document.images.length, document.scripts.length]") == [None, 0, 2]


def test_screenshots_are_shown_with_the_pointer_and_are_verified(show):
    with Computer(fake=True, screenshots=True) as computer:
        computer.app(NAME).find("Primary").click()
    (step,), path = read_trace(), computer.trace_path
    page = show(path)
    image, pointer = (page.locator(f"#screen {part}").bounding_box() for part in ("image", ".halo"))
    area = step.screenshots["before"].area
    across = (pointer["x"] + pointer["width"] / 2 - image["x"]) / image["width"] * area.width
    down = (pointer["y"] + pointer["height"] / 2 - image["y"]) / image["height"] * area.height
    assert step.element.bounds.holds(area.x + round(across), area.y + round(down))
    file = path.with_suffix("") / f"{step.screenshots['after'].id}.png"
    page.keyboard.press("ArrowRight")
    assert (
        page.locator("#screen image")
        .get_attribute("href")
        .endswith(base64.b64encode(file.read_bytes()).decode())
    )
    assert verify_trace().screenshots == 2
    file.write_bytes(file.read_bytes() + b"!")
    with fails_with("TRACE_CORRUPT", delivered=None):
        verify_trace()
    file.unlink()
    assert verify_trace().missing_screenshots == 1


def test_an_altered_trace_is_shown_under_a_warning(fake, show):
    fake.app(NAME).find("Primary").click()
    fake.trace_path.write_bytes(b"".join(fake.trace_path.read_bytes().splitlines(keepends=True)[:4]))
    page = show(fake.trace_path)
    expect(page.locator("#integrity")).to_contain_text("Altered: line 5 was removed")
    expect(page.locator("#heading")).to_contain_text("The outcome is unknown")


def test_the_page_is_private_and_replaces_nothing_but_a_page(fake, tmp_path):
    fake.app(NAME).observe()
    assert stat.S_IMODE(view_trace(out=tmp_path / "new/page.html").stat().st_mode) == 0o600
    with fails_with("INVALID_ACTION_INPUT", delivered=None):
        view_trace(out=fake.trace_path)


def test_a_thousand_steps_stay_under_five_megabytes(fake, show):
    app = fake.app(NAME)
    for number in range(1000):
        app.find("Main Input").type(f"{number}", replace=True)
    assert max(path.stat().st_size for path in (fake.trace_path, view_trace())) < 5_000_000
    page = show(fake.trace_path)
    page.keyboard.press("End")
    expect(page.locator("#pane .changed")).to_contain_text(['= "999"'])


@pytest.mark.long
def test_a_thousand_steps_in_a_real_app_stay_under_five_megabytes(computer):
    app = computer.open("Mousepad")
    try:
        for number in range(1000):
            app.find(role="textbox").type(f"line {number}", replace=True)
    finally:
        psutil.Process(app._fields["pid"]).kill()
    assert computer.trace_path.stat().st_size < 5_000_000
