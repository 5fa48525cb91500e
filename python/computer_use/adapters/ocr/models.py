"""RapidOCR's two models: one finds lines of text, and the other reads them."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import rapidocr
from numpy.typing import NDArray

from computer_use.adapters.ocr.page import Box
from computer_use.protocol.errors import ComputerUseError, ErrorCode

Pixels = NDArray[np.uint8]

#: The detector stretches a picture whose sides are not multiples of this.
_GRID = 32
#: A call's options stay set on the engine.
_one_at_a_time = threading.Lock()


def _bundled(job: str) -> str:
    """A model that is given no path is downloaded."""
    found = sorted((Path(rapidocr.__file__).parent / "models").glob(f"*_{job}_*.onnx"))
    if not found:
        message = "rapidocr's models are missing. Run `pip install --force-reinstall rapidocr`."
        raise ComputerUseError(ErrorCode.UNSUPPORTED, message)
    return str(found[0])


@cache
def _engine() -> Any:
    onnxruntime.disable_telemetry_events()
    settings = {f"{job.title()}.model_path": _bundled(job) for job in ("det", "cls", "rec")}
    return rapidocr.RapidOCR(
        params=settings
        | {
            "Global.log_level": "critical",
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            # Screen text is sharp, so it is not enlarged. Nor is a short label padded to a long line.
            "Det.limit_type": "max",
            "Det.limit_side_len": 2560,
            "Rec.rec_img_shape": [3, 48, 48],
        }
    )


def find_lines(pixels: Pixels) -> list[Box]:
    height, width = pixels.shape[:2]
    padded = np.pad(pixels[..., ::-1], [(0, -height % _GRID), (0, -width % _GRID), (0, 0)], mode="edge")
    with _one_at_a_time:
        found = _engine()(padded, use_det=True, use_cls=False, use_rec=False)
    boxes = []
    for corners in () if getattr(found, "boxes", None) is None else found.boxes:
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        boxes.append(Box(int(left), int(top), min(int(right) + 1, width), min(int(bottom) + 1, height)))
    return [box for box in boxes if box.left < box.right and box.top < box.bottom]


def recognize(pixels: Pixels) -> tuple[float, str]:
    """How sure the model is, from 0 to 1, and of what."""
    with _one_at_a_time:
        read = _engine()(np.ascontiguousarray(pixels[..., ::-1]), use_det=False, use_cls=False, use_rec=True)
    return (float(read.scores[0]), str(read.txts[0])) if read.txts else (0.0, "")
