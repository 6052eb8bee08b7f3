import numpy as np
import pytest
from scipy import stats

from lib.experiments.summaries import SUMMARIES, summary_error, summary_law

COMPUTE = {
    "average": lambda x: x.mean(axis=1),
    "largest deviation": lambda x: np.abs(x).max(axis=1),
    "gauge count": lambda x: (np.abs(x) > 2).sum(axis=1),
    "sum of squares": lambda x: (x**2).sum(axis=1),
}


@pytest.mark.parametrize("summary", SUMMARIES)
def test_error_is_that_of_the_rule_on_simulated_samples(summary):
    rng, size, n = np.random.default_rng(0), 40_000, 8
    narrow, wide = (summary_law(summary, n, sd) for sd in (1, 1.5))
    wrong = []
    for label, sd in enumerate((1, 1.5)):
        t = COMPUTE[summary](rng.normal(0, sd, (size, n)))
        wrong.append((wide.logpdf(t) > narrow.logpdf(t)) != label)
    assert abs(np.mean(wrong) - summary_error(summary, n)) < 4 * np.std(wrong) / np.sqrt(2 * size)


@pytest.mark.parametrize("sd", [1.1, 1.5, 8])
@pytest.mark.parametrize("n", [1, 7, 300])
def test_largest_error_matches_a_search_over_thresholds(n, sd):
    t = np.linspace(0.5, 20, 40_001)
    errors = (1 - stats.halfnorm.cdf(t) ** n + stats.halfnorm.cdf(t / sd) ** n) / 2
    assert summary_error("largest deviation", n, sd) == pytest.approx(errors.min(), abs=1e-7)


@pytest.mark.parametrize("summary", ["average", "largest deviation", "sum of squares"])
def test_one_observation_gives_the_known_bayes_error(summary):
    assert summary_error(summary, 1, sd=2) == pytest.approx(0.338663, abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("median", 5), "no summary"), (("average", 0), "n is 0"), (("average", 5, 1), "sd is 1")],
)
def test_bad_requests_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        summary_error(*arguments)


@pytest.mark.parametrize("limit", [0.5, 1.3, 3])
def test_a_gauge_with_any_limit(limit):
    chances = [stats.binom.pmf(range(21), 20, 2 * stats.norm.sf(limit / sd)) for sd in (1, 1.5)]
    expected = np.minimum(*chances).sum() / 2
    assert summary_error("gauge count", 20, limit=limit) == pytest.approx(expected)
