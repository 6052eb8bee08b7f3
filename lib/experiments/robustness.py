"""What happens to three learners when the model behind two of them is wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import expit, log_expit, ndtri

from lib.checks import MAX_WORK, Support, as_parameter, as_values, check_size
from lib.experiments import learners
from lib.experiments.learners import REPLICATES, AssumedFamily, LogOdds
from lib.families import Normal, Poisson
from lib.learning.examples import as_cases, as_two_classes
from lib.numerics.arrays import Array, Codes, Seed

__all__ = ["World", "count_study", "stress_test"]

OBSERVATIONS = 10
MEAN = float(-ndtri(0.1) / np.sqrt(OBSERVATIONS))  # a Bayes error of 0.1 when nothing is wrong
GLITCH = Normal(0, 10)
TEST_CASES = 1000
FLOOR_CASES = 40_000
DRAWN_COUNTS = Support(0, 10_000, discrete=True)  # a curve is drawn through every one
VOTE_GRID = np.linspace(-12, 12, 97)

# The levels of each fault, from none to gross.
FAULTS = {
    "contamination": (0, 0.01, 0.03, 0.1, 0.2),
    "tails": (0, 0.2, 1 / 3, 0.5, 1),
    "wrong_labels": (0, 0.1, 0.2, 0.3, 0.4),
}


@dataclass(frozen=True)
class World:
    """Cases of ten observations, N(0.405, 1) against N(−0.405, 1), with something amiss.

    Examples
    --------
    A reading of 9 is strong evidence in a clean world, and none where instruments glitch:

    >>> World().vote(9.0).round(2), World(contamination=0.01).vote(9.0).round(2)
    (np.float64(7.29), np.float64(0.0))
    """

    contamination: float = 0  #: the chance that an observation is replaced by one from N(0, 10²)
    tails: float = 0  #: 1/ν, for Student's noise with ν degrees of freedom; 0 is normal noise
    wrong_labels: float = 0  #: the chance that a training label is swapped

    def __post_init__(self) -> None:
        for name, level in vars(self).items():
            as_parameter(level, Support(0, 1, closed=True), name)

    def sample(self, size: int, rng: Seed = None) -> tuple[Array, Codes]:
        """Draw cases from the two classes in turn. Return them with their labels as recorded."""
        check_size(size * OBSERVATIONS)
        rng = np.random.default_rng(rng)
        classes, shape = np.arange(size) % 2, (size, OBSERVATIONS)
        noise = rng.standard_t(1 / self.tails, shape) if self.tails else rng.standard_normal(shape)
        x = MEAN * (1 - 2 * classes[:, None]) + noise
        glitches = rng.random(shape) < self.contamination
        x[glitches] = GLITCH.sample(int(glitches.sum()), rng)
        return x, classes ^ (rng.random(size) < self.wrong_labels)

    def vote(self, x: ArrayLike) -> Array:
        """Return the true log likelihood ratio, class 0 over class 1, of single observations."""
        x = as_values(x)
        return self._logpdf(x, MEAN) - self._logpdf(x, -MEAN)

    def _logpdf(self, x: Array, mean: float) -> Array:
        law = stats.t(1 / self.tails, mean) if self.tails else Normal(mean, 1)
        with np.errstate(divide="ignore"):
            sound, glitch = np.log([1 - self.contamination, self.contamination])
        return np.asarray(np.logaddexp(sound + law.logpdf(x), glitch + GLITCH.logpdf(x)))


def stress_test(
    faults: Mapping[str, Sequence[float]] = FAULTS,
    sizes: Sequence[int] = (30, 300),
    replicates: int = 24,
    rng: Seed = None,
) -> pd.DataFrame:
    """Train the three learners in each faulty :class:`World`, and test them in the same world.

    Returns
    -------
    DataFrame
        Indexed by fault, level, N and learner. It holds the world's Bayes error ``floor``
        (simulated, with a standard error under 0.001), the mean ``excess`` risk over that floor,
        its standard error ``se``, and ``vote``: what one observation on a grid from −12 to 12 adds
        to the log odds, in the replicate with the median excess.

    Examples
    --------
    >>> table = stress_test({"contamination": [0.2]}, sizes=[300], replicates=2, rng=0)
    >>> table.excess.idxmin()[-1]
    'summing network'
    """
    replicates = as_parameter(replicates, REPLICATES, "replicates")
    if unknown := faults.keys() - FAULTS.keys():
        raise ValueError(f"there is no fault {sorted(unknown)}; choose from {list(FAULTS)}")
    worlds = {(f, level): World(**{f: level}) for f in faults for level in faults[f]}
    check_size(len(worlds) * replicates * (sum(sizes) + TEST_CASES) * OBSERVATIONS, MAX_WORK)
    rng = np.random.default_rng(rng)
    # The three faults share their clean world, which is run once.
    tables = {w: _try_world(w, sizes, replicates, rng) for w in dict.fromkeys(worlds.values())}
    by_fault = {key: tables[world] for key, world in worlds.items()}
    return pd.concat(by_fault, names=["fault", "level"]).sort_index()


def count_study(
    counts: ArrayLike, labels: ArrayLike, sizes: Sequence[int], replicates: int, rng: Seed = None
) -> pd.DataFrame:
    """Try the three learners, two of them assuming Poisson counts, on a table of real ones.

    The table plays the population. Training sets are drawn from it with replacement, each class in
    its own proportion (rounded up), and every rule is scored exactly on all of it.

    Returns
    -------
    DataFrame
        Indexed by N and learner: the mean ``error`` and ``log_loss``, their standard errors
        ``error_se`` and ``log_loss_se``, and ``probability``, the median over replicates of the
        probability given to class 1 at each count from 0 to the largest.

    Examples
    --------
    >>> table = count_study([0, 1, 2, 7, 8, 9], [0, 0, 0, 1, 1, 1], [40], replicates=2, rng=0)
    >>> table.error.tolist()
    [0.0, 0.0, 0.0]
    """
    replicates = as_parameter(replicates, REPLICATES, "replicates")
    check_size(replicates * sum(sizes), MAX_WORK)
    x = as_cases(counts, columns=1)
    DRAWN_COUNTS.check(x[:, 0], "counts")
    classes = as_two_classes(labels, len(x))
    rng = np.random.default_rng(rng)
    grid = np.arange(x.max() + 1)[:, None]
    members = [np.flatnonzero(classes == k) for k in (0, 1)]
    runs = []
    for size in sizes:
        for _ in range(replicates):
            picked = np.concatenate([rng.choice(m, -(-size * len(m) // len(x))) for m in members])
            for name, log_odds in _train(x[picked], classes[picked], Poisson, rng).items():
                at_count = log_odds(grid)
                h = at_count[x[:, 0].astype(int)]
                log_loss = -log_expit(np.where(classes == 0, h, -h)).mean()
                runs.append((size, name, np.mean((h < 0) != classes), log_loss, expit(-at_count)))
    scores = ["error", "log_loss"]
    groups = pd.DataFrame(runs, columns=["N", "learner", *scores, "p"]).groupby(["N", "learner"])
    table = groups[scores].mean().join(groups[scores].sem().add_suffix("_se"))
    medians = [np.median([*each["p"]], axis=0) for _, each in groups]
    return table.assign(probability=pd.Series(medians, table.index))


def _train(
    x: Array, labels: Codes, family: AssumedFamily, rng: np.random.Generator
) -> dict[str, LogOdds]:
    """Train the three learners on the same cases."""
    return {
        "plug-in rule": learners.plug_in(x, labels, family),
        "neuron on T": learners.neuron_on_statistic(x, labels, family),
        "summing network": learners.summing_network(x, labels, rng),
    }


def _try_world(
    world: World, sizes: Sequence[int], replicates: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the rows of :func:`stress_test` for one world."""
    floor = expit(-np.abs(world.vote(world.sample(FLOOR_CASES, rng)[0]).sum(axis=1))).mean()
    runs: dict[tuple[int, str], list[tuple[float, LogOdds]]] = {}
    for _ in range(replicates):
        test, _labels = world.sample(TEST_CASES, rng)
        truth = world.vote(test).sum(axis=1)
        for size in sizes:
            for name, log_odds in _train(*world.sample(size, rng), Normal, rng).items():
                excess = learners.excess_risk(log_odds(test), truth)
                runs.setdefault((size, name), []).append((excess, log_odds))

    # Each rule adds up votes, so varying one observation of a case of zeros reveals its vote.
    probes = np.zeros((len(VOTE_GRID) + 1, OBSERVATIONS))
    probes[1:, 0] = VOTE_GRID
    rows = []
    for results in runs.values():
        excesses = [excess for excess, _ in results]
        typical = results[np.argsort(excesses, kind="stable")[replicates // 2]][1](probes)
        rows.append((floor, np.mean(excesses), stats.sem(excesses), typical[1:] - typical[0]))
    index = pd.MultiIndex.from_tuples(runs, names=["N", "learner"])
    return pd.DataFrame(rows, index, ["floor", "excess", "se", "vote"])
