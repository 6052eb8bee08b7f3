"""Reads points off a panel as a reader does, by the numbers that are printed on its axes."""

import numpy as np


def as_numbered(axes, points):
    """The points, one a row, in the units of the tick labels of both linear axes."""
    columns = []
    for axis, column in zip((axes.xaxis, axes.yaxis), np.transpose(points), strict=True):
        printed = [float(label.get_text().replace("−", "-")) for label in axis.get_ticklabels()]
        scale = np.polyfit(axis.get_ticklocs(), printed, 1)
        assert np.allclose(np.polyval(scale, axis.get_ticklocs()), printed), "uneven numbers"
        columns.append(np.polyval(scale, column))
    return np.column_stack(columns)
