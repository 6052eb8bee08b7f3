"""Where on the line a rule changes its action."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lib.checks import Support
from lib.numerics.arrays import Array, Codes, blocks

Stretch: TypeAlias = tuple[float, float, int]  # low, high, action

TIE = 1e-11  # log odds closer than this differ by rounding alone, and the first action wins
PROBES = 512  # points tried in each step of a search
MAX_REGIONS = 5_000


def first_best(merits: Array, tie: float | Array) -> Codes:
    """Return for each column the first row within ``tie`` of the highest."""
    behind = merits < merits.max(axis=0) - tie
    rows = np.arange(len(merits), dtype=np.int32)[:, None]
    return np.asarray(np.min(rows + np.int32(len(merits)) * behind, axis=0), dtype=np.intp)


def common_grid(landmarks: Sequence[Array], support: Support) -> Array:
    """Merge sorted sets of points, each rounded to its own spacing so that like sets coincide.

    Zero is among the points, so that no search has to cross it.
    """
    parts = [np.zeros(1)]
    for marks in landmarks:
        step = 2 ** np.floor(np.log2(np.minimum(marks[2:] - marks[1:-1], np.diff(marks[:-1]))))
        parts += [marks[[0, -1]], np.round(marks[1:-1] / step) * step]
    grid = np.unique(np.concatenate(parts))
    return grid[support.contains(grid)]


def subdivided(points: Array, pieces: Array, discrete: bool) -> Array:
    """Cut each cell between sorted points into equal pieces, at whole numbers if ``discrete``."""
    knots = np.append(0, np.cumsum(pieces))
    finer = np.interp(np.arange(knots[-1] + 1), knots, points)
    return np.unique(np.round(finer) if discrete else finer)


@np.errstate(all="ignore")
def best_regions(
    merits: Callable[[Array], Array], grid: Array, support: Support, tie: float
) -> list[Stretch]:
    """Find where each action has the highest merit; ``merits(x)`` has one action a row."""
    count = len(merits(grid[:1]))
    found: dict[float, int] = {}
    for rows in blocks(len(grid), count):
        points = grid[max(rows.start - 2, 0) : rows.stop]
        points = np.union1d(points, island_points(merits, points, support.discrete))
        values = merits(points)
        top = values.max(axis=0)
        actions = first_best(values, tie + 1e-14 * np.abs(top) * (top < 1e300))
        found.update(zip(points[np.isfinite(top)], actions[np.isfinite(top)], strict=True))
    if not found:
        raise ValueError("The densities overflow everywhere; choose units nearer to 1.")
    grid = np.sort(list(found))
    slack = tie if support.discrete else 0
    actions = np.array([found[point] for point in grid])
    return find_regions(lambda x: first_best(merits(x), slack), grid, actions, support)


def island_points(merits: Callable[[Array], Array], grid: Array, discrete: bool) -> list[float]:
    """Find where an action comes closest to winning between grid points at which it loses.

    A region narrower than the grid shows as a peak in the action's lead over the best one.
    Near its top the lead is concave, so the slope on each side bounds it on the other.
    """
    values = merits(grid)
    lead, widths = values - values.max(axis=0), np.diff(grid)
    slopes = np.diff(lead) / widths
    rise, fall, middle = slopes[:, :-1], -slopes[:, 1:], lead[:, 1:-1]
    ceiling = middle + 2 * np.maximum(rise * widths[1:], fall * widths[:-1])
    peaks = (middle < 0) & (rise > 0) & (fall >= 0) & (ceiling > 0)

    points = []
    for action, index in zip(*np.nonzero(peaks), strict=True):
        low, high = grid[index], grid[index + 2]
        for _ in range(8):
            probes = np.linspace(low, high, 33)
            probes = np.unique(np.round(probes)) if discrete else probes
            found = merits(probes)
            margin = found[action] - np.delete(found, action, axis=0).max(axis=0)
            best = int(margin.argmax())
            if margin[best] > 0 or margin[best] + np.ptp(margin) < 0:  # it wins, or never will
                break
            low, high = probes[max(best - 1, 0)], probes[min(best + 1, len(probes) - 1)]
        points.append(float(probes[best]))
    return points


def find_regions(
    decide: Callable[[Array], Codes], grid: Array, actions: Codes, support: Support
) -> list[Stretch]:
    """Narrow each change of action along a grid down to two neighbouring numbers.

    The search runs over the ranks of the numbers, so it takes as long at any scale.
    """
    ranks = grid.astype(np.int64) if support.discrete else to_rank(grid)
    number = (lambda rank: rank.astype(float)) if support.discrete else from_rank
    while True:
        (changes,) = np.nonzero(np.diff(actions))
        if len(changes) > MAX_REGIONS:
            raise ValueError(
                f"The rule changes its action more often than the limit, {MAX_REGIONS:,} times; "
                "simulate its risk instead."
            )
        wide = changes[ranks[changes + 1] - ranks[changes] > 1]
        if not wide.size:
            break
        low, gap = ranks[wide, None], (ranks[wide + 1] - ranks[wide])[:, None]
        splits = max(PROBES // len(wide), 2)
        probes = low + np.clip(-(-gap // splits) * np.arange(splits + 1), 0, gap)
        inner = np.clip(probes, low + 1, low + gap - 1)
        found = decide(number(inner.ravel())).reshape(inner.shape)
        # Keep only the first change in each cell: rounding may add false ones just after it.
        moved = np.c_[found[:, :-1] != actions[wide, None], np.ones(len(wide), bool)].argmax(axis=1)
        kept = np.arange(len(wide))[:, None], np.maximum(moved[:, None] - [1, 0], 0)
        ranks, order = np.unique(np.append(ranks, inner[kept]), return_index=True)
        actions = np.append(actions, found[kept])[order]

    lasts, firsts = number(ranks[changes]), number(ranks[changes + 1])
    if not support.discrete:  # a tie goes to the lower action, so the cut is on its side
        lasts = firsts = np.where(actions[changes] < actions[changes + 1], lasts, firsts)
    lows, highs = np.append(support.low, firsts).tolist(), np.append(lasts, support.high).tolist()
    return list(zip(lows, highs, actions[np.append(changes, -1)].tolist(), strict=True))


def to_rank(x: Array) -> NDArray[np.int64]:
    """Number the floating-point numbers in order, with zero at rank 0."""
    return np.abs(x).view(np.int64) * np.sign(x).astype(np.int64)


def from_rank(rank: NDArray[np.int64]) -> Array:
    """Return the floating-point numbers of given ranks."""
    return np.copysign(np.abs(rank).view(np.float64), rank)


def region_probabilities(cuts: Array, distribution: Any) -> Array:
    """Return the probability of each stretch between cuts, from the tail that keeps its digits."""
    below = np.concatenate([[0], distribution.cdf(cuts), [1]])
    above = np.concatenate([[1], distribution.sf(cuts), [0]])
    return np.asarray(np.where(below[1:] < above[:-1], np.diff(below), above[:-1] - above[1:]))


def line_confusion(cuts: Array, actions: Any, laws: Sequence[Any], count: int) -> Array:
    """Add up each law's probability of the stretches that lead to each of ``count`` actions."""
    return np.array([np.bincount(actions, region_probabilities(cuts, d), count) for d in laws])
