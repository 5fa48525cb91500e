"""Cuts a line of text into the labels that a person sees, such as the menus of a menu bar."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from computer_use.adapters.ocr.models import Pixels, recognize
from computer_use.adapters.ocr.page import Box, Label

#: How far from the background, out of 255, a pixel of a letter is.
INK = 40
#: A gap of this many times the letters' height may be more than a space.
WIDE_GAP = 0.75
#: In a font of fixed width a space is that wide too, but it is less than this many letters.
WIDEST_SPACE = 1.55
SURE = 0.98
LEAST_CONFIDENCE = 0.6
#: Those of trees and menus are not part of a name.
_ARROWS = "▶►▸▼▾ "


def runs(flags: NDArray[np.bool]) -> list[tuple[int, int]]:
    """The start and end of each stretch that is true."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def labels_in(pixels: Pixels, line: Box, unchanged: Mapping[Box, str]) -> Iterator[Label]:
    for cell in _cells(pixels, line):
        pieces = [(box, unchanged.get(box) or _read(pixels, box, line)) for box in cell]
        pieces = [piece for piece in pieces if piece[1]]
        joined = pieces[:1]
        for (before, before_text), (box, text) in pairwise(pieces):
            letter = (before.right - before.left + box.right - box.left) / len(before_text + text)
            if box.left - before.right < WIDEST_SPACE * letter and len(before_text + text) > 3:
                start, so_far = joined.pop()
                top, bottom = min(start.top, box.top), max(start.bottom, box.bottom)
                joined.append((Box(start.left, top, box.right, bottom), f"{so_far} {text}"))
            else:
                joined.append((box, text))
        yield from joined


def _read(pixels: Pixels, box: Box, line: Box) -> str:
    """The model drops letters from a loose crop, and misreads underlined ones in a tight one."""
    across = slice(max(0, box.left - 1), box.right + 1)
    loose, tight = (
        pixels[line.top : line.bottom, across],
        pixels[max(0, box.top - 1) : box.bottom + 1, across],
    )
    height, background = box.bottom - box.top, _background(loose)
    best = recognize(_framed(tight, background, max(2, height // 5), max(3, height // 2)))
    if best[0] < SURE:
        best = max(best, recognize(_framed(loose, background, 0, max(2, len(loose) // 4))))
    return best[1].strip(_ARROWS) if best[0] >= LEAST_CONFIDENCE else ""


def _framed(crop: Pixels, background: Pixels, above: int, beside: int) -> Pixels:
    height, width = crop.shape[:2]
    framed = np.empty((height + 2 * above, width + 2 * beside, 3), np.uint8)
    framed[:] = background
    framed[above : above + height, beside : beside + width] = crop
    return framed


def _background(crop: Pixels) -> Pixels:
    return np.asarray(
        np.median(np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]]), axis=0), np.uint8
    )


def _drop_rules(ink: NDArray[np.bool]) -> None:
    """No letter has a stroke as long as the line of a tab or a frame."""
    for row in ink:
        for left, right in runs(row):
            if right - left > 1.3 * len(ink):
                row[left:right] = False


def _drop_cut_off(ink: NDArray[np.bool], *, at_start: bool, at_end: bool) -> None:
    """A line's box has a margin, so what runs out of its side is a neighbour, such as a check box."""
    inked, width = runs(np.asarray(ink.any(axis=0))), ink.shape[1]
    if len(inked) > 1 and at_start and inked[0][0] == 0 and inked[1][0] - inked[0][1] > 2:
        ink[:, : inked[0][1]] = False
    if len(inked) > 2 and at_end and inked[-1][1] == width and inked[-1][0] - inked[-2][1] > 1:
        ink[:, inked[-1][0] :] = False


def _cells(pixels: Pixels, line: Box) -> list[list[Box]]:
    """The inked stretches of a line, in groups that a border parts."""
    crop = pixels[line.slices].astype(np.int16)
    plain = np.median(crop.reshape(-1, 3), axis=0)
    # A column of another colour from top to bottom is a border, or the ground of a highlighted item.
    is_filled = (np.abs(crop - plain).max(axis=2) > INK).mean(axis=0) > 0.95
    ink = np.abs(crop - np.where(is_filled[:, None], crop[0], plain)).max(axis=2) > INK
    ink[ink.mean(axis=1) > 0.9] = False
    _drop_rules(ink)
    _drop_cut_off(ink, at_start=line.left > 0, at_end=line.right < pixels.shape[1])
    rows = np.flatnonzero(ink.sum(axis=1) > 0)
    if not len(rows):
        return [[line]]
    gap = WIDE_GAP * (rows[-1] + 1 - rows[0])
    cells: list[list[list[int]]] = []
    for left, right in runs(ink.any(axis=0)):
        last = cells[-1][-1] if cells else None
        if last is None or len(set(is_filled[last[1] - 1 : left + 1])) > 1:
            cells.append([[left, right]])
        elif left - last[1] >= gap:
            cells[-1].append([left, right])
        else:
            last[1] = right

    def box(left: int, right: int) -> Box:
        inked = np.flatnonzero(ink[:, left:right].any(axis=1)).tolist()
        return Box(line.left + left, line.top + inked[0], line.left + right, line.top + inked[-1] + 1)

    return [[box(left, right) for left, right in cell] for cell in cells]
