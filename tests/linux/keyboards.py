"""The X keyboard, pointer and clipboard as other programs see and set them."""

import subprocess
from contextlib import contextmanager

from tests.checks import eventually, names
from tests.fixtures.driver import FixtureApp

TOOLKITS = ["gtk3", "gtk4", "qt", "chromium"]

# Xlib is called directly, because no small program prints the modifiers and buttons that are down.
_STATE = """
import ctypes, struct
x = ctypes.CDLL("libX11.so.6")
x.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x.XOpenDisplay(None))
state, keys = ctypes.create_string_buffer(32), ctypes.create_string_buffer(32)
x.XkbGetState(display, 0x100, state), x.XQueryKeymap(display, keys)
group, locks, buttons = struct.unpack("B8xB6xH", state.raw[:18])
print(group, locks, buttons, int(any(keys.raw)))
"""
_LOCK = """
import ctypes, sys
x = ctypes.CDLL("libX11.so.6")
x.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x.XOpenDisplay(None))
x.XkbLockGroup(display, 0x100, int(sys.argv[1])), x.XkbLockModifiers(display, 0x100, 0xFF, int(sys.argv[2]))
x.XSync(display, 0)
"""
CAPS_LOCK, NUM_LOCK = 2, 16


def run(*command, **settings):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, **settings).stdout


def input_state():
    numbers = map(int, run("/usr/bin/python3", "-Sc", _STATE).split())
    return dict(zip(["group", "locks", "buttons", "keys"], numbers, strict=True))


def key_symbols():
    keymap = run("sh", "-c", 'xkbcomp -w 0 "$DISPLAY" -').decode()
    return keymap[keymap.index("xkb_symbols") : keymap.index("xkb_geometry")]


@contextmanager
def keyboard(layout="us", group=0, locks=0):
    # The server's keyboard takes on a device's layout when that device is first used.
    run("xdotool", "key", "Shift_L")
    run("setxkbmap", layout)
    run("/usr/bin/python3", "-Sc", _LOCK, group, locks)
    try:
        yield
    finally:
        run("setxkbmap", "us")
        run("/usr/bin/python3", "-Sc", _LOCK, 0, 0)


def copy(data, target="UTF8_STRING"):
    """The process that holds it ends when something else is copied."""
    command = ["xclip", "-selection", "clipboard", "-t", target]
    subprocess.run(command, input=data, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    eventually(lambda: pasted(target) == data)


def pasted(target="UTF8_STRING"):
    command = ["xclip", "-selection", "clipboard", "-o", "-t", target]
    done = subprocess.run(command, capture_output=True, timeout=30)
    return None if done.returncode else done.stdout


@contextmanager
def launched(computer, toolkit, folder, *widgets, title="Typing"):
    with FixtureApp.launch(toolkit, {"title": title, "widgets": list(widgets)}, folder) as fixture:
        app = computer.app(pid=fixture.pid)
        eventually(lambda: widgets[0]["label"] in names(app.observe(timeout_ms=20_000).elements), 40)
        yield fixture, app


def text_of(fixture, field):
    texts = [event["text"] for event in fixture.events("text") if event["id"] == field]
    return texts[-1] if texts else ""
