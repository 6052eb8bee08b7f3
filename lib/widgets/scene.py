"""A picture's live matplotlib artists, turned into SVG layer by layer."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from lib.widgets.controls import Value
from lib.widgets.edges import mark_edges
from lib.widgets.labels import Label
from lib.widgets.looks import look
from lib.widgets.svg import UNITS, Fragment, FragmentRenderer
from lib.widgets.theme import themed

#: Moves an explorer's artists to the sliders' values, and returns one line that describes them.
Update = Callable[..., str]

_WIDE, _NARROW = 4.4, 3.7  # inches: a panel on its own, and one of several

_Layer = tuple[Fragment, str]  # an artist, and its arrowheads at the edge


@dataclass(frozen=True)
class Frame:
    """One state: each panel's SVG layers, bottom first and arrowheads last, and a line of text."""

    panels: list[list[str]]
    readout: str
    labels: list[list[Label]]  #: the room that each panel's text takes


class Scene:
    """Draws a picture once, then redraws only the artists that an update touches.

    Each panel is a figure of its own, so that the page can set them side by side or stack them.
    """

    def __init__(
        self,
        draw: Callable[..., Update | None],
        panels: int,
        height: float,
        start: Mapping[str, Value],
    ) -> None:
        size = (_WIDE if panels == 1 else _NARROW, height)
        self.view_box = f"0 0 {size[0] * 72 * UNITS:.0f} {size[1] * 72 * UNITS:.0f}"
        self._renderer = FragmentRenderer(size[0] * 72, size[1] * 72)
        self.drawn: dict[Artist, _Layer] = {}  #: the layers of the last frame
        with themed():
            self.figures = [Figure(size, dpi=72, layout="constrained") for _ in range(panels)]
            self._update = draw(*(figure.add_subplot() for figure in self.figures))
            if self._update:
                self._update(**start)
            for figure in self.figures:  # settle the layout, then keep it still
                FigureCanvasAgg(figure)
                figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
                figure.set_layout_engine("none")
                figure.draw(self._renderer)  # which places the titles, and the axes of fixed aspect
            self._renderer.take()
        self._limits = self._current_limits()

    def frame(self, values: Mapping[str, Value]) -> Frame:
        """Move to the given slider values and return what is now drawn."""
        (frame,) = self.frames([values])
        return frame

    def frames(self, states: Iterable[Mapping[str, Value]]) -> Iterator[Frame]:
        """The frame of each state. An artist that comes back to an earlier look is not redrawn."""
        seen: dict[Hashable, _Layer] = {}
        with themed():
            yield from (self._frame(values, seen) for values in states)

    def redraw(self, values: Mapping[str, Value] | None = None) -> list[str]:
        """Each panel drawn whole by matplotlib, reusing nothing, as it is or at given values."""
        panels = []
        with themed():
            if values and self._update:
                self._update(**values)
            for figure in self.figures:
                figure.draw(self._renderer)
                whole = self._renderer.take()
                panels.append(whole.svg(whole.labels) + "".join(map(self._marks, _layers(figure))))
        self.drawn = {}  # drawing has lowered the flags that tell which layers are out of date
        return panels

    def on_page(self, panel: int, points: ArrayLike) -> NDArray[np.int64]:
        """The SVG coordinates of points that are given in the units of a panel's axes."""
        return self._renderer.on_page(self.figures[panel].axes[0].transData.transform(points))

    def _frame(self, values: Mapping[str, Value], seen: dict[Hashable, _Layer]) -> Frame:
        readout = self._update(**values) if self._update else ""
        if self._current_limits() != self._limits:
            raise ValueError("An update moved the axes. Fix both limits before returning it.")
        artists = [_layers(figure) for figure in self.figures]
        self.drawn = {artist: self._layer(artist, seen) for panel in artists for artist in panel}
        frame = Frame([], readout, [])
        for layers in ([self.drawn[artist] for artist in panel] for panel in artists):
            labels = [label for fragment, _ in layers for label in fragment.labels]
            arrowheads = "".join([marks for _, marks in layers])
            frame.panels.append([*(fragment.svg(labels) for fragment, _ in layers), arrowheads])
            frame.labels.append(labels)
        return frame

    def _layer(self, artist: Artist, seen: dict[Hashable, _Layer]) -> _Layer:
        if artist in self.drawn and not artist.stale:
            return self.drawn[artist]
        if (key := look(artist)) is None or key not in seen:
            artist.draw(self._renderer)
            seen[key] = self._renderer.take(), self._marks(artist)
        artist.stale = False  # an empty or hidden artist leaves the flag up
        return seen[key]

    def _marks(self, artist: Artist) -> str:
        mark_edges(artist, self._renderer)
        return self._renderer.take().svg()

    def _current_limits(self) -> list[tuple[float, ...]]:
        return [axes.viewLim.bounds for figure in self.figures for axes in figure.axes]


def _layers(figure: Figure) -> list[Artist]:
    """The artists of a figure's axes in the order in which matplotlib paints them."""
    layers: list[Artist] = []
    for axes in filter(Axes.get_visible, figure.axes):
        hidden: set[Artist] = {axes.patch}
        if not (axes.axison and axes.get_frame_on()):
            hidden.update(axes.spines.values())
        if not axes.axison:
            hidden.update([axes.xaxis, axes.yaxis])
        shown = [artist for artist in axes.get_children() if artist not in hidden]
        layers += sorted(shown, key=Artist.get_zorder)
    return layers
