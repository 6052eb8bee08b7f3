"""A matplotlib renderer that writes small SVG fragments.

A fragment has no ids and no definitions, so any number of them can share a page, and its colours
are the theme's CSS variables.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from html import escape
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, BboxBase, Transform
from numpy.typing import NDArray

from lib.widgets.labels import WIDEST_LINE, Bounds, Label, with_gaps
from lib.widgets.theme import css_color

UNITS = 20  # SVG units in a point; coordinates are whole numbers of them
_FAR = 1e6  # points; keeps a curve that shoots off the axes within a browser's range
_NEAR = 30  # points; text that starts further from its panel would lie over the page
_COMMANDS = {int(Path.LINETO): ("l", 1), int(Path.CURVE3): ("q", 2), int(Path.CURVE4): ("c", 3)}
_CURVES = [Path.CURVE3, Path.CURVE4]
_AS_ZEROS = str.maketrans("123456789", "0" * 9)  # digits are equally wide, so measure one
_ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}


@dataclass
class _Line:
    """A stroked path, which is written again with gaps when labels stand on it."""

    path: Path
    width: float
    bounds: Bounds
    fill: str
    stroke: str
    write: Callable[[Path, str], str]
    _last: tuple[tuple[Label, ...], str] | None = None

    @cached_property
    def whole(self) -> str:
        return self.write(self.path, self.fill + self.stroke)

    def behind(self, labels: Sequence[Label]) -> str:
        if not (near := tuple(label for label in labels if label.is_near(self.bounds))):
            return self.whole
        if self._last is None or self._last[0] != near:
            if (broken := with_gaps(self.path, self.width, near)) is None:
                self._last = near, self.whole
            else:
                self._last = (
                    near,
                    self.write(self.path, self.fill) + self.write(broken, self.stroke),
                )
        return self._last[1]


@dataclass
class Fragment:
    """Something drawn: its elements, and the room that its labels take."""

    parts: list[str | _Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def svg(self, labels: Sequence[Label] = ()) -> str:
        """The elements, with every line broken behind the given labels."""
        return "".join([at if isinstance(at, str) else at.behind(labels) for at in self.parts])


class FragmentRenderer(RendererBase):
    """Draws the artists of one figure, of ``width`` by ``height`` points at 72 dots an inch."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self._drawn = Fragment()
        self._size_of = lru_cache(maxsize=4096)(super().get_text_width_height_descent)

    def take(self) -> Fragment:
        """What has been drawn since the last call."""
        drawn, self._drawn = self._drawn, Fragment()
        return drawn

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        return self._size_of(s if ismath else s.translate(_AS_ZEROS), prop.copy(), ismath)

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        path = tidied(path, transform)
        points, codes = np.asarray(path.vertices), np.asarray(path.codes)
        fill, stroke = _fill(gc, rgbFace), _stroke(gc)
        if not (len(codes) and fill + stroke):
            return
        corners = points[codes != Path.CLOSEPOLY]
        reach = np.array([corners.min(axis=0), corners.max(axis=0)])
        frame = "{}"
        if (box := gc.get_clip_rectangle()) is not None and not _inside(box, reach).all():
            frame, reach = self._viewport(box), reach.clip(*box.get_points())

        def write(path: Path, style: str) -> str:
            if not (len(path) and style):
                return ""
            data = _path_data(self.on_page(np.asarray(path.vertices)), np.asarray(path.codes))
            return frame.format(f'<path d="{data}" style="{style}"/>')

        if stroke and (width := gc.get_linewidth()) <= WIDEST_LINE:
            bounds = tuple(reach.ravel().tolist())
            self._drawn.parts.append(_Line(path, width, bounds, fill, stroke, write))
        else:
            self._drawn.parts.append(write(path, fill + stroke))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        centres = trans.transform(np.asarray(path.vertices))
        centres = centres[np.isfinite(centres).all(axis=1)]
        if (box := gc.get_clip_rectangle()) is not None:  # a marker is drawn whole or not at all
            inside = _inside(box, centres)
            if inside.tolist() == [False]:  # how a collection of one path arrives: from the origin
                super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
                return
            centres = centres[inside]
        shape = marker_path.cleaned(marker_trans + Affine2D().scale(UNITS, -UNITS), curves=True)
        outline = np.rint(np.asarray(shape.vertices)[:-1]).astype(np.int64)
        if _is_plain_dot(gc, marker_path, rgbFace):  # a line of no length with round ends
            width = np.ptp(outline[:, 0]) + round(gc.get_linewidth() * UNITS)
            mark = "h0"
            style = f"{_paint('stroke', tuple(rgbFace))}stroke-width:{width};stroke-linecap:round"
        else:
            mark = _path_data(outline, np.asarray(shape.codes)[:-1])
            style = _fill(gc, rgbFace) + _stroke(gc)
        if len(centres) and mark and style:
            data = "".join(f"M{x} {y}{mark}" for x, y in self.on_page(centres).tolist())
            self._drawn.parts.append(f'<path d="{data}" style="{style}"/>')

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        if not (-_NEAR < x < self.width + _NEAR and -_NEAR < y < self.height + _NEAR):
            return  # it follows something that has left the picture
        size, turn = self.get_text_width_height_descent(s, prop, ismath), np.radians(angle)
        if s.strip() and gc.get_rgb()[3]:
            self._drawn.labels.append(Label.on_baseline(x, y, size, turn))
        if ismath:  # formulas become outlines
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        # Anchor the text where it is aligned, in case the reader's font is wider or narrower.
        anchor, share = _ANCHORS[mtext.get_horizontalalignment() if mtext else "left"]
        if angle:
            anchor, share = _ANCHORS["center"]
        shift = share * size[0]
        left, top = self.on_page(np.array([x + shift * np.cos(turn), y + shift * np.sin(turn)]))
        style = f"{_paint('fill', gc.get_rgb())}font-size:{prop.get_size_in_points() * UNITS:g}px"
        style += f";text-anchor:{anchor}" * (anchor != "start")
        style += ";font-weight:bold" * (prop.get_weight() == "bold")
        style += ";font-style:italic" * (prop.get_style() == "italic")
        rotation = f' transform="rotate({-angle:.4g} {left} {top})"' if angle else ""
        self._drawn.parts.append(
            f'<text x="{left}" y="{top}"{rotation} style="{style}">{escape(s)}</text>'
        )

    def draw_image(self, *args: Any, **kwargs: Any) -> None:
        raise ValueError("A bitmap cannot follow the page's theme: draw it with contourf instead.")

    def on_page(self, points: NDArray[np.float64]) -> NDArray[np.int64]:
        """Whole SVG coordinates, which run downwards, for points in display coordinates."""
        flipped = points.clip(-_FAR, _FAR) * (UNITS, -UNITS) + (0, self.height * UNITS)
        return np.asarray(np.rint(flipped), dtype=np.int64)

    def _viewport(self, box: BboxBase) -> str:
        """The format of a nested viewport, which cuts off an element that leaves the box."""
        (x, bottom), (right, y) = self.on_page(box.get_points()).tolist()
        width, height = right - x, bottom - y
        return (
            f'<svg x="{x}" y="{y}" width="{width}" height="{height}" '
            f'viewBox="{x} {y} {width} {height}">{{}}</svg>'
        )


def tidied(path: Path, transform: Transform) -> Path:
    """The transformed path with finite points alone, and none that an eye would not miss."""
    simplify = len(path) > 16 and (path.codes is None or not np.isin(path.codes, _CURVES).any())
    clean = path.cleaned(transform, remove_nans=True, simplify=simplify, curves=True)
    points, codes = np.asarray(clean.vertices).clip(-_FAR, _FAR), np.asarray(clean.codes)
    return Path(points[:-1], codes[:-1])  # the last code is STOP


def _inside(box: BboxBase, points: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which points lie in the box, give or take half a point."""
    low, high = box.get_points()
    return np.asarray(((points >= low - 0.5) & (points <= high + 0.5)).all(axis=1))


def _path_data(points: NDArray[np.int64], codes: NDArray[np.uint8]) -> str:
    """SVG path data in relative steps, which are short and compress well."""
    parts: list[str] = []
    pen = start = np.zeros(2, dtype=np.int64)
    edges = [0, *(np.flatnonzero(codes[1:] != codes[:-1]) + 1).tolist(), len(codes)]
    for begin, end in zip(edges, edges[1:] if len(codes) else [], strict=False):
        code, run = int(codes[begin]), points[begin:end]
        if code == Path.CLOSEPOLY:
            parts.append("z")
            pen = start
        elif code == Path.MOVETO:
            parts.append("m{} {}".format(*(run[-1] - pen).tolist()))
            pen = start = run[-1]
        else:
            letter, size = _COMMANDS[code]
            origins = np.concatenate([[pen], run[size - 1 : -1 : size]]).repeat(size, axis=0)
            parts.append(letter + " ".join(map(str, (run - origins).ravel().tolist())))
            pen = run[-1]
    return "".join(parts).replace(" -", "-")


@lru_cache(maxsize=1024)
def _paint(role: str, color: tuple[float, ...]) -> str:
    """The CSS for a fill or a stroke, or nothing if it is transparent."""
    red, green, blue, alpha = (*color, 1.0)[:4]
    if alpha == 0:
        return ""
    opacity = f"{role}-opacity:{alpha:.2g};" if alpha < 1 else ""
    return f"{role}:{css_color(to_hex((red, green, blue)))};{opacity}"


def _fill(gc: GraphicsContextBase, face: Any) -> str:
    """The CSS of a path's inside, or nothing if it would be invisible."""
    if gc.get_hatch():
        raise ValueError("Hatching is not drawn in the book's figures: use a tint and a label.")
    return "" if face is None else _paint("fill", tuple(face))


def _stroke(gc: GraphicsContextBase) -> str:
    """The CSS of a path's line, or nothing if it would be invisible."""
    stroke = _paint("stroke", gc.get_rgb()) if gc.get_linewidth() else ""
    if stroke:
        stroke += f"stroke-width:{gc.get_linewidth() * UNITS:.0f};"
        if dashes := gc.get_dashes()[1]:
            lengths = " ".join(f"{dash * UNITS:.0f}" for dash in np.array(dashes))
            stroke += f"stroke-dasharray:{lengths};"
    return stroke


def _is_plain_dot(gc: GraphicsContextBase, marker: Path, face: Any) -> bool:
    """Whether a marker is a disc of one colour."""
    return (
        face is not None
        and np.array_equal(marker.vertices, Path.unit_circle().vertices)
        and (not gc.get_linewidth() or tuple(face) == tuple(gc.get_rgb()))
    )
