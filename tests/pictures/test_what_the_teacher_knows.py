"""The pictures of chapter 16, against quadrature and a general root finder."""

import numpy as np
import pytest
from artists import areas, assert_at, assert_on, lines, panels, size, words
from reader_runs import run_with
from readouts import checks_readout
from scipy.integrate import quad
from scipy.optimize import fsolve
from scipy.special import expit
from scipy.stats import norm

from lib.experiments.teachers import washers
from lib.pictures import welcome
from lib.pictures import what_the_teacher_knows as pictures
from lib.pictures.parts.hourglass import hourglass_data
from lib.widgets.theme import BLUE, GOLD, INK, ORANGE, TEAL, VIOLET

PRIEBE = 0.5**0.5


def noise(rho):
    """E q(1 - q), as an integral over the reading less the humidity's part."""
    sd = np.sqrt(2 * (1 - rho**2))

    def overlap(r):
        return norm.pdf(r, 1, sd) * expit(-2 * r / sd**2) / 2

    return quad(overlap, -12 * sd, 12 * sd, points=[0])[0]


def kappa(rho):
    return 1 - noise(rho) / noise(0)


def exact(x, z, rho):
    heavy, light = (norm.logpdf(x, m + rho * 2**0.5 * z, (2 - 2 * rho**2) ** 0.5) for m in (1, -1))
    return expit(light - heavy)


def solved(targets, *columns):
    s = np.array([np.ones(len(targets)), *columns])
    return fsolve(lambda w: s @ (targets - expit(w @ s)), np.zeros(len(s)), xtol=1e-11)


def assert_lesson(axes, x, y, targets):
    """The first set's targets are the dots, and each set has its student's curve."""
    for k, color in enumerate((BLUE, ORANGE)):
        assert_at(lines(axes, color)[0], np.c_[x[0], targets[0]][y[0] == k])
    assert_on(lines(axes, INK)[0], lambda reading: expit(-reading))
    curves = lines(axes, VIOLET)[0].reshape(len(x), -1, 2)
    weights = np.array(list(map(solved, targets, x)))
    for curve, (w0, w1) in zip(curves, weights, strict=True):
        assert curve[:, 1] == pytest.approx(expit(w0 + w1 * curve[:, 0]), abs=1e-7)
    return -weights[:, 0] / weights[:, 1]


def test_labels_or_probabilities():
    x, y, z = washers((20, 60), 0, rng=0)
    hard, soft = panels(pictures.labels_or_probabilities(60))
    assert_lesson(hard, x, y, y)
    assert_lesson(soft, x, y, exact(x, z, 0))


@checks_readout(pictures.seeing_more, {}, {"rho": 0.23}, {"rho": 0.99, "used": 0.3}, {"rho": 0})
def test_seeing_more(rho, used):
    n = 200 * used
    return [norm.sf(1 / np.sqrt(2 - 2 * rho**2)), n, n / kappa(rho) if rho else "any number"]


def test_seeing_more_draws_each_students_two_cuts():
    x, y, z = (each[:, :90] for each in washers((20, 120), 0.55, rng=0))
    lesson, cuts = panels(pictures.seeing_more(120), rho=0.55, used=0.75)
    taught = assert_lesson(lesson, x, y, exact(x, z, 0.55))
    assert_at(lines(cuts, VIOLET)[0], np.c_[taught, np.zeros(20)])
    assert_at(lines(cuts, GOLD)[0], [(-np.divide(*w), 1) for w in map(solved, y, x)])


def test_two_parts():
    (axes,) = panels(pictures.two_parts())
    curve, dot = lines(axes, VIOLET)
    assert_on(curve[:70:9], np.vectorize(kappa), atol=1e-7)
    assert_at(dot, [PRIEBE, kappa(PRIEBE)])
    below = np.trapezoid(curve[:, 1], curve[:, 0])
    found = [size(areas(axes, color)[0]) for color in (VIOLET, GOLD)]
    assert found == pytest.approx([below, 1 - below], abs=1e-3)
    assert f"κ = {kappa(PRIEBE):.3f}" in words(axes)


def blend(trust, teacher, draw):
    x, y, z = (each[draw - 1] for each in washers((6, 100), PRIEBE, rng=1))
    w = solved(y, x, z)
    word = exact(x, z, PRIEBE) if teacher == "exact" else expit(w[0] + w[1] * x + w[2] * z)
    return x, y, y + trust * (word - y)


@checks_readout(
    pictures.same_cases, {}, {"trust": 0.83, "draw": 4}, {"trust": 0.37, "teacher": "exact"}
)
def test_same_cases(trust, teacher, draw):
    x, y, targets = blend(trust, teacher, draw)
    return [
        np.abs(targets - y).mean(),
        -np.divide(*solved(targets if teacher == "exact" else y, x)),
    ]


@pytest.mark.parametrize("teacher", ["fitted", "exact"])
def test_same_cases_draws_the_blend(teacher):
    (axes,) = panels(pictures.same_cases(), trust=0.7, teacher=teacher, draw=2)
    assert_lesson(axes, *(each[None] for each in blend(0.7, teacher, 2)))


def worths(n, extra, rho):
    """Each from its variance, as the sum of two parts."""
    k, r = kappa(rho), rho**2
    return [
        n,
        1 / (k / (n + extra) + (1 - k) / n),
        n / k,
        2 * (n * norm.pdf(0, 1, 2**0.5)) ** 2 / noise(0),
        1 / (r / (n + extra) + (1 - r) / n),
        n / (1 - r),
        n + extra * (0.5 - noise(0)) / 0.5,
    ]


@checks_readout(pictures.one_scale, {}, {"rho": 0.87, "extra": 777}, {"extra": 0})
def test_one_scale(rho, extra):
    found = worths(200, extra, rho)
    return [kappa(rho), *([extra, found[1] - 200, found[-1] - 200] if extra else ["nothing"])]


def test_one_scale_draws_and_names_every_worth():
    (axes,) = panels(pictures.one_scale(70), rho=0.45, extra=333)
    expected = worths(70, 333, 0.45)
    bars, ends = (
        np.vstack(each) for each in zip(lines(axes, VIOLET), lines(axes, TEAL), strict=True)
    )
    assert ends[:, 0] == pytest.approx(expected) and bars[1::2] == pytest.approx(ends)
    assert (bars[::2, 0] == 70).all()
    named = [text.split(": ")[1] for text in words(axes) if ": " in text]
    assert named == [f"{each:,.0f}" for each in expected]


@pytest.mark.parametrize("picture", [pictures.the_whole_book, welcome.book_map])
def test_every_thread_runs_through_its_values_to_the_mean(picture):
    (axes,) = panels(picture())
    x, y, z, new = hourglass_data()
    aligned = x - (-1) ** y
    cut = np.mean(aligned - z)
    for k, color in enumerate((BLUE, ORANGE)):
        stops = np.c_[x, aligned, aligned - z, np.full(40, cut)][y == k]
        threads, dots = (each[:, 0].reshape(len(stops), -1) for each in lines(axes, color))
        assert threads[:, ::14] == pytest.approx(stops) and dots == pytest.approx(stops[:, :3])
    threads = lines(axes, TEAL)[0][:, 0].reshape(12, -1)
    assert threads[:, 0] == pytest.approx(new) and threads[:, -1] == pytest.approx(new.mean())
    assert lines(axes, INK)[0][:, 0] == pytest.approx([new.mean(), cut])
    if picture is pictures.the_whole_book:
        text = " ".join(words(axes))
        assert all(f"{value:.2f}" in text for value in (cut, new.mean(), cut - new.mean()))


def test_the_chapter_prices_a_teacher_with_no_noise_at_infinity():
    table = run_with("16", rho=0, n=100, M=10, replicates=20)["table"]
    assert table.loc["exact teacher with Z"].tolist() == [np.inf, np.inf, 0]
