"""Reads text from pixels. The `ocr` extra is imported only when something is read."""

from computer_use.adapters.ocr.page import Page

__all__ = ["Page", "read"]


def read(rgb: bytes, size: tuple[int, int], earlier: Page | None) -> Page:
    """Only what differs from `earlier` is read again."""
    if earlier and (earlier.size, earlier.rgb) == (size, rgb):
        return earlier
    from computer_use.adapters.ocr.changes import read_changes

    return read_changes(rgb, size, earlier)
