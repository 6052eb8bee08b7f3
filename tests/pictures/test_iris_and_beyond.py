"""Chapter 12's pictures, against closed forms, least squares and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from readouts import checks_readout
from scipy import optimize, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lib.ancillary import AncillaryModel
from lib.experiments.ancillary import paired_simulation
from lib.pictures import iris_and_beyond as pictures

IRIS = AncillaryModel(-0.646, [[0.26, 0.076], [0.076, 0.1]], boundary=4.906, z_mean=2.872)
GAP = 0.646 / 0.26**0.5


def panels(picture):
    assert picture.readout is not None  # moves the artists
    return [figure.axes[0] for figure in picture.scene.figures]


def excess(variance, bias=0):
    tails = [stats.norm.cdf((side * bias - GAP) / np.sqrt(1 + variance)) for side in (1, -1)]
    return np.mean(tails, axis=0) - stats.norm.cdf(-GAP)


@checks_readout(pictures.limits_of_z, {}, {"rho": -0.33, "error": 0.07, "useless": 7}, {"rho": 0})
def test_limits_of_z(rho, error, useless):
    if rho == 0:
        return ["next to nothing"]
    q, left = useless + 1, 1 - rho**2
    harm = optimize.brentq(lambda n: left / n + (rho * error) ** 2 - 1 / n, 1, 1e6)
    pays = optimize.brentq(lambda n: left * (n - 2) / (n - q - 2) - 1, q + 2.01, 1e6)
    return [harm, *[q] * (q > 1), np.ceil(pays)]


def test_the_curves_of_the_limits():
    left, right = panels(pictures.limits_of_z().at(rho=0.6, error=0.2, useless=3))
    n = left.lines[1].get_xdata()
    assert_allclose(left.lines[1].get_ydata(), excess(0.64 / n) / excess(1 / n))
    assert_allclose(left.lines[2].get_ydata(), excess(0.64 / n, 0.12) / excess(1 / n))
    n, ratios = (each[10:] for each in right.lines[2].get_data())
    assert_allclose(
        ratios,
        0.64 * (n - 2) / (n - 6) * (1 / n) / excess(1 / n) * excess(0.64 / n) / (0.64 / n),
        rtol=0.005,
    )


@checks_readout(
    pictures.shift_and_tilt,
    {},
    {"along": -0.35, "across": 0.8},
    {"along": 1, "across": 0.6, "space": "ten dimensions"},
)
def test_shift_and_tilt(along, across, space):
    others, d = (1, 1) if space == "plane" else (9, 2)
    return [(along**2 + others * across**2 / d**2) / (1 + others / d**2 + others)]


@pytest.mark.parametrize(("space", "size", "d"), [("plane", 2, 1), ("ten dimensions", 10, 2)])
def test_the_sheaves_are_the_boundaries_of_lda_and_of_least_squares(space, size, d):
    left, right = panels(pictures.shift_and_tilt().at(along=0.8, across=0.6, space=space))
    noise, other = np.random.default_rng(0).normal(size=(2, 20, 40, size))[:, 0]
    y, first = np.arange(40) % 2, np.arange(size) == 0
    x = noise + np.outer(1 - 2 * y, d * first)
    z = noise * np.where(first, 0.8, 0.6) + other * np.where(first, 0.6, 0.8)
    plain, helped = (d * axes.lines[2].get_xydata()[:2] @ np.eye(2, size) for axes in (left, right))
    assert left.patches[0].radius == 1 / d
    assert_allclose(LinearDiscriminantAnalysis().fit(x, y).decision_function(plain), 0, atol=1e-9)
    means = np.linalg.lstsq(np.c_[y == 0, y == 1, z], x)[0][:2]
    about = x - means[y]
    densities = [stats.multivariate_normal.logpdf(helped, m, about.T @ about / 40) for m in means]
    assert_allclose(*densities)


def test_a_perfect_z_removes_the_shift_and_leaves_a_tilt():
    _, right = panels(pictures.shift_and_tilt().at(along=1, across=1, space="ten dimensions"))
    bottoms, tops, _ = np.reshape(right.lines[2].get_xdata(), (20, 3)).T
    assert_allclose(bottoms + tops, 0, atol=1e-9)
    assert tops.std() > 0.1


def test_the_valley_is_exact_and_its_bars_span_two_standard_errors():
    run = paired_simulation(IRIS, 4, 500, 1, rng=0)
    (axes,) = panels(pictures.slope_valley(IRIS, {1: run}, n=4))
    b, ratios = axes.lines[0].get_data()
    assert_allclose(ratios, excess((1 - (0.152 * b - 0.1 * b**2) / 0.26) / 4) / excess(1 / 4))
    value, error = run.excess_ratio
    assert_allclose(
        axes.collections[0].get_segments()[0], [[1, value - 2 * error], [1, value + 2 * error]]
    )


def test_the_figures_of_real_data_put_each_class_where_it_belongs():
    x, y, z = np.array([4.0, 4.2, 5.5, 5.9]), np.array([0, 0, 1, 1]), np.array([2.0, 2.4, 3, 3.6])
    (cloud,) = panels(pictures.iris_cloud(IRIS, x, y, z))
    assert_allclose(cloud.lines[0].get_xydata().mean(axis=0), [4.26, 2.872], atol=0.06)
    assert_allclose(cloud.lines[3].get_data(), [x[2:], z[2:]])
    (widths,) = panels(pictures.sepal_widths(y, z))
    assert [widths.lines[k].get_xdata()[0] for k in (1, 3, 4)] == pytest.approx([2.2, 3.3, 2.75])
    cuts = np.random.default_rng(0).normal(0, [2, 1], (300, 2))
    _, right = panels(pictures.tumour_pair(x, y, z, cuts))
    counts, edges, _ = right.patches[1].get_data()
    assert right.patches[1].get_label() == "with Z"
    assert counts.tolist() == np.histogram(cuts[:, 1], edges)[0].tolist()
