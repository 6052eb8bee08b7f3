"""Refusals: the values that an input may take, and the sizes that a request may have."""

from dataclasses import dataclass
from itertools import chain
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lib.numerics.arrays import Array

MAX_VALUES = 200_000_000  # numbers held at once: 1.6 GB
MAX_WORK = 10**9  # numbers drawn or visited in one call: about a minute


class DataError(ValueError):
    """A refusal that knows the row and column at fault, so that a caller can give their names.

    The message has ``{place}`` where they belong, or ``place`` itself if that is given.

    Examples
    --------
    >>> error = DataError("{place} is negative.", row=0, column=1)
    >>> print(error)
    row 0, column 1 is negative.
    >>> print(error.named(rows=["Monday"], columns=["heat", "visits"]))
    row Monday, column 'visits' is negative.
    """

    def __init__(self, message: str, row: Any = None, column: Any = None, place: str = "") -> None:
        self.message, self.row, self.column = message, row, column
        parts = [(row, f"row {row}"), (column, f"column {column!r}")]
        self.place = place or ", ".join(text for value, text in parts if value is not None)
        super().__init__(self.place.join(message.rsplit("{place}", 1)))

    def named(self, rows: Any = None, columns: Any = None) -> "DataError":
        """Return the refusal with its row and column looked up in these lists of names."""
        if self.row is None and self.column is None:
            return self
        row = self.row if rows is None or self.row is None else rows[self.row]
        column = self.column if columns is None or self.column is None else columns[self.column]
        return DataError(self.message, row, column)


def reworded(error: ValueError, before: str = "", after: str = "") -> ValueError:
    """Return a refusal with words added around it, and with its place if it has one."""
    if isinstance(error, DataError):
        return DataError(before + error.message + after, error.row, error.column, error.place)
    return ValueError(f"{before}{error}{after}")


@dataclass(frozen=True)
class Support:
    """An interval of the line, or the whole numbers in it.

    Parameters
    ----------
    low, high
        The ends.
    discrete
        Whether only whole numbers belong.
    closed
        Whether finite ends belong. For whole numbers they always do.

    Examples
    --------
    >>> Support(0, discrete=True).contains(np.array([0, 2.5, -1]))
    array([ True, False, False])
    >>> print(Support(0))
    a finite number > 0
    """

    low: float = -inf
    high: float = inf
    discrete: bool = False
    closed: bool = False

    def __str__(self) -> str:
        above, below = ("≥", "≤") if self.closed or self.discrete else (">", "<")
        ends = ((above, self.low), (below, self.high))
        limits = " and ".join(f"{sign} {end:,.15g}" for sign, end in ends if abs(end) < inf)
        return f"a {'whole' if self.discrete else 'finite'} number {limits}".strip()

    def contains(self, x: Array) -> NDArray[np.bool_]:
        """Say of each value whether it belongs."""
        if self.low == -inf and self.high == inf and not self.discrete:
            return np.isfinite(x)
        if not (self.closed or self.discrete):
            return (x > self.low) & (x < self.high)
        above = x > -inf if self.low == -inf else x >= self.low
        inside: NDArray[np.bool_] = above & (x < inf if self.high == inf else x <= self.high)
        return inside & (x == np.floor(x)) if self.discrete else inside

    def check(self, x: Array, name: str = "x") -> None:
        """Refuse the first value that does not belong, naming its place."""
        inside = self.contains(x)
        if np.count_nonzero(inside) < inside.size:
            problem = f"is {x[~inside][0]:.15g}, but must be {self}; correct or remove it."
            raise refusal_at(inside, "{place} " + problem, name)


REAL = Support()
POSITIVE = Support(0)
NON_NEGATIVE = Support(0, closed=True)
UNIT_INTERVAL = Support(0, 1)
COUNTS = Support(0, discrete=True)
POSITIVE_COUNTS = Support(1, discrete=True)


def refusal_at(passed: NDArray[np.bool_], message: str, name: str = "x") -> DataError:
    """Return the refusal of the first entry that failed, with its row and column in a table."""
    index = np.argwhere(~passed)[0].tolist()
    row, column = [*index, None, None][:2] if len(index) <= 2 else (None, None)
    return DataError(message, row, column, f"{name}{index or ''}")


def check_unmasked(x: Any, name: str = "x") -> None:
    """Refuse masked entries, even inside lists: NumPy would use the values under the mask."""
    if np.ma.isMaskedArray(x) and np.ma.is_masked(x):
        raise refusal_at(
            ~np.ma.getmaskarray(x), "{place} is masked; fill it in, or drop that case.", name
        )
    parts = x if isinstance(x, list | tuple) else []
    while any(issubclass(kind, list | tuple | np.ma.MaskedArray) for kind in set(map(type, parts))):
        if any(np.ma.is_masked(part) for part in parts if isinstance(part, np.ma.MaskedArray)):
            raise ValueError(f"{name} has masked entries; fill them in, or drop those cases.")
        parts = list(chain.from_iterable(p for p in parts if isinstance(p, list | tuple)))


def as_numbers(x: ArrayLike, name: str = "x") -> Array:
    """Convert to double precision, so that small types neither overflow nor round."""
    check_unmasked(x, name)
    try:
        if np.iscomplexobj(x):
            raise TypeError("it is complex")
        return np.asarray(x, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be real numbers in a regular array: {error}.") from None


def as_values(x: ArrayLike, name: str = "x", allowed: Support = REAL) -> Array:
    """Return an array of checked numbers, in double precision."""
    numbers = as_numbers(x, name)
    allowed.check(numbers, name)
    return numbers


def as_parameter(value: Any, allowed: Support, name: str) -> Any:
    """Return one checked number as a Python ``int`` or ``float``."""
    number = as_numbers(value, name)
    if number.ndim:
        raise ValueError(f"{name} must be one number, not an array of shape {number.shape}.")
    if not allowed.contains(number):
        raise ValueError(f"{name} is {value}, but must be {allowed}.")
    return int(number) if allowed.discrete else float(number)


def as_binary(labels: ArrayLike, name: str = "labels") -> Array:
    """Return labels as numbers, refusing the first that is neither 0 nor 1."""
    numbers = as_numbers(labels, name)
    if not (coded := (numbers == 0) | (numbers == 1)).all():
        problem = f"is {numbers[~coded][0]}; code the classes as 0 and 1."
        raise refusal_at(coded, "{place} " + problem, name)
    return numbers


def as_probabilities(p: ArrayLike, name: str, allowed: Support = NON_NEGATIVE) -> Array:
    """Return a read-only list of probabilities, rescaled if rounding kept their sum from 1."""
    total = (chances := as_values(p, name, allowed)).sum()
    if abs(total - 1) > 1e-6:
        raise ValueError(f"{name} sum to {total:.9g}, not 1; divide them by their sum.")
    return frozen_copy(chances / total if abs(total - 1) > 1e-15 else chances, name)


def frozen_copy(x: ArrayLike, name: str) -> Array:
    """Return a read-only copy of an array of finite numbers."""
    copy = as_values(x, name).copy()
    copy.flags.writeable = False
    return copy


def check_size(
    count: float,
    limit: int = MAX_VALUES,
    what: str = "random numbers",
    remedy: str = "ask for fewer at a time",
) -> None:
    """Refuse a request for more than memory holds or, with ``MAX_WORK``, than one can wait for."""
    if count > limit:
        asked = f"{count:,.0f}" if count < 1e15 else f"over {10**15:,}"
        raise ValueError(f"That needs {asked} {what}, and the limit is {limit:,}; {remedy}.")
