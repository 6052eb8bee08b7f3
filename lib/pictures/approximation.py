"""The pictures of chapter 6, Networks that approximate a rule."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from scipy.interpolate import CubicSpline
from scipy.special import expit

from lib.bayes import BayesRule
from lib.checks import Support
from lib.experiments.approximation import (
    PARTS,
    implied_prior,
    largest_gap,
    tilt_estimate,
    tilt_loss,
    watch_inspector,
)
from lib.families import Beta, Normal
from lib.learning.approximation import SigmoidNetwork, fit_network, staircase, towers
from lib.numerics.arrays import Array
from lib.perceptron import estimator_neuron
from lib.pictures.parts import log_axis, network, shading, signed, small
from lib.pictures.parts.second_scale import second_scale
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import GOLD, INK, MUTED, TEAL, VIOLET

# Name: a function, and the two ends of its interval.
_TARGETS: dict[str, tuple[Callable[[Array], Array], float, float]] = {
    "wave": (lambda y: np.sin(2 * y) + y / 2, -3, 3),
    "parabola": (lambda y: 2 - y**2 / 2, -3, 3),
    "corner": (lambda y: np.abs(y - 0.5) - 1.5, -3, 3),
    "cube": (lambda y: y**3, 0, 2),
}
_UNITS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]
_ANY_UNITS = Support(1, 200, discrete=True)
_STEPS = finer([2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000], 30)
# Name: a teacher's a and b, and the parts in one of her batches.
_PRIORS = {f"a = {a}, b = {b}": (a, b, PARTS) for a, b in [(2, 8), (1, 4), (6, 3), (3, 12)]}
_PRIORS["another, n = 20"] = 3, 2, 20


@figure(
    "One reading, one search",
    caption="Each reading y gives its own curve of expected loss, and the Bayes estimate is "
    "at the bottom of it. The bottoms trace out the rule, which treats small readings as "
    "mostly noise, and believes large ones.",
    alt="First panel: three valley-shaped curves, for readings of 0, 2 and 4, each with a dot at "
    "its lowest point. Second panel: the estimate against the reading, flat near zero and "
    "approaching the diagonal far from it, with the same three dots.",
    panels=2,
)
def a_search_for_each_reading(left: Axes, right: Axes) -> None:
    """The posterior expected absolute loss for three readings, and the rule that results."""
    actions = np.linspace(-2, 6, 81)
    readings, y = np.array([0.0, 2, 4]), np.linspace(-6, 6, 121)
    right.plot(y, y, color=MUTED, linewidth=0.8, linestyle="--")
    right.plot(y, tilt_estimate(y), color=INK)
    estimates = tilt_estimate(readings)
    for reading, best, color in zip(readings, estimates, (VIOLET, GOLD, TEAL), strict=True):
        losses = tilt_loss(reading, np.append(actions, best))
        left.plot(actions, losses[:-1], color=color)
        left.plot(best, losses[-1], "o", color=color)
        left.text(best + 0.3 * (reading == 2), losses[-1] - 0.27, f"y = {reading:g}", color=color)
        left.texts[-1].set_horizontalalignment("left" if reading == 2 else "center")
        right.plot(reading, best, "o", color=color)
    left.set(xlim=(-2, 6), ylim=(0, 3), xlabel="estimate u", ylabel="expected loss, given y")
    right.set(xlim=(-6, 6), ylim=(-6, 6), xlabel="reading y", ylabel="Bayes estimate δ(y)")
    right.text(2.6, 3.2, "the reading", color=MUTED, ha="right")


@figure(
    "Three steps make a parabola",
    caption="The paper's Figure 1, drawn from its description: one input, a hidden layer of "
    "sigmoid neurons and a linear output. Each hidden unit adds one soft step, as high as its "
    "output weight, and three of them already follow 1 + y².",
    alt="First panel: a network in which the input y and a constant feed three sigmoid units, "
    "which with another constant feed one output; every edge carries its weight. Second panel: "
    "three steps of heights 1, 3 and 5, and their sum winding along a parabola.",
    panels=2,
    height=3.4,
)
def one_hidden_layer(left: Axes, right: Axes, built: SigmoidNetwork) -> None:
    """A small staircase for 1 + y² on [0, 3], as a diagram and as a sum of steps."""
    layers = [["y", "1"], ["S"] * len(built.heights) + ["1"], ["ρ"]]
    incoming = np.pad([built.slopes, built.offsets], ((0, 0), (0, 1)), constant_values=np.nan)
    connect = network(left, layers, spec="g", label_at=0.66)
    connect([incoming, np.append(built.heights, built.level)[:, None]])
    y = np.linspace(0, 3, 91)
    right.plot(y, 1 + y**2, color=INK, linewidth=1.2, label="1 + y²")
    right.plot(y, built(y), color=VIOLET, label="network ρ")
    steps = right.plot(y, built.hidden(y) * built.heights, color=GOLD, linewidth=1, linestyle="--")
    steps[0].set_label("weighted hidden units")
    right.set(xlim=(0, 3), ylim=(-0.2, 10.5), xlabel="y")
    right.legend(loc="upper left")


@explorer(
    "A function from steps",
    caption="The network is written down from the target's values, with no training. Once the "
    "cells are narrow, doubling the number of hidden units about halves the largest gap.",
    alt="First panel: a smooth target curve and a network's response, a rounded staircase that "
    "follows it. Second panel: the largest gap between them against the number of hidden units, "
    "falling along a nearly straight line on logarithmic axes.",
    sliders=[
        Slider("target", "target", _TARGETS, start="wave"),
        Slider("units", "hidden units M", _UNITS, start=6, allowed=_ANY_UNITS, drag={1: "x"}),
        Slider(
            "sharpness",
            "sharpness κ",
            [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 12, 20, 30],
            start=30,
            allowed=Support(1e-6, 1e6, closed=True),
        ),
    ],
    presets={"Soft steps": {"sharpness": 4, "units": 24}, "Very soft": {"sharpness": 1}},
    panels=2,
)
def a_function_from_steps(left: Axes, right: Axes) -> Update:
    """Example 1: the staircase network as its hidden layer grows."""
    left.set(xlim=(-3, 3), ylim=(-2.8, 3.2), xlabel="y")
    (wanted,) = left.plot([], [], color=INK, linewidth=1.2, label="target f")
    (response,) = left.plot([], [], color=VIOLET, label="network ρ")
    (rise,) = left.plot(
        [], [], color=GOLD, linewidth=2, marker="_", markersize=8, markeredgewidth=3
    )
    left.legend(loc="upper center", ncols=2, borderaxespad=0)
    cube_across = second_scale(left.xaxis, 0, 2)
    cube_up = second_scale(left.yaxis, -0.4, 9.6)
    log_axis(right.xaxis, [1, 4, 16, 64])
    log_axis(right.yaxis, [0.01, 0.1, 1])
    right.set(xlim=(0.85, 75), ylim=(0.01, 8), xlabel="hidden units M", ylabel="largest gap")
    right.axhline(0.1, color=MUTED, linewidth=0.8, linestyle="--")
    (curve,) = right.plot([], [], color=VIOLET)
    (dot,) = right.plot([], [], "o", color=VIOLET, markersize=8)

    @lru_cache(maxsize=1024)
    def gap(target: str, units: int, sharpness: float) -> float:
        f, low, high = _TARGETS[target]
        built = staircase(f, low, high, units, sharpness)
        return largest_gap(f, built, np.linspace(low, high, 3073))[1]

    def update(target: str, units: int, sharpness: float) -> str:
        (f, low, high), worst = _TARGETS[target], gap(target, units, sharpness)
        y, built = np.linspace(low, high, 385), staircase(f, low, high, units, sharpness)
        across, up = cube_across(target == "cube"), cube_up(target == "cube")
        wanted.set_data(across(y), up(f(y)))
        response.set_data(across(y), up(built(y)))
        curve.set_data(_UNITS, [gap(target, count, sharpness) for count in _UNITS])
        dot.set_data([units], [worst])
        shown = small(worst, ".3f")
        sentence = f"With M = {units} the network is never more than {shown} from the target."
        if target != "cube" or units < 3:
            rise.set_data([], [])
            return sentence
        slope, offset, height = built.slopes[2], built.offsets[2], built.heights[2]
        rise.set_data(across([-offset / slope] * 2), up(built.level + built.heights.cumsum()[1:3]))
        return (
            f"{sentence} The third unit, in gold, has slope {small(slope, '.2f')}, offset "
            f"−{small(-offset, '.2f')} and height {small(height, '.3f')}."
        )

    return update


@figure(
    "From bumps to towers",
    caption="Stronger colour is higher. A bump in one input is a ridge in the plane. Two ridges "
    "add up to 2 where they cross, and a second layer keeps only that square. Towers side by side, "
    "each of its own height, follow the hill whose contours are drawn over them.",
    alt="Four shaded maps of a square: a vertical stripe; a cross that is highest in the middle; "
    "a lone square; and a mosaic of squares that follows the oval contours of a hill.",
    panels=4,
    height=2.6,
)
def bumps_to_towers(*panels: Axes) -> None:
    """The two-layer construction of Remark 2, stage by stage."""
    y = np.linspace(-3, 3, 97)
    first, second = np.meshgrid(y, y)
    ridge = expit(10 * (first + 1)) - expit(10 * (first - 1))

    def hill(a: Array, b: Array) -> Array:
        return np.exp(-(a**2 - a * b + b**2) / 4)

    stages = {
        "1. A bump in y₁": ridge / 2,
        "2. Plus a bump in y₂": (ridge + ridge.T) / 2,
        "3. Cut at 3/2: a tower": towers(lambda a, b: 1, -1, 1, cells=1)(first, second),
        "4. Sixty-four towers": towers(hill, -3, 3, cells=8)(first, second),
    }
    levels = [0.08, 0.24, 0.4, 0.58, 0.74, 0.88, 1.1]
    tints = [(VIOLET, alpha) for alpha in np.linspace(0.12, 0.8, len(levels) - 1)]
    for axes, (title, height) in zip(panels, stages.items(), strict=True):
        axes.set_box_aspect(1)
        axes.contourf(y, y, height, levels, colors=tints)
        axes.set(title=title, xlabel="y₁", ylabel="y₂", xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    panels[-1].contour(y, y, hill(first, second), [0.24, 0.58, 0.88], colors=INK, linewidths=0.8)


@explorer(
    "Two things to approximate",
    caption="The classes are N(0, 1) and N(0, 2²). A network that imitates the rule is always out "
    "by at least a half somewhere near each jump. One that imitates the log odds gets as close as "
    "we like, and its sign gives the decision.",
    alt="First panel: a rule that jumps between the values 2 and 1, and a smooth response that "
    "crosses each jump part of the way up. Second panel: a downward parabola, the log odds, "
    "closely followed by a smooth response that crosses zero at nearly the same two places.",
    sliders=[Slider("units", "hidden units M", finer(_UNITS[1:], 24), start=6, allowed=_ANY_UNITS)],
    panels=2,
)
def chasing_a_jump(left: Axes, right: Axes) -> Update:
    """The same construction applied to a Bayes rule and to its log odds."""
    rule = BayesRule([Normal(0, 1), Normal(0, 2)])
    low, high = rule.boundaries()
    beside_jumps = np.add.outer([low, high], [-1e-9, 1e-9])
    x = np.union1d(np.linspace(-4, 4, 321), beside_jumps)
    targets: list[Callable[[Array], np.ndarray]] = [lambda x: 1 + rule.decide(x), rule.log_ratio]
    left.set(xlim=(-4.3, 4.3), ylim=(0.8, 2.35), yticks=[1, 2], xlabel="x", ylabel="class")
    right.set(xlim=(-4.3, 4.3), ylim=(-5.6, 2), xlabel="x", ylabel="log odds h")
    right.axhline(0, color=MUTED, linewidth=0.8)
    responses, worst = [], []
    for axes, target, name in zip((left, right), targets, ("rule", "log odds"), strict=True):
        axes.plot(x, target(x), color=INK, linewidth=1.2, label=name)
        responses += axes.plot([], [], color=VIOLET, label="network")
        worst += axes.plot([], [], color=GOLD, linewidth=3, label="gap")
        axes.legend(loc="upper center", ncols=3, borderaxespad=0, handlelength=1, columnspacing=1)

    def update(units: int) -> str:
        gaps = []
        for target, response, mark in zip(targets, responses, worst, strict=True):
            built = staircase(target, -4, 4, units)
            place, gap = largest_gap(target, built, x)
            at = np.array([place])
            response.set_data(x, built(x))
            mark.set_data([place, place], np.append(target(at), built(at)))
            gaps.append(small(gap, ".2f"))
        excess = rule.risk_of(lambda x: built(x) < 0).value - rule.risk().value
        digits = np.format_float_positional(excess, precision=2, fractional=False)
        return (
            f"Largest gap: {gaps[0]} from the rule, {gaps[1]} from the log odds. "
            f"The second network's excess risk is {digits}."
        )

    return update


@explorer(
    "A neuron learns a prior",
    caption="Each step shows the neuron one batch and its Bayes estimate. A batch has ten parts, "
    "or twenty for the last teacher. The neuron is never told a or b. The values read from its "
    "weights settle on the dotted true ones.",
    alt="First panel: the Bayes estimates lying on a line, and the neuron's line, which swings "
    "into place. Second panel: two curves, the values of a and b read from the weights, which "
    "jump about at first and then level off on two dotted lines.",
    sliders=[
        Slider(
            "steps",
            "learning steps",
            _STEPS,
            start=10,
            allowed=Support(1, 15_000, discrete=True),
            kind="time",
            drag={1: "x"},
        ),
        Slider("prior", "teacher's prior", _PRIORS, start="a = 2, b = 8"),
    ],
    panels=2,
)
def reading_the_prior(left: Axes, right: Axes) -> Update:
    """Example 2 by the delta rule, and the prior that its weights imply."""
    left.set(xlim=(-0.3, 10.3), ylim=(0, 1.2), xlabel="faults y", ylabel="estimate")
    (taught,) = left.plot([], [], "o", color=INK, markersize=4, label="Bayes")
    (line,) = left.plot([], [], color=VIOLET, label="neuron")
    left.legend(loc="upper left")
    larger_batch = second_scale(left.xaxis, -0.6, 20.6)
    log_axis(right.xaxis, [10, 100, 1000])
    right.set(
        xlim=(1.8, 6000), ylim=(-3, 15), xlabel="learning steps", ylabel="read from the weights"
    )
    shown = np.union1d(np.geomspace(2, 5000, 60).round().astype(int), _STEPS)
    traces = [right.plot([], [], color=c, label=name)[0] for name, c in (("a", GOLD), ("b", TEAL))]
    ends = [right.plot([], [], "o", color=color)[0] for color in (GOLD, TEAL)]
    truths = [right.axhline(0, color=color, linestyle=":", linewidth=1.2) for color in (GOLD, TEAL)]
    right.legend(ncols=2)
    history = lru_cache(watch_inspector)

    def update(steps: int, prior: str) -> str:
        a, b, parts = _PRIORS[prior]
        counts, across = np.arange(parts + 1), larger_batch(parts != PARTS)
        so_far = np.append(shown[shown < steps], steps)
        weights = history(a, b, 5000 if steps <= 5000 else 15_000, parts)[so_far]
        read, (slope, constant) = implied_prior(weights, parts), weights[-1]
        taught.set_data(
            across(counts), np.polyval(estimator_neuron(parts, Beta(a, b)).weights, counts)
        )
        line.set_data(across([0, parts]), [constant, constant + slope * parts])
        for trace, end, truth, values, true in zip(traces, ends, truths, read, (a, b), strict=True):
            trace.set_data(so_far, values)
            end.set_data([steps], values[-1:])
            truth.set_ydata([true, true])
        meaning = f"a = {signed(read[0, -1])} and b = {signed(read[1, -1])}"
        return (
            f"The weights ({signed(slope, '.4f')}, {signed(constant, '.4f')}) imply "
            f"{meaning if slope else 'no prior yet'}."
        )

    return update


@explorer(
    "Inside and outside the examples",
    caption="The dots are the only values of the rule that the network and the spline were given. "
    "Inside the shaded range both can follow the quadrature closely. Outside it, sooner or later, "
    "the network levels off and the spline runs away. A network that learns the correction has "
    "the reading added to its response.",
    alt="First panel: the Bayes estimate for readings from minus 12 to 12, with dots on its "
    "middle part, and two fits that leave it beyond the dots. Second panel: their errors on a "
    "logarithmic scale, small within the shaded range and climbing steeply on both sides of it.",
    sliders=[
        Slider(
            "examples",
            "examples N",
            [5, 6, 7, 8, 9, 11, 13, 15, 17, 19, 21, 25],
            13,
            allowed=Support(2, 50, discrete=True),
            kind="time",
            trains=True,
        ),
        Slider(
            "units",
            "hidden units M",
            [1, 2, 3, 4, 6],
            4,
            allowed=Support(1, 10, discrete=True),
            trains=True,
        ),
        Slider(
            "reach",
            "range of y, ±",
            [4, 6, 9],
            6,
            allowed=Support(0.1, 20, closed=True),
            drag={0: "x", 1: "x"},
            trains=True,
        ),
        Slider("learns", "network learns", ["estimate", "correction"], start="estimate"),
    ],
    presets={"Few examples": {"examples": 5}, "Many examples": {"examples": 25}},
    panels=2,
)
def inside_and_outside(left: Axes, right: Axes) -> Update:
    """Remark 5: a network and a cubic spline through a few values of a costly rule."""
    y = np.linspace(-12, 12, 241)
    truth = tilt_estimate(y)
    left.set(xlim=(-12, 12), ylim=(-14, 14), xlabel="reading y", ylabel="estimate")
    log_axis(right.yaxis, [0.001, 0.1, 10])
    right.set(xlim=(-12, 12), ylim=(1e-4, 30), xlabel="reading y", ylabel="error")
    ranges = shading(left, MUTED, 0.12), shading(right, MUTED, 0.12)
    left.plot(y, truth, color=INK, linewidth=1.2, label="quadrature")
    styles = (("network", VIOLET, "-"), ("spline", GOLD, "--"))
    fits = [left.plot([], [], line, color=color, label=name)[0] for name, color, line in styles]
    errors = [right.plot([], [], line, color=color, linewidth=1.2)[0] for _, color, line in styles]
    (dots,) = left.plot([], [], "o", color=INK, markersize=3.5)
    left.legend(loc="upper left", borderaxespad=0.2)

    @lru_cache(maxsize=64)
    def rule_at(reach: float, count: int) -> tuple[Array, Array]:
        readings = np.linspace(-reach, reach, count)
        return readings, tilt_estimate(readings)

    def update(examples: int, units: int, reach: float, learns: str) -> str:
        (known, values), added = rule_at(reach, examples), learns == "correction"
        dots.set_data(known, values)
        ranges[0]([-reach, reach], 14, -14)
        ranges[1]([-reach, reach], 30, 1e-4)
        trained = fit_network(known, values - added * known, units)
        rivals = (lambda y: added * y + trained(y)), CubicSpline(known, values)
        guesses = np.array([rival(y) for rival in rivals])
        misses = np.abs(guesses - truth)
        for fit, error, guess, miss in zip(fits, errors, guesses, misses, strict=True):
            fit.set_data(y, guess.clip(-20, 20))
            error.set_data(y, miss.clip(1e-4, 100))
        between, wanted = rule_at(reach, max(81, round(20 * reach) + 1))
        inside = [small(np.abs(rival(between) - wanted).max(), ".3f") for rival in rivals]
        far = [small(miss, ".1f") for miss in misses[:, -1]]
        return (
            f"Largest error inside: network {inside[0]}, spline {inside[1]}. "
            f"Error at y = 12: network {far[0]}, spline {far[1]}."
        )

    return update
