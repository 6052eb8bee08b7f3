"""The pictures of chapter 14, One number."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike
from scipy.special import expit, logit, ndtri

from lib.bayes import BayesRule
from lib.bayes.roc import Roc, ranked
from lib.checks import Support
from lib.families import Binomial, Normal
from lib.numerics.arrays import Array
from lib.numerics.regions import region_probabilities
from lib.pictures.parts import FLOOR, bayes_floor, class_style, shading, signed, small
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import BLUE, GOLD, INK, MUTED, ORANGE, ROSE, TEAL, VIOLET

_SOUND, _WORN = Normal(0, 1), Normal(1, 2)
_GAUGE = 2  # millilitres either way
_RATE = Support(1e-6, 0.999, closed=True)


@cache
def _curve(worn: Normal) -> Roc:
    return BayesRule([_SOUND, worn]).roc()


def _fills(worn: Normal) -> Array:
    """The deviations to draw, which cover both machines."""
    return np.linspace(min(-4, worn.mean - 3 * worn.sd), max(4, worn.mean + 3 * worn.sd), 121)


def _cells(worn: Normal) -> tuple[Array, Array, Array]:
    """Narrow cells of the line: a point of each, and its chance under the two machines."""
    reach = np.ceil(max(6, abs(worn.mean) + 5 * worn.sd))
    cuts = np.arange(-100 * reach, 100 * reach + 1) / 100
    x = np.append(cuts - 0.005, reach + 0.005)
    return x, region_probabilities(cuts, _SOUND), region_probabilities(cuts, worn)


def _square(axes: Axes, xlabel: str = "false alarms α", ylabel: str = "detections D") -> None:
    """The unit square, with its diagonal."""
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.03), xlabel=xlabel, ylabel=ylabel)
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.7, gid="scenery")


def _points(curve: Roc) -> tuple[Array, Array]:
    """A curve's points, without those that are too close together to see."""
    along = np.floor(100 * (curve.false_alarms + curve.detections))
    keep = np.append(np.unique(along, return_index=True)[1], -1)
    return curve.false_alarms[keep], curve.detections[keep]


def _tangent(axes: Axes, color: str) -> Callable[[Array, float], None]:
    """Add a short straight line, and return ``move(point, slope)``."""
    (line,) = axes.plot([], [], color=color, linewidth=1.1, gid="scenery")

    def move(point: Array, slope: float) -> None:
        step = 0.25 * np.array([1, slope]) / np.hypot(1, slope)
        line.set_data(*np.transpose([point - step, point + step]))

    return move


@explorer(
    "Spend the alarms",
    caption="The blue tails are the false alarms, and always add up to the budget. The orange "
    "tails are the worn machines that you catch.",
    alt="First panel: a narrow bell curve for sound machines and a wide, shifted one for worn "
    "machines, with the tails beyond the cuts shaded. Second panel: the log likelihood ratio, a "
    "parabola, with a dot at each cut.",
    sliders=[
        Slider(
            "over",
            "share spent on overfills",
            np.arange(21) / 20,
            start=1,
            allowed=Support(0, 1, closed=True),
        ),
        Slider(
            "budget",
            "budget of false alarms α",
            [0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5],
            start=0.1,
            allowed=_RATE,
        ),
    ],
    panels=2,
)
def spend_the_alarms(bells: Axes, ratio: Axes, worn: Normal = _WORN) -> Update:
    """Every way to divide a rate of false alarms between the two tails."""
    x, rule = _fills(worn), BayesRule([_SOUND, worn])
    for k, name in enumerate(["sound", "worn"]):
        bells.plot(x, rule.classes[k].pdf(x), label=name, **class_style(k))
    bells.set(xlim=x[[0, -1]], xlabel="deviation x (ml)", ylabel="density")
    bells.set_ylim(0, 0.44 / min(1, worn.sd))
    bells.legend(loc="upper right")
    tails = [
        (law, shading(bells, color, alpha), shading(bells, color, alpha))
        for law, color, alpha in [(worn, ORANGE, 0.25), (_SOUND, BLUE, 0.5)]
    ]
    near = np.linspace(-3.7, 3.7, 75)
    ratio.plot(near, -rule.log_ratio(near), color=INK)
    ratio.set(xlim=near[[0, -1]], xlabel="deviation x (ml)", ylabel="log (worn ÷ sound density)")
    ratio.set_ylim(ratio.get_ylim())
    (dots,) = ratio.plot([], [], "o-", color=VIOLET, linewidth=1)

    def update(over: float, budget: float) -> str:
        ends = np.array([ndtri((1 - over) * budget), -ndtri(over * budget)])
        low, high = ends.clip(x[0], x[-1])
        for law, *shades in tails:
            for shade, span in zip(shades, [(x[0], low), (high, x[-1])], strict=True):
                shade(tail := np.linspace(*span, 30), law.pdf(tail))
        cuts = ends[np.isfinite(ends)]
        dots.set_data(cuts, -rule.log_ratio(cuts))
        places = " and ".join(signed(cut) for cut in cuts)
        caught = float(worn.cdf(ends[0]) + worn.sf(ends[1]))
        return f"Cutting at {places} catches {caught:.2%} of the worn machines."

    return update


@explorer(
    "Move the constant",
    caption="The neuron raises the alarm where its activation is negative. Each value of its "
    "constant gives one point of the ROC curve, and the curve's slope there is the threshold k.",
    alt="First panel: the activation, an arch that slides up and down, shaded where it is below "
    "zero. Second panel: a curve from (0, 0) to (1, 1) that bulges above the diagonal, with a "
    "moving dot and its tangent.",
    sliders=[
        Slider(
            "c",
            "constant c",
            np.arange(-12, 41) / 10,
            start=0,
            format=".1f",
            allowed=Support(-20, 20, closed=True),
        )
    ],
    presets={"Wear is rare": {"c": 2.2}, "A miss is dear": {"c": -0.7}},
    panels=2,
)
def move_the_constant(neuron: Axes, square: Axes, worn: Normal = _WORN) -> Update:
    """The ROC curve as the path of one neuron."""
    x = np.linspace(-4.5, 4.5, 121)
    evidence = BayesRule([_SOUND, worn]).log_ratio(x)
    neuron.set(xlim=x[[0, -1]], ylim=(-6, 6), xlabel="deviation x (ml)", ylabel="activation h")
    neuron.axhline(0, color=MUTED, linewidth=0.7)
    (arch,) = neuron.plot([], [], color=INK, gid="scenery")
    calm, alarm = shading(neuron, BLUE), shading(neuron, ORANGE)
    neuron.text(-4.3, 5.2, "above zero: “sound”", color=BLUE)
    neuron.text(0, -5.6, "below: “worn”", color=ORANGE, ha="center")
    _square(square)
    square.plot(*_points(_curve(worn)), color=INK)
    square.text(0.56, 0.47, "guessing", color=MUTED)
    tangent, (dot,) = _tangent(square, VIOLET), square.plot([], [], "o", color=VIOLET)

    def update(c: float) -> str:
        point = BayesRule([_SOUND, worn], expit([c, -c])).risk().confusion[:, 1]
        arch.set_data(x, evidence + c)
        calm(x, np.maximum(evidence + c, 0))
        alarm(x, np.minimum(evidence + c, 0))
        dot.set_data(*point[:, None])
        tangent(point, np.exp(c))
        return (
            f"The threshold is k = {small(np.exp(c), '.2f')}. False alarms "
            f"{small(point[0], '.1%')}, detections {small(point[1], '.1%')}."
        )

    return update


@figure(
    "Three questions, one curve",
    caption="A budget is an upright line, a prior and losses give a slope, and minimax asks for "
    "equal rates of the two mistakes. Each picks a point of the same curve.",
    alt="The ROC curve with three marked points: where a steep tangent touches it, where an "
    "upright line meets it, and where the falling diagonal crosses it.",
)
def three_points(axes: Axes, worn: Normal = _WORN, budget: float = 0.1, share: float = 0.2) -> None:
    """The Bayes, Neyman–Pearson and minimax rules."""
    curve = _curve(worn)
    alarms, detections = curve.false_alarms, curve.detections
    axes.set(xlim=(-0.04, 1.02), ylim=(0, 1.03), xlabel="false alarms α", ylabel="detections D")
    axes.plot(*_points(curve), color=INK)
    bayes = BayesRule([_SOUND, worn], [1 - share, share]).risk().confusion[:, 1]
    level = float(np.interp(1, alarms + detections, alarms))
    _tangent(axes, VIOLET)(bayes, (1 - share) / share)
    axes.plot([budget, budget], [0, 1], color=GOLD, linewidth=1.1, linestyle="--")
    axes.plot([0, 1], [1, 0], color=TEAL, linewidth=1.1, linestyle="-.")
    for name, color, point in [
        (f"Bayes, if {share:.0%} are worn", VIOLET, tuple(bayes)),
        ("Neyman–Pearson", GOLD, (budget, np.interp(budget, alarms, detections))),
        ("minimax", TEAL, (level, 1 - level)),
    ]:
        axes.plot(*point, "o", color=color)
        axes.annotate(name, point, (16, -7), textcoords="offset points", color=color)


@explorer(
    "A coin on counts",
    caption="Whole counts reach only the corners of the curve. A coin, tossed at one count alone, "
    "reaches the straight line between two corners.",
    alt="First panel: the chance of rejecting a batch at each count, zero for low counts, one for "
    "high counts and in between for one of them. Second panel: an ROC curve of straight pieces, "
    "with a dot on it at the budget and a ring at the last corner that the budget allows.",
    sliders=[
        Slider(
            "budget",
            "budget of false alarms α",
            np.arange(1, 41) / 100,
            start=0.05,
            allowed=_RATE,
            drag={1: "x"},
        )
    ],
    panels=2,
)
def coin_on_counts(chances: Axes, square: Axes) -> Update:
    """The Neyman–Pearson rule for the faults among ten parts."""
    counts, curve = np.arange(11), BayesRule([Binomial(10, 0.1), Binomial(10, 0.3)]).roc()
    alarms, detections = curve.false_alarms, curve.detections
    chances.set(xticks=counts, ylim=(0, 1.03), xlabel="faults among ten parts")
    chances.set_ylabel("chance of rejecting")
    bars = chances.bar(counts, 0, 0.7, color=VIOLET, alpha=0.6)
    _square(square)
    square.plot(alarms, detections, "o-", color=INK, markersize=3)
    (ring,) = square.plot([], [], "o", color=GOLD, fillstyle="none", ms=9, label="no coin")
    (dot,) = square.plot([], [], "o", color=VIOLET, label="with a coin")
    square.legend(loc="lower right")

    def update(budget: float) -> str:
        rejects = ((budget - alarms[:-1]) / np.diff(alarms)).clip(0, 1)[::-1]
        for bar, height in zip(bars, rejects, strict=True):
            bar.set_height(height)
        corner = int(alarms.searchsorted(budget, "right")) - 1
        caught, edge = np.interp(budget, alarms, detections), 10 - corner
        ring.set_data([alarms[corner]], [detections[corner]])
        dot.set_data([budget], [caught])
        return (
            f"Reject above {edge}, and at {edge} with chance {rejects[edge]:.2f}. That catches "
            f"{caught:.1%} of bad batches, against {detections[corner]:.1%} with no coin."
        )

    return update


@figure(
    "Every summary lies below",
    caption="Each curve is the best use of one summary of the deviation. None rises above the "
    "likelihood ratio's, but two summaries' curves can cross.",
    alt="Four ROC curves. The likelihood ratio's is highest, and the size's runs just under it. "
    "The gauge and the sign each give two straight pieces, and those two curves cross.",
)
def summaries_below(axes: Axes, worn: Normal = _WORN) -> None:
    """The ROC curves of three summaries of one bottle."""
    x, first, second = _cells(worn)
    _square(axes)
    axes.plot(*_points(_curve(worn)), color=INK, label=f"ratio, area {_curve(worn).area:.3f}")
    for name, summary, color, style in [
        ("size", np.abs(x).round(3), VIOLET, "--"),
        ("gauge", np.abs(x) > _GAUGE, GOLD, "-"),
        ("sign", x > 0, TEAL, "-."),
    ]:
        group = np.unique(summary, return_inverse=True)[1]
        sound, faulty = (np.bincount(group, each).astype(float) for each in (first, second))
        curve = ranked(np.arctan2(faulty, sound), sound, faulty)  # in the order of the ratio
        label = f"{name}, area {curve.area:.3f}"
        axes.plot(*_points(curve), color=color, linestyle=style, linewidth=1.3, label=label)
    axes.legend(loc="lower right")


@explorer(
    "Five forecasters",
    caption="A calibrated forecast lies on the diagonal of the first panel. A sufficient one can "
    "reach the dotted curve of the second. Either can hold without the other.",
    alt="First panel: the share of machines that are worn against the stated chance, with the "
    "diagonal. Second panel: the forecast's ROC curve, with that of the likelihood ratio dotted.",
    sliders=[
        Slider("who", "forecaster", ["posterior", "loud", "gauge", "flat", "hunch"], "posterior"),
        Slider(
            "share",
            "share that are worn",
            [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
            start=0.2,
            allowed=_RATE,
        ),
    ],
    panels=2,
)
def five_forecasters(honesty: Axes, square: Axes, worn: Normal = _WORN) -> Update:
    """Calibration beside the ROC curve, for five ways to state the chance of wear."""
    x, first, second = _cells(worn)
    evidence, outside = -BayesRule([_SOUND, worn]).log_ratio(x), np.abs(x) > _GAUGE
    by_gauge = np.log(np.bincount(outside, second) / np.bincount(outside, first))[1 * outside]
    _square(honesty, "stated chance of wear", "share that are worn")
    _square(square)
    square.plot(*_points(_curve(worn)), **FLOOR)
    (truths,) = honesty.plot([], [], color=VIOLET, marker="o")
    (line,) = square.plot([], [], color=VIOLET, linewidth=3.5, alpha=0.5)

    def update(who: str, share: float) -> str:
        log_odds = {
            "posterior": logit(share) + evidence,
            "loud": 2 * (logit(share) + evidence),
            "gauge": logit(share) + by_gauge,
            "flat": logit(share) + 0 * x,
            "hunch": np.maximum(x, 0) - 2,
        }[who]
        levels, group = np.unique(log_odds, return_inverse=True)
        stated, wear = expit(levels), np.bincount(group, share * second)
        everyone = wear + np.bincount(group, (1 - share) * first)
        real = wear / np.maximum(everyone, 1e-300)
        shown = np.unique(np.floor(40 * stated) + np.floor(40 * real) * 1j, return_index=True)[1]
        shown = np.sort(shown[everyone[shown] > 0])
        truths.set_data(stated[shown], real[shown])
        truths.set(markersize=7 * (len(levels) < 3), linestyle="-" if len(levels) > 2 else "")
        curve = ranked(log_odds, first, second)
        line.set_data(*_points(curve))
        gap = everyone @ np.abs(stated - real)
        return f"The stated chance is off by {gap:.3f} on average. The area is {curve.area:.3f}."

    return update


@figure(
    "A bracket that slips",
    caption="Useless columns leave the Bayes error where it is, but they raise the nearest "
    "neighbour's error, and the bracket rises with it.",
    alt="A band between the nearest neighbour's error and the lower bound computed from it, "
    "against the number of useless columns, with the Bayes error as a dotted level line.",
)
def slipping_bracket(
    axes: Axes, useless: Sequence[int], lower: ArrayLike, upper: ArrayLike, floor: float
) -> None:
    """Both ends of the nearest-neighbour bracket, as measured."""
    shading(axes, VIOLET, 0.15)(useless, upper, lower)
    axes.plot(useless, upper, "o-", color=VIOLET, label="nearest neighbour's error")
    axes.plot(useless, lower, "s--", color=ROSE, label="lower end of the bracket")
    bayes_floor(axes, floor, label="Bayes error L*")
    axes.set(xticks=useless, ylim=(0, 0.52), xlabel="useless columns", ylabel="error")
    axes.legend(loc="lower right")


@figure(
    "Sixty-four pixels, one number",
    caption="Each held-out image of the two digits, placed by the activation of their duel. Above "
    "are seven of the images, each joined to its place.",
    alt="Two histograms of the activation, one for each digit, on opposite sides of zero and "
    "meeting near it. A row of small handwritten digits above them runs from examples "
    "of one digit, through a doubtful one, to examples of the other.",
)
def digit_duel(axes: Axes, h: Array, labels: Array, images: Array, pair: Sequence[int]) -> None:
    """The one number that a network's last layer computes for two digits."""
    reach = np.ceil(np.abs(h).max())
    edges, across = np.linspace(-reach, reach, 25), axes.transAxes
    heights = [np.histogram(h[labels == digit], edges)[0] for digit in pair]
    for k, digit in enumerate(pair):
        steps = np.repeat(edges, 2), np.r_[0, np.repeat(heights[k], 2), 0]
        axes.plot(*steps, label=f"a real {digit}", linewidth=1.2, **class_style(k))
        shading(axes, class_style(k)["color"])(*steps)
    top = 1.9 * np.max(heights)
    axes.set(xlim=(-reach, reach), ylim=(0, top), xlabel="activation h", ylabel="images")
    axes.legend(loc="upper center", ncols=2, borderaxespad=0)
    rows, columns = np.indices((8, 8)).reshape(2, -1, 1)
    corners = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) / 2
    for place in np.arange(0.5, 7) / 7:
        case = np.abs(h - reach * (2 * place - 1)).argmin()
        side = np.sqrt(images[case]).reshape(-1, 1)  # a pixel's area shows its ink
        xs = place + 0.016 * (columns - 3.5 + side * corners[0])
        ys = 0.87 - 0.023 * (rows + side * corners[1])
        ink = Path.make_compound_path_from_polys(np.stack([xs, ys], axis=-1)[side[:, 0] > 0])
        color = BLUE if labels[case] == pair[0] else ORANGE
        axes.add_artist(PathPatch(ink, facecolor=color, edgecolor="none", transform=across))
        thread = [reach * (2 * place - 1), h[case], h[case]], [0.68 * top, 0.6 * top, 0]
        axes.plot(*thread, color=MUTED, linewidth=0.5)
