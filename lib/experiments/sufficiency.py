"""What a sufficient statistic saves: learning curves as the cases grow longer (Remark 3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import chdtr, chdtrc, ndtri

from lib.checks import MAX_WORK, POSITIVE_COUNTS, Support, as_parameter, check_size
from lib.experiments import learners
from lib.experiments.learners import REPLICATES, Learner
from lib.families import Normal
from lib.numerics.arrays import Array, Codes, Seed

__all__ = ["Problem", "examples_needed", "learning_curve", "learning_curves", "spread_error"]

BAYES_ERROR = 0.2
ERRORS = Support(0.001, 0.49, closed=True)  # the Bayes errors that a problem can be given
TEST_CASES = 1000

# Training size: replicates. Small samples vary most and cost least, so they get the most.
PLANS = {
    "dense network": {10: 12, 40: 12, 160: 8, 640: 4, 2560: 3, 10240: 2},
    "summing network": {10: 14, 40: 14, 160: 8, 640: 3},
    "neuron on T": {10: 20, 40: 32, 160: 16, 640: 6},
    "plug-in rule": {10: 32, 40: 32, 160: 16, 640: 8},
}


def spread_error(sd: float, n: int) -> float:
    r"""Return the Bayes error of n observations from N(0, 1) against n from N(0, sd²).

    For ``sd`` > 1 the rule compares :math:`\sum x_i^2`, a scaled chi-square variable, with
    :math:`n \log \sigma^2 / (1 - \sigma^{-2})`.

    Examples
    --------
    >>> round(spread_error(2, n=1), 6)
    0.338663
    """
    sd, n = as_parameter(sd, Support(1), "sd"), as_parameter(n, POSITIVE_COUNTS, "n")
    threshold = n * np.log(sd**2) / (1 - sd**-2)
    return float(chdtrc(n, threshold) + chdtr(n, threshold / sd**2)) / 2


@dataclass(frozen=True)
class Problem:
    """Two equally likely classes, whose cases are n independent normal observations.

    Examples
    --------
    >>> problem = Problem.spread(n=100)
    >>> round(problem.classes[1].sd, 3), problem.sample(6, rng=0)[0].shape
    (1.127, (6, 100))
    """

    classes: tuple[Normal, Normal]  #: the law of one observation in each class
    n: int  #: observations in a case
    dense_penalty: float  #: a penalty that suits the dense network here, from trial runs

    @classmethod
    def shift(cls, n: int, bayes_error: float = BAYES_ERROR) -> "Problem":
        """Return N(μ, 1) against N(−μ, 1), with μ set to give the Bayes error."""
        n = as_parameter(n, POSITIVE_COUNTS, "n")
        mean = float(-ndtri(as_parameter(bayes_error, ERRORS, "bayes_error")) / np.sqrt(n))
        return cls((Normal(mean, 1), Normal(-mean, 1)), n, 0.4 * n**0.5)

    @classmethod
    def spread(cls, n: int, bayes_error: float = BAYES_ERROR) -> "Problem":
        """Return N(0, 1) against N(0, σ²), with σ set to give the Bayes error."""
        bayes_error = as_parameter(bayes_error, ERRORS, "bayes_error")
        sd = brentq(lambda sd: spread_error(sd, n) - bayes_error, 1 + 1e-9, 1e4)
        return cls((Normal(0, 1), Normal(0, sd)), n, 0.15)

    def sample(self, size: int, rng: Seed = None) -> tuple[Array, Codes]:
        """Draw ``size`` cases, from the two classes in turn, and return them with their labels."""
        check_size(size * self.n)
        rng = np.random.default_rng(rng)
        x = np.empty((size, self.n))
        for k, law in enumerate(self.classes):
            x[k::2] = law.sample(x[k::2].size, rng).reshape(-1, self.n)
        return x, np.arange(size) % 2

    def log_odds(self, x: Array) -> Array:
        """Return the true log odds of class 0 for each case."""
        first, second = self.classes
        return np.asarray((first.logpdf(x) - second.logpdf(x)).sum(axis=1))


def learning_curve(
    problem: Problem, learner: Learner, plan: Mapping[int, int], rng: Seed = None
) -> pd.DataFrame:
    """Return a learner's mean ``excess`` risk and its standard error ``se``, by training size N.

    ``plan`` maps each training size to its number of replicates. Every replicate has training
    and test cases of its own, so the standard error covers both.

    Examples
    --------
    >>> curve = learning_curve(Problem.shift(10), learners.plug_in, {10: 20, 160: 20}, rng=0)
    >>> bool(curve.excess[160] < curve.excess[10] / 4)
    True
    """
    _check_plan(plan, problem.n)
    rng = np.random.default_rng(rng)
    runs = []
    for replicate in range(max(plan.values())):
        test, _ = problem.sample(TEST_CASES, rng)
        truth = problem.log_odds(test)
        for size in (size for size in plan if replicate < plan[size]):
            log_odds = learner(*problem.sample(size, rng))
            runs.append((size, learners.excess_risk(log_odds(test), truth)))
    by_size = pd.DataFrame(runs, columns=["N", "excess"]).groupby("N")["excess"]
    return pd.DataFrame({"excess": by_size.mean(), "se": by_size.sem()})


def learning_curves(
    ns: Sequence[int],
    plans: Mapping[str, Mapping[int, int]] = PLANS,
    rng: Seed = None,
    bayes_error: float = BAYES_ERROR,
) -> pd.DataFrame:
    """Return learning curves: the risk of trained rules against the number of training cases.

    Each is a :func:`learning_curve`, the mean of many runs. Rows go by problem, n, learner and N.

    Examples
    --------
    >>> learning_curves([5], {"plug-in rule": {20: 2}}, rng=0).index.tolist()
    [('shift', 5, 'plug-in rule', 20), ('spread', 5, 'plug-in rule', 20)]
    """
    if unknown := plans.keys() - PLANS.keys():
        raise ValueError(f"there is no learner {sorted(unknown)}; choose from {list(PLANS)}")
    for plan in plans.values():
        _check_plan(plan, max(ns, default=1))
    rng = np.random.default_rng(rng)
    curves = {}
    for kind, make in ("shift", Problem.shift), ("spread", Problem.spread):
        for n in ns:
            problem = make(n, bayes_error)
            rivals: dict[str, Learner] = {
                "dense network": partial(
                    learners.dense_network, penalty=problem.dense_penalty, rng=rng
                ),
                "summing network": partial(learners.summing_network, rng=rng),
                "neuron on T": learners.neuron_on_statistic,
                "plug-in rule": learners.plug_in,
            }
            for name, plan in plans.items():
                curves[kind, n, name] = learning_curve(problem, rivals[name], plan, rng)
    return pd.concat(curves, names=["problem", "n", "learner"]).sort_index()


def examples_needed(excess: "pd.Series[float]", target: float) -> float:
    """Return the training size beyond which a learning curve stays at or below ``target``.

    ``excess`` is indexed by training size, and is interpolated on logarithmic axes. The answer is
    infinite if the curve ends above the target, and its first size if it is never above it.

    Examples
    --------
    >>> round(examples_needed(pd.Series({10: 0.1, 1000: 0.001}), target=0.01))
    100
    """
    sizes, values = excess.index.get_level_values(-1).to_numpy(float), excess.to_numpy()
    above = np.flatnonzero(values > target)
    if above.size == 0:
        return float(sizes[0])
    if above[-1] == len(sizes) - 1:
        return np.inf
    pair = [above[-1] + 1, above[-1]]
    logs = np.log(np.maximum(values[pair], 1e-12))
    return float(np.exp(np.interp(np.log(target), logs, np.log(sizes[pair]))))


def _check_plan(plan: Mapping[int, int], n: int) -> None:
    """Refuse a plan for cases of n observations that is far past any lesson's."""
    for replicates in plan.values():
        as_parameter(replicates, REPLICATES, "replicates")
    check_size(n * sum((size + TEST_CASES) * plan[size] for size in plan), MAX_WORK)
