"""The pictures of chapter 9, What sufficiency buys."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lib.checks import POSITIVE_COUNTS, Support
from lib.experiments import sufficiency
from lib.experiments.learned_statistic import StatisticSearch, search_for_statistic, span_score
from lib.experiments.learners import DENSE_UNITS
from lib.experiments.sufficiency import BAYES_ERROR, PLANS, Problem, examples_needed
from lib.families import Gamma, Normal
from lib.learning.summing import SummingNetwork
from lib.numerics.arrays import Array
from lib.pictures.parts import (
    bundle,
    class_style,
    log_axis,
    moving_ruler,
    network,
    no_y_axis,
    size_axis,
    small,
)
from lib.pictures.rivals import STYLES, banded_curve, marked_style, smooth_style
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import BLUE, GOLD, INK, MUTED, ORANGE, PAPER, ROSE, TEAL, VIOLET

_LENGTHS = (1, 3, 10, 30, 100)
_PROBLEMS = {"shift": Problem.shift, "spread": Problem.spread}
_TARGET = 0.01
_RESTARTS = 12
_QUICK_PLANS = {name: {10: 2, 200: 2} for name in PLANS}  # for an n that the chapter did not run


def _length_slider(lengths: Iterable[float], most: int, **how: Any) -> Slider:
    allowed = Support(1, most, discrete=True)
    return Slider("n", "observations n", lengths, start=1, allowed=allowed, kind="time", **how)


@explorer(
    "Longer cases, fainter evidence",
    caption="The classes move together as n grows, so that a whole case always has the same Bayes "
    "error. Of the four learners, only the dense network needs more weights for a longer case.",
    alt="First panel: the densities of one observation in the two classes, which nearly coincide "
    "at n = 100. Second panel: the number of fitted values against n, rising steeply for the "
    "dense network and flat for the summing network, the plug-in rule and the neuron.",
    sliders=[
        _length_slider([*finer(_LENGTHS, 24), 150, 200, 300, 500, 700, 1000], 10**6, drag={1: "x"}),
        Slider("problem", "problem", list(_PROBLEMS), start="shift"),
    ],
    panels=2,
)
def fainter_evidence(left: Axes, right: Axes, bayes_error: float = BAYES_ERROR) -> Update:
    """One observation's densities, and each learner's size, as n grows."""
    x = np.linspace(-6, 6, 161)
    left.set(xlim=(-6, 6), ylim=(0, 0.44), xlabel="one observation", ylabel="density")
    densities = [left.plot([], [], **class_style(k))[0] for k in (0, 1)]
    left.text(5.9, 0.40, "class 1", color=BLUE, ha="right")
    left.text(5.9, 0.36, "class 2", color=ORANGE, ha="right")

    ns = np.geomspace(1, 1000, 40)
    size_axis(right, [1, 10, 100, 1000], "n")
    log_axis(right.yaxis, [1, 10, 100, 1000, 10000])
    right.set(ylim=(1, 25000), ylabel="values to fit")
    counts = [DENSE_UNITS * (ns + 2) + 1, 24 + 0 * ns, 3 + 0 * ns, 4 + 0 * ns]
    places = [(1.15, 700), (35, 31), (35, 1.45), (35, 5.3)]
    for name, count, place in zip(PLANS, counts, places, strict=True):
        right.plot(ns, count, **smooth_style(name))
        right.text(*place, name, color=STYLES[name]["color"], fontsize=9)
    (dots,) = right.plot([], [], "o", color=INK, markersize=4)

    def update(n: int, problem: str) -> str:
        first, second = _PROBLEMS[problem](n, bayes_error).classes
        for line, law in zip(densities, (first, second), strict=True):
            line.set_data(x, law.pdf(x))
        weights = DENSE_UNITS * (n + 2) + 1
        dots.set_data([n] * 4, [weights, 24, 3, 4])
        if problem == "shift":
            gap = f"The means are ±{small(first.mean, '.2f' if n <= 100 else '.3f')}"
        else:
            gap = f"σ₂ is {second.sd:.{2 if second.sd > 1.01 else 5}f}"
        return f"{gap}. The dense network has {weights:,} weights."

    return update


@figure(
    "A summing network, after training",
    caption="Every observation passes through the same two subnetworks, and the output "
    "layer sees only their sums. What one observation adds to g₁ − g₂ follows the true "
    "log likelihood ratio where the data lie, and falls short of it beyond.",
    alt="First panel: inputs x₁ to xₙ each feed two summing units, which feed two class scores "
    "through labelled weights. Second panel: the learned curve lies on a downward parabola in the "
    "middle and flattens in both tails.",
    panels=2,
)
def summing_diagram(left: Axes, right: Axes, trained: SummingNetwork, problem: Problem) -> None:
    """A two-class network with its output weights, and the vote that it gives an observation."""
    layers = [["x₁", "x₂", "⋯", "xₙ"], ["Σ ρ₁(xᵢ)", "Σ ρ₂(xᵢ)"], ["g₁", "g₂"]]
    network(left, layers, label_at=0.68)([np.full((4, 2), np.nan), trained.weights])
    heights = list(product([7 / 8, 5 / 8, 3 / 8, 1 / 8], [3 / 4, 1 / 4]))
    bundle(left, color=MUTED, linewidth=0.9, zorder=1)([0, 1], heights)
    left.text(0.5, 0.86, "ρ₁", color=MUTED, ha="center")
    left.text(0.5, 0.11, "ρ₂", color=MUTED, ha="center")

    x = np.linspace(-6, 6, 121)
    truth = problem.log_odds(x[:, None])
    vote = trained.scores(np.repeat(x[:, None], trained.n, axis=1)) @ [1, -1] / trained.n
    right.set(xlim=(-6, 6), ylim=(-6, 1.4), xlabel="one observation", ylabel="share of g₁ − g₂")
    right.plot(x, truth, color=INK, linewidth=1.2, label="true")
    right.plot(x, vote, color=VIOLET, label="learned")
    right.legend(loc="lower center")


def _curve_axes(
    panels: tuple[Axes, Axes], curves: pd.DataFrame, bayes_error: float, target: float
) -> Callable[[pd.DataFrame], None]:
    """Make room for ``curves``, a panel a problem, and return ``show(rows)``."""
    sizes = curves.index.get_level_values("N")
    names = curves.index.unique("learner")
    moves = {}
    for axes, problem in zip(panels, _PROBLEMS, strict=True):
        log_axis(axes.xaxis, [10, 100, 1000, 10000])
        log_axis(axes.yaxis, [0.0001, 0.001, 0.01, 0.1])
        axes.set(xlim=(min(8, 0.8 * sizes.min()), max(14000, 1.3 * sizes.max())), ylim=(5e-6, 0.8))
        axes.set(title=problem.capitalize(), xlabel="training cases N", ylabel="excess risk L − L*")
        for level, label in (0.5 - bayes_error, "coin toss"), (target, "target"):
            axes.axhline(level, color=MUTED, linewidth=0.7)
            axes.text(13500, level * 1.15, label, color=MUTED, fontsize=9, ha="right")
        for name in dict.fromkeys([*(name for name in STYLES if name in names), *names]):
            moves[problem, name] = banded_curve(axes, name)
    panels[1].legend(loc="lower left", fontsize=9, borderaxespad=0.1, labelspacing=0.3)

    def show(rows: pd.DataFrame) -> None:
        groups = dict(list(rows.groupby(["problem", "learner"])))
        for key, move in moves.items():
            curve = groups.get(key, rows[:0])
            move(curve.index.get_level_values("N"), curve["excess"], curve["se"])

    return show


def _cases_needed(excess: "pd.Series[float]", target: float) -> str:
    """The cases that reach the target, to two digits, or the end of the curve that it is beyond."""
    sizes = excess.index.get_level_values("N")
    size = examples_needed(excess, target)
    if np.isinf(size):
        return f"over {sizes[-1]:,}"
    return f"at most {sizes[0]:,}" if size == sizes[0] else f"{float(f'{size:.2g}'):,.0f}"


@explorer(
    "Four learning curves",
    caption="Mean excess risk over the Bayes error, with bands of one standard error. "
    "A learner has had enough cases where its curve falls through the target.",
    alt="Two panels with logarithmic axes, for the shift and the spread problem. Four curves of "
    "excess risk fall as the training size grows. At n = 1 they run together. For each n, the "
    "readout says where the dense network's curve and the neuron's reach the target.",
    sliders=[_length_slider(_LENGTHS, 120, trains=True)],
    panels=2,
    height=3.3,
)
def learning_race(
    left: Axes,
    right: Axes,
    curves: pd.DataFrame | None = None,
    bayes_error: float = BAYES_ERROR,
    target: float = _TARGET,
) -> Update:
    """The table of ``sufficiency.learning_curves``, one n at a time. Any other n is trained."""

    @cache
    def quick(n: int) -> pd.DataFrame:
        return sufficiency.learning_curves([n], _QUICK_PLANS, 0, bayes_error)

    table = pd.concat(map(quick, _LENGTHS)) if curves is None else curves
    given = dict(list(table.groupby("n")))
    show = _curve_axes((left, right), table, bayes_error, target)

    def update(n: int) -> str:
        rows = given[n] if n in given else quick(n)
        show(rows)
        sentences = [] if n in given else ["A rough run, on two training sets a point."]
        for problem, part in rows.groupby("problem"):
            needs = {
                str(name).removesuffix(" on T"): _cases_needed(curve["excess"], target)
                for name, curve in part.groupby("learner")
            }
            first, *others = [
                name for name in ("dense network", "neuron") if name in needs
            ] or needs
            rest = "".join(f", the {name} {needs[name]}" for name in others)
            sentences.append(
                f"{str(problem).title()}: the {first} needs {needs[first]} cases{rest}."
            )
        return " ".join(sentences)

    return update


@figure(
    "Adding up, or treating alike?",
    caption="Learning curves on the longest cases, with bands of one standard error. Hollow marks "
    "are the controls. Sorting the readings rescues the dense network, and giving each reading "
    "weights of its own ruins the neuron.",
    alt="Two panels with logarithmic axes, for the shift and the spread problem. In both, the "
    "sorted network runs near the neuron on T and meets the target within about a hundred cases. "
    "The unshared neuron needs thousands, and the dense network thousands or more.",
    panels=2,
    height=3.3,
)
def race_of_controls(
    left: Axes,
    right: Axes,
    curves: pd.DataFrame,
    bayes_error: float = BAYES_ERROR,
    target: float = _TARGET,
) -> None:
    """``curves`` holds learning curves at one n, indexed by problem, learner and N."""
    _curve_axes((left, right), curves, bayes_error, target)(curves)
    for axes in left, right:  # a control crosses the place where the target is usually named
        axes.texts[-1].set(x=9, y=target / 1.2, ha="left", va="top")


@figure(
    "The price of raw input grows with n",
    caption="Training cases needed to meet the target on the shift problem. The dense "
    "network follows the formula for a rule that must find its direction among n. The learners "
    "that treat their observations alike hardly notice n.",
    alt="On logarithmic axes, the dense network's points climb beside a nearly straight line from "
    "about 20 cases at n = 1 to about 2,000 at n = 100. Three other curves stay between 10 and 60.",
    height=3.1,
)
def price_of_raw_input(axes: Axes, needed: pd.DataFrame, formula: Array) -> None:
    """``needed`` has a row for each n and a column a learner; ``formula`` is for n = 1, 2, …."""
    size_axis(axes, list(needed.index), "observations in a case, n")
    log_axis(axes.yaxis, [10, 100, 1000, 10000])
    top = max(3500, 1.3 * np.ma.masked_invalid(np.r_[needed.to_numpy().ravel(), formula]).max())
    axes.set(ylim=(8, top), ylabel="training cases needed")
    for name in needed:
        axes.plot(needed.index, needed[name], **marked_style(str(name)))
    axes.plot(np.arange(1, len(formula) + 1), formula, color=INK, linewidth=1, label="formula")
    axes.legend(loc="upper left")


def _standard(columns: Array) -> Array:
    return np.asarray((columns - columns.mean(axis=0)) / columns.std(axis=0))


@explorer(
    "Looking for the statistic",
    caption="The subnetworks need not resemble the components of T. The test is whether some "
    "combination of them (thick) reproduces each component (thin). All are standardized.",
    alt="First panel: the responses of two subnetworks, curves of no familiar shape. Second "
    "panel: the two components of the sufficient statistic as thin lines, with the best "
    "combinations of the subnetworks lying close to them after training and, in most restarts, "
    "straying before.",
    sliders=[
        Slider("family", "family", ["normal", "gamma"], start="normal"),
        Slider("weights", "weights", ["untrained", "trained"], start="trained"),
        Slider(
            "restart",
            "restart",
            range(1, _RESTARTS + 1),
            start=1,
            allowed=POSITIVE_COUNTS,
            kind="sample",
        ),
    ],
    panels=2,
)
def statistic_found(
    left: Axes, right: Axes, searches: tuple[StatisticSearch, StatisticSearch] | None = None
) -> Update:
    """``searches`` holds one search on normal classes and one on gamma classes."""
    if searches is None:
        searches = (
            search_for_statistic([Normal(-1, 1), Normal(1, 1), Normal(0, 2)], size=60, rng=0),
            search_for_statistic([Gamma(2, 1), Gamma(4, 0.5), Gamma(4, 1)], size=60, rng=0),
        )
    for axes, title in (left, "The two subnetworks"), (right, "Their best combinations"):
        axes.set(xlim=(0, 1.13), ylim=(-5.6, 7), title=title)
    rulers = [moving_ruler(axes, "one observation x") for axes in (left, right)]
    raw = [left.plot([], [], color=color)[0] for color in (VIOLET, ROSE)]
    fits = [right.plot([], [], color=color, linewidth=3, alpha=0.7)[0] for color in (TEAL, GOLD)]
    truths = [right.plot([], [], color=INK, linewidth=0.9)[0] for _ in fits]
    left.legend(raw, ["ρ₁", "ρ₂"], loc="upper center", ncols=2)
    names = [right.text(1.02, 0, "", color=color, va="center") for color in (TEAL, GOLD)]

    def update(family: str, weights: str, restart: int) -> str:
        search = searches[family == "gamma"]
        if restart > len(search.trained):
            raise ValueError(f"The search had {len(search.trained)} restarts; run it with more.")
        x = search.points
        wanted = _standard(np.c_[x, np.log(x) if family == "gamma" else x**2])
        chosen = (search.trained if weights == "trained" else search.untrained)[restart - 1]
        found = _standard(chosen.responses(x))
        best = found @ np.linalg.lstsq(found, wanted)[0]
        shown = np.searchsorted(x, np.linspace(x[0], x[-1], 50)).clip(max=len(x) - 1)
        across = (x[shown] - x[0]) / np.ptp(x)
        for lines, values in (raw, found), (fits, best), (truths, wanted):
            for line, column in zip(lines, values[shown].T, strict=True):
                line.set_data(across, column)
        for j, name in enumerate(["x", "log x" if family == "gamma" else "x²"]):
            names[j].set(text=name, y=wanted[-1, j])
        for ruler in rulers:
            ruler(x[0], x[-1])
        score = span_score(found, wanted)
        return f"Score r = {score:.3f}: {1 - score**2:.1%} of the worst combination is unexplained."

    return update


@figure(
    "Trained networks against their controls",
    caption="Each mark is one restart, and further left is better. With these trios, training "
    "finds the family's own statistic. It does not find another family's, and with two classes "
    "it is unreliable.",
    alt="Four rows of marks on a logarithmic axis of unexplained variance. In the rows for three "
    "normal and three gamma classes, the trained marks cluster below 3% and the untrained ones lie "
    "mostly far to their right. In the other two rows the two kinds of mark overlap.",
    height=3.3,
)
def scores_against_controls(axes: Axes, scores: Mapping[str, tuple[Array, Array]]) -> None:
    """``scores`` maps a row's name to its trained and its untrained scores."""
    log_axis(axes.xaxis, [0.001, 0.01, 0.1, 1])
    axes.set(xlim=(4e-4, 1.2), ylim=(len(scores) - 0.55, -1.05), xlabel="unexplained share, 1 − r²")
    no_y_axis(axes)
    for row, (name, (trained, untrained)) in enumerate(scores.items()):
        axes.text(4.2e-4, row - 0.22, name, fontsize=9)
        heights = np.full(len(trained), row)
        left_over = 1 - np.square([trained, untrained])
        (solid,) = axes.plot(left_over[0], heights, "o", color=VIOLET, alpha=0.75)
        (hollow,) = axes.plot(left_over[1], heights + 0.2, "o", color=MUTED, mfc=PAPER)
    axes.legend([solid, hollow], ["trained", "untrained"], ncols=2, borderaxespad=0)
