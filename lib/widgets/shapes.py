"""Any artist as plain geometry: points, lines, outlines or areas, in one colour."""

from itertools import cycle
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch, Rectangle, StepPatch
from matplotlib.path import Path
from matplotlib.spines import Spine
from matplotlib.text import Annotation
from matplotlib.transforms import Transform
from matplotlib.typing import ColorType

from lib.widgets.segments import Points

Kind = Literal["points", "lines", "outline", "area"]


class Shape(NamedTuple):
    """A path, and the transform that takes it to the screen. A nan divides separate lines."""

    kind: Kind
    path: Path
    transform: Transform
    color: ColorType


def shapes_of(artist: Artist) -> list[Shape]:
    """What the artist draws. A bar or an annotation's arrow is the point that it reaches."""
    if isinstance(artist, Line2D):
        kind: Kind = "points" if artist.get_linestyle() == "None" else "lines"
        color = to_rgba(artist.get_color(), artist.get_alpha())
        return [Shape(kind, artist.get_path(), artist.get_transform(), color)]
    if isinstance(artist, Collection):
        return _of_collection(artist)
    if isinstance(artist, Patch) and not isinstance(artist, Spine):
        return [_of_patch(artist)]
    if isinstance(artist, Annotation) and artist.arrow_patch and artist.xycoords == "data":
        data = artist.axes.transData  # type: ignore[union-attr]
        return [Shape("points", Path([artist.xy]), data, artist.arrow_patch.get_edgecolor())]
    return []


def _of_collection(artist: Collection) -> list[Shape]:
    faces: Any = artist.get_facecolor()
    transform = artist.get_transform()
    if not (colors := [*faces, *artist.get_edgecolor()]):
        return []
    if isinstance(artist, PathCollection):
        points: Points = np.ma.filled(np.ma.asarray(artist.get_offsets(), dtype=float), np.nan)
        return [Shape("points", Path(points), artist.get_offset_transform(), colors[0])]
    if isinstance(artist, LineCollection):
        parts = [part for line in artist.get_segments() for part in (line, (np.nan, np.nan))]
        return [Shape("lines", Path(np.vstack(parts)), transform, colors[0])] if parts else []
    kind: Kind = "area" if len(faces) else "outline"
    paths = zip(artist.get_paths(), cycle(faces if len(faces) else colors))
    return [Shape(kind, path, transform, color) for path, color in paths]


def _of_patch(patch: Patch) -> Shape:
    filled = patch.get_fill() and to_rgba(patch.get_facecolor())[3] > 0
    color = patch.get_facecolor() if filled else patch.get_edgecolor()
    if isinstance(patch, Rectangle) and (end := _end_of_bar(patch)) is not None:
        return Shape("points", Path(end), patch.get_data_transform(), color)
    if isinstance(patch, FancyArrowPatch):
        corners = np.asarray(patch.get_path().vertices)[:-1]  # the last may only close the head
        tip = np.hypot(*(corners - corners[0]).T).argmax()
        return Shape("lines", Path(corners[[0, tip]]), patch.get_transform(), color)
    if isinstance(patch, StepPatch):
        steps = Path(np.asarray(patch.get_path().vertices)[1:-1])
        return Shape("lines", steps, patch.get_transform(), color)
    return Shape("area" if filled else "outline", patch.get_path(), patch.get_transform(), color)


def _end_of_bar(patch: Rectangle) -> Points | None:
    """The middle of a bar's far end. Matplotlib pins the axis to a bar's foot, and to no other."""
    (x, y), width, height = patch.get_xy(), patch.get_width(), patch.get_height()
    if patch.sticky_edges.y and height:
        return np.array([[x + width / 2, y + height]], dtype=float)
    if patch.sticky_edges.x and width:
        return np.array([[x + width, y + height / 2]], dtype=float)
    return None
