"""Chapter 10's pictures, held to numbers that were worked out without ``lib``."""

import numpy as np
import pandas as pd
import pytest
from readouts import checks_readout, printed_numbers
from scipy import integrate, stats

from lib.pictures import efficiency_robustness as pictures

LEARNERS = ["plug-in rule", "neuron on T", "summing network"]
LEVELS = {"contamination": [0, 0.05, 0.3], "tails": [0, 0.1, 0.2, 0.4, 0.8]}
GRID = np.linspace(-12, 12, 97)


def drawn(picture, panel=0):
    assert picture.readout is not None  # moves the artists to the picture's state
    return picture.scene.figures[panel].axes[0]


def doubt(x, distance):
    """The density of the cases times η(1 − η)."""
    first, second = (stats.norm.pdf(x, sign * distance / 2) for sign in (1, -1))
    return first * second / (first + second) / 2


def efficiency(distance):
    return (4 + distance**2) * integrate.quad(doubt, -9, 9, args=(distance,))[0]


@checks_readout(pictures.cases_that_count, {"distance": 0}, {"distance": 3.5}, {"distance": 7.3})
def test_cases_that_count(distance):
    return [stats.norm.sf(distance / 2), 100 / efficiency(distance), 100]


def test_cases_that_count_draws_the_classes_the_doubt_and_the_curve():
    picture = pictures.cases_that_count().at(distance=2.6)
    for line, mean in zip(drawn(picture).lines, (1.3, -1.3), strict=True):
        np.testing.assert_allclose(line.get_ydata(), stats.norm.pdf(line.get_xdata(), mean) / 2)
    x, y = drawn(picture).patches[0].get_xy()[:161].T
    np.testing.assert_allclose(y, 4 * doubt(x, 2.6))
    for line in drawn(picture, 1).lines[:2]:
        x, y = line.get_xydata()[::10].T
        np.testing.assert_allclose(y, [efficiency(each) for each in x], rtol=1e-6)
    assert x.tolist() == [2.6]


def test_the_simulation_has_bars_of_two_standard_errors():
    table = pd.DataFrame({"efficiency": [0.9, 0.2], "se": [0.01, 0.05]}, [2, 8])
    axes = drawn(pictures.efron_and_simulation(table))
    bars = axes.collections[0].get_segments()
    np.testing.assert_allclose(bars, [[[2, 0.88], [2, 0.92]], [[8, 0.1], [8, 0.3]]])
    assert axes.get_xlim()[1] > 8


def test_the_likelihoods_are_those_of_the_labels():
    lines = drawn(pictures.likelihood_without_summit()).lines
    for line, labels in zip(lines, ([0, 0, 1, 1], [0, 1, 0, 1]), strict=True):
        chances = stats.logistic.cdf(np.outer(line.get_xdata(), [-2, -1, 1, 2]))
        expected = stats.bernoulli.pmf(labels, chances).prod(axis=1)
        np.testing.assert_allclose(line.get_ydata(), expected)


def made_up(level, size, k):
    """A floor, an excess, its standard error and a vote for learner k."""
    return 0.1 + level / 5, (k + 1) * (level / 10 + 1 / size), 0.004, (k + level) * GRID


def stress():
    rows = {
        (fault, level, size, name): made_up(level, size, k)
        for fault, levels in LEVELS.items()
        for level in levels
        for size in (45, 300)
        for k, name in enumerate(LEARNERS)
    }
    index = pd.MultiIndex.from_tuples(rows, names=["fault", "level", "N", "learner"])
    return [pd.DataFrame(rows.values(), index, ["floor", "excess", "se", "vote"])]


@checks_readout(
    pictures.faulty_worlds, {"severity": 4}, {"fault": "heavy tails", "severity": 3, "size": 45},
    arguments=stress,
)  # fmt: skip
def test_faulty_worlds(fault, severity, size):
    level = {("glitches", 4): 0.3, ("heavy tails", 3): 0.4}[fault, severity]
    named = level if fault == "glitches" else 1 / level
    return [named, *(sum(made_up(level, size, k)[:2]) for k in range(3)), 0.1 + level / 5]


def test_faulty_worlds_draws_its_rows_and_the_true_vote():
    picture = pictures.faulty_worlds(*stress()).at(severity=2)
    levels = np.array(LEVELS["contamination"])
    errors = [0.1 + levels / 5 + k * (levels / 10 + 1 / 300) for k in (1, 2, 3, 0)]
    for line, error in zip(drawn(picture).lines, errors, strict=False):
        np.testing.assert_allclose(line.get_data(), [[0, 2, 4], error])
    assert [text.get_text() for text in drawn(picture).texts] == ["0%", "5%", "30%", "", ""]
    mean = stats.norm.isf(0.1) / 10**0.5
    first, second = 0.95 * stats.norm.pdf(GRID, [[mean], [-mean]]) + stats.norm.pdf(GRID / 10) / 200
    expected = [*np.outer([0.05, 1.05, 2.05], GRID), np.log(first / second)]
    votes = [line.get_ydata() for line in drawn(picture, 1).lines[1:]]
    np.testing.assert_allclose(votes, expected, atol=1e-12)


def test_a_level_and_a_size_that_were_not_run_are_trained():
    readout = pictures.faulty_worlds(*stress()).at(fault="wrong labels", severity=0.5, size=900)
    numbers = [value for value, _ in printed_numbers(readout.readout)]
    assert numbers == pytest.approx([0.05, 0.1, 0.1, 0.1, 0.1], abs=0.011)


def test_visits_are_drawn_beside_poisson_laws_of_the_same_mean():
    lines = drawn(pictures.visits_against_poisson([0, 0, 3, 1, 2, 8], [0, 0, 0, 0, 1, 1])).lines
    assert lines[0].get_xydata().tolist() == [[0, 0.5], [1, 0.25], [3, 0.25]]
    assert lines[2].get_xydata().tolist() == [[2, 0.5], [8, 0.5]]
    for line, mean in zip(lines[1::2], (1, 5), strict=True):
        np.testing.assert_allclose(line.get_ydata(), stats.poisson.pmf(range(31), mean))


def test_the_chance_of_a_limitation_is_drawn_beside_the_observed_shares():
    curves = [np.linspace(0, top, 6) for top in (1, 0.5, 0.3)]
    table = pd.DataFrame({"probability": curves}, LEARNERS)
    axes = drawn(pictures.chance_of_limitation([0, 0, 0, 0, 4, 5], [0, 0, 0, 1, 0, 1], table))
    np.testing.assert_allclose([line.get_ydata() for line in axes.lines[:3]], curves)
    bars = [[[0, -0.25], [0, 0.75]], [[4.5, -0.5], [4.5, 1.5]]]
    np.testing.assert_allclose(axes.collections[0].get_segments(), bars)
