r"""A network that learns its own sufficient statistic (Figure 4 of Vajda et al.).

Each of :math:`m` subnetworks looks at one observation at a time,

.. math:: \rho_j(x) = \sum_u v_{ju} \tanh(a_{ju} x + b_{ju}).

Their responses are summed over the :math:`n` observations of a case, as the statistic of an
exponential family is, and one output layer gives class :math:`k` the score

.. math:: g_k(x_1, \dots, x_n) = c_k + \sum_{j=1}^m w_{jk} \sum_{i=1}^n \rho_j(x_i).

The number of weights does not depend on :math:`n`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import softmax

from lib.checks import COUNTS, NON_NEGATIVE, POSITIVE_COUNTS, as_parameter, as_values, check_size
from lib.learning.examples import as_cases, as_labels
from lib.numerics.arrays import Array, Codes, Seed
from lib.numerics.likelihood import median_and_spread

__all__ = ["SummingNetwork", "train_summing_network"]


@dataclass(frozen=True, eq=False)
class SummingNetwork:
    """The weights of a summing network for cases of ``n`` observations.

    Examples
    --------
    One subnetwork of one unit, and an output layer that favours class 1 when the sum is positive:

    >>> one = np.ones((1, 1))
    >>> network = SummingNetwork(one, 0 * one, one, np.array([[-1.0, 1.0]]), np.zeros(2), n=3)
    >>> network.decide([[1, 1, -50], [-1, -1, 50]])
    array([1, 0])
    """

    slopes: Array  #: :math:`a`, of shape (m, units)
    offsets: Array  #: :math:`b`, of shape (m, units)
    mixing: Array  #: :math:`v`, of shape (m, units)
    weights: Array  #: :math:`w`, of shape (m, classes)
    biases: Array  #: :math:`c`, of shape (classes,)
    n: int  #: observations in a case

    def responses(self, x: ArrayLike) -> Array:
        r"""Return :math:`\rho_1, \dots, \rho_m` at every entry of ``x``, along a new last axis."""
        x = as_values(x)
        units = _units(self.slopes, self.offsets, x)
        return np.asarray((self.mixing[:, None] @ units)[:, 0].T.reshape(*x.shape, -1))

    def scores(self, x: ArrayLike) -> Array:
        """Return :math:`g_k` for cases of shape (N, n): a row a case, a column a class."""
        statistic = self.responses(as_cases(x, columns=self.n)).sum(axis=1)
        return np.asarray(statistic @ self.weights + self.biases)

    def posterior(self, x: ArrayLike) -> Array:
        """Return the network's class probabilities, the softmax of its scores."""
        return softmax(self.scores(x), axis=1)

    def decide(self, x: ArrayLike) -> Codes:
        """Return the class with the highest score; the first one in a tie."""
        return np.asarray(self.scores(x).argmax(axis=1))


def train_summing_network(
    x: ArrayLike,
    labels: ArrayLike,
    m: int = 2,
    *,
    units: int = 3,
    penalty: float = 0.3,
    steps: int = 200,
    rng: Seed = None,
) -> SummingNetwork:
    r"""Fit a summing network to labelled cases by back-propagation and L-BFGS.

    It minimizes :math:`-\sum \log \operatorname{softmax}(g)_y` over the cases, plus ``penalty``
    times half the sum of the squared weights, taken on standardized observations.

    Parameters
    ----------
    x : array of shape (N, n), or (N,) if n = 1
        A row holds the observations of one case.
    labels : array of shape (N,)
        The true classes, counted from 0.
    m, units : int
        The number of subnetworks, and of hidden units in each.
    penalty : float
        Any positive value keeps the weights finite when the classes can be separated.
    steps : int
        The most L-BFGS steps. With 0 the random starting weights come back, as a control.
    rng : seed or Generator
        Draws the starting weights.

    Examples
    --------
    The classes differ in spread alone, and the network is not told to square anything:

    >>> labels = np.arange(200) % 2
    >>> x = np.random.default_rng(0).normal(0, 1 + 2 * labels[:, None], (200, 4))
    >>> network = train_summing_network(x, labels, rng=0)
    >>> network.decide([[0.5, -1, 0, 0.3], [4, -3, 1, -5]])
    array([0, 1])
    """
    x = as_cases(x)
    labels = as_labels(labels, len(x))
    m, units = as_parameter(m, POSITIVE_COUNTS, "m"), as_parameter(units, POSITIVE_COUNTS, "units")
    steps = as_parameter(steps, COUNTS, "steps")
    penalty = as_parameter(penalty, NON_NEGATIVE, "penalty")
    check_size(2 * x.size * m * units, what="responses", remedy="use fewer cases or units")
    n, classes = x.shape[1], int(labels.max()) + 1

    # Medians, since a few outliers would inflate a variance until the rest looked constant.
    centre, spread = median_and_spread(x)
    scale = 2.5 * spread
    z = (x - centre) / scale

    flat = np.random.default_rng(rng).uniform(-1, 1, 3 * m * units + (m + 1) * classes)
    if steps:
        targets = np.eye(classes)[:, labels]
        flat = minimize(
            _loss,
            flat,
            args=(z, targets, m, penalty),
            method="L-BFGS-B",
            jac=True,
            options={"maxiter": steps, "maxcor": 30},
        ).x

    # Fold the standardizing of the inputs and of the sums into the weights.
    a, b, v, w, c = _unpack(flat, m, classes)
    v = v / np.sqrt(n)
    mean_statistic = (v * _units(a, b, z).sum(axis=2)).sum(axis=1) / len(x)
    return SummingNetwork(a / scale, b - a * centre / scale, v, w, c - mean_statistic @ w, n)


def _units(a: Array, b: Array, x: Array) -> Array:
    """Return tanh(a x + b) for every unit and observation: shape (m, units, x.size)."""
    activations = a[..., None] * x.ravel()
    activations += b[..., None]
    return np.tanh(activations, out=activations)


def _unpack(flat: Array, m: int, classes: int) -> tuple[Array, Array, Array, Array, Array]:
    """Cut the optimizer's vector into a, b, v, w and c."""
    split = len(flat) - (m + 1) * classes
    a, b, v = flat[:split].reshape(3, m, -1)
    return a, b, v, flat[split:-classes].reshape(m, classes), flat[-classes:]


def _loss(flat: Array, z: Array, targets: Array, m: int, penalty: float) -> tuple[float, Array]:
    """Return the penalized cross-entropy per case and its gradient. Cases run along last axes."""
    cases, n = z.shape
    a, b, v, w, c = _unpack(flat, m, len(targets))
    summing = np.full(n, n**-0.5)

    # Forward. Sums are centred and divided by √n, so that they are of order 1 whatever n is.
    hidden = _units(a, b, z).reshape(-1, n)
    sums = (hidden @ summing).reshape(m, -1, cases)
    sums -= sums.mean(axis=2, keepdims=True)
    statistic = (v[:, None] @ sums)[:, 0]
    scores = w.T @ statistic + c[:, None]
    scores -= scores.max(axis=0)
    log_posterior = scores - np.log(np.exp(scores).sum(axis=0))
    loss = -np.vdot(targets, log_posterior) + penalty / 2 * flat @ flat

    # Backward: d_name is the derivative of the loss with respect to name.
    d_scores = np.exp(log_posterior) - targets
    d_statistic = w @ d_scores
    d_v = sums @ d_statistic[..., None]
    d_statistic -= d_statistic.mean(axis=1, keepdims=True)
    d_response = np.repeat(d_statistic * n**-0.5, n, axis=1)[..., None]
    tanh_slope = np.subtract(1, np.square(hidden, out=hidden), out=hidden).reshape(m, -1, z.size)
    d_b = v * (tanh_slope @ d_response)[..., 0]
    d_a = v * (tanh_slope @ (d_response * z.reshape(-1, 1)))[..., 0]
    parts = d_a, d_b, d_v, statistic @ d_scores.T, d_scores.sum(axis=1)
    gradient = np.concatenate([part.ravel() for part in parts]) + penalty * flat
    return float(loss) / cases, gradient / cases
