"""The pictures of chapter 8, Geometric Brownian motion."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import optimize, special, stats

from lib.checks import Support
from lib.experiments.brownian import (
    DriftProblem,
    first_exit,
    learning_curves,
    running_drift,
    wald_test,
)
from lib.families import GeometricBrownianMotion
from lib.numerics.arrays import Array
from lib.pictures.parts import (
    FLOOR,
    bundle,
    class_style,
    curve_with_band,
    log_axis,
    refined,
    shading,
    signed,
    small,
)
from lib.pictures.parts.second_scale import second_scale
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import CLASS_COLORS, GOLD, INK, MUTED, TEAL, VIOLET

_NAMES = ("rising", "falling")
_RATES: dict[str, Callable[[Array], Array]] = {
    "0.05ⁿ": lambda n: 0.05**n,
    "constant": np.ones_like,
    "1/n": lambda n: 1 / n,
    "0.95ⁿ": lambda n: 0.95**n,
}
_TEACHERS = {"Bayes rule": "bayes", "true class": "true"}
_STEPS = np.array([0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 60, 80, 100, 125, 150, 175, 200])
_DRIFTS = finer([0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2], 20)
_PLAYED = sorted([*_STEPS[1:], 4, 25])
_PAPER = DriftProblem(drift=1)
_TOTALS, _HORIZONS = Support(0, 30), Support(0, 500)  # beyond these a price leaves floating point


def _wiener(count: int, steps: int, rng: int) -> Array:
    """Wiener paths on [0, 1], one a row."""
    return np.log(GeometricBrownianMotion(0.5, 1).sample_paths(count, steps, rng))


def _reach(problem: DriftProblem) -> float:
    """How far the last log prices range, as a multiple of their range in the paper's problem."""
    falling = problem.classes[1].log_price
    return float(2 * falling.sd - falling.mean) / 3.5


def _band(axes: Axes, color: str) -> Callable[[Array, float], None]:
    """Return ``show(errors, floor)``: the median run, the middle 80% and the Bayes error."""
    axes.set(xlim=(-3, 220), xlabel="learning steps n", ylabel="error")
    curve = curve_with_band(axes, 0.2, color=color)
    (bayes,) = axes.plot([0, 203], [0, 0], **FLOOR)
    label = axes.text(207, 0, "L*", va="center", fontsize=9)

    def show(errors: Array, floor: float) -> None:
        curve(_STEPS, *np.quantile(errors, [0.5, 0.1, 0.9], axis=0))
        bayes.set_ydata([floor, floor])
        label.set_y(floor)

    return show


def _mean(errors: Array) -> str:
    return f"{errors.mean():.4f} ± {errors.std() / len(errors) ** 0.5:.4f}"


@explorer(
    "Two drifts in the same noise",
    caption="The best cut on the last price lies where the two densities cross. With equal priors "
    "it is below the starting price. The shaded overlap is where it errs.",
    alt="First panel: blue rising and orange falling paths of the log price, on either side of a "
    "black line that slopes down. Second panel: the two bell curves of the last log price, with "
    "the Bayes cut at their crossing, to the left of a marker at the starting price.",
    sliders=[
        Slider("rising", "rising prices", ["usual share", "one in five"], start="usual share"),
        Slider("total", "total drift Λ", _DRIFTS, 1, allowed=_TOTALS),
        Slider(
            "horizon",
            "horizon T",
            [0.5, 0.75, 1, 1.5, 2, 2.5, *range(3, 10)],
            1,
            allowed=_HORIZONS,
            kind="time",
        ),
    ],
    presets={"Faint drift": {"total": 0.1}, "Slow drift": {"horizon": 4}},
    panels=2,
)
def paths_and_last_prices(left: Axes, right: Axes, problem: DriftProblem = _PAPER) -> Update:
    """Paths of both classes, and the laws of their ends."""
    noise, share = _wiener(12, 50, rng=0).reshape(2, 6, -1), np.linspace(0, 1, 51)
    reach, priors = _reach(problem), {"usual share": problem.priors, "one in five": (0.2, 0.8)}
    top = 0.72 * 2 * max(problem.priors) / problem.classes[0].log_price.sd
    left.set(xlim=(0, 1), ylim=(-11 * reach, 4 * reach))
    left.set(xlabel="time, as a share of T", ylabel="log price")
    right.set(xlim=(-11 * reach, 5 * reach), ylim=(0, top), xlabel="last log price")
    taller = second_scale(right.yaxis, 0, top * 0.8 / max(problem.priors))
    paths = [bundle(left, linewidth=0.8, **class_style(k)) for k in (0, 1)]
    (divide,) = left.plot([], [], color=INK, label="Bayes cut at each time")
    left.legend(loc="lower left")
    bells = [right.plot([], [], label=_NAMES[k], **class_style(k))[0] for k in (0, 1)]
    right.legend(loc="upper left")
    overlap, grid = shading(right, MUTED, 0.3), np.linspace(-11, 5, 65) * reach
    right.axvline(0, ymax=0.9, color=MUTED, linewidth=0.8)
    start = right.text(0, 0.92 * top, "start", color=MUTED, fontsize=9)
    cut = right.axvline(0, ymax=0.9, color=INK, linewidth=1.2)
    name = right.text(0, 0.92 * top, "cut", fontsize=9)

    @lru_cache(maxsize=1)  # an axis is slow to redraw
    def scale(rising: str) -> Callable[[Array], Array]:
        right.set_ylabel("density" if priors[rising][0] == 0.5 else "density × 2 × prior")
        return taller(rising == "one in five")

    def update(rising: str, total: float, horizon: float) -> str:
        shown = replace(problem, drift=total / horizon, horizon=horizon, log_input=False)
        shown = replace(shown, priors=priors[rising])
        laws, best = [motion.log_price for motion in shown.classes], shown.bayes_cut
        logs = np.union1d(*(refined(grid, law.mean, law.sd) for law in laws))
        densities = scale(rising)(
            2 * np.array(shown.priors)[:, None] * [law.pdf(logs) for law in laws]
        )
        for k, law in enumerate(laws):
            paths[k](share, law.mean * share + law.sd * noise[k])
            bells[k].set_data(logs, densities[k])
        overlap(logs, densities.min(axis=0))
        divide.set_data([0, 1], [best + shown.volatility**2 * horizon / 2, best])
        cut.set_xdata([best, best])
        sides = ("left", "right") if best <= 0 else ("right", "left")  # the names face apart
        start.set(x=(0.1 if best <= 0 else -0.1) * reach, ha=sides[0])
        name.set(x=best, ha=sides[1], visible=-10 * reach < best < 4.2 * reach)
        price = small(np.exp(best), ".2f") if best < np.log(1000) else signed(np.exp(best), ".1e")
        return (
            f"The cut at the price {price} errs "
            f"{small(shown.bayes_error, '.1%')} of the time. A cut at the starting price errs "
            f"{small(float(shown.error([1, -1])), '.1%')}."
        )

    return update


@figure(
    "What noise costs",
    caption="As the steps shrink, the squared increments of one Wiener path add up to the elapsed "
    "time. So with no drift the mean price stays at 1, yet the median decays as exp(−t/2). At t = "
    "4, 84% of prices are below their start.",
    alt="First panel: running sums of squared increments for 10, 100 and 10,000 steps; the finest "
    "lies on the diagonal. Second panel: thirty price paths on a log scale, most of them sinking, "
    "with a level line for the mean and a falling line for the median.",
    panels=2,
)
def cost_of_noise(left: Axes, right: Axes) -> None:
    """Quadratic variation, and the gap that it opens between mean and median."""
    path = _wiener(1, 10_000, rng=0)[0]
    for steps, color in ((10, GOLD), (100, TEAL), (10_000, VIOLET)):
        squares = np.cumsum(np.diff(path[:: 10_000 // steps], prepend=0) ** 2)
        shown = squares[:: max(steps // 200, 1)]
        times = np.linspace(0, 1, len(shown))
        left.step(times, shown, where="post", color=color, label=f"{steps:,} steps")
    left.set(xlim=(0, 1.02), xlabel="time t", ylabel="sum of (ΔW)² so far")
    left.legend(loc="upper left")

    times = np.linspace(0, 4, 101)
    prices = GeometricBrownianMotion(0, 4).sample_paths(30, times, rng=0)
    bundle(right, color=MUTED, linewidth=0.5, alpha=0.6)(times, prices)
    right.plot([0, 4], [1, 1], color=GOLD, linestyle="--", linewidth=2.2, label="mean")
    right.plot([0, 4], [1, np.exp(-2)], color=VIOLET, linewidth=2.2, label="median")
    right.set(xlim=(0, 4), yscale="log", ylim=(1e-3, 100), xlabel="time t", ylabel="price")
    right.legend(loc="lower left")


@figure(
    "Take away the last price",
    caption="With drifts of ±2 the classes are easy to tell apart. Subtract from each path the "
    "line that joins its ends, and what remains has the same law in both.",
    alt="First panel: blue paths climb and orange paths fall. Second panel: the same paths pinned "
    "to zero at both ends; the colours are thoroughly mixed.",
    panels=2,
)
def same_bridges(left: Axes, right: Axes) -> None:
    """Paths of both classes, before and after their chords are removed."""
    times = np.linspace(0, 1, 101)
    for k, noise in enumerate(_wiener(16, 100, rng=1).reshape(2, 8, -1)):
        paths = (2 - 4 * k) * times + noise
        for axes, rows in ((left, paths), (right, paths - times * paths[:, -1:])):
            bundle(axes, linewidth=0.9, **class_style(k))(times, rows)
        left.text(0.05, 2.6 - 5.6 * k, _NAMES[k], color=CLASS_COLORS[k])
    left.set(xlim=(0, 1), ylim=(-4.5, 4.5), xlabel="time t", ylabel="Y", title="The paths")
    right.set(xlim=(0, 1), ylim=(-2, 2), xlabel="time t", ylabel="Y − line", title="Their bridges")


@figure(
    "The paper's Figures 11 and 12, under two rates",
    caption="Dots are one neuron, tested on 1,000 new paths each time, as in the paper. Lines are "
    "the median exact error of 1,000 neurons, bands hold the middle 80%, and dotted lines are the "
    "Bayes errors. Under the printed rate the band has no width, as nearly all the neurons only "
    "guess.",
    alt="Four plots of error against learning steps. In the first two, with the printed rate, all "
    "dots scatter about one half, above the Bayes errors. In the last two, with the rate 0.95 to "
    "the n, the curves for Λ of 0.1, 0.5 and 1 fall to their floors within 100 steps.",
    panels=4,
    height=2.6,
)
def figures_eleven_and_twelve(*panels: Axes, problem: DriftProblem = _PAPER) -> None:
    """The paper's learning curves under the Bayes teacher. Figure 12 has the problem's own Λ."""
    rng, own = np.random.default_rng(0), problem.drift * problem.horizon
    for rate, (eleven, twelve) in (("0.05ⁿ", panels[:2]), ("0.95ⁿ", panels[2:])):
        for total, axes, color in ((0.1, eleven, GOLD), (0.5, eleven, TEAL), (own, twelve, VIOLET)):
            shown = replace(problem, drift=total / problem.horizon)
            curves = learning_curves(shown, _RATES[rate], _STEPS, 1000, "bayes", rng)
            _band(axes, color)(curves.error, shown.bayes_error)
            counted = shown.sampled_error(curves.weights[0], 1000, rng)
            axes.plot(_STEPS, counted, "s" if color == TEAL else "o", color=color, markersize=3)
            below = shown.bayes_error - 0.035
            axes.text(200, below, f"Λ = {total:g}", color=color, ha="right", va="top", fontsize=9)
            axes.set_ylim(below - 0.054, max(problem.priors) + 0.06)
        eleven.set_title(f"Figure 11, rate {rate}")
        twelve.set_title(f"Figure 12, rate {rate}")


@explorer(
    "A crowd of neurons",
    caption="Each triangle is the cut of one of 30 neurons, and points to the side that it calls "
    "rising. A neuron whose cut is missing or off the scale waits at the edge, as a cross. The "
    "line among them is the Bayes cut. The learning curve is the median error of 500 neurons, and "
    "the band holds the middle 80%.",
    alt="First panel: two bell curves of the last log price, with thirty small triangles above "
    "them that gather on the Bayes cut as training goes on. Second panel: a learning curve and its "
    "band, falling toward a dotted floor, with a marker at the current step.",
    sliders=[
        Slider(
            "n",
            "learning steps n",
            _PLAYED,
            10,
            allowed=Support(0, 1000, discrete=True),
            kind="time",
            drag={1: "x"},
        ),
        Slider("total", "Λ", [0.1, 0.5, 1], start=1, allowed=_TOTALS, trains=True),
        Slider("rate", "rate ε(n)", _RATES, start="0.95ⁿ"),
        Slider("teacher", "teacher", _TEACHERS, start="Bayes rule"),
    ],
    presets={
        "As printed": {"rate": "0.05ⁿ", "n": 100},
        "Settled": {"n": 100},
        "Restless": {"rate": "constant", "teacher": "true class", "n": 200},
    },
    panels=2,
)
def a_crowd_of_neurons(left: Axes, right: Axes, problem: DriftProblem = _PAPER) -> Update:
    """Where many neurons cut after n steps, and their learning curve."""
    reach = _reach(problem)
    logs, rows = np.linspace(-4.2, 3.2, 75) * reach, np.linspace(0.46, 0.97, 30)
    edges = -4 * reach, 3 * reach
    left.set(xlim=logs[[0, -1]], ylim=(0, 1), yticks=[], xlabel="last log price")
    left.locator_params(axis="x", nbins=8, integer=True)
    left.spines["left"].set_visible(False)
    right.set(ylim=(0, max(problem.priors) + 0.2))
    bells = [left.plot([], [], **class_style(k))[0] for k in (0, 1)]
    left.text(3.1 * reach, 0.3, "rising", color=CLASS_COLORS[0], ha="right")
    left.text(-4.1 * reach, 0.3, "falling", color=CLASS_COLORS[1])
    best = left.axvline(0, color=INK, linewidth=1.2)
    marks = [left.plot([], [], shape, color=VIOLET, markersize=4)[0] for shape in "><x"]
    show = _band(right, VIOLET)
    now = right.axvline(0, color=MUTED, linewidth=1)
    trained = lru_cache(32)(learning_curves)

    def update(n: int, total: float, rate: str, teacher: str) -> str:
        shown, steps = replace(problem, drift=total / problem.horizon), np.union1d([0, *_PLAYED], n)
        curves = trained(shown, _RATES[rate], tuple(steps), 500, _TEACHERS[teacher], rng=0)
        for bell, motion, prior in zip(bells, shown.classes, shown.priors, strict=True):
            law = motion.log_price
            bell.set_data(logs, law.pdf(logs) * law.sd * prior / max(shown.priors))
        best.set_xdata([shown.bayes_cut] * 2)
        column = steps.searchsorted(n)
        weights = curves.weights[: len(rows), column]
        cuts = shown.cut(weights).clip(*edges)
        shapes = np.where(np.isin(cuts, edges), 2, weights[:, 0] < 0)
        for shape, mark in enumerate(marks):
            mark.set_data(cuts[shapes == shape], rows[shapes == shape])
        show(curves.error[:, np.isin(steps, _STEPS)], shown.bayes_error)
        now.set_xdata([n, n])
        return (
            f"At step {n} the mean error is {_mean(curves.error[:, column])}. "
            f"The Bayes error is {small(shown.bayes_error, '.3f')}."
        )

    return update


@explorer(
    "Two sufficient inputs",
    caption="The drift falls as 1/√T, so the Bayes error stays level while the prices spread over "
    "more orders of magnitude. Both panels show the median and middle 80% of 500 neurons, taught "
    "the true classes of the same paths.",
    alt="Two learning curves with bands, one for the price as input and one for its logarithm, "
    "above the same dotted floor. At long horizons and a constant rate, the price does worse.",
    sliders=[
        Slider(
            "horizon",
            "horizon T",
            [1, 1.5, 2, 2.5, 3, 3.5, *range(4, 10)],
            1,
            allowed=_HORIZONS,
            kind="time",
        ),
        Slider("rate", "rate ε(n)", _RATES, start="constant"),
    ],
    presets={"Long watch": {"horizon": 9}, "Printed rate": {"rate": "0.05ⁿ"}},
    panels=2,
)
def price_or_logarithm(left: Axes, right: Axes, problem: DriftProblem = _PAPER) -> Update:
    """Learning curves for the last price and for its logarithm."""
    limits = problem.bayes_error - 0.06, max(problem.priors) + 0.2
    left.set(ylim=limits, title="Input: the last price")
    right.set(ylim=limits, title="Input: its logarithm")
    shows = _band(left, VIOLET), _band(right, TEAL)

    def update(horizon: float, rate: str) -> str:
        means, drift = [], problem.drift * (problem.horizon / horizon) ** 0.5
        for show, log_input in zip(shows, (False, True), strict=True):
            shown = replace(problem, drift=drift, horizon=horizon, log_input=log_input)
            errors = learning_curves(shown, _RATES[rate], _STEPS, 500, rng=0).error
            show(errors, shown.bayes_error)
            means.append(_mean(errors[:, -1]))
        return f"Mean error at step 200: {means[0]} from the price, {means[1]} from its logarithm."

    return update


def _calendar_years(series: "pd.Series[float]") -> Array:
    dates = pd.DatetimeIndex(series.index)
    return np.asarray(dates.year + (dates.day_of_year - 1) / 365.25)


@figure(
    "A drift that will not show itself",
    caption="The line through the price's ends has a slope that estimates the log drift. The "
    "second panel shows that estimate as the years come in, with two standard errors on each side. "
    "The band narrows as 1/√T, and still covers zero at the end.",
    alt="First panel: the oil price on a log scale wanders between 10 and 145 dollars, from 26 in "
    "1986 to 47 in 2019. Second panel: a wavering estimate inside a slowly narrowing funnel that "
    "contains zero.",
    panels=2,
)
def oil_and_its_drift(left: Axes, right: Axes, prices: "pd.Series[float]") -> None:
    """A price series indexed by date, and the running estimate of its log drift."""
    prices = prices.dropna().sort_index()
    years = _calendar_years(prices)
    left.plot(years, prices, color=VIOLET, linewidth=0.7)
    left.plot(years[[0, -1]], prices.iloc[[0, -1]], "o--", color=GOLD, linewidth=1.4)
    left.set(xlabel="year", ylabel="dollars a barrel")
    marks = np.outer(10.0 ** np.arange(-4, 9), [1, 2, 5]).ravel()
    log_axis(
        left.yaxis,
        list(marks[(marks > prices.min() / 1.5) & (marks < 1.3 * prices.max())]) or [prices.min()],
    )
    shown = slice(-1, len(years) // 17, -max(len(years) // 400, 1))  # the first few are too wild
    drift, error = (each[shown] for each in running_drift(years, np.asarray(prices, dtype=float)))
    curve_with_band(right, 0.22, color=GOLD)(
        years[1:][shown], drift, drift - 2 * error, drift + 2 * error
    )
    right.axhline(0, color=MUTED, linewidth=0.8)
    right.set(xlim=left.get_xlim(), xlabel="year", ylabel="log drift a year")
    right.set_ylim(min((drift - 2.2 * error).min(), 0), max((drift + 2.2 * error).max(), 0))


@figure(
    "Oil is no Brownian motion",
    caption="The daily changes of the log price, beside normal changes with the same mean and "
    "standard deviation. The dashed lines are four standard deviations from the mean, and dots "
    "mark the days beyond them.",
    alt="First panel: real daily changes come in bursts, with dozens of dots outside two guide "
    "lines and one plunge to minus 0.4. Second panel: simulated changes form an even strip between "
    "the lines.",
    panels=2,
)
def oil_against_the_model(left: Axes, right: Axes, returns: "pd.Series[float]") -> None:
    """Real log returns beside those of the fitted model."""
    returns = returns.dropna().sort_index()
    years, mean, sd = _calendar_years(returns), returns.mean(), returns.std()
    simulated = np.random.default_rng(0).normal(mean, sd, len(returns))
    months = np.arange(0, len(returns), 21)
    limits = min(returns.min(), mean - 4 * sd) - sd, max(returns.max(), mean + 4 * sd) + sd
    for axes, changes, title in (
        (left, returns.to_numpy(), "Oil"),
        (right, simulated, "The model"),
    ):
        # Each month's range stands for its days, which are too close to draw apart.
        low, high = np.minimum.reduceat(changes, months), np.maximum.reduceat(changes, months)
        shading(axes, VIOLET, 0.8)(years[months], high, low)
        extreme = np.abs(changes - mean) > 4 * sd
        axes.plot(years[extreme], changes[extreme], "o", color=GOLD, markersize=3)
        for side in (-4, 4):
            axes.axhline(mean + side * sd, color=MUTED, linewidth=0.8, linestyle="--")
        axes.set(xlim=(years[0] - 1, years[-1] + 1), ylim=limits, title=title)
        axes.locator_params(axis="x", nbins=4)
        axes.set(xlabel="year", ylabel="daily change of log price")


@explorer(
    "Wald's test",
    caption="The test is built for the chapter's drifts, at first ±1. We follow its activation on "
    "eight paths, until each reaches a bound. The histogram shows how long 1,000 paths took, "
    "beside the fixed horizon that has the same error.",
    alt="First panel: jagged paths start at zero and end on reaching an upper or a lower bound. "
    "Second panel: a histogram of stopping times with a long right tail; its bulk and its mean lie "
    "to the left of a line that marks the fixed horizon.",
    sliders=[
        Slider(
            "level",
            "error allowed α",
            [0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2],
            0.05,
            allowed=Support(0.0001, 0.499, closed=True),
        ),
        Slider(
            "drift",
            "true drift θ",
            finer([0, 0.25, 0.5, 1], 12),
            1,
            allowed=Support(-1000, 1000, closed=True),
        ),
    ],
    presets={"Strict": {"level": 0.01}, "Neither class": {"drift": 0}},
    panels=2,
)
def stopping_early(left: Axes, right: Axes, problem: DriftProblem = _PAPER) -> Update:
    """Paths of the running Bayes neuron, and the law of its stopping time."""
    unit = (problem.volatility / problem.drift) ** 2  # every time is proportional to this
    times, edges = np.linspace(0, 8, 401) * unit, np.linspace(0, 8.25, 34) * unit
    noise = 8**0.5 * _wiener(8, 400, rng=0)
    left.set(xlim=(0, times[-1]), ylim=(-5.8, 5.8), xlabel="time t", ylabel="activation h")
    right.set(xlim=(0, edges[-1]), ylim=(0, 0.5), xlabel="time to decide", ylabel="share of paths")
    right.set_xticks(
        times[::100], [f"{t:.3g}" + ("+" if t == times[-1] else "") for t in times[::100].tolist()]
    )
    paths = bundle(left, color=VIOLET, linewidth=0.7)
    (ends,) = left.plot([], [], "o", color=VIOLET)
    bounds = [left.axhline(0, linewidth=1.2, **class_style(k)) for k in (0, 1)]
    words = [
        left.text(7.9 * unit, 0, f"say {name}", color=color, ha="right", va="center")
        for name, color in zip(_NAMES, CLASS_COLORS, strict=False)
    ]
    bars = shading(right, VIOLET, 0.4)
    mean = right.axvline(0, ymax=0.75, color=VIOLET, label="mean time")
    fixed = right.axvline(0, ymax=0.75, color=GOLD, linestyle="--", label="fixed T, same α")
    right.legend(borderaxespad=0)

    @lru_cache(32)
    def fixed_horizon(level: float) -> float:
        """The watch after which the Bayes rule has this error in each class."""
        even = replace(problem, priors=(0.5, 0.5))
        return unit * optimize.brentq(
            lambda t: replace(even, horizon=t * unit).bayes_error - level, 1e-9, 20
        )

    def update(level: float, drift: float) -> str:
        # The eight paths and their bounds are a sketch. Every number comes from wald_test.
        bound, horizon = -special.logit(level), fixed_horizon(level)
        evidence = 2 * (drift / problem.drift * times / unit + noise)
        verdicts, last = first_exit(evidence, bound)
        evidence = evidence.clip(-bound, bound)
        going = times <= times[last, None]
        paths(np.where(going, times, np.nan), np.where(going, evidence, np.nan))
        ends.set_data(times[last[verdicts >= 0]], bound * (1 - 2 * verdicts[verdicts >= 0]))
        for line, word, side in zip(bounds, words, (1, -1), strict=True):
            line.set_ydata([side * bound] * 2)
            word.set_y(side * min(bound + 0.6, 5.3))
        falling, waits = wald_test(
            problem.drift, level, 0.005 * unit, 1000, drift, 0, volatility=problem.volatility
        )
        shares = np.histogram(waits.clip(0, 8.1 * unit), edges)[0] / len(waits)
        bars(edges.repeat(2)[1:-1], shares.repeat(2))
        mean.set_xdata([waits.mean()] * 2)
        fixed.set_xdata([horizon] * 2)
        return (
            f"The share called falling is {falling.mean():.3f} ± {stats.sem(falling):.3f}. Mean "
            f"time: {waits.mean():.2f} ± {stats.sem(waits):.2f}, against a fixed "
            f"{small(horizon, '.2f')}."
        )

    return update
