"""Chapter 8's pictures, against SciPy and neurons trained here on examples of their own."""

import numpy as np
import pandas as pd
import pytest
from numbering import as_numbered
from numpy.testing import assert_allclose
from readouts import checks_readout
from scipy import optimize
from scipy.stats import norm

from lib.experiments.brownian import DriftProblem
from lib.pictures import brownian_motion as pictures

LOPSIDED = DriftProblem(0.4, 2, priors=(0.7, 0.3), volatility=0.8)
RATES = {"0.95ⁿ": lambda n: 0.95**n, "constant": lambda n: 1, "1/n": lambda n: 1 / n}


def panels(picture):
    assert picture.readout is not None  # moves the artists
    return [figure.axes[0] for figure in picture.scene.figures]


def laws(drift, horizon, sigma=1):
    return [norm((d - sigma**2 / 2) * horizon, sigma * horizon**0.5) for d in (drift, -drift)]


def error_at(cut, classes, prior=0.5):
    return prior * classes[0].cdf(cut) + (1 - prior) * classes[1].sf(cut)


def best_cut(classes, prior=0.5):
    return optimize.minimize_scalar(error_at, (-1, 0), args=(classes, prior)).x


def trained_errors(classes, steps, rate, bayes=False, log=False, prior=0.5, runs=3000):
    rng, (w1, w2) = np.random.default_rng(1), np.zeros((2, runs))
    best = best_cut(classes, prior)
    for n in range(1, steps + 1):
        rising = rng.random(runs) < prior
        logs = rng.normal(np.where(rising, classes[0].mean(), classes[1].mean()), classes[0].std())
        y, z = np.where(logs > best if bayes else rising, 1, -1), logs if log else np.exp(logs)
        push = RATES[rate](n) * y * (y * (w1 * z + w2) <= 0)
        w1, w2 = w1 + push * z, w2 + push
    upright = error_at(-w2 / w1 if log else np.log(np.fmax(-w2 / w1, 1e-300)), classes, prior)
    return np.where(w1 > 0, upright, 1 - upright)


def mean_of(values, count):
    spread = values.std() / count**0.5
    return [pytest.approx(values.mean(), abs=4 * spread), pytest.approx(spread, rel=0.35)]


@checks_readout(
    pictures.paths_and_last_prices,
    {},
    {"total": 0.37, "horizon": 2.6},
    {"rising": "one in five", "horizon": 2},
    arguments=lambda: [LOPSIDED],
)
def test_paths_and_last_prices(rising, total, horizon):
    classes, prior = laws(total / horizon, horizon, 0.8), 0.2 if rising == "one in five" else 0.7
    cut = best_cut(classes, prior)
    return [np.exp(cut), error_at(cut, classes, prior), error_at(0, classes, prior)]


def test_a_pessimists_bells_are_weighted_and_the_axis_says_so():
    picture = pictures.paths_and_last_prices()
    for rising, weights, label in [
        ("one in five", (0.4, 1.6), "density × 2 × prior"),
        ("usual share", (1, 1), "density"),
    ]:
        _, right = panels(picture.at(rising=rising, horizon=2))
        for bell, weight, law in zip(right.lines, weights, laws(0.5, 2), strict=False):
            x, y = as_numbered(right, bell.get_xydata()).T
            assert_allclose(y, weight * law.pdf(x), atol=1e-9)
        assert right.get_ylabel() == label


def test_the_bells_cross_at_the_cut_and_the_paths_end_in_them():
    left, right = panels(pictures.paths_and_last_prices(LOPSIDED).at(total=6, horizon=3))
    classes = laws(2, 3, 0.8)
    for k, prior in enumerate((0.7, 0.3)):
        x, y = right.lines[k].get_data()
        assert_allclose(y, 2 * prior * classes[k].pdf(x))
        ends = left.lines[k].get_ydata().reshape(6, -1)[:, -2]
        assert abs(ends.mean() - classes[k].mean()) < 3 * classes[k].std() / 6**0.5
    cut = best_cut(classes, 0.7)
    assert_allclose([right.lines[-1].get_xdata()[0], left.lines[2].get_ydata()[1]], cut, atol=1e-3)


@checks_readout(
    pictures.a_crowd_of_neurons,
    {"n": 37, "total": 0.8},
    {"n": 100, "rate": "constant", "teacher": "true class"},
    {"n": 230, "rate": "1/n"},
    arguments=lambda: [LOPSIDED],
)
def test_a_crowd_of_neurons(n, total, rate, teacher):
    classes = laws(total / 2, 2, 0.8)
    errors = trained_errors(classes, n, rate, teacher == "Bayes rule", prior=0.7)
    return [n, *mean_of(errors, 500), error_at(best_cut(classes, 0.7), classes, 0.7)]


def test_the_crowd_gathers_on_the_bayes_cut_and_its_band_holds_the_middle_runs():
    left, right = panels(pictures.a_crowd_of_neurons().at(n=200))
    assert left.lines[2].get_xdata()[0] == -0.5
    assert len(cuts := left.lines[3].get_xdata()) > 27 and abs(np.median(cuts) + 0.5) < 0.02
    _, right = panels(pictures.a_crowd_of_neurons().at(rate="constant", teacher="true class"))
    errors, band = trained_errors(laws(1, 1), 100, "constant"), right.patches[0].get_xy()
    drawn = [right.lines[0].get_ydata()[14], *np.sort(band[band[:, 0] == 100, 1])]
    assert_allclose([(errors <= level).mean() for level in drawn], [0.5, 0.1, 0.9], atol=0.06)
    assert_allclose(right.lines[1].get_ydata(), norm.cdf(-1))


@checks_readout(pictures.price_or_logarithm, {"horizon": 9}, {"horizon": 6.5, "rate": "1/n"})
def test_price_or_logarithm(horizon, rate):
    classes = laws(horizon**-0.5, horizon)
    price, log = (trained_errors(classes, 200, rate, log=log) for log in (False, True))
    return [200, *mean_of(price, 500), *mean_of(log, 500)]


@checks_readout(
    pictures.stopping_early,
    {"drift": 0.4},
    {"level": 0.13, "drift": -0.15},
    arguments=lambda: [LOPSIDED],
)
def test_stopping_early(level, drift):
    # The activation has variance 1 in unit time, and overshoots by 0.5826 steps on average.
    bound, trend = np.log(1 / level - 1) + 0.5826 * 0.02**0.5, drift / 0.8
    share, time = 1 / (1 + np.exp(2 * trend * bound)), bound * np.tanh(trend * bound) / trend
    spread = np.sqrt(share * (1 - share) / 1000)
    variance = time / trend**2 - (bound / trend / np.cosh(trend * bound)) ** 2
    return [
        pytest.approx(share, abs=4 * spread),
        pytest.approx(spread, abs=0.0015),
        pytest.approx(time, abs=4 * (variance / 1000) ** 0.5),
        pytest.approx((variance / 1000) ** 0.5, rel=0.2),
        (norm.ppf(level) * 0.8 / 0.4) ** 2,
    ]


def test_walds_paths_end_on_the_bound_that_their_drift_favours():
    left, right = panels(pictures.stopping_early().at(level=0.01))
    assert_allclose(left.lines[1].get_ydata(), [np.log(99)] * 8)
    assert 0.5 < left.lines[1].get_xdata().mean() / (0.98 * np.log(99) / 2) < 1.6
    assert_allclose(right.lines[1].get_xdata(), norm.ppf(0.01) ** 2)
    assert right.patches[0].get_xy()[:66:2, 1].sum() == pytest.approx(1)


def test_the_squares_add_up_to_the_time_and_the_median_decays():
    left, right = panels(pictures.cost_of_noise())
    assert_allclose(*left.lines[2].get_data(), atol=0.04)
    assert_allclose(right.lines[2].get_ydata(), np.exp([0, laws(0, 4)[0].median()]))


def test_a_bridge_is_its_path_less_the_chord():
    left, right = panels(pictures.same_bridges())
    for k, drift in enumerate((2, -2)):
        path, bridge = (ax.lines[k].get_ydata().reshape(8, -1)[:, :-1] for ax in (left, right))
        assert_allclose(path - bridge, np.linspace(0, path[:, -1], 101).T, atol=1e-12)
        assert abs(path[:, -1].mean() - drift) < 3 / 8**0.5


def test_the_papers_figures_guess_under_one_rate_and_reach_the_floor_under_the_other():
    printed, _, _, twelve = panels(pictures.figures_eleven_and_twelve(problem=DriftProblem(0.7)))
    assert_allclose(printed.lines[0].get_ydata(), 0.5)
    median, floor, counted = (line.get_ydata()[-1] for line in twelve.lines)
    assert_allclose([median, floor], norm.cdf(-0.7), atol=0.001)
    assert counted == pytest.approx(floor, abs=0.05)


def test_oils_running_drift_survives_blanks_and_a_reversed_file():
    logs = np.cumsum(np.random.default_rng(0).normal(0.001, 0.02, 1000))
    prices = pd.Series(np.exp(logs), pd.date_range("2001-01-01", periods=1000))
    messy = prices.mask(np.arange(1000) % 50 == 7)[::-1]
    _, right = panels(pictures.oil_and_its_drift(messy))
    years, (end, *_) = 999 / 365.25, right.lines[0].get_ydata()
    assert end == pytest.approx((logs[-1] - logs[0]) / years, rel=0.002)
    assert right.patches[0].get_xy()[0, 1] - end == pytest.approx(2 * 0.02 * 999**0.5 / years, 0.07)


def test_the_dots_are_the_days_beyond_four_standard_deviations():
    changes = np.random.default_rng(0).standard_t(3, 3000)
    left, _ = panels(
        pictures.oil_against_the_model(pd.Series(changes, pd.date_range("2001", periods=3000)))
    )
    extreme = abs(changes - changes.mean()) > 4 * changes.std(ddof=1)
    assert extreme.any() and left.lines[0].get_ydata().tolist() == changes[extreme].tolist()
