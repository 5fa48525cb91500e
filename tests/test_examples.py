"""The programs in examples/, and every example in the README, the docs and the skill."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from tests.agents.aiming import FINISHED
from tests.agents.conftest import ends_new_apps, server  # noqa: F401 (fixtures)
from tests.agents.servers import pick
from tests.browser.conftest import no_browser, offline, site  # noqa: F401 (fixtures)
from tests.checks import eventually
from tests.command import PROGRAM
from tests.linux.conftest import start  # noqa: F401 (a fixture)
from tests.manual import ROOT, examples

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux apps or bash")

#: By words in the example, or by its page.
NOT_RUN_HERE = {
    "SKILL.md": "test_skill.py runs its commands in turn, on Mousepad",
    "pip install .": "scripts/check-release installs the project",
    "scripts/": "those scripts build the project and run these tests",
    "pytest ": "it would run tests from within a test",
    "claude mcp add": "it needs the hosts themselves",
    "gsettings set": "it changes a setting of the user's desktop",
}
UNCLAIMED = [it for it in examples() if not any(key in it.code or key == it.page for key in NOT_RUN_HERE)]


def take(languages, *words):
    """The examples that have one of these words, of those that no test above it took."""
    taken = [
        it
        for it in UNCLAIMED
        if it.language in languages.split() and (not words or any(word in it.code for word in words))
    ]
    assert taken, words
    UNCLAIMED[:] = [it for it in UNCLAIMED if it not in taken]
    return taken


def each(languages, *words):
    return pytest.mark.parametrize("example", take(languages, *words), ids=str)


@pytest.fixture
def run(cli):
    """Runs an example, with some of its words replaced. `cli` ends the daemon afterwards."""

    def run(example, replaced=(), before=""):
        code = before + example.code
        for old, new in dict(replaced).items():
            code = code.replace(old, new)
        assert "example.com" not in code
        program = ["bash", "-e"] if example.language == "sh" else [sys.executable]
        environ = os.environ | {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run([*program, "-c", code], env=environ, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@linux_only
@each("sh", "open Mousepad")
@pytest.mark.usefixtures("ends_new_apps")
def test_the_first_commands(run, example):
    assert "鸭子 🦆" in run(example).rpartition("textbox")[2]
    assert "鸭子 🦆" in Path("trace.html").read_text("utf-8")


@linux_only
@each("sh", "--app Paint")
def test_drawn_text(run, example, start):
    pid = start("wish", ROOT / "tests/fixtures/canvas.tcl", "log")
    run(example, {"--app Paint": f"--pid {pid} --timeout-ms 30000"})
    eventually(lambda: Path("log").read_text() == "Launch rocket\n")


@linux_only
@each("sh python", "example.com/order")
@pytest.mark.usefixtures("no_browser")
def test_the_browser(run, example, site):
    url = site.page("<form action=/sent><input name=name aria-label=Name><button>Order</button></form>")
    before = "from computer_use import Computer\ncomputer = Computer()\n" * (example.language == "python")
    run(example, {"https://example.com/order": url}, before)
    eventually(lambda: site.received == [{"name": "Ada"}])


@linux_only
@each("sh python", "agent start", "run_vision")
def test_the_vision_loop(run, example, server, start):
    start("mousepad", "--disable-server")
    server.script = [FINISHED]
    assert "All done" in run(example)


(TASK,) = take("yaml", "goal:")


@linux_only
@each("sh python", "agent route", "run_router")
@pytest.mark.usefixtures("no_browser")
def test_the_router(run, example, server, site):
    site.page("<form action=/found><input name=q aria-label=Query><button>Search</button></form>")
    site.page("<h1>Results for rubber duck</h1>", "/found")
    Path("task.yaml").write_text(TASK.code.replace("https://example.com", site.url))
    server.script = [pick("Query"), pick('button "Search"')]
    run(example)
    assert site.received == [{"q": "rubber duck"}]


@linux_only
@each("python py", "def test_")
def test_the_pytest_plugin(pytester, example):
    pytester.makepyfile(example.code)
    pytester.runpytest_subprocess("-p", "computer_use.pytest_plugin").assert_outcomes(passed=1)


@linux_only
@each("sh", "computer-use ")
def test_commands_that_need_nothing_more(run, example):
    run(example)


@each("python")
def test_programs_that_need_nothing_more(run, example):
    run(example)


@each("yaml", "appId:", "rules:", "disable:")
def test_settings_load(fake, config_folder, example):
    path = config_folder / ("apps.yaml" if "appId:" in example.code else "policy.yaml")
    for text, status in ((example.code, "passed"), (example.code + "misspelt: key\n", "failed")):
        path.write_text(text, "utf-8")
        assert [check.status for check in fake.doctor().checks if check.name == "config"] == [status]


@linux_only
@each("yaml", "success:")
def test_cases_pass(computer, example):
    Path("cases.yaml").write_text(example.code, "utf-8")
    report = computer.run_cases(cases="cases.yaml")
    assert report, report.failure()


@each("yaml")
def test_batches_run(cli, example):
    steps = cli.data("batch", "-", "--fake", "--app", "Fake Target App", input=example.code.encode())["steps"]
    assert len(steps) == len(yaml.safe_load(example.code))


@each("json toml")
def test_what_is_for_other_programs_parses(example):
    if example.language == "toml":
        assert tomllib.loads(example.code)
    else:
        assert all(map(json.loads, example.code.splitlines()))


def test_only_diagrams_and_output_are_left():
    assert [str(it) for it in UNCLAIMED if it.language not in ("text", "console")] == []


def demo(*command):
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
    assert '"ruleId":"blocked.self.terminal"' in Path(
        output.rpartition("The trace is in ")[2].strip()
    ).read_text("utf-8")
    return output


@linux_only
def test_the_demo_on_real_apps():
    output = demo(PROGRAM, "sandbox", "--", sys.executable, ROOT / "examples" / "real_apps.py")
    assert "8 × 9 = 72" in output
    assert "saved 'héllo 鸭子 🦆', 18 bytes" in output


def test_the_demo_on_the_fake_desktop():
    assert '"Count: 1"' in demo(sys.executable, ROOT / "examples" / "fake_desktop.py")
