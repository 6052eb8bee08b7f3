"""The pictures of chapter 1, against closed forms."""

import numpy as np
import pytest
from artists import areas, assert_at, assert_on, lines, panels, size, words
from readouts import checks_readout
from scipy.stats import beta, binom, norm

from lib.bayes import BayesRule
from lib.families import Binomial
from lib.pictures import bayes_rules as pictures
from lib.widgets.theme import BLUE, GOLD, INK, MUTED, ORANGE, VIOLET


def risk(threshold, share, miss=1):
    return (1 - share) * norm.sf(threshold) + miss * share * norm.cdf(threshold - 2)


def best(share, miss=1):
    with np.errstate(divide="ignore"):
        return 1 + (np.log(1 - share) - np.log(miss * share)) / 2


def assert_shows_mistakes(axes, threshold, share):
    assert_on(lines(axes, BLUE)[0], lambda x: (1 - share) * norm.pdf(x))
    assert_on(lines(axes, ORANGE)[0], lambda x: share * norm.pdf(x - 2))
    assert lines(axes, INK)[0][:, 0] == pytest.approx(threshold)
    wrong = [(1 - share) * norm.sf(threshold), share * norm.cdf(threshold - 2)]
    assert [size(areas(axes, c)[0]) for c in (BLUE, ORANGE)] == pytest.approx(wrong, abs=3e-4)


@checks_readout(
    pictures.choose_a_threshold,
    {},
    {"threshold": 1.37, "share": 0.23},
    {"threshold": -9},
    {"share": 1},
)
def test_choose_a_threshold(threshold, share):
    alarms, misses = (1 - share) * norm.sf(threshold), share * norm.cdf(threshold - 2)
    return [alarms, misses, risk(threshold, share)]


def test_choose_a_threshold_draws_the_chosen_error_and_not_the_least():
    left, right = panels(pictures.choose_a_threshold(), threshold=0.73, share=0.23)
    assert_shows_mistakes(left, 0.73, 0.23)
    (dot,) = lines(right, VIOLET)
    assert_at(dot, [0.73, risk(0.73, 0.23)])
    assert not lines(right, INK)
    alarms, misses = 0.77 * norm.sf(0.73), 0.23 * norm.cdf(0.73 - 2)
    bars = [(*bar.get_center(), bar.get_height()) for bar in right.patches]
    assert np.allclose(
        np.ravel(bars), [0.73, alarms / 2, alarms, 0.73, alarms + misses / 2, misses]
    )


def test_error_valleys():
    (axes,) = panels(pictures.error_valleys())
    for share, curve, dot in zip((0.5, 0.1), lines(axes, VIOLET), lines(axes, INK), strict=True):
        assert_on(curve, lambda t, share=share: risk(t, share))
        assert_at(dot, [best(share), risk(best(share), share)])
        assert f"{risk(best(share), share):.1%} at {best(share):.1f}" in words(axes)


def test_the_pictures_follow_the_mean_of_the_ill():
    least = norm.cdf(-1.5)
    assert f"errs {least:.2%}" in pictures.choose_a_threshold(3).at(threshold=1.5).readout
    assert "above 1.50" in pictures.price_of_a_miss(3).readout
    assert_at(lines(panels(pictures.error_valleys(3))[0], INK)[0], [1.5, least])
    assert_on(lines(panels(pictures.lower_curve(3))[0], ORANGE)[0], lambda x: norm.pdf(x - 3) / 3)
    assert panels(pictures.wrong_prior(3))[0].texts[0].xyann == pytest.approx((0.5, least))
    with pytest.raises(ValueError, match="ill_mean"):
        pictures.price_of_a_miss(-1)


def test_lower_curve():
    (axes,) = panels(pictures.lower_curve())
    assert_on(lines(axes, BLUE)[0], lambda x: norm.pdf(x) * 2 / 3)
    assert_on(lines(axes, ORANGE)[0], lambda x: norm.pdf(x - 2) / 3)
    assert_on(lines(axes, INK)[0], lambda x: np.minimum(2 * norm.pdf(x), norm.pdf(x - 2)) / 3)
    least = risk(best(1 / 3), 1 / 3)
    assert size(areas(axes, MUTED)[0]) == pytest.approx(least, abs=2e-4)
    assert f"L* = {least:.3f}" in words(axes)


@checks_readout(
    pictures.price_of_a_miss,
    {"miss": 9, "share": 0.1},
    {"miss": 2.7, "share": 0.35},
    {"miss": 4000, "share": 0.9},
    {"miss": 0},
    {"share": 1},
)
def test_price_of_a_miss(miss, share):
    threshold = best(share, miss)
    if np.isinf(threshold):
        return ["Always say “well”" if threshold > 0 else "Always say “ill”", 0]
    return [threshold, 1 / (1 + miss), risk(threshold, share, miss)]


def test_price_of_a_miss_cuts_where_the_posterior_meets_the_bar():
    left, right = panels(pictures.price_of_a_miss(), miss=2.7, share=0.35)
    cut = best(0.35, 2.7)
    assert_shows_mistakes(left, cut, 0.35)
    assert_on(lines(right, ORANGE)[0], lambda x: 1 / (1 + 0.65 / 0.35 * np.exp(2 - 2 * x)))
    assert_on(lines(right, MUTED)[0], lambda x: 1 / 3.7)
    assert_at(lines(right, INK)[0], [cut, 0, cut, 1 / 3.7])


@checks_readout(pictures.a_better_test, {}, {"mean": 4.65}, {"mean": 0.013})
def test_a_better_test(mean):
    return [mean / 2, norm.sf(mean / 2)]


def test_a_better_test_cuts_midway_and_shades_its_error():
    left, right = panels(pictures.a_better_test(), mean=3.3)
    assert_on(lines(left, ORANGE)[0], lambda x: norm.pdf(x - 3.3) / 2)
    assert lines(left, INK)[0][:, 0] == pytest.approx(1.65)
    tails = [size(areas(left, color)[0]) for color in (BLUE, ORANGE)]
    assert tails == pytest.approx([norm.sf(1.65) / 2] * 2, abs=3e-4)
    curve, dot = lines(right, INK)
    assert_on(curve, lambda mean: norm.sf(mean / 2))
    assert_at(dot, [3.3, norm.sf(1.65)])


def test_faulty_parts():
    rule = BayesRule([Binomial(10, 0.1), Binomial(10, 0.3)], [0.8, 0.2])
    (axes,) = panels(pictures.faulty_parts(rule))
    good, bad = 0.8 * binom.pmf(range(9), 10, 0.1), 0.2 * binom.pmf(range(9), 10, 0.3)
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([*good, *bad])
    assert lines(axes, INK)[0][0, 0] == np.argmax(bad > good) - 0.5


@checks_readout(
    pictures.learning_a_proportion,
    {},
    {"n": 5, "observed": 0},
    {"n": 37, "observed": 0.29, "strength": 3.3},
)
def test_learning_a_proportion(n, observed, strength):
    y, a = round(observed * n), 0.2 * strength
    return [y, n, y, a, n, strength, beta(y + a, n - y + 4 * a).mean()]


def test_learning_a_proportion_marks_the_mean_of_the_posterior():
    (axes,) = panels(pictures.learning_a_proportion(), n=7, observed=0.4, strength=12.5)
    for color, law in [(MUTED, beta(2.5, 10)), (VIOLET, beta(5.5, 14))]:
        assert_on(lines(axes, color)[0], lambda x, law=law: law.pdf(x) / law.pdf(x).max())
    assert_at(areas(axes, VIOLET)[0][:73], lines(axes, VIOLET)[0])
    assert lines(axes, GOLD)[0][0, 0] == pytest.approx(3 / 7)
    assert lines(axes, INK)[0][0, 0] == pytest.approx(beta(5.5, 14).mean())


def test_wrong_prior():
    (axes,) = panels(pictures.wrong_prior())
    assert_on(lines(axes, INK)[0], lambda share: risk(best(share), share))
    line, touch = lines(axes, VIOLET)
    assert_on(line, lambda share: risk(best(0.1), share))
    assert_at(touch, [0.1, risk(best(0.1), 0.1)])
    arrow = axes.texts[0]
    assert_at([arrow.xy, arrow.xyann], [0.5, risk(best(0.1), 0.5), 0.5, norm.cdf(-1)])
