"""Words, smoothing and the columns that used to stop a fit, against scikit-learn and NumPy."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.datasets import load_digits
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.utils.estimator_checks import check_estimator

from lib import families as f
from lib.classifiers import AncillaryClassifier, BayesClassifier, MinimumRisk

RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=200)
CODES = RNG.binomial(2, 0.3 + 0.3 * Y)
X = pd.DataFrame({"colour": np.array(["blue", "green", "red"])[CODES], "u": RNG.normal(Y, 1 + Y)})
X["v"] = X["u"] + RNG.normal(size=200)


def test_smoothing_passes_scikit_learns_checks():
    check_estimator(BayesClassifier(smoothing=1), on_skip=None)


def test_words_beside_numbers_multiply_the_likelihoods():
    words = CategoricalNB(alpha=0).fit(CODES[:, None], Y)
    numbers = X[["u", "v"]]
    naive = GaussianNB(priors=[0.5, 0.5], var_smoothing=0).fit(numbers, Y)
    joint = [stats.multivariate_normal(g.mean(), g.cov(ddof=0)) for _, g in numbers.groupby(Y)]
    for family, logs in [
        (f.Normal, naive.predict_log_proba(numbers)),
        ({"u": f.Normal, "v": f.Normal}, naive.predict_log_proba(numbers)),
        (f.MultivariateNormal, np.transpose([d.logpdf(numbers) for d in joint])),
    ]:
        model = pickle.loads(pickle.dumps(BayesClassifier(family).fit(X, Y)))
        expected = special.softmax(logs + words.predict_log_proba(CODES[:, None]), axis=1)
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-10)
        np.testing.assert_array_equal(model.neuron_.decide(X), model.predict(X))
        weight = [1, -1] @ words.feature_log_prob_[0][:, 2]
        assert model.weights_.loc["colour=red", "0 vs 1"] == pytest.approx(weight)
    bare = BayesClassifier().fit(X.to_numpy(), Y)
    np.testing.assert_allclose(bare.predict_proba(X.to_numpy()), expected, atol=1e-10)
    assert model.n_parameters_ == 2 * (5 + 2)
    coded = BayesClassifier(f.Categorical).fit(3 * CODES[:, None] + 1, Y)
    found = coded.rule_.posterior(3 * CODES[:, None] + 1)
    np.testing.assert_allclose(found, words.predict_proba(CODES[:, None]))


@pytest.mark.parametrize("shared", [False, True])
def test_pseudo_cases_are_the_whole_table_added_to_each_class(shared):
    x = X[["u", "v"]].to_numpy()
    longer = np.vstack([x, x, x]), np.concatenate([Y, 0 * Y, 0 * Y + 1])
    for family in f.MultivariateNormal, f.Normal:
        smoothed = BayesClassifier(family, shared, [0.5, 0.5], smoothing=200).fit(x, Y)
        plain = BayesClassifier(family, shared, [0.5, 0.5]).fit(*longer)
        np.testing.assert_allclose(smoothed.predict_proba(x), plain.predict_proba(x))


def test_a_word_never_seen():
    rare = pd.DataFrame({"word": ["a", "a", "a", "a", "b"]}), [0, 0, 0, 1, 1]
    with pytest.raises(ValueError, match=r"Class 0 never has 'b' in column 'word'.*smoothing"):
        BayesClassifier().fit(*rare)
    model = BayesClassifier(smoothing=1).fit(*rare)
    found = model.predict_proba(pd.DataFrame({"word": ["b", "c"]}))[:, 0]
    assert found == pytest.approx([3 * 0.2 / 4 / (3 * 0.2 / 4 + 2 * 1.2 / 3), 0.6])
    with pytest.raises(ValueError, match=r"'pink'.*smoothing"):
        BayesClassifier().fit(X, Y).predict(X.assign(colour="pink"))


def test_smoothing_ignores_constant_and_redundant_columns():
    one = X.assign(male=CODES % 2)
    pair = one.assign(female=1 - one["male"], year=2007)
    model = BayesClassifier(smoothing=1).fit(pair, Y)
    expected = BayesClassifier(smoothing=1).fit(one, Y).predict_proba(one)
    np.testing.assert_allclose(model.predict_proba(pair), expected)
    assert model.ignored_columns_ == ["female", "year"]


def test_counts_with_any_total_and_any_spread():
    counts = RNG.negative_binomial(2, 0.2 + 0.2 * Y[:, None] * [1, 0, 0.5])
    expected = MultinomialNB(alpha=0).fit(counts, Y).predict_proba(counts)
    found = BayesClassifier(f.Multinomial).fit(counts, Y).predict_proba(counts)
    np.testing.assert_allclose(found, expected)
    y = np.arange(40_000) % 2
    model = BayesClassifier(f.NegativeBinomial)
    (fitted,) = (
        model.fit(RNG.negative_binomial(3, 0.2 + 0.2 * y)[:, None], y).rule_.classes[1].columns
    )
    assert (fitted.successes, fitted.p) == pytest.approx((3, 0.4), rel=0.05)


def test_with_smoothing_the_digits_fit():
    images, digits = load_digits(return_X_y=True)
    for family in f.MultivariateNormal, f.Normal, f.Poisson, f.Multinomial, f.Bernoulli:
        x = images > 7 if family is f.Bernoulli else images
        assert BayesClassifier(family, smoothing=1).fit(x, digits).score(x, digits) > 0.85


@pytest.mark.parametrize("model", [BayesClassifier(), AncillaryClassifier(0)])
def test_every_route_refuses_reordered_or_masked_data(model):
    x, y = X[["u", "v"]], pd.Series(Y)
    rule = model.fit(x, y).rule_
    neuron = getattr(model, "neuron_", None)
    routes = [rule.decide, rule.posterior, rule.log_ratio, rule.classes[1].logpdf]
    for route in routes + ([neuron.decide, neuron.activation, neuron.hidden] if neuron else []):
        with pytest.raises(ValueError, match="same order"):
            route(x[["v", "u"]])
    with pytest.raises(ValueError, match="different rows"):
        model.score(x, y[::-1])
    for method in model.score, model.fit, MinimumRisk(GaussianNB(), None).fit:
        with pytest.raises(ValueError, match="masked"):
            method(x, np.ma.masked_where(y.index == 3, Y))


def test_a_masked_z_is_refused():
    with pytest.raises(ValueError, match="masked"):
        AncillaryClassifier(0).fit(X[["u"]], Y, z=np.ma.masked_greater(X["v"].to_numpy(), 2))


def test_sizes_that_would_exhaust_memory():
    wide = np.zeros((100, 20_000))
    for model in BayesClassifier(), BayesClassifier(shared_covariance=True), AncillaryClassifier(0):
        with pytest.raises(ValueError, match=r"limit|too few"):
            model.fit(wide, Y[:100])
        with pytest.raises(ValueError, match="name the cases"):
            model.fit(wide.T[:, :2], np.arange(20_000))


@pytest.mark.parametrize("labels", [[0, 1], [1, 2], [False, True], np.int8([0, 1]), [0.0, 1.0]])
def test_predictions_have_the_labels_own_values_and_type(labels):
    y = np.repeat(labels, 2)
    predicted = BayesClassifier().fit([[0], [1], [8], [9]], y).predict([[0], [1], [8], [9]])
    np.testing.assert_array_equal(predicted, y, strict=True)
