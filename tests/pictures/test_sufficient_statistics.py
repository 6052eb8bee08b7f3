"""The pictures of chapter 2, against SciPy's laws and sums over every record."""

from itertools import product

import numpy as np
import pytest
from artists import areas, assert_at, assert_on, lines, panels
from readouts import checks_readout
from scipy import stats

from lib.pictures import sufficient_statistics as pictures
from lib.widgets.theme import BLUE, GOLD, INK, MUTED, ORANGE, ROSE, TEAL, VIOLET

COLORS = {"average": GOLD, "largest deviation": ROSE, "gauge count": TEAL, "sum of squares": VIOLET}


def law(summary, n, sd, limit=2):
    """The distribution function of a summary; for the average, that of its size."""
    return {
        "average": stats.halfnorm(0, sd / n**0.5).cdf,
        "largest deviation": lambda t: stats.halfnorm.cdf(t / sd) ** n,
        "gauge count": stats.binom(n, 2 * stats.norm.sf(limit / sd)).cdf,
        "sum of squares": stats.chi2(n, scale=sd**2).cdf,
    }[summary]


@np.vectorize
def error(summary, n, limit=2):
    """The least error of any threshold on the summary."""
    cuts = {
        "gauge count": np.arange(n + 1),
        "sum of squares": n * np.linspace(1.4, 1.5, 401),
        "average": np.linspace(1, 1.4, 401) / n**0.5,
    }.get(summary, np.linspace(1, 5, 4001))
    return np.min(1 - law(summary, n, 1, limit)(cuts) + law(summary, n, 1.5, limit)(cuts)) / 2


def bayes_error(n):
    return error("sum of squares", n)


@checks_readout(
    pictures.send_one_number,
    *({"summary": name, "n": n} for name, n in zip(COLORS, (20, 7, 33, 250), strict=True)),
    {"summary": "gauge count", "limit": 1.23},
    {"summary": "largest deviation", "limit": 1},
)
def test_send_one_number(summary, n, limit):
    return [summary, error(summary, n, limit), bayes_error(n)]


@pytest.mark.parametrize(("n", "limit"), [(60, 1), (20, 1.86), (60, 2.5)])
def test_another_gauge_has_its_own_counts_in_view_and_its_own_curve(n, limit):
    left, right = panels(pictures.send_one_number(), summary="gauge count", n=n, limit=limit)
    worn = lines(left, ORANGE)[0][::2, 1]
    chances = stats.binom.pmf(range(len(worn)), n, 2 * stats.norm.sf(limit / 1.5))
    assert worn / worn.max() == pytest.approx(chances / chances.max()) and chances.sum() > 0.999
    assert_on(lines(right, TEAL)[0], lambda n: error("gauge count", n, limit))
    _, beside = panels(pictures.send_one_number(), summary="average", n=n, limit=limit)
    assert_on(lines(beside, TEAL)[0], lambda n: error("gauge count", n, limit))


@pytest.mark.parametrize(
    ("summary", "low", "high"),
    [
        ("average", -5 / 3, 5 / 3),
        ("largest deviation", 0.01, 6.5),
        ("gauge count", -0.5, 7.5),
        ("sum of squares", 0.54, 47.25),
    ],
)
def test_send_one_number_draws_the_law_of_the_summary(summary, low, high):
    left, right = panels(pictures.send_one_number(), summary=summary, n=9)
    (place, sound), (_, worn) = lines(left, BLUE)[0].T, lines(left, ORANGE)[0].T
    t = low + (high - low) * place
    if summary == "gauge count":
        heights = [
            stats.binom.pmf(range(8), 9, 2 * stats.norm.sf(2 / sd)).repeat(2) for sd in (1, 1.5)
        ]
    else:
        heights = [
            law(summary, 9, sd)(abs(t) + 1e-7) - law(summary, 9, sd)(abs(t)) for sd in (1, 1.5)
        ]
    assert np.array([sound, worn]) == pytest.approx(heights / np.max(heights), abs=1e-5)
    assert areas(left, MUTED)[0][: len(t), 1] == pytest.approx(np.minimum(sound, worn))
    for number in filter(lambda text: text.get_text(), left.texts):
        shown = float(number.get_text().replace("−", "-"))
        assert shown == pytest.approx(low + (high - low) * number.get_position()[0])
    curve, dot = lines(right, COLORS[summary])
    assert_on(curve, lambda n: error(summary, n), rtol=1e-5)
    assert_at(dot, [9, error(summary, 9)], atol=1e-6)
    assert_on(lines(right, INK)[0], bayes_error, rtol=1e-5)


@checks_readout(pictures.sixteen_records, {}, {"rate": 0.93}, {"rate": 1e-200})
def test_sixteen_records(rate):
    return [101, rate**2 * (1 - rate) ** 2, 1 / 6]


def test_each_record_has_its_own_bar():
    left, right = panels(pictures.sixteen_records(), rate=0.37)
    faults = np.array([label.get_text().count("1") for label in left.get_xticklabels()])
    chances = 0.37**faults * 0.63 ** (4 - faults)
    assert [bar.get_height() for bar in left.patches] == pytest.approx(chances)
    assert [1 / bar.get_height() for bar in right.patches] == pytest.approx(
        np.bincount(faults)[faults]
    )


def test_the_disc_ends_where_the_two_densities_are_equal():
    for axes in panels(pictures.circles_and_squares()):
        point = [axes.patches[0].radius, 0]
        assert stats.norm.pdf(point).prod() == pytest.approx(stats.norm.pdf(point, 0, 1.5).prod())


def test_price_of_a_summary():
    (axes,) = panels(pictures.price_of_a_summary())
    for summary, color in COLORS.items():
        assert_on(lines(axes, color)[0], lambda n, name=summary: error(name, n), rtol=1e-4)
    assert_on(lines(axes, INK)[0], bayes_error, rtol=1e-4)


def by_enumeration(n, rate):
    """Each record's chance, its crude estimate, and the mean of that over its count's records."""
    records = np.array(list(product((0, 1), repeat=n)))
    crude, counts = records[:, :3].sum(axis=1) == 0, records.sum(axis=1)
    improved = (np.bincount(counts, crude) / np.bincount(counts))[counts]
    return np.where(records, rate, 1 - rate).prod(axis=1), crude, improved


@checks_readout(pictures.rao_blackwell_at_work, {}, {"n": 3}, {"n": 7, "rate": 0.33}, {"rate": 0})
def test_rao_blackwell_at_work(n, rate):
    return squared_errors(n, rate)


def squared_errors(n, rate):
    chances, *estimates = by_enumeration(n, rate)
    return [chances @ (estimate - (1 - rate) ** 3) ** 2 for estimate in estimates]


def test_rao_blackwell_draws_the_law_and_the_error_of_each_estimate():
    left, right = panels(pictures.rao_blackwell_at_work(), n=7, rate=0.33)
    chances, *estimates = by_enumeration(7, 0.33)
    for k, (color, estimate) in enumerate(zip((GOLD, VIOLET), estimates, strict=True)):
        tops = [(value, chances[estimate == value].sum()) for value in np.unique(estimate)]
        assert_at(lines(left, color)[0][1::2], tops)
        assert_on(lines(right, color)[0], lambda x, k=k: [squared_errors(7, rate)[k] for rate in x])
    assert lines(left, MUTED)[0][0, 0] == pytest.approx(0.67**3)
    assert_at(lines(right, MUTED)[0], [(0.33, each) for each in squared_errors(7, 0.33)])
