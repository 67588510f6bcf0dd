"""The parts of an explorer's figure, read back from its pixels."""

import base64
import io
import math

import numpy as np
import pytest
from PIL import Image, ImageColor

from lmlib.explore import panels
from lmlib.explore.sheet import Box, Sheet
from lmlib.plots.canvas import COLOURS, DPI

BOX = Box(left=2, right=6, top=1, bottom=2)


def pixels(sheet):
    return np.array(Image.open(io.BytesIO(base64.b64decode(sheet.picture("").png))))


def extent(sheet, colour, top=0):
    """The box around all that has this colour, from `top` down."""
    rows, columns = np.nonzero((pixels(sheet) == ImageColor.getrgb(colour)).all(axis=2))
    rows, columns = rows[rows >= top * DPI] / DPI, columns[rows >= top * DPI] / DPI
    return Box(columns.min(), columns.max(), rows.min(), rows.max()) if len(rows) else None


def bars(*values):
    sheet, series = Sheet("", 3, ""), {str(n): [value] for n, value in enumerate(values)}
    panels.probability_bars(sheet, BOX, ["word"], series, ("", ""), COLOURS)
    return [extent(sheet, colour, BOX.top) for colour in COLOURS[: len(values)]]


def test_bars_are_to_scale_and_in_order():
    # The panel's four inches run from 0 to 1.15.
    short, long = bars(0.23, 0.92)
    assert (short.left, short.right, long.right) == pytest.approx((2, 2.8, 5.2), abs=0.02)
    assert BOX.top < short.top < short.bottom < long.top < long.bottom < BOX.bottom


def test_what_is_no_probability_stays_inside_the_panel():
    negative, undefined, endless = bars(-1, math.nan, math.inf)
    assert negative is undefined is None
    assert endless.right == pytest.approx(BOX.right, abs=0.02)


def test_the_first_row_is_on_top_and_the_key_agrees_with_the_grid():
    sheet = Sheet("", 3, "")
    panels.shade(sheet, BOX, np.array([[100, 0], [50, 0]]), 0, 100)
    panels.shade_key(sheet, Box(6.2, 6.4, 1, 2), [0, 100], "")
    light = pixels(sheet).mean(axis=2)
    grid = [light[int(y * DPI), int(x * DPI)] for x, y in [(3, 1.2), (3, 1.8), (5, 1.2)]]
    key = [light[int(y * DPI), int(6.3 * DPI)] for y in (1.02, 1.5, 1.98)]
    assert grid[0] < grid[1] < grid[2]
    assert key == pytest.approx(grid, abs=5)


@pytest.mark.parametrize(("count", "slanted"), [(3, False), (12, True)])
def test_labels_are_slanted_only_if_they_would_touch(count, slanted):
    sheet = Sheet("", 3, "")
    panel = panels.Panel(sheet, BOX, (-0.5, count - 0.5), (0, 1))
    panel.x_axis(panels.numbered(["overcrowded"] * count))
    assert (extent(sheet, "black").bottom > BOX.bottom + 0.4) == slanted
