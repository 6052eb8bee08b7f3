"""The welcome page: three explorers, each on an exact formula, and a map of the book."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from lib.ancillary import AncillaryModel
from lib.bayes import BayesRule
from lib.checks import Support
from lib.families import GeometricBrownianMotion, Normal
from lib.pictures.parts import (
    FLOOR,
    WITH_Z,
    WITHOUT_Z,
    bundle,
    class_style,
    log_axis,
    refined,
    shading,
    size_axis,
    small,
    stretches,
)
from lib.pictures.parts.hourglass import hourglass
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import BLUE, GOLD, INK, MUTED, ORANGE, VIOLET

_SPREADS = np.arange(1, 8.1, 0.25)
_DRIFTS = np.arange(1, 21) / 10
_SIZES = finer([1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100], 20)


def _error_curve(
    axes: Axes, settings: np.ndarray, rule: Callable[[float], BayesRule]
) -> Callable[[float], float]:
    """Draw each setting's Bayes error, and return ``mark(setting)``, which gives its error."""
    axes.set(ylim=(0, 0.53), ylabel="Bayes error")
    axes.plot(settings, [rule(setting).risk().value for setting in settings], **FLOOR)
    (dot,) = axes.plot([], [], "o", color=INK, markersize=8)

    def mark(setting: float) -> float:
        error = rule(setting).risk().value
        dot.set_data([setting], [error])
        return error

    return mark


@explorer(
    "Two classes that differ only in spread",
    caption="The best rule names the class whose curve is higher. Each class is misjudged in "
    "the area of its own colour, and the Bayes error is the average of the two areas.",
    alt="A narrow and a wide bell curve with the same centre, and two vertical boundaries where "
    "they cross. Then the Bayes error, falling from one half as the wide curve widens.",
    sliders=[
        Slider(
            "sigma2",
            "spread σ₂",
            _SPREADS,
            start=2.5,
            format=".2f",
            allowed=Support(1e-3, 1e3, closed=True),
            drag={1: "x"},
        )
    ],
    presets={"Identical": {"sigma2": 1}, "Far apart": {"sigma2": 8}},
    panels=2,
)
def same_mean(left: Axes, right: Axes) -> Update:
    """N(0, 1) against N(0, σ₂²), with the Bayes boundary and error."""

    def rule(sigma2: float) -> BayesRule:
        return BayesRule([Normal(0, 1), Normal(0, sigma2)])

    x = np.linspace(-7, 7, 201)
    left.set(xlim=(-7, 7), ylim=(0, 0.43), xlabel="observation x", ylabel="density")
    left.plot(x, Normal(0, 1).pdf(x), **class_style(0))
    (wide,) = left.plot([], [], **class_style(1))
    left.text(-6.7, 0.36, "class 1\nspread 1", color=BLUE)
    left.text(6.9, 0.11, "class 2\nspread σ₂", color=ORANGE, ha="right")
    cuts = bundle(left, color=INK, linewidth=1.1)
    tints = shading(left, BLUE, 0.4), shading(left, ORANGE, 0.3)
    right.set(xlim=(0.8, 8.2), xlabel="σ₂")
    mark = _error_curve(right, _SPREADS, rule)

    def update(sigma2: float) -> str:
        best, grid = rule(sigma2), refined(x, 0, sigma2)
        regions, edges = best.regions(), best.boundaries()
        wide.set_data(grid, best.classes[1].pdf(grid))
        cuts(edges[:, None], [0, 0.43])
        for k, tint in enumerate(tints):
            places, mistaken = stretches(regions, 1 - k, grid)
            tint(places, mistaken * best.classes[k].pdf(places))
        advice = "The classes are the same"
        if len(edges):
            advice = f"Say class 1 when |x| {'≤' if sigma2 > 1 else '≥'} {edges[-1]:.3f}"
        return f"{advice}. The Bayes error is {mark(sigma2):.4f}."

    return update


@explorer(
    "A rising or a falling drift",
    caption="Twelve prices drift up and twelve drift down, over one unit of time. The best rule "
    "ignores the route and looks only at which side of the threshold a path ends on.",
    alt="Two bundles of jagged price paths that start at one and fan out, with a threshold "
    "marked where they end. Then the Bayes error, falling as the drift grows.",
    sliders=[
        Slider(
            "drift",
            "drift Λ",
            _DRIFTS,
            start=1,
            format=".1f",
            allowed=Support(0, 100, closed=True),
            drag={1: "x"},
        )
    ],
    presets={"Faint": {"drift": 0.1}, "Strong": {"drift": 2}},
    panels=2,
)
def two_drifts(left: Axes, right: Axes) -> Update:
    """Geometric Brownian motions of drift ±Λ over a horizon of 1, with the Bayes threshold."""

    def rule(drift: float) -> BayesRule:
        return BayesRule([GeometricBrownianMotion(drift, 1), GeometricBrownianMotion(-drift, 1)])

    times = np.linspace(0, 1, 81)
    log_axis(left.yaxis, [0.01, 0.1, 1, 10, 100])
    left.set(xlim=(0, 1.36), xticks=[0, 0.5, 1], ylim=(0.004, 100), xlabel="time", ylabel="price")
    bundles = [bundle(left, linewidth=0.8, alpha=0.8, **class_style(k)) for k in (0, 1)]
    ends = [left.plot([], [], "o^"[k], color=(BLUE, ORANGE)[k], markersize=4)[0] for k in (0, 1)]
    left.text(0.03, 40, "drift +Λ", color=BLUE)
    left.text(0.03, 0.008, "drift −Λ", color=ORANGE)
    threshold = rule(1).boundaries()[0]  # the same for every drift
    left.plot([0.94, 1.36], [threshold, threshold], color=INK, linewidth=1.6)
    left.text(1.06, threshold * 1.3, "say\n“rising”", color=BLUE, va="bottom")
    left.text(1.06, threshold / 1.3, "say\n“falling”", color=ORANGE, va="top")
    right.set(xlim=(0, 2.05), xlabel="Λ")
    mark = _error_curve(right, _DRIFTS, rule)

    def update(drift: float) -> str:
        for k, sign in enumerate((1, -1)):
            paths = GeometricBrownianMotion(sign * drift, 1).sample_paths(12, times, rng=k)
            bundles[k](times, paths)
            ends[k].set_data(np.ones(len(paths)), paths[:, -1])
        advice = f"Say “rising” when the price ends above {threshold:.3f}"
        if not drift:
            advice = "With no drift the classes are the same"
        return f"{advice}. The Bayes error is {small(mark(drift), '.4f')}."

    return update


@explorer(
    "A useless variable that halves the excess error",
    caption="Both estimates aim at the true boundary, but the one that uses Z in training scatters "
    "less. Its rule ends up about half as far above the Bayes error.",
    alt="Two bell curves centred on the true boundary; the one for the estimate that uses Z "
    "is taller and narrower. Then two falling lines of excess error against n on logarithmic "
    "axes, the one with Z running below the other.",
    sliders=[
        Slider(
            "n",
            "training cases n",
            _SIZES,
            start=10,
            allowed=Support(1, 10**6, discrete=True),
            kind="time",
            drag={1: "x"},
        )
    ],
    presets={"One case": {"n": 1}, "A hundred": {"n": 100}},
    panels=2,
)
def two_estimates(left: Axes, right: Axes) -> Update:
    """The laws of Priebe's two boundary estimates, and their exact excess errors."""
    model = AncillaryModel(half_gap=1, cov=[[2, 1], [1, 1]])
    miss = np.linspace(-1.6, 1.6, 241)
    left.set(xlim=(-1.6, 1.6), ylim=(0, 4.2), xlabel="estimate − true boundary", ylabel="density")
    left.axvline(0, color=MUTED, linewidth=0.8)
    size_axis(right, [1, 10, 100], "n")
    log_axis(right.yaxis, [0.001, 0.01, 0.1])
    right.set(ylim=(3e-4, 0.12), ylabel="excess error")
    right.text(7, 0.022, "without Z", color=GOLD)
    right.text(8, 0.0028, "with Z", color=VIOLET, ha="right")
    curves, dots = [], []
    for slope, style, label in [(0, WITHOUT_Z, "without Z"), (1, WITH_Z, "with Z")]:
        right.plot(_SIZES, model.expected_error(_SIZES, slope) - model.bayes_error, **style)
        curves += left.plot([], [], label=label, **style)
        dots += right.plot([], [], "o", color=style["color"], markersize=8)
    left.legend(handlelength=1.4, borderaxespad=0)

    def update(n: int) -> str:
        excess = [model.expected_error(n, slope) - model.bayes_error for slope in (0, 1)]
        for slope in (0, 1):
            sd = float(np.sqrt(model.variance(n, slope)))
            grid = refined(miss, 0, sd)
            curves[slope].set_data(grid, Normal(0, sd).pdf(grid))
            dots[slope].set_data([n], [excess[slope]])
        without, with_z = (small(float(each), ".5f") for each in excess)
        return (
            f"The excess error is {without} without Z and {with_z} with it, "
            f"a ratio of {model.excess_ratio(n):.3f}."
        )

    return update


@figure(
    "A map of the book",
    caption="Each thread is one measurement. The training cases narrow to one number and a new "
    "case to another, and the gap between the two decides. The numbers are chapters.",
    alt="An hourglass of threads. Those of the training cases meet in one point, and those of a "
    "new case in a second point beside it. Labels give the chapters that treat each part.",
    height=3.9,
)
def book_map(axes: Axes) -> None:
    """The last chapter's picture, labelled with the chapters."""
    hourglass(
        axes,
        {
            "training": "Training cases",
            "aligned": "learning from\nlabels: 6–10",
            "corrected": "what else helps:\n11, 12, 16",
            "gap": "the best rule: 1, 4, 5, 14",
            "mean": "sufficient\nstatistics:\n2, 3",
            "new": "A new case",
            "model": "is the model\nright? 10, 13, 15",
        },
    )
