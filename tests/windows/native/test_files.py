import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from computer_use import places, win32
from computer_use.policy.approvals import Approvals
from tests.windows.native.access import IS_WINE, allowed

APP = ["--app", "Fake Target App", "--fake", "--no-daemon"]


def test_traces_pictures_and_approvals_are_private_wherever_they_are_put(cli, tmp_path):
    trace = Path(cli.data("observe", *APP, env={"COMPUTER_USE_HOME": "state"})["tracePath"])
    cli.data("screenshot", *APP, "--out", "shot.png")
    Approvals(tmp_path / "state").id_for(b"")
    folders = [trace.parent, tmp_path / "state/approvals", places.runtime_folder(os.environ)]
    # Wine does not pass a folder's rules on to what is made in it.
    inside = [] if IS_WINE else [trace, tmp_path / "state/approvals/key"]
    for path in [*folders, *inside, tmp_path / "shot.png"]:
        assert allowed(path) <= {win32.Standing(os.getpid()).user, "LA", "SY"}, path
    assert b"\r" not in trace.read_bytes()


def test_racing_callers_share_one_key_and_only_one_redeems_an_approval(tmp_path):
    approvals = Approvals(tmp_path)
    with ThreadPoolExecutor(8) as pool:
        (only,) = set(pool.map(approvals.id_for, [b"action"] * 8))
        approvals.give(only)
        assert len([*filter(None, pool.map(approvals.redeem, [only] * 8))]) == 1


def test_our_own_files_are_guarded_however_their_path_is_spelled(cli):
    own = Path(places.config_folder(os.environ), "policy.yaml")
    for text in (str(own), own.as_posix().upper(), r"%LocalAppData%\computer-use\policy.yaml"):
        verdict = cli.data("policy-check", "type", text, *APP, "--role", "textbox", "--nth", "1")
        assert verdict["policy"]["ruleId"] == "blocked.self.config", text


def test_stop_halts_other_processes_whatever_their_display_variable(cli):
    cli.data("stop", env={"DISPLAY": "needs-to-be-defined"})
    assert cli.code("click", *APP, "--keyword", "Primary") == "STOPPED"
