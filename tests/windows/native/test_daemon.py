import _winapi
import ctypes
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from computer_use import places, win32
from computer_use.daemon import pipe, wire
from tests.checks import eventually
from tests.command import PROGRAM
from tests.windows.native.access import allowed

APP = ["--app", "Fake Target App", "--fake"]
TEXT = "héllo 鸭子 🦆"


def daemon(cli):
    return cli.data("daemon", "status")["pid"]


def connect():
    return closing(pipe.connect(places.daemon_stem(os.environ), 20))


def count(cli):
    return cli.data("find", *APP, "Count")["elements"][0]["name"]


def test_it_keeps_refs_and_nothing_of_its_starter_and_stops_when_told(cli):
    assert daemon(cli) is None
    # `run` reads the pipes to their end, so it would hang if the daemon held them.
    found = cli.data("find", *APP, "Primary", env={"COMPUTER_USE_SECRET_BANK": "canary"})
    cli.data("click", "--fake", "--ref", found["elements"][0]["id"])
    assert count(cli) == "Count: 1"
    process = psutil.Process(daemon(cli))
    assert "canary" not in process.environ().values()
    assert cli.data("daemon", "stop")["pid"] == process.pid
    assert process.wait(20) == 0
    assert daemon(cli) is None


def test_the_pipe_is_for_this_logon_and_the_client_checks_whose_it_is(cli, monkeypatch):
    cli.data("observe", *APP)
    with connect() as connection:
        assert allowed(connection.handle) == {win32.Standing(os.getpid()).logon}
    monkeypatch.setattr(win32, "owner_of", lambda _: "S-1-5-21-1-2-3-1001")
    with pytest.raises(PermissionError):
        connect()


def test_racing_starts_share_one_daemon_and_one_unbroken_trace(cli):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: cli.data("click", *APP, "--keyword", "Primary"), range(4)))
        list(pool.map(lambda more: cli.data("observe", *APP, *more), [[], ["--no-daemon"]] * 2))
    assert count(cli) == "Count: 4"
    assert cli.run("trace", "verify", "--last").returncode == 0


def test_text_is_utf_8_on_every_pipe(cli, tmp_path):
    (folder := tmp_path / "鸭 é").mkdir()
    steps = [{"type": {"app": "Fake Target App", "role": "textbox", "nth": 1, "text": TEXT}}]
    cli.data("batch", "-", "--fake", input=json.dumps(steps, ensure_ascii=False).encode(), cwd=folder)
    assert TEXT.encode() in cli.run("observe", *APP, "--format", "text").stdout
    assert TEXT in cli.failure("observe", "--fake", "--app", TEXT)["error"]["message"]


def test_what_is_bigger_than_the_pipe_passes_and_nonsense_does_no_harm(cli):
    cli.data("observe", *APP)
    pid = daemon(cli)
    for nonsense in (b"", b"\1", b"\x09\0\0\0abc", b"\1\0\0\0x"):
        with connect() as connection:
            connection.sendall(nonsense)
    with connect() as connection:
        pipe.send_request(connection, wire.encode_request(["version", "x" * 300_000]))
        answer = b"".join(iter(lambda: connection.recv(1 << 12), b""))
    assert answer.startswith(wire.ACCEPTED + wire.DONE) and answer.count(b"x") >= 300_000
    assert daemon(cli) == pid


def test_a_command_that_it_dies_in_is_unknown_and_the_next_gets_a_new_one(cli):
    trace = Path(cli.data("observe", *APP)["tracePath"])
    process = psutil.Process(daemon(cli))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(cli.code, "key", *APP, "F5", "--timeout-ms", "50000")
        eventually(lambda: b'"kind":"action"' in trace.read_bytes(), 40)
        process.kill()
        assert waiting.result() == "OUTCOME_UNKNOWN"
    assert count(cli) == "Count: 0"


def test_one_that_is_finishing_a_command_is_not_in_the_next_ones_way_and_ends_with_its_caller(cli):
    trace = Path(cli.data("observe", *APP)["tracePath"])
    old, size = psutil.Process(daemon(cli)), trace.stat().st_size
    with connect() as connection:
        pipe.send_request(connection, wire.encode_request(["wait", *APP, "Never", "--timeout-ms", "170000"]))
        eventually(lambda: trace.stat().st_size > size, 40)
        cli.data("daemon", "stop")
        assert count(cli) == "Count: 0"
        assert old.is_running() and daemon(cli) != old.pid
    assert old.wait(40) == 0


@pytest.mark.parametrize("may_leave", [True, False])
def test_it_leaves_a_job_that_allows_that_and_starts_in_one_that_does_not(cli, may_leave):
    kernel = ctypes.WinDLL("kernel32")
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
    limits[4] = 0x2000 | (0x800 if may_leave else 0)  # KILL_ON_JOB_CLOSE, BREAKAWAY_OK
    assert kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
    host = [sys._base_executable, "-c", "import subprocess, sys; input(); subprocess.run(sys.argv[1:])"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*host, PROGRAM, "observe", *APP], **pipes) as process:
        assert kernel.AssignProcessToJobObject(job, ctypes.c_void_p(int(process._handle)))
        assert json.loads(process.communicate(b"\n", 60)[0])["ok"]
    pid = daemon(cli)
    _winapi.CloseHandle(job.value)
    with suppress(psutil.NoSuchProcess):
        assert not may_leave or psutil.Process(pid).is_running()
    assert not may_leave or daemon(cli) == pid
    assert count(cli) == "Count: 0"


def test_the_thin_client_imports_nothing_heavy(cli):
    cli.data("observe", *APP)
    imported = cli.run("observe", *APP, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    assert "computer_use.daemon.pipe" in imported
    assert not [name for name in ("click", "pydantic", "psutil", "subprocess") if name in imported]
