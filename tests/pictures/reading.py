"""Reads pictures back, and finds things in them."""

import numpy as np
from PIL import Image, ImageSequence

LEFT, TOP = 92, 60  # of the first panel's data
BORDER = (0x21, 0x21, 0x21)
MISSING = (0xA0, 0xA0, 0xA0)
VIRIDIS_LOW, VIRIDIS_MIDDLE, VIRIDIS_HIGH = (0x44, 0x01, 0x54), (0x21, 0x91, 0x8C), (0xFD, 0xE7, 0x25)


def frames(courant, name):
    with Image.open(courant.folder / name) as file:
        return [np.array(frame.convert("RGB")).astype(int) for frame in ImageSequence.Iterator(file)]


def picture(courant, name):
    return frames(courant, name)[-1]


def near(pixels, colour, within=6):
    return np.abs(pixels - colour).max(axis=-1) <= within


def coloured(pixels):
    """Where it is none of the greys of walls, text and backdrops."""
    return np.ptp(pixels, axis=-1) > 24


def data_area(pixels):
    """What is inside the border of the first map."""
    width = np.argmin(near(pixels[TOP - 1, LEFT:], BORDER, 0)) - 1
    height = np.argmax(near(pixels[TOP:, LEFT : LEFT + width], BORDER, 0).all(axis=1))
    return pixels[TOP : TOP + height, LEFT : LEFT + width]


def at(area, across, up):
    """The pixel at fractions of the axes."""
    return area[int((1 - up) * area.shape[0]), int(across * area.shape[1])]


def stage(pixels):
    """A box's part of a single panel, without the bar or the room for labels."""
    return pixels[TOP:-60, LEFT:-164]


def middle(mask):
    """Its centre of area, rightward and upward from the middle of the whole."""
    rows, columns = np.nonzero(mask)
    return np.array([columns.mean() + 0.5 - mask.shape[1] / 2, mask.shape[0] / 2 - rows.mean() - 0.5])


def extent(mask):
    rows, columns = np.nonzero(mask)
    return np.ptp(columns) + 1, np.ptp(rows) + 1


def arrow_near(area, across, up):
    """The angle in degrees and the length of the white arrow that is nearest to fractions of the axes."""
    height, width = area.shape[:2]
    rows, columns = round(height / 24), round(width / 24)
    x, y = (int(across * columns) + 0.5) * width / columns, (int((1 - up) * rows) + 0.5) * height / rows
    row, column = np.nonzero(area.min(axis=-1) > 150)
    offsets = (column + 0.5 - x) + 1j * (y - row - 0.5)
    offsets = offsets[np.abs(offsets) < 12]
    line = np.exp(0.5j * np.angle(np.sum(offsets**2)))
    turned = offsets / line
    head = turned.real[np.abs(turned.imag).argmax()]
    return np.angle(line * np.sign(head), deg=True), np.ptp(turned.real)


def same_angle(found, expected):
    return abs((found - expected + 180) % 360 - 180) < 8
