r"""Rising or falling? A neuron tells two geometric Brownian motions apart.

Class 0 has drift :math:`+\theta_0` and class 1 has :math:`-\theta_0`. The paper's :math:`\Lambda`
is ``drift * horizon``, its priors are equal and its volatility :math:`\sigma` is 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lib.bayes.checks import checked_priors
from lib.checks import POSITIVE, POSITIVE_COUNTS, as_parameter, as_values, check_size
from lib.families import GeometricBrownianMotion, Support
from lib.learning.perceptron_rule import perceptron_rule
from lib.numerics.arrays import Array, Codes, Seed

__all__ = ["DriftProblem", "LearningCurves", "first_exit", "learning_curves", "wald_test"]

STEPS = Support(1, 1_000_000, discrete=True)  # each is a turn of a loop in Python
BLOCK = 64  # observations drawn at a time for each undecided path


@dataclass(frozen=True)
class DriftProblem:
    r"""The two classes, and a neuron that chooses class 0 when :math:`w_1 z + w_2 \ge 0`.

    Its input :math:`z` is the end price :math:`X_T`, or :math:`\log X_T` if ``log_input`` is set.
    ``priors`` are the probabilities of rising and falling.

    Examples
    --------
    >>> problem = DriftProblem(drift=1, horizon=1)
    >>> round(problem.bayes_error, 4)
    0.1587
    >>> problem.error([[1, -np.exp(-0.5)], [1, -1], [1, 1]]).round(4)
    array([0.1587, 0.1877, 0.5   ])
    """

    drift: float
    horizon: float = 1.0
    log_input: bool = False
    priors: Sequence[float] = (0.5, 0.5)
    volatility: float = 1.0

    def __post_init__(self) -> None:
        for name in ("drift", "horizon", "volatility"):
            as_parameter(getattr(self, name), POSITIVE, name)
        object.__setattr__(self, "priors", tuple(checked_priors(self.priors, 2, POSITIVE).tolist()))

    @property
    def classes(self) -> list[GeometricBrownianMotion]:
        """The rising motion and the falling one."""
        drifts = self.drift, -self.drift
        return [GeometricBrownianMotion(drift, self.horizon, self.volatility) for drift in drifts]

    @property
    def bayes_cut(self) -> float:
        r"""The best cut on the log price, :math:`-\sigma^2 (T + \log(\pi_0/\pi_1)/\theta_0)/2`."""
        log_odds = np.log(self.priors[0] / self.priors[1])
        return float(-(self.volatility**2) * (self.horizon + log_odds / self.drift) / 2)

    @property
    def bayes_error(self) -> float:
        r"""The error of that cut, :math:`\Phi(-\theta_0 \sqrt T / \sigma)` for equal priors."""
        return float(self._error_at(self.bayes_cut))

    def sample(self, size: int | tuple[int, ...], rng: Seed = None) -> tuple[Array, Codes]:
        """Draw end prices, and the class of each."""
        rng = np.random.default_rng(rng)
        driftless = GeometricBrownianMotion(0, self.horizon, self.volatility).sample(size, rng)
        fair = self.priors[0] == self.priors[1]
        labels = rng.integers(2, size=size) if fair else rng.choice(2, size, p=self.priors)
        return driftless * np.exp(np.array([1, -1]) * self.drift * self.horizon)[labels], labels

    def inputs(self, prices: Array) -> Array:
        """The neuron's inputs (z, 1), along a new last axis."""
        return np.stack([np.log(prices) if self.log_input else prices, np.ones_like(prices)], -1)

    def cut(self, weights: ArrayLike) -> Array:
        """The log price at which each neuron changes its answer; -inf if it never does."""
        weights = as_values(weights, "weights")
        if weights.shape[-1:] != (2,):
            raise ValueError(f"weights have shape {weights.shape}; give (w1, w2) on the last axis.")
        with np.errstate(all="ignore"):
            root = -weights[..., 1] / weights[..., 0]
            cut = root if self.log_input else np.log(root)
        return np.where(np.isfinite(cut), cut, -np.inf)

    def error(self, weights: ArrayLike) -> Array:
        """The exact error of each neuron, whose weights lie along the last axis."""
        cut, (w1, w2) = self.cut(weights), np.moveaxis(np.asarray(weights, dtype=float), -1, 0)
        upright = self._error_at(np.nan_to_num(cut, neginf=0.0))
        constant = np.where(w1 + w2 >= 0, self.priors[1], self.priors[0])
        return np.where(np.isfinite(cut), np.where(w1 > 0, upright, 1 - upright), constant)

    def _error_at(self, cut: ArrayLike) -> Array:
        """The error of saying "rising" above this log price."""
        rising, falling = (motion.log_price for motion in self.classes)
        return self.priors[0] * rising.cdf(cut) + self.priors[1] * falling.sf(cut)

    def sampled_error(self, weights: ArrayLike, size: int = 1000, rng: Seed = None) -> Array:
        """The paper's test: each neuron's frequency of error on ``size`` new cases of its own."""
        size = as_parameter(size, POSITIVE_COUNTS, "size")
        prices, labels = self.sample((*self.cut(weights).shape, size), rng)
        activation = (self.inputs(prices) @ np.asarray(weights, dtype=float)[..., None])[..., 0]
        return np.asarray(((activation < 0) != labels).mean(axis=-1))


@dataclass(frozen=True)
class LearningCurves:
    """The result of :func:`learning_curves`: a row for each run, a column for each checkpoint.

    Examples
    --------
    >>> curves = learning_curves(DriftProblem(1), lambda n: 1 / n, steps=[0, 10], runs=3, rng=0)
    >>> curves.weights.shape, curves.error[:, 0]
    ((3, 2, 2), array([0.5, 0.5, 0.5]))
    """

    steps: NDArray[np.int64]  #: the numbers of learning steps n
    weights: Array  #: ``weights[run, checkpoint]`` is the pair (w1, w2)
    error: Array  #: ``error[run, checkpoint]``, exact


def learning_curves(
    problem: DriftProblem,
    rate: Callable[[Array], ArrayLike],
    steps: Sequence[int] | NDArray[np.int64] = (100,),
    runs: int = 1000,
    teacher: str = "true",
    rng: Seed = None,
) -> LearningCurves:
    """Return learning curves: the risk of trained rules against the number of training cases.

    There is one curve a run: a neuron that the perceptron rule trains on its own examples.

    Parameters
    ----------
    problem
        The classes and the neuron's input.
    rate
        The schedule: a function of the array n = 1, 2, ...
    steps
        The increasing numbers of steps after which the neurons are scored.
    runs
        The number of neurons.
    teacher
        ``"true"`` gives each example's class, and ``"bayes"`` the Bayes rule's answer.

    Examples
    --------
    >>> curves = learning_curves(DriftProblem(1), lambda n: 0.95**n, steps=[100], rng=0)
    >>> print(f"{curves.error.mean():.2f}")
    0.17
    """
    if teacher not in ("true", "bayes"):
        raise ValueError(f"teacher is {teacher!r}; choose 'true' or 'bayes'.")
    runs = as_parameter(runs, POSITIVE_COUNTS, "runs")
    last = as_parameter(np.max(steps, initial=1), STEPS, "The largest of steps")
    check_size(10 * runs * last, what="numbers at once", remedy="use fewer runs or steps")
    prices, labels = problem.sample((runs, last), rng)
    if teacher == "bayes":
        labels = (np.log(prices) < problem.bayes_cut).astype(np.int64)
    rates = rate(np.arange(1.0, last + 1))
    weights = perceptron_rule(problem.inputs(prices), labels, rates, record=steps)
    return LearningCurves(np.asarray(steps), weights, problem.error(weights))


def running_drift(times: Array, prices: Array) -> tuple[Array, Array]:
    """The log drift estimated from the prices up to each later time, and its standard error."""
    changes, elapsed = np.diff(np.log(prices)), times[1:] - times[0]
    return np.cumsum(changes) / elapsed, np.sqrt(np.cumsum(changes**2)) / elapsed


def first_exit(evidence: ArrayLike, bound: float) -> tuple[Codes, NDArray[np.intp]]:
    """Find where each row of running log likelihood ratios first leaves (-bound, bound).

    Returns the decisions (0 above, 1 below, -1 if the row never leaves) and the index of the last
    observation used.

    Examples
    --------
    >>> first_exit([[1, 3, -4], [0, -1, -2], [0, 1, 0]], bound=2)
    (array([ 0,  1, -1]), array([1, 2, 2]))
    """
    evidence = as_values(evidence, "evidence")
    if evidence.ndim == 0 or evidence.shape[-1] == 0:
        raise ValueError("evidence holds no sequence; give time along its last axis.")
    outside = np.abs(evidence) >= as_parameter(bound, POSITIVE, "bound")
    decided = outside.any(axis=-1)
    index = np.where(decided, outside.argmax(axis=-1), evidence.shape[-1] - 1)
    final = np.take_along_axis(evidence, index[..., None], axis=-1)[..., 0]
    return np.where(decided, final < 0, -1), index


def wald_test(
    drift: float,
    level: float = 0.05,
    interval: float = 0.01,
    runs: int = 1000,
    true_drift: float | None = None,
    rng: Seed = None,
    *,
    volatility: float = 1.0,
) -> tuple[Codes, Array]:
    r"""Simulate Wald's sequential test of the drift :math:`+\theta_0` against :math:`-\theta_0`.

    Each path is observed every ``interval`` until, with :math:`\alpha` the level,

    .. math:: |2\theta_0 \log X_t / \sigma^2 + \theta_0 t| \ge \log\frac{1 - \alpha}{\alpha}.

    The paths have ``true_drift``, by default :math:`+\theta_0`. None is cut short. Returns each
    path's decision and the time that it took. The level holds in each class, so no priors enter.

    Examples
    --------
    >>> decisions, times = wald_test(1.0, level=0.05, runs=2000, rng=0)
    >>> bool(decisions.mean() < 0.06), bool(1.3 < times.mean() < 1.5)
    (True, True)
    """
    drift = as_parameter(drift, POSITIVE, "drift")
    level = as_parameter(level, Support(0, 0.5), "level")
    interval = as_parameter(interval, POSITIVE, "interval")
    runs = as_parameter(runs, POSITIVE_COUNTS, "runs")
    true_drift = drift if true_drift is None else true_drift
    motion = GeometricBrownianMotion(true_drift, interval, volatility)
    bound, weight = np.log((1 - level) / level), 2 * drift / volatility**2
    check_size(runs * max((bound / weight / volatility) ** 2 / interval, BLOCK))  # at zero drift
    rng = np.random.default_rng(rng)

    decisions, looks, evidence = np.full(runs, -1), np.zeros(runs), np.zeros((runs, 1))
    while (waiting := np.flatnonzero(decisions < 0)).size:
        log_returns = motion.log_price.sample((len(waiting), BLOCK), rng)
        paths = evidence[waiting] + np.cumsum(weight * log_returns + drift * interval, axis=1)
        decisions[waiting], index = first_exit(paths, bound)
        looks[waiting] += index + 1
        evidence[waiting] = paths[:, -1:]
    return decisions, looks * interval
