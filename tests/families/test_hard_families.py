"""Inputs on which a textbook formula goes wrong."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from lib import families as f
from lib.families.normal import moments

OFFSET = 1e9 + np.arange(3)


def test_large_offsets_cost_a_fit_nothing():
    assert f.Normal.fit(OFFSET).sd ** 2 == pytest.approx(2 / 3, rel=1e-14)
    table = np.column_stack([OFFSET, OFFSET[[0, 2, 1]]])
    assert_allclose(f.MultivariateNormal.fit(table).cov, [[2 / 3, 1 / 3], [1 / 3, 2 / 3]])
    assert f.Independent.fit(table).columns[1].sd ** 2 == pytest.approx(2 / 3)
    gamma = f.Gamma.fit(OFFSET)
    assert gamma.shape * gamma.scale**2 == pytest.approx(2 / 3)
    assert_allclose(gamma.logpdf(OFFSET), f.Normal.fit(OFFSET).logpdf(OFFSET), atol=1e-5)
    beta = f.Beta.fit(0.5 + 1e-9 * np.arange(3))
    assert 0.25 / (beta.a + beta.b) == pytest.approx(2 / 3 * 1e-18, rel=1e-6, abs=0)


def test_float32_and_small_integers():
    assert f.Normal.fit(np.float32(1e4) + np.arange(3, dtype=np.float32)).sd ** 2 == pytest.approx(
        2 / 3
    )
    counts = np.array([200, 210, 220], dtype=np.uint8)
    assert f.Normal.fit(counts).sd ** 2 == pytest.approx(200 / 3)
    assert f.Rayleigh.fit(counts) == f.Rayleigh.fit([200.0, 210.0, 220.0])


def test_moments_over_many_blocks():
    x = np.random.default_rng(0).normal(1e6, [1, 2, 3], (70_000, 3))
    mean, cov = moments(x)
    assert_allclose(mean, x.mean(axis=0), rtol=1e-13)
    assert_allclose(cov, np.cov(x.T, bias=True), atol=1e-10)
    assert_allclose(moments(x, diagonal=True)[1], np.diag(cov))


def test_a_badly_scaled_covariance_is_valid():
    thin = f.MultivariateNormal([0, 0], np.diag([1, 1e-12]))
    assert thin.logpdf([0, 0]) == pytest.approx(11.977633, abs=1e-6)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: f.MultivariateNormal([0, 0], [[2, 1], [0, 2]]), "not symmetric"),
        (lambda: f.MultivariateNormal([0, 0], [[1, 3], [3, 1]]), "not positive definite"),
        (lambda: f.MultivariateNormal([0, 0], np.eye(3)), "d × d"),
        (lambda: f.Normal(0, -1), "sd is -1, but must be a finite number > 0"),
        (lambda: f.Normal([0, 1], 1), "one number"),
        (lambda: f.Binomial(2.5, 0.5), "whole number"),
        (lambda: f.Multinomial(3, [0.5, 0.6]), "sum to 1.1, not 1"),
        (lambda: f.Multinomial(3, [-0.5, 1.5]), r"^p\[0\] is -0.5"),
        (lambda: f.Multinomial(3, [[0.5], [0.2, 0.3]]), "^p must be real numbers"),
        (lambda: f.IID(f.Normal, 3), "give a distribution"),
        (lambda: f.Normal.fit([5, 5, 5]), "every observation is 5"),
        (lambda: f.Normal.fit([0.1] * 7), "variance is zero"),
        (lambda: f.Normal.fit([5]), "variance is zero"),
        (lambda: f.Normal.fit([]), "no observations"),
        (lambda: f.Normal.fit(np.eye(2)), "one column"),
        (lambda: f.Normal.fit(["3,5"]), "real numbers"),
        (lambda: f.MultivariateNormal.fit([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]]), "line or plane"),
        (lambda: f.MultivariateNormal.fit([[0, 1], [1, 1], [3, 1]]), "column 1 is constant"),
        (lambda: f.Independent.fit([[0, 1], [1, 1]]), "column 1.*variance is zero"),
        (lambda: f.Poisson.fit([0, 0, 0]), "no maximum"),
        (lambda: f.Bernoulli.fit([1, 1]), "no maximum"),
        (lambda: f.Exponential.fit([0, 0]), "no maximum"),
        (lambda: f.Pareto.fit([2, 2]), "no maximum"),
        (lambda: f.Beta.fit([0.2, 0.2]), "no maximum"),
        (lambda: f.Multinomial.fit([[1, 0], [1, 0]]), "column 1 is 0"),
        (lambda: f.Gamma.fit([0, 1, 2]), r"x\[0\] is 0"),
        (lambda: f.Gamma.fit([2, 2, 2]), "every observation is 2"),
        (lambda: f.Binomial.fit([1, 2]), "trials must be known"),
        (lambda: f.Normal.fit([1, 2], scale=1), "can hold.*mean, sd.*not scale"),
        (lambda: f.Poisson(1).logpdf([1, -1]), r"x\[1\] is -1"),
        (lambda: f.Poisson(1).logpdf([1, 2.5]), r"x\[1\] is 2.5, but must be a whole number"),
        (lambda: f.Binomial(3, 0.5).logpdf(4), "≤ 3"),
        (lambda: f.Multinomial(3, [0.5, 0.5]).logpdf([[1, 2], [1, 1]]), r"x\[1\] sum to 2"),
        (lambda: f.GeometricBrownianMotion(0, 1).logpdf([1, 0]), r"x\[1\] is 0"),
        (lambda: f.GeometricBrownianMotion(0, 1).sample_paths(1, [1, 0.5]), "increasing"),
        (lambda: f.GeometricBrownianMotion(0, 1).sample_paths(1, 10**12), "limit"),
        (lambda: f.IID(f.Normal(0, 1), 3).logpdf([1, 2]), "last axis"),
        (lambda: f.Normal(0, 1).cdf([np.inf, np.nan]), r"x\[1\] is nan"),
    ],
)
def test_refusals_name_the_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_gamma_fit():
    fitted = f.Gamma.fit([1, 2, 3])
    assert_allclose([fitted.shape, fitted.scale], [5.37521, 0.37208], atol=5e-6)
    tight = 300 + np.arange(3.0)  # the series for a large shape
    assert f.Gamma.fit(tight).shape == pytest.approx(stats.gamma.fit(tight, floc=0)[0], rel=1e-8)


def test_fits_hold_given_parameters_fixed():
    x = np.array([0.2, 0.3, 0.7])
    assert f.Normal.fit([5, 5], sd=2) == f.Normal(5, 2)
    assert f.Normal.fit([1, 7], mean=0) == f.Normal(0, 5)
    assert f.Pareto.fit([2, 4]).minimum == 2
    shape = stats.gamma.fit(x, floc=0, fscale=2)[0]
    assert f.Gamma.fit(x, scale=2).shape == pytest.approx(shape, rel=1e-3)
    assert f.Beta.fit(x, b=1).a == pytest.approx(-1 / np.log(x).mean())
    assert f.MultivariateNormal.fit([[1, 2]], cov=np.eye(2)) == f.MultivariateNormal(
        [1, 2], np.eye(2)
    )
    assert_allclose(f.MultivariateNormal.fit(np.eye(2), mean=[0, 0]).cov, np.eye(2) / 2)
    columns = f.Independent.fit([[1], [2]], families=partial(f.Binomial.fit, trials=5)).columns
    assert columns == (f.Binomial(5, 0.3),)


@pytest.mark.parametrize("shape", [2e5, 1e7, 1e9])
@pytest.mark.parametrize("sds", [5, 20])
def test_lower_tail_of_a_gamma_with_a_large_shape(shape, sds):
    d, sd = f.Gamma(shape, 1), shape**0.5
    x = shape - sds * sd
    area = integrate.fixed_quad(d.pdf, x - 6 * sd, x, n=80)[0]
    assert d.cdf(x) == pytest.approx(area, rel=1e-9, abs=0)


def test_densities_of_large_counts():
    assert f.Poisson(1e12).pdf(1e12) == pytest.approx((2 * np.pi * 1e12) ** -0.5, rel=1e-11, abs=0)
    expected = stats.binom.pmf(300_010_000, 10**9, 0.3)
    assert f.Binomial(10**9, 0.3).pdf(300_010_000) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("times", [1, 200, [0, 0.1, 2]])
def test_brownian_paths_have_the_exact_end_law_on_any_grid(times):
    paths = f.GeometricBrownianMotion(0.5, 2).sample_paths(4000, times, rng=0)
    assert paths.min() > 0
    assert np.all(paths[:, 0] == 1)
    assert stats.kstest(np.log(paths[:, -1]), stats.norm(0, 2**0.5).cdf).pvalue > 1e-3


def test_draws_move_smoothly_with_the_covariance():
    below, above = (f.MultivariateNormal([0, 0], np.diag([1, v])) for v in (0.99, 1.01))
    assert_allclose(below.sample(100, rng=0), above.sample(100, rng=0), rtol=0.011)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (f.Binomial(9, 0.3), stats.binom(9, 0.3)),
        (f.NegativeBinomial(2.5, 0.4), stats.nbinom(2.5, 0.4)),
        (f.Poisson(400), stats.poisson(400)),
    ],
)
def test_many_repeated_counts(ours, theirs):
    x = ours.sample((50, 40), rng=0)
    np.testing.assert_allclose(ours.logpdf(x), theirs.logpmf(x), rtol=1e-10)
    np.testing.assert_allclose(ours.cdf(x - 1.5), theirs.cdf(x - 1.5), rtol=1e-10)
    np.testing.assert_allclose(ours.sf(x), theirs.sf(x), rtol=1e-10)


def test_data_whose_squares_underflow_are_not_called_constant():
    with pytest.raises(ValueError, match="smaller units"):
        f.Normal.fit([1e-200, 2e-200])
