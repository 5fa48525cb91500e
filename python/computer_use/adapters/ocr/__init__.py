"""Reads text from pixels. The `ocr` extra is imported only when something is read."""

from importlib import import_module

from computer_use.adapters.ocr.page import Page
from computer_use.protocol.errors import ComputerUseError, ErrorCode

__all__ = ["Page", "read", "require_extra"]


def require_extra() -> None:
    try:
        for name in ("onnxruntime", "rapidocr", "cv2"):
            import_module(name)
    except ImportError as error:
        install = 'pip install "computer-use-harness[ocr]"'
        message = f"Reading drawn text needs the ocr extra ({error}). Run `{install}`."
        raise ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"}) from None


def read(rgb: bytes, size: tuple[int, int], earlier: Page | None) -> Page:
    """Only what differs from `earlier` is read again."""
    if earlier and (earlier.size, earlier.rgb) == (size, rgb):
        return earlier
    from computer_use.adapters.ocr.changes import read_changes

    return read_changes(rgb, size, earlier)
