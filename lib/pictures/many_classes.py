"""The pictures of chapter 5, many classes."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, PathPatch
from matplotlib.path import Path

from lib.bayes import BayesRule
from lib.checks import UNIT_INTERVAL, Support
from lib.experiments.worked_examples import (
    referral_shares,
)
from lib.families import MultivariateNormal, Normal
from lib.numerics.arrays import Array
from lib.perceptron import ArgmaxLayer, PairwiseNetwork
from lib.pictures.parts import (
    bayes_floor,
    bundle,
    class_style,
    clipped,
    network,
    signed,
    small,
)
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import CLASS_COLORS, CLASS_MARKERS, INK, MUTED, PAPER, VIOLET

_NAMES = ("virus", "bacterium A", "bacterium B")
_NUMBERED = [f"{k}: {name}" for k, name in enumerate(_NAMES, 1)]
_MEANS = np.array([(0, 1), (-1, -1), (1, -1)])
_FEVERS = BayesRule([MultivariateNormal(mean, np.eye(2)) for mean in _MEANS])
_PAIRS = list(combinations(range(3), 2))
_CORNERS = np.array([(0, 1), (-1, -0.7), (1, -0.7)])  # of the triangles; one for each class
_SPAN = np.linspace(-4.2, 4.2, 106)  # a little wider than any panel, so no outline shows its rim
_GRID = np.stack(np.meshgrid(_SPAN, _SPAN), axis=-1)
_COST = Support(1e-9, 1e9, closed=True)
_TAG: dict[str, Any] = {"boxstyle": "square,pad=0.15", "fc": PAPER, "ec": "none"}


def _marker_plane(axes: Axes, reach: float = 3, names: Sequence[str] = ()) -> None:
    """Set up the plane of the two markers, with the mean of each class."""
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    ticks = [-2, 0, 2] if reach > 2 else [-1, 0, 1]
    axes.set(xlabel="marker x₁", ylabel="marker x₂", xticks=ticks, yticks=ticks)
    for mean, marker, color in zip(_MEANS, CLASS_MARKERS, CLASS_COLORS, strict=True):
        axes.plot(*mean, marker, color=color, zorder=3)
    corners = [(0.03, 0.92, "left"), (0.03, 0.03, "left"), (0.97, 0.03, "right")]
    for name, color, (x, y, side) in zip(names, CLASS_COLORS, corners, strict=False):
        axes.text(x, y, name, color=color, ha=side, fontsize=9, transform=axes.transAxes)


def _leads(merits: Array) -> list[Array]:
    """For each action, how far its merit is ahead of the best of the others."""
    count = merits.shape[-1]
    return [merits[..., k] - np.delete(merits, k, axis=-1).max(axis=-1) for k in range(count)]


def _painter(
    axes: Axes, colors: Sequence[str], alpha: float = 0.14, edge: float = 1.1
) -> Callable[[Sequence[Array]], None]:
    """Return ``paint(leads)``, which tints and outlines the area where each lead is positive."""
    areas = [PathPatch(Path([(0, 0)]), fc=(color, alpha), ec=INK, lw=edge) for color in colors]
    for area in areas:
        axes.add_artist(area)

    def paint(leads: Sequence[Array]) -> None:
        for area, lead in zip(areas, leads, strict=True):
            contour = axes.contourf(_SPAN, _SPAN, lead, [1e-9, 1e9], colors=INK)
            area.set_path(contour.get_paths()[0])
            area.stale = True  # set_path does not ask for a redraw
            contour.remove()

    return paint


def _duel_lines(axes: Axes, weights: Array) -> None:
    """Draw in full the line on which each duel is tied. A row of weights is (w₁, w₂, constant)."""
    for a, b, c in weights:
        foot = -c * np.array([a, b]) / (a**2 + b**2)
        ends = foot + np.outer([-5, 5], [b, -a])
        axes.plot(*ends.T, color=MUTED, linewidth=0.8, linestyle="--", zorder=0.5)


def _tournament(axes: Axes) -> Callable[[Array], None]:
    """Return ``play(activations)``, which points an arrow from each duel's winner to its loser."""
    axes.set(xlim=(-1.55, 1.55), ylim=(-1.25, 1.4))
    axes.set_axis_off()
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    tallies = []
    for k, (x, y) in enumerate(_CORNERS):
        ring = {"boxstyle": "circle,pad=0.5", "fc": PAPER, "ec": CLASS_COLORS[k], "lw": 1.5}
        axes.text(x, y, str(k + 1), color=CLASS_COLORS[k], bbox=ring, **centred)
        tallies.append(axes.text(x, y + 0.33 * np.sign(y), "", color=CLASS_COLORS[k], **centred))
    arrows, margins = [], []
    for pair in _PAIRS:
        arrow = FancyArrowPatch((0, 0), (1, 1), arrowstyle="-|>", shrinkA=16, shrinkB=16)
        arrow.set(mutation_scale=16, linewidth=1.8)
        arrows.append(arrow)
        axes.add_artist(arrow)
        x, y = _CORNERS[list(pair)].mean(axis=0)
        margins.append(axes.text(2.05 * x, y + 0.17, "", fontsize=9, **centred))

    def play(activations: Array) -> None:
        wins = [0, 0, 0]
        for (i, j), h, arrow, margin in zip(_PAIRS, activations, arrows, margins, strict=True):
            winner, loser = (i, j) if h >= 0 else (j, i)
            wins[winner] += 1
            arrow.set_positions(tuple(_CORNERS[winner]), tuple(_CORNERS[loser]))
            arrow.set_color(CLASS_COLORS[winner])
            margin.set_text(f"h{'₁₂₃'[i]}{'₁₂₃'[j]} = {signed(h)}")
        for tally, count in zip(tallies, wins, strict=True):
            tally.set(
                text=f"{count} win{'s' * (count != 1)}", weight=("normal", "bold")[count == 2]
            )

    return play


def _duel_weights() -> Array:
    """The weights of each duel on x₁, x₂ and 1. Those on the squares and the product are zero."""
    return PairwiseNetwork(_FEVERS, merge_constants=True).weights[:, [0, 1, -1]].round(12)


@explorer(
    "Three duels",
    caption="Each duel is tied along one dashed line. As the patient crosses that line, the "
    "duel's arrow turns round.",
    alt="First panel: the plane of two markers, with the three means, a line for each duel, and a "
    "star for the patient. Second panel: the three classes in a triangle, joined by arrows.",
    sliders=[
        Slider(
            "x1",
            "marker x₁",
            sorted([*np.arange(-10, 11) / 5, 0.75]),
            drag={0: "x"},
            start=1.2,
            allowed=Support(-1000, 1000, closed=True),
        ),
        Slider(
            "x2",
            "marker x₂",
            sorted([*np.arange(-8, 9) / 4, -0.425]),
            drag={0: "y"},
            start=0.75,
            allowed=Support(-1000, 1000, closed=True),
        ),
    ],
    presets={"Three-way tie": {"x1": 0, "x2": -0.25}},
    panels=2,
    height=3.2,
)
def three_duels(plane: Axes, triangle: Axes) -> Update:
    """The pairwise neurons of three classes, for a patient whom the reader moves."""
    _marker_plane(plane, names=_NUMBERED)
    weights = _duel_weights()
    _duel_lines(plane, weights)
    for words, x, y in [("1 v 2", -2.58, 1.04), ("1 v 3", 2.58, 1.04), ("2 v 3", 0, -1.9)]:
        plane.text(x, y, words, ha="center", va="center", fontsize=9, bbox=_TAG)
    (patient,) = plane.plot([], [], "*", color=INK, markersize=13, markeredgecolor=PAPER, zorder=4)
    play = _tournament(triangle)

    def update(x1: float, x2: float) -> str:
        patient.set_data([x1], [x2])
        play((weights @ [x1, x2, 1]).round(12))  # rounding must not break a tie
        chances = ", ".join(f"{chance:.2f}" for chance in _FEVERS.posterior([x1, x2]))
        winner = _FEVERS.decide([x1, x2])
        return f"Class {winner + 1}, {_NAMES[winner]}, wins. The posteriors are {chances}."

    return update


@figure(
    "Six wedges, six rankings",
    caption="In each wedge the duels rank the three classes in one order, written with the "
    "champion first. The tint is the champion's.",
    alt="Three lines through one point cut the plane of the markers into six wedges, each "
    "labelled with an order of the classes. Neighbouring wedges with one champion share a tint.",
    height=3.6,
)
def six_rankings(plane: Axes) -> None:
    """The Bayes regions, each split by the duel between the two classes that lose there."""
    _marker_plane(plane)
    _painter(plane, CLASS_COLORS)(_leads(_FEVERS.log_posterior(_GRID)))
    _duel_lines(plane, _duel_weights())
    for x, y in [(-1.3, 2), (1.3, 2), (-2.1, -0.25), (2.1, -0.25), (-1.3, -2.3), (1.3, -2.3)]:
        order = np.argsort(-_FEVERS.posterior([x, y]))
        ranking = " > ".join(str(k + 1) for k in order)
        plane.text(x, y, ranking, color=CLASS_COLORS[order[0]], ha="center", va="center")


@figure(
    "Two networks for one rule",
    caption="Each duel's weights are the difference of two classes' weights. Terms that are the "
    "same in every score, such as the squares of the markers, are left out.",
    alt="Two diagrams with the inputs x1, x2 and 1. In the first they feed three duel neurons, and "
    "in the second three class units, with a weight on every edge.",
    panels=2,
    height=3.1,
)
def two_networks(left: Axes, right: Axes) -> None:
    """The pairwise network and the arg-max layer, with their weights."""
    scores = ArgmaxLayer(_FEVERS).weights[:, [0, 1, -1]]
    scores[:, -1] += np.log(3 * 2 * np.pi)  # drop the prior and normalizer, which all share
    drawings = [
        (left, "Pairwise neurons", ["h₁₂", "h₁₃", "h₂₃"], _duel_weights(), "wins\nboth"),
        (right, "Arg-max layer", ["g₁", "g₂", "g₃"], scores, "largest"),
    ]
    for axes, title, units, weights, verdict in drawings:
        network(axes, [["x₁", "x₂", "1"], units], spec=".3g", label_at=0.21)([weights.T])
        axes.set(xlim=(-0.12, 1.62), title=title)
        for height in (1 / 6, 1 / 2, 5 / 6):
            axes.plot([1, 1.42], [height, 0.5], color=MUTED, linewidth=1, zorder=1)
        box = {"boxstyle": "square,pad=0.4", "fc": PAPER, "ec": INK}
        axes.text(1.42, 0.5, verdict, ha="center", va="center", fontsize=9, bbox=box)


@figure(
    "One neuron out of tune",
    caption="The constant of the duel between 2 and 3 has been raised by 3. The lines no longer "
    "meet, and in the triangle between them the duels go round in a circle.",
    alt="First panel: three tinted regions that leave a small untinted triangle, with a star "
    "inside. Second panel: arrows from class 1 to 2, from 2 to 3 and from 3 to 1, each class with "
    "one win.",
    panels=2,
    height=3.2,
)
def out_of_tune(plane: Axes, triangle: Axes) -> None:
    """Pairwise neurons whose weights are not differences of scores."""
    weights, patient = _duel_weights(), (1, -0.25)
    weights[2, 2] += 3
    h12, h13, h23 = np.moveaxis(_GRID @ weights[:, :2].T + weights[:, 2], -1, 0)
    _marker_plane(plane)
    leads = [np.minimum(h12, h13), np.minimum(-h12, h23), np.minimum(-h13, -h23)]
    _painter(plane, CLASS_COLORS, edge=0)(leads)
    _duel_lines(plane, weights)
    for k, place in enumerate([(0, 2.2), (-1, -2.2), (2.25, -0.4)]):
        plane.text(*place, f"class {k + 1}", color=CLASS_COLORS[k], ha="center", fontsize=9)
    plane.plot(*patient, "*", color=INK, markersize=13, markeredgecolor=PAPER)
    _tournament(triangle)(weights @ [*patient, 1])


_MIDDLE_PRIORS = finer(
    [0.02, 0.04, 0.06, 0.063, 0.064, 0.08, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6], 22
)


@explorer(
    "The highest line wins",
    caption="Taking logs and dropping what the classes share turns three bells into three lines. "
    "A prior lifts or lowers its class's line, and a line can sink out of sight.",
    alt="First panel: three overlapping bell curves with boundaries between them. Second panel: a "
    "falling, a flat and a rising line, whose upper edge is traced in bold.",
    sliders=[
        Slider(
            "share",
            "middle prior π₂",
            sorted([*_MIDDLE_PRIORS, 0.0633, 0.0634]),
            start=0.3,
            allowed=UNIT_INTERVAL,
        )
    ],
    presets={"Squeezed out": {"share": 0.04}},
    panels=2,
)
def highest_line(left: Axes, right: Axes) -> Update:
    """Three normal classes on the line, and their scores as linear functions of x."""
    x = np.linspace(-4, 4, 161)
    left.set(xlim=(-4, 4), ylim=(0, 0.28), xlabel="x", ylabel="prior × density")
    right.set(xlim=(-4, 4), ylim=(-6, 5), xlabel="x", ylabel="score")
    (envelope,) = right.plot([], [], color=INK, linewidth=6, alpha=0.2)
    bells, lines = ([a.plot([], [], **class_style(k))[0] for k in range(3)] for a in (left, right))
    cuts = bundle(left, color=INK, linewidth=0.9)
    (kinks,) = right.plot([], [], "o", color=INK, markerfacecolor=PAPER, markersize=7)
    for k, color in enumerate(CLASS_COLORS):
        left.text(2.4 * (k - 1), 0.26, f"class {k + 1}", color=color, ha="center")
    right.text(-2.9, 3.8, "g₁", color=CLASS_COLORS[0])
    right.text(2.9, 3.8, "g₃", color=CLASS_COLORS[2], ha="right")
    middle = right.text(3.9, 0, "g₂", color=CLASS_COLORS[1], ha="right")

    def update(share: float) -> str:
        priors = [(1 - share) / 2, share, (1 - share) / 2]
        rule = BayesRule([Normal(mean, 1) for mean in (-2, 0, 2)], priors)
        slopes, _, constants = ArgmaxLayer(rule).weights.T  # the weight on −x² is shared
        scores, edges = np.outer(x, slopes) + constants, rule.boundaries()
        for k, density in enumerate(rule.weighted_densities(x).T):
            bells[k].set_data(x, density)
            lines[k].set_data(x[[0, -1]], scores[[0, -1], k])
        envelope.set_data(x, scores.max(axis=1))
        middle.set_y(max(constants[1] + 0.35, -5.8))
        cuts(edges[:, None], [0, 0.25])
        kinks.set_data(edges, np.max(np.outer(edges, slopes) + constants, axis=1))
        if len(edges) == 1:
            return "Class 2 is never named, not even at its own mean."
        edge = small(edges[1], ".2f")
        return f"Class 2 is named between −{edge} and {edge}."

    return update


@explorer(
    "Straight in T, curved in x",
    caption="Each dashed ellipse is a contour of its class's density. A boundary is "
    "straight when the classes on its two sides share a covariance, and otherwise a conic.",
    alt="The plane of two markers in three tinted regions, with an ellipse around each class's "
    "mean. As the ellipses change shape the boundaries bend, and regions close up or split.",
    sliders=[
        Slider(
            "spread",
            "virus spread",
            [0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.4, 1.7, 2],
            start=0.8,
            allowed=Support(0.05, 100, closed=True),
        ),
        Slider(
            "rho",
            "correlation in B",
            [-0.8, -0.7, -0.6, -0.4, -0.2, -0.1, 0, 0.1, 0.2, 0.4, 0.6, 0.7, 0.8],
            start=0,
            allowed=Support(-0.999, 0.999, closed=True),
        ),
    ],
    presets={
        "One covariance": {"spread": 1},
        "An island": {"spread": 0.4},
        "In pieces": {"spread": 0.4, "rho": -0.8},
    },
    height=3.9,
)
def curved_regions(axes: Axes) -> Update:
    """The Bayes regions of three normal classes with different covariances."""
    _marker_plane(axes, reach=4)
    paint = _painter(axes, CLASS_COLORS)
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.array([np.cos(angles), np.sin(angles)])
    rings = [axes.plot([], [], "--", color=color, linewidth=1.1)[0] for color in CLASS_COLORS]
    for name, marker, color in zip(_NAMES, CLASS_MARKERS, CLASS_COLORS, strict=True):
        axes.plot([], [], marker, color=color, label=name)
    axes.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, handletextpad=0, columnspacing=1
    )

    def update(spread: float, rho: float) -> str:
        covariances = [spread**2 * np.eye(2), np.eye(2), np.array([[1, rho], [rho, 1]])]
        classes = [MultivariateNormal(*pair) for pair in zip(_MEANS, covariances, strict=True)]
        rule = BayesRule(classes)
        paint(_leads(ArgmaxLayer(rule).activation(_GRID)))
        for ring, fever in zip(rings, classes, strict=True):
            ring.set_data(*(fever.mean[:, None] + fever.cholesky @ circle))
        curved = PairwiseNetwork(rule).weights[:, 2:5].any(axis=1).sum()
        return f"Duels that use a square or a product of the markers: {curved} of 3."

    return update


def _merits(losses: Array) -> Array:
    """Minus the log of each action's expected loss, across the plane."""
    return -np.log(BayesRule(_FEVERS.classes, losses=losses).expected_losses(_GRID))


def _cheapest(posteriors: Array, losses: Array, action: int) -> Array:
    """The corners of the part of a polygon of posteriors where ``action`` costs least."""
    for other in losses.T:
        posteriors = clipped(posteriors, other - losses[:, action])
    return posteriors


_STARS = {"0.40, 0.35, 0.25": (0.4, 0.35, 0.25), "0.45, 0.32, 0.23": (0.45, 0.32, 0.23)}


@explorer(
    "When the champion is the wrong answer",
    caption="Tints show the Bayes action, and dashes the fixed lines of the duels. In the "
    "violet area the virus wins both duels, yet naming a bacterium costs less.",
    alt="First panel: the triangle of posteriors, with a class at each corner. Second panel: the "
    "plane of the markers. In both, a violet area opens between the virus's region and the dashed "
    "duel lines as confusing the bacteria gets cheaper, and takes in a star.",
    sliders=[
        Slider(
            "cost", "mix-up cost ε", sorted([*np.arange(1, 21) / 20, 0.435]), 0.1, allowed=_COST
        ),
        Slider("star", "star's posteriors", _STARS, start="0.40, 0.35, 0.25"),
    ],
    presets={"Equal losses": {"cost": 1}},
    panels=2,
    height=3.2,
)
def wrong_champion(triangle: Axes, plane: Axes) -> Update:
    """Where the pairwise network and the Bayes rule part, for unequal losses."""
    triangle.set(xlim=(-1.2, 1.2), ylim=(-1.05, 1.25), aspect="equal")
    triangle.set_axis_off()
    for k, place in enumerate([(0, 1.07), (-0.85, -0.88), (0.85, -0.88)]):
        words = ("surely virus", "surely A", "surely B")[k]
        triangle.text(*place, words, color=CLASS_COLORS[k], ha="center", fontsize=9)
    centre, (one_two, one_three, two_three) = np.full(3, 1 / 3), (1 - np.eye(3)[::-1]) / 2
    for middle in (one_two, one_three, two_three):
        triangle.plot(*([centre, middle] @ _CORNERS).T, "--", color=MUTED, linewidth=0.8)
    tints = [triangle.fill([0], [0], fc=(color, 0.14), ec=INK, lw=1.1)[0] for color in CLASS_COLORS]
    darts = [triangle.fill([0], [0], color=VIOLET, alpha=0.4, linewidth=0)[0] for _ in "AB"]
    virus_wins = _cheapest(np.eye(3), 1 - np.eye(3), 0)

    _marker_plane(plane, reach=1.5, names=_NUMBERED)
    weights = _duel_weights()
    _duel_lines(plane, weights)
    paint, mark = _painter(plane, CLASS_COLORS), _painter(plane, [VIOLET], alpha=0.4, edge=0)
    champion = _leads(_FEVERS.log_posterior(_GRID))[0]
    stars = [
        axes.plot([], [], "*", color=INK, markersize=11, markeredgecolor=PAPER, zorder=4)[0]
        for axes in (triangle, plane)
    ]

    @lru_cache(maxsize=1)  # a move of the star repaints nothing
    def show_regions(cost: float) -> Array:
        losses = np.array([[0, 1, 1], [1, 0, cost], [1, cost, 0]], dtype=float)
        for action, tint in enumerate(tints):
            tint.set_xy(_cheapest(np.eye(3), losses, action) @ _CORNERS)
        for action, dart in enumerate(darts, 1):
            disputed = _cheapest(virus_wins, losses, action)
            dart.set_xy(disputed @ _CORNERS if len(disputed) else _CORNERS[:1])
        lead = _leads(_merits(losses))[0]
        # The bacteria part at x₁ = 0. Their own leads are too slight to give clean outlines.
        paint([lead, np.minimum(-lead, -_GRID[..., 0]), np.minimum(-lead, _GRID[..., 0])])
        mark([np.minimum(champion, -lead)])
        return losses

    def update(cost: float, star: str) -> str:
        patient = np.array(_STARS[star])
        leads = np.log(patient[0] / patient[1:])
        markers = np.linalg.solve(weights[:2, :2], leads - weights[:2, 2])
        for line, place in zip(stars, (patient @ _CORNERS, markers), strict=True):
            line.set_data(place[:, None])
        virus, bacterium, _ = patient @ show_regions(cost)
        remark = " The violet area is gone, or too thin to see." * (0.9 < cost <= 1)
        return (
            f"At the star, naming the virus costs {virus:.3f} and naming A costs {bacterium:.3f}."
            f"{remark}"
        )

    return update


_REFERRAL_COSTS = np.arange(1, 15) / 20


@explorer(
    "Referring the doubtful cases",
    caption="The grey band holds the patients whose likeliest cause has a posterior below 1 − c. "
    "Cheaper referrals widen it, and remove the likeliest mistakes first.",
    alt="First panel: three tinted regions parted by a grey Y-shaped band. Second panel: the share "
    "misjudged falls along a convex curve as the share referred grows, with a dot at the chosen "
    "cost.",
    sliders=[
        Slider("cost", "referral cost c", _REFERRAL_COSTS, start=0.3, format=".2f", allowed=_COST)
    ],
    presets={"Cheap": {"cost": 0.1}, "Even odds": {"cost": 0.5}, "Never": {"cost": 0.7}},
    panels=2,
    height=3.2,
)
def referral_band(plane: Axes, curve: Axes) -> Update:
    """The region of a fourth action, and the trade between referrals and mistakes."""
    _marker_plane(plane)
    places = {"virus": (0, 2.5), "A": (-2.6, -2.7), "B": (2.6, -2.7)}
    for (name, place), color in zip(places.items(), CLASS_COLORS, strict=True):
        plane.text(*place, name, color=color, ha="center", fontsize=9)
    band = plane.text(0, -0.15, "", ha="center", va="center", fontsize=9)
    paint = _painter(plane, [*CLASS_COLORS, MUTED])
    shares = referral_shares(_FEVERS)
    referred, wrong = shares(_REFERRAL_COSTS)
    curve.set(xlim=(-0.02, 1), ylim=(0, 0.26), xlabel="share referred", ylabel="share misjudged")
    bayes_floor(curve, wrong[-1])
    curve.text(1, wrong[-1] + 0.006, "Bayes error with no referrals", ha="right", fontsize=9)
    curve.plot([*referred[::-1], 1], [*wrong[::-1], 0], color=VIOLET)
    (dot,) = curve.plot([], [], "o", color=VIOLET, markersize=8)

    def update(cost: float) -> str:
        losses = np.column_stack([1 - np.eye(3), np.full(3, cost)])
        paint(_leads(_merits(losses)))
        band.set_text("refer" if cost <= 0.4 else "")  # a narrower band has no room for the word
        sent, missed = shares(cost)
        dot.set_data([sent], [missed])
        some = "under 1%" if 0 < sent < 0.005 else f"{sent:.0%}"  # the grid gives no more digits
        return f"Of all patients, {some} are referred and {missed:.1%} are misjudged."

    return update
