"""How far apart two members of an exponential family are, from ψ alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lib.bayes.checks import checked_classes, checked_priors
from lib.bayes.reductions import recentred
from lib.checks import as_parameter
from lib.families import Family, Support


@dataclass(frozen=True)
class Bound:
    r"""An upper bound on the Bayes error of two classes.

    .. math:: L^* \le \pi_1^s \pi_2^{1-s} e^{-C(s)}, \qquad
              C(s) = -\log \int p_1^s p_2^{1-s}
                   = s\psi(\theta_1) + (1 - s)\psi(\theta_2) - \psi(s\theta_1 + (1 - s)\theta_2)

    Attributes
    ----------
    exponent
        :math:`C(s)`. For n independent observations it is n times as large.
    s
        The power of the first density.
    bound
        The right-hand side.

    Examples
    --------
    >>> from lib.families import Normal
    >>> found = bhattacharyya(Normal(0, 1), Normal(2, 1))
    >>> round(found.exponent, 9), found.s, round(found.bound, 4)
    (0.5, 0.5, 0.3033)
    """

    exponent: float
    s: float
    bound: float


def chernoff(
    first: Family, second: Family, priors: ArrayLike | None = None, s: float | None = None
) -> Bound:
    """Return the tightest :class:`Bound`, or the one at a given ``s``.

    With equal priors, the default, the exponent is the Chernoff information: the rate at which
    the Bayes error falls with the number of observations, whatever the priors.

    Examples
    --------
    >>> from lib.families import Poisson
    >>> best = chernoff(Poisson(2), Poisson(5))
    >>> round(best.exponent, 4), round(best.s, 4)
    (0.3397, 0.4621)
    """
    from scipy.optimize import minimize_scalar

    exponent, (prior, other) = exponent_curve(first, second), checked_priors(priors, 2)
    if s is not None:
        s = as_parameter(s, Support(0, 1, closed=True), "s")
    elif not (prior and other):
        s = float(prior == 0)
    elif exponent(0.5) == 0 and prior == other:
        s = 0.5
    else:

        def log_bound(power: float) -> float:
            return float(power * np.log(prior / other) - exponent(power))

        inner = minimize_scalar(
            log_bound, bounds=(0, 1), method="bounded", options={"xatol": 1e-12}
        )
        s = min(float(inner.x), 0.0, 1.0, key=log_bound)
    check_rounding(exponent(0.5), *comparable(first, second))
    return Bound(exponent(s), s, float(prior**s * other ** (1 - s) * np.exp(-exponent(s))))


def bhattacharyya(first: Family, second: Family, priors: ArrayLike | None = None) -> Bound:
    """Return the :class:`Bound` at s = 1/2, whose exponent is the Bhattacharyya distance.

    Examples
    --------
    >>> from lib.families import Poisson
    >>> round(bhattacharyya(Poisson(1), Poisson(9)).exponent, 9)
    2.0
    """
    return chernoff(first, second, priors, s=0.5)


def kl_divergence(first: Family, second: Family) -> float:
    r"""Return the Kullback–Leibler divergence, the mean log ratio when ``first`` is true.

    .. math:: \mathbb{E}_1 \log\frac{p_1(X)}{p_2(X)}
              = \psi(\theta_2) - \psi(\theta_1) - (\theta_2 - \theta_1) \cdot \nabla\psi(\theta_1)

    Examples
    --------
    >>> from lib.families import Normal
    >>> round(kl_divergence(Normal(0, 1), Normal(2, 1)), 9)
    2.0
    """
    first, second = comparable(first, second)
    tangent = np.subtract(second.natural, first.natural) @ first.mean_statistic
    divergence = max(second.log_partition - first.log_partition - float(tangent), 0.0)
    check_rounding(divergence, first, second)
    return divergence


def check_rounding(difference: float, first: Family, second: Family) -> None:
    """Refuse a difference of values of ψ so large that their rounding swamps it."""
    size = abs(first.log_partition) + np.abs(first.natural) @ np.abs(first.mean_statistic)
    if first != second and 1e-16 * size > 1e-5 * difference + 1e-9:
        raise ValueError(
            f"The terms of ψ reach {size:.1e} for {first}, and rounding would swamp their "
            "difference; use a normal approximation, which is very close at this size."
        )


def exponent_curve(first: Family, second: Family) -> Callable[[float], float]:
    """Return the function C(s): the height of the chord of ψ above ψ."""
    first, second = comparable(first, second)
    thetas = np.array([first.natural, second.natural], dtype=float)
    psis = np.array([first.log_partition, second.log_partition])

    def exponent(s: float) -> float:
        shares = np.array([s, 1 - s])
        return max(float(shares @ psis - first.psi(shares @ thetas)), 0.0)

    return exponent


def comparable(first: Family, second: Family) -> Sequence[Family]:
    """Return two members of one family, moved to where ψ is small enough to subtract."""
    checked_classes([first, second])
    if not first.same_family(second):
        raise ValueError(
            f"{first} and {second} are not of one exponential family, so they share no ψ; "
            "give them the same family and known parameters."
        )
    return recentred(first, second)
