"""The teachers of chapter 6, a tilt sensor and an inspector, and how far a network is from one."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lib.learning.approximation import SigmoidNetwork, delta_rule
from lib.numerics.arrays import Array

PARTS = 10  # in one of the inspector's batches
_NOISE = np.linspace(-8, 8, 3201)  # the values of θ - y that the quadrature visits


def _tilt_posterior(y: ArrayLike) -> Array:
    """The chance of each θ, given the reading y ~ N(θ, 1) and a Cauchy prior of scale 1/2."""
    weights: Array = np.exp(-(_NOISE**2) / 2) / (0.25 + np.add.outer(y, _NOISE) ** 2)
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def tilt_loss(y: float, estimates: Array) -> Array:
    """The posterior mean of |θ - u| for each estimate u."""
    return np.abs(y + _NOISE - estimates[:, None]) @ _tilt_posterior(y)


def tilt_estimate(readings: Array) -> Array:
    """The posterior median for each reading."""
    weights = _tilt_posterior(readings)
    below = weights.cumsum(axis=1) - weights / 2
    return np.asarray(readings + [np.interp(0.5, row, _NOISE) for row in below])


def watch_inspector(a: float, b: float, steps: int, parts: int = PARTS) -> Array:
    """A neuron's weights at each step, as it learns (y + a) / (n + a + b) from `steps` or more."""
    rng = np.random.default_rng(0)
    draws = [rng.binomial(parts, rng.beta(a, b, 5000)) for _ in range(0, steps, 5000)]
    y = np.concatenate(draws)  # drawn in lots, so that a longer watch starts with the same batches
    return delta_rule(np.column_stack([y, np.ones(len(y))]), (y + a) / (parts + a + b))


def implied_prior(weights: Array, parts: int = PARTS) -> Array:
    """Read a = w₂ / w₁ and b = 1 / w₁ - n - a from each row of weights. NaN where w₁ = 0."""
    slope, constant = np.where(weights[:, :1] == 0, np.nan, weights).T
    return np.array([constant / slope, (1 - constant) / slope - parts])


def largest_gap(
    target: Callable[[Array], ArrayLike], network: SigmoidNetwork, grid: Array
) -> tuple[float, float]:
    """Where the network is furthest from the target, and how far, between the ends of the grid.

    A sharp step can slip between the grid's points, so each step gets points of its own.
    """
    on_steps = (np.linspace(-12, 12, 25)[:, None] - network.offsets) / network.slopes
    y = np.union1d(grid, on_steps.clip(grid[0], grid[-1]))
    gaps = np.abs(network(y) - np.asarray(target(y)))
    at = gaps.round(6).argmax()  # rounding breaks a symmetric tie
    return y[at], gaps[at]
