"""Pseudo-cases, pooled covariances, and refusals that know their place."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lib import families as f
from lib.bayes import BayesRule
from lib.checks import DataError, reworded
from lib.families.normal import linear_discriminant, pooled_moments
from lib.perceptron import realize


def test_smoothing_a_bernoulli_fit_is_the_posterior_mean_under_a_beta_prior():
    fitted = f.Bernoulli.fit([0] * 5, smoothing=4, towards=f.Bernoulli(0.25))
    assert fitted.p == pytest.approx(stats.beta(1, 3 + 5).mean())


@pytest.mark.parametrize(
    ("family", "offset", "unit"),
    [(f.Normal, 1e9, 1), (f.Gamma, 1e9, 1), (f.Beta, 0.5, 2.0**-30), (f.Normal, 0, 1e-9)],
)
def test_smoothing_a_constant_class_far_from_zero(family, offset, unit):
    pooled = family.fit(offset + unit * np.array([0, 2, 4]))
    mean, sd = family.fit([offset] * 3, smoothing=3, towards=pooled).bulk()
    together = [0, 0, 0, 0, 2, 4]
    assert_allclose([(mean - offset) / unit, sd / unit], [1, np.std(together)], rtol=1e-5)


def test_smoothing_keeps_fixed_parameters_and_shares_known_ones():
    assert f.Normal.fit([0], sd=3, smoothing=1, towards=f.Normal(2, 1)) == f.Normal(1, 3)
    assert f.Pareto.fit([5, 6], smoothing=1, towards=f.Pareto(2, 1)).minimum == 1
    unseen = f.Categorical.fit([0, 0], smoothing=2, towards=f.Categorical([0.5, 0.25, 0.25]))
    assert_allclose(unseen.probabilities, [0.75, 0.125, 0.125])


COIN, TWO_COLUMNS = f.Bernoulli(0.5), f.Independent([f.Normal(0, 1)] * 2)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: f.Poisson.fit([1], smoothing=1), "towards is None"),
        (lambda: f.Poisson.fit([1], smoothing=1, towards=COIN), "needs a Poisson"),
        (lambda: f.Bernoulli.fit([1], smoothing=-1, towards=COIN), "smoothing is -1"),
        (lambda: f.Binomial.fit([1], trials=3, smoothing=1, towards=f.Binomial(4, 0.5)), "differs"),
        (lambda: f.Independent.fit([[1]], smoothing=1, towards=TWO_COLUMNS), "shape"),
        (
            lambda: f.Independent.fit(
                [[1, 2]], families=lambda x: f.Normal(0, 1), smoothing=1, towards=TWO_COLUMNS
            ),
            "column 0.*smoothing and towards",
        ),
        (lambda: f.Categorical.fit([0, 2]), "category 1 never occurs"),
        (lambda: f.Categorical.fit([0, 1, 2], categories=2), r"x\[2\] is 2"),
        (lambda: f.Categorical.fit([0, 1e12]), "≤ 1,000,000"),
        (lambda: f.Categorical([0.5, 0.6]), "sum to 1.1, not 1"),
        (lambda: BayesRule([f.Categorical([0.5, 0.5])] * 2).decide([0, 2]), r"x\[1\] is 2"),
        (lambda: f.MultivariateNormal.fit(np.zeros((3, 20_000))), "20,000 columns.*limit"),
        (
            lambda: f.MultivariateNormal(np.zeros(300), np.eye(300)).statistic(
                np.zeros((5000, 300))
            ),
            "limit",
        ),
        (lambda: f.Categorical(np.full(10**4, 1e-4)).statistic(np.zeros(10**5)), "limit"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("column", range(1, 5))
def test_a_singular_covariance_names_its_first_redundant_column(column):
    x = np.random.default_rng(column).normal(size=(30, 6))
    x[:, column], x[:, 5] = x[:, :column].sum(axis=1), x[:, 0]
    with pytest.raises(DataError) as caught:
        f.MultivariateNormal.fit(x * [1, 1e-9, 1e9, 1, 5, 1])
    assert caught.value.column == column


@pytest.mark.parametrize(
    "fit",
    [
        partial(f.Independent.fit, families=f.Poisson),
        partial(f.IID.fit, family=f.Poisson),
        f.Multinomial.fit,
    ],
)
def test_a_refusal_can_be_restated_in_the_users_names(fit):
    with pytest.raises(DataError, match=r"x\[2, 1\] is -1") as caught:
        fit([[1, 2], [2, 1], [4, -1]])
    error = reworded(pickle.loads(pickle.dumps(caught.value)), before="Class '{place}': ")
    restated = str(error.named(["a", "b", "c"], ["row 0", "{column}"]))
    assert restated.startswith("Class '{place}': Cannot fit")
    assert "row c, column '{column}' is -1" in restated


def test_linear_discriminants_of_a_stack_match_scikit_learn():
    x = np.random.default_rng(0).normal(size=(4, 30, 3))
    labels = np.arange(30) < 12
    weights, bias = linear_discriminant(x[:, :12], x[:, 12:])
    for table, w, w0 in zip(x, weights, bias, strict=True):
        peer = LinearDiscriminantAnalysis(solver="lsqr").fit(table, labels)
        assert_allclose([*w, w0 + np.log(12 / 18)], [*peer.coef_[0], *peer.intercept_])
        _, variances = pooled_moments([table[:12], table[12:]], diagonal=True)
        assert_allclose(variances, np.diag(peer.covariance_))


def test_independent_parts_may_be_vectors():
    cov, chances = [[2, 1], [1, 2]], {0: [0.2, 0.8], 1: [0.6, 0.4]}
    classes = [
        f.Independent([f.Categorical(p), f.MultivariateNormal([k, 0], cov), f.Poisson(k + 1)])
        for k, p in chances.items()
    ]
    x = classes[0].sample(20, rng=0)
    first, second = (
        np.log(p)[x[:, 0].astype(int)]
        + stats.multivariate_normal([k, 0], cov).logpdf(x[:, 1:3])
        + stats.poisson(k + 1).logpmf(x[:, 3])
        for k, p in chances.items()
    )
    neuron = realize(BayesRule(classes))
    assert_allclose(classes[0].logpdf(x), first)
    assert_allclose(neuron.rule.log_ratio(x), first - second)
    assert_allclose(neuron.hidden(x) @ neuron.weights, first - second)
    assert classes[0].statistic_names(list("abcd")) == ["a=1", "b", "c", "−b²", "−b·c", "−c²", "d"]
    x[7, 2] = np.nan
    with pytest.raises(DataError, match=r"x\[7, 2\]"):
        classes[0].logpdf(x)


def test_a_reader_sees_data_frames_only():
    reader = TWO_COLUMNS.reading(lambda frame: frame[["a", "b"]])
    assert_array_equal(reader.check(pd.DataFrame({"b": [2], "a": [1]})), [[1, 2]])
    assert_array_equal(reader.check([[2, 1]]), [[2, 1]])


@pytest.mark.parametrize("build", [f.Exponential, f.Rayleigh, partial(f.Normal, 0)])
def test_a_very_narrow_class_does_not_blur_the_others(build):
    x = np.array([0.3, 1.7, 40])
    three = BayesRule([build(1e-14), build(1), build(2)]).log_posterior(x)
    assert_allclose(three[:, 1] - three[:, 2], build(1).logpdf(x) - build(2).logpdf(x))


@pytest.mark.parametrize("volatility", [0.2, 3])
def test_the_default_volatility_is_refused_where_the_prices_rule_it_out(volatility):
    fit = partial(f.GeometricBrownianMotion.fit, horizon=2)
    prices = f.GeometricBrownianMotion(0.1, 2, volatility).sample(50, rng=0)
    with pytest.raises(ValueError, match="pass volatility"):
        fit(prices)
    assert fit(prices, volatility=1).volatility == 1
    assert fit(f.GeometricBrownianMotion(0.1, 2).sample(50, rng=0)).volatility == 1
    assert fit([1.0]).drift == 0.5
