"""Axes that are logarithmic or absent, or whose numbers move."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullLocator

from lib.pictures.parts.numbers import power_of_ten, signed
from lib.widgets.theme import MUTED


def log_axis(axis: Axis, ticks: Sequence[float], labels: Sequence[str] | None = None) -> None:
    """Make ``axes.xaxis`` or ``axes.yaxis`` logarithmic, with marks at ``ticks`` alone.

    Unless given, the labels are plain numbers, or powers of ten if a tick is below 0.0001.
    """
    axis.axes.set(**{"xscale" if axis is axis.axes.xaxis else "yscale": "log"})
    if labels is None:
        labels = [_power_of_ten(tick) if min(ticks) < 1e-4 else f"{tick:,.10g}" for tick in ticks]
    axis.set_ticks(ticks, labels)
    axis.set_minor_locator(NullLocator())


def _power_of_ten(value: float) -> str:
    return "1" if value == 1 else power_of_ten(round(np.log10(value)))


def size_axis(axes: Axes, ticks: Sequence[float], label: str = "training cases n") -> None:
    """Make the horizontal axis a logarithmic scale of sizes, with room for a dot at either end."""
    log_axis(axes.xaxis, ticks)
    room = max((max(ticks) / min(ticks)) ** 0.03, 1.1)
    axes.set(xlim=(min(ticks) / room, max(ticks) * room), xlabel=label)


def no_y_axis(axes: Axes) -> None:
    """Remove the vertical axis, where height only keeps rows apart."""
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def moving_ruler(axes: Axes, label: str) -> Callable[..., None]:
    """Replace the x ticks by ones that can move, and return ``ruler(low, high, integer=False)``.

    Calling it numbers the axis so that x = 0 stands for ``low`` and x = 1 for ``high``.
    """
    axes.set_xticks([])
    axes.set_xlabel(label, labelpad=19)
    edge = axes.get_xaxis_transform()
    (ticks,) = axes.plot([], [], color=MUTED, marker=3, markersize=3.5, linestyle="")
    ticks.set(transform=edge, clip_on=False, markeredgewidth=0.8, in_layout=False)
    numbers = [
        axes.text(0, -0.045, "", transform=edge, ha="center", va="top", color=MUTED, size=9)
        for _ in range(6)
    ]

    def ruler(low: float, high: float, integer: bool = False) -> None:
        marks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=integer).tick_values(low, high)
        shown = [((mark - low) / (high - low), mark) for mark in marks if low <= mark <= high]
        ticks.set_data([place for place, _ in shown], [0] * len(shown))
        for number in numbers:
            number.set(x=0, text="")
        for number, (place, mark) in zip(numbers, shown, strict=False):
            number.set(x=place, text=signed(mark, "g"))

    return ruler
