import os
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from computer_use import places
from computer_use.daemon import wire
from tests.checks import eventually

APP = ["--app", "Fake Target App", "--fake"]


def daemon(cli):
    return cli.data("daemon", "status")["pid"]


def primary(cli, *more):
    return cli.data("find", *APP, "Primary", *more)["elements"][0]["id"]


def socket_path():
    return Path(places.daemon_stem(os.environ) + ".sock")


def send(request):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(socket_path()))
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        return connection.makefile("rb").read()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_starts_only_when_needed_and_exits_when_idle(cli):
    cli.data("version")
    cli.data("observe", *APP, "--no-daemon")
    assert daemon(cli) is None
    cli.data("observe", *APP, env={"COMPUTER_USE_IDLE_SECONDS": "3"})
    process = psutil.Process(daemon(cli))
    eventually(lambda: has_ended(process))
    assert not socket_path().exists()


def test_it_is_reachable_by_its_owner_only_and_keeps_nothing_of_its_starter(cli):
    # `run` reads the pipes to their end, so it would hang if the daemon held them.
    cli.data("observe", *APP, env={"COMPUTER_USE_SECRET_BANK": "canary"})
    process = psutil.Process(daemon(cli))
    assert stat.S_IMODE(socket_path().stat().st_mode) == 0o600
    assert stat.S_IMODE(socket_path().parent.stat().st_mode) == 0o700
    assert process.net_connections("inet") == []
    assert "canary" not in process.environ().values()
    assert process.cwd() == "/"


@pytest.mark.skipif(
    sys.platform != "linux" or os.getuid() != 0, reason="only root can connect as another user"
)
def test_another_user_is_refused_even_if_the_socket_lets_them_in(cli):
    cli.data("observe", *APP)
    request = wire.encode_request(["version"])
    assert send(request).startswith(wire.ACCEPTED + wire.DONE)
    socket_path().chmod(0o666)
    opened = os.open(socket_path(), os.O_PATH)
    with socket.socket(socket.AF_UNIX) as connection:
        os.seteuid(65534)
        try:
            connection.connect(f"/proc/self/fd/{opened}")
        finally:
            os.seteuid(0)
            os.close(opened)
        assert connection.recv(1) == b""


def test_each_call_has_its_callers_folder_environment_and_files(cli, tmp_path):
    strict, lax = tmp_path / "strict", tmp_path / "lax"
    (strict / ".computer-use").mkdir(parents=True)
    lax.mkdir()
    first = cli.data("observe", *APP, cwd=strict)
    (strict / ".computer-use/policy.yaml").write_text("default: block")
    assert cli.code("observe", *APP, cwd=strict) == "POLICY_BLOCKED"
    assert cli.data("observe", *APP, cwd=lax)["traceId"] != first["traceId"]
    moved = cli.data("observe", *APP, cwd=lax, env={"COMPUTER_USE_HOME": "state"})
    assert Path(moved["tracePath"]).parent == lax.resolve() / "state/traces"


def test_a_ref_never_names_another_element_after_a_restart(cli):
    refs = {primary(cli), primary(cli, "--no-daemon")}
    process = psutil.Process(daemon(cli))
    process.kill()
    eventually(lambda: has_ended(process))
    assert socket_path().exists()
    assert primary(cli) not in refs
    assert [cli.code("click", "--fake", "--ref", ref) for ref in refs] == ["STALE_REF"] * 2


def test_racing_starts_share_one_daemon(cli):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: cli.data("click", *APP, "--keyword", "Primary"), range(6)))
    assert cli.data("find", *APP, "Count")["elements"][0]["name"] == "Count: 6"


def test_a_client_of_another_version_makes_it_leave_without_doing_the_command(cli):
    cli.data("observe", *APP)
    old = daemon(cli)
    assert send(wire.GREETING + b"of another build\0laid out in another way") == b""
    cli.data("observe", *APP)
    assert daemon(cli) not in (None, old)


def test_a_command_that_it_dies_in_is_unknown_and_is_not_sent_again(cli):
    trace = Path(cli.data("observe", *APP)["tracePath"])
    process = psutil.Process(daemon(cli))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(cli.failure, "key", *APP, "F5", "--timeout-ms", "50000")
        eventually(lambda: '"kind":"action"' in trace.read_text())
        process.kill()
        error = waiting.result()["error"]
    assert (error["code"], error["details"]["delivered"]) == ("OUTCOME_UNKNOWN", "unknown")
    assert [event["kind"] for event in cli.data("trace", "--last")["events"]][-1] == "action"


def test_nonsense_does_it_no_harm(cli):
    cli.data("observe", *APP)
    pid = daemon(cli)
    for nonsense in (
        b"",
        b"\0",
        b"\xff" * 99,
        wire.build() + b"-\0/\x009",
        wire.build() + b"-\0relative\x000",
    ):
        assert send(nonsense) == b""
    assert daemon(cli) == pid
