"""Simpler classes with the same Bayes risk: the laws of a sufficient statistic."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lib import families
from lib.families import IID, Family, Gamma, Independent, MultivariateNormal, Normal
from lib.families.base import one_family
from lib.families.continuous import GammaStatistic
from lib.families.normal import one_covariance


def simplify(classes: Sequence[Any]) -> Sequence[Family] | None:
    """Return the laws of a simpler sufficient statistic, if one is known; the risk is the same."""
    first = classes[0]
    if all(isinstance(d, families.GeometricBrownianMotion) for d in classes):
        return [d.log_price for d in classes]
    # A Pareto boundary may overflow, but not its log. Of two counts, one is enough.
    two_counts = isinstance(first, families.Multinomial) and len(first.p) == 2
    if (two_counts or isinstance(first, families.Pareto)) and one_family(classes):
        return sum_laws(classes, 1)
    if all(isinstance(d, IID) for d in classes):
        singles = [d.distribution for d in classes]
        if first.n == 1:
            return singles
        if one_family(classes) and (laws := sum_laws(singles, first.n)):
            return laws
        simpler = simplify(singles)
        return simpler and [IID(d, first.n) for d in simpler]
    if all(isinstance(d, Independent) for d in classes):
        table = list(zip(*(d.columns for d in classes), strict=True))
        # A column with the same law in every class says nothing, and identical ones are a sample.
        telling = [column for column in table if len(set(column)) > 1] or table[:1]
        if len(set(telling)) == 1:
            return [IID(d, len(telling)) for d in telling[0]]
    if first.event_shape and (normals := as_multivariate_normals(classes)):
        return project(normals)
    return None


def sum_laws(classes: Sequence[Any], n: int) -> Sequence[Family] | None:
    """Return each class's law for a sum over n copies that suffices to compare them."""

    def common(name: str) -> bool:
        return all(getattr(d, name) == getattr(first, name) for d in classes)

    match first := classes[0]:
        case IID():
            return sum_laws([d.distribution for d in classes], n * first.n)
        case Normal() if common("sd"):  # Σ (x − μ₁)
            return [Normal(n * (d.mean - first.mean), np.sqrt(n) * d.sd) for d in classes]
        case Normal() if common("mean"):  # Σ (x − μ)²
            return [Gamma(n / 2, 2 * d.sd**2) for d in classes]
        case MultivariateNormal() if one_covariance(classes):  # Σ (x − μ₁)
            return [MultivariateNormal(n * (d.mean - first.mean), n * d.cov) for d in classes]
        case Gamma() if common("shape"):
            return [Gamma(n * d.shape, d.scale) for d in classes]
        case GammaStatistic():  # −Σ T(x)
            return [Gamma(n * d.gamma_shape, 1 / d.natural[0]) for d in classes]
        case families.Beta(b=1) if common("b"):  # −Σ log x
            return [Gamma(n, 1 / d.a) for d in classes]
        case families.Beta(a=1) if common("a"):  # −Σ log(1 − x)
            return [Gamma(n, 1 / d.b) for d in classes]
        case families.Binomial():
            return [families.Binomial(n * d.trials, d.p) for d in classes]
        case families.Multinomial(p=(_, _)):
            return [families.Binomial(n * d.trials, d.p[0]) for d in classes]
        case families.Multinomial():
            return [families.Multinomial(n * d.trials, d.p) for d in classes]
        case families.NegativeBinomial():
            return [families.NegativeBinomial(n * d.successes, d.p) for d in classes]
        case families.Poisson():
            return [families.Poisson(n * d.rate) for d in classes]
    return None


def recentred(first: Any, second: Any) -> Sequence[Family]:
    """Return two members of one family, after a change of variable that keeps ψ small."""
    pair = first, second
    match first:
        case Normal():
            origin = min(pair, key=lambda d: d.sd)
            return [Normal((d.mean - origin.mean) / origin.sd, d.sd / origin.sd) for d in pair]
        case MultivariateNormal():
            means, sds = first.relative_to(second)
            origin = np.where(sds < 1, means, 0)
            standard = MultivariateNormal(-origin, np.eye(len(sds)))
            return MultivariateNormal(means - origin, np.diag(sds**2)), standard
        case IID():
            return [IID(d, first.n) for d in recentred(first.distribution, second.distribution)]
        case Independent():
            columns = map(recentred, first.columns, second.columns)
            return [Independent(row) for row in zip(*columns, strict=True)]
    return pair


def as_multivariate_normals(classes: Sequence[Any]) -> list[MultivariateNormal] | None:
    """Rewrite the classes as multivariate normals, if they all are normal."""
    normals = []
    for d in classes:
        columns: Any = d.columns if isinstance(d, Independent) else [d]
        if all(isinstance(column, Normal) for column in columns):
            d = MultivariateNormal([c.mean for c in columns], np.diag([c.sd**2 for c in columns]))
        if not isinstance(d, MultivariateNormal):
            return None
        normals.append(d)
    return normals


def project(normals: Sequence[MultivariateNormal]) -> list[Family] | None:
    """Project onto a line: possible with one covariance and means in a row, or in one dimension."""
    first = normals[0]
    if first.event_shape == (1,):
        return [Normal(d.mean[0], d.cov[0, 0] ** 0.5) for d in normals]
    if not one_covariance(normals):
        return None
    offsets = np.array([first.whitener @ (d.mean - first.mean) for d in normals])
    axes = np.linalg.svd(offsets, full_matrices=False)[2]
    if np.abs(offsets @ axes[1:].T).max() > 1e-10 * max(1, 1e-4 * np.abs(offsets).max()):
        return None
    return [Normal(position, 1) for position in offsets @ axes[0]]
