"""The sandbox, judged by real processes."""

import itertools
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from computer_use.protocol.errors import ComputerUseError
from computer_use.sandbox import Sandbox, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

RUN = [sys.executable, "-c", "import sys, computer_use.sandbox as s; sys.exit(s.run(sys.argv[1:]))"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
SERVERS = {"Xvfb", "dbus-daemon", "at-spi-bus-launcher", "at-spi2-registryd", "openbox"}

# Leaves a daemon that has no environment and ignores SIGTERM, and a stopped one; then waits for a line.
LITTER = """
(env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' &) | head -n 1
stopped=$( (setsid sh -c 'echo $$; exec sleep 600' &) | head -n 1)
kill -STOP $stopped
echo $stopped
echo $XDG_RUNTIME_DIR
read line
"""


@pytest.fixture(scope="module")
def sandbox():
    outer = {"PATH": os.environ["PATH"]}
    outer |= {
        "WAYLAND_DISPLAY": "outer",
        "NO_AT_BRIDGE": "1",
        "GTK_A11Y": "none",
        "XDG_STATE_HOME": "/state",
        "HOME": "/home/outer",
    }
    with Sandbox(outer, size=(800, 600)) as started:
        yield started


def output(environ, *command):
    return subprocess.run(command, env=environ, capture_output=True, text=True, check=True).stdout


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def inside(sandbox):
    folder = sandbox.environ["XDG_RUNTIME_DIR"]
    everything = psutil.process_iter(["environ"])
    return [p for p in everything if (p.info["environ"] or {}).get("XDG_RUNTIME_DIR") == folder]


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_desktop_is_ready_on_entry(sandbox):
    root = output(sandbox.environ, "xprop", "-root")
    assert "_NET_SUPPORTING_WM_CHECK(WINDOW)" in root
    assert "_NET_DESKTOP_GEOMETRY(CARDINAL) = 800, 600" in root
    assert f'AT_SPI_BUS(STRING) = "unix:path={sandbox.environ["XDG_RUNTIME_DIR"]}/' in root
    ask = ["dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus"]
    ask += ["org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", "string:IsEnabled"]
    assert "boolean true" in output(sandbox.environ, *ask)


def test_the_outer_desktop_is_hidden_but_the_home_is_kept(sandbox):
    assert not {"WAYLAND_DISPLAY", "NO_AT_BRIDGE", "GTK_A11Y"} & set(sandbox.environ)
    assert sandbox.environ["HOME"] == "/home/outer"
    assert sandbox.environ["XDG_STATE_HOME"] == "/state"
    assert output(sandbox.environ, "locale", "charmap") == "UTF-8\n"


def test_the_desktop_is_private(sandbox):
    assert stat.S_IMODE(Path(sandbox.environ["XDG_RUNTIME_DIR"]).stat().st_mode) == 0o700
    assert not [c for process in inside(sandbox) for c in process.net_connections("inet")]
    with pytest.raises(subprocess.CalledProcessError):
        output(sandbox.environ | {"XAUTHORITY": os.devnull}, "xprop", "-root")


def test_nothing_is_written_to_the_home(tmp_path):
    (home := tmp_path / "empty").mkdir()
    with Sandbox({"PATH": os.environ["PATH"], "HOME": str(home)}):
        pass
    assert not list(home.iterdir())


def test_a_display_that_is_served_from_another_network_namespace_keeps_its_socket(sandbox):
    sockets = (Path(f"/tmp/.X11-unix/X{number}") for number in itertools.count())
    path = next(path for path in sockets if not path.exists())
    # From here, such a server has a socket file and no abstract name.
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(path))
        try:
            own = path.stat().st_ino
            with Sandbox():
                assert path.stat().st_ino == own
        finally:
            path.unlink(missing_ok=True)


def test_parallel_sandboxes_get_their_own_displays():
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        sandboxes = list(pool.map(stack.enter_context, [Sandbox() for _ in range(3)]))
        assert len({each.environ["DISPLAY"] for each in sandboxes}) == 3
        for each in sandboxes:
            assert each.environ["XDG_RUNTIME_DIR"] in output(each.environ, "xprop", "-root", "AT_SPI_BUS")


def test_leaving_ends_what_is_inside_and_nothing_else(sandbox):
    with Sandbox() as ending:
        bystander = subprocess.Popen(["cat"], **PIPES)
        stopped = subprocess.Popen(["sleep", "600"], env=ending.environ, start_new_session=True)
        stopped.send_signal(signal.SIGSTOP)
        members = inside(ending)
        assert {process.name() for process in members} >= SERVERS
    assert stopped.poll() == -signal.SIGTERM
    assert not alive(members)
    assert not Path(ending.environ["XDG_RUNTIME_DIR"]).exists()
    assert bystander.communicate("still here")[0] == "still here"
    assert {process.name() for process in inside(sandbox)} >= SERVERS


def test_a_process_without_the_environment_is_known_by_its_socket():
    listen = "import socket, sys; s = socket.socket(socket.AF_UNIX); s.bind(sys.argv[1]); print(); input()"
    with Sandbox() as ending:
        path = f"{ending.environ['XDG_RUNTIME_DIR']}/socket"
        listener = subprocess.Popen([sys.executable, "-uc", listen, path], **PIPES)
        listener.stdout.readline()
    with listener:
        assert listener.poll() == -signal.SIGTERM


def test_leaving_cleans_up_after_a_killed_keeper():
    with Sandbox() as ending:
        app = subprocess.Popen(["sleep", "600"], env=ending.environ)
        members = inside(ending)
        display = next(process for process in members if process.name() == "Xvfb")
        display.parent().kill()
        wait_until(lambda: not alive([display]))
    assert app.poll() is not None
    assert not alive(members)
    assert not Path(ending.environ["XDG_RUNTIME_DIR"]).exists()


@pytest.mark.parametrize("ending", ["command exits", "kill -9", "kill -9 of the group"])
def test_daemons_and_servers_end_with_the_run(ending):
    with subprocess.Popen([*RUN, "sh", "-c", LITTER], process_group=0, **PIPES) as owner:
        daemons = [psutil.Process(int(owner.stdout.readline())) for _ in range(2)]
        folder = Path(owner.stdout.readline().strip())
        members = psutil.Process(owner.pid).children(recursive=True) + daemons
        assert {process.name() for process in members} >= SERVERS
        if ending == "command exits":
            owner.communicate("\n")
        else:
            (os.kill if ending == "kill -9" else os.killpg)(owner.pid, signal.SIGKILL)
            wait_until(lambda: not alive(members))
        assert not alive(members)
        assert not folder.exists()


def test_a_nested_sandbox_ends_with_the_outer_one():
    with Sandbox() as outer:
        command = [*RUN, "sh", "-c", "echo $XDG_RUNTIME_DIR; read line"]
        owner = subprocess.Popen(command, env=outer.environ, **PIPES)
        folder = Path(owner.stdout.readline().strip())
        members = psutil.Process(owner.pid).children(recursive=True)
    with owner:
        assert not alive(members)
        assert not folder.exists()


def test_the_command_has_the_callers_streams_folder_and_status(tmp_path):
    script = "cat; pwd; echo complaint >&2; echo extra >&3; exit 7"
    command = ["sh", "-c", '"$@" 3>third', "sh", *RUN, "sh", "-c", script]
    done = subprocess.run(command, input="typed\n", cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (7, f"typed\n{tmp_path}\n", "complaint\n")
    assert (tmp_path / "third").read_text() == "extra\n"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_signals_reach_the_command(name):
    number = signal.Signals[name]
    script = f"import signal; signal.signal({number:d}, signal.SIG_DFL); print(); input()"
    with subprocess.Popen([*RUN, sys.executable, "-uc", script], **PIPES) as owner:
        owner.stdout.readline()
        owner.send_signal(number)
        assert owner.wait(20) == 128 + number


def test_the_command_reads_the_terminal_and_gets_one_ctrl_c():
    script = """
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
print(input(), flush=True)
while (received := signal.sigwait([signal.SIGINT, signal.SIGTERM])) == signal.SIGINT:
    print("interrupted", flush=True)
"""
    keyboard, terminal = os.openpty()
    command = ["setsid", "--ctty", *RUN, sys.executable, "-c", script]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, text=True) as owner:
        os.write(keyboard, b"hello\n")
        assert owner.stdout.readline() == "hello\n"
        # Held back, so that a forwarded copy could not merge with the terminal's own.
        owner.send_signal(signal.SIGSTOP)
        os.write(keyboard, b"\x03")
        assert owner.stdout.readline() == "interrupted\n"
        owner.send_signal(signal.SIGCONT)
        owner.terminate()
        assert owner.stdout.read() == ""
    os.close(keyboard)
    os.close(terminal)


def test_missing_programs_name_their_packages(tmp_path):
    (tmp_path / "Xvfb").symlink_to(shutil.which("Xvfb"))
    with pytest.raises(ComputerUseError) as raised, Sandbox({"PATH": str(tmp_path)}):
        pass
    assert raised.value.code == "DESKTOP_UNAVAILABLE"
    assert raised.value.message.endswith("apt-get install dbus openbox")


def test_a_server_that_fails_is_quoted(tmp_path):
    broken = tmp_path / "openbox"
    broken.write_text("#!/bin/sh\necho no theme in $XDG_RUNTIME_DIR >&2\nexit 3\n")
    broken.chmod(0o755)
    with pytest.raises(ComputerUseError) as raised, Sandbox({"PATH": f"{tmp_path}:{os.environ['PATH']}"}):
        pass
    assert raised.value.code == "DESKTOP_UNAVAILABLE"
    assert "openbox exited with status 3. It said: no theme in" in raised.value.message
    assert not Path(raised.value.details["output"].split()[-1]).exists()


def test_a_command_that_cannot_run_is_invalid_input(tmp_path):
    garbage = tmp_path / "garbage"
    garbage.write_bytes(b"\0")
    garbage.chmod(0o755)
    for command in ([], ["no-such-command"], [str(garbage)]):
        with pytest.raises(ComputerUseError) as raised:
            run(command)
        assert raised.value.code == "INVALID_ACTION_INPUT"


def test_other_systems_are_unsupported(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(ComputerUseError) as raised:
        run(["true"])
    assert raised.value.code == "UNSUPPORTED"
