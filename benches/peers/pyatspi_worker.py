"""The plain walk that a user of pyatspi would write."""

import pyatspi

from benches.peers.serve import serve


def observe(pid: int) -> int:
    apps = [app for app in pyatspi.Registry.getDesktop(0) if app and app.get_process_id() == pid]
    if not apps:
        raise LookupError("the app is not on the bus")
    return sum(map(_walk, apps))


def _walk(node: pyatspi.Accessible) -> int:
    _ = node.getRole(), node.name, node.getState()
    if component := node.get_component_iface():
        component.get_extents(pyatspi.DESKTOP_COORDS)
    return 1 + sum(_walk(child) for child in node if child is not None)


if __name__ == "__main__":
    serve(observe)
