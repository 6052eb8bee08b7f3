"""The rule of the normal experiment, and one network on its way to it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lib.bayes import BayesRule
from lib.checks import Support
from lib.experiments.normal import (
    EVEN,
    SIGMA2S,
    bayes_rule,
    normal_history,
)
from lib.learning.subnetworks import Networks
from lib.numerics.arrays import Array
from lib.pictures.normal_experiment.common import (
    ANY_SIGMA2,
    SIGMA2_SLIDER,
    VIEW,
)
from lib.pictures.parts import (
    FLOOR,
    bayes_floor,
    class_style,
    network,
    refined,
    shading,
    signed,
    small,
)
from lib.pictures.parts.second_scale import second_scale
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import BLUE, FAINT, INK, MUTED, ORANGE, VIOLET

EPOCHS = (0, 2, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 100, 150, 200, 300, 400)
_FEWER_EPOCHS = (0, 10, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400)
_ANY_EPOCHS = Support(0, 10_000, discrete=True)
_RARE = (0.8, 0.2)
_WORN = Slider("worn", "worn machines", ["usual share", "one in five"], start="usual share")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _lessons(
    stops: tuple[int, ...], settings: dict[str, Any]
) -> Callable[[float, int], tuple[Networks, tuple[int, ...], Array]]:
    """Return ``after(sigma2, epochs)``: a network at each stop, the stops so far, and their risks.

    The networks may go on past ``epochs``. The sliders' positions are trained together beforehand,
    and any other state on demand.
    """
    history = lru_cache(lambda rows, stages: normal_history(rows, stages, **{"rng": 0, **settings}))

    def after(sigma2: float, epochs: int) -> tuple[Networks, tuple[int, ...], Array]:
        stages = (*(stop for stop in stops if stop < epochs), epochs)
        rows = SIGMA2S if sigma2 in SIGMA2S and epochs in stops else (sigma2,)
        table, row = history(rows, stops if epochs in stops else stages), rows.index(sigma2)
        return table.networks[row], stages, table.risk[row, : len(stages)]

    return after


def _decisions(rule: BayesRule) -> tuple[Array, Array]:
    """The corners of the graph of the rule's decision, 0 or 1, across the view."""
    edges = np.concatenate([[-5], rule.boundaries().clip(-5, 5), [5]])
    decisions = rule.decide((edges[:-1] + edges[1:]) / 2)
    return np.repeat(edges, 2)[1:-1], np.repeat(decisions, 2).astype(float)


def _names(sigma2: float) -> tuple[str, str]:
    """What to call the two classes."""
    return ("narrow", "wide") if sigma2 > 1 else ("class 1", "class 2")


@explorer(
    "Watch it learn",
    caption="The network says “narrow” where its response is positive. With the usual share of "
    "worn machines its boundaries, the dots, move to the edges of the blue band in which the Bayes "
    "rule says “narrow”.",
    alt="First panel: a response curve that starts flat and grows into a hump, whose two zero "
    "crossings settle on the edges of a central band. Second panel: the network's error against "
    "epochs, level near one half at first and then dropping onto a dotted floor.",
    sliders=[
        _WORN,
        Slider("epochs", "epochs", EPOCHS, 40, allowed=_ANY_EPOCHS, kind="time", drag={1: "x"}),
        SIGMA2_SLIDER,
    ],
    presets={
        "Untrained": {"epochs": 0},
        "Trained": {"epochs": 400},
        "Hard": {"sigma2": 1.5, "epochs": 50},
        "Easy": {"sigma2": 8, "epochs": 50},
    },
    panels=2,
)
def watch_it_learn(left: Axes, right: Axes, **settings: Any) -> Update:
    """One network's response and exact error as it trains, with `normal_history`'s settings."""
    priors = {"usual share": settings.get("priors", EVEN), "one in five": _RARE}
    after = {worn: _lessons(EPOCHS, settings | {"priors": priors[worn]}) for worn in priors}
    left.set(xlim=(-5, 5), ylim=(-25, 33), xlabel="x", ylabel="response ρ(x)")
    left.axhline(0, color=MUTED, linewidth=0.8)
    band = shading(left, BLUE, 0.14)
    names = [left.text(x, 30.5, "", ha="center", va="center") for x in (-3.6, 0, 3.6)]
    (response,) = left.plot([], [], color=VIOLET)
    (zeros,) = left.plot([], [], "o", color=VIOLET, markersize=6)

    right.set_xscale("symlog", linthresh=10, linscale=0.4)
    ticks = [0, 10, 25, 50, 100, 400]
    right.set(xlim=(-1.5, 480), ylim=(0, 0.58), xlabel="epochs", ylabel="exact error")
    right.set_xticks(ticks, [str(tick) for tick in ticks])
    right.minorticks_off()
    floor = bayes_floor(right)
    floor_label = right.text(0, 0, "Bayes error L*", va="top")
    (path,) = right.plot([], [], color=VIOLET)
    (now,) = right.plot([], [], "o", color=VIOLET, markersize=7)

    all_boundaries = lru_cache(32)(Networks.boundaries)  # one search serves all of a row's stops

    @lru_cache(maxsize=32)
    def aim(worn: str, sigma2: float) -> tuple[Any, ...]:
        """What is drawn of the Bayes rule, which is the same at every epoch."""
        rule = bayes_rule(sigma2, priors[worn])
        verdicts = rule.decide([name.get_position()[0] for name in names])
        return rule.boundaries(), rule.risk().value, verdicts, *_decisions(rule)

    def update(worn: str, epochs: int, sigma2: float) -> str:
        networks, stages, risk = after[worn](sigma2, epochs)
        owners, boundaries = all_boundaries(networks, 5)
        net, crossings = networks[len(stages) - 1], boundaries[owners == len(stages) - 1]
        cuts, least, verdicts, x, decision = aim(worn, sigma2)
        band(x, np.where(decision, -25, 33), -25)
        for name, named in zip(names, verdicts, strict=True):
            name.set(text=_names(sigma2)[named], color=(BLUE, ORANGE)[named])
        response.set_data(VIEW, net.response(VIEW)[0])
        zeros.set_data(crossings, np.zeros_like(crossings))
        floor(least)
        floor_label.set_y(least - 0.012)
        path.set_data(stages, risk)
        now.set_data([epochs], risk[-1:])
        places = " and ".join(signed(place) for place in crossings) or "none"
        best = f"±{small(cuts[1], '.2f')}" if len(cuts) == 2 else "none"
        return (
            f"Boundaries in view: {places} (Bayes: {best}). "
            f"Error {risk[-1]:.5f} (Bayes: {least:.5f})."
        )

    return update


@explorer(
    "Same centre, different spread",
    caption="The narrow class is the likelier one between −σ₀ and σ₀. The shaded area under the "
    "lower curve is the Bayes error, which falls slowly as the wide class widens.",
    alt="First panel: a tall narrow bell curve and a low wide one with the same centre, crossing "
    "at two marked points, with the area under the lower curve shaded. Second panel: the Bayes "
    "error falling from one half at σ₂ = 1 to about 0.12 at σ₂ = 8.",
    sliders=[
        _WORN,
        Slider(
            "sigma2",
            "σ₂",
            [1.1, *np.arange(1.25, 8.1, 0.25)],
            2.5,
            allowed=ANY_SIGMA2,
            drag={1: "x"},
        ),
    ],
    panels=2,
)
def two_spreads(left: Axes, right: Axes, priors: ArrayLike = EVEN) -> Update:
    """The Bayes rule and the Bayes error of the normal experiment."""
    x, top = np.linspace(-8, 8, 241), 0.46 * np.max(priors)
    left.set(
        xlim=(-8, 8), xticks=range(-8, 9, 4), ylim=(0, top), xlabel="x", ylabel="prior × density"
    )
    curves = [
        left.plot([], [], label=name, **class_style(k))[0] for k, name in enumerate(_names(2))
    ]
    legend = left.legend(loc="center right", handlelength=1.5, borderaxespad=0)
    shade = shading(left, MUTED, 0.3)
    cuts = [left.axvline(0, color=INK, linewidth=1, ymax=0.88) for _ in range(2)]
    names = [
        left.text(0, 0.905 * top, "−σ₀", ha="right"),
        left.text(0, 0.905 * top, "σ₀", ha="left"),
    ]
    taller = second_scale(left.yaxis, 0, 0.46 * max(_RARE))
    spreads, shares = np.geomspace(1, 8.2, 40), {"usual share": priors, "one in five": _RARE}
    errors = {
        worn: [bayes_rule(sd, shares[worn]).risk().value for sd in spreads] for worn in shares
    }
    (floor,) = right.plot([], [], **FLOOR)
    right.set(xlim=(0.9, 8.2), ylim=(0, 0.52), xlabel="σ₂", ylabel="Bayes error L*")
    (dot,) = right.plot([], [], "o", color=INK, markersize=7)

    def update(worn: str, sigma2: float) -> str:
        rule = bayes_rule(sigma2, shares[worn])
        boundaries, error = rule.boundaries(), rule.risk().value
        points = np.union1d(refined(x, 0, sigma2), boundaries.clip(-8, 8))
        densities = taller(worn == "one in five")(rule.weighted_densities(points))
        for k, curve in enumerate(curves):
            curve.set_data(points, densities[:, k])
            legend.texts[k].set_text(_names(sigma2)[k])
        legend.stale = True
        shade(points, densities.min(axis=1))
        for mark in (*cuts, *names):
            mark.set_visible(len(boundaries) == 2 and boundaries[1] < 8)
        floor.set_data(spreads, errors[worn])
        dot.set_data([sigma2], [error])
        if len(boundaries) < 2:
            return f"There is no boundary, and the Bayes error is {error:.4f}."
        for cut, name, place in zip(cuts, names, boundaries, strict=True):
            cut.set_xdata([place, place])
            name.set_x(place - 0.3 * np.sign(place))
        return f"σ₀ = {boundaries[1]:.3f}, and the Bayes error is {error:.4f}."

    return update


@figure(
    "The network, after training",
    caption="Our reading of the paper's Figure 5, with the weights that the first explorer ends "
    "on. The grey number over a unit is its constant term.",
    alt="A network diagram. The input x feeds six sigmoid neurons. The upper three are summed into "
    "ρ₁ and the lower three into ρ₂, and those two into the response ρ. Each edge shows a weight.",
    height=3.7,
)
def trained_network(axes: Axes, sigma2: float = 2.5, epochs: int = 400, **settings: Any) -> None:
    """All the weights of one trained network."""
    (net,) = normal_history([sigma2], [epochs], **{"rng": 0, **settings}).networks
    hidden = net.mix.shape[-1]
    neurons = [f"s{k}{j + 1}".translate(_SUBSCRIPTS) for k in "12" for j in range(hidden)]
    connect = network(axes, [["x"], neurons, ["ρ₁", "ρ₂"], ["ρ"]], spec=".1f", label_at=0.42)
    mix = np.full((2 * hidden, 2), np.nan)
    mix[:hidden, 0], mix[hidden:, 1] = net.mix[0]
    connect([net.slope.reshape(1, -1), mix, net.weight.T])
    for layer, constants in enumerate([net.offset.ravel(), net.level[0], net.bias], start=1):
        for unit, constant in enumerate(constants):
            place = layer + 0.03, 1 - (unit + 0.5) / len(constants) + 0.048
            axes.text(*place, signed(constant, ".1f"), color=MUTED, ha="center", size=9)


@explorer(
    "Two teachers",
    caption="The same starting weights and the same observations, with different labels. The "
    "output nears the average label at each x: a step for Bayes labels, and the posterior for true "
    "classes.",
    alt="First panel: a network's output sharpening into a rectangular trough, the Bayes rule. "
    "Second panel: the output settling on a smooth valley, the posterior probability of the wide "
    "class.",
    sliders=[
        Slider("epochs", "epochs", _FEWER_EPOCHS, 400, allowed=_ANY_EPOCHS, kind="time"),
        SIGMA2_SLIDER,
    ],
    panels=2,
)
def two_teachers(left: Axes, right: Axes, **settings: Any) -> Update:
    """The network's output under each teacher, against the function that it is aiming at."""
    lessons = [_lessons(_FEWER_EPOCHS, settings | {"teacher": who}) for who in ("bayes", "true")]
    targets, outputs = [], []
    panels = [(left, "Bayes labels", "Bayes rule"), (right, "True classes", "posterior")]
    for axes, title, target in panels:
        axes.set(xlim=(-5, 5), ylim=(-0.04, 1.22), xlabel="x", ylabel="output", title=title)
        axes.set_yticks([0, 0.5, 1])
        axes.axhline(0.5, color=FAINT, linewidth=1)
        targets += axes.plot([], [], color=INK, linewidth=1, label=target)
        outputs += axes.plot([], [], color=VIOLET, label="network")
        axes.legend(loc="upper center", ncols=2, borderaxespad=0)

    def update(epochs: int, sigma2: float) -> str:
        rule, excess = bayes_rule(sigma2, settings.get("priors", EVEN)), []
        targets[0].set_data(*_decisions(rule))
        targets[1].set_data(VIEW, rule.posterior(VIEW)[:, 1])
        for output, after in zip(outputs, lessons, strict=True):
            networks, stages, risk = after(sigma2, epochs)
            net = networks[len(stages) - 1]
            first, second = net.targets or (0, 1)
            output.set_data(VIEW, (net.output(VIEW)[0] - first) / (second - first))
            excess.append(small(max(risk[-1] - rule.risk().value, 0), ".6f"))
        return f"Excess risk: {excess[0]} from Bayes labels, {excess[1]} from true classes."

    return update
