"""Arrowheads at the edge of the axes, for whatever has gone beyond it.

They mark a point outside, a line wholly outside, a straight stroke that starts inside and ends
outside, and a curve where it passes the top or the bottom. A curve that leaves by a side, an area
and an outline are understood to go on, so they are marked only when most of them is lost.
``gid="scenery"`` turns the arrowheads off.
"""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from lib.widgets.segments import Points, along, segments_of, span_in_box
from lib.widgets.shapes import Shape, shapes_of
from lib.widgets.theme import PAPER

_HEAD = np.array([0, -8 + 3j, -6, -8 - 3j, 0])  # points, with the tip at 0, pointing right
_HEAD_CODES = [Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY]
_APART = 7  # points; one artist's arrowheads that are closer than this merge
_SLACK = 0.5  # points; so far beyond the edge is still on it
_RIM = 1 / 6  # of the axes; an area that comes further in than this is plain to see
_SPECK = 2  # points, or square points; too little to see
_HUGE = 1e30  # stands for an infinite coordinate, which a transform would turn into nan
_FAR = 1e6  # points; an area that reaches further would lose its digits

Arrows = tuple[Points, Points]  # the tips, and the directions in which they point


def mark_edges(artist: Artist, renderer: RendererBase) -> None:
    """Draw an arrowhead wherever the artist leaves its axes."""
    if not (artist.axes and artist.get_visible()) or artist.get_gid() == "scenery":
        return
    point = float(renderer.points_to_pixels(1.0))  # type: ignore[arg-type]
    low, high = artist.axes.bbox.get_points() / point
    for shape in shapes_of(artist):
        points = shape.transform.transform(np.clip(shape.path.vertices, -_HUGE, _HUGE)) / point
        if _outside(points, low, high).any() and (found := [*_arrows(shape, points, low, high)]):
            tips, directions = map(np.concatenate, zip(*found, strict=True))
            _draw(renderer, tips.clip(low, high), directions, shape.color)


def _arrows(shape: Shape, points: Points, low: Points, high: Points) -> Iterator[Arrows]:
    if shape.kind == "points":
        lost = _outside(points, low, high) & ~np.isnan(points).any(axis=1)
        yield _towards(points[lost], low, high)
    elif shape.kind == "lines":
        for line in _lines(points):
            yield from _of_line(line, low, high)
    else:
        path = Path(points.clip(-_FAR, _FAR), shape.path.codes)
        yield from _of_figure(path, shape.kind == "area", low, high)


def _outside(points: Points, low: Points, high: Points) -> NDArray[np.bool_]:
    return np.asarray(((points < low - _SLACK) | (points > high + _SLACK)).any(axis=1))


def _lines(points: Points) -> list[Points]:
    """The separate lines of an artist, which nan divides."""
    parts = np.split(points, np.flatnonzero(np.isnan(points).any(axis=1)))
    return [line for line in (parts[0], *(part[1:] for part in parts[1:])) if len(line)]


def _towards(points: Points, low: Points, high: Points) -> Arrows:
    """Arrows at the nearest places on the edge."""
    beyond = points - points.clip(low, high)
    return points, np.sign(beyond) * (np.abs(beyond) > _SLACK)


def _of_line(line: Points, low: Points, high: Points) -> Iterator[Arrows]:
    if not (outside := _outside(line, low, high)).any():
        return
    segments = segments_of(line if len(line) > 1 else line[[0, 0]])
    steps = segments[:, 1] - segments[:, 0]
    enters, leaves = span_in_box(segments, low - _SLACK, high + _SLACK)
    if not (seen := enters < leaves).any():
        yield _towards(_nearest(segments, (low + high) / 2), low, high)
    elif len(line) > 2 or ((line > low + _SLACK) & (line < high - _SLACK)).all(axis=1).any():
        goes_on = len(line) > 2 and not _mostly_aside(segments, low, high)
        for crosses, share, sign in ((outside[:-1], enters, -1), (outside[1:], leaves, 1)):
            tips = along(segments, share)
            if goes_on:
                crosses = crosses & ((tips[:, 1] < low[1]) | (tips[:, 1] > high[1]))
            yield tips[seen & crosses], sign * steps[seen & crosses]


def _mostly_aside(segments: Points, low: Points, high: Points) -> bool:
    """Whether most of a curve's rise and fall is beyond one side. A flat tail has none."""
    rises = np.abs(np.diff(segments[..., 1].clip(low[1], high[1]))).ravel()
    spans = [
        span_in_box(segments, -np.inf, (low[0] - _SLACK, np.inf)),
        span_in_box(segments, (high[0] + _SLACK, -np.inf), np.inf),
    ]
    return any(rises @ (leaves - enters).clip(0) > rises.sum() / 2 for enters, leaves in spans)


def _of_figure(path: Path, filled: bool, low: Points, high: Points) -> Iterator[Arrows]:
    """One arrow, if its middle is outside and it keeps to the rim, or if none of it shows."""

    def shows(margin: Points) -> bool:
        if filled:  # by area, since the tail of a density has an outline and nothing to see
            inner = path.clip_to_bbox(Bbox([low + margin, high - margin]))
            return bool(abs(_sizes(_sides(inner, filled), filled).sum()) > _SPECK)
        return bool(np.less(*span_in_box(sides, low + margin, high - margin)).any())

    sizes = _sizes(sides := _sides(path, filled), filled)
    if abs(sizes.sum()) <= _SPECK or shows(_RIM * (high - low)):
        return
    middle = sizes @ sides.sum(axis=1) / sizes.sum() / (3 if filled else 2)
    if _outside(middle[None], low, high).any():
        yield _towards(middle[None], low, high)
    elif not shows(np.zeros(2)):
        yield _towards(_nearest(sides, (low + high) / 2), low, high)


def _sides(path: Path, closed: bool) -> Points:
    pieces = [segments_of(np.asarray(piece)) for piece in path.to_polygons(closed_only=closed)]
    return np.concatenate([np.empty((0, 2, 2)), *pieces])


def _sizes(sides: Points, filled: bool) -> Points:
    """Each side's length, or the signed area of its triangle with the origin."""
    (x0, y0), (x1, y1) = sides.transpose(1, 2, 0)
    return np.asarray((x0 * y1 - x1 * y0) / 2 if filled else np.hypot(x1 - x0, y1 - y0))


def _nearest(segments: Points, place: Points) -> Points:
    """The one point of the segments that is nearest to a place, as a row."""
    steps = segments[:, 1] - segments[:, 0]
    shares = ((place - segments[:, 0]) * steps).sum(axis=1) / ((steps**2).sum(axis=1) + 1e-12)
    points = along(segments, shares.clip(0, 1))
    return points[[np.hypot(*(points - place).T).argmin()]]


def _draw(renderer: RendererBase, tips: Points, directions: Points, color: ColorType) -> None:
    if not len(tips):
        return
    kept = np.unique(np.floor(tips / _APART) @ (1, 1j), return_index=True)[1]
    turns = np.exp(1j * np.angle(directions[kept] @ (1, 1j)))
    corners = renderer.points_to_pixels((tips[kept] @ (1, 1j))[:, None] + turns[:, None] * _HEAD)
    corners = np.ravel(corners)
    path = Path(np.column_stack([corners.real, corners.imag]), _HEAD_CODES * len(kept))
    *rgb, alpha = to_rgba(color)
    pen = renderer.new_gc()
    pen.set_foreground((*rgb, max(alpha, 0.6)))  # type: ignore[arg-type]
    pen.set_linewidth(1.1)
    renderer.draw_path(pen, path, IdentityTransform(), to_rgba(PAPER))
    pen.restore()
