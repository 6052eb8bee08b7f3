"""An axis that can be numbered in a second way, for a problem that does not fit the first."""

from collections.abc import Callable

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator
from numpy.typing import ArrayLike

from lib.numerics.arrays import Array
from lib.pictures.parts.numbers import signed

Place = Callable[[ArrayLike], Array]


def second_scale(axis: Axis, low: float, high: float) -> Callable[[bool], Place]:
    """Return ``use(second)``, which numbers a linear axis from low to high, or as it was.

    The axis keeps its limits, so ``use`` returns the function that says where to draw a value.
    """
    start, end = axis.get_view_interval()

    def place(values: ArrayLike) -> Array:
        return np.asarray(start + (end - start) * (np.asarray(values) - low) / (high - low))

    marks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
    ticks = [mark for mark in np.round(marks, 12) if low <= mark <= high]
    usual = axis.get_major_locator(), axis.get_major_formatter()
    other = FixedLocator(place(ticks).tolist()), FixedFormatter([signed(t, "g") for t in ticks])

    def use(second: bool) -> Place:
        locator, formatter = other if second else usual
        if axis.get_major_locator() is not locator:  # an axis is slow to redraw
            axis.set_major_locator(locator)
            axis.set_major_formatter(formatter)
        return place if second else np.asarray

    return use
