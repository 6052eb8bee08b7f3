"""Families made of independent parts: repeated observations, and columns of different kinds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from lib.checks import POSITIVE_COUNTS, REAL, DataError, Support
from lib.families.base import Family, column_names
from lib.families.fitting import Cases
from lib.families.normal import Normal, moments
from lib.numerics.arrays import Array


@dataclass(frozen=True)
class IID(Family):
    r"""``n`` independent copies of a distribution, along the last axis.

    The natural parameter stays the same and the statistics add, so m does not grow with n:

    .. math:: T(x) = \sum_{i=1}^n T_1(x_i), \quad \psi(\theta) = n\,\psi_1(\theta)

    Copies of a vector are the rows of an ``(n, d)`` observation. To fit, pass the family:
    ``IID.fit(x, family=Poisson)``.

    Examples
    --------
    >>> from lib.families import Bernoulli
    >>> IID(Bernoulli(0.3), 5).statistic([1, 0, 1, 1, 0])
    array([3.])
    """

    distribution: Family
    n: int

    ranges: ClassVar = {"n": POSITIVE_COUNTS}

    def __post_init__(self) -> None:
        super().__post_init__()
        check_distribution(self.distribution, "IID's distribution")

    @property
    def natural(self) -> Array:
        return self.distribution.natural

    def components(self, x: Array) -> Sequence[Array]:
        return [part.sum(axis=-1) for part in self.distribution.components(x)]

    def psi(self, theta: Array) -> float:
        return self.n * self.distribution.psi(theta)

    def log_base(self, x: Array) -> Array:
        return np.asarray(self.distribution.log_base(x).sum(axis=-1))

    @property
    def support(self) -> Support:
        return self.distribution.support

    @property
    def event_shape(self) -> tuple[int, ...]:
        return (self.n, *self.distribution.event_shape)

    @property
    def mean_statistic(self) -> Array:
        return self.n * self.distribution.mean_statistic

    def statistic_names(self, variables: str | Sequence[str] = "x") -> list[str]:
        names = self.distribution.statistic_names(variables)
        return [f"−Σ {name[1:]}" if name[0] == "−" else f"Σ {name}" for name in names]

    def check(self, x: ArrayLike) -> Array:
        return self.distribution.check(self.check_shape(x))

    def same_family(self, other: Family) -> bool:
        return (
            isinstance(other, IID)
            and other.n == self.n
            and self.distribution.same_family(other.distribution)
        )

    def contains(self, x: Array) -> Any:
        return self.distribution.contains(x).all(axis=-1)

    def log_density(self, x: Array) -> Array:
        return np.asarray(self.distribution.log_density(x).sum(axis=-1))

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return self.distribution.sample((*shape, self.n), rng)

    @classmethod
    def _fit(cls, cases: Cases, family: type[Family] = Normal, **fixed: Any) -> Self:
        if (x := cases.x).ndim < 2:
            raise ValueError(f"x has shape {x.shape}; give one sample of n observations a row.")
        n, single = x.shape[1], cases.towards.distribution if cases.smoothing else None
        copies = Cases(x.reshape(-1, *x.shape[2:]), n * cases.smoothing, single)
        try:
            return cls(copies.fit(family, **fixed), n)
        except DataError as error:
            if error.row is None:
                raise
            row, copy = divmod(error.row, n)
            raise DataError(error.message, row, copy, f"x[{row}, {copy}]") from None


@dataclass(frozen=True)
class Independent(Family):
    r"""Independent columns, each with its own distribution on the line.

    T and :math:`\theta` list those of the columns one after another, and :math:`\psi` is the
    sum of theirs. As classes of a Bayes rule they give "naive Bayes". A distribution of vectors
    among them takes several columns in a row.

    ``fit`` takes ``families``: one for all columns or one for each. An entry may also be a
    function that fits a column, such as ``functools.partial(Binomial.fit, trials=5)``.

    Examples
    --------
    >>> from lib.families import Normal, Poisson
    >>> patient = Independent.fit([[36, 1], [38, 3]], families=[Normal, Poisson])
    >>> patient.columns
    (Normal(mean=37.0, sd=1.0), Poisson(rate=2.0))
    >>> patient.statistic_names(["heat", "visits"])
    ['heat', '−heat²', 'visits']
    """

    columns: Sequence[Family]

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", tuple(self.columns))
        for j, column in enumerate(self.columns):
            check_distribution(column, f"Column {j}")
        if not self.columns or any(len(column.event_shape) > 1 for column in self.columns):
            raise ValueError("Independent needs one or more columns, each on the line or a vector.")

    @property
    def natural(self) -> Array:
        return np.concatenate([column.natural for column in self.columns])

    def components(self, x: Array) -> Sequence[Array]:
        return [part for d, values in self.by_column(x) for part in d.components(values)]

    def psi(self, theta: Array) -> float:
        pieces = np.split(theta, np.cumsum([len(d.natural) for d in self.columns])[:-1])
        return sum(d.psi(piece) for d, piece in zip(self.columns, pieces, strict=True))

    def log_base(self, x: Array) -> Array:
        return np.asarray(sum(d.log_base(values) for d, values in self.by_column(x)))

    @cached_property
    def _places(self) -> list[Any]:
        """The column of each distribution, or its slice of columns."""
        ends = np.cumsum([prod(d.event_shape) for d in self.columns]).tolist()
        return [
            slice(end - d.event_shape[0], end) if d.event_shape else end - 1
            for d, end in zip(self.columns, ends, strict=True)
        ]

    def by_column(self, x: Array) -> Iterator[tuple[Family, Array]]:
        """Pair each distribution with its values, contiguous so that NumPy sweeps them quickly."""
        parts = (np.asarray(x[..., place], order="C") for place in self._places)
        return zip(self.columns, parts, strict=True)

    @property
    def support(self) -> Support:
        """An interval that holds the supports of all columns."""
        supports = [column.support for column in self.columns]
        if len(set(supports)) == 1:
            return supports[0]
        low, high = min(s.low for s in supports), max(s.high for s in supports)
        return Support(low, high, all(s.discrete for s in supports), closed=True)

    @cached_property
    def event_shape(self) -> tuple[int, ...]:
        return (sum(prod(d.event_shape) for d in self.columns),)

    @property
    def mean_statistic(self) -> Array:
        return np.concatenate([column.mean_statistic for column in self.columns])

    def statistic_names(self, variables: str | Sequence[str] = "x") -> list[str]:
        names = np.array(column_names(variables, *self.event_shape))
        named = zip(self.columns, (names[place].tolist() for place in self._places), strict=True)
        return [label for column, name in named for label in column.statistic_names(name)]

    def check(self, x: ArrayLike) -> Array:
        data = self.check_shape(x)
        if all(column.support == REAL for column in self.columns):
            return super().check(data)
        if all(column.contains(values).all() for column, values in self.by_column(data)):
            return data  # quicker than being ready to name each column
        for place, (column, values) in zip(self._places, self.by_column(data), strict=True):
            with naming_column(getattr(place, "start", place), table=data.ndim == 2):
                column.check(values)
        return data

    def same_family(self, other: Family) -> bool:
        return (
            isinstance(other, Independent)
            and len(other.columns) == len(self.columns)
            and all(a.same_family(b) for a, b in zip(self.columns, other.columns, strict=True))
        )

    def contains(self, x: Array) -> Any:
        return np.all([d.contains(values) for d, values in self.by_column(x)], axis=0)

    def log_density(self, x: Array) -> Array:
        return np.asarray(sum(d.log_density(values) for d, values in self.by_column(x)))

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        draws = [d.sample(shape, rng).reshape(*shape, prod(d.event_shape)) for d in self.columns]
        return np.concatenate(draws, axis=-1)

    @classmethod
    def _fit(cls, cases: Cases, families: Any = Normal) -> Self:
        return cls(fit_columns(cases.table(), families, cases.smoothing, cases.towards).columns)


def fit_columns(x: Array, families: Any, smoothing: float = 0, towards: Any = None) -> Independent:
    """Fit each column of a table by itself, with its own family."""
    if not isinstance(families, Sequence):
        families = [families] * x.shape[1]
    if len(families) != x.shape[1]:
        raise ValueError(f"x has {x.shape[1]} columns; give one family, or one for each.")
    if not smoothing and all(family is Normal for family in families):  # in one pass
        means, variances = moments(x, diagonal=True)
        if variances.all():
            return Independent([*map(Normal, means, variances**0.5)])
    columns = []
    for j, family in enumerate(families):
        with naming_column(j):
            pooled = towards.columns[j] if smoothing else None
            columns.append(Cases(x[:, j].copy(), smoothing, pooled).fit(family))
    return Independent(columns)


def check_distribution(candidate: object, name: str) -> None:
    """Refuse anything but a distribution of this package's kind."""
    if not isinstance(candidate, Family):
        raise ValueError(f"{name} is {candidate!r}; give a distribution, such as Normal(0, 1).")


@contextmanager
def naming_column(index: int, table: bool = True) -> Iterator[None]:
    """Add the column's number to a refusal."""
    try:
        yield
    except ValueError as error:
        if table and isinstance(error, DataError) and error.row is not None:
            row, column = error.row, index + (error.column or 0)
            raise DataError(error.message, row, column, f"x[{row}, {column}]") from None
        raise DataError(f"in {{place}}, {error}", column=index) from None
