"""The machinery under a rule's formulas: checked observations, blocks, and rounding."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from math import prod
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lib.bayes.contrasts import Contrast, contrast
from lib.bayes.reductions import recentred
from lib.checks import DataError, as_values, check_size, refusal_at
from lib.families import Family, MultivariateNormal
from lib.families.base import log_densities, one_family
from lib.families.normal import one_covariance
from lib.numerics.arrays import Array, blocks
from lib.numerics.regions import TIE

Result = TypeVar("Result")

CANCELLING = 1e4  # a sum this many times smaller than its terms has lost digits that ties need


@dataclass(frozen=True, eq=False)
class Scores:
    """The classes' log densities, one class a row, give or take a term that all of them share."""

    classes: tuple[Family, ...]
    priors: Array

    @cached_property
    def at(self) -> Contrast:
        """The function from a list of checked observations to their scores."""
        return contrast(self.classes)

    @cached_property
    @np.errstate(divide="ignore")
    def log_priors(self) -> Array:
        """The logs of the priors over the greatest, as a column."""
        return np.asarray(np.log(self.priors / self.priors.max())[:, None])

    def each(self, x: ArrayLike, formula: Callable[[Array], Any]) -> Any:
        """Apply a formula to the scores of the observations, a block of them at a time."""
        data, shape = self.classes[0].check_shape(x), self.classes[0].event_shape
        normal = self._one_family and type(self.classes[0]) is MultivariateNormal
        # Scoring may hold a copy of the block for each class; this keeps those to a few MB.
        # Planes take one product, which BLAS shares among its threads if the block is larger.
        width = len(self.classes) * (prod(shape) + 29) / (56 if normal and self._planar else 20)

        def comparable(cases: Array) -> Any:
            return np.isfinite(np.max(self.at(cases) + self.log_priors, axis=0))

        def work(cases: Array) -> Any:
            # A gap in a normal vector shows in its scores, which spares a pass over the data.
            scores = self.at(cases if normal else self._checked(cases))
            finite = np.isfinite(np.vdot(scores, scores))  # the quickest look at them all
            if not finite and not comparable(self._checked(cases)).all():
                raise FloatingPointError
            return formula(scores)

        try:
            return each_case(work, data, shape, width)
        except ValueError:
            self._checked(data)  # names the place in the whole array, not in a block
            raise
        except FloatingPointError:
            passed = each_case(comparable, self._checked(data), shape, width)
        raise refusal_at(
            passed,
            f"{{place}} is {data[~passed][0]}, which is outside the support of every class or too "
            "far out to compare them; correct or remove it.",
        )

    def densities(self, x: ArrayLike) -> Array:
        """Return the densities themselves, with the classes along the last axis."""
        data, shape = self._checked(self.classes[0].check_shape(x)), self.classes[0].event_shape
        check_size(3 * len(self.classes) * data.size / prod(shape), what="numbers")
        return np.exp(np.moveaxis(log_densities(self.classes, data), 0, -1))

    @cached_property
    def tie(self) -> float:
        """Log odds within this of zero are rounding, and count as a tie.

        It is 1e-11, or less for classes on the line so alike that their log odds are all tiny.
        """
        first = self.classes[0]
        if first.event_shape or not self._one_family:
            return TIE
        distinct = np.unique([d.natural for d in self.classes], axis=0, return_index=True)[1]
        marks = first.landmarks()
        with np.errstate(all="ignore"):
            typical = marks[np.argsort(-first.log_density(marks))[:40]]
            scores = np.sort(self.at(typical)[distinct], axis=0)
            closest = np.diff(scores, axis=0).min(axis=0, initial=np.inf).max()
        rounding = 1e-15 * (1 + abs(recentred(first, self.classes[1])[0].log_partition))
        return max(1e-7 * float(closest), 1e-15) if 3 * rounding < closest < 1e-4 else TIE

    def cancelled(self, sums: Array, s: Array) -> Any:
        """Say which sums are the remains of far larger terms θ·T and ψ, given s = (T, 1, …)."""
        terms = np.abs(s[:, : len(self._sizes)]) @ self._sizes
        return np.isnan(sums) | ((terms >= CANCELLING) & ~(np.abs(sums) > terms / CANCELLING))

    @cached_property
    def _sizes(self) -> Any:
        return np.abs([np.append(d.natural, d.log_partition) for d in self.classes]).max(axis=0)

    @cached_property
    def _one_family(self) -> bool:
        return one_family(self.classes)

    @cached_property
    def _planar(self) -> bool:
        return one_covariance(self.classes)

    def _checked(self, x: Array) -> Array:
        return self.classes[0].check(x) if self._one_family else as_values(x)


@np.errstate(all="ignore")
def each_case(
    work: Callable[[Array], Any], data: Array, shape: tuple[int, ...], width: float
) -> Any:
    """Apply ``work`` to blocks of cases, and join the results.

    One case has the given ``shape`` and needs ``width`` numbers of memory. ``work`` returns one
    case a column; the result has the cases' own axes first.
    """
    cases = data.reshape(-1, *shape)
    parts = blocks(len(cases) or 1, width)
    first = work(cases[parts[0]])
    check_size(len(cases) * first[..., :1].size, what="results")
    result = np.empty((*first.shape[:-1], len(cases)), first.dtype)
    for part in parts:
        result[..., part] = work(cases[part]) if part.start else first
    return result.T.reshape(data.shape[: data.ndim - len(shape)] + result.shape[:-1])[()]


def in_blocks(method: Callable[[Any, ArrayLike], Result]) -> Callable[[Any, ArrayLike], Result]:
    """Hand a neuron's method a block of observations at a time, one a row."""

    @wraps(method)
    def blockwise(unit: Any, x: ArrayLike) -> Any:
        first, width = unit.rule.classes[0], max(unit.weights.shape)
        try:
            return each_case(partial(method, unit), first.check_shape(x), first.event_shape, width)
        except DataError:
            unit.rule.decide(x)  # names the place in the whole array, not in a block
            raise

    return blockwise
