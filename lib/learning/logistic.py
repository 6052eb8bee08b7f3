"""One neuron with learned weights: logistic regression that says when it has no answer."""

import warnings
from dataclasses import dataclass

from numpy.typing import ArrayLike

from lib.checks import NON_NEGATIVE, as_parameter
from lib.learning.examples import as_cases, as_two_classes
from lib.numerics.arrays import Array
from lib.numerics.likelihood import LogisticLikelihood

__all__ = ["LearnedNeuron", "SeparationWarning", "fit_neuron"]

SEPARATED_PENALTY = 1e-3  # stands in for no penalty when the likelihood has no maximum


class SeparationWarning(UserWarning):
    """A plane separates the classes, so the maximum-likelihood weights do not exist.

    Examples
    --------
    >>> with warnings.catch_warnings(action="ignore", category=SeparationWarning):
    ...     fit_neuron([-2, -1, 1, 2], [0, 0, 1, 1]).separated
    True
    """


@dataclass(frozen=True, eq=False)
class LearnedNeuron:
    """A neuron whose activation estimates the log odds of class 0 against class 1.

    Examples
    --------
    >>> import numpy as np
    >>> LearnedNeuron(np.array([2.0]), bias=-1.0, separated=False).activation([0, 3])
    array([-1.,  5.])
    """

    weights: Array  #: one for each input
    bias: float  #: the weight of the constant input
    separated: bool  #: whether a plane separates the training classes

    def activation(self, inputs: ArrayLike) -> Array:
        """Return ``inputs @ weights + bias``, one value a case."""
        return as_cases(inputs, columns=len(self.weights)) @ self.weights + self.bias


def fit_neuron(inputs: ArrayLike, labels: ArrayLike, penalty: float = 0.0) -> LearnedNeuron:
    r"""Learn the weights of :math:`\mathbb{P}(\text{class } 0 \mid s) = S(s \cdot w + w_0)`.

    With :math:`y = 1` in class 0 and :math:`-1` in class 1, the fit maximizes
    :math:`\sum \log S(y \, (s \cdot w + w_0))` less ``penalty`` times half the sum of the squared
    weights, taken on standardized inputs.

    If a plane separates the classes, even with some cases lying on it, the unpenalized likelihood
    has no maximum. The fit then issues a :class:`SeparationWarning` and uses a penalty of 0.001.

    Parameters
    ----------
    inputs : array of shape (N, m) or (N,)
        The neuron's inputs, usually a sufficient statistic of each case.
    labels : array of shape (N,)
        The true classes, 0 or 1.
    penalty : float
        Zero gives maximum likelihood.

    Examples
    --------
    The odds of class 0 are 1 : 2 at input 0 and 2 : 1 at input 1, so the weight is log 4.

    >>> import numpy as np
    >>> neuron = fit_neuron([0, 0, 0, 1, 1, 1], [0, 1, 1, 0, 0, 1])
    >>> np.exp(neuron.weights).round(3), neuron.separated
    (array([4.]), False)
    """
    s = as_cases(inputs)
    y = 1 - 2.0 * as_two_classes(labels, len(s))
    penalty = as_parameter(penalty, NON_NEGATIVE, "penalty")

    # Newton's method: with p the probabilities of the true labels, add to w the solution of
    # Σ p (1 - p) s sᵀ step = Σ (1 - p) y s. Outliers and offsets call for other coordinates.
    likelihood = LogisticLikelihood(s, y)
    if likelihood.separated and penalty == 0:
        warnings.warn(
            "a plane separates the two classes, so no maximum-likelihood weights exist and the "
            "fitted probabilities mean little; give a positive penalty or more cases",
            SeparationWarning,
            stacklevel=2,
        )
        return LearnedNeuron(*likelihood.top(SEPARATED_PENALTY, resistant=True), separated=True)
    return LearnedNeuron(*likelihood.top(penalty), separated=likelihood.separated)
