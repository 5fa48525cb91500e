"""A form is filled in, and the server says what it received."""

import asyncio

import psutil
import pytest

from computer_use import Computer
from tests.browser.conftest import quit_browser
from tests.checks import eventually

FORM = """<form method=post action=/order>
<label>Name <input name=name></label> <label>E-mail <input name=mail type=email></label>
<label for=p>Password</label><input id=p name=password type=password>
<label>Size <select name=size><option>Small<option>Large</select></label>
<label><input type=checkbox name=gift style="display: none"> Gift</label>
<label>Day <input type=date name=day></label>
<textarea name=note aria-label=Note></textarea> <button>Order</button></form>"""


def test_from_the_command_line(no_browser, cli, site, monkeypatch):
    monkeypatch.setenv("COMPUTER_USE_SECRET_PIN", "s3cret pin")
    opened = cli.data("open", "--url", site.page(FORM))
    assert (opened["result"]["adapter"], opened["target"]["appId"]) == ("browser", "browser")
    cli.data("type", "--app", "browser", "--keyword", "Name", "--text", "Zoë 世界")
    cli.data("type", "--app", "browser", "--keyword", "Password", "--secret", "PIN")

    cli.data("daemon", "stop")
    seen = cli.data("observe", "--app", "browser")
    assert "s3cret" not in str(seen)
    order = next(element for element in seen["observation"]["elements"] if element.get("name") == "Order")
    cli.data("select", "--app", "browser", "--keyword", "Size", "--option", "Large")
    clicked = cli.data("click", "--ref", order["id"])

    assert site.received == [{"name": "Zoë 世界", "password": "s3cret pin", "size": "Large"}]
    assert "Thanks" in [element.get("name") for element in clicked["result"]["changes"]["added"]]
    assert clicked["result"]["adapter"] == "browser"
    browser = psutil.Process(opened["target"]["pid"])
    for process in [browser, *browser.children(recursive=True)]:
        assert [link for link in process.net_connections() if link.status == "LISTEN"] == []
    assert cli.data("tabs", "quit")["tabs"] == []
    eventually(lambda: not browser.is_running())


def test_from_python(computer, show, site):
    page = show(FORM)
    assert page.find("Name").type("Ada").effect == "confirmed"
    page.find("Name").type(" Byron")
    page.find("E-mail").type("wrong")
    page.find("E-mail").type("ada@", replace=True)
    page.find("E-mail").type("example.com")
    page.find("Password").type("hunter2 hunter2")
    assert page.find("Size").select("Large").effect == "confirmed"
    assert page.find("Gift").check().effect == "confirmed"
    assert page.find("Day").type("2030-02-01").effect == "confirmed"
    page.find("Note").type("one\ntwo")
    page.find("Note").type("\tthree 🙂")
    assert "hunter2" not in page.observe(offscreen=True).text()
    page.find("Name").key("enter")

    typed = {"name": "Ada Byron", "mail": "ada@example.com", "password": "hunter2 hunter2"}
    chosen = {"size": "Large", "gift": "on", "day": "2030-02-01", "note": "one\r\ntwo\tthree 🙂"}
    assert site.received == [typed | chosen]
    assert "hunter2" not in computer.trace_path.read_text()


def test_a_batch_is_replayed(computer, site):
    steps = [{"open": {"url": site.page(FORM)}}, "type Ada into Name", "click button named Order"]
    computer.app().batch([*steps, {"navigate": "back"}, {"tabs": "close"}])
    with Computer() as again:
        again.replay(computer.trace_path)
    assert [values["name"] for values in site.received] == ["Ada", "Ada"]


@pytest.mark.usefixtures("no_browser")
def test_with_no_display_and_from_asyncio(monkeypatch, site):
    monkeypatch.delenv("DISPLAY", raising=False)

    async def order():
        with Computer() as computer:
            page = computer.open(url=site.page(FORM))
            await asyncio.to_thread(page.find("Name").type, "Ada", submit=True)
            assert page.screenshot().png.startswith(b"\x89PNG")

    try:
        asyncio.run(order())
    finally:
        quit_browser()
        monkeypatch.undo()
    assert site.received == [{"name": "Ada", "size": "Small"}]
