r"""Vajda et al.'s normal experiment: networks learn to tell N(0, 1) from N(0, σ₂²).

Both mistakes cost the same, and the classes are equally likely unless `priors` says otherwise.
The paper does not state its number of epochs, its loss or its starting weights. We use 400 epochs
of squared error, from weights uniform on (-1, 1), and give every restart a training set of its
own. Our default output is a sigmoid. The paper's is linear, which ``targets=(1, 2)`` gives.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from lib.bayes import BayesRule
from lib.checks import POSITIVE, POSITIVE_COUNTS, as_parameter, as_values, check_size
from lib.families import Normal
from lib.learning.backprop import train
from lib.learning.subnetworks import BETA, Networks
from lib.numerics.arrays import Array, Codes, Seed

__all__ = [
    "NormalTable",
    "bayes_rule",
    "curved_share",
    "exact_risk",
    "held_out_error",
    "normal_history",
    "normal_table",
    "training_set",
]

Teacher = Literal["bayes", "true"]

SIGMA2S = tuple(1.5 + 0.5 * row for row in range(14))  # the rows of the paper's Table 1
EVEN = (0.5, 0.5)
CENTRE = np.linspace(-1, 1, 201)  # the interval on which the paper looks at the subnetworks


def bayes_rule(sigma2: float, priors: ArrayLike = EVEN) -> BayesRule:
    """Return the Bayes rule for N(0, 1) against N(0, σ₂²).

    Examples
    --------
    >>> bayes_rule(2.0).boundaries().round(4)
    array([-1.3596,  1.3596])
    """
    return BayesRule([Normal(0, 1), Normal(0, as_parameter(sigma2, POSITIVE, "sigma2"))], priors)


def training_set(
    sigma2: float,
    size: int | tuple[int, ...],
    rng: Seed = None,
    teacher: Teacher = "bayes",
    priors: ArrayLike = EVEN,
) -> tuple[Array, Codes]:
    """Draw observations from the mixture of the two classes, and label them.

    Parameters
    ----------
    sigma2 : float
        The second class's standard deviation.
    size : int or tuple of int
        The shape of both results.
    rng : int or Generator, optional
        For one seed, the classes and the standard normal draws are the same whatever `sigma2`.
    teacher : {"bayes", "true"}
        Label by the Bayes rule's decision, as the paper does, or by the class that was drawn.
    priors : pair of float
        The probabilities of the two classes.

    Examples
    --------
    >>> x, labels = training_set(2.0, 1000, rng=0)
    >>> bool(np.all(labels == (abs(x) > 1.359556)))
    True
    """
    if teacher not in ("bayes", "true"):
        raise ValueError(f"teacher is {teacher!r}; choose 'bayes' or 'true'.")
    size = _counts(**{f"size[{axis}]": length for axis, length in enumerate(np.atleast_1d(size))})
    rule, generator = bayes_rule(sigma2, priors), np.random.default_rng(rng)
    if rule.priors[0] == rule.priors[1]:  # a fair coin needs only one random bit
        classes = generator.integers(0, 2, size, dtype=np.uint8).astype(np.intp)
    else:
        classes = (generator.random(size) < rule.priors[1]).astype(np.intp)
    x = generator.standard_normal(size) * np.array([1.0, sigma2])[classes]
    return x, np.asarray(rule.decide(x)) if teacher == "bayes" else classes


def exact_risk(networks: Networks, sigma2: float, priors: ArrayLike = EVEN) -> Array:
    r"""Return each network's probability of error, with no test set.

    A network's boundaries cut the line into intervals, which it gives to the two classes in turn.
    An interval :math:`(a, b)` given to one class costs the other class's share of it,

    .. math:: \pi \bigl(\Phi(b / \sigma) - \Phi(a / \sigma)\bigr).

    Examples
    --------
    >>> trained = train(Networks.random(1, rng=0), *training_set(2.0, 2000, rng=0))
    >>> exact_risk(trained, 2.0).round(3)
    array([0.339])
    """
    pi, sigma, risks = bayes_rule(sigma2, priors).priors, np.array([1.0, sigma2]), []
    for first, boundaries in zip(*_boundaries(networks, sigma2), strict=True):
        a, b = np.append(-np.inf, boundaries), np.append(boundaries, np.inf)
        other = (first + 1 + np.arange(len(a))) % 2
        risks.append(pi[other] @ (ndtr(b / sigma[other]) - ndtr(a / sigma[other])))
    return np.array(risks)


def held_out_error(
    networks: Networks,
    sigma2: float,
    cases: int = 98_000,
    rng: Seed = None,
    priors: ArrayLike = EVEN,
) -> Array:
    """Return each network's share of mistakes on a fresh test set of its own.

    Examples
    --------
    >>> networks = Networks.random(3, rng=0)
    >>> error = held_out_error(networks, 2.0, rng=1)
    >>> bool(np.all(abs(error - exact_risk(networks, 2.0)) < 0.005))
    True
    """
    _, cases = _counts(networks=len(networks), cases=cases)
    generator, errors = np.random.default_rng(rng), []
    for first, boundaries in zip(*_boundaries(networks, sigma2), strict=True):
        x, classes = training_set(sigma2, cases, generator, "true", priors)
        decisions = np.full(cases, bool(first))
        for boundary in boundaries:  # the network's own decisions, for less arithmetic
            decisions ^= x > boundary
        errors.append(np.mean(decisions != classes))
    return np.array(errors)


def curved_share(responses: ArrayLike, x: ArrayLike, density: ArrayLike) -> Array:
    r"""Say whether responses are nearer to :math:`x` (under 1/2) or to :math:`x^2` (over 1/2).

    The result is :math:`r_2^2 / (r_1^2 + r_2^2)`, where :math:`r_k` is the correlation of a
    response with :math:`x^k` when the points `x` are weighted by `density`. The last axis of
    `responses` runs over those points. With points and density symmetric about 0, it is the part
    of the best parabola's variance that the term in :math:`x^2` supplies.

    Examples
    --------
    >>> x = np.linspace(-1, 1, 101)
    >>> curved_share([3 * x + 1, 2 - x**2], x, np.exp(-(x**2))).round(6)
    array([0., 1.])
    """
    responses, x = as_values(responses, "responses"), as_values(x)
    weights = as_values(density, "density") / np.sum(density)
    powers = np.column_stack([x, x**2])
    powers -= weights @ powers
    explained = (responses @ (weights[:, None] * powers)) ** 2 / (weights @ powers**2)
    share: Array = explained[..., 1] / explained.sum(axis=-1)
    return share


def projections(network: Networks, rule: BayesRule, x: Array) -> tuple[Array, Array]:
    """Return one network's curved shares, and at `x` the projections of the paper's Figure 7.

    The more curved subnetwork gets its best parabola on (-1, 1), and the other its best line.
    """
    responses, density = network.subnetworks(CENTRE)[0], rule.weighted_densities(CENTRE).sum(-1)
    shares = curved_share(responses, CENTRE, density)
    fits = [
        np.polyfit(CENTRE, response, 2 if k == shares.argmax() else 1, w=np.sqrt(density))
        for k, response in enumerate(responses)
    ]
    return shares, np.array([np.polyval(fit, x) for fit in fits])


@dataclass(frozen=True, eq=False)
class NormalTable:
    """Trained networks and their risks: a row for each σ₂, and a column for each restart.

    From `normal_history`, the columns are stages of training instead.

    Attributes
    ----------
    sigma2s, bayes_error : ndarray, shape (rows,)
        The second class's standard deviation, and the least error that any rule can have.
    risk : ndarray, shape (rows, restarts)
        The exact probability of error of each trained network.
    networks : tuple of Networks
        The trained networks of each row.
    settings : dict
        The keywords with which the same function would make further rows.

    Examples
    --------
    >>> table = normal_table([2.0, 4.0], restarts=3, epochs=1, rng=0)
    >>> table.bayes_error.round(6), table.risk.shape
    (array([0.338663, 0.209118]), (2, 3))
    """

    sigma2s: Array
    bayes_error: Array
    risk: Array
    networks: tuple[Networks, ...]
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def excess_risk(self) -> Array:
        """The exact risk less the Bayes error, shape (rows, restarts). Rounding stops at 0."""
        return np.maximum(self.risk - self.bayes_error[:, None], 0)


def normal_table(
    sigma2s: Sequence[float] | Array = SIGMA2S,
    restarts: int = 20,
    epochs: int = 400,
    rng: Seed = None,
    *,
    teacher: Teacher = "bayes",
    cases: int = 2000,
    rate: float = 0.007,
    priors: ArrayLike = EVEN,
    hidden: int = 3,
    beta: float = BETA,
    targets: tuple[float, float] | None = None,
    threads: int | None = None,
) -> NormalTable:
    """Train the networks of the paper's Table 1, and score each one exactly.

    Parameters
    ----------
    sigma2s : sequence of float
        The second class's standard deviation in each row; by default 1.5, 2, ..., 8.
    restarts : int
        Networks in a row, each with its own starting weights and its own training set.
    rng : int or Generator, optional
        One seed gives both teachers, and all outputs, the same observations and starting weights.
    cases : int
        The size of a training set.
    teacher, priors
        See `training_set`.
    hidden, beta, targets
        The neurons in a subnetwork, their steepness, and a linear output's targets. See `Networks`.
    epochs, rate, threads
        See `train`.

    Examples
    --------
    >>> table = normal_table([2.5], rng=0)
    >>> bool(np.median(table.excess_risk[0]) < 2e-4)
    True
    """
    rows, generator = _rows(sigma2s), np.random.default_rng(rng)
    _, restarts, cases = _counts(rows=len(rows), restarts=restarts, cases=cases)
    design: dict[str, Any] = {"hidden": hidden, "beta": beta, "targets": targets}
    starts = Networks.random(len(rows) * restarts, generator, **design)
    sets = [training_set(sigma2, (restarts, cases), generator, teacher, priors) for sigma2 in rows]
    x, labels = (np.concatenate(part) for part in zip(*sets, strict=True))
    trained = train(starts, x, labels, epochs, rate, threads, any_scale=True)  # failures are scored
    by_row = [trained[part] for part in np.arange(len(trained)).reshape(-1, restarts)]
    lesson = {"teacher": teacher, "priors": priors, "cases": cases, "epochs": epochs, "rate": rate}
    return _scored(rows, by_row, lesson | design)


def normal_history(
    sigma2s: Sequence[float] | Array = SIGMA2S,
    epochs: Sequence[int] = (0, 25, 50, 100, 200, 400),
    rng: Seed = None,
    *,
    teacher: Teacher = "bayes",
    cases: int = 2000,
    rate: float = 0.007,
    priors: ArrayLike = EVEN,
    **design: Any,
) -> NormalTable:
    """Follow one network for each σ₂ through its training, scoring it after each of `epochs`.

    The rows share their starting weights and their standard normal draws, so they differ by σ₂
    alone. The other parameters, `hidden`, `beta` and `targets` too, are those of `normal_table`.

    Examples
    --------
    >>> normal_history([2.5], epochs=[0, 400], rng=0).risk.round(2)
    array([[0.48, 0.29]])
    """
    rows, steps, generator = _rows(sigma2s), np.diff([0, *epochs]), np.random.default_rng(rng)
    if not len(steps) or steps.min() < 0:
        raise ValueError(f"epochs is {epochs}; give one or more counts in increasing order.")
    _, cases = _counts(rows=len(rows), cases=cases)
    networks = Networks.random(1, generator, **design)[np.zeros(len(rows), dtype=int)]
    seed, stages = int(generator.integers(2**63)), []
    x, labels = zip(*(training_set(sd, cases, seed, teacher, priors) for sd in rows), strict=True)
    for step in steps:
        networks = train(networks, x, labels, step, rate, any_scale=True)
        stages.append(networks.arrays)
    by_row = [
        replace(networks, **{name: [stage[name][row] for stage in stages] for name in stages[0]})  # type: ignore[arg-type]
        for row in range(len(rows))
    ]
    lesson = {"teacher": teacher, "priors": priors, "cases": cases, "epochs": epochs, "rate": rate}
    return _scored(rows, by_row, lesson | design)


def _counts(**sizes: float) -> tuple[int, ...]:
    """Return sizes as whole numbers, unless their product is too many draws to hold."""
    counts = tuple(as_parameter(size, POSITIVE_COUNTS, name) for name, size in sizes.items())
    check_size(4 * prod(counts), what="numbers", remedy=f"lower {' or '.join(sizes)}")
    return counts


def _rows(sigma2s: Sequence[float] | Array) -> Array:
    """Check the list of standard deviations."""
    rows = np.array(as_values(sigma2s, "sigma2s", POSITIVE), ndmin=1)
    if rows.ndim != 1 or not len(rows):
        raise ValueError(f"sigma2s has shape {rows.shape}; give a list of one or more numbers.")
    return rows


def _boundaries(networks: Networks, sigma2: float) -> tuple[Codes, list[Array]]:
    """Each network's decision at the far left, and the points at which its decision changes."""
    limit = 9 * max(1.0, as_parameter(sigma2, POSITIVE, "sigma2"))  # under 1e-18 lies beyond
    owner, position = networks.boundaries(limit)
    each = np.split(position, np.searchsorted(owner, np.arange(1, len(networks))))
    return networks.decide(-limit)[:, 0], each


def _scored(rows: Array, by_row: Sequence[Networks], settings: dict[str, Any]) -> NormalTable:
    """Score each row's networks."""
    risk = [exact_risk(*row, settings["priors"]) for row in zip(by_row, rows, strict=True)]
    bayes_error = [bayes_rule(sigma2, settings["priors"]).risk().value for sigma2 in rows]
    return NormalTable(rows, np.array(bayes_error), np.array(risk), tuple(by_row), settings)
