"""The pictures of chapter 13, Your own data. Most take any table X and labels y."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial, wraps
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy import special
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.model_selection import train_test_split

from lib.checks import Support
from lib.classifiers import BayesClassifier
from lib.classifiers.assessment import error_interval
from lib.experiments.diagnostics import coverage, normal_scores, threshold_risk, wald_interval
from lib.experiments.error_estimates import BAYES_ERROR, error_estimates
from lib.families import Exponential, Family, Gamma, Normal, Poisson
from lib.numerics.arrays import Array
from lib.pictures.parts import (
    bayes_floor,
    moving_ruler,
    network,
    no_y_axis,
    shading,
    signed,
    size_axis,
    small,
)
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.picture import Picture
from lib.widgets.scene import Scene
from lib.widgets.theme import (
    BLUE,
    CLASS_COLORS,
    CLASS_LINES,
    CLASS_MARKERS,
    FAINT,
    GOLD,
    INK,
    MUTED,
    ORANGE,
    ROSE,
    TEAL,
    VIOLET,
)

_COLORS = (*CLASS_COLORS, VIOLET, GOLD, TEAL, ROSE, MUTED)  # a reader may have many classes
_FAMILIES: dict[str, type[Family]] = {
    "normal": Normal,
    "gamma": Gamma,
    "exponential": Exponential,
    "Poisson": Poisson,
}
_MOST_POINTS = 200  # of one class in a scatter plot
_MOST_INPUTS = 5  # of the neuron in its diagram


def _line(k: int) -> dict[str, Any]:
    return {"color": _COLORS[k % len(_COLORS)], "linestyle": CLASS_LINES[k % 3]}


def _dots(k: int, size: float = 3.5) -> dict[str, Any]:
    return {**_line(k), "linestyle": "", "marker": CLASS_MARKERS[k % 3], "ms": size, "mew": 0}


def _name(label: Any, width: int = 24) -> str:
    """A reader's label or column name, made short and safe to draw."""
    text = str(label)
    return (text if len(text) <= width else text[: width - 1] + "…").replace("$", r"\$")


def _numbers(X: pd.DataFrame) -> pd.DataFrame:
    """The columns that are not words."""
    return pd.DataFrame(X).select_dtypes(["number", "bool"]).astype(float)


def _nothing_to_draw(*panels: Axes) -> None:
    for axes in panels:
        axes.set_axis_off()
    panels[0].text(0.5, 0.5, "No column holds numbers.", ha="center", color=MUTED)


def _plane(X: pd.DataFrame, across: int, up: int) -> pd.DataFrame:
    """Two columns to plot. If there is only one, the cases are spread out by their order."""
    if X.shape[1] == 1:
        return X.assign(case=np.arange(len(X)))
    return X.iloc[:, [across % X.shape[1], up % X.shape[1]]]


def _scatter(axes: Axes, plane: pd.DataFrame, y: Any, only: Any = None) -> None:
    """Plot each class, or ``only`` some. Columns with few values are jittered to show ties."""
    steps = plane.apply(lambda x: np.diff(np.unique(x)).min() if 1 < x.nunique() < 25 else 0)
    shaken = plane + np.random.default_rng(0).uniform(-0.3, 0.3, plane.shape) * steps.to_numpy()
    for k, (label, rows) in enumerate(shaken.groupby(np.asarray(y))):
        if only is None or k in only:
            points = rows.to_numpy()[:: len(rows) // _MOST_POINTS + 1].T
            axes.plot(*points, alpha=0.75, label=_name(label, 12), **_dots(k, 4))
    axes.set(xlabel=_name(plane.columns[0]), ylabel=_name(plane.columns[1]))
    axes.locator_params(nbins=5)


def _legend(axes: Axes) -> None:
    longest = max(map(len, axes.get_legend_handles_labels()[1]))
    axes.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=max(2, 42 // (longest + 5)),
        borderaxespad=0,
        handletextpad=0.2,
        columnspacing=0.8,
    )


@figure(
    "A first look",
    caption="The training cases in the first columns of the table. Elliptical clouds suggest "
    "normal classes, and a tilt shows that two columns are correlated within a class.",
    alt="Two scatter plots with a colour for each class. For the penguins, bill length and depth "
    "give three tilted clouds that barely overlap. In flipper length and mass, Gentoos stand apart "
    "and the other two species are mixed.",
    panels=2,
)
def first_columns(left: Axes, right: Axes, X: pd.DataFrame, y: Any) -> None:
    """Scatter plots of the first two pairs of numerical columns."""
    if (X := _numbers(X)).empty:
        return _nothing_to_draw(left, right)
    for axes, first in [(left, 0), (right, 2)]:
        _scatter(axes, _plane(X, first, first + 1), y)
        _legend(axes)


def _over_columns(show: Any) -> Callable[..., Picture]:
    """Let an explorer's first slider run over the columns of whatever table it is given."""

    @wraps(show)
    def show_table(X: pd.DataFrame | None = None, y: Any = None) -> Picture:
        if X is None:
            X, y = load_iris(return_X_y=True, as_frame=True)
        X = _numbers(X)
        first, *others = show.definition.sliders
        numbers = range(1, X.shape[1] + 1)
        own = [Slider(first.name, first.label, numbers, 1)] if len(numbers) > 1 else []
        definition = replace(show.definition, sliders=[*own, *others])
        draw = partial(show.__wrapped__, X=X, y=y)
        return Picture(
            definition, Scene(draw, definition.panels, definition.height, definition.start)
        )

    return show_table


@_over_columns
@explorer(
    "Checking a family",
    caption="One column, with the family fitted to each class separately. Where the family is "
    "right, the sorted scores follow the diagonal, apart from some wandering at the ends. Scores "
    "beyond ±4 are drawn at ±4.",
    alt="First panel: a histogram for each class with its fitted density. Second panel: each "
    "class's sorted normal scores against those that a right model would give, beside a diagonal "
    "line.",
    sliders=[
        Slider("column", "column", [1, 2], 1),
        Slider("family", "family", _FAMILIES, "normal"),
    ],
    panels=2,
)
def family_check(left: Axes, right: Axes, X: pd.DataFrame, y: Any) -> Update:
    """Histograms and quantile plots for each column and family."""
    if X.empty:
        _nothing_to_draw(left, right)
        return lambda family: "Words need no check: their shares fit any column exactly."
    left.set(xlim=(-0.12, 1.12), ylim=(0, 1.05), yticks=[], ylabel="density")
    ruler = moving_ruler(left, "")
    title = left.text(0.5, -0.13, "", transform=left.transAxes, ha="center", va="top")
    right.set(xlim=(-3, 3), ylim=(-4.2, 4.2), xlabel="score expected", ylabel="score observed")
    right.plot([-3, 3], [-3, 3], color=INK, linewidth=1)
    groups = dict(list(X.groupby(np.asarray(y))))
    bars = [shading(left, _line(k)["color"], 0.2) for k in range(len(groups))]
    curves = [left.plot([], [], label=_name(g, 12), **_line(k))[0] for k, g in enumerate(groups)]
    clouds = [right.plot([], [], label=_name(g, 12), **_dots(k))[0] for k, g in enumerate(groups)]
    _legend(left)
    _legend(right)

    def update(family: str, column: int = 1) -> str:
        name = X.columns[column - 1]
        low, span = X[name].min(), np.ptp(X[name]) or 1
        title.set_text(_name(name))
        ruler(low, low + span)
        edges, grid = low + span * np.linspace(0, 1, 21), low + span * np.linspace(-0.12, 1.12, 90)
        samples = [rows[name].to_numpy() for rows in groups.values()]
        heights = [np.histogram(x, edges, density=True)[0] for x in samples]
        top, strays = 1.15 * np.max(heights), []
        for x, height, bar, curve, cloud in zip(
            samples, heights, bars, curves, clouds, strict=True
        ):
            bar((np.repeat(edges, 2)[1:-1] - low) / span, np.repeat(height, 2) / top)
            try:
                fitted = _FAMILIES[family].fit(x)
            except ValueError:
                curve.set_data([], [])
                cloud.set_data([], [])
                continue
            points = np.unique(grid.round()) if fitted.support.discrete else grid
            points = points[fitted.support.contains(points)]
            curve.set_data((points - low) / span, fitted.pdf(points) / top)
            scores = normal_scores(fitted, np.sort(x))
            ranks = np.unique(np.linspace(0, len(x) - 1, 120).round().astype(int))
            cloud.set_data(special.ndtri((ranks + 0.5) / len(x)), scores[ranks].clip(-4, 4))
            strays.append(np.abs(scores) > 1.96)
        if len(strays) < len(groups):
            return f"The {family} family does not allow these values, or a class has no spread."
        outside = np.concatenate(strays).mean()
        return f"{outside:.0%} of the scores lie beyond ±1.96, where a right model puts about 5%."

    return update


@figure(
    "The hardest duel",
    caption="The neuron for the two classes that are hardest to tell apart, with each weight per "
    "standard deviation of its column. The scatter plot has its two most heavily weighted columns, "
    "and the boundary fitted to those two alone.",
    alt="A neuron with a weighted edge from each column, and a scatter plot of two classes cut by "
    "a line. For the penguins, bill length has the largest weight and body mass the next. Adelies "
    "and Chinstraps have the same range of masses, yet the line between them is tilted.",
    panels=2,
)
def hardest_duel(left: Axes, right: Axes, model: BayesClassifier, X: pd.DataFrame, y: Any) -> None:
    """One neuron of a shared-covariance model, and the cases in its two leading columns."""
    if (X := _numbers(X).drop(columns=model.ignored_columns_, errors="ignore")).empty:
        return _nothing_to_draw(left, right)
    classes: Any = [getattr(d, "columns", [d])[0] for d in model.distributions_]  # without words
    pairs = list(combinations(range(len(classes)), 2))
    slopes = model.weights_.to_numpy()[: X.shape[1]].T
    distances = [
        w @ (classes[i].mean - classes[j].mean) for w, (i, j) in zip(slopes, pairs, strict=True)
    ]
    hardest = int(np.argmin(distances))
    pair, weights = pairs[hardest], slopes[hardest] * np.sqrt(np.diag(classes[0].cov))
    order = np.argsort(-np.abs(weights))[:_MOST_INPUTS]
    first, second = (_name(label, 12) for label in model.classes_[list(pair)])

    names = [_name(name, 18) for name in X.columns[order]]
    network(left, [names, ["h"]], spec=".2f", label_at=0.52)([weights[order]])
    left.set_xlim(-0.48, 1.45)
    left.text(1.12, 0.63, f"h ≥ 0:\n{first}", ha="center", color=_line(pair[0])["color"])
    left.text(1.12, 0.37, f"h < 0:\n{second}", ha="center", va="top", color=_line(pair[1])["color"])

    plane = _plane(X, order[0], order[1 % len(order)])
    _scatter(right, plane, y, only=pair)
    _legend(right)
    used = min(X.shape[1], 2)
    refit = clone(model).fit(plane.iloc[:, :used], y)
    w = refit.weights_.to_numpy()[:, hardest]
    right.set(xlim=right.get_xlim(), ylim=right.get_ylim())
    up = np.array(right.get_ylim())
    if w[0]:  # else the two classes have the same means
        right.plot(-(w[-2:].sum() + (used - 1) * w[1] * up) / w[0], up, color=INK, linewidth=1.2)


@figure(
    "Two intervals and one promise",
    caption="The chance that each “95%” interval contains the true error, for a test set of 114 "
    "cases. The usual one fails worst when the error is small.",
    alt="Two saw-toothed curves against the true error from zero to ten per cent. The "
    "Clopper–Pearson curve stays above 95%. The curve for the usual interval starts near zero and "
    "climbs to just under 95%.",
)
def interval_coverage(axes: Axes, cases: int = 114) -> None:
    """The exact coverage of two intervals for a binomial proportion."""
    true = np.linspace(0.0002, 0.1, 500)
    for interval, color in [(error_interval, VIOLET), (wald_interval, GOLD)]:
        axes.plot(true, coverage(interval, cases, true), color=color, lw=1.5)
    axes.axhline(0.95, color=MUTED, linewidth=0.8, zorder=0)
    axes.text(0.05, 1.015, "Clopper–Pearson", color=VIOLET, ha="center")
    axes.text(0.012, 0.6, "estimate ± 1.96 standard errors", color=GOLD)
    axes.set(xlim=(0, 0.1), ylim=(0, 1.1), xlabel="true error", ylabel="chance of covering it")
    axes.set_yticks([0, 0.25, 0.5, 0.75, 0.95])
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


_SIZES, _WIDTHS = [20, 40, 80, 160, 320], [*range(1, 9), 10, 12, 14, 16]
_ERRORS = {
    "plug_in": ("plug-in", GOLD, "--"),
    "training": ("training", ROSE, "-."),
    "test": ("test", TEAL, ":"),
    "true": ("true", VIOLET, "-"),
}


@explorer(
    "Four errors and a floor",
    caption="The test error has the same average as the true error; the plug-in and training "
    "errors flatter the rule. The dots are forty training sets. The curves are averages over 400, "
    "with standard errors of at most 0.5 points. The grey bar marks N, and the dotted line is L*.",
    alt="First panel: four columns of dots around a dotted Bayes error. Second panel: their "
    "averages against the training size. True and test errors fall to the dotted line from above, "
    "while plug-in and training errors rise to it from below.",
    sliders=[
        Slider(
            "size",
            "training cases N",
            [20, 25, 30, 40, 50, 60, 80, 100, 120, 160, 240, 320],
            40,
            allowed=Support(4, 640, discrete=True),
            kind="time",
            drag={1: "x"},
            trains=True,
        ),
        Slider("columns", "columns d", _WIDTHS, 4, allowed=Support(1, 18, discrete=True)),
    ],
    presets={
        "Many columns, few cases": {"size": 20, "columns": 16},
        "Plenty of cases": {"size": 320},
    },
    panels=2,
)
def flattering_errors(left: Axes, right: Axes) -> Update:
    """The true error of a fitted rule, and three estimates of it."""
    runs = lru_cache(maxsize=256)(error_estimates)
    left.set(xlim=(-0.5, 4), xlabel="kind of error", ylabel="error")
    left.set_xticks(range(4), [name for name, _, _ in _ERRORS.values()])
    size_axis(right, _SIZES, "training cases N")
    right.set_ylabel("average error")
    for axes in left, right:
        axes.set_ylim(-0.015, 0.66)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        bayes_floor(axes, BAYES_ERROR)
    left.text(3.95, BAYES_ERROR + 0.012, "L*", ha="right")
    now = right.axvline(40, color=FAINT, linewidth=5, ymax=0.72, zorder=0)
    clouds, curves = {}, {}
    for kind, (name, color, line) in _ERRORS.items():
        (clouds[kind],) = left.plot([], [], "o", color=color, ms=3.5, mew=0, alpha=0.75)
        look: dict[str, Any] = (
            {"marker": "o", "linestyle": "", "mfc": "none", "ms": 7}
            if kind == "test"
            else {"linestyle": line}
        )
        (curves[kind],) = right.plot([], [], color=color, label=name, **look)
    right.legend(ncols=2, borderaxespad=0)

    def update(size: int, columns: int) -> str:
        now.set_xdata([size, size])
        for place, kind in enumerate(_ERRORS):
            errors = getattr(runs(size, columns), kind)
            clouds[kind].set_data(place + np.linspace(-0.27, 0.27, 40), errors[:40])
            curves[kind].set_data(_SIZES, [getattr(runs(n, columns), kind).mean() for n in _SIZES])
        run = runs(size, columns)
        return (
            f"The true error averages {run.true.mean():.1%}. The plug-in estimate says "
            f"{run.plug_in.mean():.1%}, training {run.training.mean():.1%} and test "
            f"{run.test.mean():.1%}."
        )

    return update


@explorer(
    "Rare and costly",
    caption="Priors and losses only move the threshold. The test tumours are placed by the fitted "
    "log likelihood ratio, with the mistakes drawn larger; those beyond 10 are drawn at 10. The "
    "curve is the estimated risk of every threshold, as a multiple of that of the best rule that "
    "ignores the measurements. The dot is our rule.",
    alt="First panel: benign and malignant tumours as two rows of points, cut by a vertical "
    "threshold, with the mistakes drawn larger. Second panel: a jagged valley of estimated risk "
    "against the threshold, with a dot at the threshold that the rule uses.",
    sliders=[
        Slider(
            "share",
            "share malignant",
            [0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.37],
            0.37,
            allowed=Support(1e-9, 1 - 1e-9, closed=True),
        ),
        Slider(
            "miss",
            "cost of a miss",
            [1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50],
            1,
            allowed=Support(1e-6, 1e9, closed=True),
        ),
    ],
    presets={"Rare": {"share": 0.02}, "Rare and costly": {"share": 0.02, "miss": 50}},
    panels=2,
)
def tumour_threshold(
    left: Axes, right: Axes, evidence: Array | None = None, malignant: Any = None
) -> Update:
    """Held-out mistakes and cost, given each case's log likelihood ratio for malignancy."""
    rng = np.random.default_rng(0)
    if evidence is None:
        evidence, malignant = _test_tumours()
    ill = np.asarray(malignant)
    points = np.column_stack([evidence.clip(-10, 10), ill + rng.uniform(-0.3, 0.3, len(ill))])
    left.set(xlim=(-7, 10.6), ylim=(-0.5, 1.65), xlabel="log likelihood ratio")
    no_y_axis(left)
    for k in 0, 1:
        left.plot(*points[ill == k].T, alpha=0.45, **_dots(k))
    wrong = [left.plot([], [], **_dots(k, 6))[0] for k in (0, 1)]
    left.text(10.4, -0.42, "benign", color=BLUE, ha="right")
    left.text(10.4, 1.42, "malignant", color=ORANGE, ha="right")
    cut = left.axvline(0, color=INK, linewidth=1.2)
    right.set(xlim=(-7, 7), ylim=(0, 1.6), xlabel="threshold", ylabel="risk ÷ risk without data")
    right.axhline(1, color=MUTED, linewidth=0.8)
    (curve,) = right.plot([], [], color=VIOLET, linewidth=1.5)
    (dot,) = right.plot([], [], "o", color=INK, markersize=7)
    grid = np.linspace(-7, 7, 141)

    def update(share: float, miss: float) -> str:
        stakes = np.array([1 - share, share * miss])
        threshold = np.log(stakes[0] / stakes[1])
        errs = (evidence > threshold) != ill
        risks = threshold_risk(evidence, ill, stakes, np.append(grid, threshold))
        cut.set_xdata([threshold, threshold])
        curve.set_data(grid, risks[:-1] / stakes.min())
        dot.set_data([threshold], risks[-1:] / stakes.min())
        for k in 0, 1:
            wrong[k].set_data(*points[errs & (ill == k)].T)
        return (
            f"The threshold is {signed(threshold)}. "
            f"Misses: {errs[ill].sum()} of {ill.sum()}. False alarms: {errs[~ill].sum()} "
            f"of {(~ill).sum()}. The estimated risk is {small(risks[-1], '.3f')} a patient."
        )

    return update


@cache
def _test_tumours() -> tuple[Array, Any]:
    """The chapter's held-out tumours: the evidence of malignancy in each, and the truth."""
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X, y = X[["mean radius", "mean texture", "mean smoothness"]], y == 0
    old, new, old_truth, truth = train_test_split(X, y, test_size=1 / 3, stratify=y, random_state=0)
    return -BayesClassifier().fit(old, old_truth).rule_.log_ratio(new), truth
