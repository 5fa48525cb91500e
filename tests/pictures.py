"""Looks at screenshots with a decoder that is not the product's."""

import io

from PIL import Image

WITHHELD = (64, 64, 64)


def decoded(picture):
    image = Image.open(io.BytesIO(picture.png)).convert("RGB")
    assert image.size == (picture.width, picture.height)
    return image


def colors(picture, bounds=None):
    """Those in the whole picture, or in a part of the screen."""
    image = decoded(picture)
    if bounds:
        left, top = bounds.x - picture.area.x, bounds.y - picture.area.y
        edges = (left, top, left + bounds.width, top + bounds.height)
        image = image.crop([round(edge * picture.scale) for edge in edges])
    return {color for _, color in image.getcolors(1 << 24)}
