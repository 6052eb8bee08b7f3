"""Chapter 6's pictures, against SciPy's quadrature and the text's formulas written afresh."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from numbering import as_numbered
from readouts import assert_reads, checks_readout, printed_numbers
from scipy import integrate, interpolate, optimize, stats
from scipy.special import expit

from lib.learning.approximation import fit_network, staircase
from lib.pictures import approximation as pictures

TARGETS = {
    "wave": lambda y: np.sin(2 * y) + y / 2,
    "parabola": lambda y: 2 - y**2 / 2,
    "corner": lambda y: abs(y - 0.5) - 1.5,
}
CUT = np.sqrt(8 * np.log(2) / 3)


def steps(f, reach, units, sharpness, y):
    width = 2 * reach / units
    total = f(-reach)
    for left in -reach + width * np.arange(units):
        total = total + (f(left + width) - f(left)) * expit(sharpness * ((y - left) / width - 0.5))
    return total


def rule(x):
    return 1.0 + (abs(x) > CUT)


def log_odds(x):
    return np.log(2) - 3 * x**2 / 8


def mass(y, high, loss=lambda theta: 1, low=None):
    def integrand(theta):
        return loss(theta) * np.exp(-((y - theta) ** 2) / 2) / (1 + 4 * theta**2)

    return integrate.quad(integrand, y - 9 if low is None else low, high)[0]


@cache
def median(y):
    half = mass(y, y + 9) / 2
    return optimize.brentq(lambda u: mass(y, u) - half, y - 3, y + 3, xtol=1e-7)


def medians(readings):
    return np.array([np.sign(y) * median(round(abs(y), 9)) for y in readings])


def lines(picture, k):
    _ = picture.readout  # moves the artists to the picture's state
    return [line.get_xydata().T for line in picture.scene.figures[k].axes[0].lines]


def test_a_search_for_each_reading():
    picture = pictures.a_search_for_each_reading()
    left, right = lines(picture, 0), lines(picture, 1)
    np.testing.assert_allclose(right[1][1][::10], medians(right[1][0][::10]), atol=1e-4)
    for y, curve, bottom, dot in zip([0, 2, 4], left[::2], left[1::2], right[2:], strict=True):
        np.testing.assert_allclose(dot[:, 0], [y, median(y)], atol=1e-4)
        assert bottom[0, 0] == dot[1, 0]
        for u, drawn in [*curve.T[::20], *bottom.T]:
            below, above = mass(y, u, lambda t, u=u: u - t), mass(y, y + 9, lambda t, u=u: t - u, u)
            assert drawn == pytest.approx((below + above) / mass(y, y + 9), abs=1e-4)


def test_one_hidden_layer():
    picture = pictures.one_hidden_layer(staircase(lambda y: 1 + y**2, 0, 3, 3))
    (y, target), (_, response), *units = lines(picture, 1)
    expected = [v * expit(4 * y + b) for v, b in [(1, -2), (3, -6), (5, -10)]]
    np.testing.assert_allclose([unit[1] for unit in units], expected)
    np.testing.assert_allclose([target, response], [1 + y**2, 1 + sum(expected)])
    labels = [text.get_text() for text in picture.scene.figures[0].axes[0].texts[7:]]
    assert " ".join(labels).split() == ["4", "4", "4", "−2", "−6", "−10", "1", "3", "5", "1"]


def cube(y):
    """y³ on [0, 2], moved to [−1, 1]."""
    return (y + 1) ** 3


def worst(target, units, sharpness):
    f, reach = (cube, 1) if target == "cube" else (TARGETS[target], 3)
    y = np.linspace(-reach, reach, 200_001)
    return abs(steps(f, reach, units, sharpness, y) - f(y)).max()


@checks_readout(
    pictures.a_function_from_steps,
    {},
    {"units": 5, "sharpness": 2.5, "target": "corner"},
    {"units": 37, "sharpness": 500, "target": "parabola"},
    {"units": 7, "sharpness": 3, "target": "cube"},
    {"units": 2, "target": "cube"},
)
def test_a_function_from_steps(units, sharpness, target):
    third = [sharpness * units / 2, -2.5 * sharpness, (3**3 - 2**3) * (2 / units) ** 3]
    return [units, worst(target, units, sharpness), *third * (target == "cube" and units > 2)]


def test_the_cube_is_drawn_on_axes_of_its_own_and_the_wave_gets_its_axes_back():
    picture = pictures.a_function_from_steps().at(units=4, sharpness=4, target="cube")
    axes = picture.scene.figures[0].axes[0]
    (y, wanted), (_, made), rise = (as_numbered(axes, xy.T).T for xy in lines(picture, 0))
    np.testing.assert_allclose([wanted, made], [y**3, steps(cube, 1, 4, 4, y - 1)], atol=1e-9)
    np.testing.assert_allclose([y[[0, -1]], *rise], [[0, 2], [1.25, 1.25], [1, 1.5**3]], atol=1e-9)
    y, wanted = as_numbered(axes, lines(picture.at(target="wave"), 0)[0].T).T
    np.testing.assert_allclose(wanted, TARGETS["wave"](y), atol=1e-9)


def test_a_function_from_steps_draws_the_staircase_and_its_gaps():
    picture = pictures.a_function_from_steps().at(units=5, sharpness=2.5, target="corner")
    (y, wanted), (_, made), _ = lines(picture, 0)
    f = TARGETS["corner"]
    np.testing.assert_allclose([wanted, made], [f(y), steps(f, 3, 5, 2.5, y)], atol=1e-12)
    _, curve, dot, *_ = lines(picture, 1)
    for units, gap in [*curve.T[:6], *dot.T]:
        assert gap == pytest.approx(worst("corner", int(units), 2.5), abs=1e-3)
    assert dot[0] == 5


@pytest.mark.parametrize(
    ("stage", "inside", "outside"),
    [(0, [(0, 2.5)], [(2, 0)]), (1, [(0, 2.5), (2.5, 0)], [(2, 2)]), (2, [(0, 0)], [(0, 2)])],
)
def test_bumps_to_towers(stage, inside, outside):
    bands = pictures.bumps_to_towers().scene.figures[stage].axes[0].collections[0].get_paths()
    shaded = [any(band.contains_point(point) for band in bands) for point in inside + outside]
    assert shaded == [True] * len(inside) + [False] * len(outside)


@checks_readout(pictures.chasing_a_jump, {}, {"units": 5}, {"units": 37})
def test_chasing_a_jump(units):
    x = np.linspace(-4, 4, 400_001)
    gaps = [abs(steps(f, 4, units, 4, x) - f(x)).max() for f in (rule, log_odds)]
    zero = optimize.brentq(lambda x: steps(log_odds, 4, units, 4, x), 0, 4)
    ours, least = (stats.norm.sf(cut) + stats.norm.cdf(cut / 2) for cut in (zero, CUT))
    return [*gaps, ours - least]


def test_chasing_a_jump_marks_the_largest_gaps():
    picture = pictures.chasing_a_jump().at(units=5)
    for k, f in enumerate([rule, log_odds]):
        (x, target), (_, made), (at, ends) = lines(picture, k)[-3:]
        np.testing.assert_allclose([target, made], [f(x), steps(f, 4, 5, 4, x)], atol=1e-12)
        np.testing.assert_allclose(ends, [f(at[0]), steps(f, 4, 5, 4, at[1])])
        assert np.ptp(ends) == pytest.approx(abs(made - target).max(), abs=1e-3)


def learned(steps, a, b, n=10):
    rng, slope, constant = np.random.default_rng(0), 0.0, 0.0
    for y in rng.binomial(n, rng.beta(a, b, 5000))[:steps]:
        move = ((y + a) / (n + a + b) - slope * y - constant) / (2 * (y * y + 1))
        slope, constant = slope + move * y, constant + move
    return [slope, constant, constant / slope, 1 / slope - n - constant / slope]


@checks_readout(
    pictures.reading_the_prior, {}, {"steps": 77, "prior": "a = 6, b = 3"}, {"steps": 12_000}
)
def test_reading_the_prior(steps, prior):
    return learned(steps, int(prior[4]), int(prior[-1])) if steps < 5000 else [0.05, 0.1, 2, 8]


def test_reading_the_prior_draws_the_teacher_and_the_pupil():
    picture = pictures.reading_the_prior().at(steps=77, prior="a = 1, b = 4")
    slope, constant, *_ = learned(77, 1, 4)
    (y, taught), (ends, line) = lines(picture, 0)
    np.testing.assert_allclose([*taught, *line], [*(y + 1) / 15, *(constant + slope * ends)])
    (stops, a), (_, b), *_, (_, true_a), (_, true_b) = lines(picture, 1)
    np.testing.assert_allclose(np.c_[a, b], [learned(int(stop), 1, 4)[2:] for stop in stops])
    assert (stops[-1], true_a[0], true_b[0]) == (77, 1, 4)


def test_the_last_teacher_has_batches_of_twenty():
    picture = pictures.reading_the_prior().at(steps=77, prior="another, n = 20")
    slope, constant, *_ = read = learned(77, 3, 2, n=20)
    assert_reads(picture.readout, read)
    axes = picture.scene.figures[0].axes[0]
    taught, line = (as_numbered(axes, xy.T) for xy in lines(picture, 0))
    np.testing.assert_allclose(taught, [(y, (y + 3) / 25) for y in range(21)], atol=1e-9)
    np.testing.assert_allclose(line, [(0, constant), (20, constant + 20 * slope)], atol=1e-9)


def rivals(examples, units, reach, learns="estimate"):
    known = np.linspace(-reach, reach, examples)
    values = medians(known)
    spline = interpolate.make_interp_spline(known, values)
    if learns == "estimate":
        return fit_network(known, values, units), spline
    correction = fit_network(known, values - known, units)
    return lambda y: y + correction(y), spline


@checks_readout(
    pictures.inside_and_outside,
    {},
    {"examples": 8, "units": 2, "reach": 4.5},
    {"learns": "correction"},
)
def test_inside_and_outside(examples, units, reach, learns):
    y, fits = np.arange(-10 * reach, 10 * reach + 1) / 10, rivals(examples, units, reach, learns)
    inside = [pytest.approx(abs(fit(y) - medians(y)).max(), abs=6e-4) for fit in fits]
    return [*inside, 12, *(abs(fit(12) - median(12)) for fit in fits)]


def test_no_error_is_printed_as_zero():
    picture = pictures.inside_and_outside()
    for examples, reach in product(picture.definition.sliders[0].values, (4, 6, 9)):
        readout = picture.at(examples=examples, units=1, reach=reach).readout
        assert all(number for number, _ in printed_numbers(readout)), readout


def test_inside_and_outside_draws_both_fits_and_their_errors():
    picture = pictures.inside_and_outside().at(examples=8, units=2, reach=4.5)
    truth, *fits, dots = lines(picture, 0)
    y = truth[0][::10]
    np.testing.assert_allclose(truth[1][::10], medians(y), atol=1e-4)
    np.testing.assert_allclose(dots[1], medians(np.linspace(-4.5, 4.5, 8)), atol=1e-4)
    for rival, fit, error in zip(rivals(8, 2, 4.5), fits, lines(picture, 1), strict=True):
        np.testing.assert_allclose(fit[1][::10], rival(y).clip(-20, 20), atol=0.01)
        np.testing.assert_allclose(error[1][::10], abs(rival(y) - medians(y)), atol=0.01)
