"""A picture outside the book: all its panels on one white sheet, as a PDF, an SVG or a PNG."""

from io import BytesIO
from textwrap import fill
from typing import Any, cast

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from lib.widgets.edges import mark_edges
from lib.widgets.labels import WIDEST_LINE, Label, with_gaps
from lib.widgets.scene import Frame, Scene
from lib.widgets.svg import tidied
from lib.widgets.theme import PAPER, themed

FORMATS = ("pdf", "svg", "png")
_LINE, _LETTER, _MARGIN = 0.17, 0.072, 0.1  # inches: of the words below, and round the sheet


class _GapLeaver:
    """Stands in for any renderer, and breaks its lines behind labels as the page does."""

    draw_path_collection = RendererBase.draw_path_collection  # which draws path by path

    def __init__(self, renderer: RendererBase, labels: list[Label], to_points: Transform) -> None:
        self._renderer, self._labels, self._to_points = renderer, tuple(labels), to_points

    def __getattr__(self, name: str) -> Any:
        return getattr(self._renderer, name)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        width, broken = gc.get_linewidth(), None
        if 0 < width <= WIDEST_LINE:
            broken = with_gaps(tidied(path, transform + self._to_points), width, self._labels)
        if broken is None:
            return self._renderer.draw_path(gc, path, transform, rgbFace)
        gc.set_linewidth(0)
        self._renderer.draw_path(gc, path, transform, rgbFace)
        gc.set_linewidth(width)
        return self._renderer.draw_path(gc, broken, self._to_points.inverted())


class _Panel(Artist):
    """A panel's own figure, drawn with its lower left corner at a place on the sheet."""

    def __init__(self, panel: Figure, labels: list[Label], corner: tuple[float, float]) -> None:
        super().__init__()
        self._panel, self._labels, self._corner = panel, labels, np.array(corner)

    def draw(self, renderer: RendererBase) -> None:
        panel, home, dpi = self._panel, self._panel.bbox_inches.get_points().copy(), self._panel.dpi
        panel.set_dpi(self.figure.dpi)
        panel.bbox_inches.set_points(home + self._corner)
        to_points = Affine2D().scale(72 / panel.dpi).translate(*-72 * self._corner)
        try:
            panel.draw(cast(RendererBase, _GapLeaver(renderer, self._labels, to_points)))
            for artist in (child for axes in panel.axes for child in axes.get_children()):
                mark_edges(artist, renderer)
        finally:
            panel.bbox_inches.set_points(home)
            panel.set_dpi(dpi)


def sheet(scene: Scene, frame: Frame, format: str, words: str = "", dpi: int = 300) -> bytes:
    """The bytes of a file with the scene at its latest frame: panels two to a row, above words."""
    panels = scene.figures
    width, height = panels[0].get_size_inches()
    columns, rows = min(len(panels), 2), (len(panels) + 1) // 2
    lines = fill(words, int(columns * width / _LETTER))
    foot = _MARGIN + _LINE * len(lines.splitlines())
    # Hinting is slow, and would space the letters of a PNG unlike those of the other formats.
    with themed(), rc_context({"text.hinting": "no_hinting"}):
        figure = Figure((columns * width + 2 * _MARGIN, rows * height + foot + _MARGIN))
        for k, panel in enumerate(panels):
            corner = _MARGIN + k % 2 * width, foot + (rows - 1 - k // 2) * height
            figure.add_artist(_Panel(panel, frame.labels[k], corner))
        inches = figure.dpi_scale_trans
        figure.text(_MARGIN, foot, lines, size=9, va="top", transform=inches, parse_math=False)
        figure.savefig(file := BytesIO(), format=format, dpi=dpi, facecolor=PAPER)
    return file.getvalue()
