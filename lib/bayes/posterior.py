"""The posterior of one parameter, where it has no formula."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from lib.bayes.checks import checked_priors
from lib.bayes.factors import read_prior
from lib.checks import Support, as_values, check_size
from lib.numerics.arrays import Array
from lib.numerics.quadrature import (
    MAX_POINTS,
    UNSETTLED,
    Function,
    around,
    beyond,
    integrate,
    log_masses,
    scan,
    sharpened,
    turning_points,
)
from lib.numerics.regions import subdivided

Refusal: TypeAlias = Callable[[float], NoReturn]

UNDERFLOW = -708  # the log of the least number that keeps its digits
LISTED = Support(-np.inf, np.inf, discrete=True)


@dataclass(frozen=True)
class Posterior:
    """A density known up to a constant, and points that show its peaks or list all its values."""

    density: Function
    points: Array
    support: Support

    def terms(self, function: Function = np.ones_like, cuts: ArrayLike = ()) -> tuple[Array, Array]:
        """Return sorted values, and the part of ∫ function × density up to each from the last."""

        def product(theta: Array) -> Array:
            heights = self.density(theta)
            heights[heights > 0] *= function(theta[heights > 0])
            return heights

        if self.support.discrete:
            return self.points, product(self.points)
        first, last = self.points[[0, -1]]
        points = np.union1d(self.points, np.clip(cuts, first, last))
        parts = integrate(product, points)
        below = beyond(product, first, self.support.low, np.abs(parts).sum())[0]
        above = beyond(product, last, self.support.high, np.abs(parts).sum())[0]
        return np.r_[points, last], np.r_[below, parts, above]

    @cached_property
    def mass(self) -> float:
        """The constant that the density lacks."""
        return float(self.terms()[1].sum())

    def mean(self, function: Function, corner: float) -> float:
        """Return the posterior mean of a function, which may have a corner."""
        return float(self.terms(function, [corner])[1].sum() / self.mass)

    def quantiles(self, levels: ArrayLike, rounds: int) -> Array:
        """Return where the running sum reaches each level; each round looks 16 times as closely."""
        cuts = np.empty(0)
        for _ in range(rounds):
            values, weights = self.terms(cuts=cuts)
            reached = np.cumsum(weights).searchsorted(np.multiply(levels, weights.sum()))
            cuts = np.append(
                cuts, np.linspace(values[np.maximum(reached - 1, 0)], values[reached], 17)
            )
        return np.asarray(values[reached])

    def median(self) -> float:
        """Return the median, which may lie between an end and the nearest point."""
        median = float(self.quantiles(0.5, rounds=9))
        if self.support.discrete or self.points[0] < median < self.points[-1]:
            return median
        end = self.support.low if median == self.points[0] else self.support.high
        mass, power = beyond(self.density, median, end, self.mass)
        return float(end + (median - end) * (self.mass / 2 / mass) ** (1 / power))


@np.errstate(all="ignore")
def posterior_of(prior: Any, log_likelihood: Function, refuse: Refusal) -> Posterior:
    """Multiply a prior by a likelihood, whose log is NaN where the model refuses the value.

    ``refuse`` is called with a value that the prior favours, if that has no likelihood.
    """
    if hasattr(points := getattr(prior, "dist", prior), "xk"):  # SciPy's list of values
        prior = dict(zip(points.xk - points.xk[0] + prior.support()[0], points.pk, strict=True))
    if isinstance(prior, Mapping):
        values = as_values(list(prior), "The prior's values")
        masses = checked_priors(list(prior.values()), len(prior))
        order = [index for index in np.argsort(values) if masses[index] > 0]
        return listed(values[order], np.log(masses[order]) + log_likelihood(values[order]), refuse)

    log_prior, support, marks, shift = read_prior(prior)

    def log_posterior(theta: Array) -> Array:
        heights = log_prior(theta)
        heights[heights > -np.inf] += log_likelihood(theta[heights > -np.inf] + shift)
        return np.where(np.isnan(heights), -np.inf, heights)

    # The prior is cheap, so it is searched closely for spikes: at every scale, and then wherever
    # the posterior or the likelihood is high.
    close = scan(support, marks, per_decade=100)
    for _ in range(2):
        marks = np.append(marks, turning_points(close, log_prior(close)))
        marks = points = sharpened(log_posterior, scan(support, marks), support.discrete)
        heights, likelihoods = log_posterior(points), log_likelihood(points + shift)
        close = np.union1d(*(around(points, h, support.discrete) for h in (heights, likelihoods)))
    masses = log_masses(points, heights)
    heavy = np.convolve(masses >= masses.max() - 25, [1, 1, 1])[1:-1] > 0  # or next to it
    check_reach(points + shift, log_prior(points), likelihoods, heavy, refuse)

    if support.discrete:
        matters = np.maximum(heights[1:], heights[:-1]) > heights.max() - 200
        pieces = np.where(matters, np.diff(points), 1)
        check_size(pieces.sum(), MAX_POINTS, "terms", "give a continuous prior")
        values = subdivided(points, pieces, discrete=True)
        return listed(values + shift, log_posterior(values), refuse)
    if hasattr(prior, "cdf"):  # its mass must all have been found
        found = integrate(lambda t: np.exp(log_prior(t)), sharpened(log_prior, points, False))
        if abs(found.sum() - np.ptp(prior.cdf(points[[0, -1]]))) > 1e-5:
            raise ValueError("The prior has a spike too narrow to find; widen it.")
    return Posterior(lambda theta: np.exp(log_posterior(theta) - heights.max()), points, support)


def listed(values: Array, logs: Array, refuse: Refusal) -> Posterior:
    """Return the posterior on finitely many sorted values, from the logs of their weights."""
    check_reach(values, np.zeros(len(values)), logs, False, refuse)
    weights = softmax(logs)
    return Posterior(lambda t: weights[values.searchsorted(t)], values[weights > 0], LISTED)


def check_reach(
    points: Array, priors: Array, likelihoods: Array, heavy: Any, refuse: Refusal
) -> None:
    """Refuse a posterior that may lie where it cannot be computed, given both factors' logs."""
    masses = log_masses(points, priors)
    refused = np.isnan(likelihoods) & (priors > -np.inf) & (heavy | (masses > masses.max() - 25))
    if refused.any():
        refuse(points[refused][masses[refused].argmax()])
    top = np.nanmax(priors + likelihoods, initial=-np.inf)
    if np.any((priors == -np.inf) & (likelihoods + UNDERFLOW > top - 25)):
        raise ValueError(
            "x points to values at which the prior's density is zero or underflows; give the "
            "prior as a distribution, or end its range where it really ends."
        )
    if top == -np.inf:
        refuse(points[masses.argmax()])
    if not abs(top) < 1e10:  # the heights have too few digits left to compare
        raise ValueError(UNSETTLED)
