"""The Bayes rule: at each observation, the action of least posterior expected loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from lib.bayes import checks, routes
from lib.bayes.decisions import best_action, mistake_costs, stakes_of
from lib.bayes.regions import Decide, Decider, Region, bayes_regions, boundaries
from lib.bayes.risk import Risk, simulate
from lib.bayes.roc import Roc, roc_curve
from lib.bayes.scores import Scores
from lib.families import Family
from lib.numerics.arrays import Array, Codes, Seed
from lib.numerics.special import softmax


@dataclass(frozen=True, eq=False, init=False)
class BayesRule:
    r"""The rule of least risk for classes with known distributions.

    .. math:: \delta^*(x) = \arg\min_j \sum_i \ell_{ij}\,\pi_i\,p_i(x)

    A tie goes to the first action. Results have the shape of x without the axes of one
    observation, followed by an axis for the classes or actions where there is one.

    Parameters
    ----------
    classes
        Two or more distributions. They need not be of one family.
    priors
        The probability of each class; equal by default.
    losses
        ``losses[i][j]`` is the cost of action j when class i is true; 0–1 by default. Columns
        beyond the classes are extra actions, such as "refer". A flat list gives the cost
        :math:`\lambda_i` of any mistake on class i.

    Examples
    --------
    >>> from lib.families import Normal
    >>> rule = BayesRule([Normal(0, 1), Normal(2, 1)])
    >>> rule.decide([0.5, 1.5])
    array([0, 1])
    >>> rule.posterior(0).round(3)
    array([0.881, 0.119])
    >>> round(rule.risk().value, 6)
    0.158655
    >>> cautious = BayesRule(rule.classes, losses=[[0, 1, 0.2], [1, 0, 0.2]])
    >>> cautious.boundaries().round(3), [region.action for region in cautious.regions()]
    (array([0.307, 1.693]), [0, 2, 1])
    """

    classes: tuple[Family, ...]
    priors: Array
    losses: Array

    def __init__(
        self,
        classes: Sequence[Family],
        priors: ArrayLike | None = None,
        losses: ArrayLike | None = None,
    ) -> None:
        object.__setattr__(self, "classes", checks.checked_classes(classes))
        object.__setattr__(self, "priors", checks.checked_priors(priors, len(self.classes)))
        object.__setattr__(self, "losses", checks.checked_losses(losses, len(self.classes)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.classes, self.priors, self.losses)  # without cached functions

    # Decisions and posteriors. Each formula gets log p_i(x), with a row for each class i.

    def decide(self, x: ArrayLike) -> Codes:
        """Return the best action at each observation, counting from 0."""
        stakes, tie = self._stakes, self.scores.tie
        best = self.scores.each(x, lambda log_p: best_action(log_p, stakes, tie))
        return cast(Codes, best.astype(np.intp, copy=False))

    def posterior(self, x: ArrayLike) -> Array:
        r"""Return :math:`\pi_i p_i(x) / \sum_k \pi_k p_k(x)` for each class."""
        log_priors = self.scores.log_priors
        return np.asarray(self.scores.each(x, lambda log_p: softmax(log_priors + log_p)))

    def log_posterior(self, x: ArrayLike) -> Array:
        """Return the log of the posterior, which stays finite far into the tails."""

        def normalized(log_p: Array) -> Array:
            joint = self.scores.log_priors + log_p
            joint -= joint.max(axis=0)  # so that a log close to zero keeps its digits
            return np.asarray(joint - logsumexp(joint, axis=0))

        return np.asarray(self.scores.each(x, normalized))

    def expected_losses(self, x: ArrayLike) -> Array:
        """Return the posterior expected loss of each action; the rule takes the least."""
        return self.posterior(x) @ self.losses

    def weighted_densities(self, x: ArrayLike) -> Array:
        r"""Return :math:`\lambda_i \pi_i p_i(x)` for each class; the rule takes the greatest."""
        if self.mistake_costs is None:
            raise ValueError("These losses have no single cost a class; use expected_losses.")
        return np.asarray(self.mistake_costs * self.priors * self.scores.densities(x))

    def log_ratio(self, x: ArrayLike) -> Array:
        """Return the log likelihood ratio of the first class to the second."""
        ratio: Array = self.scores.each(x, lambda log_p: log_p[0] - log_p[1])
        return ratio

    @cached_property
    def mistake_costs(self) -> Array | None:
        r"""The :math:`\lambda_i`, if every mistake on class i costs that much more than none."""
        return mistake_costs(self.losses)

    # Regions on the line.

    def regions(self) -> list[Region]:
        """Return the stretches of the line on which each action is taken, from left to right."""
        return bayes_regions(self.scores, self._stakes)

    def boundaries(self) -> Array:
        """Return the points at which the action changes; for counts, halfway between two."""
        return boundaries(self.regions())

    # Risk.

    def risk(self, size: int | None = None, rng: Seed = 0) -> Risk:
        """Return the Bayes risk, exactly where a route is known and otherwise by simulation.

        It is exact on the line; for samples whose summed statistic has a known law; for two
        multivariate normals, or samples of them; for any number with one covariance and means
        in a row; and for vectors of counts with up to about half a million outcomes. ``size``
        and ``rng`` matter only elsewhere, as in :meth:`simulated_risk`.
        """
        return routes.bayes_risk(self, size, rng)

    def simulated_risk(self, size: int | None = None, rng: Seed = 0) -> Risk:
        """Estimate the Bayes risk, with its standard error, from ``size`` cases of each class.

        The default is 200,000 cases, or fewer if each holds over a hundred numbers or there are
        over twenty classes. Each case is charged the posterior expected loss of its action.
        """
        return simulate(self.decide, self.scores, self.losses, size, rng, is_bayes=True)

    def risk_of(
        self, other: Decider | Decide | Sequence[Region], size: int | None = None, rng: Seed = 0
    ) -> Risk:
        """Return the risk of another rule under this one's classes, priors and losses.

        ``other`` is a Bayes rule for a different model, a neuron, a list of regions, or a function
        from an array of observations to actions. On the line the risk is exact, except that a
        function is known only where it is tried. It is tried at over 50,000 points, and the
        result is marked "searched", with the most that a region between two of them could add.
        Off the line the risk is summed over all outcomes if they are few, and otherwise simulated.

        Examples
        --------
        >>> from lib.families import Normal
        >>> rule = BayesRule([Normal(0, 1), Normal(2, 1)])
        >>> round(rule.risk_of(lambda x: x > 0).value, 6)
        0.261375
        """
        if isinstance(other, Sequence):
            return routes.risk_over_regions(self, other)
        if self.classes[0].event_shape:
            return routes.risk_off_the_line(self, other, size, rng)
        return routes.risk_on_the_line(self, other)

    def roc(self, size: int | None = None, rng: Seed = 0) -> Roc:
        """Return the ROC curve of two classes, in which priors and losses play no part.

        It is exact wherever :meth:`risk` is, and otherwise simulated from ``size`` cases a class.

        Examples
        --------
        >>> from lib.families import Normal
        >>> round(BayesRule([Normal(0, 1), Normal(2, 1)]).roc().area, 6)
        0.92135
        """
        return roc_curve(self, size, rng)

    # Made once, for the methods above and for the neurons.

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.classes, self.priors)

    @cached_property
    def _stakes(self) -> Array:
        return stakes_of(self.priors, self.losses)
