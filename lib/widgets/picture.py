"""The decorators that turn a matplotlib function into a figure or an explorer."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any

from lib.widgets import export, markup
from lib.widgets.controls import Slider, Value
from lib.widgets.definition import Definition
from lib.widgets.host import Bundle, serves_web
from lib.widgets.scene import Scene, Update
from lib.widgets.web import explorer_html

Draw = Callable[..., Update | None]


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawn figure or explorer. As the last value of a cell, it shows itself.

    Examples
    --------
    >>> from lib.pictures.bayes_rules import price_of_a_miss
    >>> picture = price_of_a_miss().at(miss=2.5)
    >>> picture.state
    {'miss': 2.5, 'share': 0.5}
    >>> picture.readout.split(",")[0]
    'Say “ill” above 0.54'
    """

    definition: Definition
    scene: Scene

    def at(self, **values: Value) -> "Picture":
        """The same picture with the named sliders at any values that they allow."""
        return Picture(self.definition.starting_at(values), self.scene)

    @property
    def state(self) -> dict[str, Value]:
        """Each slider's value, by the name that ``at`` takes."""
        return self.definition.start

    @property
    def readout(self) -> str:
        """The sentence that describes this state."""
        return self.scene.frame(self.state).readout

    def save(self, path: str | PathLike[str]) -> None:
        """Write all the panels to one ``.pdf``, ``.svg`` or ``.png`` file that stands alone."""
        target = Path(path).expanduser()
        if (format := target.suffix[1:].lower()) not in export.FORMATS:
            raise ValueError(f"{target.name!r} must end in .pdf, .svg or .png.")
        target.write_bytes(export.sheet(self.scene, self.scene.frame(self.state), format))

    def __repr__(self) -> str:
        kind = "Explorer" if self.definition.sliders else "Figure"
        return f"[{kind}: {self.definition.title}. Run the cell to draw it.]"

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        definition, scene = self.definition, self.scene
        if serves_web():
            write = explorer_html if definition.sliders else markup.still
            return {"text/html": write(definition, scene)}
        return self._snapshot()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        bundles = [self._repr_mimebundle_()]
        if self.definition.sliders and not serves_web():
            from lib.widgets.live import LiveExplorer  # the book's build never loads ipywidgets

            bundles = LiveExplorer(self.definition, self.scene).outputs(snapshot=bundles[0])
        display(*bundles, raw=True)  # type: ignore[no-untyped-call]

    def _snapshot(self) -> Bundle:
        """This state in forms that need no kernel and no trust: HTML, and a PNG for printing."""
        definition, frame = self.definition, self.scene.frame(self.state)
        words = f"{markup.heading(definition)} {definition.caption} {frame.readout}"
        png = export.sheet(self.scene, frame, "png", words, dpi=130)
        return {
            "text/html": markup.snapshot(definition, self.scene, frame),
            "image/png": base64.b64encode(png).decode(),
            "text/plain": repr(self),
        }


def explorer(
    title: str,
    *,
    caption: str,
    alt: str,
    sliders: Sequence[Slider],
    presets: Mapping[str, Mapping[str, Value]] | None = None,
    panels: int = 1,
    height: float = 2.9,
) -> Callable[[Draw], Callable[..., Picture]]:
    """Make an explorer from a function that draws what is fixed and returns an ``update``.

    The function receives one ``Axes`` a panel, then whatever its caller passes. ``update`` receives
    the sliders' values by name, moves artists, and returns a line that describes the state.

    Parameters
    ----------
    title, caption, alt
        Plain text: a few words, the point that the picture makes, and what it looks like.
    sliders
        The controls.
    presets
        Named states, each a button. A slider that a preset leaves out goes to its start.
    panels, height
        The number of panels and their height in inches.

    Examples
    --------
    >>> slope = Slider("slope", "slope", [0, 1, 2], start=1)
    >>> @explorer("A line", caption="It turns.", alt="A line through zero.", sliders=[slope])
    ... def turning_line(axes):
    ...     (line,) = axes.plot([0, 1], [0, 2])
    ...     def update(slope):
    ...         line.set_ydata([0, slope])
    ...         return f"The slope is {slope}."
    ...     return update
    >>> turning_line().at(slope=2).readout
    'The slope is 2.'
    """

    def decorate(draw: Draw) -> Callable[..., Picture]:
        name = draw.__name__.replace("_", "-")
        definition = Definition(name, title, caption, alt, panels, height, sliders, presets or {})
        definition.check()

        @wraps(draw)
        def show(*args: Any, **kwargs: Any) -> Picture:
            def draw_with_data(*axes: Any) -> Update | None:
                return draw(*axes, *args, **kwargs)

            return Picture(definition, Scene(draw_with_data, panels, height, definition.start))

        show.definition = definition  # type: ignore[attr-defined]
        return show

    return decorate


def figure(
    title: str, *, caption: str, alt: str, panels: int = 1, height: float = 2.9
) -> Callable[[Draw], Callable[..., Picture]]:
    """Make a still figure from a function that draws on one ``Axes`` a panel.

    The parameters are those of ``explorer``.

    Examples
    --------
    >>> @figure("Squares", caption="They grow.", alt="A rising curve.")
    ... def squares(axes, count):
    ...     axes.plot([k**2 for k in range(count)])
    >>> squares(5).definition.title
    'Squares'
    """
    return explorer(title, caption=caption, alt=alt, sliders=(), panels=panels, height=height)
