"""The pictures of chapter 10, Efficiency and robustness."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import expit

from lib.bayes import BayesRule
from lib.checks import Support
from lib.experiments.efficiency import efron_efficiency
from lib.experiments.robustness import FAULTS, VOTE_GRID, World, stress_test
from lib.families import Normal, Poisson
from lib.pictures.parts import FLOOR, class_style, log_axis, shading, signed, small
from lib.pictures.rivals import STYLES, banded_curve, smooth_style
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import BLUE, INK, MUTED, ORANGE, ROSE, TEAL

_LEARNERS = ("plug-in rule", "neuron on T", "summing network")
_FAULT_NAMES = {"glitches": "contamination", "heavy tails": "tails", "wrong labels": "wrong_labels"}


def _efron_axes(axes: Axes, farthest: float = 6) -> None:
    """Draw Efron's curve."""
    distances = np.linspace(0, farthest, 61)
    axes.set(xlim=(0, 1.03 * farthest), ylim=(0, 1.08), ylabel="efficiency of the neuron")
    axes.set_xlabel("distance between the classes, Δ")
    axes.plot(distances, efron_efficiency(distances), color=INK, linewidth=1.4)


@explorer(
    "The cases that teach the neuron",
    caption="The shaded area is the density of the cases, weighted by 4η(1−η), which is 1 on "
    "the boundary and 0 where the class is certain. As the classes part, the neuron is left with "
    "few cases that count, and its efficiency falls.",
    alt="First panel: two bell curves with a shaded hump between them, which shrinks as they "
    "separate. Second panel: a curve that stays near 1 until the distance is about 1.5 and then "
    "falls towards 0, with a dot at the chosen distance.",
    sliders=[
        Slider(
            "distance",
            "distance Δ",
            sorted([*np.arange(0.5, 6.1, 0.25), 2.56, 3.29, 4.11, 4.65]),  # errors of 10, 5, 2, 1%
            start=1,
            format=".2f",
            allowed=Support(0, 10, closed=True),
            drag={1: "x"},
        )
    ],
    presets={"Overlapping": {"distance": 1}, "Half wasted": {"distance": 3.5}},
    panels=2,
)
def cases_that_count(left: Axes, right: Axes) -> Update:
    """The cases that inform logistic regression, and its efficiency."""
    x = np.linspace(-6, 6, 161)
    left.set(xlim=(-6, 6), ylim=(0, 0.41), xlabel="first measurement x₁", ylabel="share × density")
    lines = [left.plot([], [], **class_style(k))[0] for k in (0, 1)]
    left.text(5.9, 0.22, "class 1", color=BLUE, ha="right")
    left.text(-5.9, 0.22, "class 2", color=ORANGE)
    shade = shading(left, TEAL, 0.3)
    _efron_axes(right)
    (dot,) = right.plot([], [], "o", color=TEAL, markersize=8)

    def update(distance: float) -> str:
        classes = [Normal(sign * distance / 2, 1) for sign in (1, -1)]
        shares = [law.pdf(x) / 2 for law in classes]
        for line, share in zip(lines, shares, strict=True):
            line.set_data(x, share)
        shade(x, 4 * BayesRule(classes).posterior(x).prod(axis=1) * sum(shares))
        efficiency = float(efron_efficiency(distance))
        dot.set_data([distance], [efficiency])
        return (
            f"The Bayes error is {small(float(classes[0].cdf(0)), '.1%')}. The neuron needs "
            f"{100 / efficiency:,.0f} cases for every 100 that the plug-in rule needs."
        )

    return update


@figure(
    "Efron's curve and our simulation",
    caption="The curve is the large-sample formula, with nothing fitted. Each point is a ratio of "
    "two simulated mean excess risks, with a bar of two standard errors either way.",
    alt="A curve falls from 1 at distance 0 to about 0.04 at distance 6. Six points with short "
    "error bars, at distances from 1 to 4, lie on it or close to it.",
)
def efron_and_simulation(axes: Axes, table: pd.DataFrame) -> None:
    """The table of ``simulate_efficiency`` beside the formula."""
    _efron_axes(axes, max(6, 1.05 * table.index.max()))
    axes.errorbar(table.index, table["efficiency"], 2 * table["se"], fmt="s", color=TEAL, ms=4)
    axes.text(4.75, 0.21, "formula")
    axes.text(2.3, 0.55, "simulation", color=TEAL, ha="right")


@figure(
    "A likelihood with no summit",
    caption="Four cases at −2, −1, 1 and 2. If the middle two have crossed labels, one weight is "
    "best. If a threshold separates the labels, every increase in the weight fits better.",
    alt="Two curves of likelihood against the size of the weight. One has a low peak near 0.4 and "
    "falls to zero. The other rises for ever towards 1.",
    height=2.6,
)
def likelihood_without_summit(axes: Axes) -> None:
    """The logistic likelihood along the weight, for separable and for overlapping labels."""
    weights = np.linspace(0, 6, 121)
    axes.set(xlim=(0, 6), ylim=(0, 1.05), xlabel="size of the weight", ylabel="likelihood")
    for margins, color, line in ([2, 1, 1, 2], ROSE, "-"), ([2, -1, -1, 2], TEAL, "--"):
        likelihood = expit(np.outer(weights, margins)).prod(axis=1)
        axes.plot(weights, likelihood, color=color, linestyle=line)
    axes.text(2.6, 0.76, "labels 0, 0, 1, 1", color=ROSE)
    axes.text(1.7, 0.07, "labels 0, 1, 0, 1", color=TEAL)


def _describe(fault: str, level: float) -> str:
    """A short name for one level of a fault."""
    if fault == "tails":
        return f"ν = {signed(1 / level, '.3g')}" if level else "normal"
    return f"{signed(100 * level, '.3g')}%"


def _in_words(fault: str, level: float) -> str:
    """What one level of a fault does to the data."""
    if not level:
        return "Nothing is wrong"
    return {
        "contamination": "{} of the readings are glitches",
        "tails": "The noise is Student's, with {}",
        "wrong_labels": "{} of the labels are wrong",
    }[fault].format(_describe(fault, level))


@explorer(
    "Three learners in a faulty world",
    caption="The first panel shows mean error, with bands of one standard error, above the faulty "
    "world's own Bayes error. Above each severity stands its share of faults, or its degrees of "
    "freedom ν. The second panel shows the vote that a typical trained rule gives one reading, "
    "beside the Bayes rule's (thin). Only the network can learn to ignore a wild reading.",
    alt="First panel: error against the severity of the fault. With glitches or heavy tails the "
    "plug-in rule and the neuron climb far above the dotted Bayes error and the network stays "
    "near it. The readout gives the errors under each fault. Second panel: the true vote rises "
    "through zero and falls back for wild readings, and only the network's vote bends with it.",
    sliders=[
        Slider("fault", "fault", list(_FAULT_NAMES), start="glitches"),
        Slider(
            "severity",
            "severity",
            range(5),
            start=0,
            allowed=Support(0, 4, closed=True),
            drag={0: "x"},
            trains=True,
        ),
        Slider(
            "size",
            "training cases N",
            [30, 300],
            start=300,
            allowed=Support(20, 3000, discrete=True),
            trains=True,
        ),
    ],
    presets={
        "One glitch in ten": {"severity": 3},
        "Cauchy noise": {"fault": "heavy tails", "severity": 4},
        "Careless teacher": {"fault": "wrong labels", "severity": 4},
    },
    panels=2,
    height=3.3,
)
def faulty_worlds(left: Axes, right: Axes, table: pd.DataFrame | None = None) -> Update:
    """The table of ``stress_test``, one fault at a time. Any other level or size is trained.

    A fault's levels in the table are spread evenly over the severities 0 to 4.
    """
    given = (stress_test(replicates=2, rng=0) if table is None else table).reset_index()
    ladders = {key: np.unique([0, *rows["level"]]) for key, rows in given.groupby("fault")}

    @cache
    def quick(key: str, level: float, size: int) -> pd.DataFrame:
        return stress_test({key: [level]}, [size], replicates=3, rng=0).reset_index()

    left.set(xlim=(-0.55, 4.5), ylim=(0.04, 0.7), xticks=range(5), ylabel="error")
    left.set(xlabel="severity of the fault", yticks=[0.1, 0.2, 0.3, 0.4, 0.5])
    most = max(5, *map(len, ladders.values()))
    labels = [left.text(0, 0.06, "", color=MUTED, fontsize=9, ha="center") for _ in range(most)]
    moves = {name: banded_curve(left, name) for name in _LEARNERS}
    (floor,) = left.plot([], [], label="Bayes error", marker="_", **FLOOR)
    (cursor,) = left.plot([], [], color=MUTED, linewidth=7, alpha=0.18, solid_capstyle="butt")
    left.legend(loc="upper left", ncols=2, fontsize=9, borderaxespad=0.1, columnspacing=0.8)

    right.set(xlim=(-12, 12), ylim=(-4, 4), xlabel="one reading", ylabel="vote for class 1")
    right.axhline(0, color=MUTED, linewidth=0.6)
    votes = {name: right.plot([], [], **smooth_style(name))[0] for name in _LEARNERS}
    (truth,) = right.plot([], [], color=INK, linewidth=1)

    def update(fault: str, severity: float, size: int) -> str:
        key = _FAULT_NAMES[fault]
        ladder = ladders[key] if len(ladders.get(key, ())) > 1 else FAULTS[key]
        rungs = np.linspace(0, 4, len(ladder))
        for text in labels:
            text.set(x=0, text="")
        for text, rung, each in zip(labels, rungs, ladder, strict=False):
            text.set(x=rung, text=_describe(key, each))

        level = float(np.interp(severity, rungs, ladder))
        rows = given[(given["fault"] == key) & (given["N"] == size)]
        note = f"{_in_words(key, level)}. "
        if level not in rows["level"].to_numpy():
            rows = pd.concat([rows, quick(key, level, size)]).sort_values("level")
            note += "A rough run, on three training sets. "
        errors = []
        for name in _LEARNERS:
            curve = rows[rows["learner"] == name]
            places = np.interp(curve["level"], ladder, rungs)
            moves[name](places, curve["floor"] + curve["excess"], curve["se"])
            here = curve[curve["level"] == level].iloc[0]
            votes[name].set_data(VOTE_GRID, here["vote"])
            errors.append(f"{name} {here['floor'] + here['excess']:.2f}")
        floor.set_data(places, curve["floor"])
        cursor.set_data([severity] * 2, [0.09, 0.55])
        truth.set_data(VOTE_GRID, World(**{key: level}).vote(VOTE_GRID))
        return f"{note}Errors: {', '.join(errors)}; Bayes rule {here['floor']:.2f}."

    return update


@figure(
    "Visits to the doctor are not Poisson",
    caption="In each class, the share of records with each number of visits, and the Poisson law "
    "with the same mean. The real counts have more zeros and a far longer tail.",
    alt="On a logarithmic scale, two sets of points fall slowly from 0 to 30 visits, while the two "
    "fitted Poisson curves rise to a peak and plunge out of the picture before 16 visits.",
)
def visits_against_poisson(axes: Axes, counts: ArrayLike, labels: ArrayLike) -> None:
    """Observed shares and fitted Poisson laws."""
    counts, visits = np.asarray(counts), np.arange(31)
    log_axis(axes.yaxis, [1e-4, 1e-3, 1e-2, 1e-1])
    axes.set(xlim=(-0.6, 30.6), ylim=(1e-4, 0.6))
    axes.set(xlabel="visits", ylabel="share of the class")
    for k, (name, marker) in enumerate([("no limitation", "o"), ("physical limitation", "^")]):
        own = counts[np.equal(labels, k)]
        shares = (own[:, None] == visits).mean(axis=0)
        style = class_style(k)
        seen = shares > 0
        axes.plot(visits[seen], shares[seen], marker, color=style["color"], ms=4, label=name)
        axes.plot(visits, Poisson.fit(own).pdf(visits), linewidth=1.2, **style)
    axes.text(9.3, 3e-4, "Poisson", color=MUTED, ha="right")
    axes.legend()


@figure(
    "Three opinions of a frequent visitor",
    caption="The chance of a physical limitation according to each learner (the median over "
    "training sets), and the share found in the table, with two standard errors. The Poisson rule "
    "is nearly certain where the truth is one in three or four.",
    alt="The observed share rises gently from 0.1 at no visits to about 0.4 beyond 25. The neuron "
    "and the network run close to it. The plug-in rule starts too low and shoots up to 1 by 15.",
)
def chance_of_limitation(
    axes: Axes, counts: ArrayLike, labels: ArrayLike, table: pd.DataFrame
) -> None:
    """``table`` holds the rows of ``count_study`` for one training size."""
    axes.set(xlim=(-0.6, 40), ylim=(0, 1.04), xlabel="visits", ylabel="P(limitation | visits)")
    for name in _LEARNERS:
        axes.plot(table["probability"][name][:41], label=name, **smooth_style(name))
    bins = np.digitize(np.asarray(counts), [1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 41])
    groups = pd.DataFrame({"count": counts, "label": labels}).groupby(bins)
    means, errors = groups.mean(), groups.sem()
    axes.errorbar(
        means["count"], means["label"], 2 * errors["label"], fmt="o", color=INK, ms=3, lw=0.9
    )
    for name, place in zip(_LEARNERS, [(11.8, 0.8), (27.5, 0.64), (26, 0.2)], strict=True):
        axes.text(*place, name, color=STYLES[name]["color"], fontsize=9)
