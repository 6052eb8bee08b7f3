"""The top of a logistic likelihood: coordinates in which to look for it, and the climb."""

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit, log_expit

from lib.checks import check_size
from lib.numerics.arrays import Array

MAX_STEPS = 500  # each factor of ten in an outlier takes two or three
TOO_UNEVEN = (
    "the inputs differ too much in size for the best weights to be found; "
    "remove the most extreme cases, or take logarithms"
)


class LogisticLikelihood:
    """The likelihood of labels ``y`` = ±1 given ``inputs``, safe from outliers, offsets and units.

    It is held as rows y (s, 1), with each input measured from where the classes meet.
    """

    def __init__(self, inputs: Array, y: Array) -> None:
        check_size(8 * len(inputs.T) * sum(inputs.shape), what="numbers", remedy="use fewer inputs")
        s = np.c_[inputs, np.ones(len(y))]
        self.centre, self.unit = np.transpose([*(_meeting_place(x, y) for x in inputs.T), (0, 1)])
        self.scaled = (s - self.centre) / self.unit
        self.signed = y[:, None] * self.scaled
        self.basis, self.sound = _directions(self.signed, np.spacing(s) / self.unit)
        self.separated = _separable(self.signed @ self.basis)

    def top(self, penalty: float, resistant: bool = False) -> tuple[Array, float]:
        """Return the best weights and bias, under a penalty on the standardized weights.

        If ``resistant``, outliers cannot inflate the standard deviations that set its scale.
        """
        if penalty > 0:
            sd = self.scaled[:, :-1].std(axis=0)
            if resistant:
                sd = np.minimum(sd, [10 * median_and_spread(x)[1] for x in self.scaled.T[:-1]])
            w = _climb(self.signed, penalty * np.r_[np.where(sd > 0, sd**2, 1), 0])
        elif self.sound:
            w = self.basis @ _climb(self.signed @ self.basis, np.zeros(self.basis.shape[1]))
        else:
            raise ValueError(
                "the inputs, or a combination of them, vary by little more than their rounding; "
                "subtract a typical value before computing them, or drop a repeated input"
            )
        w = w / self.unit
        return w[:-1], float(w[-1] - self.centre @ w)


def median_and_spread(x: Array, otherwise: float = 1.0) -> tuple[float, float]:
    """Return the median, and the median distance from it of the values that differ from it."""
    centre = float(np.median(x))
    distances = np.abs(x[x != centre] - centre)
    return centre, float(np.median(distances)) if distances.size else otherwise


def _meeting_place(x: Array, y: Array) -> tuple[float, float]:
    """Return :func:`median_and_spread` of the values where the classes y = ±1 overlap or meet."""
    low, high = sorted([max(x[y > 0].min(), x[y < 0].min()), min(x[y > 0].max(), x[y < 0].max())])
    return median_and_spread(x[(low <= x) & (x <= high)], otherwise=np.ptp(x) or 1.0)


def _directions(rows: Array, rounding: Array) -> tuple[Array, bool]:
    """Return ``basis`` such that ``rows @ basis`` is well conditioned, and whether it is sound.

    Columns that repeat others drop out. The basis is unsound if one of its directions is hardly
    larger than ``rounding``, the uncertainty of each entry.
    """
    if np.abs(rows).max() > 1e100:
        raise ValueError(TOO_UNEVEN)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)  # so that no outlier outweighs the rest
    _, sizes, axes = np.linalg.svd(np.linalg.qr(rows / lengths, mode="r"), full_matrices=False)
    basis = (axes.T / np.maximum(sizes, 1e-300))[:, sizes > 1e-12 * sizes[0]]
    return basis, bool(np.linalg.norm(rounding / lengths @ np.abs(basis), axis=0).max() < 0.1)


def _separable(signed: Array) -> bool:
    """Say whether some w makes no entry of ``signed @ w`` negative, and some positive.

    By Stiemke's lemma there is none exactly when the rows balance under positive weights.
    Non-negative least squares looks for weights that are all at least 1.
    """
    directions = signed.T / np.linalg.norm(signed, axis=1)
    return bool(nnls(directions, -directions.sum(axis=1))[1] > 1e-9)


def _climb(signed: Array, ridge: Array) -> Array:
    r"""Maximize :math:`\sum_i \log S(s_i \cdot w) - \frac12 \sum_j r_j w_j^2` by Newton's method.

    It stops when the terms of each derivative cancel. Gains in height are no guide, since an
    outlier can keep them tiny far from the top.
    """

    def height(w: Array) -> float:
        return float(log_expit(signed @ w).sum() - ridge @ w**2 / 2)

    w, reached = np.zeros(signed.shape[1]), -np.log(2) * len(signed)
    for _ in range(MAX_STEPS):
        doubt = expit(-signed @ w)  # the probability given to the wrong label
        gradient = doubt @ signed - ridge * w
        if (np.abs(gradient) <= 1e-9 * (doubt @ np.abs(signed))).all():
            return w
        weighted = signed * np.sqrt(doubt * (1 - doubt))[:, None]
        curvature = weighted.T @ weighted + np.diag(ridge)
        unit = curvature.diagonal() ** -0.5
        step = unit * np.linalg.lstsq(curvature * np.outer(unit, unit), unit * gradient)[0]
        lowest = reached * (1 + 1e-9)
        while (reached := height(w + step)) < lowest:
            step /= 2
        w = w + step
    raise ValueError(TOO_UNEVEN)
