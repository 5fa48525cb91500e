import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import PROGRAM

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(*command):
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
    assert '"ruleId":"blocked.self.terminal"' in Path(
        output.rpartition("The trace is in ")[2].strip()
    ).read_text("utf-8")
    return output


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is for Linux")
def test_the_demo_on_real_apps():
    output = run(PROGRAM, "sandbox", "--", sys.executable, EXAMPLES / "real_apps.py")
    assert "8 × 9 = 72" in output
    assert "saved 'héllo 鸭子 🦆', 18 bytes" in output


def test_the_demo_on_the_fake_desktop():
    assert '"Count: 1"' in run(sys.executable, EXAMPLES / "fake_desktop.py")
