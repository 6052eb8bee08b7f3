"""What the families' fits share: the cases, with any pseudo-cases, and the refusals."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from operator import attrgetter
from typing import Any

import numpy as np

from lib.checks import DataError, Support
from lib.numerics.arrays import Array


def smoothed(own: Any, n: Any, theirs: Any, s: float) -> Any:
    """Return the average over n cases whose own is given, and s pseudo-cases with theirs."""
    return own + s / (n + s) * (theirs - own)


@dataclass(frozen=True)
class Cases:
    """The observations of a fit, and ``smoothing`` pseudo-cases from the law ``towards``."""

    x: Array
    smoothing: float = 0
    towards: Any = None

    def blend(self, own: Any, theirs: Callable[[Any], Any] = attrgetter("mean_statistic")) -> Any:
        """Average over all cases, given the real ones' average and how to find the others'."""
        if not self.smoothing:
            return own
        return smoothed(own, len(self.x), np.asarray(theirs(self.towards)), self.smoothing)

    def blend_moments(self, mean: Any, cov: Any, theirs: Callable[[Any], Any]) -> tuple[Any, Any]:
        """Blend x and its square, but about the new mean, so that a large offset costs nothing."""
        centre = self.blend(mean, lambda d: theirs(d)[0])

        def about_centre(mean: Any, cov: Any) -> Any:
            return cov + np.multiply.outer(mean - centre, mean - centre)

        return centre, self.blend(about_centre(mean, cov), lambda d: about_centre(*theirs(d)))

    def mean_statistic(self, member: Any) -> Any:
        """Return the average of T, given any member of a family on the line."""
        parts = member.components(self.column(member.support))
        return self.blend(np.array([part.mean() for part in parts]))

    def inner_mean(self, member: Any) -> float:
        """Return the average of a T with one component, unless it lies at an end of its range."""
        (average,) = self.mean_statistic(member)
        for end in (member.support.low, member.support.high):
            if average == member.components(np.float64(end))[0]:
                raise no_maximum(f"every observation is {end:.15g}")
        return float(average)

    def column(self, support: Support) -> Array:
        """Return the observations for a fit on the line, checked and flat."""
        if self.x.size != len(self.x):
            raise ValueError(
                f"x has shape {self.x.shape}; give one column, or use Independent.fit."
            )
        support.check(self.x)
        return self.x.ravel()

    def table(self) -> Array:
        """Return the observations for a fit of whole rows."""
        if self.x.ndim != 2 or not self.x.size:
            raise ValueError(
                f"x has shape {self.x.shape}; give a table with one observation a row."
            )
        return self.x

    def check_varied(self) -> None:
        """Refuse cases that are all the same."""
        if not self.smoothing and self.x.min() == self.x.max():
            raise no_maximum(f"every observation is {self.x.min():.15g}")

    def fit(self, family: Any, **fixed: Any) -> Any:
        """Fit a family to these cases, or call a function that does."""
        fit = getattr(family, "fit", family)
        if self.smoothing:
            fixed |= {"smoothing": self.smoothing, "towards": self.towards}
            try:
                signature(fit).bind(self.x, **fixed)
            except TypeError:
                raise ValueError("give its fit the keywords smoothing and towards.") from None
        return fit(self.x, **fixed)


def required(value: Any, name: str) -> Any:
    """Return a parameter that a fit cannot estimate, or ask for it."""
    if value is None:
        raise ValueError(f"{name} must be known; pass it, as in fit(x, {name}=...).")
    return value


def no_maximum(cause: str, column: int | None = None) -> ValueError:
    """Return the refusal of a fit whose likelihood keeps rising towards the family's edge."""
    return DataError(
        f"{cause}, so the likelihood has no maximum inside the family; "
        "add more varied observations, or give the parameters yourself.",
        column=column,
    )
