"""The parts that the explorers' figures share.

Panels are placed by hand, in inches. A layout engine would double the time of a redraw, and would
make the axes jump about as a slider moves.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lmlib.display import format_value
from lmlib.plots.canvas import COLOURS, WIDTH_INCHES, titled

RIGHT = WIDTH_INCHES - 0.15
GREY = "#999999"


@contextmanager
def sheet(title: str, height: float, note: str) -> Iterator[Figure]:
    with titled(title, height, layout=None) as figure:
        figure.text(0.99, 0.06 / height, note, ha="right", size=8, color="#555555")
        yield figure


def panel(figure: Figure, left: float, right: float, top: float, bottom: float) -> Axes:
    """Axes whose edges are this far from the figure's left and top."""
    across, down = figure.get_size_inches()
    box = (left / across, 1 - bottom / down, (right - left) / across, (bottom - top) / down)
    axes = figure.add_axes(box)
    axes.tick_params(labelsize=9)
    return axes


def word_axis(axes: Axes, labels: Sequence[str]) -> None:
    crowded = len(labels) * max(map(len, labels), default=0) > 72
    axes.set_xticks(range(len(labels)), labels)
    if crowded:
        axes.tick_params("x", labelrotation=40)
        for label in axes.get_xticklabels():
            label.set(ha="right", rotation_mode="anchor")


def probability_bars(
    axes: Axes,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    colours: Sequence[str] = (GREY, *COLOURS),
    longest: float = 1.0,
) -> None:
    """A row for each label, and in it a bar for each series."""
    thickness = 0.8 / len(series)
    for number, (name, values) in enumerate(series.items()):
        places = [row - 0.4 + (number + 0.5) * thickness for row in range(len(labels))]
        axes.barh(places, values, thickness, label=name, color=colours[number])
        for place, value in zip(places, values, strict=True):
            axes.text(value + longest / 100, place, format_value(value), va="center", size=8)
    axes.set_yticks(range(len(labels)), labels)
    axes.locator_params("x", nbins=4)
    axes.set(xlim=(0, 1.15 * longest), ylim=(max(len(labels), 1) - 0.4, -0.6))
    axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1, 1.15 * longest)])
    if len(series) > 1:
        legend(axes)


def legend(axes: Axes) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, fontsize=9, borderaxespad=0)


def describe(labels: Sequence[str], series: Mapping[str, Sequence[float]]) -> str:
    """Every value, as alternative text."""
    return " ".join(
        f"{name}: "
        + "; ".join(f"{label} {format_value(v)}" for label, v in zip(labels, values, strict=True))
        + "."
        for name, values in series.items()
    )


def shade(axes: Axes, grid: NDArray[Any], low: float, high: float, *, numbered: bool) -> QuadMesh:
    """A grid with its first row at the top, and no ticks."""
    down, across = (np.arange(size + 1) - 0.5 for size in grid.shape)
    mesh = axes.pcolormesh(across, down, grid, cmap="Blues", vmin=low, vmax=high)
    axes.set(xticks=[], yticks=[], ylim=(down[-1], down[0]))
    axes.spines[:].set_visible(False)
    if numbered:
        for (y, x), value in np.ndenumerate(grid):
            ink = "white" if value > low + 0.6 * (high - low) else "black"
            axes.text(x, y, format_value(value), ha="center", va="center", color=ink, size=8.5)
    return mesh
