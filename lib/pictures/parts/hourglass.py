"""The picture of the whole book: a training set and a new case, each drawn down to one number."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from lib.experiments.teachers import washers
from lib.numerics.arrays import Array
from lib.pictures.parts.marks import bundle
from lib.widgets.theme import CLASS_COLORS, CLASS_MARKERS, INK, MUTED, TEAL, VIOLET

_READINGS, _ALIGNED, _CORRECTED, _WAIST, _NEW = 10.0, 8.2, 6.4, 3.7, 0.6  # heights of the rows
_RIGHT = 5.9
#: Where each label stands, how it is aligned, and its colour.
_PLACES = {
    "training": (0, _READINGS + 0.65, "center", INK),
    "aligned": (_RIGHT, _ALIGNED, "right", MUTED),
    "corrected": (_RIGHT, _CORRECTED, "right", MUTED),
    "cut": (0.55, _WAIST + 0.4, "left", VIOLET),
    "gap": (-0.55, _WAIST - 0.6, "left", INK),
    "mean": (-1.7, _WAIST + 0.15, "right", TEAL),
    "new": (0, _NEW - 0.7, "center", INK),
    "model": (_RIGHT, _NEW + 0.7, "right", MUTED),
}


def hourglass_data() -> tuple[Array, Array, Array, Array]:
    """Readings, labels and humidities of forty washers, and twelve readings of a new light one."""
    rng = np.random.default_rng(0)
    x, y, z = washers(40, 0.5**0.5, rng)
    return x, y.astype(float), z, rng.normal(-1, 2**0.5, 12)


def hourglass(axes: Axes, labels: Mapping[str, str]) -> None:
    """Draw one thread a reading, at its value. Labels may use ``{cut}``, ``{mean}``, ``{gap}``."""
    x, y, z, new = hourglass_data()
    aligned = x - 1 + 2 * y
    cut, mean = (aligned - z).mean(), new.mean()
    axes.set(xlim=(-4.5, _RIGHT), ylim=(-0.6, 11.1))
    axes.set_axis_off()

    def threads(stops: Array, heights: list[float], color: str) -> None:
        along = np.linspace(0, len(heights) - 1, 14 * len(heights) - 13)
        leg = np.minimum(along.astype(int), len(heights) - 2)
        eased = (1 - np.cos(np.pi * (along - leg))) / 2
        paths = stops[:, leg] * (1 - eased) + stops[:, leg + 1] * eased
        levels = np.interp(along, range(len(heights)), heights)
        bundle(axes, color=color, linewidth=0.75, alpha=0.6)(paths, levels)

    stops = np.column_stack([x, aligned, aligned - z, np.full(len(x), cut)])
    for k in (0, 1):
        threads(stops[y == k], [_READINGS, _ALIGNED, _CORRECTED, _WAIST], CLASS_COLORS[k])
        rows = np.tile([_READINGS, _ALIGNED, _CORRECTED], np.sum(y == k))
        axes.plot(stops[y == k, :3].ravel(), rows, CLASS_MARKERS[k], color=CLASS_COLORS[k], ms=3)
    threads(np.column_stack([new, np.full(len(new), mean)]), [_NEW, _WAIST], TEAL)
    axes.plot(new, np.full(len(new), _NEW), "s", color=TEAL, markersize=3)
    axes.plot([mean, cut], [_WAIST, _WAIST], color=INK, linewidth=3.2)
    axes.plot(cut, _WAIST, "o", color=VIOLET, markersize=8)
    axes.plot(mean, _WAIST, "o", color=TEAL, markersize=8)
    numbers = {"cut": cut, "mean": mean, "gap": cut - mean}
    for name, text in labels.items():
        across, height, side, color = _PLACES[name]
        words = text.format(**numbers).replace("-", "−")
        weight = "bold" if color == INK else "normal"
        axes.text(across, height, words, ha=side, va="center", color=color, size=9, weight=weight)
