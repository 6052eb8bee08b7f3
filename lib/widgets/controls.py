"""Sliders, and the positions that they can take."""

import math
from collections.abc import Iterable, Mapping
from copy import copy
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from lib.checks import Support, as_parameter
from lib.widgets.grammar import read_number

Value = float | int | str
FINE_STEPS = 100  # at least so many along a slider in Jupyter, where whole numbers allow


class Slider:
    """A slider over numbers or words.

    Parameters
    ----------
    name
        The keyword under which the explorer's ``update`` receives the value.
    label
        What the reader sees, in plain Unicode.
    values
        The positions in the HTML, in order. Jupyter adds finer ones between them.
    start
        The position at first and after a reset.
    format
        How a number is shown, as for ``format``.
    allowed
        Every number that ``update`` can take, for a reader who types one. By default, all from the
        lowest position to the highest, and whole numbers only if every position is an ``int``.
    kind
        ``"time"`` adds Play, and ``"sample"`` makes the slider a "Draw again" button. A slider
        over words alone is a row of buttons.
    drag
        Where the value is a place: ``{0: "x"}`` if it is the first panel's horizontal coordinate.
    trains
        Whether each position costs a training run, which excuses having few of them.

    Examples
    --------
    >>> Slider("sigma2", "σ₂", [1.5, 2, 2.5], start=2).labels
    ['1.5', '2', '2.5']
    """

    def __init__(
        self,
        name: str,
        label: str,
        values: Iterable[Any],
        start: Value,
        format: str = "g",
        allowed: Support | None = None,
        *,
        kind: Literal["amount", "time", "sample"] = "amount",
        drag: Mapping[int, Literal["x", "y"]] | None = None,
        trains: bool = False,
    ) -> None:
        self.name, self.label, self.format = name, label, format
        self.drag, self.trains = drag or {}, trains
        self.values = [_tidy(value) for value in values]
        if len(set(self.labels)) < max(len(self.labels), 2):
            raise ValueError(f"Slider {name!r} needs two or more values, all shown differently.")
        self.kind = "words" if kind == "amount" and not self.numbers else kind
        self.start = self.position(start)
        whole = all(isinstance(number, int) for number in self.numbers)
        low, high = min(self.numbers, default=0), max(self.numbers, default=0)
        self.allowed = allowed or Support(low, high, discrete=whole, closed=True)

    @property
    def numbers(self) -> list[float]:
        """The positions that are not words."""
        return [value for value in self.values if not isinstance(value, str)]

    @property
    def labels(self) -> list[str]:
        """What the reader sees at each position."""
        return [_label(value, self.format) for value in self.values]

    def shown(self, value: Value) -> str:
        """What the reader sees for any value: more digits, if the usual ones would change it."""
        return value if isinstance(value, str) else typed(value, self.format, digits=6)

    def position(self, value: Value) -> int:
        """The index of ``value`` among the slider's values."""
        for form in (value, _tidy(value)):
            if form in self.values:
                return self.values.index(form)
        raise ValueError(f"Slider {self.name!r} has no value {value!r}; it has {self.values}.")

    def checked(self, value: Value) -> Value:
        """The value as ``update`` takes it. One that it cannot take is refused."""
        if not self.numbers or (isinstance(value, str) and value in self.values):
            return self.values[self.position(value)]
        if isinstance(value, str):
            raise ValueError(f"{self.label} is {value!r}, but must be {self.allowed}.")
        number: float = as_parameter(value, self.allowed, self.label)
        return next((at for at in self.numbers if math.isclose(at, number, rel_tol=1e-11)), number)

    def starting_at(self, value: Value) -> "Slider":
        """The same slider with another start, which becomes a position if it is not one."""
        moved, value = copy(self), self.checked(value)
        if not isinstance(value, str) and value not in self.values:
            moved.values = self._with_numbers([value])
        moved.start = moved.values.index(value)
        return moved

    def fine_values(self) -> list[Value]:
        """The positions with round numbers between them, a hundred or so in all."""
        parts = max(FINE_STEPS / max(len(self.numbers) - 1, 1), 1)
        gaps, whole = pairwise(sorted(self.numbers)), self.allowed.discrete
        return self._with_numbers([x for gap in gaps for x in _round_between(*gap, parts, whole)])

    def _with_numbers(self, more: list[float]) -> list[Value]:
        words = [value for value in self.values if isinstance(value, str)]
        return [*sorted({*self.numbers, *more}), *words]


def finer(values: Iterable[Any], count: int) -> list[float]:
    """Rising numbers, with round ones put between them until there are ``count``.

    Whole numbers stay whole, so there are fewer if they run out.

    Examples
    --------
    >>> finer([1, 2, 5, 20, 100], 10)
    [1, 2, 3, 4, 5, 10, 15, 20, 60, 100]
    """
    given: list[Any] = [_tidy(value) for value in values]
    whole = all(isinstance(value, int) for value in given)
    numbers = list(given)
    while len(numbers) < count:
        gaps = [(low, high) for low, high in pairwise(numbers) if high - low > 1 or not whole]
        if not gaps:
            break
        # A gap's width counts the given steps, so that their spacing, even or not, is kept.
        widths = np.diff(np.interp(gaps, given, range(len(given)))).ravel()
        low, high = max(zip(widths.round(6), gaps, strict=True))[1]
        between = _round_between(low, high, 2, whole)
        off_centre = np.abs(np.interp(between, (low, high), (-1, 1))).round(6)
        numbers = sorted([*numbers, between[off_centre.argmin()]])
    return numbers


def typed(value: float, spec: str = "g", digits: int = 15) -> str:
    """A slider's value in the form ``spec``, or with more digits if that would round it."""
    usual = _label(value + 0, spec)
    faithful = math.isclose(read_number(usual), value, rel_tol=1e-14)
    return usual if faithful else _label(value, f".{digits}g")


def _round_between(low: float, high: float, parts: float, whole: bool) -> list[Any]:
    """The multiples of 1, 2 or 5 times a power of ten that cut a gap into ``parts`` or more."""
    most = max((high - low) / parts, 1 if whole else 0)
    power = 10.0 ** math.floor(math.log10(most) + 1e-9)
    step = max(step for step in (power, 2 * power, 5 * power) if step <= most * (1 + 1e-6))
    multiples = np.arange(np.ceil(low / step), high / step) * step
    return [int(x) if whole else _tidy(x) for x in multiples]


def _label(value: Value, spec: str) -> str:
    return value if isinstance(value, str) else format(value, spec).replace("-", "−")


def _tidy(value: Any) -> Value:
    """A plain Python value, without the rounding dust that ``np.arange`` leaves."""
    plain: Value = value.item() if isinstance(value, np.generic) else value
    return round(plain, 12) + 0.0 if isinstance(plain, float) else plain
