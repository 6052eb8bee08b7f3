"""The refusal of classes, priors, losses and rules that do not make a decision problem."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lib.bayes.regions import Decide, Decider, Region
from lib.checks import NON_NEGATIVE, Support, as_numbers, as_probabilities, check_size, frozen_copy
from lib.families import IID, Family, Independent
from lib.families.compound import check_distribution
from lib.numerics.arrays import Array, Codes


def checked_classes(classes: Sequence[Family]) -> tuple[Family, ...]:
    """Refuse classes whose densities cannot be compared."""
    members = (classes,) if isinstance(classes, Family) else tuple(classes)
    if len(members) < 2:
        raise ValueError(f"A rule needs a list of two or more classes, not {len(members)}.")

    def counted(d: Family) -> list[bool]:
        if isinstance(d, IID):
            return counted(d.distribution)
        columns = d.columns if isinstance(d, Independent) else [d]
        return [column.support.discrete for column in columns]

    for index, d in enumerate(members):
        check_distribution(d, f"Class {index}")
        if d.event_shape != members[0].event_shape:
            raise ValueError(
                f"An observation has shape {members[0].event_shape} in class 0 but "
                f"{d.event_shape} in class {index}; describe the same observation in each."
            )
        if np.not_equal(counted(d), counted(members[0])).any():
            raise ValueError(
                f"Classes 0 and {index} mix counts with continuous values, whose densities "
                "cannot be compared; use one kind."
            )
    return members


def checked_priors(priors: ArrayLike | None, count: int, allowed: Support = NON_NEGATIVE) -> Array:
    """Return one probability for each class, or refuse them."""
    values = np.full(count, 1 / count) if priors is None else as_numbers(priors, "priors")
    if values.shape != (count,):
        raise ValueError(f"priors has shape {values.shape}; give {count}, one for each class.")
    return as_probabilities(values, "priors", allowed)


def checked_losses(losses: ArrayLike | None, count: int) -> Array:
    """Return a matrix with a row for each class and a column for each action, or refuse it."""
    check_size(count, 5_000, "classes", "merge some, and check that the labels are no IDs")
    values = np.ones(count) if losses is None else frozen_copy(losses, "losses")
    if values.shape == (count,):
        values = values[:, None] * (1 - np.eye(count))
    if values.ndim != 2 or len(values) != count or values.shape[1] < count:
        raise ValueError(
            f"losses has shape {values.shape}; give {count} rows, one for each class, and "
            f"{count} or more columns, one for each action."
        )
    return frozen_copy(values, "losses")


def checked_actions(answers: ArrayLike, length: int, count: int) -> Codes:
    """Refuse anything but ``length`` actions, each one of the ``count`` that have a loss."""
    actions = as_numbers(answers, "The rule's actions")
    if actions.shape != (length,):
        raise ValueError(
            f"The rule gave shape {actions.shape} for {length} observations; "
            "return one action for each."
        )
    Support(0, count - 1, discrete=True).check(actions, "The rule's action")
    return actions.astype(np.intp)


def checked_rule(rule: Decider | Decide, count: int) -> Decide:
    """Wrap a reader's rule or function so that its answers are checked."""
    decide = getattr(rule, "decide", rule)
    if not callable(decide):
        raise ValueError(
            f"The other rule is {rule!r}; give a rule, a neuron, a list of regions, "
            "or a function such as lambda x: x > 1."
        )

    def checked(x: Array) -> Codes:
        try:
            answers = decide(x)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"The rule failed on an array of shape {x.shape}: {error} "
                "(If it takes one number at a time, wrap it in np.vectorize.)"
            ) from error
        return checked_actions(answers, len(x), count)

    return checked


def checked_regions(given: Sequence[Region], support: Support) -> list[Region]:
    """Refuse regions that do not tile the support."""
    regions = [Region(*region) for region in given]
    edges = np.array([region[:2] for region in regions], dtype=float).ravel()
    if not (
        regions
        and (edges[0] <= support.low and edges[-1] >= support.high)
        and np.all(edges[1:] >= edges[:-1])
        and np.all(edges[2::2] <= edges[1:-1:2] + support.discrete)
    ):
        raise ValueError(
            f"The other rule's regions must run in order from {support.low:g} to "
            f"{support.high:g} without gaps or overlaps; extend them."
        )
    return regions
