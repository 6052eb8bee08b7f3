"""From the evidence for each class to the action of least expected loss.

Scores hold one class a row and one case a column. They are log densities, give or take any term
that is common to a column.
"""

import numpy as np
from numpy.typing import NDArray

from lib.numerics.arrays import Array
from lib.numerics.regions import TIE, first_best
from lib.numerics.special import log_product


@np.errstate(divide="ignore", over="ignore")
def best_action(scores: Array, stakes: Array, tie: float = TIE) -> NDArray[np.integer]:
    r"""Return :math:`\arg\min_j \sum_i \ell_{ij}\,\pi_i\,p_i(x)`; a tie goes to the first action.

    Examples
    --------
    >>> refer = np.array([[0, 1, 0.2], [1, 0, 0.2]])
    >>> best_action(np.log([[0.9, 0.6], [0.1, 0.4]]), stakes_of(np.array([0.5, 0.5]), refer))
    array([0, 2])
    """
    if stakes.shape == (2,):  # the same, as a test of the likelihood ratio
        threshold = np.log(stakes[0] / stakes[1])
        return np.asarray(scores[1] - scores[0] > threshold + tie).view(np.int8)
    return first_best(merits(scores, stakes), tie)


@np.errstate(divide="ignore")
def merits(scores: Array, stakes: Array) -> Array:
    """Return minus the log of each action's expected loss, or what ranks the actions alike."""
    if stakes.ndim == 2:
        return -log_product(stakes.T, scores)
    return np.asarray(np.log(stakes / stakes.max())[:, None] + scores)  # the greatest λπp wins


def stakes_of(priors: Array, losses: Array) -> Array:
    r"""Return :math:`\pi_i \ell_{ij}`, or just :math:`\pi_i \lambda_i` if a class has one cost."""
    costs = mistake_costs(losses)
    return priors[:, None] * regrets(losses) if costs is None else priors * costs


def regrets(losses: Array) -> Array:
    """Return the losses above the least for each class, which lead to the same decisions."""
    return np.asarray(losses - losses.min(axis=1, keepdims=True))


def mistake_costs(losses: Array) -> Array | None:
    r"""Return the :math:`\lambda_i`, if every mistake on class i costs that much more than none."""
    extra = regrets(losses)
    costs: Array = extra.max(axis=1)
    plain = np.array_equal(extra, costs[:, None] * (1 - np.eye(len(costs))))
    return costs if plain and costs.all() else None
