"""The Bayes estimate of a parameter: the action of least posterior expected loss."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lib.bayes.conjugate import by_formula, conjugate_posterior
from lib.bayes.factors import Likelihood, Model
from lib.bayes.posterior import Posterior, posterior_of
from lib.checks import as_values

Loss: TypeAlias = Callable[[float, float], float]

UNDEFINED = 1e300  # stands for an expected loss that cannot be computed


@dataclass(frozen=True)
class Estimate:
    """A Bayes estimate.

    Attributes
    ----------
    value
        The action of least posterior expected loss.
    expected_loss
        That least loss; under squared loss, the posterior variance.
    method
        ``"formula"``, ``"quadrature"``, or ``"sum"`` for a discrete prior.

    Examples
    --------
    >>> from lib.families import Normal
    >>> found = bayes_estimate(Normal, [3.0], prior=Normal(0, 1), sd=1)
    >>> found.value, round(found.expected_loss, 9), found.method
    (1.5, 0.5, 'formula')
    """

    value: float
    expected_loss: float
    method: str

    def __float__(self) -> float:
        return self.value


def bayes_estimate(
    family: Model, x: ArrayLike, prior: Any, loss: str | Loss = "squared", **known: Any
) -> Estimate:
    r"""Estimate one parameter from independent observations.

    .. math:: \delta^*(x) = \arg\min_a \int \ell(\theta, a)\,p_\theta(x)\,\pi(\theta)\,d\theta

    Parameters
    ----------
    family
        A family, with all its parameters but one given by keyword, or any function from the
        unknown number to a distribution.
    x
        The observations; possibly none.
    prior
        A distribution on the line, from this package or from ``scipy.stats``; a dictionary from
        values to probabilities; or ``(density, low, high)``, where the density is any
        non-negative function and need not integrate to 1.
    loss
        ``"squared"`` (the posterior mean), ``"absolute"`` (the median) or ``loss(theta, action)``.

    Notes
    -----
    A conjugate prior with a named loss has a formula. Otherwise the log posterior is scanned from
    1e-30 to 1e30, every peak is sharpened, and the estimate is found to about a millionth of the
    posterior's spread, or a thousandth if the loss has jumps. A posterior that floating point
    cannot hold is refused. A prior given as a function is known only at the 90,000 or so points
    where it is tried, so give one with a needle-thin spike as a distribution: its mass is checked.

    Examples
    --------
    >>> from lib.families import Bernoulli, Beta
    >>> bayes_estimate(Bernoulli, [1, 1, 0, 1], prior=Beta(2, 2)).value
    0.625
    >>> def lopsided(theta, action):
    ...     return 3 * (theta - action) if action < theta else action - theta
    >>> round(bayes_estimate(Bernoulli, [1], (lambda p: 1, 0, 1), loss=lopsided).value, 5)
    0.86603
    """
    if not callable(loss) and loss not in ("squared", "absolute"):
        raise ValueError(f'loss is {loss!r}; give "squared", "absolute" or loss(theta, action).')
    likelihood = Likelihood(family, as_values(x), known)
    conjugate = conjugate_posterior(family, likelihood.x, prior, known)
    if conjugate is None:
        posterior = posterior_of(prior, likelihood.log, likelihood.refuse)
    elif callable(loss):
        posterior = posterior_of(conjugate, np.zeros_like, likelihood.refuse)
    else:
        return Estimate(*by_formula(conjugate, loss), "formula")
    method = "sum" if posterior.support.discrete else "quadrature"
    return Estimate(*least_loss(posterior, loss), method)


@np.errstate(all="ignore")
def least_loss(posterior: Posterior, loss: str | Loss) -> tuple[float, float]:
    """Return the action of least expected loss, and that loss."""
    if callable(loss):
        return search(posterior, loss)
    if loss == "absolute":
        median = posterior.median()
        return median, posterior.mean(lambda theta: np.abs(theta - median), median)
    near = float(posterior.quantiles(0.5, rounds=1))  # measuring from here keeps the digits
    mean = near + posterior.mean(lambda theta: theta - near, near)
    return mean, posterior.mean(lambda theta: (theta - mean) ** 2, mean)


def search(posterior: Posterior, loss: Loss) -> tuple[float, float]:
    """Try actions across the posterior, and go downhill from the three deepest dips."""
    from scipy.ndimage import minimum_filter1d
    from scipy.optimize.elementwise import bracket_minimum, find_minimum

    def expected(action: float) -> float:
        return posterior.mean(np.vectorize(lambda theta: loss(theta, action), [float]), action)

    @np.vectorize
    @cache
    def tolerant(action: float) -> float:
        try:  # beyond the posterior a loss may be undefined, as log(action) is below zero
            return float(np.nan_to_num(expected(action), nan=UNDEFINED, posinf=UNDEFINED))
        except (ValueError, ArithmeticError):
            return UNDEFINED

    tried = posterior.quantiles(np.linspace(0.005, 0.995, 41), rounds=2)
    if posterior.support.discrete:  # the best action may be any likely value, or lie between them
        values, weights = posterior.terms()
        tried = np.append(tried, values[np.argsort(weights)[-50:]])
        tried = np.append(tried, np.linspace(tried.min(), tried.max(), 33))
    tried, step = np.unique(tried), np.ptp(tried) / 40 or 1.0
    losses, outside = tolerant(tried), [tried[0] - step, tried[-1] + step]
    if losses.min() == UNDEFINED:
        expected(tried[0])  # let the loss or the integral say why
    levels = np.append(losses, tolerant(outside))
    if np.ptp(levels[levels < UNDEFINED]) <= 1e-7 * abs(losses.min()):
        raise ValueError("Every action has the same expected loss; give one that tells them apart.")
    dips = losses <= minimum_filter1d(losses, 3)
    starts = tried[dips][np.argsort(losses[dips])[:3]]
    left = np.where(starts > tried[0], np.maximum(starts - step, tried[0]), outside[0])
    right = np.where(starts < tried[-1], np.minimum(starts + step, tried[-1]), outside[1])
    around: Any = bracket_minimum(tolerant, starts, xl0=left, xr0=right, maxiter=60)
    found = find_minimum(tolerant, around.bracket, tolerances={"xatol": 1e-8 * step, "xrtol": 0})
    best = np.argmin(np.fmin(found.f_x, np.min(around.f_bracket, axis=0)))
    if not (around.success[best] and np.max(found.f_bracket, axis=0)[best] < UNDEFINED):
        raise ValueError(
            "The expected loss falls for as long as it can be computed; give a loss that has a "
            "least value, or a prior that is less piled against an end."
        )
    return float(found.x[best]), float(found.f_x[best])
