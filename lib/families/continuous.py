"""Families on a half line or an interval: the gamma and its relatives, and the beta."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import special

from lib.checks import NON_NEGATIVE, POSITIVE, UNIT_INTERVAL, Support
from lib.families.base import Family
from lib.families.fitting import Cases
from lib.numerics.arrays import Array
from lib.numerics.special import (
    digamma_gap,
    gamma_tail,
    inverse_digamma,
    log1p_gap,
    log_poisson,
    positive_root,
)

TINY = float(np.finfo(float).tiny)


@dataclass(frozen=True)
class Gamma(Family):
    r"""The gamma distribution with shape :math:`k` and scale :math:`s`, on :math:`x > 0`.

    .. math:: T(x) = (\log x, -x), \quad \theta = (k, 1/s), \quad
              \psi(\theta) = \log\Gamma(\theta_1) - \theta_1 \log\theta_2, \quad b(x) = 1/x

    Examples
    --------
    >>> round(Gamma.fit([1, 2, 3]).shape, 5)
    5.37521
    >>> Gamma.fit([1, 2, 3], shape=4)
    Gamma(shape=4.0, scale=0.5)
    """

    shape: float
    scale: float

    support = POSITIVE
    ranges: ClassVar = {"shape": POSITIVE, "scale": POSITIVE}
    labels = ("log {x}", "−{x}")

    @property
    def natural(self) -> Array:
        return np.array([self.shape, 1 / self.scale])

    def components(self, x: Array) -> Sequence[Array]:
        return [np.log(x), -x]

    def psi(self, theta: Array) -> float:
        return float(special.gammaln(theta[0]) - theta[0] * np.log(theta[1]))

    def log_base(self, x: Array) -> Array:
        return -np.log(x)

    @property
    def mean_statistic(self) -> Array:
        mean_log = special.digamma(self.shape) + np.log(self.scale)
        return np.array([mean_log, -self.shape * self.scale])

    def log_density(self, x: Array) -> Array:
        return np.asarray(log_poisson(self.shape, x / self.scale) + np.log(self.shape) - np.log(x))

    def _tail(self, x: Array, upper: bool) -> Array:
        return gamma_tail(self.shape, x / self.scale, upper)

    def bulk(self) -> tuple[float, float]:
        return self.shape * self.scale, self.shape**0.5 * self.scale

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return np.maximum(rng.gamma(self.shape, self.scale, shape), TINY)

    @classmethod
    def _fit(cls, cases: Cases, shape: float | None = None, scale: float | None = None) -> Self:
        mean_log, mean = cases.mean_statistic(cls(1, 1)) * [1, -1]
        if shape is None and scale is not None:
            shape = inverse_digamma(mean_log - np.log(scale))
        elif shape is None:  # solve log k − digamma(k) = log(mean) − mean(log x)
            cases.check_varied()
            gap = np.log(mean) - mean_log
            if gap < 1e-4 and cases.x.min() > mean / 2:  # they cancel, so sum about the mean
                gap = cases.blend(
                    log1p_gap((cases.x - mean) / mean).mean(),
                    lambda d: digamma_gap(d.shape) + log1p_gap((d.shape * d.scale - mean) / mean),
                )
            shape = positive_root(lambda k: digamma_gap(k) - gap, 0.5 / gap)
        return cls(shape, mean / shape if scale is None else scale)


@dataclass(frozen=True)
class ChiSquare(Family):
    r"""The chi-square distribution with :math:`\nu` degrees of freedom, on :math:`x > 0`.

    .. math:: T(x) = \log x, \quad \theta = \nu/2, \quad
              \psi(\theta) = \log\Gamma(\theta) + \theta\log 2, \quad b(x) = e^{-x/2}/x

    Examples
    --------
    >>> print(f"{ChiSquare(df=1).sf(3.8415):.3f}")
    0.050
    """

    df: float

    support = POSITIVE
    ranges: ClassVar = {"df": POSITIVE}
    labels = ("log {x}",)

    @property
    def natural(self) -> Array:
        return np.array([self.df / 2])

    def components(self, x: Array) -> Sequence[Array]:
        return [np.log(x)]

    def psi(self, theta: Array) -> float:
        return float(special.gammaln(theta[0]) + theta[0] * np.log(2))

    def log_base(self, x: Array) -> Array:
        return -x / 2 - np.log(x)

    @property
    def _gamma(self) -> Gamma:
        return Gamma(self.df / 2, 2)

    @property
    def mean_statistic(self) -> Array:
        return self._gamma.mean_statistic[:1]

    def log_density(self, x: Array) -> Array:
        return self._gamma.log_density(x)

    def _tail(self, x: Array, upper: bool) -> Array:
        return self._gamma._tail(x, upper)

    def bulk(self) -> tuple[float, float]:
        return self._gamma.bulk()

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return self._gamma._draw(shape, rng)

    @classmethod
    def _fit(cls, cases: Cases) -> Self:
        return cls(2 * inverse_digamma(cases.mean_statistic(cls(1))[0] - np.log(2)))


class GammaStatistic(Family):
    """A family in which −T(X) increases with X and is gamma with known shape and rate θ."""

    gamma_shape: ClassVar[float] = 1.0

    def psi(self, theta: Array) -> float:
        return float(-self.gamma_shape * np.log(theta[0]))

    @abstractmethod
    def _observation(self, y: Array) -> Array:
        """Return the x at which −T(x) = y."""

    @property
    def mean_statistic(self) -> Array:
        return -self.gamma_shape / self.natural

    def _tail(self, x: Array, upper: bool) -> Array:
        return gamma_tail(self.gamma_shape, -self.natural[0] * self.components(x)[0], upper)

    def bulk(self) -> tuple[float, float]:
        (centre,) = self._observation(-self.mean_statistic)
        return centre, centre - self.support.low

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return self._observation(rng.gamma(self.gamma_shape, 1 / self.natural[0], shape))


@dataclass(frozen=True)
class Exponential(GammaStatistic):
    r"""The exponential distribution with mean :math:`s`, on :math:`x \ge 0`.

    .. math:: T(x) = -x, \quad \theta = 1/s, \quad \psi(\theta) = -\log\theta, \quad b(x) = 1

    Examples
    --------
    >>> Exponential.fit([1, 2, 3])
    Exponential(scale=2.0)
    """

    scale: float

    support = NON_NEGATIVE
    ranges: ClassVar = {"scale": POSITIVE}
    labels = ("−{x}",)

    @property
    def natural(self) -> Array:
        return np.array([1 / self.scale])

    def components(self, x: Array) -> Sequence[Array]:
        return [-x]

    def _observation(self, y: Array) -> Array:
        return y

    @classmethod
    def _fit(cls, cases: Cases) -> Self:
        return cls(-cases.inner_mean(cls(1)))


@dataclass(frozen=True)
class Speed(GammaStatistic):
    """The length of a vector of ``2 * gamma_shape`` independent centred normals."""

    scale: float

    support = NON_NEGATIVE
    ranges: ClassVar = {"scale": POSITIVE}
    labels = ("−{x}²",)

    @property
    def natural(self) -> Array:
        return np.array([0.5 / self.scale**2])

    def components(self, x: Array) -> Sequence[Array]:
        return [-(x**2)]

    def log_base(self, x: Array) -> Array:
        constant = np.log(2) - special.gammaln(self.gamma_shape)
        return np.asarray(special.xlogy(2 * self.gamma_shape - 1, x) + constant)

    def _observation(self, y: Array) -> Array:
        return np.sqrt(y)

    @classmethod
    def _fit(cls, cases: Cases) -> Self:
        return cls((-cases.inner_mean(cls(1)) / (2 * cls.gamma_shape)) ** 0.5)


class Rayleigh(Speed):
    r"""The length of a plane vector of independent :math:`N(0, \sigma^2)` entries.

    .. math:: T(x) = -x^2, \quad \theta = \frac{1}{2\sigma^2}, \quad
              \psi(\theta) = -\log\theta, \quad b(x) = 2x

    Examples
    --------
    >>> Rayleigh(scale=2).natural
    array([0.125])
    """


class Maxwell(Speed):
    r"""The length of a space vector of independent :math:`N(0, \sigma^2)` entries.

    .. math:: T(x) = -x^2, \quad \theta = \frac{1}{2\sigma^2}, \quad
              \psi(\theta) = -\tfrac32\log\theta, \quad b(x) = 4x^2/\sqrt\pi

    Examples
    --------
    >>> Maxwell(scale=2).mean_statistic
    array([-12.])
    """

    gamma_shape = 1.5


@dataclass(frozen=True)
class Pareto(GammaStatistic):
    r"""The Pareto distribution with shape :math:`\alpha`, on :math:`x \ge x_0`.

    .. math:: T(x) = -\log(x/x_0), \quad \theta = \alpha, \quad
              \psi(\theta) = -\log\theta, \quad b(x) = 1/x

    It is an exponential family only for a known minimum :math:`x_0`. Without one, ``fit``
    takes the least observation.

    Examples
    --------
    >>> print(f"{Pareto(shape=2, minimum=1).sf(10):.3f}")
    0.010
    """

    shape: float
    minimum: float

    known = ("minimum",)
    ranges: ClassVar = {"shape": POSITIVE, "minimum": POSITIVE}
    labels = ("−log({x}/minimum)",)

    @property
    def natural(self) -> Array:
        return np.array([self.shape])

    def components(self, x: Array) -> Sequence[Array]:
        return [-np.log1p((x - self.minimum) / self.minimum)]

    def log_base(self, x: Array) -> Array:
        return -np.log(x)

    @property
    def support(self) -> Support:
        return Support(self.minimum, closed=True)

    def _observation(self, y: Array) -> Array:
        if y.max(initial=0) + np.log(self.minimum) > 709:
            raise ValueError(f"A draw from {self} passed the limit of 1e308; use a larger shape.")
        return self.minimum * np.exp(y)

    def bulk(self) -> tuple[float, float]:
        spread = self.minimum / max(self.shape, 1)
        return self.minimum + spread, spread

    @classmethod
    def _fit(cls, cases: Cases, shape: float | None = None, minimum: float | None = None) -> Self:
        model = cls(1, minimum or cases.column(POSITIVE).min())
        cases.column(model.support)
        return cls(shape or -1 / cases.inner_mean(model), model.minimum)


@dataclass(frozen=True)
class Beta(Family):
    r"""The beta distribution, on :math:`0 < x < 1`.

    .. math:: T(x) = (\log x, \log(1 - x)), \quad \theta = (a, b), \quad
              \psi(\theta) = \log B(\theta_1, \theta_2), \quad b(x) = \frac{1}{x(1 - x)}

    Examples
    --------
    >>> print(f"{Beta(a=2, b=1).cdf(0.5):.2f}")
    0.25
    """

    a: float
    b: float

    support = UNIT_INTERVAL
    ranges: ClassVar = {"a": POSITIVE, "b": POSITIVE}
    labels = ("log {x}", "log(1−{x})")

    @property
    def natural(self) -> Array:
        return np.array([self.a, self.b])

    def components(self, x: Array) -> Sequence[Array]:
        return [np.log(x), np.log1p(-x)]

    def psi(self, theta: Array) -> float:
        return float(special.betaln(theta[0], theta[1]))

    def log_base(self, x: Array) -> Array:
        return -np.log(x) - np.log1p(-x)

    @property
    def mean_statistic(self) -> Array:
        return np.asarray(special.digamma(self.natural) - special.digamma(self.a + self.b))

    def log_density(self, x: Array) -> Array:
        total = self.a + self.b
        constant = np.log(self.a * self.b / total) - log_poisson(total, total)
        varying = log_poisson(self.a, total * x) + log_poisson(self.b, total * (1 - x))
        return np.asarray(varying + constant + self.log_base(x))

    def _tail(self, x: Array, upper: bool) -> Array:
        return (special.betaincc if upper else special.betainc)(self.a, self.b, x)

    def bulk(self) -> tuple[float, float]:
        total = self.a + self.b
        return self.a / total, (self.a * self.b / (total + 1)) ** 0.5 / total

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return np.clip(rng.beta(self.a, self.b, shape), TINY, np.nextafter(1, 0))

    @classmethod
    def _fit(cls, cases: Cases, a: float | None = None, b: float | None = None) -> Self:
        mean_logs = cases.mean_statistic(cls(1, 1))
        if a is None and b is None:
            cases.check_varied()
        mean, variance = cases.blend_moments(
            cases.x.mean(), cases.x.var(), lambda d: (d.bulk()[0], d.bulk()[1] ** 2)
        )

        def shapes(total: float) -> tuple[float, float]:
            """Solve the likelihood equations for a given value of a + b."""
            first, second = special.digamma(total) + mean_logs
            return a or inverse_digamma(first), b or inverse_digamma(second)

        guess = 1.0 if a or b else mean * (1 - mean) / variance
        if guess * min(mean, 1 - mean) > 1e7:
            # The equations cancel; the moment estimates agree with them to O(guess^(-1/2)).
            return cls(mean * (guess - 1), (1 - mean) * (guess - 1))
        return cls(*shapes(positive_root(lambda total: sum(shapes(total)) / total - 1, guess)))
