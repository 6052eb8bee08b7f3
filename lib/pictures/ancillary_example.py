"""The pictures of chapter 11, Priebe's ancillary example."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lib.ancillary import AncillaryModel
from lib.checks import NON_NEGATIVE, Support
from lib.families import Normal
from lib.pictures.parts import (
    FLOOR,
    WITH_Z,
    WITHOUT_Z,
    bayes_floor,
    bundle,
    class_style,
    no_y_axis,
    shading,
    signed,
    size_axis,
    small,
)
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import CLASS_COLORS, CLASS_MARKERS, GOLD, INK, MUTED, ROSE, TEAL, VIOLET

_WASHERS = AncillaryModel(1, [[2, 1], [1, 1]])
_RHO = 0.5**0.5
_FEW = [*range(1, 11), 12, 14, 16, 20, 25, 30, 36, 40, 45, 50]


def _correlation(positions: list[float]) -> Slider:
    allowed = Support(-0.99999, 0.99999, closed=True)
    return Slider("rho", "correlation ρ", positions, _RHO, ".2f", allowed)


def _sizes(positions: list[int], start: int, most: int, **more: Any) -> Slider:
    allowed = Support(1, most, discrete=True)
    return Slider("n", "training cases n", positions, start, allowed=allowed, kind="time", **more)


def _centred(model: AncillaryModel, rho: float | None = None) -> AncillaryModel:
    """The model as it is drawn: μ is 0, Z is standard normal, and the correlation may be set."""
    covariance = model.sd * (model.correlation if rho is None else rho)
    return AncillaryModel(
        model.half_gap, [[model.sd**2, covariance], [covariance, 1]], priors=model.priors
    )


@explorer(
    "One interval for two instruments",
    caption="A coin picks a fine instrument (standard deviation 1) or a rough one (10). No single "
    "margin gives 95% for both, and the margin that gives 95% overall is right for neither.",
    alt="First panel: thirty horizontal intervals around thirty readings, with the true value as a "
    "vertical line. The fine readings huddle on the line and the rough ones scatter. Second panel: "
    "the chance of covering the truth against the margin, for each instrument and overall.",
    sliders=[
        Slider(
            "margin",
            "margin ±",
            sorted([1.96, 16.45, 19.6, 1, *range(3, 25)]),
            8,
            allowed=NON_NEGATIVE,
            drag={1: "x"},
        )
    ],
    presets={
        "95% overall": {"margin": 16.45},
        "95% if fine": {"margin": 1.96},
        "95% if rough": {"margin": 19.6},
    },
    panels=2,
)
def cox_instruments(left: Axes, right: Axes) -> Update:
    """Cox's example: the coverage of a fixed margin, overall and given the instrument."""
    rng = np.random.default_rng(0)
    sds = np.sort(rng.choice([1, 10], 30))
    readings, rows = sds * rng.normal(size=30), np.arange(30) + 3 * (sds == 10)
    left.set(xlim=(-48, 48), ylim=(-1, 36), xlabel="reading − true value")
    no_y_axis(left)
    left.axvline(0, color=INK, linewidth=1.2)
    margins = np.linspace(0, 25, 126)
    right.set(xlim=(0, 25), ylim=(0, 1.1), xlabel="margin", ylabel="chance of covering the truth")
    right.axhline(0.95, color=MUTED, linewidth=0.8)
    right.text(4, 0.935, "95%", color=MUTED, fontsize=9, va="top")

    def coverage(margin: Any) -> np.ndarray:
        fine, rough = (2 * Normal(0, sd).cdf(margin) - 1 for sd in (1, 10))
        return np.array([fine, rough, (fine + rough) / 2])

    for curve, name, color, line, place in zip(
        coverage(margins),
        ["fine", "rough", "overall"],
        [TEAL, ROSE, INK],
        ["-", "--", "-."],
        [(3, 1.02), (6.5, 0.38), (2.6, 0.77)],
        strict=True,
    ):
        right.plot(margins, curve, color=color, linestyle=line)
        right.text(*place, name, color=color)
    bars = {}
    for sd, name, color, marker in [(1, "fine", TEAL, "o"), (10, "rough", ROSE, "s")]:
        left.plot(readings[sds == sd], rows[sds == sd], marker, color=color, markersize=3)
        left.text(-47, rows[sds == sd].max() + 0.8, name, color=color)
        bars[sd] = bundle(left, color=color, linewidth=1)
    (dots,) = right.plot([], [], "o-", color=MUTED, linewidth=0.8)

    def update(margin: float) -> str:
        for sd, move in bars.items():
            move(
                readings[sds == sd, None] + np.array([-1, 1]) * min(margin, 100),
                rows[sds == sd, None],
            )
        fine, rough, overall = coverage(margin)
        dots.set_data([margin] * 3, [fine, overall, rough])
        return (
            f"This margin covers the truth {overall:.0%} of the time: "
            f"{fine:.0%} if fine and {rough:.0%} if rough."
        )

    return update


@figure(
    "What Z knows about the class",
    caption="The classes differ in their readings and not at all in their humidity: Z has the same "
    "distribution in both. But each cloud leans, so Z knows something about the noise in X.",
    alt="First panel: two tilted clouds of points side by side at the same height, divided by a "
    "vertical boundary. Second panel: the densities of Z for the two classes, one exactly on top "
    "of the other.",
    panels=2,
)
def leaning_clouds(left: Axes, right: Axes, model: AncillaryModel = _WASHERS) -> None:
    """A sample from the model, and the distribution of Z in each class."""
    x, y, z = _centred(model).sample(400, rng=0)
    reach = abs(model.half_gap) + 3.2 * model.sd
    heights = np.linspace(-3.8, 3.8, 101)
    left.set(xlim=(-reach, reach), ylim=(-3.8, 3.8), xlabel="reading X − μ", ylabel="humidity Z")
    right.set(xlim=(0, 0.6), ylim=(-3.8, 3.8), xlabel="density in the class", ylabel="humidity Z")
    for k, name in enumerate(["heavy, Y = 0", "light, Y = 1"]):
        color = CLASS_COLORS[k]
        left.plot(x[y == k], z[y == k], CLASS_MARKERS[k], color=color, markersize=3, alpha=0.6)
        left.text(*[(0.22 * reach, -3.4), (-0.94 * reach, 3.1)][k], name, color=color)
        right.plot(Normal(0, 1).pdf(heights), heights, linewidth=2.4, **class_style(k))
        right.text(0.3, [1.3, -1.6][k], name, color=color)
    left.axvline(model.offset, color=INK, linewidth=1.2)


@explorer(
    "Two estimates of the boundary",
    caption="The estimate without Z is the centre (+) of the training cloud. The estimate with Z "
    "slides from that centre along the known lean to Z = 0. Over all training sets, it stays "
    "closer to the true boundary (dotted).",
    alt="First panel: a tilted cloud of training points. From its centre a dashed line runs "
    "straight to the level Z equals zero, and a solid line reaches that level along the tilt. "
    "Second panel: two bell curves about the true boundary, the one with Z narrower, with this "
    "set's estimates marked.",
    sliders=[
        _sizes(_FEW, start=5, most=10**5),
        _correlation([0, 0.3, 0.5, _RHO, 0.9, 0.97]),
        Slider(
            "draw",
            "training set",
            range(1, 9),
            5,
            allowed=Support(0, 10**9, discrete=True),
            kind="sample",
        ),
    ],
    presets={"Unrelated Z": {"rho": 0}, "Nearly perfect Z": {"rho": 0.97}},
    panels=2,
)
def two_boundary_estimates(left: Axes, right: Axes, model: AncillaryModel = _WASHERS) -> Update:
    """One training set, and the sampling distributions of both estimates."""
    limits = np.array([-2.7, 2.7]) * model.sd
    left.set(xlim=limits, ylim=(-3, 3), xlabel="aligned reading W − μ", ylabel="humidity Z")
    left.axhline(0, color=MUTED, linewidth=0.8)
    left.axvline(0, **FLOOR)
    right.set(xlim=limits, ylim=(-0.06, 1.25), yticks=[], xlabel="estimate − μ")
    right.set_ylabel("density, scaled to the taller peak")
    right.axvline(0, ymax=0.85, **FLOOR)
    (cloud,) = left.plot([], [], "o", color=MUTED, markersize=3.5, alpha=0.6)
    styles, markers = [WITHOUT_Z, WITH_Z], "sD"
    paths, curves, marks = [], [], []
    for style, marker, name in zip(
        styles, markers, [r"$\hat\mu$, without Z", r"$\tilde\mu$, with Z"], strict=True
    ):
        paths += left.plot([], [], linewidth=1.2, marker=marker, markevery=[1], **style)
        curves += right.plot([], [], label=name, **style)
        marks += right.plot([], [], marker, color=style["color"], markersize=7)
    (centre,) = left.plot([], [], "+", color=INK, markersize=9)
    right.legend(loc="upper center", ncols=2, borderaxespad=0)
    standard, heights = np.linspace(-4, 4, 61), np.array([-3, 0, 3])

    def update(n: int, rho: float, draw: int) -> str:
        shown = _centred(model, rho)
        x, y, z = (values[:n] for values in shown.sample(max(n, 50), rng=draw))
        aligned, estimates = x - shown.half_gap * (1 - 2 * y), shown.estimates(x, y, z, [0, None])
        cloud.set_data(aligned[:500], z[:500])
        centre.set_data([aligned.mean()], [z.mean()])
        sds = np.sqrt([shown.variance(n, 0), shown.variance(n)])
        for k, estimate in enumerate(estimates):
            paths[k].set_data(estimate + k * shown.best_slope * heights, heights)
            curves[k].set_data(sds[k] * standard, sds[1] / sds[k] * np.exp(-(standard**2) / 2))
            marks[k].set_data([estimate], [0])
        spec = ".2f" if n <= 500 else ".4f"
        return (
            f"This set misses by {signed(estimates[0], spec)} without Z and "
            f"{signed(estimates[1], spec)} with it. The standard deviations are "
            f"{small(sds[0], spec)} and {small(sds[1], spec)}."
        )

    return update


@explorer(
    "Two rules, set by set",
    caption="The rule that uses Z is likelier to beat any error you name. Yet on the same training "
    "set it often loses: each dot is one set, and Z loses in the shaded wedges.",
    alt="First panel: two distribution functions rising from the Bayes error, the one with Z above "
    "the other everywhere. Second panel: a round cloud of dots, with two opposite wedges shaded "
    "where using Z does worse. The wedges narrow as the correlation grows.",
    sliders=[
        _correlation([*np.arange(0.05, 0.66, 0.05), _RHO, 0.75, 0.8, 0.85, 0.9, 0.95, 0.97, 0.99])
    ],
    panels=2,
)
def ordering_and_wedges(
    left: Axes, right: Axes, model: AncillaryModel = _WASHERS, n: int = 10
) -> Update:
    """The two laws of the conditional error, and the training sets on which Z loses."""
    floor, excess = model.bayes_error, model.expected_error(n, 0) - model.bayes_error
    errors = floor + 5 * excess * np.linspace(0, 1, 80) ** 2
    left.set(xlim=(floor - excess / 2, errors[-1]), ylim=(0, 1.02))
    left.set(xlabel="error e", ylabel="P(error of rule ≤ e)", title=f"n = {n:,}")
    left.axvline(floor, **FLOOR)
    left.text(floor - excess / 20, 0.93, "L*", ha="right")
    left.plot(errors, model.error_cdf(errors, n, 0), label="without Z", **WITHOUT_Z)
    (with_z,) = left.plot([], [], label="with Z", **WITH_Z)
    left.legend(loc="lower right")
    right.set(xlim=(-4.2, 4.2), ylim=(-3.5, 3.5), aspect="equal")
    right.set(xlabel="miss with Z, A (standardized)", ylabel="correction B (standardized)")
    a, b = np.random.default_rng(0).normal(size=(2, 300))
    wedges = shading(right, GOLD, 0.2)
    (wins,) = right.plot([], [], "D", color=VIOLET, markersize=2.2)
    (losses,) = right.plot([], [], "s", color=GOLD, markersize=2.4)
    right.text(4.15, 2.8, "Z wins", color=VIOLET, ha="right")
    right.text(4.15, -0.6, "Z loses", color=GOLD, ha="right")

    def update(rho: float) -> str:
        shown, rest = _centred(model, rho), np.sqrt(1 - rho**2)
        with_z.set_data(errors, shown.error_cdf(errors, n))
        # The wedges are a backdrop, exact for equal priors. Each dot is coloured by its own errors.
        wedges([-5, 5], np.array([10, -10]) * min(rest / abs(rho), 1e4) if rho else [0, 0])
        misses = model.sd / n**0.5 * np.array([rest * a, rest * a + abs(rho) * b])
        helped, plain = shown.conditional_error(misses)
        wins.set_data(a[helped < plain], b[helped < plain])
        losses.set_data(a[helped > plain], b[helped > plain])
        if not rho:
            return "The two rules are the same, so every training set is a tie."
        return f"Using Z wins on {shown.win_probability(n=n):.1%} of all training sets."

    return update


@explorer(
    "The excess error, exactly",
    caption="Both rules approach the Bayes error. The ratio of their distances from it approaches "
    "1 − ρ², the value that the Taylor argument gives for every n.",
    alt="First panel: two mean errors fall towards a dotted floor as n grows, each just below its "
    "thin Taylor approximation. Second panel: the exact ratio of excess errors falls onto a "
    "horizontal line at one minus rho squared.",
    sliders=[
        _sizes([*_FEW, 64, 80, 100], start=3, most=10**12, drag={0: "x", 1: "x"}),
        _correlation([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, _RHO, 0.8, 0.9, 0.95, 0.97]),
    ],
    panels=2,
)
def exact_excess(left: Axes, right: Axes, model: AncillaryModel = _WASHERS) -> Update:
    """The exact mean errors and their ratio, beside the Taylor approximations."""
    sizes = np.unique(np.geomspace(1, 100, 45).round())
    for axes in (left, right):
        size_axis(axes, [1, 3, 10, 30, 100])
    floor = model.bayes_error
    span = max(model.taylor_error(1, 0), model.expected_error(1, 0)) - floor
    left.set(ylim=(floor - 0.11 * span, floor + 1.05 * span), ylabel="mean error")
    right.set(ylim=(0, 1.1), ylabel="excess with Z / without")
    bayes_floor(left, floor)
    left.text(1.1, floor - 0.075 * span, "Bayes error L*")
    left.plot(sizes, model.expected_error(sizes, 0), label="without Z", **WITHOUT_Z)
    (exact,) = left.plot([], [], label="with Z", **WITH_Z)
    left.plot(sizes, model.taylor_error(sizes, 0), color=MUTED, linewidth=0.8, label="Taylor")
    (taylor,) = left.plot([], [], color=MUTED, linewidth=0.8)
    left.legend()
    limit = right.axhline(0, color=MUTED, linewidth=0.8)
    name = right.text(95, 0, "1 − ρ²", color=MUTED, ha="right")
    (ratio,) = right.plot([], [], **WITH_Z)
    (dot,) = right.plot([], [], "D", color=VIOLET)
    (pair,) = left.plot([], [], "o", color=INK, markersize=4, zorder=3)

    def update(n: int, rho: float) -> str:
        shown = _centred(model, rho)
        exact.set_data(sizes, shown.expected_error(sizes))
        taylor.set_data(sizes, shown.taylor_error(sizes))
        ratio.set_data(sizes, shown.excess_ratio(sizes))
        level = shown.variance(1) / shown.variance(1, 0)
        limit.set_ydata([level, level])
        name.set_y(level + 0.03)
        without, with_z = shown.expected_error(n, 0), shown.expected_error(n)
        pair.set_data([n, n], [without, with_z])
        dot.set_data([n], [shown.excess_ratio(n)])
        return (
            f"The mean error is {small(without, '.4f')} without Z and {small(with_z, '.4f')} with "
            f"it. The excess ratio is {small(shown.excess_ratio(n), '.3f')}."
        )

    return update


@figure(
    "The same correction in an A/B test",
    caption="Both estimates centre on the true effect. Adjusting for what each customer spent "
    "before the test halves the variance, as doubling the number of customers would.",
    alt="Two histograms of estimated effects, both centred on the true effect. The adjusted one is "
    "taller and narrower than the plain one.",
)
def ab_test(axes: Axes, plain: np.ndarray, adjusted: np.ndarray, effect: float) -> None:
    """The estimates from many simulated tests, with and without a control variate."""
    edges = effect + plain.std() * np.linspace(-3.6, 3.6, 28)
    for values, name, style, place in [
        (plain, "plain", WITHOUT_Z, (0.76, 0.2)),
        (adjusted, "adjusted", WITH_Z, (0.6, 0.78)),
    ]:
        axes.stairs(np.histogram(values, edges)[0], edges, linewidth=1.8, **style)
        axes.text(*place, name, color=style["color"], transform=axes.transAxes)
    axes.axvline(effect, **FLOOR)
    axes.set_title("true effect", loc="center", fontweight="normal")
    axes.set(xlabel="estimated effect", ylabel="simulated tests")


@figure(
    "What Z can still predict",
    caption="Each dot is a training set. The mean humidity predicts the miss of the estimate that "
    "ignores it. It says nothing about the miss of the estimate that uses it.",
    alt="Two scatter plots against the mean of Z. The misses of the estimate without Z rise along "
    "a diagonal. Those of the estimate with Z form a level band.",
    panels=2,
)
def basu_clouds(left: Axes, right: Axes, model: AncillaryModel = _WASHERS, n: int = 10) -> None:
    """Each estimate against the ancillary mean of Z, with its conditional mean."""
    model = _centred(model)
    sets, reach = model.sample((400, n), rng=0), np.array([-3.4, 3.4]) / n**0.5
    for axes, slope, style, title in [
        (left, 0, WITHOUT_Z, "Without Z"),
        (right, model.best_slope, WITH_Z, "With Z"),
    ]:
        misses = model.estimate(*sets, slope)
        axes.plot(sets.z.mean(axis=1), misses, "o", color=style["color"], markersize=2.5, alpha=0.6)
        axes.plot(reach, (model.best_slope - slope) * reach, color=INK, linewidth=1.2)
        axes.set(xlim=reach, ylim=model.sd * reach, title=title)
        axes.set(xlabel="mean humidity in the set", ylabel="estimate − μ")
