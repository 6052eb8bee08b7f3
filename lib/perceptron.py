"""Bayes rules of exponential families, written exactly as neurons.

The results are those of Vajda, Lonek, Nikolov and Veselý. Classes count from 0 here and from 1
in their paper.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lib.bayes import BayesRule
from lib.bayes.scores import in_blocks
from lib.checks import check_size, frozen_copy
from lib.families import IID, Bernoulli, Beta, Family
from lib.numerics.arrays import Array, Codes
from lib.numerics.regions import first_best

__all__ = [
    "ArgmaxLayer",
    "BayesNeuron",
    "LinearNeuron",
    "PairwiseNetwork",
    "estimator_neuron",
    "realize",
]


def realize(rule: BayesRule, merge_constants: bool = False) -> "BayesNeuron | PairwiseNetwork":
    """Return the perceptron that makes the same decisions as a Bayes rule.

    Two classes give the neuron of Assertion 3, and more give the network of Assertion 4. The
    classes must be of one exponential family, there must be no extra actions, and all mistakes
    on one class must cost the same. ``merge_constants`` is explained in :class:`BayesNeuron`.

    Examples
    --------
    >>> from lib.families import Normal
    >>> neuron = realize(BayesRule([Normal(0, 1), Normal(2, 1)]))
    >>> neuron.weights.round(9)
    array([-2.,  0.,  2.,  0.])
    >>> neuron.decide([0.5, 1.5])
    array([0, 1])
    """
    check_realizable(rule)
    kind = BayesNeuron if len(rule.classes) == 2 else PairwiseNetwork
    return kind(rule, merge_constants)


@dataclass(frozen=True)
class BayesNeuron:
    r"""Assertion 3: the neuron that chooses the first of two classes when :math:`s \cdot w \ge 0`.

    .. math:: s(x) = (T(x), 1, 1), \quad w = \Bigl(\theta_1 - \theta_2,\;
              \psi(\theta_2) - \psi(\theta_1),\; \log\frac{\lambda_1\pi_1}{\lambda_2\pi_2}\Bigr)

    With ``merge_constants`` the two constant units become one, leaving m + 1 weights. When
    :math:`\lambda_1\pi_1 = \lambda_2\pi_2` these are the weights of Remark 6.

    Examples
    --------
    >>> from lib.families import Poisson
    >>> neuron = BayesNeuron(BayesRule([Poisson(2), Poisson(5)]), merge_constants=True)
    >>> neuron.names(), neuron.hidden(4), neuron.weights.round(3)
    (['x', '1'], array([4., 1.]), array([-0.916,  3.   ]))
    >>> print(f"{neuron.activation(4):.3f}")
    -0.665
    """

    rule: BayesRule
    merge_constants: bool = False

    def __post_init__(self) -> None:
        check_realizable(self.rule)
        if len(self.rule.classes) != 2:
            raise ValueError("One neuron tells two classes apart; use realize for more.")

    @cached_property
    def weights(self) -> Array:
        """The weights w. Change them in place, and the neuron's answers change."""
        (first, second), stakes = self.rule.classes, log_stakes(self.rule)
        constants = [second.log_partition - first.log_partition, stakes[0] - stakes[1]]
        slopes = np.subtract(first.natural, second.natural)
        return np.append(slopes, sum(constants) if self.merge_constants else constants)

    def names(self, variables: str | Sequence[str] = "x") -> list[str]:
        """Name the hidden units, given the name of the observation or of each column."""
        return self.rule.classes[0].statistic_names(variables) + ["1"] * self._constants

    def hidden(self, x: ArrayLike) -> Array:
        """Return the hidden responses s(x), along the last axis."""
        return with_constants(self.rule.classes[0], x, self._constants)

    @in_blocks
    def activation(self, x: ArrayLike) -> Array:
        """Return h = s(x)·w."""
        s = self.hidden(x)
        h = s @ self.weights
        # Far from zero the terms are huge and cancel, so there the sum is taken about the centre.
        if (lost := self.rule.scores.cancelled(h, s)).any() and unedited(self):
            first, second = log_stakes(self.rule)
            h = np.where(lost, self.rule.log_ratio(x) + (first - second), h)
        return h

    def decide(self, x: ArrayLike) -> Codes:
        """Return 0 where the activation is at least zero, up to rounding, and 1 elsewhere."""
        return (self.activation(x) < -self.rule.scores.tie).astype(np.intp)

    @property
    def _constants(self) -> int:
        return 1 if self.merge_constants else 2


@dataclass(frozen=True)
class PairwiseNetwork:
    r"""Assertion 4: a neuron for each pair of classes; the class that wins all its duels wins.

    The duel of i and j is the Bayes rule for those two alone, with losses :math:`\ell_{ij}` and
    :math:`\ell_{ji}`. If the mistakes on one class differ in cost, the network is no longer
    the Bayes rule: :func:`realize` refuses, but this class will build it, to show the failure.

    Examples
    --------
    >>> from lib.families import Normal
    >>> network = PairwiseNetwork(BayesRule([Normal(0, 1), Normal(1, 1), Normal(2, 1)]))
    >>> list(network.neurons), network.weights.shape
    ([(0, 1), (0, 2), (1, 2)], (3, 4))
    >>> network.wins(1.2), int(network.decide(1.2))
    (array([0, 2, 1]), 1)
    """

    rule: BayesRule
    merge_constants: bool = False

    def __post_init__(self) -> None:
        check_one_family(self.rule)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k != "weights"}  # the neurons keep them

    @cached_property
    def neurons(self) -> dict[tuple[int, int], BayesNeuron]:
        """The neuron of each pair (i, j) with i < j."""
        rule, neurons = self.rule, {}
        check_size(comb(len(rule.classes), 2), 125_000, "neurons", "use ArgmaxLayer")
        for i, j in combinations(range(len(rule.classes)), 2):
            priors = rule.priors[[i, j]]
            duel = BayesRule(
                [rule.classes[i], rule.classes[j]],
                priors / priors.sum() if priors.any() else None,
                rule.losses[np.ix_([i, j], [i, j])],
            )
            neurons[i, j] = BayesNeuron(duel, self.merge_constants)
        return neurons

    @cached_property
    def weights(self) -> Array:
        """The weights of each neuron, one a row, in the order of ``neurons``."""
        table = np.array([neuron.weights for neuron in self.neurons.values()])
        for neuron, row in zip(self.neurons.values(), table, strict=True):
            vars(neuron)["weights"] = row  # shared, so that a change to either reaches both
        return table

    def names(self, variables: str | Sequence[str] = "x") -> list[str]:
        """Name the hidden units, which all the neurons share."""
        return self.neurons[0, 1].names(variables)

    def hidden(self, x: ArrayLike) -> Array:
        """Return the hidden responses s(x), along the last axis."""
        return self.neurons[0, 1].hidden(x)

    def activation(self, x: ArrayLike) -> Array:
        """Return the activation of each neuron, along the last axis."""
        return np.stack([neuron.activation(x) for neuron in self.neurons.values()], axis=-1)

    def wins(self, x: ArrayLike) -> Codes:
        """Return the number of duels that each class wins, along the last axis."""
        cases = self.rule.classes[0].check_shape(x)
        batch = cases.shape[: cases.ndim - len(self.rule.classes[0].event_shape)]
        wins = np.zeros((len(self.rule.classes), *batch), dtype=np.intp)
        for (i, j), neuron in self.neurons.items():
            second_wins = neuron.decide(cases)
            wins[i] += 1 - second_wins
            wins[j] += second_wins
        return np.moveaxis(wins, 0, -1)

    def decide(self, x: ArrayLike) -> Codes:
        """Return the class with most wins, which under Assertion 4 has won every duel."""
        return np.asarray(self.wins(x).argmax(axis=-1))[()]


@dataclass(frozen=True)
class ArgmaxLayer:
    r"""One linear unit for each class; the most active unit wins.

    .. math:: s(x) = (T(x), 1), \quad w_i = (\theta_i,\; \log(\lambda_i\pi_i) - \psi(\theta_i))

    The duel of i and j in :class:`PairwiseNetwork` has the weights :math:`w_i - w_j`.

    Examples
    --------
    >>> from lib.families import Poisson
    >>> layer = ArgmaxLayer(BayesRule([Poisson(1), Poisson(4), Poisson(9)]))
    >>> layer.weights.shape, layer.decide([0, 5, 10])
    ((3, 2), array([0, 1, 2]))
    """

    rule: BayesRule

    def __post_init__(self) -> None:
        check_realizable(self.rule)

    @cached_property
    def weights(self) -> Array:
        """The weights of each class's unit, one a row."""
        classes = self.rule.classes
        constants = log_stakes(self.rule) - [d.log_partition for d in classes]
        return np.column_stack([[d.natural for d in classes], constants])

    def names(self, variables: str | Sequence[str] = "x") -> list[str]:
        """Name the hidden units."""
        return [*self.rule.classes[0].statistic_names(variables), "1"]

    def hidden(self, x: ArrayLike) -> Array:
        """Return the hidden responses s(x), along the last axis."""
        return with_constants(self.rule.classes[0], x, 1)

    def activation(self, x: ArrayLike) -> Array:
        """Return each unit's activation, along the last axis."""
        return self.hidden(x) @ self.weights.T

    @in_blocks
    def decide(self, x: ArrayLike) -> Codes:
        """Return the first of the most active units."""
        s = self.hidden(x)
        h = self.weights @ s.T
        best = first_best(h, self.rule.scores.tie)
        # Far from zero the lead is lost in rounding, so there units are compared about the centre.
        runner_up, top = np.sort(h, axis=0)[-2:]
        if (lost := self.rule.scores.cancelled(top - runner_up, s)).any() and unedited(self):
            best = np.where(lost, self.rule.decide(x), best)
        return best


@dataclass(frozen=True, eq=False)
class LinearNeuron:
    """A neuron whose output is its activation, ``hidden(x) @ weights``.

    Examples
    --------
    >>> LinearNeuron(hidden=np.square, weights=np.array([1.0, -1.0])).activation([3, 2])
    np.float64(5.0)
    """

    hidden: Callable[[ArrayLike], Array]
    weights: Array

    def activation(self, x: ArrayLike) -> Array:
        """Return h = s(x)·w."""
        return self.hidden(x) @ self.weights


def estimator_neuron(n: int, prior: Beta) -> LinearNeuron:
    r"""Example 2: the Bayes estimate of a success probability from n trials, under squared loss.

    .. math:: s(x) = \Bigl(\sum_i x_i, 1\Bigr), \quad w = \frac{(1, a)}{n + a + b}

    Examples
    --------
    >>> neuron = estimator_neuron(4, Beta(2, 2))
    >>> neuron.weights, float(neuron.activation([1, 1, 0, 1]))
    (array([0.125, 0.25 ]), 0.625)
    """
    if not isinstance(prior, Beta):
        raise ValueError(f"The prior is {prior!r}; give Beta(a, b), or use bayes_estimate.")
    trials = IID(Bernoulli(0.5), n)  # T does not depend on p
    weights = frozen_copy(np.array([1, prior.a]) / (n + prior.a + prior.b), "weights")
    return LinearNeuron(partial(with_constants, trials, count=1), weights)


def unedited(unit: BayesNeuron | ArgmaxLayer) -> bool:
    """Say whether the weights are still the rule's, which alone have a form that cannot cancel."""
    return np.array_equal(unit.weights, replace(unit).weights)


def with_constants(family: Family, x: ArrayLike, count: int) -> Array:
    """Return T(x) followed by ``count`` ones."""
    statistic = family.statistic(x)
    return np.concatenate([statistic, np.ones((*statistic.shape[:-1], count))], axis=-1)


def log_stakes(rule: BayesRule) -> Array:
    """Return log(λπ) for each class of a realizable rule."""
    assert rule.mistake_costs is not None
    with np.errstate(divide="ignore"):
        return np.log(rule.mistake_costs * rule.priors)


def check_one_family(rule: BayesRule) -> None:
    """Refuse classes that have no hidden layer in common."""
    for index, distribution in enumerate(rule.classes):
        if not rule.classes[0].same_family(distribution):
            raise ValueError(
                f"Classes 0 and {index} are not of one exponential family, so they share no "
                "statistic T; give them the same family and known parameters, or use rule.decide."
            )


def check_realizable(rule: BayesRule) -> None:
    """Refuse a rule that Assertions 3 and 4 do not cover."""
    check_one_family(rule)
    if rule.mistake_costs is None:
        raise ValueError(
            "Neurons realize a rule only if it has no extra actions and every mistake on a class "
            "has one positive cost; change the losses, or use rule.decide."
        )
