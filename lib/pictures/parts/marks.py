"""Lines and areas that an explorer can move."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from lib.pictures.parts.styles import FLOOR


def bayes_floor(axes: Axes, level: float = 0, **style: Any) -> Callable[[float], None]:
    """Draw the Bayes error across the axes, and return ``move(level)``."""
    line = axes.axhline(level, **(FLOOR | style))
    return lambda level: line.set_ydata([level, level])


def bundle(axes: Axes, **style: Any) -> Callable[[ArrayLike, ArrayLike], None]:
    """Add many lines of one style as one artist, and return ``move(x, y)``.

    ``x`` and ``y`` are broadcast together, and each row is a line. For example, uprights at
    ``cuts`` are ``move(cuts[:, None], [0, top])``.
    """
    (line,) = axes.plot([], [], **style)

    def move(x: ArrayLike, y: ArrayLike) -> None:
        rows = np.atleast_2d(*np.broadcast_arrays(x, y))
        line.set_data(*(np.c_[each, np.full(len(each), np.nan)].ravel() for each in rows))

    return move


def shading(axes: Axes, color: str, alpha: float = 0.22) -> Callable[..., None]:
    """Add a tinted area, and return ``shade(x, upper, lower=0)``, which sets its outline."""
    patch = Polygon([(0, 0)], facecolor=color, edgecolor="none", alpha=alpha)
    axes.add_artist(patch)

    def shade(x: ArrayLike, upper: ArrayLike, lower: ArrayLike = 0.0) -> None:
        x, upper, lower = np.broadcast_arrays(x, upper, lower)
        keep = [0, -1] if np.ptp(lower) == 0 else slice(None)  # a flat side needs only its ends
        there, back = np.column_stack([x, upper]), np.column_stack([x, lower])[keep]
        patch.set_xy(np.concatenate([there, back[::-1]]))

    return shade


def curve_with_band(axes: Axes, alpha: float = 0.16, **style: Any) -> Callable[..., None]:
    """Add a curve in a band of its colour, and return ``move(x, middle, low, high)``."""
    (line,) = axes.plot([], [], **style)
    band = shading(axes, style["color"], alpha)

    def move(x: ArrayLike, middle: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        bottom = axes.get_ylim()[0] if axes.get_yscale() == "log" else -np.inf
        line.set_data(x, middle)
        band(x, np.maximum(high, bottom), np.maximum(low, bottom))

    return move
