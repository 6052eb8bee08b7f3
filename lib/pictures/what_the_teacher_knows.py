"""The pictures of chapter 16: students, their teachers, and the book as a whole."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from lib.ancillary import TrainingSet
from lib.bayes import BayesRule
from lib.checks import Support
from lib.experiments.teachers import (
    chance_of_light,
    explained_share,
    fit_student,
    label_noise,
    washers,
    worth,
)
from lib.families import Normal
from lib.numerics.arrays import Array
from lib.pictures.parts import FLOOR, bundle, log_axis, no_y_axis, shading, signed, small
from lib.pictures.parts.hourglass import hourglass
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import CLASS_COLORS, CLASS_MARKERS, FAINT, GOLD, INK, MUTED, TEAL, VIOLET

_PRIEBE = 0.5**0.5
_GRID = np.linspace(-5, 5, 61)
_STUDENTS = 20
_RHO = Slider(
    "rho",
    "correlation ρ",
    [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.67, _PRIEBE, 0.8, 0.813, 0.85, 0.9, 0.95, 0.99],
    start=_PRIEBE,
    format=".3g",
    allowed=Support(-0.9999, 0.9999, closed=True),
)


def _lesson(axes: Axes, **style: float) -> Callable[..., None]:
    """Draw the true curve p, and return ``show(x, y, targets, weights)``."""
    axes.set(xlim=(-6, 6), ylim=(-0.06, 1.06), xlabel="reading x − μ", ylabel="chance of light")
    dots = [
        axes.plot([], [], CLASS_MARKERS[k], color=CLASS_COLORS[k], markersize=3, alpha=0.7)[0]
        for k in (0, 1)
    ]
    curves = bundle(axes, color=VIOLET, **({"linewidth": 0.7, "alpha": 0.55} | style))
    axes.plot(_GRID, chance_of_light(_GRID), **FLOOR)

    def show(x: Array, y: Array, targets: Array, weights: Array) -> None:
        for k in (0, 1):
            dots[k].set_data(x[y == k], targets[y == k])
        curves(_GRID, expit(weights[0][..., None] + weights[1][..., None] * _GRID))

    return show


def _classroom(n: int, rho: float) -> TrainingSet:
    return washers((_STUDENTS, n), rho, rng=0)


def _cases(count: float) -> str:
    return f"{count:,.0f}" if np.isfinite(count) else "any number of"


@figure(
    "Labels, or probabilities",
    caption="Twenty students in each panel, each with its own training set, of which one is shown. "
    "Labels scatter them about the true curve, which is dotted. Given probabilities, all twenty "
    "land on it.",
    alt="First panel: dots at heights zero and one, and a loose sheaf of falling S-shaped curves. "
    "Second panel: the dots lie along one such curve, and the sheaf has closed on it.",
    panels=2,
)
def labels_or_probabilities(hard: Axes, soft: Axes, n: int = 200) -> None:
    """Students of the true labels and of the exact P(Y = 1 | X)."""
    x, y, _ = _classroom(n, 0)
    for axes, targets, title in [(hard, y, "Labels"), (soft, chance_of_light(x), "Probabilities")]:
        axes.set_title(title)
        _lesson(axes)(x[0], y[0], targets[0], fit_student(targets, x))


@explorer(
    "A teacher with a hygrometer",
    caption="The dots are the teacher's probabilities for one training set: circles for heavy "
    "washers and triangles for light. The curves are twenty students, and the second panel shows "
    "where each one cuts.",
    alt="First panel: dots scattered about a falling S-shaped curve, with a sheaf of fitted "
    "curves. Second panel: twenty cuts learned from labels, each joined to the cut learned from "
    "the teacher on the same washers.",
    sliders=[_RHO, Slider("used", "share of the washers used", [0.25, 0.5, 0.75, 1], 1, ".0%")],
    presets={"A poor hygrometer": {"rho": 0.3}, "A superb one": {"rho": 0.99}},
    panels=2,
)
def seeing_more(lesson: Axes, cuts: Axes, n: int = 200) -> Update:
    """Students of the exact P(Y = 1 | X, Z), as Z tells more."""
    show = _lesson(lesson)
    reach = 3.5 / np.sqrt(n * label_noise())
    cuts.set(xlim=(-reach, reach), ylim=(-0.3, 1.3), xlabel="student's cut − μ")
    no_y_axis(cuts)
    cuts.axvline(0, **FLOOR)
    cuts.text(-reach, 1.13, "from labels", color=GOLD)
    cuts.text(-reach, -0.2, "from the teacher", color=VIOLET)
    links = bundle(cuts, color=FAINT, linewidth=1)
    labelled, taught = (cuts.plot([], [], "o", color=color)[0] for color in (GOLD, VIOLET))

    def update(rho: float, used: float) -> str:
        size = round(used * n)
        x, y, z = (each[:, :size] for each in _classroom(n, rho))
        targets = chance_of_light(x, z, rho)
        weights = fit_student(targets, x)
        show(x[0], y[0], targets[0], weights)
        plain, found = -np.divide(*fit_student(y, x)), -np.divide(*weights)
        links(np.column_stack([plain, found]), [1, 0])
        labelled.set_data(plain, np.ones(_STUDENTS))
        taught.set_data(found, np.zeros(_STUDENTS))
        teacher = BayesRule([Normal(mean, np.sqrt(2 * (1 - rho**2))) for mean in (1, -1)])
        return (
            f"The teacher misjudges {small(teacher.risk().value, '.1%')} of washers. Its {size:,} "
            f"probabilities are worth {_cases(worth(size, 0, rho)['exact teacher with Z'])} labels."
        )

    return update


@figure(
    "The two parts of a label's noise",
    caption="The humidity explains the share κ of a label's noise. An exact teacher who sees it "
    "removes the other part, and passes this one on to the student.",
    alt="A rectangle divided by a curve that rises from zero to one as the correlation grows. "
    "Below the curve is the noise that the humidity explains, and above it the rest.",
)
def two_parts(axes: Axes) -> None:
    """κ against ρ."""
    rho = np.sin(np.linspace(0, 1.565, 80))
    kappa = np.array([explained_share(each) for each in rho])
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="correlation ρ", ylabel="share of the noise J")
    shading(axes, VIOLET)(rho, kappa)
    shading(axes, GOLD, 0.14)(rho, 1, kappa)
    axes.plot(rho, kappa, color=VIOLET)
    axes.plot(_PRIEBE, explained_share(_PRIEBE), "o", color=VIOLET, markersize=7)
    axes.text(0.05, 0.72, "Y − q\nwhat nobody could foresee", color=GOLD)
    axes.text(0.98, 0.04, "q − p\nthe weather", color=VIOLET, ha="right")
    axes.text(0.68, 0.34, f"κ = {explained_share(_PRIEBE):.3f}", color=VIOLET, ha="right")


@explorer(
    "From the labels to the teacher's word",
    caption="Each target is a blend of the washer's label and the teacher's probability. The solid "
    "curve is the student of these targets, and the dotted one is the truth.",
    alt="A hundred dots, which leave the heights zero and one as the teacher's share grows, with "
    "the student's S-shaped curve and the true one.",
    sliders=[
        Slider(
            "trust",
            "teacher's share α",
            np.arange(21) / 20,
            start=0,
            format=".2f",
            allowed=Support(0, 1, closed=True),
        ),
        Slider("teacher", "teacher", ["fitted", "exact"], start="fitted"),
        Slider("draw", "training set", range(1, 7), start=1, kind="sample"),
    ],
    presets={"The teacher's word alone": {"trust": 1}},
)
def same_cases(axes: Axes) -> Update:
    """One student on a hundred washers, taught by a fitted or an exact teacher."""
    sets = washers((6, 100), _PRIEBE, rng=1)
    show = _lesson(axes, linewidth=2, alpha=1)

    def update(trust: float, teacher: str, draw: int) -> str:
        x, y, z = (each[draw - 1] for each in sets)
        word = chance_of_light(x, z, _PRIEBE)
        if teacher == "fitted":
            word = expit(fit_student(y, x, z) @ [np.ones_like(x), x, z])
        targets = trust * word + (1 - trust) * y
        weights = fit_student(targets, x)
        show(x, y, targets, weights)
        return (
            f"The targets lie {np.abs(targets - y).mean():.3f} from the labels on average. "
            f"The student cuts at {signed(-weights[0] / weights[1], '.6f')}."
        )

    return update


@explorer(
    "One scale",
    caption="Each bar runs from the labelled cases that we have to the number that they are worth "
    "with that help. Each learner is measured against itself with plain labels.",
    alt="Seven horizontal bars on a logarithmic scale of labelled cases. The fitted teacher's has "
    "no length, and that of the Bayes decisions is by far the longest.",
    sliders=[
        _RHO,
        Slider(
            "extra",
            "unlabelled cases M",
            [0, 20, 50, 100, 200, 300, 400, 500, 1000, 2000, 3000, 5000, 10_000, 30_000],
            start=1000,
            format=",",
            allowed=Support(0, 10**9, closed=True, discrete=True),
        ),
    ],
    presets={"No extra cases": {"extra": 0}, "Plenty": {"extra": 30_000}},
    height=3.9,
)
def one_scale(axes: Axes, n: int = 200) -> Update:
    """The worth of every kind of help."""
    names = list(worth(n, 0, 0))
    rows = -np.arange(len(names)) - 0.5 * (np.arange(len(names)) >= 4)
    log_axis(axes.xaxis, [n, 3 * n, 10 * n, 30 * n, 100 * n])
    axes.set(xlim=(0.85 * n, 200 * n), ylim=(-7, 0.8), xlabel="worth in labelled cases")
    no_y_axis(axes)
    axes.axvline(n, color=MUTED, linewidth=0.8)
    groups = {VIOLET: slice(4), TEAL: slice(4, None)}
    for learner, color, row in [("the student", VIOLET, 0), ("the modeller", TEAL, 4)]:
        axes.text(190 * n, rows[row] + 0.24, learner, color=color, ha="right", weight="bold")
    bars = {color: bundle(axes, color=color, linewidth=2.5) for color in groups}
    ends = {color: axes.plot([], [], "o", color=color, markersize=7)[0] for color in groups}
    labels = [axes.text(1.08 * n, row + 0.24, "", color=INK, size=9) for row in rows]

    def update(rho: float, extra: int) -> str:
        found = worth(n, extra, rho)
        values = np.array(list(found.values()))
        for color, part in groups.items():
            reached = values[part].clip(max=1e30)  # a bar needs an end, however far off
            bars[color](np.column_stack(np.broadcast_arrays(n, reached)), rows[part, None])
            ends[color].set_data(values[part], rows[part])
        for label, name, value in zip(labels, names, values, strict=True):
            label.set_text(f"{name}: {value:,.0f}".replace("inf", "no limit"))
        kappa = f"Here κ = {small(explained_share(rho), '.3f')}."
        if not extra:
            return f"{kappa} With no unlabelled cases, a fitted teacher adds nothing."
        return (
            f"{kappa} Counted in labelled cases, {extra:,} unlabelled ones add "
            f"{found['fitted teacher, extra pairs'] - n:,.0f} through a fitted teacher, and "
            f"{found['extra readings'] - n:,.0f} through the model."
        )

    return update


@figure(
    "What a classifier needs to know",
    caption="Each thread is one reading, with higher values to the right; circles are heavy "
    "washers and triangles light. All that was learned narrows to one number, and all that is seen "
    "of the new washer to another. The gap between them is the whole of the evidence.",
    alt="An hourglass of threads. From the top, forty blue and orange threads cross, draw together "
    "and meet in one point. From the bottom, twelve threads meet in a second point just beside "
    "it. A short black bar joins the two points.",
    height=5.6,
)
def the_whole_book(axes: Axes) -> None:
    """Forty training washers and twelve weighings of a new one, reduced to two numbers."""
    hourglass(
        axes,
        {
            "training": "To learn: 40 washers, 120 numbers",
            "aligned": "less what the\nlabel explains",
            "corrected": "less what the\nhumidity explains",
            "cut": "their mean, {cut:.2f}",
            "gap": "the gap, {gap:.2f}: say “light”",
            "mean": "their mean,\n{mean:.2f}",
            "new": "To decide: 12 weighings of one more",
        },
    )
