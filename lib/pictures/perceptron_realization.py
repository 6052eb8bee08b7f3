"""The pictures of chapter 4, the perceptron realization."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.text import Text
from scipy import special

from lib.bayes import BayesRule, Region, chernoff
from lib.checks import UNIT_INTERVAL, Support
from lib.experiments.worked_examples import (
    neuron_regions,
)
from lib.families import IID, Beta, Normal
from lib.numerics.arrays import Array
from lib.perceptron import BayesNeuron, estimator_neuron
from lib.pictures.parts import (
    FLOOR,
    bundle,
    class_style,
    clipped,
    log_axis,
    network,
    refined,
    shading,
    signed,
    small,
    stretches,
    typed,
)
from lib.pictures.parts.second_scale import second_scale
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import BLUE, FAINT, INK, MUTED, ORANGE, PAPER, VIOLET

_SOUND = Normal(0, 1)
_REACH = 5.0
_X = np.linspace(-_REACH, _REACH, 161)
_DEVIATION = "deviation x"
_NUMBER, _SPREAD = Support(-1000, 1000, closed=True), Support(0.01, 100, closed=True)


def _cuts(regions: Sequence[Region]) -> Array:
    return np.array([region.high for region in regions[:-1]])


def _densities(axes: Axes, top: float) -> Callable[[BayesRule, Sequence[Region]], None]:
    """Return ``show(rule, regions)``, which draws the two classes and the regions' mistakes."""
    axes.set(xlim=(-_REACH, _REACH), ylim=(0, top), xlabel=_DEVIATION, ylabel="prior × density")
    curves = [axes.plot([], [], **class_style(k))[0] for k in (0, 1)]
    tints = [shading(axes, color, 0.35) for color in (BLUE, ORANGE)]
    uprights = bundle(axes, color=INK, linewidth=0.9)
    axes.text(0.03, 0.93, "1: sound", color=BLUE, transform=axes.transAxes)
    axes.text(1, 0.93, "2: worn", color=ORANGE, ha="right", transform=axes.transAxes)

    def show(rule: BayesRule, regions: Sequence[Region]) -> None:
        worn = rule.classes[1]
        assert isinstance(worn, Normal)
        grid = refined(_X, worn.mean, worn.sd)
        for k, density in enumerate(rule.weighted_densities(grid).T):
            curves[k].set_data(grid, density)
            x, mistaken = stretches(regions, 1 - k, grid)
            tints[k](x, mistaken * rule.weighted_densities(x)[:, k])
        uprights(_cuts(regions)[:, None], [0, 0.88 * top])

    return show


def _verdicts(axes: Axes, x: float, sound: float, worn: float) -> list[Text]:
    """Name the two tinted sides, at the given heights in the margin."""
    return [
        axes.text(x, y, words, color=color, rotation=90, ha="center", va="center", size=9)
        for words, color, y in (("say sound", BLUE, sound), ("say worn", ORANGE, worn))
    ]


def _activation(axes: Axes) -> Callable[[Array, Sequence[Region]], None]:
    """Return ``show(h, regions)``, which draws the activation and tints it by its sign."""
    axes.set(xlim=(-_REACH, _REACH), ylim=(-4, 4), xlabel=_DEVIATION, ylabel="activation h")
    axes.set_yticks([-4, -2, 0, 2, 4])
    axes.axhspan(0, 4, color=BLUE, alpha=0.09, linewidth=0)
    axes.axhspan(-4, 0, color=ORANGE, alpha=0.09, linewidth=0)
    axes.axhline(0, color=MUTED, linewidth=0.8)
    (curve,) = axes.plot([], [], color=INK)
    (zeros,) = axes.plot([], [], "o", color=INK, markerfacecolor=PAPER, markersize=7)
    _verdicts(axes, 5.4, 2, -2)

    def show(h: Array, regions: Sequence[Region]) -> None:
        curve.set_data(_X, h)
        zeros.set_data(_cuts(regions), np.zeros(len(regions) - 1))

    return show


def _half_planes(axes: Axes) -> Callable[[Array], None]:
    """Return ``cut((a, b, c))``, which draws at + bu + c = 0 and tints the two sides."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    corners = np.array([(left, bottom, 1), (right, bottom, 1), (right, top, 1), (left, top, 1)])
    sides = [
        Polygon([(0, 0)], fc=color, ec="none", alpha=0.09, gid="scenery")
        for color in (BLUE, ORANGE)
    ]
    for side in sides:
        axes.add_artist(side)
    (line,) = axes.plot([], [], color=INK, linewidth=2.2, zorder=3)

    def cut(weights: Array) -> None:
        # With no weights at all, every point is a tie and goes to the first class.
        weights = weights if weights.any() else np.array([0, 0, 1.0])
        outlines = [clipped(corners, sign * weights)[:, :2] for sign in (1, -1)]
        for side, outline in zip(sides, outlines, strict=True):
            side.set_xy(outline if len(outline) else corners[:1, :2])
        shared = (outlines[0][:, None] == outlines[1]).all(axis=2).any(axis=1)
        ends = outlines[0][shared]
        if not len(ends) and (length := np.hypot(*weights[:2])):
            # The line misses the view. A short piece near a corner, clear of labels, marks it.
            normal, corner = weights[:2] / length, corners[2] - (0.05 * (right - left), 0, 0)
            nearest = corner[:2] - corner @ weights / length * normal
            ends = nearest + np.outer([-0.4, 0.4], [normal[1], -normal[0]])
        line.set_data(*ends.T)

    return cut


def _headings(axes: Axes, words: Sequence[str]) -> None:
    """Name the layers of a network diagram, underneath."""
    axes.set_ylim(-0.12, 1)
    for layer, word in enumerate(words):
        axes.text(layer, -0.02, word, color=MUTED, fontsize=9, ha="center", va="top")


def _wiring(axes: Axes, source: str, names: Sequence[str]) -> Callable[[Array], None]:
    """Draw Assertion 3's network for the normal family, and return ``connect(weights)``."""
    connect = network(axes, [[source], names, ["h"]], label_at=0.48)
    for height in (0.875, 0.625):
        axes.plot([0, 1], [0.5, height], color=MUTED, linewidth=1, zorder=1)
    for words, height in (("for ψ", 0.375), ("for priors", 0.125)):
        axes.text(0.84, height, words, color=MUTED, size=9, ha="right", va="center")
    axes.set_xlim(-0.4, 2.35)
    _headings(axes, ["input", "hidden units\ns = (T, 1, 1)", "neuron\nh = s·w"])
    return lambda weights: connect([np.full((1, 4), np.nan), weights])


def _advice(regions: Sequence[Region]) -> str:
    """The rule in words."""
    cuts, first = [signed(cut) for cut in _cuts(regions)], ("sound", "worn")[regions[0].action]
    if len(cuts) == 2:
        where = f"only at {cuts[0]}" if cuts[0] == cuts[1] else f"between {cuts[0]} and {cuts[1]}"
        return f"Say “{('sound', 'worn')[regions[1].action]}” {where}."
    return f"Say “{first}” below {cuts[0]}." if cuts else f"Always say “{first}”."


@explorer(
    "Set the weights yourself",
    caption="The neuron says “sound” where h = w₁x + w₂(−x²) + 1 is at least zero, and the shaded "
    "areas are its mistakes. With x alone it makes one cut, and with −x² it can make two.",
    alt="First panel: a narrow and a wide bell curve with one centre, and the neuron's mistakes "
    "shaded. Second panel: the activation against x, a straight line that bends into an arch as "
    "the second weight grows, with its zeros marked.",
    sliders=[
        Slider(
            "w1", "weight w₁ on x", np.arange(-6, 7) / 5, start=-0.4, format=".1f", allowed=_NUMBER
        ),
        Slider(
            "w2", "weight w₂ on −x²", np.arange(12) / 10, start=0, format=".1f", allowed=_NUMBER
        ),
    ],
    presets={"Best with x alone": {"w1": -0.6}, "Best with both": {"w1": 0, "w2": 0.4}},
    panels=2,
)
def weights_by_hand(left: Axes, right: Axes) -> Update:
    """The error of a neuron with inputs x, −x² and 1, for weights that the reader sets."""
    rule = BayesRule([_SOUND, Normal(0, 3)])
    least = rule.risk().value
    show_densities, show_activation = _densities(left, 0.24), _activation(right)

    def update(w1: float, w2: float) -> str:
        regions = neuron_regions(w1, w2)
        show_densities(rule, regions)
        show_activation(w1 * _X - w2 * _X**2 + 1, regions)
        error = rule.risk_of(regions).value
        who = "Your neuron" if len(regions) > 1 else "With no boundary, your neuron"
        return f"{who} errs {error:.1%} of the time. The Bayes error is {least:.1%}."

    return update


@figure(
    "A network that estimates a proportion",
    caption="The paper's Figure 2, drawn from its description, for n = 5, a = 2 and b = 8. The "
    "first hidden layer counts the faults. Only the next two weights depend on the prior.",
    alt="Five inputs feed a summing unit with weight one each. The sum and a constant unit feed a "
    "linear neuron with weights 0.067 and 0.133, which passes its value on to the output.",
)
def estimator_network(axes: Axes) -> None:
    """Example 2's Bayes estimate as a network with two hidden layers."""
    inputs = [f"x{index}" for index in "₁₂₃₄₅"]
    connect = network(axes, [inputs, ["Σ x", "1"], ["h"], ["δ*"]], spec=".3g", label_at=0.4)
    weights = estimator_neuron(len(inputs), Beta(2, 8)).weights
    connect([np.tile([1, np.nan], (len(inputs), 1)), weights.round(3), [1]])
    _headings(axes, ["record", "statistic\nand constant", "linear\nneuron", "estimate"])


@figure(
    "The output neuron of Assertion 3",
    caption="The paper's Figure 3, drawn from its description, with the weights for N(0, 1) "
    "against N(1, 2²) when one machine in five is worn. Solid edges are positive, dashed negative.",
    alt="Four inputs, x, minus x squared and two constants, feed one neuron with weights −0.250, "
    "0.375, 0.818 and 1.386. An arrow leads on to the verdict: class 1 if h is at least zero.",
)
def output_neuron(axes: Axes) -> None:
    """The m + 2 weights of a Bayes rule, each with its origin."""
    neuron = BayesNeuron(BayesRule([_SOUND, Normal(1, 2)], priors=[0.8, 0.2]))
    network(axes, [neuron.names(), ["h"]], spec=".3f", label_at=0.45)([neuron.weights])
    axes.set_xlim(-1.15, 1.95)
    origins = [
        "θ₁ − θ₂,\nfirst entry",
        "θ₁ − θ₂,\nsecond entry",
        "ψ(θ₂) − ψ(θ₁)",
        "log(λ₁π₁/λ₂π₂)",
    ]
    for row, origin in enumerate(origins):
        axes.text(-0.22, 0.875 - row / 4, origin, color=MUTED, fontsize=9, ha="right", va="center")
    for words, color, height in [
        ("class 1\nif h ≥ 0", BLUE, 0.66),
        ("class 2\nif h < 0", ORANGE, 0.34),
    ]:
        axes.annotate("", (1.42, height), (1, 0.5), arrowprops={"arrowstyle": "->", "color": color})
        axes.text(1.46, height, words, color=color, va="center")


@explorer(
    "One rule, four views",
    caption="The weights (B) fix a straight line in the plane of T (C). It meets the parabola of "
    "possible observations exactly where the densities cross (A) and the activation is zero (D).",
    alt="Four panels. A: two weighted bell curves, with vertical boundaries where they cross. B: a "
    "network with four hidden units and its weights. C: the parabola of points (x, minus x "
    "squared), cut by a straight line directly under the boundaries of A. D: the activation "
    "against x, which is zero at the same boundaries.",
    sliders=[
        Slider(
            "sigma2",
            "spread σ₂",
            finer([0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4], 20),
            start=2,
            allowed=_SPREAD,
        ),
        Slider("mu2", "mean μ₂", [0, 0.5, 1, 1.5, 2], start=1, allowed=_NUMBER, drag={0: "x"}),
        Slider(
            "share",
            "share worn π₂",
            [0.2, 0.309, 0.35, 0.5, 0.7, 0.75],
            start=0.5,
            allowed=UNIT_INTERVAL,
        ),
    ],
    presets={
        "Spread only": {"sigma2": 3, "mu2": 0},
        "Shift only": {"sigma2": 1, "mu2": 2},
        "Wear is rare": {"share": 0.2},
        "No boundary": {"sigma2": 1.5, "mu2": 0, "share": 0.7},
    },
    panels=4,
    height=2.7,
)
def four_views(densities: Axes, diagram: Axes, plane: Axes, activation: Axes) -> Update:
    """The densities, the network, the line in the plane of T and the activation, together."""
    titles = ["A. The two classes", "B. The network", "C. The plane of T", "D. The activation"]
    for axes, title in zip((densities, diagram, plane, activation), titles, strict=True):
        axes.set_position((0.165, 0.165, 0.82, 0.735))  # one frame, so that A stands over C
        axes.set_title(title)
    activation.set_position((0.15, 0.165, 0.78, 0.735))
    diagram.set_position((0.03, 0.06, 0.95, 0.84))
    show_densities, show_activation = _densities(densities, 0.38), _activation(activation)
    connect = _wiring(diagram, "x", [*_SOUND.statistic_names(), "1", "1"])

    plane.set(xlim=(-_REACH, _REACH), ylim=(-16, 5), xlabel="T₁ = x", ylabel="T₂ = −x²")
    plane.set_yticks([-15, -10, -5, 0, 5])
    cut = _half_planes(plane)
    arcs = [plane.plot([], [], linewidth=2.2, gid="scenery", **class_style(k))[0] for k in (0, 1)]
    risers = bundle(plane, color=INK, linewidth=0.9)
    (meetings,) = plane.plot([], [], "o", color=INK, markerfacecolor=PAPER, markersize=7, zorder=4)
    plane.set_ylim(-16, 8)  # a clear strip for the equation, which no line can cross
    equation = plane.text(0, 6, "", ha="center", size=9)

    def update(sigma2: float, mu2: float, share: float) -> str:
        rule = BayesRule([_SOUND, Normal(mu2, sigma2)], priors=[1 - share, share])
        neuron, regions = BayesNeuron(rule), rule.regions()
        weights, cuts = neuron.weights, _cuts(regions)
        show_densities(rule, regions)
        connect(weights)
        line = np.append(weights[:2], weights[2:].sum())
        cut(line)
        second, constant = (f"{'−' if w < 0 else '+'} {abs(w):.2f}" for w in line[1:])
        equation.set_text(f"h = {signed(line[0])} T₁ {second} T₂ {constant}")
        for k, arc in enumerate(arcs):
            x, taken = stretches(regions, k, _X)
            arc.set_data(x, np.where(taken, -(x**2), np.nan))
        risers(cuts[:, None], np.column_stack([-(cuts**2), np.full(len(cuts), 5)]))
        meetings.set_data(cuts, -(cuts**2))
        show_activation(neuron.activation(_X), regions)
        remark = "" if line[:2].any() else "The classes are the same, so there is no line. "
        return f"{remark}{_advice(regions)} The Bayes error is {rule.risk_of(regions).value:.3f}."

    return update


@explorer(
    "The paper's sigmoid",
    caption="The sigmoid falls, so it responds most to class 2. At β = 1 its response is the "
    "posterior probability of wear, and as β grows it hardens into the verdict.",
    alt="First panel: a falling S-shaped curve of the activation, beside a falling step. Second "
    "panel: the response against x, a valley that lies on the posterior when beta is one and "
    "becomes a square trough when beta is large.",
    sliders=[
        Slider(
            "beta",
            "steepness β",
            finer([0.25, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 30], 20),
            start=3,
            allowed=Support(0, 1e12, closed=True),
        )
    ],
    presets={"Posterior": {"beta": 1}, "Verdict": {"beta": 30}},
    panels=2,
    height=2.5,
)
def falling_sigmoid(left: Axes, right: Axes) -> Update:
    """The activation function (3), and the response of the Bayes neuron through it."""
    rule = BayesRule([_SOUND, Normal(1, 2)], priors=[0.8, 0.2])
    neuron, x = BayesNeuron(rule), np.linspace(-_REACH, _REACH, 501)
    h = neuron.activation(x)
    left.set(xlim=(-5, 5), ylim=(-0.03, 1.03), xlabel="activation h", ylabel="response")
    right.set(xlim=(-5, 5), ylim=(-0.03, 1.03), xlabel=_DEVIATION, ylabel="response")
    left.plot([-5, 0, 0, 5], [1, 1, 0, 0], color=INK, linewidth=0.9)
    left.text(0.2, 0.93, "step", fontsize=9)
    right.plot(x, rule.posterior(x)[:, 1], color=ORANGE, linewidth=5, alpha=0.35)
    right.text(-0.33, 0.9, "P(worn | x)", color=ORANGE, ha="center")
    (sigmoid,), (response,) = (axes.plot([], [], color=VIOLET) for axes in (left, right))

    def update(beta: float) -> str:
        sigmoid.set_data(x, special.expit(-beta * x))
        response.set_data(x, special.expit(-beta * h))
        at_three = special.expit(-beta * neuron.activation(3))
        return (
            f"At x = 3 the response is {at_three:.3f}; the posterior is {rule.posterior(3)[1]:.3f}."
        )

    return update


@explorer(
    "More bottles, the same neuron",
    caption="Each mark is one simulated machine, judged by n bottles. The clouds tighten "
    "as n grows, while the line stays put and only one weight changes.",
    alt="First panel: two clouds of points under a parabola, on either side of a straight line. "
    "They shrink to two separate spots as n grows. Second panel: a network that always has four "
    "hidden units.",
    sliders=[
        Slider(
            "n",
            "bottles n",
            finer([1, 2, 3, 5, 10, 20, 50, 100], 20),
            start=5,
            kind="time",
            allowed=Support(1, 1000, discrete=True),
        ),
        Slider("sigma2", "spread σ₂", np.arange(21, 41) / 20, start=2, allowed=_SPREAD),
    ],
    presets={"One bottle": {"n": 1}, "A hundred": {"n": 100}},
    panels=2,
)
def more_bottles(plane: Axes, diagram: Axes) -> Update:
    """Samples of n observations in the plane of T/n, and the neuron that separates them."""
    plane.set(xlim=(-2.6, 2.6), ylim=(-8, 1), xlabel="T₁/n, the mean of x")
    plane.set_ylabel("T₂/n, the mean of −x²")
    cut = _half_planes(plane)
    plane.plot(_X, -(_X**2), color=MUTED, linewidth=0.8, gid="scenery")
    verdicts = _verdicts(plane, 2.8, -0.6, -5)
    clouds = [
        plane.plot([], [], marker, color=color, markersize=3.2, alpha=0.7, markeredgewidth=0)[0]
        for marker, color in (("o", BLUE), ("^", ORANGE))
    ]
    connect = _wiring(diagram, "x₁ … xₙ", [*IID(_SOUND, 1).statistic_names(), "1", "1"])
    noise = np.concatenate(np.random.default_rng(0).standard_normal((10, 2, 150, 100)), axis=-1)

    def update(n: int, sigma2: float) -> str:
        rule = BayesRule([IID(_SOUND, n), IID(Normal(0, sigma2), n)])
        weights = BayesNeuron(rule).weights
        for cloud, sd, draws in zip(clouds, (1, sigma2), noise, strict=True):
            cloud.set_data(*rule.classes[0].statistic(sd * draws[:, :n]).T / n)
        cut(np.append(weights[:2], weights[2:].sum() / n))
        connect(weights)
        for verdict, height in zip(verdicts, (-0.6, -5) if sigma2 >= 1 else (-5, 0), strict=True):
            verdict.set_y(height)
        risk = rule.risk().value
        digits = np.format_float_positional(risk, precision=3, fractional=False)
        error = digits if risk > 1e-9 else small(risk, ".3f")
        return f"With n = {n}, the {len(weights)} weights attain the Bayes error, {error}."

    return update


def _bottles_needed(error: Callable[[int], float]) -> int:
    """The least n at which a falling error is at most 1%, or 201 if that is off the scale."""
    return 1 + bisect_left(range(1, 201), True, key=lambda n: error(n) <= 0.01)


@explorer(
    "Chernoff's rate",
    caption="The gap C(s) under the chord of ψ sets the slope of the bound. Where the gap is "
    "widest, the bound runs nearly parallel to the exact error. If the mean has drifted, the "
    "second panel goes on to 200 bottles, and dots mark where each curve reaches 1%.",
    alt="First panel: a convex curve sagging under a straight chord, with the gap marked at s. "
    "Second panel: on a logarithmic axis, the Bayes error falls almost linearly with n, under a "
    "straight bound.",
    sliders=[
        Slider("mu2", "mean μ₂", [0, 0.5], start=0, allowed=Support(-10, 10, closed=True)),
        Slider("sigma2", "spread σ₂", [1, *np.arange(30, 51) / 20], start=2, allowed=_SPREAD),
        Slider(
            "s",
            "position s",
            np.arange(1, 20) / 20,
            start=0.8,
            format=".2f",
            allowed=Support(0, 1, closed=True),
            drag={0: "x"},
        ),
    ],
    presets={"Halfway": {"s": 0.5}, "Widest gap": {"s": 0.4}, "Drifted": {"mu2": 0.5, "sigma2": 1}},
    panels=2,
)
def chord_and_rate(left: Axes, right: Axes) -> Update:
    """The Chernoff exponent as a gap under a chord of ψ, and the bound that it gives."""
    shares, sizes = np.linspace(0, 1, 61), np.array([1, 2, 4, 7, *range(10, 101, 10)])
    left.set(xlim=(0, 1), ylim=(0.88, 1.9), xlabel="s, from θ₂ to θ₁", ylabel="ψ(sθ₁ + (1 − s)θ₂)")
    (curve,) = left.plot([], [], color=INK)
    (chord,) = left.plot([], [], color=MUTED, linewidth=1)
    lens = shading(left, FAINT, 0.5)
    (gap,) = left.plot([], [], color=VIOLET, linewidth=3, solid_capstyle="butt")
    label = left.text(0, 0, "C(s)", color=VIOLET)
    log_axis(right.yaxis, [1e-9, 1e-6, 1e-3, 1])
    right.set(xlim=(0, 100), ylim=(1e-10, 1), xlabel="bottles n", ylabel="error")
    (bound,) = right.plot([], [], color=VIOLET, label="bound ½ exp(−nC(s))")
    (exact,) = right.plot([], [], label="Bayes error", **FLOOR)
    right.legend(loc="lower left")
    (reached,) = right.plot([], [], "o", color=INK, markerfacecolor=PAPER, markersize=6)
    further = np.array([1, 3, 8, 20, 50, 100, 200])  # few, since these errors are slow to find
    longer = second_scale(right.xaxis, 0, 200)

    @lru_cache(maxsize=1024)
    def error(mu2: float, sigma2: float, n: int) -> float:
        return BayesRule([IID(_SOUND, n), IID(Normal(mu2, sigma2), n)]).risk().value

    @lru_cache(maxsize=1)  # a move of s changes none of this
    def show_classes(mu2: float, sigma2: float) -> Array:
        worn, counts = Normal(mu2, sigma2), further if mu2 else sizes
        psi = np.array([worn.psi(t * _SOUND.natural + (1 - t) * worn.natural) for t in shares])
        curve.set_data(shares, psi)
        chord.set_data([0, 1], psi[[0, -1]])
        lens(shares, np.linspace(psi[0], psi[-1], len(shares)), psi)
        exact.set_data(longer(mu2 != 0)(counts), [error(mu2, sigma2, n) for n in counts])
        return psi[[0, -1]]

    def update(mu2: float, sigma2: float, s: float) -> str:
        top, place = float(show_classes(mu2, sigma2) @ [1 - s, s]), longer(mu2 != 0)
        exponent = chernoff(_SOUND, Normal(mu2, sigma2), s=s).exponent
        counts = further if mu2 else sizes
        gap.set_data([s, s], [top - exponent, top])
        label.set_position((min(s, 0.88), np.clip(top + 0.04 + max(s - 0.88, 0), 0.92, 1.87)))
        bound.set_data(place(counts), np.exp(-counts * exponent) / 2)
        sentence = (
            f"C({typed(s, '.2f')}) = {exponent:z.4f}, "
            f"so each bottle multiplies the bound by {np.exp(-exponent):.3f}."
        )
        if not mu2:
            reached.set_data([], [])
            return sentence
        needed = [
            _bottles_needed(lambda n: np.exp(-n * exponent) / 2),
            _bottles_needed(lambda n: error(mu2, sigma2, n)),
        ]
        reached.set_data(place(needed), [0.01, 0.01])
        asked, enough = (f"{n}" if n <= 200 else "over 200" for n in needed)
        return f"{sentence} For 1% the bound asks for {asked} bottles, and it takes {enough}."

    return update
