"""All that a run on Windows would import, without what Windows lacks."""

import subprocess
import sys

import pytest

AS_ON_WINDOWS = """
import ctypes, importlib, os, pathlib, signal, socket, sys, _socket
from unittest.mock import MagicMock

import computer_use
root = pathlib.Path(computer_use.__file__).parent
modules = [".".join(path.relative_to(root.parent).with_suffix("").parts) for path in root.rglob("*.py")]
modules = [name.removesuffix(".__init__") for name in modules if not name.endswith("__main__")]

def load(names):
    for name in names:
        try:
            importlib.import_module(name)
        except AssertionError:
            yield name  # It says that it is for another system.

# Libraries have their own code for Windows, which cannot run here, so they are loaded as they are.
list(load(modules))
for name in [name for name in sys.modules if name.startswith("computer_use") and "._core" not in name]:
    del sys.modules[name]

sys.platform, ctypes.WinDLL = "win32", MagicMock()
sys.modules.update(dict.fromkeys("fcntl termios pwd grp pty tty resource syslog readline curses".split()))
sys.modules.update({name: MagicMock() for name in ("_winapi", "winreg", "msvcrt")})
for module, names in {
    os: "getuid geteuid getgid getsid setsid getpgrp killpg fork uname pipe2 O_NONBLOCK O_CLOEXEC O_NOFOLLOW",
    signal: "SIGKILL SIGHUP SIGCHLD SIGPIPE SIGALRM SIGUSR1 pthread_sigmask",
    socket: "AF_UNIX",
    _socket: "AF_UNIX",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
print(*load(modules))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="every test there imports it for real")
def test_every_module_imports_but_for_those_that_say_that_they_are_for_unix():
    done = subprocess.run([sys.executable, "-c", AS_ON_WINDOWS], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    refused = {name.removeprefix("computer_use.") for name in done.stdout.split()}
    assert refused == {"daemon.unix", "daemon.unix_listener", "sandbox.keeper", "adapters.browser.keeper"}
