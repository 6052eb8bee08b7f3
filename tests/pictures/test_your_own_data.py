"""Chapter 13's pictures against SciPy and scikit-learn."""

import artists
import numpy as np
import pytest
from readouts import checks_readout
from scipy import stats
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import train_test_split

from lib.classifiers import BayesClassifier
from lib.pictures import your_own_data as pictures
from lib.widgets.theme import CLASS_COLORS, TEAL

X, Y = load_iris(return_X_y=True, as_frame=True)


def lines(picture, panel):
    assert picture.readout is not None
    return [line.get_xydata() for line in picture.scene.figures[panel].axes[0].lines]


def drawn(picture, panel, x, y):
    points = np.column_stack([x, y])
    return any(p.shape == points.shape and np.allclose(p, points) for p in lines(picture, panel))


def scores(x, family):
    law = {"normal": stats.norm(x.mean(), x.std(ddof=0)), "exponential": stats.expon(0, x.mean())}
    return stats.norm.ppf(law[family].cdf(np.sort(x)))


@checks_readout(pictures.family_check, {"column": 2}, {"column": 4, "family": "exponential"})
def test_family_check(column, family):
    z = np.concatenate([scores(x, family) for _, x in X.iloc[:, column - 1].groupby(Y)])
    return [np.mean(np.abs(z) > 1.96), 1.96, 0.05]


@pytest.mark.parametrize("family", ["normal", "gamma", "exponential"])
def test_each_histogram_has_the_area_of_its_fitted_density(family):
    column, (axes, _) = (
        X.iloc[:, 1],
        artists.panels(pictures.family_check(), column=2, family=family),
    )
    low, span = column.min(), np.ptp(column)
    for (_, x), color in zip(column.groupby(Y), CLASS_COLORS, strict=True):
        kind = {"normal": stats.norm, "gamma": stats.gamma, "exponential": stats.expon}[family]
        law = kind(*(kind.fit(x) if family == "normal" else kind.fit(x, floc=0)))
        (bars,), (curve,) = artists.areas(axes, color), artists.lines(axes, color)
        unit = span * artists.size(bars)  # the drawn height of a density of 1
        np.testing.assert_allclose(curve[:, 1], unit * law.pdf(low + span * curve[:, 0]), rtol=1e-5)
        counts = np.histogram(x, low + span * np.linspace(0, 1, 21))[0]
        np.testing.assert_allclose(bars[:40:2, 1], unit * counts / len(x) / (span / 20))


def test_the_quantile_plot_of_counts_takes_half_of_each_jump():
    counts = (10 * X).round()
    x = np.sort(counts.iloc[:50, 0])
    middle = (stats.poisson.cdf(x, x.mean()) + stats.poisson.cdf(x - 1, x.mean())) / 2
    picture = pictures.family_check(counts, Y).at(family="Poisson")
    assert drawn(picture, 1, *stats.norm.ppf([(np.arange(50) + 0.5) / 50, middle]))


def errors_of_lda(size, columns):
    """The true, plug-in and training errors, with a column for each training set."""
    tables = np.random.default_rng(0).standard_normal((400, 2, (size + 1) // 2, columns))
    tables[..., 0] += [[1], [-1]]
    y, rows = np.arange(size) < (size + 1) // 2, []
    for x in tables.reshape(400, -1, columns)[:, :size]:
        means = np.array([x[y].mean(axis=0), x[~y].mean(axis=0)])
        cov = np.cov((x - means[1 - y]).T, ddof=0)
        w = np.linalg.solve(cov, means[0] - means[1])
        cut, sd = w @ means.mean(axis=0), np.linalg.norm(w)
        true = (stats.norm.cdf(cut, w[0], sd) + stats.norm.sf(cut, -w[0], sd)) / 2
        rows.append([true, stats.norm.sf(np.sqrt(w @ cov @ w) / 2), np.mean((x @ w > cut) != y)])
    return np.transpose(rows)


@checks_readout(pictures.flattering_errors, {"size": 20, "columns": 3}, {"size": 33, "columns": 7})
def test_flattering_errors(size, columns):
    true, plug_in, training = errors_of_lda(size, columns).mean(axis=1)
    return [true, plug_in, training, pytest.approx(true, abs=0.007)]


def test_the_dots_are_single_training_sets_and_the_curves_their_means():
    picture, sizes = pictures.flattering_errors().at(size=25, columns=3), [20, 40, 80, 160, 320]
    means = np.transpose([errors_of_lda(size, 3).mean(axis=1) for size in sizes])
    for place, errors, curve in zip([3, 0, 1], errors_of_lda(25, 3), means, strict=True):
        assert drawn(picture, 0, place + np.linspace(-0.27, 0.27, 40), errors[:40])
        assert drawn(picture, 1, sizes, curve)
    (tested,) = artists.lines(artists.panels(picture)[1], TEAL)
    np.testing.assert_allclose(tested[:, 1], means[0], atol=0.007)
    assert all(drawn(picture, panel, [0, 1], [stats.norm.cdf(-1)] * 2) for panel in (0, 1))


def tumours():
    x, y = load_breast_cancer(return_X_y=True)
    x, ill = x[:, [0, 1, 4]], y == 0
    old, new, was, ill = train_test_split(x, ill, test_size=1 / 3, stratify=ill, random_state=0)
    laws = [
        stats.multivariate_normal(g.mean(0), np.cov(g.T, ddof=0)) for g in (old[~was], old[was])
    ]
    return laws[1].logpdf(new) - laws[0].logpdf(new), ill


@checks_readout(pictures.tumour_threshold, {"share": 0.02}, {"share": 0.033, "miss": 41.5})
def test_tumour_threshold(share, miss):
    evidence, ill = tumours()
    alarm = miss * share * np.exp(evidence) > 1 - share
    misses, false = np.sum(ill & ~alarm), np.sum(alarm & ~ill)
    risk = miss * share * misses / 71 + (1 - share) * false / 119
    return [np.log((1 - share) / share / miss), misses, 71, false, 119, risk]


def test_the_default_tumours_are_the_chapters():
    picture = pictures.tumour_threshold().at(share=0.02)
    assert "Misses: 30 of 71. False alarms: 0 of 119." in picture.readout


@pytest.mark.parametrize(("share", "miss"), [(0.02, 1), (0.1, 4), (0.3, 20)])
def test_the_risk_is_drawn_against_whichever_fixed_answer_is_cheaper(share, miss):
    picture = pictures.tumour_threshold().at(share=share, miss=miss)
    (evidence, ill), grid = tumours(), np.linspace(-7, 7, 141)

    def risk(t):
        alarms, misses = np.mean(evidence[~ill] > t), np.mean(evidence[ill] <= t)
        return (1 - share) * alarms + share * miss * misses

    blind, cut = min(risk(-np.inf), risk(np.inf)), np.log((1 - share) / (share * miss))
    assert drawn(picture, 1, grid, [risk(t) / blind for t in grid])
    assert drawn(picture, 1, [cut], [risk(cut) / blind]) and drawn(picture, 0, [cut] * 2, [0, 1])
    for points, chosen in zip(
        lines(picture, 0),
        [~ill, ill, ~ill & (evidence > cut), ill & (evidence <= cut)],
        strict=False,
    ):
        np.testing.assert_allclose(points[:, 0], evidence[chosen].clip(-10, 10))


def test_the_coverage_curves():
    picture, true, k = pictures.interval_coverage(30), np.linspace(2e-4, 0.1, 500), np.arange(31)
    chances = stats.binom.pmf(k[:, None], 30, true)
    exact = np.array([stats.binomtest(count, 30).proportion_ci() for count in k])
    usual = k[:, None] / 30 + np.outer(np.sqrt(k * (30 - k) / 30**3), [-1.96, 1.96])
    for ends in exact, usual:
        inside = (ends[:, :1] <= true) & (true <= ends[:, 1:])
        assert drawn(picture, 0, true, np.sum(chances * inside, axis=0))


def test_the_hardest_duel_draws_ldas_boundary_and_weights():
    x, y = X[:135], Y[:135]
    picture = pictures.hardest_duel(BayesClassifier(shared_covariance=True).fit(x, y), x, y)
    full = LinearDiscriminantAnalysis(solver="lsqr").fit(x.to_numpy(), y)
    weights = (full.coef_[1] - full.coef_[2]) * np.sqrt(np.diag(full.covariance_))
    leading = np.argsort(-np.abs(weights))[:2]
    two = LinearDiscriminantAnalysis(solver="lsqr").fit(x.to_numpy()[:, leading], y)
    np.testing.assert_allclose(
        two.decision_function(lines(picture, 1)[-1]) @ [0, 1, -1], 0, atol=1e-8
    )
    texts = {text.get_text().replace("−", "-") for text in picture.scene.figures[0].axes[0].texts}
    assert {f"{weight:.2f}" for weight in weights} <= texts


def test_the_first_look_draws_each_class():
    assert drawn(pictures.first_columns(X.iloc[:, [0, 2]], Y), 0, *X.to_numpy()[50:100, [0, 2]].T)
