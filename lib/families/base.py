"""What every exponential family can do, given its T, ψ and b."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, fields
from inspect import signature
from math import prod
from types import SimpleNamespace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from lib.checks import (
    COUNTS,
    NON_NEGATIVE,
    REAL,
    Support,
    as_numbers,
    as_parameter,
    check_size,
    reworded,
)
from lib.families.fitting import Cases
from lib.numerics import densities
from lib.numerics.arrays import Array, Seed


@dataclass(frozen=True, eq=False)
class Family(ABC):
    r"""A member of an exponential family.

    .. math:: p_\theta(x) = b(x) \exp(\theta \cdot T(x) - \psi(\theta))

    A new family is a frozen dataclass of its ordinary parameters that gives ``natural``
    (:math:`\theta`), ``components`` (:math:`T`), ``psi``, and, unless they are the whole line
    and 1, ``support`` and ``log_base`` (:math:`\log b`), all written with NumPy's functions.
    The rule, the neuron, the exact risk and, on the line, ``cdf`` and ``sample`` follow.

    Attributes
    ----------
    known
        The names of the parameters on which T, b or the support depend. Two distributions
        belong to the same exponential family only if these agree.
    ranges
        The values each parameter may take, checked on construction.
    labels
        A name for each component of T, with ``{x}`` for the observation.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> from lib.families import Family, Support
    >>> @dataclass(frozen=True)
    ... class Laplace(Family):
    ...     scale: float
    ...     ranges = {"scale": Support(0)}
    ...
    ...     @property
    ...     def natural(self):
    ...         return np.array([1 / self.scale])
    ...
    ...     def components(self, x):
    ...         return [-np.abs(x)]
    ...
    ...     def psi(self, theta):
    ...         return np.log(2 / theta[0])
    >>> from lib.bayes import BayesRule
    >>> round(BayesRule([Laplace(1), Laplace(2)]).risk().value, 9)
    0.375
    """

    known: ClassVar[tuple[str, ...]] = ()
    ranges: ClassVar[dict[str, Support]] = {}
    labels: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        for name, allowed in self.ranges.items():
            value = as_parameter(getattr(self, name), allowed, f"{type(self).__name__}'s {name}")
            object.__setattr__(self, name, value)

    # What a family defines.

    @property
    @abstractmethod
    def natural(self) -> Array:
        r"""The natural parameter :math:`\theta`, of length m."""

    @abstractmethod
    def components(self, x: Array) -> Sequence[Array]:
        """Return the m components of T at observations that are already checked."""

    @abstractmethod
    def psi(self, theta: Array) -> float:
        r"""Return :math:`\psi(\theta)` for any natural parameter of this family."""

    def log_base(self, x: Array) -> Array:
        r"""Return :math:`\log b(x)` at observations that are already checked."""
        return np.zeros(x.shape[: x.ndim - len(self.event_shape)])

    @property
    def support(self) -> Support:
        """The values that an observation, or each entry of one, may take."""
        return REAL

    @property
    def event_shape(self) -> tuple[int, ...]:
        """The shape of one observation, which is ``()`` on the line."""
        return ()

    # What follows from it.

    @property
    def parameters(self) -> dict[str, Any]:
        """The ordinary parameters by name."""
        return {field.name: getattr(self, field.name) for field in fields(self) if field.init}

    @property
    def log_partition(self) -> float:
        r""":math:`\psi(\theta)` at this distribution's own :math:`\theta`."""
        return float(self.psi(np.asarray(self.natural, dtype=float)))

    @property
    def mean_statistic(self) -> Array:
        r""":math:`\mathbb{E}\,T(X) = \nabla\psi(\theta)`."""
        return densities.gradient(self.psi, np.asarray(self.natural, dtype=float))

    def statistic(self, x: ArrayLike) -> Array:
        """Return T(x), with its m components along the last axis."""
        return np.stack(self.components(self.check(x)), axis=-1)

    def statistic_names(self, variables: str | Sequence[str] = "x") -> list[str]:
        """Name the components of T, given the name of the observation or of each column."""
        (name,) = column_names(variables, 1)
        labels = self.labels or [f"T{j + 1}({{x}})" for j in range(len(self.natural))]
        return [label.format(x=name) for label in labels]

    def logpdf(self, x: ArrayLike) -> Array:
        """Return the log density, which for counts is the log probability."""
        return self.log_density(self.check(x))[()]

    def pdf(self, x: ArrayLike) -> Array:
        """Return the density, which for counts is the probability."""
        return np.exp(self.logpdf(x))

    def cdf(self, x: ArrayLike) -> Array:
        r"""Return :math:`\mathbb{P}(X \le x)` for any real or infinite x, on the line."""
        return self._probability(x, upper=False)

    def sf(self, x: ArrayLike) -> Array:
        r"""Return :math:`\mathbb{P}(X > x)`, accurately even where it is tiny."""
        return self._probability(x, upper=True)

    def sample(self, size: int | tuple[int, ...], rng: Seed = None) -> Array:
        """Draw an array of shape ``size + event_shape``; ``rng`` is a seed or a generator."""
        shape = tuple(as_parameter(length, COUNTS, "size") for length in np.atleast_1d(size))
        check_size(prod(shape + self.event_shape))
        return self._draw(shape, np.random.default_rng(rng))

    @classmethod
    def fit(
        cls, x: ArrayLike, *, smoothing: float = 0, towards: "Family | None" = None, **fixed: Any
    ) -> Self:
        r"""Fit by maximum likelihood, holding the parameters given by keyword fixed.

        Where the likelihood has no maximum inside the family, the fit is refused. ``smoothing``
        adds s pseudo-cases from ``towards``, a distribution of this family such as the fit to
        all classes together. The fit to n observations is then the conjugate estimate

        .. math:: \nabla\psi(\hat\theta) = \frac{\sum_i T(x_i) + s\,\mathbb{E}_0\,T}{n + s},

        where :math:`\mathbb{E}_0` is the mean under ``towards``.

        Examples
        --------
        >>> from lib.families import Poisson
        >>> Poisson.fit([0, 0, 0], smoothing=1, towards=Poisson(2))
        Poisson(rate=0.5)
        """
        data = np.atleast_1d(as_numbers(x))
        if not data.size:
            raise ValueError(f"Cannot fit {cls.__name__} to no observations; give at least one.")
        accepted = list(signature(cls._fit).parameters)[1:]
        if (unknown := fixed.keys() - accepted) and "fixed" not in accepted:
            raise ValueError(
                f"{cls.__name__}.fit can hold {', '.join(accepted) or 'nothing'} fixed, "
                f"not {', '.join(sorted(unknown))}; leave that out."
            )
        for name in fixed.keys() & cls.ranges.keys():
            fixed[name] = as_parameter(fixed[name], cls.ranges[name], f"{cls.__name__}'s {name}")
        if smoothing := as_parameter(smoothing, NON_NEGATIVE, "smoothing"):
            if type(towards) is not cls:
                raise ValueError(f"towards is {towards!r}; smoothing needs a {cls.__name__} there.")
            towards.check_shape(data)
            for name in cls.known:
                if fixed.setdefault(name, shared := getattr(towards, name)) != shared:
                    raise ValueError(f"{name} differs from that of {towards}; leave it out.")
        try:
            return cls._fit(Cases(data, smoothing, towards), **fixed)
        except ValueError as error:
            raise reworded(error, f"Cannot fit {cls.__name__}: ") from None

    def check(self, x: ArrayLike) -> Array:
        """Return observations in double precision, or refuse them."""
        data = self.check_shape(x)
        self.support.check(data)
        return data

    def check_shape(self, x: ArrayLike) -> Array:
        """Return observations in double precision if their last axes are ``event_shape``."""
        if (hasattr(x, "columns") or hasattr(x, "iloc")) and "_read" in vars(self):
            x = vars(self)["_read"](x)
        data, shape = as_numbers(x), self.event_shape
        if shape and data.shape[-len(shape) :] != shape:
            raise ValueError(
                f"x has shape {data.shape}, but one observation of this {type(self).__name__} "
                f"has shape {shape}; put each observation along the last axis."
            )
        return data

    def same_family(self, other: "Family") -> bool:
        """Say whether two distributions share T, ψ and b, and so differ only in θ."""
        if type(other) is not type(self) or other.event_shape != self.event_shape:
            return False
        if not self.event_shape and len(self.parameters) - len(self.known) > len(self.natural):
            raise ValueError(
                f"{type(self).__name__} has more parameters than θ has components; name those "
                'that T, b or the support depend on, as in `known = ("shape",)`.'
            )
        return all(getattr(self, name) == getattr(other, name) for name in self.known)

    def landmarks(self, fineness: int = 1) -> Array:
        """Return sorted points that resolve this distribution on the line, far tails included."""
        return densities.landmarks(self.log_density, self.support, *self.bulk(), fineness)

    # For the rest of lib: general routes, which a family replaces where it has a formula.

    def reading(self, read: Callable[[Any], ArrayLike]) -> Self:
        """Return a copy that turns data frames into observations with ``read``."""
        reader = copy(self)
        vars(reader)["_read"] = read
        return reader

    def log_density(self, x: Array) -> Array:
        """Return the log density at observations that are already checked."""
        exponent = np.stack(self.components(x), axis=-1) @ self.natural
        return np.asarray(self.log_base(x) + exponent - self.log_partition)

    def contains(self, x: Array) -> Any:
        """Say of each observation whether it is possible."""
        inside, axes = self.support.contains(x), tuple(range(-len(self.event_shape), 0))
        return inside.all(axis=axes) if axes else inside

    def bulk(self) -> tuple[float, float]:
        """Return a rough centre and spread."""
        return densities.locate(self.log_density, self.support)

    def _probability(self, x: ArrayLike, upper: bool) -> Array:
        if self.event_shape:
            raise ValueError(f"{type(self).__name__} is not on the line, so it has no cdf or sf.")
        points, support = as_numbers(x), self.support
        if np.isnan(points).any():
            REAL.check(np.where(np.isinf(points), 0, points))
        if support.discrete:
            points = np.floor(points)
        above = points >= support.high
        between = support.contains(points) & ~above
        result = np.array(above != upper, dtype=float)
        if between.any():
            result[between] = self._tail(points[between], upper)
        return result[()]

    def _tail(self, x: Array, upper: bool) -> Array:
        """Return the probability above, or else up to, points inside the support."""
        ends, masses = self._cells(x)
        cell = np.searchsorted(ends, x, side="right")
        if upper:
            return np.append(np.cumsum(masses[::-1])[::-1], 0)[cell]
        return np.append(0, np.cumsum(masses))[cell]

    def _cells(self, cuts: ArrayLike = ()) -> tuple[Array, Array]:
        """Cut the support into cells, and return the right end and the probability of each."""
        ends, masses = densities.cells(self.log_density, self.support, self.landmarks(), cuts)
        if not abs(masses.sum() - 1) < 1e-6:
            raise ValueError(
                f"The density of {self} has total mass {masses.sum():.7g}, not 1; "
                "check its psi, log_base and support."
            )
        return ends, masses

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        from scipy.stats.sampling import NumericalInversePolynomial

        if self.event_shape:
            raise NotImplementedError(f"Give {type(self).__name__} a _draw(shape, rng) method.")
        if self.support.discrete:
            values, masses = self._cells()
            return rng.choice(values, shape, p=masses / masses.sum())
        law: Any = SimpleNamespace(logpdf=lambda x: log_densities([self], np.array([x]))[0, 0])
        domain = (self.support.low, self.support.high)
        inverse = NumericalInversePolynomial(law, center=self.bulk()[0], domain=domain)
        return np.asarray(inverse.ppf(rng.random(shape)))

    @classmethod
    def _fit(cls, cases: Cases, /, *args: Any, **fixed: Any) -> Self:
        raise NotImplementedError(f"Give {cls.__name__} a class method fit(x).")


def one_family(classes: Sequence[Family]) -> bool:
    """Say whether all the classes share T, ψ and b."""
    return all(classes[0].same_family(other) for other in classes[1:])


def log_densities(classes: Sequence[Family], x: Array) -> Array:
    """Return each class's log density at n observations, −∞ outside its support."""
    with np.errstate(all="ignore"):
        return np.array([np.where(d.contains(x), d.log_density(x), -np.inf) for d in classes])


def column_names(variables: str | Sequence[str], columns: int) -> list[str]:
    """Return one name for each column, numbering them if only a stem is given."""
    if isinstance(variables, str):
        return [variables] if columns == 1 else [f"{variables}{j + 1}" for j in range(columns)]
    if len(variables) != columns:
        raise ValueError(f"Give {columns} names, one for each column, not {len(variables)}.")
    return [str(name) for name in variables]
