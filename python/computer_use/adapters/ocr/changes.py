"""Reads again only the bands of a picture in which pixels have changed."""

from collections.abc import Iterator

import numpy as np

from computer_use.adapters.ocr.labels import labels_in, runs
from computer_use.adapters.ocr.models import Pixels, find_lines
from computer_use.adapters.ocr.page import Box, Label, Page

#: Rows above and below a change, so that the line that it is in is seen whole.
CONTEXT = 32


def read_changes(rgb: bytes, size: tuple[int, int], earlier: Page | None) -> Page:
    pixels = _pixels(rgb, size)
    if earlier and earlier.size == size:
        changed, known = (pixels != _pixels(earlier.rgb, size)).any(axis=2), earlier.labels
    else:
        changed, known = np.ones(pixels.shape[:2], dtype=bool), []
    kept = [label for label in known if not changed[label[0].slices].any()]
    for box, _ in set(known) - set(kept):
        changed[box.slices] = True
    found = [
        label
        for line in _lines_near(pixels, changed)
        if changed[line.slices].any()
        for label in labels_in(pixels, line, dict(kept))
    ]
    # A label that has grown takes the place of its old self.
    kept = [old for old in kept if not any(_overlap(old[0], box) for box, _ in found)]
    return Page(rgb, size, _in_reading_order(kept + found))


def _pixels(rgb: bytes, size: tuple[int, int]) -> Pixels:
    return np.frombuffer(rgb, np.uint8).reshape(size[1], size[0], 3)


def _lines_near(pixels: Pixels, changed: "np.typing.NDArray[np.bool]") -> Iterator[Box]:
    near = np.zeros(len(pixels), dtype=bool)
    for top, bottom in runs(np.asarray(changed.any(axis=1))):
        near[max(0, top - CONTEXT) : bottom + CONTEXT] = True
    for top, bottom in runs(near):
        for line in find_lines(pixels[top:bottom]):
            yield line._replace(top=line.top + top, bottom=line.bottom + top)


def _overlap(one: Box, other: Box) -> bool:
    return one.holds_middle_of(other) or other.holds_middle_of(one)


def _in_reading_order(labels: list[Label]) -> list[Label]:
    rows: list[list[Label]] = []
    for label in sorted(labels, key=lambda label: label[0].top + label[0].bottom):
        first = rows[-1][0][0] if rows else None
        if first and (label[0].top + label[0].bottom) // 2 < first.bottom:
            rows[-1].append(label)
        else:
            rows.append([label])
    return [label for row in rows for label in sorted(row)]
