"""Finds what an artist has lost beyond its axes, by other means than those that mark it."""

import re
from functools import lru_cache

import numpy as np
from faults_of_labels import PATH, read_path
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, FancyArrowPatch, Rectangle
from matplotlib.path import Path
from matplotlib.text import Annotation
from matplotlib.transforms import Affine2D, Bbox

from lib.widgets.svg import UNITS

_INK = re.compile(r' d="[^"]*[lqch]')
_NOWHERE = np.empty((0, 2))
_FEW = 12  # points; so few can each be told apart


class Sight:
    """One drawing of an artist, with every place in points on the screen.

    It has the ``tips`` of its arrowheads, its ``faults``, whether it is ``present`` in view or at
    the edge, the number of its ``dots``, and the ``landmarks`` that a readout might name.
    """

    def __init__(self, artist, svg, tips):
        self.axes, self.present = artist.axes, bool(len(tips) or _INK.search(svg))
        self._low, self._high, self._to_screen = _frame(artist.axes)
        self.tips = self._to_screen.transform(tips) if len(tips) else _NOWHERE
        self.scenery = artist.get_gid() == "scenery"
        self.landmarks, self.dots, self.faults = _NOWHERE, 0, set()
        if artist.get_visible():
            lost = list(self._departures(artist, svg))
            if self.scenery:
                self.faults.clear()
            else:
                self.faults.update(
                    f"{what} leaves the axes unmarked" for what, *at in lost if not self._has(*at)
                )

    def _has(self, first, last):
        """Whether it has an arrowhead on the stretch of the edge between two corners."""
        first, last = (corner.clip(self._low, self._high) for corner in (first, last))
        return ((first - 8 <= self.tips) & (self.tips <= last + 8)).all(axis=1).any()

    def _outside(self, points):
        return ((points < self._low) | (points > self._high)).any(axis=1)

    def _departures(self, artist, svg):
        """Each thing that needs an arrowhead, with the corners of the place for it."""
        if isinstance(artist, Line2D):
            data, transform = artist.get_xydata(), artist.get_transform()
            if (np.isnan(data[:, 0]) != np.isnan(data[:, 1])).any():
                self.faults.add("a point has nan for one coordinate")
            if artist.get_linestyle() == "None":
                return self._of_points("a point", data, transform)
            return self._of_lines(_on_screen(data, transform))
        if isinstance(artist, PathCollection):
            return self._of_points("a point", artist.get_offsets(), artist.get_offset_transform())
        if isinstance(artist, LineCollection):
            lines = [_on_screen(line, artist.get_transform()) for line in artist.get_segments()]
            return [lost for line in lines for lost in self._of_lines(line)]
        if isinstance(artist, Annotation) and artist.xycoords == "data":
            return self._of_points("an arrow", [artist.xy], self.axes.transData)
        if isinstance(artist, Rectangle) and any(artist.sticky_edges):
            if not artist.get_width() * artist.get_height():
                return []
            end = (0.5, 1) if artist.sticky_edges.y else (1, 0.5)
            return self._of_points("a bar", [end], artist.get_transform())
        if isinstance(artist, Ellipse):
            self.landmarks = _on_screen([artist.center], artist.get_data_transform())
        if "viewBox" not in svg and artist.get_clip_on():  # nothing of it was cut off
            return []
        paths = [
            (read_path(data).transformed(self._to_screen), "fill:" in style)
            for _, data, style in PATH.findall(svg)
        ]
        if isinstance(artist, FancyArrowPatch):
            return self._of_lines(np.array([paths[0][0].vertices[0], paths[-1][0].vertices[1]]))
        return [lost for path, filled in paths for lost in self._of_figure(path, filled)]

    def _of_points(self, what, data, transform):
        points = _on_screen(data, transform)
        points = points[~np.isnan(points).any(axis=1)]
        self.landmarks, self.dots = points if len(points) <= _FEW else _NOWHERE, len(points)
        return [(what, point, point) for point in points[self._outside(points)]]

    def _of_lines(self, points):
        real = points[known := ~np.isnan(points).any(axis=1)]
        self.landmarks = real if len(real) <= _FEW else real[[0, real[:, 1].argmax(), -1]]
        self.present |= len(real) == 1  # a trace that has only just begun
        if not self._outside(real).any():
            return
        low, high = self._low, self._high
        for first, last in np.flatnonzero(np.diff(known, prepend=0, append=0)).reshape(-1, 2):
            line = points[first:last]
            if not (outside := self._outside(line)).any():
                continue
            corners = line.min(axis=0), line.max(axis=0)
            if outside.all() and not Path(line).intersects_bbox(Bbox([low, high]), filled=False):
                yield "a whole line", *corners
            elif len(line) == 2:
                if ((line > low + 2) & (line < high - 2)).all(axis=1).any():
                    yield "a stroke", *corners
            else:
                if (line[line[:, 1].argmax(), 0] - np.array([low[0], high[0]])).prod() > 0:
                    yield from self._of_peak(line)
                line = line[(abs(line[:, 1:] - (low[1], high[1])) > 1).all(axis=1)]  # off the edges
                between = (low[0] + 1 <= line[:, 0]) & (line[:, 0] <= high[0] - 1)
                over = (line[:, 1] < low[1]) | (line[:, 1] > high[1])
                for k in np.flatnonzero((over[:-1] != over[1:]) & between[:-1] & between[1:]):
                    yield "a curve", line[k : k + 2].min(axis=0), line[k : k + 2].max(axis=0)

    def _of_peak(self, line):
        """A curve is lost by a side if it rises there to a peak, and only its foot shows."""
        heights, peak = line[:, 1].clip(self._low[1], self._high[1]), line[:, 1].argmax()
        shown = heights[~self._outside(line)]
        if 0 < peak < len(line) - 1 and len(shown) and np.ptp(shown) < np.ptp(heights) / 2:
            yield "the peak of a curve", line.min(axis=0), line.max(axis=0)

    def _of_figure(self, path, filled):
        """An area or outline is lost if it keeps to the rim, and three quarters are beyond it."""
        rim = (self._high - self._low) / 10
        inner = self._low + rim, self._high - rim
        if not (pieces := [*map(Path, path.to_polygons(closed_only=False))]):
            return
        samples = np.concatenate([piece.interpolated(4).vertices for piece in pieces])
        corners = samples.min(axis=0), samples.max(axis=0)
        if filled:
            if path.contains_points(_grid(*inner, 12)).any() or not np.ptp(corners, axis=0).all():
                return
            samples = (grid := _grid(*corners, 60))[path.contains_points(grid)]
        elif any(piece.intersects_bbox(Bbox(inner), filled=False) for piece in pieces):
            return
        if len(samples) and self._outside(samples).mean() > 0.75:
            yield "an area" if filled else "an outline", *corners


def _grid(low, high, size):
    across, up = np.linspace(low, high, size + 2)[1:-1].T
    return np.column_stack([across.repeat(size), np.tile(up, size)])


@lru_cache(maxsize=16)
def _frame(axes):
    """The corners of the axes, with a point to spare, and the transform from SVG units."""
    low, high = axes.bbox.get_points()
    return (
        low - 1,
        high + 1,
        Affine2D().scale(1 / UNITS, -1 / UNITS).translate(0, axes.figure.bbox.height),
    )


def _on_screen(points, transform):
    return transform.transform(np.asarray(points, dtype=float).clip(-1e20, 1e20))
