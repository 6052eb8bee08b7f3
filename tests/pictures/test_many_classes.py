"""The pictures of chapter 5, against SciPy's densities."""

from functools import cache

import numpy as np
import pytest
from artists import areas, assert_at, assert_on, lines, panels, weights, words
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyArrowPatch, PathPatch
from matplotlib.path import Path
from readouts import checks_readout
from scipy.stats import multivariate_normal, norm, qmc

from lib.pictures import many_classes as pictures
from lib.widgets.theme import CLASS_COLORS, INK, MUTED, VIOLET

MEANS = [(0, 1), (-1, -1), (1, -1)]
POINTS = np.random.default_rng(0).uniform(-3, 3, (1500, 2))


def posteriors(x, covariances=(1, 1, 1)):
    densities = np.array(
        [multivariate_normal(*each).pdf(x) for each in zip(MEANS, covariances, strict=True)]
    )
    return (densities / densities.sum(axis=0)).T


def assert_paints(axes, *regions):
    """Each painted area holds the POINTS that it should, but for a few at its very edge."""
    painted = [patch.get_path() for patch in axes.patches if isinstance(patch, PathPatch)]
    for path, expected in zip(painted, regions, strict=True):
        rings = [Path(ring).contains_points(POINTS) for ring in path.to_polygons()]
        assert np.sum((np.sum(rings, axis=0) % 2 == 1) != expected) <= 3


def winners(axes):
    arrows = [patch for patch in axes.patches if isinstance(patch, FancyArrowPatch)]
    colors = [to_rgba(color) for color in CLASS_COLORS]
    return [colors.index(arrow.get_edgecolor()) + 1 for arrow in arrows]


@checks_readout(pictures.three_duels, {}, {"x1": -0.77, "x2": -0.61}, {"x1": 4.1, "x2": 0.3})
def test_three_duels(x1, x2):
    chances = posteriors([x1, x2])
    return [
        chances.argmax() + 1,
        ("virus", "bacterium A", "bacterium B")[chances.argmax()],
        *chances,
    ]


def test_six_rankings():
    (plane,) = panels(pictures.six_rankings())
    assert_paints(plane, *(posteriors(POINTS).argmax(axis=1) == k for k in range(3)))
    assert len(set(words(plane))) == 6
    for label in plane.texts:
        order = [int(name) - 1 for name in label.get_text().split(" > ")]
        assert np.all(np.diff(posteriors(label.get_position())[order]) < 0)


def test_each_duel_goes_to_the_likelier_class():
    plane, triangle = panels(pictures.three_duels(), x1=0.9, x2=-0.3)
    assert not plane.patches, "tinted regions would give the prediction away"
    pairs = [(0, 1), (0, 2), (1, 2)]
    for (i, j), ends in zip(pairs, lines(plane, MUTED), strict=True):
        assert np.log(posteriors(ends)[:, i] / posteriors(ends)[:, j]) == pytest.approx(0, abs=1e-9)
    assert_at(lines(plane, INK)[0], [0.9, -0.3])
    assert winners(triangle) == [1, 3, 3]
    assert words(triangle)[:6] == ["1", "1 win", "2", "0 wins", "3", "2 wins"]
    chances = posteriors([0.9, -0.3])
    margins = [f"{np.log(chances[i] / chances[j]):.2f}" for i, j in pairs]
    assert [word.split()[-1] for word in words(triangle)[6:]] == margins


def test_two_networks():
    duels, scores = (
        np.reshape(weights(axes), (3, 3)).T for axes in panels(pictures.two_networks())
    )
    assert scores == pytest.approx(np.c_[MEANS, -np.square(MEANS).sum(axis=1) / 2])
    assert duels == pytest.approx(scores[[0, 0, 1]] - scores[[1, 2, 2]])


def test_one_wrong_constant_makes_a_circle():
    plane, triangle = panels(pictures.out_of_tune())
    q1, q2, q3 = posteriors(POINTS).T
    two_beats_three = q2 * np.exp(3) > q3
    assert_paints(
        plane, (q1 > q2) & (q1 > q3), (q2 > q1) & two_beats_three, (q3 > q1) & ~two_beats_three
    )
    assert winners(triangle) == [1, 3, 2]


def middle_edge(share):
    return 1 + np.log(2 * share / (1 - share)) / 2


@checks_readout(pictures.highest_line, {}, {"share": 0.93}, {"share": 0.0635}, {"share": 0.0633})
def test_highest_line(share):
    edge = middle_edge(share)
    return [2, -edge, edge] if edge > 0 else [2, "never"]


def test_the_lines_are_log_densities_less_what_they_share():
    left, right = panels(pictures.highest_line(), share=0.22)

    def scores(x):
        return np.log([[0.39], [0.22], [0.39]]) + norm.logpdf(x, [[-2], [0], [2]]) + x**2 / 2

    for k, color in enumerate(CLASS_COLORS):
        assert_on(lines(left, color)[0], lambda x, k=k: np.exp(scores(x)[k] - x**2 / 2))
        assert_on(lines(right, color)[0], lambda x, k=k: scores(x)[k])
    for points in lines(right, INK):
        assert_on(points, lambda x: scores(x).max(axis=0))
    for cuts in (lines(left, INK)[0][::2], lines(right, INK)[1]):
        assert cuts[:, 0] == pytest.approx([-middle_edge(0.22), middle_edge(0.22)])


@checks_readout(
    pictures.curved_regions, {}, {"spread": 1}, {"spread": 1, "rho": 0.1}, {"rho": -0.93}
)
def test_curved_regions(spread, rho):
    return [(spread != 1) + (spread != 1 or rho != 0) + (rho != 0), 3]


def test_the_curved_regions_are_the_bayes_regions():
    (axes,) = panels(pictures.curved_regions(), spread=0.55, rho=-0.7)
    covariances = [0.55**2 * np.eye(2), np.eye(2), np.array([[1, -0.7], [-0.7, 1]])]
    assert_paints(axes, *(posteriors(POINTS, covariances).argmax(axis=1) == k for k in range(3)))
    for color, mean, covariance in zip(CLASS_COLORS, MEANS, covariances, strict=True):
        ring = lines(axes, color)[1] - mean
        assert np.sum(ring @ np.linalg.inv(covariance) * ring, axis=1) == pytest.approx(1)


@checks_readout(
    pictures.wrong_champion, {}, {"cost": 0.47}, {"cost": 3}, {"star": "0.45, 0.32, 0.23"}
)
def test_wrong_champion(cost, star):
    virus, a, b = map(float, star.split(","))
    return [a + b, virus + b * cost]


def test_the_second_star_has_its_posteriors():
    plane = panels(pictures.wrong_champion(), star="0.45, 0.32, 0.23")[1]
    assert posteriors(lines(plane, INK)[0]) == pytest.approx([0.45, 0.32, 0.23])


@pytest.mark.parametrize("cost", [0.07, 0.47, 3])
def test_violet_is_where_the_virus_is_champion_but_not_cheapest(cost):
    triangle, plane = panels(pictures.wrong_champion(), cost=cost)
    q1, q2, q3 = q = posteriors(POINTS).T
    best = np.argmin([q2 + q3, q1 + cost * q3, q1 + cost * q2], axis=0)
    regions = [best == 0, best == 1, best == 2, (q.argmax(axis=0) == 0) & (best != 0)]
    assert_paints(plane, *regions)
    corners = np.array([(0, 1), (-1, -0.7), (1, -0.7)])
    for color, expected in zip([*CLASS_COLORS, VIOLET], regions, strict=True):
        inside = [Path(area).contains_points(q.T @ corners) for area in areas(triangle, color)]
        assert np.array_equal(np.any(inside, axis=0), expected)
    assert posteriors(lines(plane, INK)[0]) == pytest.approx([0.4, 0.35, 0.25])
    assert_at(lines(triangle, INK)[0], [0.4, 0.35, 0.25] @ corners)


@cache
def doubts():
    """The chance that the likeliest cause is wrong, for evenly spread patients."""
    noise = norm.ppf(qmc.Sobol(2, seed=0).random(2**16))
    return 1 - posteriors(np.concatenate([noise + mean for mean in MEANS])).max(axis=1)


def shares(cost):
    return [np.mean(doubts() > cost), np.mean(doubts() * (doubts() <= cost))]


@checks_readout(pictures.referral_band, {}, {"cost": 0.123}, {"cost": 5})
def test_referral_band(cost):
    return shares(cost)


def test_the_band_holds_the_doubtful():
    plane, curve = panels(pictures.referral_band(), cost=0.23)
    q = posteriors(POINTS)
    assert_paints(plane, *(q.T >= 0.77), q.max(axis=1) < 0.77)
    trade, dot = lines(curve, VIOLET)
    assert_at(trade, [shares(cost) for cost in np.arange(14, -1, -1) / 20], atol=2e-3)
    assert_at(dot, shares(0.23), atol=2e-3)
    assert_on(lines(curve, INK)[0], lambda x: doubts().mean(), atol=2e-4)
