"""What every model's fit shares: the rows of each class, its pseudo-cases, and the refusals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lib.checks import DataError, check_size, reworded
from lib.classifiers.inputs import Column
from lib.families import Categorical, Family, Independent, Multinomial, MultivariateNormal
from lib.families.fitting import smoothed
from lib.families.normal import pooled_moments
from lib.numerics.arrays import Array, Codes
from lib.numerics.covariance import check_covariance

NEVER = 1e-12  # the probability, in every class alike, of a category that none has shown


@dataclass(frozen=True)
class Training:
    """The classes of the training cases, and the pseudo-cases that each class receives."""

    labels: list[Any]
    codes: Codes
    sizes: Codes
    smoothing: float = 0

    def groups(self, x: Array) -> Iterator[Array]:
        """Yield the rows of one class at a time, so that the table is never copied whole."""
        for k in range(len(self.labels)):
            rows = np.flatnonzero(self.codes == k)
            # Gather along the memory's grain: data frames keep each column together.
            yield x.T.take(rows, axis=-1).T if x.flags.f_contiguous else x.take(rows, axis=0)

    def each_class(self, x: Array, fit: Any, remedy: str = "") -> list[Any]:
        """Fit each class by itself, smoothed towards the fit to all of them."""
        one = partial(fit, smoothing=self.smoothing, towards=fit(x)) if self.smoothing else fit
        fitted = []
        groups = self.groups(x)
        for label, n in zip(self.labels, self.sizes, strict=True):
            try:
                fitted.append(one(next(groups)))
            except ValueError as error:
                fit(x)  # if the fault is not this class's alone, name its place in the whole table
                size = f"{n} {'case' if n == 1 else 'cases'}"
                advice = f" To borrow from the other classes, try smoothing=1{remedy}."
                after = "" if self.smoothing else advice
                raise reworded(error, f"Class {label!r} ({size}): ", after) from None
        return fitted

    def with_pseudo_cases(self, means: Array, within: Array) -> tuple[Array, Array]:
        """Smooth the class means and the covariance about them, or its diagonal.

        The pseudo-cases have the mean and the covariance of all the cases together.
        """
        n, s = self.sizes, self.smoothing
        if not s:
            return means, within
        offsets = means - (centre := n @ means / n.sum())
        weights = n * (s / (n + s) + s * len(n) / n.sum()) / (n.sum() + s * len(n))
        added = weights @ offsets**2 if within.ndim == 1 else offsets.T * weights @ offsets
        return smoothed(means, n[:, None], centre, s), within + added

    def categories(self, x: Codes, words: Column, name: Any) -> list[Family]:
        """Fit the shares of a column's categories in every class, from one table of counts."""
        shape, n = (len(self.labels), words.max() + 1), self.sizes[:, None]
        check_size(8 * shape[0] * shape[1], what="numbers", remedy="merge some categories")
        cells = self.codes * shape[1] + x
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        pooled = counts.sum(axis=0) / len(x)
        shares = np.where(pooled, smoothed(counts / n, n, pooled, self.smoothing), NEVER)
        for k, code in np.argwhere(shares == 0):
            raise DataError(
                f"Class {self.labels[k]!r} never has {words.eq(code).idxmax()!r} in {{place}}, "
                "so it would be ruled out by that alone; try smoothing=1.",
                column=name,
            )
        return [Categorical(row) for row in shares]


def describes_rows(family: Any) -> bool:
    """Say whether a family, or a ``partial`` of its ``fit``, describes whole rows."""
    function = getattr(family, "func", family)
    owner = getattr(function, "__self__", function)
    is_family = isinstance(owner, type) and issubclass(owner, Family)
    return is_family and owner.event_shape is not Family.event_shape


def informative(x: Array, family: Any) -> list[int]:
    """Return the columns that vary and, for a joint normal, that those before do not determine."""
    if describes_rows(family) and family is not MultivariateNormal:
        return [j for j in range(x.shape[1]) if family is not Multinomial or x[:, j].any()]
    kept = [j for j, column in enumerate(x.T) if np.ptp(column[:99]) != 0 or np.ptp(column) != 0]
    if family is MultivariateNormal and len(x) > len(kept) > 0:
        cov = pooled_moments([x])[1]
        while True:
            try:
                check_covariance(cov[np.ix_(kept, kept)])
                break
            except DataError as error:
                del kept[error.column]
    return kept


def count_parameters(distributions: Sequence[Any]) -> int:
    """Count the natural parameters, taking once those that all classes share."""
    if isinstance(first := distributions[0], Independent):
        return sum(map(count_parameters, zip(*(d.columns for d in distributions), strict=True)))
    if isinstance(first, Categorical):
        return len(distributions) * (sum(p > 2 * NEVER for p in first.probabilities) - 1)
    differ = np.ptp([d.natural for d in distributions], axis=0) > 0
    return int(np.where(differ, len(distributions), 1).sum())
