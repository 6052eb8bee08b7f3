"""The true error of a fitted rule beside three estimates of it, where the truth is known."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from lib.checks import POSITIVE_COUNTS, as_parameter, check_size
from lib.experiments.efficiency import linear_error
from lib.families.normal import linear_discriminant
from lib.numerics.arrays import Array, Seed

__all__ = ["ErrorEstimates", "error_estimates"]

DISTANCE = 2.0
BAYES_ERROR = float(ndtr(-DISTANCE / 2))
TEST_CASES = 100


@dataclass(frozen=True)
class ErrorEstimates:
    """The true error and its three estimates, each with an entry for every training set.

    Examples
    --------
    >>> error_estimates(size=20, columns=2, sets=5, rng=0).training.shape
    (5,)
    """

    true: Array
    plug_in: Array
    training: Array
    test: Array


def error_estimates(size: int, columns: int, sets: int = 400, rng: Seed = 0) -> ErrorEstimates:
    r"""Fit the shared-covariance normal rule to many training sets of ``size`` cases.

    The classes are equally likely and :math:`N(\pm e_1, I)`, so only the first column matters.
    Each supplies half of the cases, and the first any odd one. A rule that names class 1
    when :math:`w \cdot (x - c) \ge 0` has the true error

    .. math:: \tfrac12 \Phi\Bigl(\frac{w \cdot c - w_1}{\|w\|}\Bigr)
              + \tfrac12 \Phi\Bigl(\frac{-w \cdot c - w_1}{\|w\|}\Bigr),

    and the test error is its share of mistakes on 100 fresh cases.

    Examples
    --------
    >>> errors = error_estimates(size=40, columns=8, rng=0)
    >>> print(f"{errors.training.mean():.1f} in training, {errors.true.mean():.1f} in truth")
    0.1 in training, 0.2 in truth
    """
    for name, count in [("size", size), ("columns", columns), ("sets", sets)]:
        as_parameter(count, POSITIVE_COUNTS, name)
    if size < columns + 2:
        raise ValueError(f"size is {size}; give at least columns + 2, which is {columns + 2}.")
    check_size(3 * sets * size * columns)
    generator, sides = np.random.default_rng(rng), np.array([[1], [-1]])
    x = generator.standard_normal((sets, 2, (size + 1) // 2, columns))
    x[..., 0] += sides * DISTANCE / 2
    first, second = x[:, 0], x[:, 1, : size // 2]
    weights, bias = linear_discriminant(first, second)
    gap = first.mean(axis=1) - second.mean(axis=1)

    true = linear_error(weights, bias, DISTANCE)
    cases = np.concatenate([first, second], axis=1)
    called_first = np.vecdot(cases, weights[:, None]) + bias[:, None] >= 0
    return ErrorEstimates(
        true=true,
        plug_in=ndtr(-np.sqrt(np.vecdot(weights, gap)) / 2),
        training=np.mean(called_first != (np.arange(size) < (size + 1) // 2), axis=1),
        test=generator.binomial(TEST_CASES, true) / TEST_CASES,
    )
