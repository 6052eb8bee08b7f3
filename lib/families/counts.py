"""Families of one count."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from lib.checks import (
    COUNTS,
    POSITIVE,
    POSITIVE_COUNTS,
    UNIT_INTERVAL,
    Support,
)
from lib.families.base import Family
from lib.families.fitting import Cases, required
from lib.numerics.arrays import Array
from lib.numerics.special import gamma_tail, log_binomial, log_poisson


@dataclass(frozen=True)
class Binomial(Family):
    r"""The number of successes in :math:`n` trials, each a success with probability :math:`p`.

    .. math:: T(x) = x, \quad \theta = \log\frac{p}{1 - p}, \quad
              \psi(\theta) = n \log(1 + e^\theta), \quad b(x) = \binom{n}{x}

    Examples
    --------
    >>> Binomial.fit([2, 3], trials=10)
    Binomial(trials=10, p=0.25)
    """

    trials: int
    p: float

    known: ClassVar[tuple[str, ...]] = ("trials",)
    ranges: ClassVar = {"trials": POSITIVE_COUNTS, "p": UNIT_INTERVAL}
    labels = ("{x}",)

    @property
    def natural(self) -> Array:
        return np.array([special.logit(self.p)])

    def components(self, x: Array) -> Sequence[Array]:
        return [x]

    def psi(self, theta: Array) -> float:
        return float(self.trials * np.logaddexp(0, theta[0]))

    def log_base(self, x: Array) -> Array:
        return np.asarray(-np.log1p(self.trials) - special.betaln(x + 1, self.trials - x + 1))

    @property
    def support(self) -> Support:
        return Support(0, self.trials, discrete=True)

    @property
    def mean_statistic(self) -> Array:
        return np.array([self.trials * self.p])

    def log_density(self, x: Array) -> Array:
        return log_binomial(x, self.trials - x, self.p)

    def _tail(self, x: Array, upper: bool) -> Array:
        tail = special.betainc if upper else special.betaincc
        return np.asarray(tail(x + 1, self.trials - x, self.p))

    def bulk(self) -> tuple[float, float]:
        return self.trials * self.p, 1 + (self.trials * self.p * (1 - self.p)) ** 0.5

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Any:
        return rng.binomial(self.trials, self.p, shape)

    @classmethod
    def _fit(cls, cases: Cases, trials: int | None = None) -> Self:
        known = required(trials, "trials")
        return cls(known, cases.inner_mean(cls(known, 0.5)) / known)


@dataclass(frozen=True)
class Bernoulli(Binomial):
    r"""One trial: 1 with probability :math:`p`, and otherwise 0.

    .. math:: T(x) = x, \quad \theta = \log\frac{p}{1 - p}, \quad
              \psi(\theta) = \log(1 + e^\theta), \quad b(x) = 1

    Examples
    --------
    >>> Bernoulli.fit([1, 0, 0, 0])
    Bernoulli(p=0.25)
    """

    trials: int = field(default=1, init=False, repr=False)

    known = ()

    @classmethod
    def _fit(cls, cases: Cases) -> Self:  # type: ignore[override]
        return cls(cases.inner_mean(cls(0.5)))


@dataclass(frozen=True)
class NegativeBinomial(Family):
    r"""The number of failures before success number :math:`r`, which need not be whole.

    .. math:: T(x) = x, \quad \theta = \log(1 - p), \quad
              \psi(\theta) = -r \log(1 - e^\theta), \quad b(x) = \binom{x + r - 1}{x}

    Examples
    --------
    >>> NegativeBinomial.fit([4, 8], successes=2)
    NegativeBinomial(successes=2.0, p=0.25)
    """

    successes: float
    p: float

    support = COUNTS
    known = ("successes",)
    ranges: ClassVar = {"successes": POSITIVE, "p": UNIT_INTERVAL}
    labels = ("{x}",)

    @property
    def natural(self) -> Array:
        return np.array([np.log1p(-self.p)])

    def components(self, x: Array) -> Sequence[Array]:
        return [x]

    def psi(self, theta: Array) -> float:
        return float(-self.successes * np.log(-np.expm1(theta[0])))

    def log_base(self, x: Array) -> Array:
        return np.asarray(-np.log(x + self.successes) - special.betaln(x + 1, self.successes))

    @property
    def mean_statistic(self) -> Array:
        return np.array([self.successes * (1 - self.p) / self.p])

    def log_density(self, x: Array) -> Array:
        return log_binomial(self.successes, x, self.p) - np.log1p(x / self.successes)

    def _tail(self, x: Array, upper: bool) -> Array:
        return (special.betaincc if upper else special.betainc)(self.successes, x + 1, self.p)

    def bulk(self) -> tuple[float, float]:
        (mean,) = self.mean_statistic
        return mean, 1 + (mean / self.p) ** 0.5

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Any:
        return rng.negative_binomial(self.successes, self.p, shape)

    @classmethod
    def _fit(cls, cases: Cases, successes: float | None = None) -> Self:
        known = required(successes, "successes")
        return cls(known, known / (known + cases.inner_mean(cls(known, 0.5))))


@dataclass(frozen=True)
class Poisson(Family):
    r"""The Poisson distribution with mean :math:`\lambda`.

    .. math:: T(x) = x, \quad \theta = \log\lambda, \quad \psi(\theta) = e^\theta, \quad
              b(x) = 1/x!

    Examples
    --------
    >>> Poisson.fit([1, 2, 3])
    Poisson(rate=2.0)
    """

    rate: float

    support = COUNTS
    ranges: ClassVar = {"rate": POSITIVE}
    labels = ("{x}",)

    @property
    def natural(self) -> Array:
        return np.array([np.log(self.rate)])

    def components(self, x: Array) -> Sequence[Array]:
        return [x]

    def psi(self, theta: Array) -> float:
        return float(np.exp(theta[0]))

    def log_base(self, x: Array) -> Array:
        return -special.gammaln(x + 1)

    @property
    def mean_statistic(self) -> Array:
        return np.array([self.rate])

    def log_density(self, x: Array) -> Array:
        return log_poisson(x, self.rate)

    def _tail(self, x: Array, upper: bool) -> Array:
        return gamma_tail(x + 1, self.rate, not upper)

    def bulk(self) -> tuple[float, float]:
        return self.rate, 1 + self.rate**0.5

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Any:
        return rng.poisson(self.rate, shape)

    @classmethod
    def _fit(cls, cases: Cases) -> Self:
        return cls(cases.inner_mean(cls(1)))
