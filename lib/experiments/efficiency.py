r"""What it costs to learn the weights instead of plugging in estimates (Efron, 1975).

The classes are equally likely and normal, with identity covariance and means
:math:`\pm \Delta / 2` along the first axis. Both rivals are unaffected by a linear change of
coordinates, so this covers every common covariance with Mahalanobis distance :math:`\Delta`.
"""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit, ndtr

from lib.checks import MAX_WORK, POSITIVE_COUNTS, Support, as_parameter, as_values, check_size
from lib.experiments.learners import REPLICATES
from lib.families.normal import linear_discriminant
from lib.learning.logistic import SeparationWarning, fit_neuron
from lib.numerics.arrays import Array, Seed

__all__ = ["efron_efficiency", "linear_excess", "simulate_efficiency"]


def efron_efficiency(distance: ArrayLike) -> Array:
    r"""Return the large-sample efficiency of logistic regression against the plug-in rule.

    .. math:: (1 + \Delta^2/4) \, e^{-\Delta^2/8} \int \frac{\varphi(x)}{\cosh(\Delta x/2)} \, dx

    Examples
    --------
    >>> efron_efficiency([0, 2, 2.5, 3, 3.5]).round(3)
    array([1.   , 0.899, 0.786, 0.641, 0.486])
    """
    half = as_values(distance, "distance")[..., None] / 2
    # The integrand is analytic and dies fast, so the trapezoid rule is exact to rounding.
    x = np.linspace(-9, 9, 1801) / np.maximum(np.abs(half) / 4, 1)
    integral = np.trapezoid(np.exp(-(x**2) / 2) / np.cosh(half * x), x) / np.sqrt(2 * np.pi)
    return np.asarray(((1 + half**2) * np.exp(-(half**2) / 2))[..., 0] * integral)


def linear_excess(weights: Array, bias: float, distance: float) -> float:
    """Return the exact excess risk of choosing class 0 where ``x @ weights + bias >= 0``.

    Examples
    --------
    >>> linear_excess(np.array([3.0, 0.0]), 0, distance=2)
    0.0
    >>> round(linear_excess(np.array([0.0, 1.0]), 0, distance=2), 6)  # a coin toss
    0.341345
    """
    return float(linear_error(np.asarray(weights), bias, distance) - ndtr(-distance / 2))


def linear_error(weights: Array, bias: Array | float, distance: float) -> Array:
    r"""The mean of :math:`\Phi(-(w_1 \Delta/2 \pm w_0) / \|w\|)`, for a rule or a stack of them."""
    margins = weights[..., 0] * distance / 2 + np.array([bias, -bias])
    return np.asarray(ndtr(-margins / np.linalg.norm(weights, axis=-1)).mean(axis=0))


def simulate_efficiency(
    distances: Sequence[float], size: int, dimension: int, replicates: int, rng: Seed = None
) -> pd.DataFrame:
    """Train the plug-in rule and the neuron on the same samples, and score both exactly.

    Returns
    -------
    DataFrame
        A row for each distance, with the mean excess risks ``plug_in`` and ``neuron``, their ratio
        ``efficiency``, its standard error ``se``, and the number of training sets that were
        ``separated``. Those sets stay in the means, with the neuron that
        :func:`~lib.learning.logistic.fit_neuron` falls back on.

    Examples
    --------
    >>> simulate_efficiency([12], size=30, dimension=2, replicates=5, rng=0).separated.tolist()
    [5]
    """
    replicates = as_parameter(replicates, REPLICATES, "replicates")
    dimension = as_parameter(dimension, POSITIVE_COUNTS, "dimension")
    size = as_parameter(size, Support(dimension + 4, discrete=True), "size")
    as_values(distances, "distances", Support(0, 40.5))
    check_size(len(distances) * size * dimension * replicates, MAX_WORK)
    rng = np.random.default_rng(rng)
    rows = []
    for distance in distances:
        runs = [_one_run(distance, size, dimension, rng) for _ in range(replicates)]
        plug_in, neuron, separated = np.transpose(runs)
        ratio = plug_in.mean() / neuron.mean()
        se = np.std(plug_in - ratio * neuron, ddof=1) / neuron.mean() / np.sqrt(replicates)
        rows.append((plug_in.mean(), neuron.mean(), ratio, se, int(separated.sum())))
    columns = ["plug_in", "neuron", "efficiency", "se", "separated"]
    return pd.DataFrame(rows, pd.Index(distances, name="distance"), columns)


def _one_run(
    distance: float, size: int, dimension: int, rng: np.random.Generator
) -> tuple[float, float, bool]:
    """Return both excess risks on one training set, and whether a plane separates it."""
    labels = rng.integers(2, size=size)
    while not 2 <= labels.sum() <= size - 2:  # neither rival can be fitted to one class
        labels = rng.integers(2, size=size)
    x = rng.standard_normal((size, dimension))
    x[:, 0] += distance * (0.5 - labels)
    weights, bias = linear_discriminant(x[labels == 0], x[labels == 1])
    bias += logit(np.mean(labels == 0))  # the estimated priors
    with warnings.catch_warnings(action="ignore", category=SeparationWarning):  # counted instead
        neuron = fit_neuron(x, labels)
    return (
        linear_excess(weights, float(bias), distance),
        linear_excess(neuron.weights, neuron.bias, distance),
        neuron.separated,
    )
