"""A daemon has the permissions of the app that started it, and serves no other."""

import contextvars
import ctypes
import os
import socket
from types import SimpleNamespace

import pytest

from computer_use import places
from computer_use.daemon import wire
from computer_use.daemon.server import Server

TERMINAL, EDITOR = 501, 502


@pytest.fixture
def responsible(monkeypatch):
    """What macOS would answer, by pid."""
    answers = {}
    system = SimpleNamespace(responsibility_get_pid_responsible_for_pid=answers.__getitem__)
    monkeypatch.setattr(places, "SYSTEM", "macos")
    monkeypatch.setattr(ctypes, "CDLL", lambda _: system)
    return answers


def test_each_responsible_app_has_its_own_socket(responsible):
    stems = []
    for answer in (TERMINAL, TERMINAL, EDITOR, os.getpid(), -1):
        responsible[os.getpid()] = answer
        stems.append(places.daemon_stem(os.environ))
    assert [stems.index(stem) for stem in stems] == [0, 0, 2, 3, 3]


def test_without_the_private_function_sessions_are_kept_apart(responsible, monkeypatch):
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace())
    monkeypatch.setattr(os, "getsid", {1: 10, 2: 10, 3: 30}.get)
    assert places.host_of(1) == places.host_of(2) != places.host_of(3)


@pytest.mark.parametrize(("caller", "expected"), [(TERMINAL, [["windows"]]), (EDITOR, [])])
def test_the_daemon_runs_commands_only_for_its_own_app(responsible, caller, expected):
    responsible.update({os.getppid(): TERMINAL, os.getpid(): caller})
    commands = []
    client, connection = socket.socketpair()
    with client:
        client.sendall(wire.encode_request(["windows"]))
        client.shutdown(socket.SHUT_WR)
        server = Server(lambda arguments, *_: commands.append(arguments) or wire.DONE)
        contextvars.copy_context().run(server._attend, connection)
    assert commands == expected
