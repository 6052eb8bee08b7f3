"""The pictures of chapter 3, Exponential families."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special, stats

from lib import families
from lib.bayes import BayesRule
from lib.checks import Support
from lib.experiments.worked_examples import (
    direction_sizes,
    tilt,
)
from lib.families import Family
from lib.pictures.parts import (
    class_style,
    log_axis,
    moving_ruler,
    shading,
    signed,
)
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import BLUE, FAINT, GOLD, INK, MUTED, ORANGE, ROSE, TEAL, VIOLET

_COUNTS = np.arange(13)
_BASES = {
    "bell": stats.binom.pmf(_COUNTS, 12, 0.5),
    "flat": np.full(13, 1 / 13),
    "two humps": np.mean(stats.binom.pmf(_COUNTS, 12, [[0.15], [0.85]]), axis=0),
}

# Name: how to make a member, five values of the parameter that varies, and the range of x.
_GALLERY: dict[str, tuple[Callable[[float], Family], Sequence[float], Sequence[float]]] = {
    "Bernoulli": (families.Bernoulli, [0.1, 0.3, 0.5, 0.7, 0.9], [0, 1]),
    "binomial": (partial(families.Binomial, 12), [0.1, 0.3, 0.5, 0.7, 0.9], [0, 12]),
    "Poisson": (families.Poisson, [1, 2, 3, 5, 8], [0, 15]),
    "Pascal": (partial(families.NegativeBinomial, 3), [0.7, 0.6, 0.5, 0.4, 0.3], [0, 15]),
    "normal": (lambda sd: families.Normal(2 * sd - 3, sd), [0.5, 0.75, 1, 1.5, 2], [-4, 4]),
    "exponential": (families.Exponential, [0.8, 1, 1.5, 2, 4], [0, 6]),
    "gamma": (lambda shape: families.Gamma(shape, 1), [1.5, 2, 3, 5, 7], [0, 12]),
    "chi-square": (families.ChiSquare, [3, 4, 6, 8, 12], [0, 20]),
    "Rayleigh": (families.Rayleigh, [0.75, 1, 1.5, 2, 3], [0, 8]),
    "Maxwell": (families.Maxwell, [0.75, 1, 1.5, 2, 2.5], [0, 8]),
    "Pareto": (lambda shape: families.Pareto(shape, 1), [4, 3, 2, 1, 0.5], [1, 4]),
    "beta": (lambda a: families.Beta(a, 8 - a), [1.5, 3, 4, 5, 6.5], [0, 1]),
}


def _vector(values: np.ndarray) -> str:
    text = ", ".join(signed(value) for value in values)
    return f"({text})" if len(values) > 1 else text


@explorer(
    "Tilt, then rescale",
    caption="Multiplying the grey base by exp(θx) tilts it, and dividing by exp ψ(θ) brings the "
    "total back to 1. The slope of ψ is the mean of the tilted distribution.",
    alt="First panel: grey bars for a base distribution on the counts zero to twelve, with the "
    "tilted probabilities as dots over them and a triangle at their mean. Second panel: the convex "
    "curve psi, with its tangent at the chosen theta.",
    sliders=[
        Slider(
            "theta",
            "tilt θ",
            np.arange(-12, 13) / 20,
            start=0.2,
            format=".2f",
            allowed=Support(-1000, 1000, closed=True),
            drag={1: "x"},
        ),
        Slider("base", "base b(x)", _BASES, start="bell"),
    ],
    panels=2,
)
def tilt_a_base(left: Axes, right: Axes) -> Update:
    """The family that one base generates with T(x) = x, and its log partition function."""
    left.set(xlim=(-0.7, 12.7), ylim=(-0.03, 0.48), xlabel="x", ylabel="probability")
    left.set_xticks(_COUNTS[::2])
    bars = left.bar(_COUNTS, 0, color=FAINT)
    (tilted,) = left.plot([], [], "o-", color=VIOLET, linewidth=1)
    (centre,) = left.plot([], [], "^", color=GOLD, markersize=8)
    left.legend([bars, tilted, centre], ["base", "tilted", "mean"], loc="upper center")
    right.set(xlim=(-0.85, 0.85), ylim=(-4.6, 8.6), xlabel="θ", ylabel="ψ(θ)")
    right.set_xticks([-0.5, 0, 0.5])
    thetas = np.linspace(-0.85, 0.85, 69)
    (curve,) = right.plot([], [], color=VIOLET)
    (tangent,) = right.plot([], [], color=GOLD, linewidth=1, marker="o", markevery=[1])
    slope = right.text(-0.75, 6.5, "", color=GOLD)

    def update(theta: float, base: str) -> str:
        chances, psi = tilt(_BASES[base], theta)
        mean = chances @ _COUNTS
        for bar, height in zip(bars, _BASES[base], strict=True):
            bar.set_height(height)
        tilted.set_data(_COUNTS, chances)
        centre.set_data([mean], [-0.016])
        curve.set_data(thetas, tilt(_BASES[base], thetas)[1])
        steps = np.array([-2, 0, 2])
        tangent.set_data(theta + steps, psi + mean * steps)
        slope.set_text(f"slope {mean:.2f}")
        variance = chances @ (_COUNTS - mean) ** 2
        return f"ψ = {signed(float(psi))}. The mean is {mean:.2f} and the variance {variance:.2f}."

    return update


@explorer(
    "Twelve families, one form",
    caption="The chosen member, in colour, moves among five fixed ones. Within a family T and b "
    "stay fixed, and only θ and ψ(θ) change.",
    alt="Five faint densities from the chosen family and one shaded, under the formula for "
    "the family's statistic T. Families of counts are drawn as dots, with bars for the chosen one.",
    sliders=[
        Slider("family", "family", _GALLERY, start="Poisson"),
        Slider(
            "member", "member", np.arange(4, 21) / 4, start=3, allowed=Support(1, 5, closed=True)
        ),
    ],
)
def family_album(axes: Axes) -> Update:
    """Members of each family on the line, with their natural parameters."""
    axes.set(xlim=(-0.04, 1.04), ylim=(0, 1.22), yticks=[], ylabel="density")
    ruler = moving_ruler(axes, "x")
    others = [axes.plot([], [], color=MUTED, alpha=0.45, lw=0.8, ms=3)[0] for _ in range(5)]
    (chosen,) = axes.plot([], [], color=VIOLET)
    shade = shading(axes, VIOLET, 0.22)
    formula = axes.text(0.5, 1.12, "", ha="center")

    def update(family: str, member: float) -> str:
        make, values, (low, high) = _GALLERY[family]
        members, span = [make(value) for value in values], high - low
        shown = make(round(float(np.interp(member, range(1, 6), values)), 12))
        discrete = shown.support.discrete
        place = np.linspace(0, 1, int(span) + 1) if discrete else np.linspace(1e-4, 0.9999, 140)
        x = np.round(low + span * place, 9)
        heights = np.array([d.pdf(x) for d in members])
        top, marker = shown.pdf(x) / heights.max(), "o" if discrete else ""
        for line, height in zip(others, heights / heights.max(), strict=True):
            line.set(data=(place, height), marker=marker, linestyle="-" if len(x) > 2 else "")
        chosen.set(data=(place, top), marker=marker, linestyle="" if discrete else "-")
        if discrete:  # one outline runs round all the bars
            sides = np.add.outer(place, [-0.022, -0.022, 0.022, 0.022])
            shade(sides.ravel(), np.outer(top, [0, 1, 1, 0]).ravel())
        else:
            shade(place, top)
        ruler(low, high, integer=discrete)
        names = ", ".join(shown.statistic_names())
        formula.set_text(f"T(x) = ({names})" if len(shown.natural) > 1 else f"T(x) = {names}")
        return f"{shown!r} has θ = {_vector(shown.natural)} and ψ = {signed(shown.log_partition)}."

    return update


@explorer(
    "Solving the likelihood equation",
    caption="The likelihood peaks where the model's mean equals the observed one. With no faults, "
    "or with nothing but faults, the two never meet and there is no peak.",
    alt="First panel: an S-shaped curve, the mean count in ten parts against theta, and a "
    "horizontal line at the observed count. Second panel: the log likelihood, a hill with its top "
    "where the line meets the curve, or a slope that only levels off when the share is zero or "
    "one.",
    sliders=[
        Slider(
            "faults",
            "faults in ten",
            range(11),
            start=3,
            allowed=Support(0, 10, discrete=True),
            drag={0: "y"},
        )
    ],
    presets={"No faults": {"faults": 0}},
    panels=2,
)
def match_the_mean(left: Axes, right: Axes) -> Update:
    """The maximum-likelihood estimate of a Bernoulli natural parameter, where there is one."""
    thetas = np.linspace(-5, 5, 101)
    left.set(xlim=(-5, 5), ylim=(-0.6, 11.2), xlabel="θ", ylabel="mean of T, for ten parts")
    members = [families.Bernoulli(rate) for rate in special.expit(thetas)]
    sound, faulty = np.transpose([member.logpdf([0, 1]) for member in members])
    left.plot(thetas, [10 * member.mean_statistic[0] for member in members], color=VIOLET)
    left.text(1.0, 5.3, "10 ψ′(θ)", color=VIOLET)
    level = left.axhline(0, color=GOLD, linestyle="--", linewidth=1.2)
    label = left.text(0, 0, "observed", color=GOLD, va="bottom")
    right.set(xlim=(-5, 5), ylim=(-16, 1), xlabel="θ", ylabel="log likelihood")
    right.set_yticks([-15, -10, -5, 0])
    (hill,) = right.plot([], [], color=VIOLET)
    meeting, peak = (
        axes.plot([], [], color=GOLD, linewidth=1, marker="o", markevery=[1])[0]
        for axes in (left, right)
    )

    def update(faults: int) -> str:
        share = faults / 10
        level.set_ydata([faults, faults])
        label.set(position=(4.9 if share < 0.5 else -4.8, faults + 0.1))
        label.set_horizontalalignment("right" if share < 0.5 else "left")
        hill.set_data(thetas, faults * faulty + (10 - faults) * sound)
        if faults in (0, 10):
            for marker in (meeting, peak):
                marker.set_data([np.nan] * 2, [np.nan] * 2)
            return f"No estimate: the likelihood rises for ever as θ → {'+' if faults else '−'}∞."
        record = np.arange(10) < faults
        fitted = families.Bernoulli.fit(record)
        best = fitted.natural[0]
        meeting.set_data([best, best], [-0.6, faults])
        peak.set_data([best, best], [-16, fitted.logpdf(record).sum()])
        return f"The estimate is θ = {signed(best)}, a fault rate of {share:g}."

    return update


@figure(
    "Two ways to fall outside",
    caption="Eight normal or eight gamma log densities differ in only two directions, while "
    "each further Student or F density adds a new one. Pareto densities with different "
    "minima disagree about which values are possible.",
    alt="First panel: seven singular values for each of four families, on a logarithmic scale. "
    "Those of the normal and gamma drop to zero after the second; those of Student and F decline "
    "steadily. Second panel: three falling Pareto densities that jump up from zero at one, two and "
    "three.",
    panels=2,
)
def outsiders(left: Axes, right: Axes) -> None:
    """The singular values of centred tables of log densities, and Pareto's moving support."""
    x, k = np.geomspace(0.1, 100, 200), 2.0 ** np.arange(8)[:, None]
    tables: dict[str, tuple[Any, str, str, tuple[float, float]]] = {
        "Student": (stats.t(k), ROSE, "o-", (4.0, 2e-6)),
        "F": (stats.f(4, k), GOLD, "s-", (5.2, 2e-3)),
        "normal": (stats.norm(k, k), VIOLET, "o-", (3.3, 2e-10)),
        "gamma": (stats.gamma(k, scale=k), TEAL, "x--", (3.3, 1e-11)),
    }
    zero = 1e-12  # anything smaller is rounding error
    for name, (members, color, style, place) in tables.items():
        sizes = direction_sizes(members.logpdf(x))[:7]
        left.plot(range(1, 8), np.maximum(sizes, zero), style, color=color, linewidth=1)
        left.text(*place, name, color=color)
    log_axis(left.yaxis, [zero, 1e-9, 1e-6, 1e-3, 1], ["0", "10⁻⁹", "10⁻⁶", "10⁻³", "1"])
    left.set(xlim=(0.6, 7.4), xticks=range(1, 8), xlabel="direction", ylabel="relative size")
    for minimum, color in zip((1, 2, 3), (VIOLET, GOLD, TEAL), strict=True):
        above = np.linspace(minimum, 6, 90)
        density = families.Pareto(2, minimum).pdf(above)
        right.plot(above, density, color=color, marker="o", markevery=[0])
        right.plot([minimum, minimum], [0, density[0]], color=color, linewidth=1, linestyle=":")
        right.text(minimum + 0.15, density[0] + 0.03, f"minimum {minimum}", color=color)
    right.set(xlim=(0, 6), ylim=(0, 2.2), xlabel="x", ylabel="Pareto density", yticks=[0, 1, 2])


@figure(
    "The Bayes rule for a new family",
    caption="Routine calls have the more predictable length, so the rule says “routine” between "
    "two boundaries and “unusual” for both very short and very long calls.",
    alt="Two skewed densities of call length. The routine one peaks near three minutes; the "
    "unusual one peaks earlier and has a longer tail. Vertical lines stand at their two "
    "crossings, and the area under the lower curve is shaded.",
)
def two_kinds_of_call(axes: Axes, rule: BayesRule) -> None:
    """The weighted densities, boundaries and error of a rule for two classes of call length."""
    cuts = rule.boundaries()
    x = np.union1d(np.linspace(0.02, 12, 240), cuts)
    weighted = rule.weighted_densities(x).T
    for k, density in enumerate(weighted):
        axes.plot(x, density, **class_style(k))
    shading(axes, MUTED, 0.25)(x, weighted.min(axis=0))
    for cut in cuts:
        axes.axvline(cut, color=INK, linewidth=1.2)
    axes.text(cuts.mean(), 0.165, "routine", color=BLUE, ha="center")
    axes.text(10, 0.018, "unusual", color=ORANGE, ha="center")
    axes.text(3.6, 0.012, f"L* = {rule.risk().value:.3f}", ha="center")
    axes.set(xlim=(0, 12), ylim=(0, 0.18), xlabel="length of call, minutes")
    axes.set(ylabel="prior × density", yticks=[0, 0.05, 0.1, 0.15])
