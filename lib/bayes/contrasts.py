"""The part of each class's log density that tells it from the others.

In one exponential family that is θ·T(x) − ψ(θ), since b(x) is common to all classes. The forms
for particular families are the same thing, written so that large terms do not cancel.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from lib.families import IID, Categorical, Family, Independent, MultivariateNormal, Normal
from lib.families.base import log_densities, one_family
from lib.families.normal import one_covariance
from lib.numerics.arrays import Array
from lib.numerics.covariance import centred_columns

# Maps n observations to a (classes, n) array of log densities, less any term common to a column.
Contrast: TypeAlias = Callable[[Array], Array]


def contrast(classes: Sequence[Any]) -> Contrast:
    """Return the function that compares the classes' log densities, of one family or several."""
    if not one_family(classes):
        return lambda x: log_densities(classes, x)
    match classes[0]:
        case Normal():
            return parabolas(classes)
        case MultivariateNormal() if one_covariance(classes):
            return planes(classes)
        case MultivariateNormal():
            return lambda x: np.array([d.log_density(x) for d in classes])
        case Categorical():
            table = np.log([d.probabilities for d in classes])  # without the indicators of T
            return lambda x: table.take(x.astype(np.intp), axis=1, mode="clip")
        case IID():
            return over_copies(classes)
        case Independent(columns=columns) if all(type(d) is Normal for d in columns):
            return parabolas(classes)
        case Independent():
            return over_columns(classes)
    return linear(classes)


def linear(classes: Sequence[Family]) -> Contrast:
    """θ·T(x) − ψ(θ) itself."""
    first, terms = classes[0], np.array([[*d.natural, -d.log_partition] for d in classes])
    size = np.abs(terms * [*first.mean_statistic, 1]).sum(axis=1).max()
    # Taking the least value of each term from all classes keeps the differences sharp.
    terms -= terms[np.abs(terms).argmin(axis=0), np.arange(terms.shape[1])]
    weights, bias = terms[:, :-1], terms[:, -1:]
    return guarded(lambda x: np.dot(weights, first.components(x)) + bias, classes, size)


def parabolas(classes: Sequence[Any]) -> Contrast:
    """A normal, or independent ones, in powers of u = x − centre, where u and u² do not cancel.

    The least curvature is left out of all classes, so equal sds give straight lines.
    """
    rows: Any = [d.columns if isinstance(d, Independent) else [d] for d in classes]
    means, sds = np.array([[(d.mean, d.sd) for d in row] for row in rows]).transpose(2, 0, 1)
    centre, precisions = means.mean(axis=0), sds**-2.0
    slopes, squares = (means - centre) * precisions, (precisions.min(axis=0) - precisions) / 2
    distances = np.sum((means - centre) ** 2 * precisions, axis=1, keepdims=True)
    bias = -distances / 2 - np.log(sds / sds[0]).sum(axis=1, keepdims=True)
    bias -= bias[0]

    def heights(x: Array) -> Array:
        if x.ndim == 1:
            return np.asarray((squares * (u := x - centre) + slopes) * u + bias)
        u = centred_columns(x, centre)
        return np.asarray(slopes @ u + (squares @ u**2 if squares.any() else 0) + bias)

    return guarded(heights, classes, distances.max())


def planes(classes: Sequence[MultivariateNormal]) -> Contrast:
    """Σ⁻¹μ·x − μᵀΣ⁻¹μ/2, for normals with one covariance, less the first class's plane."""
    centre, whitener = np.mean([d.mean for d in classes], axis=0), classes[0].whitener
    offsets = (np.array([d.mean for d in classes]) - centre) @ whitener.T
    distances = np.sum(offsets**2, axis=1, keepdims=True)
    slopes, bias = (offsets[1:] - offsets[0]) @ whitener, (distances[0] - distances[1:]) / 2
    far = np.max(np.abs(slopes) @ np.abs(centre)) > 100
    if not far:  # x need not be measured from the centre
        bias -= slopes @ centre[:, None]

    def heights(x: Array) -> Array:
        rises = np.zeros((len(classes), len(x)))
        np.matmul(slopes, centred_columns(x, centre) if far else x.T, out=rises[1:])
        rises[1:] += bias
        return rises

    return guarded(heights, classes, distances.max())


def over_copies(classes: Sequence[IID]) -> Contrast:
    """The sum of the contrasts of the n copies."""
    single, n = contrast([d.distribution for d in classes]), classes[0].n

    def summed(x: Array) -> Array:
        scores = single(x.reshape(-1, *classes[0].distribution.event_shape))
        return (scores.reshape(-1, n) @ np.ones(n)).reshape(len(classes), -1)

    return summed


def over_columns(classes: Sequence[Independent]) -> Contrast:
    """The sum of the columns' contrasts."""
    parts = [contrast(column) for column in zip(*(d.columns for d in classes), strict=True)]

    def summed(x: Array) -> Array:
        scores = np.zeros((len(classes), len(x)))
        for part, (_, values) in zip(parts, classes[0].by_column(x), strict=True):
            scores += part(values)
        return scores

    return summed


def guarded(fast: Contrast, classes: Sequence[Family], size: float) -> Contrast:
    """Use the classes' own log densities wherever they are smaller than the terms of ``fast``.

    Terms of a given ``size`` leave a rounding error of about ``1e-16 * size`` in their sum.
    """
    if size < 1e6:
        return fast

    def careful(x: Array) -> Array:
        direct = np.array([d.log_density(x) for d in classes])
        return np.where(direct.max(axis=0) > -size, direct, fast(x))

    return careful
