"""The pictures of chapter 3, against SciPy and the chapter's tables."""

import numpy as np
import pytest
from artists import areas, assert_at, assert_on, lines, panels, size, words
from numpy import log
from readouts import checks_readout
from scipy import special, stats

from lib.bayes import BayesRule
from lib.families import Gamma
from lib.pictures import exponential_families as pictures
from lib.widgets.theme import BLUE, GOLD, INK, MUTED, ORANGE, ROSE, TEAL, VIOLET

X = np.arange(13)
BASES = {
    "bell": special.comb(12, X) / 2**12,
    "flat": np.ones(13) / 13,
    "two humps": (stats.binom.pmf(X, 12, 0.15) + stats.binom.pmf(X, 12, 0.85)) / 2,
}
# Each family's second member: SciPy's law, the range drawn, its parameters, θ and ψ.
ALBUM = {
    "Bernoulli": (stats.bernoulli(0.3), 0, 1, [0.3, log(3 / 7), -log(0.7)]),
    "binomial": (stats.binom(12, 0.3), 0, 12, [12, 0.3, log(3 / 7), -12 * log(0.7)]),
    "Poisson": (stats.poisson(2), 0, 15, [2, log(2), 2]),
    "Pascal": (stats.nbinom(3, 0.6), 0, 15, [3, 0.6, log(0.4), -3 * log(0.6)]),
    "normal": (
        stats.norm(-1.5, 0.75),
        -4,
        4,
        [-1.5, 0.75, -8 / 3, 8 / 9, 2 + log(0.75 * (2 * np.pi) ** 0.5)],
    ),
    "exponential": (stats.expon(), 0, 6, [1, 1, 0]),
    "gamma": (stats.gamma(2), 0, 12, [2, 1, 2, 1, 0]),
    "chi-square": (stats.chi2(4), 0, 20, [4, 2, 2 * log(2)]),
    "Rayleigh": (stats.rayleigh(), 0, 8, [1, 0.5, log(2)]),
    "Maxwell": (stats.maxwell(), 0, 8, [1, 0.5, 1.5 * log(2)]),
    "Pareto": (stats.pareto(3), 1, 4, [3, 1, 3, -log(3)]),
    "beta": (stats.beta(3, 5), 0, 1, [3, 5, 3, 5, -log(105)]),
}


def tilted(base, theta):
    weights = BASES[base] * np.exp(theta * X)
    return weights / weights.sum(), log(weights.sum())


@checks_readout(
    pictures.tilt_a_base, {}, {"theta": -0.33, "base": "flat"}, {"theta": 2.1, "base": "two humps"}
)
def test_tilt_a_base(theta, base):
    chances, psi = tilted(base, theta)
    return [psi, chances @ X, chances @ X**2 - (chances @ X) ** 2]


@pytest.mark.parametrize("base", BASES)
def test_the_tangent_to_psi_has_the_mean_as_its_slope(base):
    left, right = panels(pictures.tilt_a_base(), theta=-0.13, base=base)
    chances, psi = tilted(base, -0.13)
    assert [bar.get_height() for bar in left.patches] == pytest.approx(BASES[base])
    assert_at(lines(left, VIOLET)[0], np.c_[X, chances])
    assert lines(left, GOLD)[0][0, 0] == pytest.approx(chances @ X)
    assert_on(lines(right, VIOLET)[0], lambda thetas: [tilted(base, t)[1] for t in thetas])
    assert_on(lines(right, GOLD)[0], lambda t: psi + chances @ X * (t + 0.13))
    assert words(right) == [f"slope {chances @ X:.2f}"]


@checks_readout(
    pictures.family_album, {"member": 5}, *({"family": name, "member": 2} for name in ALBUM)
)
def test_family_album(family, member):
    return ALBUM[family][3] if member == 2 else [8, log(8), 8]


def test_the_album_draws_each_density_to_scale():
    picture = pictures.family_album()
    for family, (law, low, high, _) in ALBUM.items():
        place, height = lines(panels(picture, family=family, member=2)[0], VIOLET)[0].T
        x = np.round(low + (high - low) * place, 9)
        density = law.pmf(x) if hasattr(law, "pmf") else law.pdf(x)
        assert height / height.max() == pytest.approx(density / density.max()), family


def test_the_album_moves_between_its_members():
    picture = pictures.family_album().at(family="exponential", member=4.25)
    assert f"θ = {1 / 2.5:.2f} and ψ = {log(2.5):.2f}" in picture.readout
    points = lines(panels(picture)[0], VIOLET)[0]
    assert_on(points, lambda place: 0.8 * stats.expon.pdf(6 * place, 0, 2.5), rtol=1e-3)


def test_the_albums_members_share_one_scale_and_one_statistic():
    (axes,) = panels(pictures.family_album(), family="exponential", member=4)
    for points, scale in zip(lines(axes, MUTED)[-5:], [0.8, 1, 1.5, 2, 4], strict=True):
        assert_on(points, lambda place, s=scale: 0.8 * stats.expon.pdf(6 * place, 0, s), rtol=1e-3)
    assert_at(areas(axes, VIOLET)[0][:140], lines(axes, MUTED)[-2])
    assert "T(x) = -x" in words(axes)


@checks_readout(pictures.match_the_mean, *({"faults": faults} for faults in (0, 3, 8, 10)))
def test_match_the_mean(faults):
    if faults in (0, 10):
        return ["No estimate", "+∞" if faults else "−∞"]
    return [log(faults / (10 - faults)), faults / 10]


def test_the_likelihood_peaks_where_the_means_match():
    left, right = panels(pictures.match_the_mean(), faults=8)
    assert_on(lines(left, VIOLET)[0], lambda theta: 10 * special.expit(theta))
    assert_on(lines(left, GOLD)[0], lambda theta: 8)
    assert_at(lines(left, GOLD)[1][1:], [log(4), 8])
    assert_on(
        lines(right, VIOLET)[0], lambda t: log(special.expit(t) ** 8 * special.expit(-t) ** 2)
    )
    assert_at(lines(right, GOLD)[0][1:], [log(4), log(0.8**8 * 0.2**2)])


def test_only_the_outsiders_use_more_than_two_directions():
    left, right = panels(pictures.outsiders())
    used = [np.sum(lines(left, color)[0][:, 1] > 1e-12) for color in (ROSE, GOLD, VIOLET, TEAL)]
    assert used == [7, 7, 2, 2]
    table = stats.t.logpdf(np.geomspace(0.1, 100, 200), 2.0 ** np.arange(8)[:, None])
    squares = np.linalg.eigvalsh(np.cov(table - table.mean(axis=0)))[::-1]
    assert lines(left, ROSE)[0][:4, 1] == pytest.approx(np.sqrt(squares[:4] / squares[0]), rel=1e-5)
    for minimum, color in enumerate((VIOLET, GOLD, TEAL), 1):
        assert_on(lines(right, color)[0], stats.pareto(2, scale=minimum).pdf)


def test_two_kinds_of_call():
    rule = BayesRule([Gamma(8, 0.4), Gamma(2, 1.5)], [0.6, 0.4])
    (axes,) = panels(pictures.two_kinds_of_call(rule))
    routine, unusual = stats.gamma(8, scale=0.4), stats.gamma(2, scale=1.5)
    assert_on(lines(axes, BLUE)[0], lambda x: 0.6 * routine.pdf(x))
    assert_on(lines(axes, ORANGE)[0], lambda x: 0.4 * unusual.pdf(x))
    cuts = [line[0, 0] for line in lines(axes, INK)]
    assert 0.6 * routine.pdf(cuts) == pytest.approx(0.4 * unusual.pdf(cuts))
    error = (0.6 * (1 - np.diff(routine.cdf(cuts))) + 0.4 * np.diff(unusual.cdf(cuts))).item()
    assert size(areas(axes, MUTED)[0]) == pytest.approx(error, abs=1e-4)
    assert f"L* = {error:.3f}" in words(axes)
