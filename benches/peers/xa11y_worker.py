from collections.abc import Iterator
from typing import Any

import xa11y

from benches.peers.serve import serve

CLIPPING_ROLES = {"scroll pane", "viewport", "document web"}


def observe(pid: int) -> int:
    return len(xa11y.App.by_pid(pid).dump().splitlines())


def press(pid: int, name: str) -> None:
    xa11y.App.by_pid(pid).locator(f'button[name="{name}"]').press()


def listing(pid: int) -> list[dict[str, Any]]:
    """All that xa11y calls visible, each with the boxes of the scrolling views around it."""
    return [found for window in xa11y.App.by_pid(pid).children() for found in _visible(window, [])]


def _visible(element: xa11y.Element, clips: list[list[int]]) -> Iterator[dict[str, Any]]:
    role, bounds = element.raw.get("atspi_role", element.role), element.bounds
    if bounds is not None:
        box = [bounds.x, bounds.y, bounds.width, bounds.height]
        if element.visible:
            yield {"role": role, "name": element.name or "", "box": box, "clips": clips}
        if role in CLIPPING_ROLES:
            clips = [*clips, box]
    for child in element.children():
        yield from _visible(child, clips)


if __name__ == "__main__":
    serve(observe, press, listing)
