"""How well the trained networks do, scored exactly and on test sets."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lib.experiments.normal import (
    SIGMA2S,
    NormalTable,
    bayes_rule,
    held_out_error,
    normal_table,
)
from lib.families import Normal
from lib.numerics.arrays import Array
from lib.pictures.normal_experiment.common import ANY_RESTART, VIEW, priors_of
from lib.pictures.parts import (
    bayes_floor,
    class_style,
    log_axis,
)
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import BLUE, GOLD, MUTED, ROSE, TEAL, VIOLET


@figure(
    "The random numbers",
    caption="The paper's Figure 6, from our generator: 100,000 standard normal draws in bins of "
    "width 0.01. The ragged edge is the noise to be expected of counts of a few hundred.",
    alt="A finely binned histogram whose ragged outline follows the standard normal density.",
)
def generator_check(axes: Axes, counts: np.ndarray, edges: np.ndarray) -> None:
    """A histogram of standard normal draws, against the density."""
    heights = counts / counts.sum() / np.diff(edges)
    axes.stairs(heights, edges, fill=True, color=BLUE, alpha=0.35, linewidth=0)
    axes.plot(VIEW, Normal(0, 1).pdf(VIEW), **class_style(0))
    axes.text(1.35, 0.22, "density φ(x)", color=BLUE)
    axes.set(xlim=(edges[0], edges[-1]), ylim=(0, 0.47), xlabel="x", ylabel="density")


def _spread_axis(axes: Axes, *rows: ArrayLike) -> float:
    """Make the horizontal axis hold these values of σ₂, and return the width of a column."""
    values = np.hstack(rows)
    width = float(np.ptp(values) or 1) / 13
    axes.set(xlim=(values.min() - 0.6 * width, values.max() + 0.6 * width), xlabel="σ₂")
    return width


def _printed_rows(printed: ArrayLike | None, rows: Array) -> Array:
    """The σ₂ of each printed number: the paper's fourteen, or else the table's own."""
    if printed is not None and np.size(printed) == len(SIGMA2S):
        return np.array(SIGMA2S)
    return rows


@figure(
    "All the networks",
    caption="Each dot is one restart, scored exactly, and each bar is the median of a row. The "
    "diamonds were measured on test data, so they include its noise.",
    alt="Fourteen columns of dots. With a sigmoid output their medians rise from about two to "
    "twenty millionths as σ₂ grows, and one dot at σ₂ = 1.5 is near 0.05. With a linear output "
    "they are higher, but still below most of the paper's gaps, which lie near one thousandth.",
    height=3.5,
)
def all_restarts(
    axes: Axes, table: NormalTable, printed_gaps: ArrayLike | None = None, *others: NormalTable
) -> None:
    """The exact excess risk of every restart in one or more tables, and the paper's gaps."""
    tables, printed_at = (table, *others), _printed_rows(printed_gaps, table.sigma2s)
    width = _spread_axis(axes, printed_at, *(each.sigma2s for each in tables)) / len(tables)
    log_axis(axes.yaxis, [1e-9, 1e-7, 1e-5, 1e-3, 0.1])
    axes.set(ylim=(3e-10, 3), ylabel="excess risk")
    for k, (each, color) in enumerate(zip(tables, cycle([VIOLET, TEAL, ROSE]), strict=False)):
        excess, rows = each.excess_risk, each.sigma2s + 0.8 * width * (k - len(others) / 2)
        across = rows[:, None] + width * np.linspace(-0.26, 0.26, excess.shape[1])
        axes.plot(across.ravel(), excess.ravel(), "o", color=color, markersize=2.4, alpha=0.55)
        medians = np.median(excess, axis=1).clip(4e-10)
        name = "linear output" if each.networks[0].targets else "sigmoid output"
        axes.hlines(medians, rows - 0.4 * width, rows + 0.4 * width, color, lw=2, label=name)
    if printed_gaps is not None:
        axes.plot(printed_at, printed_gaps, "D", color=GOLD, markersize=4, label="the paper's gaps")
    axes.legend(loc="upper center", ncols=3, borderaxespad=0, columnspacing=1, handlelength=1.2)


@explorer(
    "The best of several",
    caption="Each dot is a network's error on a test set of its own, less the Bayes error. Pick "
    "the lowest of several and it falls through a floor that no rule can pass. An arrowhead "
    "marks a failed restart, off the scale.",
    alt="Test errors scattered above and below a dotted zero line, for fourteen values of σ₂. A "
    "line joins the lowest in each column, and sinks below zero as networks are added. The "
    "paper's fourteen results all lie below zero too.",
    sliders=[
        Slider("count", "networks to pick from", range(1, 21), 1, allowed=ANY_RESTART, kind="time")
    ],
    presets={"As in the paper": {"count": 20}},
    height=3.2,
)
def best_of_several(
    axes: Axes,
    test_errors: np.ndarray | None = None,
    printed: ArrayLike | None = None,
    table: NormalTable | None = None,
) -> Update:
    """The least test error among the first few restarts in each row of `table`, or of Table 1."""
    if test_errors is None:
        rng = np.random.default_rng(0)
        table = table or normal_table(epochs=100, rng=rng)
        pairs, priors = zip(table.networks, table.sigma2s, strict=True), priors_of(table)
        test_errors = np.array([held_out_error(*pair, rng=rng, priors=priors) for pair in pairs])
    floors = np.array([bayes_rule(sigma2).risk().value for sigma2 in SIGMA2S])
    rows, least = (table.sigma2s, table.bayes_error) if table else (np.array(SIGMA2S), floors)
    if len(test_errors) != len(rows):
        raise ValueError(f"test_errors has {len(test_errors)} rows; pass their table as table=.")
    gaps = test_errors - least[:, None]
    reach = max(0.0055, -1.05 * gaps.min())
    _spread_axis(axes, rows, _printed_rows(printed, rows))
    axes.set(ylim=(-reach, 1.3 * reach), ylabel="test error − L*")
    bayes_floor(axes, label="Bayes error")
    (cloud,) = axes.plot([], [], "o", color=MUTED, markersize=2.8, alpha=0.55)
    (best,) = axes.plot([], [], "o-", color=VIOLET, linewidth=1.2, label="our best")
    if printed is not None:
        beside = np.add(SIGMA2S, 0.12)
        axes.plot(beside, printed - floors, "D", color=GOLD, ms=4, label="the paper's best")
    axes.legend(loc="upper center", ncols=3, borderaxespad=0, columnspacing=1.2)

    def update(count: int) -> str:
        chosen = gaps[:, :count]
        count, lowest = chosen.shape[1], chosen.min(axis=1)  # the table may have fewer
        cloud.set_data(np.repeat(rows, count), chosen.ravel())
        best.set_data(rows, lowest)
        return (
            f"The best of {count} seems to beat the Bayes rule in {sum(lowest < 0)} of "
            f"{len(rows)} rows."
        )

    return update
