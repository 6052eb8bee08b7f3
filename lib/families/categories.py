"""Families of categories: which one occurred, and how often each did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lib.checks import (
    COUNTS,
    POSITIVE,
    POSITIVE_COUNTS,
    Support,
    as_parameter,
    as_probabilities,
    as_values,
    check_size,
    refusal_at,
)
from lib.families.base import Family, column_names
from lib.families.fitting import Cases, no_maximum
from lib.numerics.arrays import Array
from lib.numerics.special import log_poisson

CATEGORIES = Support(2, 10**6, discrete=True)


@dataclass(frozen=True, init=False)
class Categorical(Family):
    r"""One of :math:`k` categories, coded :math:`0, \dots, k - 1`.

    T has an indicator for each category but the first, so two categories are a Bernoulli trial.

    .. math:: T_j(x) = [x = j], \quad \theta_j = \log\frac{p_j}{p_0}, \quad
              \psi(\theta) = \log\Bigl(1 + \sum_j e^{\theta_j}\Bigr), \quad b(x) = 1

    ``fit`` takes the codes to end at the greatest one seen, unless given ``categories``.

    Examples
    --------
    >>> colour = Categorical.fit([0, 0, 1, 2])
    >>> colour
    Categorical(probabilities=(0.5, 0.25, 0.25))
    >>> colour.statistic_names("colour"), colour.statistic(2)
    (['colour=1', 'colour=2'], array([0., 1.]))
    """

    probabilities: tuple[float, ...]

    known = ("categories",)

    def __init__(self, probabilities: ArrayLike) -> None:
        object.__setattr__(self, "probabilities", as_chances(probabilities, "probabilities"))

    @property
    def natural(self) -> Array:
        return np.asarray(np.log(self.probabilities[1:]) - np.log(self.probabilities[0]))

    def components(self, x: Array) -> Sequence[Array]:
        check_size(2 * x.size * self.categories, what="numbers for T")
        return [1.0 * (x == j) for j in range(1, self.categories)]

    def psi(self, theta: Array) -> float:
        return float(np.logaddexp.reduce(np.append(0, theta)))

    @property
    def categories(self) -> int:
        """The number k of categories."""
        return len(self.probabilities)

    @property
    def support(self) -> Support:
        return Support(0, self.categories - 1, discrete=True)

    @property
    def mean_statistic(self) -> Array:
        return np.array(self.probabilities[1:])

    def statistic_names(self, variables: str | Sequence[str] = "x") -> list[str]:
        return [f"{column_names(variables, 1)[0]}={j}" for j in range(1, self.categories)]

    def landmarks(self, fineness: int = 1) -> Array:
        return np.arange(self.categories, dtype=float)

    def log_density(self, x: Array) -> Array:
        return np.asarray(np.log(self.probabilities).take(x.astype(np.intp), mode="clip"))

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Any:
        return rng.choice(self.categories, shape, p=self.probabilities)

    @classmethod
    def _fit(cls, cases: Cases, categories: int | None = None) -> Self:
        count = max(cases.column(COUNTS).max() + 1, 2) if categories is None else categories
        count = as_parameter(count, CATEGORIES, "the number of categories")
        codes = cases.column(Support(0, count - 1, discrete=True)).astype(np.intp)
        seen = np.bincount(codes, minlength=count) / len(codes)
        shares = cases.blend(seen, lambda d: d.probabilities)
        if not shares.all():
            raise no_maximum(f"category {shares.argmin()} never occurs")
        return cls(shares)


@dataclass(frozen=True, init=False)
class Multinomial(Family):
    r"""The counts in :math:`k` categories after :math:`n` trials.

    The last count follows from the others, so T has :math:`k - 1` components.

    .. math:: T_j(x) = x_j, \quad \theta_j = \log\frac{p_j}{p_k}, \quad
              \psi(\theta) = n \log\Bigl(1 + \sum_j e^{\theta_j}\Bigr), \quad
              b(x) = \frac{n!}{x_1! \cdots x_k!}

    Examples
    --------
    >>> Multinomial.fit([[2, 1, 1], [2, 1, 1]])
    Multinomial(trials=4, p=(0.5, 0.25, 0.25))
    """

    trials: int
    p: tuple[float, ...]

    support = COUNTS
    known = ("trials",)
    ranges: ClassVar = {"trials": POSITIVE_COUNTS}

    def __init__(self, trials: int, p: ArrayLike) -> None:
        object.__setattr__(self, "trials", trials)
        object.__setattr__(self, "p", as_chances(p, "p"))
        self.__post_init__()

    @property
    def natural(self) -> Array:
        return np.array([np.log(chance / self.p[-1]) for chance in self.p[:-1]])

    def components(self, x: Array) -> Sequence[Array]:
        return [x[..., j] for j in range(len(self.p) - 1)]

    def psi(self, theta: Array) -> float:
        return float(self.trials * np.logaddexp.reduce(np.append(theta, 0)))

    def log_base(self, x: Array) -> Array:
        return np.asarray(special.gammaln(self.trials + 1) - special.gammaln(x + 1).sum(axis=-1))

    @property
    def event_shape(self) -> tuple[int, ...]:
        return (len(self.p),)

    @property
    def mean_statistic(self) -> Array:
        return np.array([self.trials * chance for chance in self.p[:-1]])

    def statistic_names(self, variables: str | Sequence[str] = "x") -> list[str]:
        return column_names(variables, len(self.p))[:-1]

    def check(self, x: ArrayLike) -> Array:
        counts = super().check(x)
        totals = counts @ np.ones(len(self.p))
        if np.count_nonzero(totals != self.trials):
            total = np.extract(totals != self.trials, totals)[0]
            raise refusal_at(
                totals == self.trials,
                f"The counts in {{place}} sum to {total:.15g}, but there are {self.trials} trials; "
                "correct or remove them.",
            )
        return counts

    def contains(self, x: Array) -> Any:
        return super().contains(x) & (x.sum(axis=-1) == self.trials)

    def log_density(self, x: Array) -> Array:
        independent = log_poisson(x, self.trials * np.array(self.p)).sum(axis=-1)
        return np.asarray(independent - log_poisson(self.trials, self.trials))

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Any:
        return rng.multinomial(self.trials, self.p, shape)

    @classmethod
    def _fit(cls, cases: Cases, trials: int | None = None) -> Self:
        COUNTS.check(x := cases.table())
        means = cases.blend(x.mean(axis=0), lambda d: d.trials * np.array(d.p))
        if not means.all():
            raise no_maximum("every count in {place} is 0", int(means.argmin()))
        fitted = cls(trials or x[0].sum(), means / means.sum())
        fitted.check(x)
        return fitted


def as_chances(p: ArrayLike, name: str) -> tuple[float, ...]:
    """Return checked probabilities of two or more categories."""
    chances = as_values(p, name, POSITIVE)
    if chances.ndim != 1 or len(chances) < 2:
        raise ValueError(f"{name} is {chances}; give two or more probabilities that sum to 1.")
    return tuple(as_probabilities(chances, "probabilities").tolist())
