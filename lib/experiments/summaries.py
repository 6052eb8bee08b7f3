r"""What each summary of a sample costs, when two classes differ only in their spread.

A case is n observations from :math:`N(0, 1)` or, equally often, from :math:`N(0, \sigma^2)`
with :math:`\sigma > 1`. The classifier sees one number computed from them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from scipy.optimize import brentq

from lib.bayes import BayesRule
from lib.checks import POSITIVE, Support, as_parameter
from lib.families import Binomial, Family, Gamma, Normal
from lib.numerics.arrays import Array

__all__ = ["summary_error", "summary_law"]

SUMMARIES = ("average", "largest deviation", "gauge count", "sum of squares")
GAUGE = 2.0
SIZES = Support(1, 100_000, discrete=True)


@dataclass(frozen=True)
class Largest:
    """The law of the largest absolute value among n centred normal observations."""

    n: int
    sd: float

    def log_cdf(self, t: ArrayLike) -> Array:
        """All n observations must lie within ±t."""
        return np.asarray(self.n * np.log1p(-2 * special.ndtr(-np.asarray(t) / self.sd)))

    def logpdf(self, t: ArrayLike) -> Array:
        """One of the n observations lies at ±t, and the others within."""
        others = self.log_cdf(t) * (self.n - 1) / self.n
        return np.asarray(np.log(2 * self.n) + Normal(0, self.sd).logpdf(t) + others)


def summary_law(summary: str, n: int, sd: float, limit: float = GAUGE) -> Family | Largest:
    r"""Return the law, with a ``logpdf``, of a summary of n observations from N(0, sd²).

    The summaries are ``"average"``, ``"largest deviation"`` (:math:`\max |x_i|`),
    ``"gauge count"`` (how many :math:`|x_i|` exceed ``limit``) and ``"sum of squares"``.

    Examples
    --------
    >>> summary_law("average", n=4, sd=1)
    Normal(mean=0.0, sd=0.5)
    """
    n, single = as_parameter(n, SIZES, "n"), Normal(0, sd)
    match summary:
        case "average":
            return Normal(0, sd / n**0.5)
        case "largest deviation":
            return Largest(n, sd)
        case "gauge count":
            return Binomial(n, 2 * float(single.sf(as_parameter(limit, POSITIVE, "limit"))))
        case "sum of squares":
            return Gamma(n / 2, 2 * sd**2)
    raise ValueError(f"There is no summary {summary!r}; choose one of {SUMMARIES}.")


def summary_error(summary: str, n: int, sd: float = 1.5, limit: float = GAUGE) -> float:
    """Return the exact error of the best rule that sees only this summary of n observations.

    Examples
    --------
    >>> [round(summary_error(name, 20), 3) for name in ("average", "sum of squares")]
    [0.403, 0.103]
    """
    sd = as_parameter(sd, Support(1), "sd")
    narrow, wide = summary_law(summary, n, 1, limit), summary_law(summary, n, sd, limit)
    if isinstance(narrow, Family) and isinstance(wide, Family):
        return BayesRule([narrow, wide]).risk().value
    # The likelihood ratio rises with the largest deviation, so the densities cross once.
    cut = brentq(lambda t: float(wide.logpdf(t) - narrow.logpdf(t)), 1e-3, 10 * sd)
    false_alarms, misses = (
        -np.expm1(Largest(n, 1).log_cdf(cut)),
        np.exp(Largest(n, sd).log_cdf(cut)),
    )
    return float(false_alarms + misses) / 2
