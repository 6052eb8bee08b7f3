"""Chapter 7 follows its ``parameters`` cell."""

import numpy as np
import pytest
from reader_runs import run_with
from scipy import stats

SMALL = {"restarts": 3, "cases": 500, "test_cases": 2000}


def closed_form(sigma2, priors):
    cut = np.sqrt(2 * np.log(sigma2 * priors[0] / priors[1]) / (1 - sigma2**-2.0))
    missed = 2 * stats.norm.sf(cut), 1 - 2 * stats.norm.sf(cut / sigma2)
    return cut, np.dot(priors, missed)


def test_other_parameters_give_their_own_results():
    rows, priors = [1.2, 3, 12], (0.6, 0.4)
    changes = {"sigma2": 4.2, "hidden": 2, "beta": 1.1, "rate": 0.02, "epochs": 450, "seed": 1}
    found = run_with("07", sigma2s=rows, priors=priors, **SMALL, **changes)
    cut, least = closed_form(4.2, priors)
    assert found["cut"] == pytest.approx(cut)
    assert found["interval_error"](-cut, cut) == pytest.approx(least)
    np.testing.assert_array_equal(found["y"], abs(found["x"]) > cut)
    assert len(found["zeros"]) and np.allclose(abs(found["zeros"]), cut, atol=0.1)
    one_epoch = found["train"](found["start"], found["x"], found["y"], 1, 0.02)
    np.testing.assert_allclose(found["weights"][4], one_epoch.weight[0], atol=1e-5)
    for table in [*found["readings"].values(), *found["noisy"].values()]:
        np.testing.assert_allclose(table.bayes_error, closed_form(np.array(rows), priors)[1])
        assert (table.networks[0].mix.shape, table.networks[0].beta) == ((3, 2, 2), 1.1)
    assert abs(found["tested"] - found["table"].risk).max() < 4 * np.sqrt(0.25 / 2000)
    assert found["results"].index.tolist() == rows


def test_a_rule_with_no_boundary_and_one_restart_still_run(capsys):
    found = run_with("07", sigma2s=[2, 3], priors=(0.2, 0.8), epochs=20, **SMALL | {"restarts": 1})
    assert found["cut"] == 0 and found["table"].bayes_error == pytest.approx([0.2, 0.2])
    printed = capsys.readouterr().out
    assert "no network split" in printed and "nan" not in printed
