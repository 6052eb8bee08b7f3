"""The pictures of chapter 2, Sufficient statistics."""

from functools import lru_cache
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle

from lib.bayes import BayesRule
from lib.checks import UNIT_INTERVAL, Support
from lib.experiments.summaries import GAUGE, SUMMARIES, summary_error, summary_law
from lib.experiments.worked_examples import (
    fault_chances,
    improved_estimates,
    mean_squared_errors,
)
from lib.families import IID, Bernoulli, Binomial, Gamma, Normal
from lib.pictures.parts import (
    FLOOR,
    bundle,
    class_style,
    log_axis,
    moving_ruler,
    shading,
    small,
)
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import BLUE, FAINT, GOLD, INK, MUTED, ORANGE, ROSE, TEAL, VIOLET

_WORN_SD = 1.5
_BOTTLES = finer([1, 2, 3, 5, 10, 15, 20, 30, 40, 60], 24)
_COLORS = dict(zip(SUMMARIES, [GOLD, ROSE, TEAL, VIOLET], strict=True))
_error = lru_cache(maxsize=512)(summary_error)


@lru_cache(maxsize=256)
def _bayes_error(n: int) -> float:
    """The error of the rule that sees all n bottles."""
    return BayesRule([IID(Normal(0, sd), n) for sd in (1, _WORN_SD)]).risk().value


def _outlines(summary: str, n: int, limit: float) -> tuple[np.ndarray, np.ndarray]:
    """Values of a summary, and its density there for each machine; steps for a count."""
    laws = [summary_law(summary, n, sd, limit) for sd in (1, _WORN_SD)]
    if summary == "gauge count":
        counts = np.arange(min(n, 4 + int(2 * n / (3 * limit))) + 1)
        heights = np.exp([law.logpdf(counts) for law in laws])
        return np.add.outer(counts, [-0.5, 0.5]).ravel(), heights.repeat(2, axis=1)
    low, high = {
        "average": (-5 / n**0.5, 5 / n**0.5),
        "largest deviation": (0.01, 6.5),
        "sum of squares": (0.06 * n, 2.25 * n + 9 * n**0.5),
    }[summary]
    values = np.linspace(low, high, 121)
    return values, np.exp([law.logpdf(values) for law in laws])


@explorer(
    "Choose a number to send",
    caption="The less a summary's two densities overlap, the better it tells the machines apart. "
    "The dotted floor is the Bayes error of someone who sees every bottle. Move the gauge's limit, "
    "and the gauge count's error is drawn beside that of any other summary.",
    alt="First panel: the density of the chosen summary for a sound and for a worn machine, with "
    "their overlap shaded. Second panel: the error of the best rule on that summary against the "
    "number of bottles, above or on a falling dotted floor.",
    sliders=[
        Slider("summary", "summary", SUMMARIES, start="average"),
        Slider(
            "n",
            "bottles n",
            _BOTTLES,
            start=20,
            allowed=Support(1, 2000, discrete=True),
            kind="time",
            drag={1: "x"},
        ),
        Slider(
            "limit",
            "gauge's limit, ml",
            [1, 1.2, 1.4, 1.5, 1.6, 1.7, 1.8, 1.86, 1.9, 2, 2.25, 2.5],
            start=GAUGE,
            allowed=Support(0.01, 6, closed=True),
        ),
    ],
    presets={"A stricter gauge": {"summary": "gauge count", "limit": 1.5}},
    panels=2,
)
def send_one_number(left: Axes, right: Axes) -> Update:
    """The laws of four summaries under each class, and the error that each allows."""
    left.set(xlim=(0, 1), ylim=(0, 1.3), yticks=[], ylabel="density")
    ruler = moving_ruler(left, "value of the summary")
    curves = [
        left.plot([], [], label=name, **class_style(k))[0]
        for k, name in enumerate(["sound", "worn"])
    ]
    left.legend()
    overlap = shading(left, MUTED, 0.3)
    right.set(xlim=(0, 62), ylim=(0, 0.5), xlabel="bottles n", ylabel="error")
    (curve,) = right.plot([], [], linewidth=3, alpha=0.6)
    (dot,) = right.plot([], [], "o", markersize=8)
    right.plot(_BOTTLES, [_bayes_error(n) for n in _BOTTLES], **FLOOR)
    right.text(25, 0.045, "all the data", ha="right")
    (gauge,) = right.plot([], [], color=TEAL, linewidth=1)

    @lru_cache(maxsize=1)  # most moves of the limit change only the thin curve
    def show(summary: str, n: int, limit: float) -> str:
        values, heights = _outlines(summary, n, limit)
        place, heights = (values - values[0]) / np.ptp(values), heights / heights.max()
        for line, height in zip(curves, heights, strict=True):
            line.set_data(place, height)
        overlap(place, heights.min(axis=0))
        ruler(values[0], values[-1], integer=summary == "gauge count")
        error, *errors = (_error(summary, k, _WORN_SD, limit) for k in (n, *_BOTTLES))
        curve.set(data=(_BOTTLES, errors), color=_COLORS[summary])
        dot.set(data=([n], [error]), color=_COLORS[summary])
        ours, least = small(error, ".1%"), small(_bayes_error(n), ".1%")
        return f"The best rule on the {summary} errs {ours}; on all the data, {least}."

    def update(summary: str, n: int, limit: float) -> str:
        if summary == "gauge count" or limit == GAUGE:
            gauge.set_data([], [])
            return show(summary, n, limit)
        gauge.set_data(_BOTTLES, [_error("gauge count", k, _WORN_SD, limit) for k in _BOTTLES])
        return show(summary, n, GAUGE) + " The thin curve is the gauge count’s."

    return update


@explorer(
    "Sixteen records of four tests",
    caption="Records with the same number of faults share a colour. The fault rate moves "
    "probability between the groups, but each group is always shared out equally.",
    alt="Two bar charts over the sixteen records of four tests, grouped by their number of faults. "
    "In the first the bars rise and fall with the fault rate, level within each group. In the "
    "second, given the count, they stay at one, a quarter and a sixth.",
    sliders=[
        Slider(
            "rate",
            "fault rate θ",
            np.arange(3, 18) / 20,
            start=0.3,
            format=".2f",
            allowed=UNIT_INTERVAL,
        )
    ],
    panels=2,
)
def sixteen_records(left: Axes, right: Axes) -> Update:
    """The probability of each Bernoulli record, before and after its count is known."""
    records = sorted(product((0, 1), repeat=4), key=sum)
    counts = np.sum(records, axis=1)
    places = np.arange(16) + 0.6 * counts
    names = ["".join(map(str, record)) for record in records]
    colors = [(VIOLET, GOLD, TEAL, ROSE, MUTED)[count] for count in counts]
    for axes, title, top in [(left, "P(record)", 0.56), (right, "P(record | count)", 1.05)]:
        axes.set(title=title, ylim=(0, top), xlim=(-0.8, places[-1] + 0.8))
        axes.set_xticks(places, names, rotation=90, fontsize=9)
    before, after = (axes.bar(places, 0, color=colors) for axes in (left, right))

    def update(rate: float) -> str:
        logs = IID(Bernoulli(rate), 4).logpdf(records)
        chances, given = np.exp(logs), np.exp(logs - Binomial(4, rate).logpdf(counts))
        for bar, height in zip([*before, *after], [*chances, *given], strict=True):
            bar.set_height(height)
        shown = names.index("0101")
        return f"0101 has probability {chances[shown]:.4f}; given two faults, {given[shown]:.4f}."

    return update


@figure(
    "A summary sorts the samples into groups",
    caption="Each point is a sample of two bottles, and each thin curve joins samples with the "
    "same summary. The Bayes rule says “sound” in the blue disc. A circle lies wholly inside or "
    "outside it, but the bold square needs two different answers.",
    alt="Two planes, each with a shaded disc about the origin. In the first, concentric circles "
    "never cross the disc's edge. In the second, one of several concentric squares has its sides "
    "inside the disc and its corners outside.",
    panels=2,
    height=3.4,
)
def circles_and_squares(left: Axes, right: Axes) -> None:
    """The level sets of a sufficient and of an insufficient summary, over the Bayes regions."""
    squares = BayesRule([Gamma(1, 2 * sd**2) for sd in (1, _WORN_SD)])  # the laws of x₁² + x₂²
    radius = float(squares.boundaries()[0]) ** 0.5
    for axes, title in [(left, "sum of squares"), (right, "largest deviation")]:
        axes.set(xlim=(-3, 3), ylim=(-3, 3), aspect="equal", xlabel="x₁", ylabel="x₂", title=title)
        axes.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        axes.add_patch(Circle((0, 0), radius, facecolor=(BLUE, 0.15), edgecolor=INK, linewidth=1.2))
        axes.text(0, 0, "sound", color=BLUE, ha="center", va="center")
        axes.text(0, 2.75, "worn", color=ORANGE, ha="center", va="center")
    for size in (0.8, 1.4, 2.0, 2.5):
        color, width = (VIOLET, 2.2) if size == 1.4 else (MUTED, 0.6)
        left.add_patch(Circle((0, 0), size, fill=False, edgecolor=color, linewidth=width))
        square = Rectangle((-size, -size), 2 * size, 2 * size, fill=False, linewidth=width)
        square.set_edgecolor(ROSE if size == 1.4 else MUTED)
        right.add_patch(square)


@figure(
    "Four summaries as the sample grows",
    caption="On this logarithmic scale a straight line is an exponential fall. The sum of squares "
    "stays on the Bayes error, the gauge count falls at a slower rate, the largest deviation "
    "flattens out, and the average never improves.",
    alt="Error against the number of bottles, up to 200, on a logarithmic scale. The average is a "
    "level line at the top. Below it the largest deviation bends towards level, the gauge count "
    "falls almost straight, and the sum of squares falls straight and steepest.",
    height=3.2,
)
def price_of_a_summary(axes: Axes) -> None:
    """The exact error of the best rule on each summary."""
    sizes = [1, 2, 3, 5, 7, 10, 15, *range(20, 201, 5)]
    log_axis(axes.yaxis, [1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1])
    axes.set(xlim=(0, 275), ylim=(1e-5, 1), xlabel="bottles n", ylabel="error")
    axes.set_xticks(range(0, 201, 50))
    axes.plot([0, 200], [0.01, 0.01], color=FAINT, linewidth=1)
    axes.text(204, 0.01, "1%", color=MUTED, va="center")
    for summary, color in _COLORS.items():
        errors = [_error(summary, n) for n in sizes]
        axes.plot(sizes, errors, color=color, linewidth=3, alpha=0.6)
        axes.text(204, errors[-1], summary, color=color, va="center")
    axes.plot(sizes, [_bayes_error(n) for n in sizes], **FLOOR)
    axes.text(118, 3e-4, "Bayes error L*", ha="right")


@explorer(
    "Averaging away the order",
    caption="Both estimates are right on average. The crude one is always 0 or 1, while its "
    "average over all orders of the record gathers round the truth as more parts are tested.",
    alt="First panel: the probabilities of each value of two estimates, one with stems only at "
    "zero and one, the other with stems clustered near the true value. Second panel: their mean "
    "squared errors against the fault rate, two arches, the improved estimate's below the crude "
    "one's.",
    sliders=[
        Slider(
            "n",
            "parts tested n",
            finer([3, 4, 6, 10, 20, 40], 20),
            start=10,
            kind="time",
            allowed=Support(3, 1000, discrete=True),
        ),
        Slider(
            "rate",
            "fault rate θ",
            np.arange(1, 15) / 20,
            start=0.2,
            drag={1: "x"},
            allowed=Support(0, 1, closed=True),
        ),
    ],
    panels=2,
)
def rao_blackwell_at_work(left: Axes, right: Axes) -> Update:
    """An estimate of the chance of three sound parts, before and after conditioning."""
    left.set(xlim=(-0.05, 1.05), ylim=(0, 1.3), xlabel="estimate", ylabel="probability")
    left.set_yticks([0, 0.5, 1])
    crude = bundle(left, color=GOLD, linewidth=8, alpha=0.5, solid_capstyle="butt", label="crude")
    stems = bundle(left, color=VIOLET, marker="o", markersize=4, markevery=(1, 3), label="improved")
    truth = left.axvline(0, ymax=0.8, color=MUTED, linewidth=1, linestyle="--")
    name = left.text(0, 1.06, "truth", color=MUTED, ha="center")
    left.legend(ncols=2, loc="upper center", borderaxespad=0)
    rates = np.linspace(0, 1, 101)
    right.set(xlim=(0, 1), ylim=(0, 0.27), xlabel="fault rate θ", ylabel="mean squared error")
    right.plot(rates, mean_squared_errors(3, rates)[0], color=GOLD, linestyle="--")
    right.text(0.43, 0.18, "crude", color=GOLD)
    (curve,) = right.plot([], [], color=VIOLET)
    (gain,) = right.plot([], [], "o-", color=MUTED, linewidth=1)

    def update(n: int, rate: float) -> str:
        target = (1 - rate) ** 3
        values, which = np.unique(improved_estimates(n), return_inverse=True)
        masses = np.bincount(which, fault_chances(n, rate))
        stems(values[masses > 0.002, None], np.outer(masses[masses > 0.002], [0, 1]))
        crude([[0], [1]], [[0, 1 - target], [0, target]])
        truth.set_xdata([target, target])
        name.set_x(target)
        curve.set_data(rates, mean_squared_errors(n, rates)[1])
        before, after = mean_squared_errors(n, rate)
        gain.set_data([rate, rate], np.array([before, after]))
        return f"The mean squared error is {before:.4f} before averaging and {after:.4f} after."

    return update
