"""Decisions, posteriors and regions."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from lib import families as f
from lib.bayes import BayesRule, Region
from lib.families import Normal
from lib.perceptron import ArgmaxLayer, realize

# Four ways to say "a normal observation", each with its own arithmetic.
FORMS = {
    "line": Normal,
    "vector": lambda mean, sd: f.MultivariateNormal([mean], [[sd**2]]),
    "columns": lambda mean, sd: f.Independent([Normal(mean, sd)]),
    "sample": lambda mean, sd: f.IID(Normal(mean, sd), 1),
}


@pytest.fixture(params=FORMS)
def normal(request):
    return FORMS[request.param]


def observed(rule, x):
    return np.reshape(x, (-1, *rule.classes[0].event_shape))


def assert_every_route_decides(rule, x, expected):
    for route in (rule, realize(rule), ArgmaxLayer(rule)):
        assert_array_equal(route.decide(observed(rule, x)), expected)


def test_large_offset(normal):
    rule = BayesRule([normal(1e9, 1), normal(1e9 + 2, 1)])
    assert_every_route_decides(rule, 1e9 + np.array([0.999999, 1, 1.000001]), [0, 0, 1])
    assert rule.risk().value == pytest.approx(stats.norm.cdf(-1), rel=1e-10)


@pytest.mark.parametrize("sds", [(1, 1, 1), (1, 1, 2), (1e-9, 1, 1), (1e9, 1, 1)])
def test_close_classes_far_from_another(normal, sds):
    means = np.array([0, 1e9, 1e9 + 2])
    rule = BayesRule([normal(*pair) for pair in zip(means, sds, strict=True)])
    x = 1e9 + np.array([-1, 0.5, 1.5])
    expected = special.softmax(stats.norm.logpdf(x[:, None], means, sds), axis=1)
    assert_allclose(rule.posterior(observed(rule, x)), expected, rtol=1e-9)
    assert_every_route_decides(rule, x, expected.argmax(axis=1))


def test_large_counts():
    rule = BayesRule([f.Poisson(1e12), f.Poisson(1e12 + 2e6)])
    assert_every_route_decides(rule, [1e12 + 999_999, 1e12 + 1_000_000], [0, 1])
    assert rule.regions()[0].high == 1e12 + 999_999


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_units_do_not_matter(normal, unit):
    fits = [Normal.fit(unit * np.array(values)) for values in ([0, 1, 2], [4, 5, 6])]
    rule = BayesRule([normal(d.mean, d.sd) for d in fits])
    assert rule.posterior(observed(rule, 2.5 * unit))[0, 0] == pytest.approx(special.expit(3))


def test_far_tails(normal):
    rule = BayesRule([normal(0, 1), normal(1, 1)])
    x = observed(rule, [40, 1e4, 1e200])
    assert_allclose(rule.posterior(x), [[7.004e-18, 1], [0, 1], [0, 1]], rtol=1e-4)
    assert_allclose(rule.log_posterior(x)[:, 0], [-39.5, -9999.5, -1e200])
    assert rule.log_posterior(x)[0, 1] == pytest.approx(-7.004e-18, rel=1e-4, abs=0)


def test_overflow_gives_the_limit_or_a_refusal():
    assert_array_equal(BayesRule([Normal(0, 1), Normal(0, 2)]).posterior(1e200), [0, 1])
    with pytest.raises(ValueError, match=r"x\[1\].*too far out"):
        BayesRule([FORMS["vector"](0, 1), FORMS["vector"](0, 2)]).posterior([[0], [1e200]])


def test_many_classes(normal):
    rule = BayesRule([normal(mean, 1) for mean in range(3)])
    assert_allclose(rule.posterior(observed(rule, 0)), [[0.57410, 0.34821, 0.07770]], atol=5e-6)


def test_ties_go_to_the_first_class(normal):
    for classes, x in [
        ([normal(-1, 1), normal(1, 1)], 0),
        ([normal(1, 1), normal(-1, 1)], 0),
        ([normal(0, 0.3), normal(1, 0.3), normal(7, 0.3)], 0.5),
        ([normal(3, 2)] * 3, 1.7),
        ([f.Binomial(10, 0.3), f.Binomial(10, 0.7)], 5),
        ([f.Binomial(10, 0.7), f.Binomial(10, 0.3)], 5),
    ]:
        assert_every_route_decides(BayesRule(classes), x, [0])


def test_boundaries_are_exact():
    assert BayesRule([Normal(-1, 1), Normal(1, 1)]).boundaries() == [0]
    assert BayesRule([Normal(1e9 + 2, 1), Normal(1e9, 1)]).boundaries() == [1e9 + 1]
    assert_allclose(
        BayesRule([Normal(0, 1), Normal(0, 2)]).boundaries(), [-1.359556, 1.359556], 1e-6
    )
    motions = [f.GeometricBrownianMotion(drift, 3) for drift in (0.5, -0.5)]
    assert_allclose(BayesRule(motions).boundaries(), [np.exp(-1.5)], rtol=1e-14)
    distant = BayesRule([Normal(0, 1), Normal(1e-3, 1)], [0.9, 0.1])
    assert_allclose(distant.boundaries(), [1e3 * np.log(9) + 5e-4])


def test_no_boundary():
    for rule, action, risk in [
        (BayesRule([Normal(0, 1), Normal(0, 1)]), 0, 0.5),
        (BayesRule([Normal(0, 1), Normal(0, 1)], [0.3, 0.7]), 1, 0.3),
        (BayesRule([Normal(0, 1), Normal(0, 2)], [0.01, 0.99]), 1, 0.01),
        (BayesRule([Normal(0, 1), Normal(1, 1)], [0, 1]), 1, 0),
    ]:
        assert rule.regions() == [Region(-np.inf, np.inf, action)]
        assert rule.risk().value == pytest.approx(risk)
        assert_every_route_decides(rule, [-50, 0, 50], [action] * 3)
    assert len(BayesRule([f.Exponential(2), f.ChiSquare(2)]).regions()) == 1


@pytest.mark.parametrize("width", [1e-1, 1e-3, 1e-5])
def test_a_region_far_narrower_than_the_grid_is_found(width):
    # The log ratio of N(0.4, 1) to N(0, 2²) is log 2 + 2/75 − (3/8)(x − 8/15)².
    prior = special.expit(3 / 8 * width**2 - np.log(2) - 2 / 75)
    rule = BayesRule([Normal(0.4, 1), Normal(0, 2)], [prior, 1 - prior])
    assert_allclose(rule.boundaries() - 8 / 15, [-width, width], rtol=1e-4)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10**6))
def test_regions_agree_with_brute_force_for_any_losses(seed):
    rng = np.random.default_rng(seed)
    means, sds, priors = rng.normal(0, 2, 4), rng.lognormal(0, 1, 4), rng.dirichlet([2] * 4)
    losses = rng.uniform(0.3, 1, (4, 5)) * (1 - np.eye(4, 5))
    rule = BayesRule([Normal(*pair) for pair in zip(means, sds, strict=True)], priors, losses)
    x = np.linspace(-8, 8, 4001)
    costs = special.softmax(stats.norm.logpdf(x[:, None], means, sds) + np.log(priors), 1) @ losses
    actions = np.array([region.action for region in rule.regions()])
    assert_allclose(rule.expected_losses(x), costs, atol=1e-9)
    assert_array_equal(rule.decide(x), costs.argmin(axis=1))
    assert_array_equal(actions[np.searchsorted(rule.boundaries(), x)], costs.argmin(axis=1))


def test_classes_with_different_supports():
    rule = BayesRule([f.Pareto(1, 1), f.Pareto(1, 4)])
    assert_allclose(rule.posterior([2, 5]), [[1, 0], [0.2, 0.8]])
    assert rule.regions() == [
        Region(1, np.nextafter(4, 0), 0),
        Region(np.nextafter(4, 0), np.inf, 1),
    ]
    assert rule.risk().value == pytest.approx(1 / 8)
    assert_allclose(rule.weighted_densities(2), [1 / 8, 0])
    with pytest.raises(ValueError, match=r"x\[1\] is 0.5.*outside the support of every class"):
        rule.decide([2, 0.5])


def test_weighted_densities():
    rule = BayesRule([Normal(0, 1), Normal(1, 2)], [0.2, 0.8], [[0, 3], [1, 0]])
    assert_allclose(rule.weighted_densities(1), [0.6, 0.8] * stats.norm.pdf(1, [0, 1], [1, 2]))


def test_priors_that_sum_to_one_up_to_rounding_are_accepted():
    assert_allclose(BayesRule([Normal(0, 1)] * 3, [0.7, 0.2, 0.1]).posterior(0), [0.7, 0.2, 0.1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"priors": [0.5, 0.6]}, "sum to 1.1"),
        ({"priors": [1.2, -0.2]}, r"priors\[1\] is -0.2"),
        ({"priors": [0.5, 0.3, 0.2]}, "one for each class"),
        ({"losses": [[0, 1]]}, "2 rows"),
        ({"losses": [[0, np.nan], [1, 0]]}, r"losses\[0, 1\] is nan"),
        ({"classes": [Normal(0, 1)]}, "two or more"),
        ({"classes": [Normal(0, 1), stats.norm()]}, "Class 1"),
        ({"classes": [Normal(0, 1), f.Poisson(1)]}, "mix counts"),
        ({"classes": [Normal(0, 1), f.IID(Normal(0, 1), 2)]}, "shape"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        BayesRule(**{"classes": [Normal(0, 1), Normal(1, 1)]} | arguments)


@pytest.mark.parametrize("laws", [[(0, 1), (0, 2), (0, 3)], [(0, 1), (1, 1)]], ids=["QDA", "LDA"])
def test_a_large_table_needs_little_memory_and_a_fault_in_it_is_placed(laws):
    rule = BayesRule([f.MultivariateNormal(np.full(10, m), v * np.eye(10)) for m, v in laws])
    x = rule.classes[0].sample(100_000, rng=0)
    tracemalloc.start()
    posterior = rule.posterior(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes
    assert_allclose(posterior[-3:], rule.posterior(x[-3:]))
    x[98_765, 4] = np.nan
    with pytest.raises(ValueError, match=r"x\[98765, 4\]"):
        rule.decide(x)


def test_import_stays_light():
    heavy = "{'scipy.stats', 'scipy.optimize', 'matplotlib', 'pandas', 'sklearn', 'numba'}"
    script = f"import sys, lib.perceptron; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("excess", [1e-8, 1e-10, 1e-11, 1e-12])
@pytest.mark.parametrize("order", [1, -1])
def test_spreads_that_barely_differ_cross_one_sd_out(excess, order):
    rule = BayesRule([Normal(0, 1), Normal(0, 1 + excess)][::order])
    assert_allclose(rule.boundaries(), [-1, 1], rtol=1e-3)
    assert_every_route_decides(rule, [-1.1, 0.9, 1.1], [1, 0, 1] if order == 1 else [0, 1, 0])


def test_unlikely_classes_decide_between_actions_that_the_likely_one_finds_equal():
    losses = [[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0]]
    losses[0][3], losses[1][2] = 2, 100  # action 3 is worse on class 0, and 2 on class 1
    rule = BayesRule([Normal(0, 1), Normal(1, 1), Normal(2, 1)], None, losses)
    assert_array_equal(rule.decide([50, 5000]), [3, 3])


def test_masked_values_are_refused_by_every_route():
    rule, x = BayesRule([Normal(0, 1), Normal(1, 1)]), np.ma.array([0, -999], mask=[0, 1])
    for route in (rule.decide, rule.posterior, realize(rule).decide, ArgmaxLayer(rule).decide):
        with pytest.raises(ValueError, match=r"x\[1\] is masked"):
            route(x)


def test_no_observations_give_empty_results():
    rule = BayesRule([Normal(0, 1), Normal(1, 1)])
    assert rule.posterior([]).shape == (0, 2) and realize(rule).decide([]).shape == (0,)


def test_classes_that_differ_by_rounding_alone_tie():
    rule = BayesRule([f.Gamma(30, 0.1 * 3), f.Gamma(30, 0.3)])
    assert_every_route_decides(rule, np.arange(1, 30), [0] * 29)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    ("count", "growth", "offset"), [(2, 0, 0), (3, 0, 0), (2, 1, 0), (2, 0, 1e9)]
)
def test_a_gap_in_a_normal_vector_is_named_even_where_its_weight_is_zero(
    bad, order, count, growth, offset
):
    covs = [(1 + growth * k) * np.eye(2) for k in range(count)]
    rule = BayesRule([f.MultivariateNormal([offset + k, 0], cov) for k, cov in enumerate(covs)])
    for column in (0, 1):
        x = np.zeros((30_000, 2), order=order)
        x[25_000, column] = bad
        with pytest.raises(ValueError, match=rf"x\[25000, {column}\] is .* must be a finite"):
            rule.posterior(x)
