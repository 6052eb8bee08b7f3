"""The rival ways of learning a two-class rule that chapters 9 and 10 compare.

A learner takes cases ``x`` of shape (N, n) and their true classes, 0 or 1. It returns a function
that gives, for new cases, its estimate of the log odds of class 0. That is the activation of
Assertion 3: the rule picks class 0 where it is at least 0.
"""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from lib.bayes import BayesRule
from lib.checks import Support, as_numbers
from lib.families import IID, Normal, Poisson
from lib.learning.examples import as_cases, as_two_classes
from lib.learning.logistic import fit_neuron
from lib.learning.summing import train_summing_network
from lib.numerics.arrays import Array, Codes, Seed

__all__ = ["dense_network", "excess_risk", "neuron_on_statistic", "plug_in", "summing_network"]

AssumedFamily = type[Normal] | type[Poisson]
LogOdds = Callable[[Array], Array]
Learner = Callable[[Array, Codes], LogOdds]

REPLICATES = Support(2, 100_000, discrete=True)  # a standard error needs two

PENALTY = 0.3  # the same light ridge penalty for the neuron and the summing network
STEPS = 25  # of L-BFGS, for both networks
DENSE_UNITS = 16


def plug_in(x: Array, labels: Codes, family: AssumedFamily = Normal) -> LogOdds:
    """Fit ``family`` and the prior of each class by maximum likelihood, and use Bayes's rule.

    Examples
    --------
    >>> log_odds = plug_in(np.array([[0.0, 2.0], [-2.0, 0.0]]), np.array([0, 1]))
    >>> log_odds(np.array([[1.0, 0.5]])).round(6)
    array([3.])
    """
    x, labels = as_cases(x), as_two_classes(labels, len(x))
    classes = [IID(family.fit(x[labels == k].ravel()), x.shape[1]) for k in (0, 1)]
    rule = BayesRule(classes, priors=np.bincount(labels) / len(labels))
    return lambda cases: -np.diff(rule.log_posterior(cases))[:, 0]


def neuron_on_statistic(x: Array, labels: Codes, family: AssumedFamily = Normal) -> LogOdds:
    """Take the statistic :math:`T` from ``family``, and learn only the output neuron's weights.

    Examples
    --------
    >>> log_odds = neuron_on_statistic(np.array([[0.0, 2.0], [-2.0, 0.0]]), np.array([0, 1]))
    >>> log_odds(np.array([[1.0, 0.5], [-1.0, 0.5]])) > 0
    array([ True, False])
    """
    statistic = IID(family.fit(x.ravel()), x.shape[1]).statistic  # the same for every member
    neuron = fit_neuron(statistic(x), labels, PENALTY)
    return lambda cases: neuron.activation(statistic(cases))


def summing_network(x: Array, labels: Codes, rng: Seed = None) -> LogOdds:
    """Train two subnetworks of three units, summed over the observations, and an output layer.

    Examples
    --------
    >>> log_odds = summing_network(np.array([[0.0, 2.0], [-2.0, 0.0]] * 5), np.arange(10) % 2, 0)
    >>> log_odds(np.array([[1.0, 0.5], [-1.0, -0.5]])) > 0
    array([ True, False])
    """
    network = train_summing_network(x, labels, penalty=PENALTY, steps=STEPS, rng=rng)
    return lambda cases: -np.diff(network.scores(cases))[:, 0]


def dense_network(
    x: Array, labels: Codes, penalty: float, units: int = DENSE_UNITS, rng: Seed = None
) -> LogOdds:
    r"""Train scikit-learn's network of ReLU ``units``, each connected to all n observations.

    Its ridge penalty is ``penalty`` times :math:`\sqrt{N}`, the rate at which the noise in the
    gradient grows; under a fixed penalty the spare units fit that noise.

    Examples
    --------
    >>> x = np.array([[0.0, 2.0], [-2.0, 0.0]] * 5)
    >>> dense_network(x, np.arange(10) % 2, penalty=0.1, rng=0)(x[:2]) > 0
    array([ True, False])
    """
    x, labels = as_cases(x), as_two_classes(labels, len(x))
    centre, scale = x.mean(), x.std()
    model = MLPClassifier(
        (units,),
        solver="lbfgs",
        alpha=penalty * np.sqrt(len(x)),
        max_iter=STEPS,
        random_state=np.random.default_rng(rng).integers(2**32),
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # STEPS is meant
        model.fit((x - centre) / scale, labels)

    def log_odds(cases: Array) -> Array:
        hidden = np.maximum((cases - centre) / scale @ model.coefs_[0] + model.intercepts_[0], 0)
        return np.asarray(-(hidden @ model.coefs_[1] + model.intercepts_[1])[:, 0])

    return log_odds


def excess_risk(estimated: Array, true: Array) -> float:
    r"""Estimate :math:`L - L^*` from a rule's log odds and the true ones, on the same test cases.

    A case on which the rule departs from the Bayes rule costs the gap between the two posteriors,
    which is :math:`|\tanh(h/2)|` at true log odds :math:`h`. No test labels are drawn, so the
    estimate is never negative and is far less noisy than a difference of error counts.

    Examples
    --------
    One wrong decision in two, at posteriors 0.75 and 0.25:

    >>> round(excess_risk(np.array([5.0, -1.0]), np.log([9.0, 3.0])), 6)
    0.25
    """
    estimated, true = as_numbers(estimated, "estimated"), as_numbers(true, "true")
    departs = (estimated >= 0) != (true >= 0)
    return float(np.abs(np.tanh(true[departs] / 2)).sum() / len(true))
