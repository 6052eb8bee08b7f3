"""Special functions, in forms that keep their digits where the textbook ones cancel."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lib.numerics.arrays import Array

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)


def log_poisson(count: ArrayLike, rate: ArrayLike) -> Array:
    r"""Return :math:`k \log\lambda - \lambda - \log\Gamma(k + 1)` for any real :math:`k \ge 0`.

    The three terms nearly cancel when :math:`k` is large, so there Stirling's series is
    subtracted by hand. The binomial, gamma and beta densities are products of such terms.
    """
    count, rate = np.asarray(count, dtype=float), np.asarray(rate, dtype=float)
    plain: Array = special.xlogy(count, rate) - rate - special.gammaln(count + 1)
    close = (count > 1e3) & (rate > count / 2)
    if not close.any():
        return plain
    k = np.where(close, count, 1.0)
    excess = np.where(close, rate - k, 0.0) / k
    stirling = 0.5 * np.log(2 * np.pi * k) + (1 - 1 / k / k / 30) / (12 * k)
    return np.where(close, -k * log1p_gap(excess) - stirling, plain)


def log_binomial(successes: Array | float, failures: Array, p: float) -> Array:
    """Return a binomial log probability, as that of two Poisson counts given their sum."""
    trials = successes + failures
    joint = log_poisson(successes, trials * p) + log_poisson(failures, trials * (1 - p))
    return np.asarray(joint - log_poisson(trials, trials))


@np.errstate(over="ignore", divide="ignore")
def softmax(logs: Array) -> Array:
    """Return ``exp(logs)`` over its sum down each column. For two rows that is a sigmoid."""
    if len(logs) == 2:
        odds = np.exp(logs[1] - logs[0])
        return np.asarray(1 / (1 + np.array([odds, 1 / odds])))
    return special.softmax(logs, axis=0)


@np.errstate(all="ignore")
def log_product(weights: Array, scores: Array) -> Array:
    """Return ``log(weights @ exp(scores))``, less a term for each column; at least −1e300."""
    product = weights @ softmax(scores)
    logs: Array = np.log(product)
    if (faint := product.min(axis=0) < 1e-280).any():  # the terms underflow, so add them as logs
        far = scores[:, faint] - scores[:, faint].max(axis=0)
        logs[:, faint] = [np.logaddexp.reduce(far.T + np.log(row), axis=1) for row in weights]
    return np.maximum(logs, -1e300)


def log1p_gap(u: Array) -> Array:
    r"""Return :math:`u - \log(1 + u)`, by its series where the two would cancel."""
    small = np.clip(u, -1e-3, 1e-3)
    series = small**2 * (1 / 2 - small * (1 / 3 - small * (1 / 4 - small * (1 / 5 - small / 6))))
    return np.where(u == small, series, u - np.log1p(u))


def digamma_gap(k: float) -> float:
    """Return log k − digamma(k), by its series where the two would cancel."""
    return float(np.log(k) - special.digamma(k) if k < 5e3 else (1 + 1 / (6 * k)) / (2 * k))


def inverse_digamma(value: float) -> float:
    """Return the k > 0 whose digamma is the given value."""
    guess = np.exp(value) + 0.5 if value > -2 else -1 / value
    return positive_root(lambda k: value - special.digamma(k), guess)


def positive_root(falling: Callable[[float], float], guess: float) -> float:
    """Return the point of the positive half line at which a function turns negative."""
    from scipy.optimize import brentq

    low = high = guess
    while falling(low) < 0:
        low /= 4
    while falling(high) > 0:
        high *= 4
    return float(brentq(falling, low, high, xtol=1e-300, rtol=1e-14))


def gamma_tail(shape: ArrayLike, x: ArrayLike, upper: bool) -> Array:
    """Return the probability above, or else below, x for a gamma variable of scale 1.

    For a large shape SciPy's lower tail is inexact (by 3% at 1e7, five sds out), so there
    Temme's uniform expansion takes over.
    """
    shape, x = np.asarray(shape, dtype=float), np.asarray(x, dtype=float)
    tail = np.asarray((special.gammaincc if upper else special.gammainc)(shape, x))
    far_below = (shape > 1e5) & (x < shape - 4 * np.sqrt(shape)) & (x > shape / 2)
    if not far_below.any():
        return tail
    excess = np.where(far_below, (x - shape) / shape, -0.5)
    eta = -np.sqrt(2 * log1p_gap(excess))
    series = 1 / excess - 1 / eta - 1 / (540 * shape)
    correction = series * np.exp(-shape * eta**2 / 2) / np.sqrt(2 * np.pi * shape)
    below = special.ndtr(eta * np.sqrt(shape)) - correction
    return np.where(far_below, 1 - below if upper else below, tail)


def log_normal_mass(start: Array, width: Array) -> Array:
    """log P(start < N(0, 1) < start + width), to full relative accuracy for a narrow interval."""
    start = np.maximum(start, -start - width)  # by symmetry, work in the upper tail
    points = start[..., None] + width[..., None] * (_NODES + 1) / 2
    hazard = np.sqrt(2 / np.pi) / special.erfcx(points / np.sqrt(2))
    log_tail = special.log_ndtr(-start)
    # The log of the tail falls by the integral of the hazard; only a wide interval may subtract.
    fall = np.where(
        width < 1, width * (hazard @ _WEIGHTS) / 2, log_tail - special.log_ndtr(-start - width)
    )
    with np.errstate(divide="ignore"):
        return np.asarray(log_tail + np.log(-np.expm1(-fall)))


def chi_square_ratios(top: int, bottom: Array) -> tuple[Array, Array]:
    """Nodes and weights, along the last axis, for a mean over chi2(top) / chi2(bottom)."""
    # The density of the log is smooth with exponential tails, where equal steps are accurate.
    logs = np.log(top / bottom) + np.sqrt(2 / top + 2 / bottom) * np.linspace(-32, 32, 321)
    log_density = (top * logs - (top + bottom) * np.logaddexp(0, logs)) / 2
    return np.exp(logs), special.softmax(log_density, axis=-1)
