"""The classical models: a distribution for each class, fitted to the columns of numbers."""

from functools import partial
from typing import Any

import numpy as np

from lib.checks import DataError, check_size
from lib.classifiers.fitting import Training, describes_rows
from lib.families import (
    Binomial,
    Independent,
    Multinomial,
    MultivariateNormal,
    NegativeBinomial,
    Normal,
    Poisson,
)
from lib.families.compound import fit_columns
from lib.families.normal import pooled_moments
from lib.numerics.arrays import Array
from lib.numerics.covariance import check_covariance

OR_SHARE = " or shared_covariance=True"


def qda(training: Training, x: Array) -> list[MultivariateNormal]:
    r"""Quadratic discriminant analysis: each class is normal, with a covariance of its own.

    .. math:: \hat\mu_k = \bar x_k, \quad
              \hat\Sigma_k = \frac1{n_k} \sum_{i \in k} (x_i - \bar x_k)(x_i - \bar x_k)^\top
    """
    return training.each_class(x, MultivariateNormal.fit, OR_SHARE)


def lda(training: Training, x: Array) -> list[MultivariateNormal]:
    r"""Linear discriminant analysis: each class is normal, and all have one covariance.

    .. math:: \hat\mu_k = \bar x_k, \quad \hat\Sigma = \sum_k \frac{n_k}N \hat\Sigma_k
    """
    means, cov = training.with_pseudo_cases(*pooled_moments(training.groups(x)))
    check_covariance(cov, "The covariance within the classes")
    return [MultivariateNormal(mean, cov) for mean in means]


def naive_bayes(training: Training, x: Array, families: list[Any], shared: bool) -> list[Any]:
    """Fit a family to each column by itself. ``shared`` gives a normal column one variance."""
    fits = list(families)
    if shared:
        variances = training.with_pseudo_cases(*pooled_moments(training.groups(x), True))[1]
    for j, family in enumerate(families):
        if family is Binomial:
            raise ValueError("trials must be known; give partial(Binomial.fit, trials=...).")
        if family is NegativeBinomial:
            fits[j] = partial(family.fit, successes=common_successes(training, x[:, [j]]))
        elif shared and family is Normal:
            if not variances[j]:
                raise DataError("Within every class, {place} is constant; drop it.", column=j)
            fits[j] = partial(Normal.fit, sd=np.sqrt(variances[j]))
    remedy = OR_SHARE if Normal in fits else ""
    fitted = training.each_class(x, partial(fit_columns, families=fits), remedy)
    for j, column in enumerate(zip(*(d.columns for d in fitted), strict=True)):
        if shared and len({d.sd for d in column if isinstance(d, Normal)}) > 1:
            message = "The variance of {place} cannot be shared; give Normal as its family."
            raise DataError(message, column=j)
    return fitted


def common_successes(training: Training, x: Array) -> float:
    """Return the r, common to the classes, for which μ + μ²/r is the variance within them."""
    means, (variance,) = pooled_moments(training.groups(x), diagonal=True)
    mean, square = np.average(np.hstack([means, means**2]), axis=0, weights=training.sizes)
    return float(square / max(variance - mean, 1e-6 * square)) if square else 1.0


def fit_classes(training: Training, x: Array, families: list[Any], shared: bool) -> list[Any]:
    """Fit the model that the columns' families and ``shared_covariance`` describe."""
    if shared not in (True, False):
        raise ValueError(f"Give shared_covariance as True or False, not {shared!r}.")
    if shared and Normal not in families and MultivariateNormal not in families:
        raise ValueError(
            "A shared covariance needs a normal family with nothing held fixed; give Normal or "
            "MultivariateNormal itself, or set shared_covariance=False."
        )
    if not describes_rows(family := families[0]):
        return naive_bayes(training, x, families, shared)
    if family is MultivariateNormal:
        remedy = "use fewer columns, or family=Normal"
        check_size(8 * len(training.labels) * x.shape[1] ** 2, what="numbers", remedy=remedy)
        return lda(training, x) if shared else qda(training, x)
    if family is Multinomial and np.ptp(totals := x.sum(axis=1)):
        # A Poisson total, alike in all classes, makes the counts independent and Poisson.
        rates = [d.mean_statistic for d in naive_bayes(training, x, [Poisson] * len(x.T), False)]
        return [Independent([*map(Poisson, r / r.sum() * totals.mean())]) for r in rates]
    return training.each_class(x, getattr(family, "fit", family))
