"""Exact and simulated risks, against closed forms and published values."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from lib import families as f
from lib.bayes import BayesRule, Region, bhattacharyya, chernoff, kl_divergence
from lib.families import IID, MultivariateNormal, Normal
from lib.perceptron import realize

PHI = stats.norm.cdf
STANDARD = MultivariateNormal(np.zeros(8), np.eye(8))
FUKUNAGA = MultivariateNormal(
    [3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01],
    np.diag([8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73]),
)


def exact(classes, priors=None, losses=None):
    risk = BayesRule(classes, priors, losses).risk()
    assert risk.method == "exact"
    return risk.value


def close(value, rel=1e-9):
    return pytest.approx(value, rel=rel, abs=0)


@pytest.mark.parametrize(
    ("classes", "published"),
    [
        ([STANDARD, MultivariateNormal(2.56 * np.eye(8)[0], np.eye(8))], 0.100273),
        ([STANDARD, MultivariateNormal(np.zeros(8), 4 * np.eye(8))], 0.090013),
        ([STANDARD, FUKUNAGA], 0.018006),
        ([f.Poisson(2), f.Poisson(5)], 0.203951),
        ([Normal(0, 1), Normal(0, 1.5)], 0.403210),
        ([Normal(0, 1), Normal(0, 8)], 0.121302),
        ([Normal(1000, 1), Normal(1002, 1)], 0.158655),
        ([f.GeometricBrownianMotion(drift, 1) for drift in (0.5, -0.5)], 0.308538),
    ],
)
def test_reference_values(classes, published):
    assert exact(classes) == pytest.approx(published, abs=5e-7)


def test_tiny_risks_keep_their_digits():
    assert exact([Normal(0, 1), Normal(20, 1)]) == close(PHI(-10))
    assert exact([IID(Normal(mean, 1), 3600) for mean in (0, 1)]) == close(PHI(-30))
    assert exact([IID(f.Bernoulli(p), 1001) for p in (0.2, 0.8)]) == close(
        stats.binom.sf(500, 1001, 0.2)
    )
    wide = [MultivariateNormal(np.zeros(300), v * np.eye(300)) for v in (1, 4)]
    cut = 400 * np.log(4)
    assert exact(wide) == close((stats.chi2.sf(cut, 300) + stats.chi2.cdf(cut / 4, 300)) / 2)


@pytest.mark.parametrize("ratio", [1.01, 3, 1e8])
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_scale_families_in_any_units(unit, ratio):
    cut = np.log(ratio) / (1 - 1 / ratio)
    expected = close((np.exp(-cut) - np.expm1(-cut / ratio)) / 2)
    assert exact([f.Exponential(unit), f.Exponential(unit * ratio)]) == expected
    assert exact([f.Rayleigh(unit), f.Rayleigh(unit * ratio**0.5)]) == expected
    assert exact([f.Pareto(0.05, unit), f.Pareto(0.05 / ratio, unit)]) == expected
    assert exact([f.Beta(0.05, 1), f.Beta(0.05 * ratio, 1)]) == expected


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ([f.Pareto(1e-3, 1), f.Pareto(2e-3, 1)], 0.375),
        ([f.Beta(1, 0.01), f.Beta(1, 0.02)], 0.375),
        ([f.GeometricBrownianMotion(drift, 4000) for drift in (0.01, -0.01)], PHI(-(0.4**0.5))),
    ],
)
def test_a_boundary_that_floating_point_cannot_hold(classes, expected):
    assert exact(classes) == close(expected)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.sampled_from([0, 1e-6, 0.01, 1, 5]),
    st.sampled_from([1e-3, 0.5, 1 - 1e-4, 1 + 1e-9, 1.2, 30]),
    st.floats(0.05, 0.95),
    st.sampled_from([None, [[0, 2, 0.3], [1, 0, 0.2]]]),
)
def test_two_normals_that_differ_along_one_slanted_axis(mean, sd, prior, losses):
    mixing, priors = np.array([[2, 1, 0], [-1, 1, 0.5], [0, 1, 2]]), [prior, 1 - prior]
    classes = [
        MultivariateNormal(mixing @ [m, 1, 1], mixing @ np.diag([s**2, 1, 1]) @ mixing.T)
        for m, s in [(0, 1), (mean, sd)]
    ]
    on_the_line = exact([Normal(0, 1), Normal(mean, sd)], priors, losses)
    assert exact(classes, priors, losses) == pytest.approx(on_the_line, abs=1e-7)


@pytest.mark.parametrize("sds", [(0.5, 2), (1, 3), (1.001, 0.2), (0.3, 0.4)])
def test_two_normals_in_the_plane_against_a_mixture_of_risks_on_the_line(sds):
    # Given the second column, the first is classified with updated priors and a closed form.
    y = np.linspace(-20, 20, 100_001)
    first, second = stats.norm.pdf(y) / 2, stats.norm.pdf(y, 0.5, sds[1]) / 2
    with np.errstate(all="ignore"):
        a, b = (sds[0] ** -2 - 1) / 2, -(sds[0] ** -2)
        c = sds[0] ** -2 / 2 + np.log(sds[0] * first / second)
        if a == 0:
            inside = [stats.norm.sf(-c / b, mean) for mean in (0, 1)]
        else:
            half = np.sqrt(np.maximum(b * b - 4 * a * c, 0)) / abs(2 * a)
            ends = -b / (2 * a) + np.array([-half, half])
            inside = [np.diff(PHI(ends, *law), axis=0)[0] for law in [(0, 1), (1, sds[0])]]
            inside = inside if a > 0 else [1 - p for p in inside]
    expected = np.trapezoid(first * inside[0] + second * (1 - inside[1]), y)
    other = f.Independent([Normal(1, sds[0]), Normal(0.5, sds[1])])
    assert exact([f.Independent([Normal(0, 1)] * 2), other]) == pytest.approx(expected, abs=1e-7)


def test_samples_of_normals_that_differ_in_mean_and_sd():
    vectors = [MultivariateNormal(np.full(5, m), s**2 * np.eye(5)) for m, s in [(0, 1), (1, 2)]]
    # The first class wins inside a ball about −1/3, and squared distances are noncentral χ².
    radius = 5 * (4 / 9 + 8 / 3 * np.log(2))
    expected = (stats.ncx2.sf(radius, 5, 5 / 9) + stats.ncx2.cdf(radius / 4, 5, 20 / 9)) / 2
    assert exact(vectors) == close(expected)
    assert exact([IID(Normal(0, 1), 5), IID(Normal(1, 2), 5)]) == close(expected)


def test_identical_normals_leave_only_the_priors():
    assert exact([FUKUNAGA, FUKUNAGA], [0.3, 0.7]) == close(0.3)
    nearly = MultivariateNormal(FUKUNAGA.mean, FUKUNAGA.cov * (1 + 1e-15))
    assert exact([FUKUNAGA, nearly]) == pytest.approx(0.5, abs=1e-7)


def test_many_normals_with_means_in_a_row():
    classes = [MultivariateNormal([3 * k, 4 * k], 6.25 * np.eye(2)) for k in range(3)]
    assert exact(classes) == close(4 / 3 * PHI(-1))


def test_independent_bits_are_summed_over():
    classes = [f.Independent([f.Bernoulli(a), f.Bernoulli(b)]) for a, b in [(0.2, 0.4), (0.7, 0.9)]]
    assert exact(classes) == close((0.03 + 0.27 + 0.07 + 0.08) / 2)


def test_a_simulated_risk_is_repeatable_and_its_standard_error_is_right():
    rule = BayesRule(
        [MultivariateNormal(m, np.eye(2)) for m in [(1, 1), (1, -1), (-1, 1), (-1, -1)]]
    )
    assert rule.risk(size=500) == rule.risk(size=500)
    assert rule.risk(size=500).method == "simulated"
    runs = [rule.risk(size=500, rng=seed) for seed in range(100)]
    scores = [(run.value - (1 - PHI(1) ** 2)) / run.error for run in runs]
    assert stats.kstest(scores, "norm").pvalue > 1e-3
    with pytest.raises(ValueError, match="limit"):
        rule.risk(size=10**12)


def test_a_simulation_that_sees_no_mistake_claims_no_certainty():
    risk = BayesRule([Normal(0, 1), Normal(20, 1)]).simulated_risk(1000)
    assert risk.value < PHI(-10) < 1e-4 < risk.error


def test_risk_of_other_rules():
    truth = BayesRule([Normal(0, 1), Normal(2, 1)], [0.3, 0.7], [[0, 2], [1, 0]])
    expected = close(0.6 * PHI(-0.25) + 0.7 * PHI(-1.75))
    assert truth.risk_of(lambda x: x > 0.25).value == expected
    assert truth.risk_of(BayesRule([Normal(0, 3), Normal(0.5, 3)])).value == expected
    assert truth.risk_of([Region(-np.inf, 0.25, 0), Region(0.25, np.inf, 1)]).value == expected
    striped = truth.risk_of(lambda x: np.floor(np.clip(x, -20, 20) * 4) % 2)
    assert striped.value == close(0.65)


def test_risk_of_a_rule_on_counts_sees_every_count():
    truth, x = BayesRule([f.Poisson(40_000), f.Poisson(40_300)]), np.arange(38_000, 42_500)
    odd = (x > 40_000) & (x < 40_900) & (x % 2 == 1)
    expected = (stats.poisson.pmf(x, 40_000) @ odd + stats.poisson.pmf(x, 40_300) @ ~odd) / 2
    assert truth.risk_of(lambda x: np.isin(x, range(40_001, 40_900, 2))).value == close(expected)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda x: 2 * (x > 0), "≤ 1"),
        (lambda x: 0, "one action for each"),
        (lambda x: np.sin(1e5 * x) > 0, "limit"),
        ([Region(0, np.inf, 1)], "without gaps"),
    ],
)
def test_rules_that_cannot_be_scored_are_refused(other, message):
    with pytest.raises(ValueError, match=message):
        BayesRule([Normal(0, 1), Normal(2, 1)]).risk_of(other)


def test_published_bounds():
    assert chernoff(STANDARD, FUKUNAGA).bound == pytest.approx(0.04569, abs=5e-6)
    assert bhattacharyya(STANDARD, FUKUNAGA).bound == pytest.approx(0.04743, abs=5e-6)


def test_chernoff_information_of_poisson_counts():
    crossing = 3 / np.log(2.5)  # the rate that is equally far from 2 and from 5
    found = chernoff(f.Poisson(2), f.Poisson(5))
    assert found.exponent == close(crossing * np.log(crossing / 2) - crossing + 2)
    assert found.s == close(np.log(5 / crossing) / np.log(2.5), rel=1e-6)
    assert chernoff(IID(f.Poisson(2), 9), IID(f.Poisson(5), 9)).exponent == close(
        9 * found.exponent
    )


@pytest.mark.parametrize(
    "form",
    [
        Normal,
        lambda mean, sd: MultivariateNormal([mean, 5], np.diag([sd**2, 1e-12])),
        lambda mean, sd: f.Independent([Normal(mean, sd), f.Poisson(3)]),
    ],
)
def test_divergences_at_a_large_offset(form):
    first, second = form(1e9, 1), form(1e9 + 2, 2)
    assert kl_divergence(first, second) == close(np.log(2) + 5 / 8 - 1 / 2)
    assert bhattacharyya(first, second).exponent == close(4 / 20 + np.log(5 / 4) / 2)


def test_divergences_of_large_counts_are_right_or_refused():
    first, second = f.Poisson(1e8), f.Poisson(1e8 + 2e4)
    assert kl_divergence(first, second) == close(2 - 8e-4 / 3, rel=1e-6)
    assert bhattacharyya(first, second).exponent == close(
        (second.rate**0.5 - 1e4) ** 2 / 2, rel=1e-6
    )
    for measure in (kl_divergence, chernoff):
        with pytest.raises(ValueError, match="rounding"):
            measure(f.Poisson(1e16), f.Poisson(1e16 + 2e8))


@pytest.mark.parametrize("k", [1e-6, 1e-3, 0.02, 0.4])
def test_mass_between_neighbouring_numbers_is_counted(k):
    # Minus the log of the distance to the pole is exponential, with rates k, 2k and 5k.
    priors, losses = [0.5, 0.3, 0.2], [[0, 1, 2, 0.4], [1, 0, 1, 0.4], [3, 1, 0, 0.4]]
    shapes = [k, 2 * k, 5 * k]
    expected = BayesRule([f.Exponential(1 / a) for a in shapes], priors, losses).risk().value
    for classes in ([f.Beta(a, 1) for a in shapes], [f.Beta(1, b) for b in shapes]):
        assert BayesRule(classes, priors, losses).risk().value == close(expected, rel=1e-8)


@pytest.mark.parametrize("build", [lambda k: f.Gamma(k, 3), lambda k: f.ChiSquare(2 * k)])
def test_gamma_boundary_below_the_least_number(build):
    # The densities cross at 3e-301, below which P(X ≤ x) = (x/scale)^k / Γ(k + 1).
    k = 1e-3
    log_cut = (special.gammaln(2 * k) - special.gammaln(k)) / k
    first, second = (np.exp(a * log_cut - special.gammaln(a + 1)) for a in (k, 2 * k))
    risk = BayesRule([build(k), build(2 * k)]).risk()
    assert risk.value == close((1 - first + second) / 2, rel=1e-8)


def test_samples_of_betas_with_a_gamma_statistic():
    cut = 5 * np.log(3 / 2)
    expected = (stats.gamma.cdf(2 * cut, 5) + stats.gamma.sf(3 * cut, 5)) / 2
    for pair in ([f.Beta(2, 1), f.Beta(3, 1)], [f.Beta(1, 2), f.Beta(1, 3)]):
        risk = BayesRule([IID(d, 5) for d in pair]).risk()
        assert (risk.method, risk.value) == ("exact", close(expected, rel=1e-8))


def test_the_risk_of_a_neuron():
    rule = BayesRule([Normal(0, 1), Normal(2, 1)])
    neuron = realize(BayesRule([Normal(0, 1), Normal(4, 1)]))
    assert rule.risk_of(neuron).value == close((PHI(-2) + 0.5) / 2)


@pytest.mark.parametrize(
    ("other", "message"), [(1.5, "give a rule"), (lambda x: 1 if x > 1 else 0, "np.vectorize")]
)
def test_what_is_no_rule_is_refused(other, message):
    with pytest.raises(ValueError, match=message):
        BayesRule([Normal(0, 1), Normal(2, 1)]).risk_of(other)


def test_bounds_at_the_extremes():
    same = chernoff(Normal(0, 1), Normal(0, 1))
    assert (same.exponent, same.s) == (0, 0.5)
    assert chernoff(Normal(0, 1), Normal(0.1, 1), [0.01, 0.99]).bound == close(0.01)
    assert chernoff(Normal(0, 1), Normal(1, 1), [1, 0]).bound == 0
    with pytest.raises(ValueError, match="one exponential family"):
        chernoff(f.Pareto(1, 1), f.Pareto(1, 2))


@pytest.mark.parametrize("means", [(6, 2), (2, 6), (0.7, 7.3), (7.3, 0.7)])
def test_a_count_on_another_rule_s_boundary_goes_to_the_first_action(means):
    truth, counts = BayesRule([f.Poisson(m) for m in means]), np.arange(80)
    other = BayesRule([Normal(m, 2) for m in means])
    second = counts < 4 if means[0] > 4 else counts > 4
    chances = [stats.poisson.pmf(counts, m) for m in means]
    for form in (other, other.regions(), other.decide, realize(other)):
        risk = truth.risk_of(form)
        assert risk.method == "exact"
        assert risk.value == close((chances[0] @ second + chances[1] @ ~second) / 2)


def test_a_rare_and_costly_mistake_is_not_missed():
    losses = [[0, 1, 1e7], [1, 0, 1], [1, 1, 0]]
    in_a_row = exact([Normal(mean, 1) for mean in (0, -1, 6)], None, losses)
    means = [(0, 0), (-1, 0), (6, 1e-6)]
    rule = BayesRule([MultivariateNormal(mean, np.eye(2)) for mean in means], None, losses)
    assert in_a_row == pytest.approx(0.35295, abs=5e-6)
    for risk in (rule.risk(size=20_000), rule.risk_of(rule.decide, size=20_000)):
        assert abs(risk.value - in_a_row) < 4 * risk.error < 0.01


def test_a_costly_mistake_too_rare_to_simulate_widens_the_error():
    rule = BayesRule([IID(Normal(mean, 1), 2) for mean in (0, 8)], None, [1e9, 1])
    risk = rule.risk_of(lambda x: x.mean(axis=1) > 4, size=2000)
    assert abs(risk.value - (1e9 + 1) / 2 * PHI(-4 * 2**0.5)) < risk.error


@pytest.mark.parametrize("priors", [[0.9, 0.1], [0.001, 0.999]])
def test_the_standard_error_under_unequal_priors_is_the_spread_of_the_runs(priors):
    rule = BayesRule([Normal(0, 1), Normal(2, 1.5)], priors, [1, 3])
    runs = [rule.simulated_risk(1000, seed) for seed in range(300)]
    values, errors = np.transpose([(run.value, run.error) for run in runs])
    assert errors.mean() == pytest.approx(values.std(), rel=0.15)
    assert abs(values.mean() - rule.risk().value) < 4 * values.std() / 300**0.5


@pytest.mark.parametrize("width", [1e-2, 1e-3, 1e-4, 1e-6, 1e-9])
def test_a_function_s_narrow_region_is_found_or_within_the_stated_error(width):
    rule, ends = BayesRule([Normal(0, 1), Normal(2, 1)]), np.array([0.3137, 0.3137 + width])
    risk = rule.risk_of(lambda x: (x > ends[0]) & (x < ends[1]))
    expected = (1 + np.diff(PHI(ends) - PHI(ends - 2)).item()) / 2
    assert risk.method == "searched" and risk.error < 5e-5
    assert abs(risk.value - expected) < (1e-12 if width >= 1e-4 else risk.error)


def test_very_many_classes_need_little_memory():
    rule = BayesRule([Normal(mean, 1) for mean in range(400)])
    tracemalloc.start()
    risk = rule.risk()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert risk.value == close(2 * PHI(-0.5) * 399 / 400) and peak < 3e7
    with pytest.raises(ValueError, match="limit is 5,000"):
        BayesRule([Normal(0, 1)] * 50_000)


@pytest.mark.parametrize("seed", range(20))
def test_rules_for_other_models_on_counts_against_a_plain_sum(seed):
    rng, counts = np.random.default_rng(seed), np.arange(100)
    means = 2 * rng.choice(6, 3, replace=False)  # so every boundary is a count
    truth, other = (BayesRule([make(m) for m in means + 1]) for make in (f.Poisson, unit_normal))
    wrong = np.argmin(np.abs(counts[:, None] - means - 1), axis=1) != np.arange(3)[:, None]
    expected = np.sum(stats.poisson.pmf(counts, means[:, None] + 1) * wrong) / 3
    assert truth.risk_of(other).value == close(expected)


def unit_normal(mean):
    return Normal(mean, 1)


def test_a_rule_that_cannot_be_asked_about_a_pole_claims_no_exactness():
    rule = BayesRule([f.Gamma(1e-4, 1), f.Gamma(2e-4, 1)])
    risk = rule.risk_of(BayesRule(rule.classes))
    assert risk.method == "searched" and abs(risk.value - 0.375) < risk.error


@pytest.mark.parametrize(
    "pair",
    [
        [f.Gamma(2.5, 1), f.Gamma(2.5, 1.6)],
        [f.Beta(2, 1), f.Beta(4, 1)],
        [f.Beta(1, 0.7), f.Beta(1, 1.5)],
        [f.Multinomial(4, [0.3, 0.7]), f.Multinomial(4, [0.5, 0.5])],
        [MultivariateNormal(mean, [[2, 1], [1, 1]]) for mean in ([5, 5], [5.5, 4.7])],
        [Normal(3, 1), Normal(3, 1.7)],
        [IID(f.Poisson(2), 2), IID(f.Poisson(3), 2)],
    ],
    ids=str,
)
def test_the_law_of_a_sum_gives_the_error_made_on_whole_samples(pair):
    rng, size, wrong = np.random.default_rng(0), 20_000, []
    for truth, distribution in enumerate(pair):
        x = distribution.sample((size, 3), rng)
        wrong.append((pair[1].logpdf(x).sum(axis=1) > pair[0].logpdf(x).sum(axis=1)) != truth)
    risk = exact([IID(d, 3) for d in pair])
    assert risk == pytest.approx(np.mean(wrong), abs=4 * np.std(wrong) / np.sqrt(2 * size))
