"""The share of a linear discriminant's excess error that an ancillary variable removes."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy import special
from scipy.stats import qmc

from lib.numerics.arrays import Array, Codes

_BORDER_POINTS = 2**12  # enough for the third decimal of the gain


def expected_gain(
    classes: Sequence[Any], removed: Array, counts: Codes, priors: Array, priors_estimated: bool
) -> float:
    """One minus the ratio of first-order excess errors; chapter 12 derives the simplest case.

    The excess error is the variance of the fitted log odds, integrated against the density over
    each border between two classes. Part of it comes from the means, which Z shrinks, and part
    from the covariance and the priors. ``removed`` is the part of one case's covariance that Z
    takes out of a class mean.
    """
    whitener, present = classes[0].whitener, np.flatnonzero(priors)
    means = np.array([classes[k].mean - classes[0].mean for k in present.tolist()]) @ whitener.T
    n, counts, log_priors = counts.sum(), counts[present], np.log(priors[present])
    removed = whitener @ removed @ whitener.T

    # Outside the span of the means no border ends, and every direction has a mean square of 1.
    span = np.linalg.qr((means[1:] - means[0]).T).Q
    centres, inside = (means - means[0]) @ span, span.T @ removed @ span
    spare, removed_outside = len(removed) - len(inside), np.trace(removed) - np.trace(inside)
    cloud = _normal_cloud(len(inside)) if len(inside) > 1 else np.zeros((1, len(inside)))

    log_weights, sums = [], []
    for i, j in combinations(range(len(present)), 2):
        if not (distance := np.linalg.norm(centres[j] - centres[i])):
            continue
        normal = (centres[j] - centres[i]) / distance
        offset = (log_priors[i] - log_priors[j]) / distance  # of the border from the midpoint
        foot = (centres[i] + centres[j]) / 2 + offset * normal
        steps = cloud - np.outer(cloud @ normal, normal)
        scores = (foot + steps) @ centres.T + log_priors - np.sum(centres**2, axis=1) / 2
        steps = steps[np.isin(scores.argmax(axis=1), (i, j))]  # elsewhere a third class wins
        if not len(steps):
            continue
        saving = 0.0
        total = distance**2 * np.sum(2 * offset**2 + np.vecdot(steps, steps) + spare) / n
        for k in (i, j):
            arms = foot + steps - centres[k]
            saving += np.sum(np.vecdot(arms @ inside, arms) + removed_outside) / counts[k]
            total += np.sum(np.vecdot(arms, arms) + spare + priors_estimated) / counts[k]
        sums.append([saving, total])
        log_weights.append(log_priors[i] - np.log(distance) - (distance / 2 + offset) ** 2 / 2)
    if not sums:
        return 0.0  # the rule is constant, with Z or without
    saving, total = special.softmax(log_weights) @ np.array(sums)
    return float(saving / total)


def _normal_cloud(dimension: int) -> Array:
    """Evenly spread points that stand in for a standard normal, the same on every call."""
    corners = qmc.Sobol(dimension, scramble=False).random(_BORDER_POINTS)
    return np.asarray(special.ndtri(corners + 0.5 / _BORDER_POINTS))
