"""The pictures of chapter 4, against SciPy's densities."""

import numpy as np
import pytest
from artists import areas, assert_at, assert_on, lines, panels, size, weights, words
from faults import arrow_tips
from matplotlib.path import Path
from readouts import assert_reads, checks_readout
from scipy.integrate import quad
from scipy.stats import chi2, norm

from lib.pictures import perceptron_realization as pictures
from lib.widgets.svg import UNITS
from lib.widgets.theme import BLUE, FAINT, INK, MUTED, ORANGE, VIOLET

EDGES = np.linspace(-40, 40, 400_001)
FINE = (EDGES[1:] + EDGES[:-1]) / 2


def mistakes(h, mean, sd, share):
    """The chances of a false alarm and of a miss, by summing over small cells."""
    sound, worn = np.diff(norm.cdf(EDGES)), np.diff(norm.cdf(EDGES, mean, sd))
    return (1 - share) * sound[h(FINE) < 0].sum(), share * worn[h(FINE) >= 0].sum()


def zeros(h):
    return EDGES[1:-1][np.diff(h(FINE) >= 0)]


def log_odds(mean, sd, share):
    return lambda x: norm.logpdf(x) - norm.logpdf(x, mean, sd) + np.log((1 - share) / share)


def assert_shows_neuron(densities, activation, h, mean, sd, share):
    assert_on(lines(densities, BLUE)[0], lambda x: (1 - share) * norm.pdf(x))
    assert_on(lines(densities, ORANGE)[0], lambda x: share * norm.pdf(x, mean, sd))
    shaded = [size(areas(densities, color)[0]) for color in (BLUE, ORANGE)]
    assert shaded == pytest.approx(mistakes(h, mean, sd, share), abs=3e-4)
    assert lines(densities, INK)[0][::2, 0] == pytest.approx(zeros(h), abs=2e-4)
    assert_on(lines(activation, INK)[0], h)
    assert_at(lines(activation, INK)[1], [(x, 0) for x in zeros(h)], atol=2e-4)


def assert_parts_the_plane(axes, h):
    """The bold line is h = 0, with the blue side positive and the orange side negative."""
    line = lines(axes, INK)[0]
    assert len(line) == 2 and h(*line.T) == pytest.approx(0, abs=1e-9)
    points = np.random.default_rng(0).uniform((-2.5, -7), (2.5, 1), (200, 2))
    for color, sign in ((BLUE, 1), (ORANGE, -1)):
        inside = Path(areas(axes, color)[0]).contains_points(points)
        assert np.array_equal(inside, sign * h(*points.T) > 0)


@checks_readout(
    pictures.weights_by_hand,
    *(
        {"w1": w1, "w2": w2}
        for w1, w2 in [(-0.4, 0), (0.33, 0.47), (0, 0), (3, -1), (2, -1), (1, -1)]
    ),
)
def test_weights_by_hand(w1, w2):
    ours = mistakes(lambda x: w1 * x - w2 * x**2 + 1, 0, 3, 0.5)
    return [sum(ours), sum(mistakes(log_odds(0, 3, 0.5), 0, 3, 0.5))]


def test_weights_by_hand_draws_the_readers_neuron():
    left, right = panels(pictures.weights_by_hand(), w1=0.33, w2=0.47)
    assert_shows_neuron(left, right, lambda x: 0.33 * x - 0.47 * x**2 + 1, 0, 3, 0.5)


def test_the_two_diagrams_carry_their_weights():
    (estimator,), (neuron,) = panels(pictures.estimator_network()), panels(pictures.output_neuron())
    assert weights(estimator) == pytest.approx([1] * 5 + [1 / 15, 2 / 15, 1], abs=5e-4)
    assert weights(neuron) == pytest.approx([-1 / 4, 3 / 8, 1 / 8 + np.log(2), np.log(4)], abs=5e-4)


@checks_readout(
    pictures.four_views,
    {"sigma2": 3.3, "mu2": -0.7, "share": 0.27},
    {"sigma2": 0.6, "mu2": 1},
    {"sigma2": 1, "mu2": 2, "share": 0.2},
    {"sigma2": 1, "mu2": -2},
    {"sigma2": 1.5, "mu2": 0, "share": 0.7},
    {"sigma2": 1, "mu2": 0},
)
def test_four_views(sigma2, mu2, share):
    h = log_odds(mu2, sigma2, share)
    cuts = zeros(h)
    named = "sound" if h([0, *(cuts - 1e-3)][-1]) >= 0 else "worn"
    advice = [f"Always say “{named}”", f"“{named}” below", f"“{named}” between"][len(cuts)]
    return [advice, *cuts, sum(mistakes(h, mu2, sigma2, share))]


def test_the_four_views_are_of_one_rule():
    densities, diagram, plane, activation = panels(
        pictures.four_views(), sigma2=1.7, mu2=0.6, share=0.27
    )
    h = log_odds(0.6, 1.7, 0.27)
    assert_shows_neuron(densities, activation, h, 0.6, 1.7, 0.27)
    w = [-0.6 / 2.89, 0.5 - 0.5 / 2.89, 0.18 / 2.89 + np.log(1.7), np.log(73 / 27)]
    assert weights(diagram) == pytest.approx(w, abs=5e-3)
    assert_reads(words(plane)[0], ["T₁ +", "T₂ +", w[0], w[1], w[2] + w[3]])
    assert_parts_the_plane(plane, lambda t1, t2: w[0] * t1 + w[1] * t2 + w[2] + w[3])
    for color, sign in ((BLUE, 1), (ORANGE, -1)):
        assert_on(lines(plane, color)[0], lambda x: -(x**2))
        assert np.all(sign * h(lines(plane, color)[0][:, 0]) > -1e-8)
    assert_at(lines(plane, INK)[2], [(x, -(x**2)) for x in zeros(h)], atol=1e-3)


def test_a_boundary_out_of_view_is_marked_at_the_edge():
    picture = pictures.four_views().at(sigma2=1.1, mu2=2)
    frame = picture.scene.frame(picture.state)
    for k in (0, 2, 3):
        left = picture.scene.figures[k].axes[0].bbox.xmin
        assert np.isclose(arrow_tips(frame.panels[k][-1])[:, 0] / UNITS, left, atol=0.1).any()


def response(x, beta=1):
    return 1 / (1 + (4 * norm.pdf(x) / norm.pdf(x, 1, 2)) ** beta)


@checks_readout(pictures.falling_sigmoid, {}, {"beta": 0.37}, {"beta": 0})
def test_falling_sigmoid(beta):
    return [3, response(3, beta), response(3)]


def test_the_sigmoid_falls():
    left, right = panels(pictures.falling_sigmoid(), beta=1.7)
    assert_on(lines(left, VIOLET)[0], lambda h: 1 / (1 + np.exp(1.7 * h)))
    assert_on(lines(right, VIOLET)[0], lambda x: response(x, 1.7))
    assert_on(lines(right, ORANGE)[0], response)


def bottles_error(n, sd):
    sd = max(sd, 1 / sd)
    cut = 2 * n * np.log(sd) / (1 - sd**-2)
    return (chi2.sf(cut, n) + chi2.cdf(cut / sd**2, n)) / 2


@checks_readout(pictures.more_bottles, {}, {"n": 7, "sigma2": 0.6}, {"n": 700, "sigma2": 1.7})
def test_more_bottles(n, sigma2):
    return [n, 4, bottles_error(n, sigma2)]


def test_the_clouds_gather_round_each_mean_of_t():
    plane, diagram = panels(pictures.more_bottles(), n=240, sigma2=1.7)
    assert weights(diagram) == pytest.approx([0, 0.5 - 0.5 / 2.89, 240 * np.log(1.7), 0], abs=5e-3)
    assert_parts_the_plane(plane, lambda t1, t2: (0.5 - 0.5 / 2.89) * t2 + np.log(1.7))
    for color, sd in ((BLUE, 1), (ORANGE, 1.7)):
        standard = (lines(plane, color)[0] - (0, -(sd**2))) / (sd, 2**0.5 * sd**2) * 240**0.5
        assert standard.mean(axis=0) == pytest.approx(0, abs=4 / 150**0.5)
        assert standard.std(axis=0) == pytest.approx(1, abs=4 / 300**0.5)


def exponent(s, sd, mean=0):
    return -np.log(quad(lambda x: norm.pdf(x) ** s * norm.pdf(x, mean, sd) ** (1 - s), -35, 35)[0])


@checks_readout(
    pictures.chord_and_rate,
    {},
    {"s": 0.337, "sigma2": 3.1},
    {"s": 1},
    {"sigma2": 1},
    {"mu2": 0.5, "sigma2": 1, "s": 0.45},
    {"mu2": -0.4, "sigma2": 1, "s": 0.1},
)
def test_chord_and_rate(mu2, sigma2, s):
    rate = exponent(s, sigma2, mu2)
    if not mu2:
        return [s, rate, np.exp(-rate)]
    asked, needed = np.ceil([np.log(50) / rate, (2 * norm.isf(0.01) / mu2) ** 2])
    return [s, rate, np.exp(-rate), 0.01, min(asked, 200), needed] + ["over 200"] * int(asked > 200)


def test_a_drifted_machine_is_followed_for_two_hundred_bottles():
    _, right = panels(pictures.chord_and_rate(), mu2=0.5, sigma2=1, s=0.5)
    stretch = float(right.get_xticklabels()[-1].get_text()) / right.get_xticks()[-1], 1
    (bound,), (exact, dots) = lines(right, VIOLET), lines(right, INK)
    assert_on(bound * stretch, lambda n: np.exp(-n / 32) / 2)
    assert_on(exact * stretch, lambda n: norm.sf(n**0.5 / 4))
    assert_at(dots * stretch, [126, 0.01, 87, 0.01])


def test_the_gap_under_the_chord_is_the_slope_of_the_bound():
    def psi(s):
        return np.log(2 * np.pi / (s + (1 - s) / 1.7**2)) / 2

    left, right = panels(pictures.chord_and_rate(), s=0.23, sigma2=1.7)
    assert_on(lines(left, INK)[0], psi)
    lens = (psi(0) + psi(1)) / 2 - quad(psi, 0, 1)[0]
    assert size(areas(left, FAINT)[0]) == pytest.approx(lens, rel=1e-3)
    assert_at(lines(left, MUTED)[0], [0, psi(0), 1, psi(1)])
    assert_at(lines(left, VIOLET)[0], [0.23, psi(0.23), 0.23, 0.23 * psi(1) + 0.77 * psi(0)])
    assert_on(lines(right, VIOLET)[0], lambda n: np.exp(-n * exponent(0.23, 1.7)) / 2)
    assert_on(lines(right, INK)[0], lambda n: bottles_error(n, 1.7))


def test_a_line_that_only_touches_the_parabola_names_no_interval():
    readout = pictures.four_views().at(sigma2=3, mu2=0, share=0.75).readout
    assert "between" not in readout and "error is 0.250" in readout
