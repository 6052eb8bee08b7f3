"""Chapter 7's pictures, against closed forms and sums worked out afresh from the weights."""

from functools import cache

import numpy as np
import pytest
from numbering import as_numbered
from readouts import assert_reads, checks_readout
from scipy import integrate, optimize, stats

from lib.experiments.normal import SIGMA2S, normal_history, normal_table
from lib.pictures import normal_experiment as pictures

Phi, phi = stats.norm.cdf, stats.norm.pdf
EVEN, UNEVEN = (0.5, 0.5), (0.7, 0.3)
PRIORS = {"usual share": EVEN, "one in five": (0.8, 0.2)}
OTHER = {"priors": UNEVEN, "beta": 1.1, "targets": (1, 2), "cases": 500, "rng": 3}


def bayes(sigma2, priors=EVEN):
    """The boundary and the Bayes error."""
    cut = np.sqrt(2 * np.log(sigma2 * priors[0] / priors[1]) / (1 - sigma2**-2.0))
    inside = priors[0] * (2 * Phi(-cut)) + priors[1] * (2 * Phi(cut / sigma2) - 1)
    return cut, min(inside, 1 - inside)


def parts(net, x):
    activation = np.multiply.outer(x, net.slope[0]) + net.offset[0]
    return net.level[0] + (net.mix[0] * (1 - np.tanh(net.beta * activation / 2)) / 2).sum(axis=-1)


def response(net, x):
    total = parts(net, x) @ net.weight[0] + net.bias[0]
    return 1.5 - total if net.targets else total


def zeros(net, limit):
    x = np.linspace(-limit, limit, 4001)
    cells = np.flatnonzero(np.diff(response(net, x) < 0))
    return [optimize.brentq(lambda x: response(net, x), x[k], x[k + 1]) for k in cells]


def risk(net, sigma2, priors=EVEN):
    limit = 9 * max(sigma2, 1)
    edges = np.array([-limit, *zeros(net, limit), limit])
    wide = response(net, (edges[:-1] + edges[1:]) / 2) < 0
    return priors[0] * np.diff(Phi(edges)) @ wide + priors[1] * np.diff(Phi(edges / sigma2)) @ ~wide


def trained(sigma2, epochs, **settings):
    return normal_history([sigma2], [epochs], **{"rng": 0, **settings}).networks[0]


def projection(net, k, degree, sigma2, priors=EVEN):
    """Subnetwork k's best polynomial on the grid of (-1, 1), and its curved share."""
    x = np.linspace(-1, 1, 201)
    weights = priors[0] * phi(x) + priors[1] * phi(x, scale=sigma2)
    powers = np.vander(x, degree + 1)
    fit = np.linalg.solve(powers.T * weights @ powers, powers.T * weights @ parts(net, x)[:, k])
    variances = np.diag(np.cov((powers * fit).T, aweights=weights))
    return fit, variances[0] / variances.sum()


def panel(picture, k=0):
    _ = picture.readout  # moves the artists to the picture's state
    return picture.scene.figures[k].axes[0]


def line(axes, label):
    (found,) = [each for each in axes.lines if each.get_label() == label]
    return found.get_xydata().T


def draws(axes, x, y, atol=1e-8):
    """Whether some line of the axes has exactly these points."""
    wanted = np.column_stack(np.broadcast_arrays(x, y))
    drawn = [each.get_xydata() for each in axes.lines if each.get_visible()]
    return any(xy.shape == wanted.shape and np.allclose(xy, wanted, 0, atol) for xy in drawn)


@cache
def own_table():
    return normal_table([1.2, 3, 12], 4, 150, **OTHER)


def learning_readout(epochs, sigma2, **settings):
    net, priors = trained(sigma2, epochs, **settings), settings.get("priors", EVEN)
    cut, least = bayes(sigma2, priors)
    return [*zeros(net, 5), cut, risk(net, sigma2, priors), least]


@checks_readout(
    pictures.watch_it_learn,
    {},
    {"sigma2": 3.3, "epochs": 77},
    {"sigma2": 1.5, "epochs": 50},
    {"sigma2": 0.4, "epochs": 0},
    {"worn": "one in five", "epochs": 400},
)
def test_watch_it_learn(worn, epochs, sigma2):
    return learning_readout(epochs, sigma2, priors=PRIORS[worn])


def test_watch_it_learn_follows_its_settings_and_draws_what_it_says():
    picture = pictures.watch_it_learn(**OTHER).at(sigma2=3.3, epochs=120)
    assert_reads(picture.readout, learning_readout(120, 3.3, **OTHER))
    net, (cut, least), x = trained(3.3, 120, **OTHER), bayes(3.3, UNEVEN), np.linspace(-5, 5, 161)
    left, right = panel(picture), panel(picture, 1)
    assert draws(left, x, response(net, x)) and draws(left, zeros(net, 5), 0)
    outline = left.patches[0].get_xy()
    np.testing.assert_allclose(outline[outline[:, 1] > 0, 0], [-cut, cut])
    assert [text.get_text() for text in left.texts] == ["wide", "narrow", "wide"]
    stops = [*(stop for stop in pictures.EPOCHS if stop < 120), 120]
    risks = [risk(trained(3.3, stop, **OTHER), 3.3, UNEVEN) for stop in stops]
    assert draws(right, stops, risks) and draws(right, [120], risks[-1])
    assert draws(right, [0, 1], least)


@checks_readout(
    pictures.two_spreads,
    {},
    {"sigma2": 3.3},
    {"sigma2": 0.25},
    {"sigma2": 1},
    {"worn": "one in five"},
)
def test_two_spreads(worn, sigma2):
    return ["no boundary", 0.5] if sigma2 == 1 else [*bayes(sigma2, PRIORS[worn])]


@pytest.mark.parametrize("usual", [EVEN, UNEVEN])
def test_rare_wear_renumbers_the_densities_and_lowers_the_floor(usual):
    picture = pictures.two_spreads(usual).at(worn="one in five", sigma2=3.3)
    left = panel(picture)
    (x, narrow), (_, wide) = (as_numbered(left, each.get_xydata()).T for each in left.lines[:2])
    np.testing.assert_allclose([narrow, wide], [0.8 * phi(x), 0.2 * phi(x, 0, 3.3)], atol=1e-9)
    spreads, errors = panel(picture, 1).lines[0].get_xydata()[1:].T
    np.testing.assert_allclose(errors, [bayes(sd, (0.8, 0.2))[1] for sd in spreads])


def test_two_spreads_with_unequal_priors():
    picture, (cut, least) = pictures.two_spreads(UNEVEN).at(sigma2=3.3), bayes(3.3, UNEVEN)
    assert_reads(picture.readout, [cut, least])
    left, right = panel(picture), panel(picture, 1)
    x, narrow = line(left, "narrow")
    np.testing.assert_allclose(
        [narrow, line(left, "wide")[1]], [0.7 * phi(x), 0.3 * phi(x, 0, 3.3)]
    )
    assert (
        draws(left, cut, [0, 0.88]) and draws(left, -cut, [0, 0.88]) and draws(right, [3.3], least)
    )
    across, height = left.patches[0].get_xy().T
    assert integrate.trapezoid(height, across) == pytest.approx(least, abs=1e-3)
    spreads, errors = right.lines[0].get_xydata()[1:].T
    np.testing.assert_allclose(errors, [bayes(sd, UNEVEN)[1] for sd in spreads])
    assert_reads(pictures.two_spreads((0.2, 0.8)).readout, ["no boundary", 0.2])


def test_the_diagram_shows_every_weight():
    net = trained(3, 20, hidden=2)
    texts = [text.get_text() for text in panel(pictures.trained_network(3, 20, hidden=2)).texts]
    shown = [float(text.replace("−", "-")) for text in texts if "." in text]
    arrays = [net.slope, net.mix, net.weight, net.offset, net.level, net.bias]
    np.testing.assert_allclose(shown, np.hstack([each.ravel() for each in arrays]), atol=0.0501)


def test_the_histogram_is_a_density():
    axes = panel(pictures.generator_check(np.array([1, 3]), np.array([-1, 0, 2.0])))
    np.testing.assert_allclose(axes.patches[0].get_data().values, [1 / 4, 3 / 8])
    x, density = axes.lines[0].get_xydata().T
    np.testing.assert_allclose(density, phi(x))


@pytest.mark.parametrize("gaps", [None, np.linspace(3e-4, 1e-3, 14), [1e-3, 2e-3, 3e-3]])
def test_all_restarts_shows_the_rows_of_any_table(gaps):
    table = own_table()
    axes = panel(pictures.all_restarts(table, gaps))
    rows = zip(table.networks, table.sigma2s, strict=True)
    excess = [
        [risk(row[k], sd, UNEVEN) - bayes(sd, UNEVEN)[1] for k in range(4)] for row, sd in rows
    ]
    x, y = axes.lines[0].get_xydata().T
    np.testing.assert_allclose(y, np.ravel(excess), atol=1e-8)
    np.testing.assert_allclose(x.reshape(3, 4).mean(axis=1), [1.2, 3, 12])
    bars = np.mean(axes.collections[0].get_segments(), axis=1)
    np.testing.assert_allclose(bars.T, [[1.2, 3, 12], np.median(excess, axis=1)], atol=1e-8)
    assert gaps is None or draws(axes, SIGMA2S if len(gaps) == 14 else [1.2, 3, 12], gaps)


FLOORS = np.array([bayes(sigma2)[1] for sigma2 in SIGMA2S])
NOISE = np.random.default_rng(0).normal(0.001, 0.001, (14, 20))


@checks_readout(
    pictures.best_of_several,
    {"count": 1},
    {"count": 4},
    {"count": 30},
    arguments=lambda: [FLOORS[:, None] + NOISE],
)
def test_best_of_several(count):
    return [min(count, 20), sum(any(gap < 0 for gap in row[:count]) for row in NOISE), 14]


def test_best_of_several_measures_each_table_from_its_own_floor():
    floors = np.array([[bayes(sigma2, UNEVEN)[1]] for sigma2 in (1.2, 3, 12)])
    picture = pictures.best_of_several(floors + NOISE[:3], FLOORS - 0.001, own_table()).at(count=2)
    axes = panel(picture)
    assert draws(axes, [1.2, 3, 12], np.minimum(*NOISE[:3, :2].T))
    assert draws(axes, np.repeat([1.2, 3, 12], 2), NOISE[:3, :2].ravel())
    np.testing.assert_allclose(line(axes, "the paper's best")[1], -0.001)


@checks_readout(pictures.two_teachers, {}, {"sigma2": 3.3, "epochs": 77})
def test_two_teachers(epochs, sigma2):
    nets = [trained(sigma2, epochs, teacher=teacher) for teacher in ("bayes", "true")]
    return [risk(net, sigma2) - bayes(sigma2)[1] for net in nets]


@pytest.mark.parametrize("targets", [None, (1, 2)])
def test_two_teachers_draws_each_output_and_its_aim(targets):
    settings = OTHER | {"targets": targets}
    picture = pictures.two_teachers(**settings).at(sigma2=3.3, epochs=77)
    for k, teacher in enumerate(["bayes", "true"]):
        x, output = line(panel(picture, k), "network")
        rho = response(trained(3.3, 77, teacher=teacher, **settings), x)
        np.testing.assert_allclose(output, 0.5 - rho if targets else 1 / (1 + np.exp(1.1 * rho)))
    cut = bayes(3.3, UNEVEN)[0]
    assert draws(panel(picture), [-5, -cut, -cut, cut, cut, 5], [1, 1, 0, 0, 1, 1])
    assert draws(panel(picture, 1), x, 1 / (1 + 0.7 * phi(x) / (0.3 * phi(x, 0, 3.3))))


@checks_readout(
    pictures.every_restart,
    {"sigma2": 3, "restart": 1},
    {"sigma2": 12, "restart": 4},
    {"sigma2": 3.3, "restart": 2},
    {"sigma2": 1.2, "restart": 9},
    arguments=lambda: [own_table()],
)
def test_every_restart(restart, sigma2):
    rows = dict(zip([1.2, 3, 12], own_table().networks, strict=True))
    rows[3.3] = normal_table([3.3], 4, 150, **OTHER | {"rng": 0}).networks[0]
    net = rows[sigma2][min(restart, 4) - 1]
    shares = [projection(net, k, 2, sigma2, UNEVEN)[1] for k in (0, 1)]
    return [4] * (restart > 4) + [*shares, risk(net, sigma2, UNEVEN) - bayes(sigma2, UNEVEN)[1]]


def test_four_networks_shows_the_rows_of_any_table_and_their_projections():
    picture, x = pictures.four_networks(own_table()), np.linspace(-3, 3, 73)
    assert len({panel(picture, k).get_title("left") for k in range(4)}) == 4
    for k, (row, sigma2) in enumerate([(0, 1.2), (1, 3), (1, 3), (2, 12)]):
        axes = panel(picture, k)
        name, restart, *remark = axes.get_title("left").split(", ")
        net = own_table().networks[row][int(restart.split()[1]) - 1]
        shares = [projection(net, j, 2, sigma2, UNEVEN)[1] for j in (0, 1)]
        assert name == f"σ₂ = {sigma2}" and (min(shares) < 0.5 < max(shares)) != bool(remark)
        assert draws(axes, x, response(net, x) / 4)
        for j, fitted in enumerate(axes.lines[3:5]):
            assert draws(axes, x, parts(net, x)[:, j])
            fit, _ = projection(net, j, 2 if shares[j] == max(shares) else 1, sigma2, UNEVEN)
            np.testing.assert_allclose(fitted.get_ydata(), np.polyval(fit, x))


def test_each_strip_has_its_own_shares():
    shares = np.random.default_rng(0).random((4, 5, 2))
    axes = panel(pictures.straight_or_curved(*shares))
    words = ["untrained", "normal", "Laplace", "linear"]
    for strip, text, word, values in zip(axes.lines, axes.texts, words, shares, strict=False):
        assert word in text.get_text() and np.array_equal(strip.get_xdata(), values.ravel())
