"""The routes to a risk: each finds the probability of every action under every class."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations
from math import comb, prod
from typing import TYPE_CHECKING, Any

import numpy as np

from lib.bayes.checks import checked_actions, checked_regions, checked_rule
from lib.bayes.decisions import regrets
from lib.bayes.reductions import as_multivariate_normals, simplify
from lib.bayes.regions import Decide, Decider, Region, boundaries, line_support, search_regions
from lib.bayes.risk import Risk, simulate, weighted_risk
from lib.families import IID, Beta, ChiSquare, Exponential, Family, Gamma, Multinomial
from lib.families.base import log_densities, one_family
from lib.numerics.arrays import Array, Seed
from lib.numerics.quadratic import log_ratio_laws
from lib.numerics.regions import line_confusion

if TYPE_CHECKING:
    from lib.bayes.rule import BayesRule

MAX_OUTCOMES = 600_000
OVER_REGIONS = "distribution functions over the regions"


def bayes_risk(rule: "BayesRule", size: int | None, rng: Seed) -> Risk:
    """Take the first route that suits the classes."""
    classes, priors, losses = rule.classes, rule.priors, rule.losses
    if simpler := simplify(classes):
        return type(rule)(simpler, priors, losses).risk(size, rng)
    if poles := find_poles(classes):
        return weighted_risk(pole_confusion(rule, poles), priors, losses, OVER_REGIONS)
    if not classes[0].event_shape:
        return risk_over_regions(rule, rule.regions())
    if (pair := two_normal_confusion(classes, priors[:, None] * losses)) is not None:
        route = "the law of the quadratic log likelihood ratio"
        return weighted_risk(pair, priors, losses, route, absolute=1e-7)
    return risk_off_the_line(rule, rule, size, rng)


def risk_over_regions(rule: "BayesRule", given: Sequence[Region]) -> Risk:
    """Add up each class's probability of the regions."""
    support, count = line_support(rule.classes), rule.losses.shape[1]
    regions = checked_regions(given, support)
    actions = checked_actions([region.action for region in regions], len(regions), count)
    chances = line_confusion(boundaries(regions, support.discrete), actions, rule.classes, count)
    return weighted_risk(chances, rule.priors, rule.losses, OVER_REGIONS)


def risk_on_the_line(rule: "BayesRule", other: Decider | Decide) -> Risk:
    """Find another rule's regions and their risk, and say how much they may leave out."""
    decide, model = checked_rule(other, rule.losses.shape[1]), getattr(other, "rule", other)
    classes, stakes = rule.classes, rule.priors * regrets(rule.losses).max(axis=1)
    if not isinstance(model, type(rule)):
        regions, hidden = search_regions(decide, classes, stakes, np.empty(0))
    elif isinstance(other, type(rule)):
        regions, hidden = other.regions(), 0
    else:  # a neuron's rule says where to look
        cuts = model.boundaries()
        hints = np.concatenate([np.floor(cuts), np.ceil(cuts), cuts[1:] / 2 + cuts[:-1] / 2])
        regions, hidden = search_regions(decide, classes, stakes, hints)[0], 0
    if find_poles(classes):  # no rule can be asked about the mass beside a pole
        support = line_support(classes)
        low, high = max(support.low, 0) + 1e-300, np.nextafter(support.high, 0)
        hidden += float(stakes @ [d.cdf(low) + d.sf(high) for d in classes])
    risk = risk_over_regions(rule, regions)
    return risk if hidden <= risk.error else replace(risk, error=hidden, method="searched")


def risk_off_the_line(
    rule: "BayesRule", other: Decider | Decide, size: int | None, rng: Seed
) -> Risk:
    """Sum over all outcomes if they are few, and otherwise simulate."""
    decide = checked_rule(other, count := rule.losses.shape[1])
    if (outcomes := all_outcomes(rule.classes)) is None:
        return simulate(decide, rule.scores, rule.losses, size, rng, is_bayes=other is rule)
    actions, chances = decide(outcomes), (log_densities([d], outcomes)[0] for d in rule.classes)
    confusion = np.array([np.bincount(actions, np.exp(logs), count) for logs in chances], float)
    return weighted_risk(confusion, rule.priors, rule.losses, "a sum over all outcomes")


def two_normal_confusion(classes: Sequence[Any], stakes: Array) -> Array | None:
    """Return each class's probability of each Bayes action, if the classes are two normals.

    ``stakes[i, j]`` is prior times loss. With two classes the action depends only on the log
    likelihood ratio, and can change only where two actions cost the same.
    """
    n = 1
    while all(isinstance(d, IID) for d in classes):
        n, classes = n * classes[0].n, [d.distribution for d in classes]
    normals = as_multivariate_normals(classes) if len(classes) == 2 else None
    if normals is None:
        return None
    gaps = [a - b for a, b in combinations(stakes.T, 2)]
    cuts = np.unique([np.log(-gap[1] / gap[0]) for gap in gaps if gap[0] * gap[1] < 0])
    edges = np.concatenate([cuts[:1] - 1, cuts, cuts[-1:] + 1]) if cuts.size else np.zeros(2)
    ratios = np.exp((edges[1:] + edges[:-1]) / 2)
    actions = np.argmin(np.outer(ratios, stakes[0]) + stakes[1], axis=1)
    laws = log_ratio_laws(*normals[0].relative_to(normals[1]), n)
    return line_confusion(cuts, actions, laws, stakes.shape[1])


def all_outcomes(classes: Sequence[Family]) -> Array | None:
    """List every possible observation of vectors of counts, if they are few enough."""
    first, support = classes[0], classes[0].support
    if isinstance(first, Multinomial) and one_family(classes):
        bars = len(first.p) - 1  # each outcome is a way to put bars between the trials
        slots = first.trials + bars
        if comb(slots, bars) * (bars + 1) > 4 * MAX_OUTCOMES:
            return None
        places = np.fromiter(combinations(range(slots), bars), np.dtype((float, (bars,))))
        return np.diff(places, prepend=-1, append=slots) - 1
    if not all(d.support == support and support.discrete for d in classes):
        return None
    width, values = prod(first.event_shape), support.high - support.low + 1
    if width * np.log(values) + np.log(width / 4) > np.log(MAX_OUTCOMES):
        return None
    outcomes = np.indices((int(values),) * width, dtype=float).reshape(width, -1).T + support.low
    outcomes = outcomes.reshape(-1, *first.event_shape)
    return np.asarray(outcomes[reduce(np.logical_or, (d.contains(outcomes) for d in classes))])


def find_poles(classes: Sequence[Family]) -> list[tuple[float, float]]:
    """Return each pole that hides mass, with the far edge of a sliver around that mass."""
    poles = []
    if any(isinstance(d, Beta | ChiSquare | Gamma) and d.natural[0] < 0.1 for d in classes):
        poles.append((0.0, 1e-250))
    if any(isinstance(d, Beta) and d.b < 1 for d in classes):
        poles.append((1.0, 1 - 2.0**-36))
    return poles


def pole_confusion(rule: "BayesRule", poles: list[tuple[float, float]]) -> Array:
    r"""Return each class's probability of each Bayes action, solving each pole's sliver apart.

    Half of Gamma(0.001, 1) is below 1e-300, where no boundary can be written down. At a distance
    :math:`u` from such a pole every density is a power :math:`u^{k-1}`, so :math:`-\log u` is
    exponential with rate :math:`k`, and on that scale the problem is an ordinary one.
    """
    classes, regions, count = rule.classes, rule.regions(), rule.losses.shape[1]
    starts = np.union1d(cuts := boundaries(regions), np.append(poles, -np.inf))
    actions = np.array([region.action for region in regions])[cuts.searchsorted(starts, "right")]
    for extra, ends in enumerate(poles, count):  # each sliver counts as one more action
        actions[(starts >= min(ends)) & (starts < max(ends))] = extra
    masses = line_confusion(starts[1:], actions, classes, count + len(poles))
    confusion = masses[:, :count]
    for (pole, edge), hidden in zip(poles, masses[:, count:].T, strict=True):
        heights = np.exp(log_densities(classes, np.array(edge))) * abs(edge - pole)
        scales = np.divide(hidden, heights, out=np.ones(len(classes)), where=hidden * heights > 0)
        shares = rule.priors * hidden + 1e-300
        inside = type(rule)([*map(Exponential, scales)], shares / shares.sum(), rule.losses)
        confusion += hidden[:, None] * inside.risk().confusion
    return confusion
