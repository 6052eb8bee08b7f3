r"""Priebe's model: a variable that says nothing about the class still helps to learn the rule.

Given the label :math:`Y = y`, the pair :math:`(X, Z)` is normal with mean
:math:`(\mu + d(-1)^y, \nu)`. Only the boundary :math:`\mu` is unknown. Its estimates are

.. math:: \tilde\mu_b = \frac1n \sum_i \bigl(X_i - d(-1)^{Y_i} - b(Z_i - \nu)\bigr),

and ``slope`` chooses :math:`b` throughout: 0 discards :math:`Z`, ``None`` is the best slope, any
other number is used as it stands, and ``"estimated"`` is least squares on the training set.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from lib.bayes.checks import checked_priors
from lib.checks import (
    COUNTS,
    POSITIVE,
    REAL,
    Support,
    as_binary,
    as_parameter,
    as_values,
    check_size,
    frozen_copy,
)
from lib.numerics.arrays import Array, Seed
from lib.numerics.covariance import check_covariance
from lib.numerics.special import chi_square_ratios, log_normal_mass

__all__ = ["AncillaryModel", "TrainingSet"]

Slope: TypeAlias = float | Literal["estimated"] | None
Values: TypeAlias = Any  # a float for a scalar argument, an array for an array

_SLOPES = Support(-1e100, 1e100)  # a slope is squared, and must not overflow


class TrainingSet(NamedTuple):
    """Features, labels and ancillary values, with the cases along the last axis.

    Examples
    --------
    >>> x, y, z = TrainingSet(x=np.array([3.0]), y=np.array([0]), z=np.array([0.5]))
    >>> AncillaryModel(1, [[2, 1], [1, 1]]).estimate(x, y, z)
    1.5
    """

    x: Array
    y: NDArray[np.int64]
    z: Array


@dataclass(frozen=True, eq=False, init=False)
class AncillaryModel:
    r"""Two normal classes, an ancillary :math:`Z`, and the exact error of the rules learned.

    Except in :meth:`win_probability`, the number ``n`` of training cases may be an array of sizes.

    Parameters
    ----------
    half_gap
        :math:`d`. Class 0 lies above the boundary if it is positive and below if it is negative.
    cov
        The covariance matrix of :math:`(X, Z)` within a class. Its first entry is :math:`\sigma^2`.
    boundary
        The midpoint :math:`\mu` of the class means: under equal priors, the true boundary.
    z_mean
        The known mean :math:`\nu` of :math:`Z`.
    priors
        The known probabilities :math:`\pi_0, \pi_1` of the classes. If they differ, every rule cuts
        at its estimate of :math:`\mu` plus the known :attr:`offset`.

    Examples
    --------
    >>> model = AncillaryModel(half_gap=1, cov=[[2, 1], [1, 1]])
    >>> round(model.bayes_error, 6), round(model.expected_error(10, slope=1), 6)
    (0.23975, 0.245076)
    >>> model.excess_ratio([1, 10, 100, 10**9]).round(6)
    array([0.61205 , 0.515025, 0.501556, 0.5     ])
    >>> round(model.win_probability(), 4)
    0.6476
    """

    half_gap: float
    cov: Array
    boundary: float
    z_mean: float
    priors: Array

    def __init__(
        self,
        half_gap: float,
        cov: ArrayLike,
        boundary: float = 0.0,
        z_mean: float = 0.0,
        priors: ArrayLike | None = None,
    ) -> None:
        for name, value in [("half_gap", half_gap), ("boundary", boundary), ("z_mean", z_mean)]:
            object.__setattr__(self, name, as_parameter(value, REAL, name))
        matrix = frozen_copy(cov, "cov")
        if matrix.shape != (2, 2):
            raise ValueError(f"cov has shape {matrix.shape}; give the 2 by 2 matrix of (X, Z).")
        check_covariance(matrix)
        object.__setattr__(self, "cov", matrix)
        object.__setattr__(self, "priors", checked_priors(priors, 2, POSITIVE))

    @property
    def sd(self) -> float:
        r"""The standard deviation :math:`\sigma` of :math:`X` within a class."""
        return math.sqrt(self.cov[0, 0])

    @property
    def correlation(self) -> float:
        r"""The correlation :math:`\rho` of :math:`X` and :math:`Z` within a class."""
        return float(self.cov[0, 1] / self.sd / math.sqrt(self.cov[1, 1]))

    @property
    def best_slope(self) -> float:
        r"""The slope of least variance, :math:`\operatorname{Cov}(X, Z)/\operatorname{Var} Z`."""
        return float(self.cov[0, 1] / self.cov[1, 1])

    @property
    def offset(self) -> float:
        r"""The Bayes cut less :math:`\mu`, which is :math:`\sigma^2 \log(\pi_1/\pi_0) / (2d)`."""
        log_odds = np.log(self.priors[1] / self.priors[0])
        with np.errstate(divide="ignore"):  # identical classes put the cut at infinity
            return float(self.sd**2 * log_odds / (2 * self.half_gap)) if log_odds else 0.0

    @property
    def bayes_error(self) -> float:
        r"""The least error from :math:`X` alone, :math:`\Phi(-|d|/\sigma)` for equal priors."""
        return float(self._error(miss=0.0))

    @property
    def curvature(self) -> float:
        r"""Priebe's :math:`c = \frac12 h''(\mu) = \pi_0 |d|\,\varphi(m_0/\sigma)/\sigma^3`."""
        density = np.exp(-((self._margins[0] / self.sd) ** 2) / 2) / math.sqrt(2 * math.pi)
        return float(self.priors[0] * abs(self.half_gap) * density / self.sd**3)

    def sample(self, size: int | tuple[int, ...], rng: Seed = None) -> TrainingSet:
        """Draw ``size`` cases; a size of ``(replicates, n)`` gives one training set a row."""
        shape = tuple(int(length) for length in as_values(size, "size", COUNTS).flat)
        check_size(3 * math.prod(shape))
        rng = np.random.default_rng(rng)
        y = (
            rng.random(shape) < self.priors[1]
            if self.offset
            else rng.integers(2, size=shape, dtype=bool)
        )
        u, z = rng.standard_normal((2, *shape))
        u, z = u * math.sqrt(self._case_variance(self.best_slope)), z * math.sqrt(self.cov[1, 1])
        x = self.boundary + self.half_gap * (1 - 2 * y) + self.best_slope * z + u
        return TrainingSet(x, y.astype(np.int64), self.z_mean + z)

    def estimate(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, slope: Slope = None) -> Values:
        r"""Estimate the boundary from the cases along the last axis.

        Slope 0 gives Priebe's :math:`\hat\mu`, and the best slope his :math:`\tilde\mu`.
        """
        return _plain(self.estimates(x, y, z, [slope])[0])

    def estimates(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, slopes: Iterable[Slope]) -> Array:
        """Apply :meth:`estimate` with each of several slopes, stacked along a new first axis."""
        x, y, z = np.atleast_1d(as_values(x, "x"), as_binary(y, "y"), as_values(z, "z"))
        if not x.shape == y.shape == z.shape or x.shape[-1] == 0:
            raise ValueError(
                f"x, y and z have shapes {x.shape}, {y.shape} and {z.shape}; "
                "give one value of each for every case, and at least one case."
            )
        w, z = x - self.half_gap * (1 - 2 * y), z - self.z_mean
        fitted = [_fit_slope(w, z) if b == "estimated" else self._known(b) for b in slopes]
        return np.array([w.mean(axis=-1) - b * z.mean(axis=-1) for b in fitted])

    def conditional_error(self, estimate: ArrayLike) -> Values:
        r"""The error :math:`L_n` of the rule whose estimate misses :math:`\mu` by :math:`r`.

        .. math:: h(r) = \pi_0 \Phi\Bigl(\frac{r - m_0}{\sigma}\Bigr)
                       + \pi_1 \Phi\Bigl(\frac{-r - m_1}{\sigma}\Bigr)

        The mean of class :math:`y` lies :math:`m_y` from the Bayes cut, which is :math:`|d|` under
        equal priors, and :math:`r` is measured towards class 0.
        """
        return _plain(self._error(as_values(estimate, "estimate") - self.boundary))

    def variance(self, n: ArrayLike, slope: Slope = None, *, useless: int = 0) -> Values:
        r"""The variance of the estimate, :math:`\operatorname{Var}(X - bZ \mid Y)/n`.

        Estimating the slopes of :math:`Z` and of ``useless`` further normal variables, independent
        of everything, multiplies the best slope's variance by :math:`(n - 2)/(n - k - 2)`, where
        :math:`k` counts the slopes. The variance is infinite if :math:`n \le k + 2`.
        """
        n, fitted = _design(n, slope, useless)
        if not fitted:
            return _plain(self._case_variance(self._known(slope)) / n)
        spare = n - fitted - 2
        penalty = np.where(spare > 0, (n - 2) / np.maximum(spare, 1), np.inf)
        return _plain(self._case_variance(self.best_slope) / n * penalty)

    def expected_error(
        self, n: ArrayLike, slope: Slope = None, *, useless: int = 0, z_error: float = 0.0
    ) -> Values:
        r"""The exact mean of :math:`L_n` over training sets.

        .. math:: \mathbb{E} L_n = \sum_y \pi_y \Phi\bigl(-m_y / \sqrt{\sigma^2 + v}\bigr)

        for an unbiased normal estimate of variance :math:`v`; under equal priors :math:`m_y = |d|`.
        With an estimated slope this is averaged over the law of :math:`v` given the :math:`Z_i`;
        see :meth:`variance` for ``useless``. With a known slope, ``z_error`` is how far the mean
        assumed for :math:`Z` lies from the true one.
        """
        bias, variances, weights = self._law_of_miss(n, slope, useless, z_error)
        return _plain(np.vecdot(weights, self._error(bias, variances)))

    def _error(self, miss: Values, variance: Values = 0.0) -> Values:
        """The error if the estimate's miss is normal: an uncertain cut acts like a noisier X."""
        (pi0, pi1), (m0, m1), r = self.priors, self._margins, self._side * miss
        sd = np.sqrt(self.sd**2 + variance)
        return pi0 * special.ndtr((r - m0) / sd) + pi1 * special.ndtr((-r - m1) / sd)

    def excess_ratio(
        self, n: ArrayLike, slope: Slope = None, *, useless: int = 0, z_error: float = 0.0
    ) -> Values:
        r"""The mean excess error :math:`\mathbb{E} L_n - L^*` with :math:`Z`, over that without.

        Nothing small is found by subtraction, so the ratio stays accurate for a huge ``n`` or a
        tiny :math:`L^*`. The arguments are those of :meth:`expected_error`.
        """
        if self.half_gap == 0:
            raise ValueError("half_gap is 0, so no rule has any excess error; part the classes.")
        with_z = self._log_excess(*self._law_of_miss(n, slope, useless, z_error))
        return _plain(np.exp(with_z - self._log_excess(*self._law_of_miss(n, 0.0))))

    def taylor_error(self, n: ArrayLike, slope: Slope = None) -> Values:
        r"""Priebe's approximation :math:`L^* + c \operatorname{Var}\tilde\mu` to the mean error."""
        return self.bayes_error + self.curvature * self.variance(n, slope)

    def error_cdf(self, error: ArrayLike, n: ArrayLike, slope: Slope = None) -> Values:
        r"""The distribution function of :math:`L_n`.

        .. math:: \mathbb{P}(L_n \le e) = \Phi(r_+/\sqrt v) - \Phi(r_-/\sqrt v),

        where :math:`r_- < 0 < r_+` are the two misses whose error is :math:`e`.
        """
        error = as_values(error, "error")
        _, variances, weights = self._law_of_miss(n, slope)
        low, high = (self._miss_at(error, side)[..., None] / np.sqrt(variances) for side in (-1, 1))
        within = np.vecdot(weights, special.ndtr(high) - special.ndtr(low))
        return _plain(np.where((error <= self.bayes_error) & (self.half_gap != 0), 0.0, within))

    def win_probability(self, slope: Slope = None, n: int | None = None) -> float:
        r"""The probability that using :math:`Z` gives a strictly smaller :math:`L_n`.

        .. math:: \frac12 + \frac1\pi \arcsin \operatorname{Corr}(bZ,\, 2X - bZ \mid Y)

        With an estimated slope or unequal priors it is an integral, and depends on ``n``. Slope 0
        always ties, and so gives 0.
        """
        if n is not None:
            n = int(_design(as_parameter(n, COUNTS, "n"), slope, 0)[0])
        elif slope == "estimated" or self.offset:
            raise ValueError("With an estimated slope or unequal priors it depends on n; give n.")
        if slope != "estimated":
            return self._wins_with(self._known(slope), n or 1)
        from scipy.integrate import quad  # slow to import, and needed nowhere else

        # The fitted slope has a scaled t law and is independent of both sample means.
        freedom = (n or 1) - 1
        scale = math.sqrt(self._case_variance(self.best_slope) / self.cov[1, 1] / freedom)
        chance, _ = quad(
            lambda u: self._wins_with(
                self.best_slope + scale * float(special.stdtrit(freedom, u)), freedom + 1
            ),
            0,
            1,
            points=[np.clip(special.stdtr(freedom, -self.best_slope / scale), 1e-9, 1 - 1e-9)],
            epsabs=1e-4 if self.offset else 1e-8,
            limit=200,
        )
        return float(chance)

    @property
    def _side(self) -> float:
        """+1 if class 0 lies above the boundary, and -1 if below."""
        return math.copysign(1, self.half_gap)

    @property
    def _margins(self) -> Array:
        """How far each class's mean lies on its own side of the Bayes cut."""
        return np.asarray(self._side * (self.half_gap + np.array([-1, 1]) * self.offset))

    def _known(self, slope: Slope) -> float:
        if isinstance(slope, str):
            raise ValueError(f'slope is {slope!r}; give a number, None (the best) or "estimated".')
        return self.best_slope if slope is None else as_parameter(slope, _SLOPES, "slope")

    def _case_variance(self, slope: float) -> float:
        """Var(X - slope Z | Y), as a sum of two terms that cannot cancel."""
        unexplained = self.cov[0, 0] * (1 - self.correlation) * (1 + self.correlation)
        return float(unexplained + (slope - self.best_slope) ** 2 * self.cov[1, 1])

    def _miss_at(self, error: Array, side: Values) -> Array:
        """The miss, of the given sign, that has this error; a huge one if none has."""
        low, high = np.full(error.shape, self.sd * 1e-20), np.full(error.shape, self.sd * 1e20)
        for _ in range(60):
            radius = np.sqrt(low) * np.sqrt(high)
            inside = self._error(side * radius) <= error
            low, high = np.where(inside, radius, low), np.where(inside, high, radius)
        return np.asarray(side * low)

    def _wins_with(self, slope: float, n: int) -> float:
        """The chance of a win for one fixed slope."""
        if slope == 0 or self.half_gap == 0:
            return 0.0
        z_sd, noise = math.sqrt(self.cov[1, 1]), math.sqrt(self._case_variance(self.best_slope))
        if not self.offset:
            along = math.copysign(z_sd, slope) * (self.best_slope - slope / 2)
            return 0.5 + math.atan(along / noise) / math.pi
        # Z wins if the miss with it lies between the plain miss and its mirror, of equal error.
        # Given the plain miss, that with Z is normal. Average over the plain one's quantiles.
        plain = self.sd / math.sqrt(n) * special.ndtri((np.arange(2000) + 0.5) / 2000)
        mirror = self._miss_at(self._error(plain), -np.sign(plain))
        mean = plain * (1 - slope * self.cov[0, 1] / self.sd**2)
        below = special.ndtr(([plain, mirror] - mean) * self.sd * n**0.5 / (slope * z_sd * noise))
        return float(np.abs(below[0] - below[1]).mean())

    def _law_of_miss(
        self, n: ArrayLike, slope: Slope, useless: int = 0, z_error: float = 0.0
    ) -> tuple[float, Array, Array]:
        """The miss as a mixture of normals: its mean, and variances and weights on a last axis."""
        (n, fitted), z_error = _design(n, slope, useless), as_parameter(z_error, REAL, "z_error")
        n = n[..., None]
        if not fitted:
            slope = self._known(slope)
            return slope * z_error, self._case_variance(slope) / n, np.ones(1)
        if z_error:
            raise ValueError("z_error needs a known slope; give one, or simulate this case.")
        # Given the Z's, k fitted slopes inflate the variance by 1 + chi2(k) / chi2(n - k).
        ratios, weights = chi_square_ratios(fitted, n - fitted)
        return 0.0, self._case_variance(self.best_slope) / n * (1 + ratios), weights

    def _log_excess(self, bias: float, variances: Array, weights: Array) -> Array:
        """log(expected_error - bayes_error), from the normal mass that each class loses."""
        variances, sd = variances[..., None], np.sqrt(self.sd**2 + variances[..., None])
        before = self._margins / self.sd  # in standard deviations; it falls to (margin ∓ bias) / sd
        fall = (before * variances / (self.sd + sd) + self._side * np.array([bias, -bias])) / sd
        with np.errstate(divide="ignore"):
            terms = log_normal_mass(before - np.maximum(fall, 0), np.abs(fall))
            terms += np.log(self.priors * weights[..., None])
        return np.asarray(special.logsumexp(terms, axis=(-2, -1), b=np.sign(fall)))


def _design(n: ArrayLike, slope: Slope, useless: int) -> tuple[Array, int]:
    """The checked training sizes, and the number of slopes to be fitted."""
    useless = as_parameter(useless, COUNTS, "useless")
    if useless and slope != "estimated":
        raise ValueError('Useless variables matter only if fitted; pass slope="estimated".')
    fitted = 1 + useless if slope == "estimated" else 0
    return as_values(n, "n", Support(fitted + 1, discrete=True)), fitted


def _fit_slope(x: Array, z: Array) -> Array:
    """The least-squares slope of x on z, along the last axis."""
    if (z == z[..., :1]).all(axis=-1).any():
        raise ValueError("z is constant, so its slope cannot be estimated; give the slope.")
    x, z = x - x.mean(axis=-1, keepdims=True), z - z.mean(axis=-1, keepdims=True)
    return np.asarray(np.vecdot(x, z) / np.vecdot(z, z))


def _plain(values: ArrayLike) -> Values:
    values = np.asarray(values)
    return values if values.ndim else float(values)
