"""Firefox and Thunderbird, judged by what a server receives and what is saved in the profile."""

import email
import email.policy
import mailbox

import pytest

from tests import mozilla
from tests.browser.site import Site
from tests.checks import eventually, fails_with, names

pytestmark = pytest.mark.long

PATIENCE = {"timeout_ms": 60_000}
WORDS = "Zoë 🦆 鸭子"
FORM = """<form method=post action=/sent>
<label>Name <input name=name></label> <label>Secret <input type=password value=hunter2></label>
<label>Country <select name=country>{}<optgroup label=Far><option>Brazil</select></label>
<label><input type=checkbox name=gift> Gift</label> <label>Notes <textarea name=notes></textarea></label>
<select aria-label=Unchosen><option disabled>None</select><select aria-label=Empty></select>
<button>Send</button></form>"""
#: The middle of the box around its words is on the link, which is tall.
WRAPPED = (
    "<p style=width:300px><a href=# onclick=tell('link') style='display:inline-block;width:200px;height:80px;"
    "vertical-align:top'>Tall</a> here and<br>there</p>"
)
MESSAGE = "From - \nSubject: Invoice {0}.\nDate: 1 Jan 2026 {1:02}:{2:02} +0000\n\nCode {0}\n\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name, value in mozilla.environment(tmp_path / "home").items():
        monkeypatch.setenv(name, value)
    return tmp_path / "home"


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def firefox(home, site, open_app):
    """Opens a page with this HTML."""
    mozilla.write_profile(home / ".mozilla/firefox", mozilla.FIREFOX)

    def show(body, path="/"):
        app = open_app("Firefox", url=site.page(f"<h1>Ready</h1>{body}", path), **PATIENCE)
        app.find("Ready", role="heading").wait(**PATIENCE)
        return app

    return show


@pytest.fixture
def folders(home):
    folders = mozilla.write_profile(home / ".thunderbird", mozilla.THUNDERBIRD) / "Mail/Local Folders"
    folders.mkdir(parents=True)
    (folders / "Bills").write_text("".join(MESSAGE.format(n, *divmod(n, 60)) for n in range(80)))
    (folders / "Drafts").touch()
    return folders


@pytest.fixture
def thunderbird(folders, open_app):
    app = open_app("Thunderbird", **PATIENCE)
    app.find("Local Folders", role="treeitem").wait(**PATIENCE)
    return app


def test_a_form_is_filled_in_and_sent(firefox, site):
    app = firefox(FORM.format("".join(f"<option>Land {n}" for n in range(80))))
    assert app.find("Name").type(WORDS).effect == "confirmed"
    assert app.find("Name").type("!").effect == "confirmed"
    assert app.find("Country").select("Brazil").effect == "confirmed"
    app.find("Gift").check()
    assert app.find("Notes").type(f"{WORDS}\na\tb").effect == "confirmed"
    assert "hunter2" not in app.observe(offscreen=True).text()
    app.find("Send").click()
    sent = {"name": f"{WORDS}!", "country": "Brazil", "gift": "on", "notes": f"{WORDS}\r\na\tb"}
    assert eventually(lambda: site.received) == [sent]


def test_prose_a_prompt_and_the_address_bar(firefox, site):
    ask = "<button onclick=\"tell(prompt('Who?'))\">Ask</button>"
    app = firefox(f"Loose words<p>🦆 Read <a href=/x>this</a> first.</p>{WRAPPED}{ask}", "/longer")
    assert "Loose words\n🦆 Read this first." in app.text()
    app.find("here and", contains=True).click()
    app.find("Ask").click(expect="Who?", **PATIENCE)
    with fails_with("ELEMENT_OBSCURED"):
        app.find("this").click()
    app.find("Who?").type("Ada", submit=True)
    eventually(lambda: site.told == ["Ada"])

    # Firefox completes an address to one that has been typed before.
    for path in ("/longest/page", "/long"):
        app.find(role="combobox").type(site.url + path, replace=True, submit=True)
        eventually(lambda path=path: path in site.asked)


def test_developer_tools_and_blocked_frames_are_withheld(firefox, site, config_folder):
    inner = site.page("<body role=application><button>Private</button>", "/inner")
    app = firefox(f"<iframe src={inner}></iframe>")
    app.find("Private").wait(**PATIENCE)
    (config_folder / "policy.yaml").write_text("rules: [{id: inner, effect: block, url: '*inner*'}]")
    assert "Private" not in names(app.observe(offscreen=True).elements)

    app.menu("Tools > Browser Tools > Web Developer Tools")
    eventually(lambda: any("blocked.self.terminal" in gap.message for gap in app.observe().gaps), 60)
    assert "Console" not in names(app.observe(offscreen=True).elements)
    with fails_with("POLICY_BLOCKED"):
        app.find("Developer Tools", role="document").click()


def test_a_draft_is_written_and_saved(computer, thunderbird, folders):
    thunderbird.menu("File > New > Message")
    draft = computer.app(window_title="Write:")
    eventually(lambda: any(window.title.startswith("Write:") for window in computer.windows()), 60)
    draft.find("To", role="textbox").type("ada@example.test", submit=True, **PATIENCE)
    draft.find("Subject").type(WORDS)
    draft.find("Message body").type("Wrong")
    draft.find("Message body").type(f"{WORDS}\nBye", replace=True)
    draft.menu("File > Save As > Draft")
    eventually(lambda: b"</html>" in (folders / "Drafts").read_bytes(), 60)
    (saved,) = mailbox.mbox(folders / "Drafts")
    saved = email.message_from_bytes(saved.as_bytes(), policy=email.policy.default)
    assert (saved["To"], saved["Subject"]) == ("ada@example.test", WORDS)
    body = saved.get_content()
    assert (WORDS in body, "Bye" in body, "Wrong" in body) == (True, True, False)


def test_a_message_is_found_beyond_the_rows_that_exist(thunderbird):
    thunderbird.find("Local Folders", role="treeitem").click(count=2)
    thunderbird.find("Bills", contains=True).click(expect="Invoice 79.", **PATIENCE)
    thunderbird.find("Invoice 20.", contains=True).click()
    eventually(lambda: "Code 20" in thunderbird.text(), 60)
    with fails_with("CONFIRMATION_REQUIRED"):
        thunderbird.key("shift+Delete")
    with fails_with("CONFIRMATION_REQUIRED"):
        thunderbird.menu("File > Empty Trash")
