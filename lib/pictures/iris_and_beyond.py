"""The pictures of chapter 12, Iris and beyond."""

import warnings
from bisect import bisect
from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from lib.ancillary import AncillaryModel
from lib.checks import Support
from lib.classifiers import AncillaryClassifier
from lib.classifiers.gain import expected_gain
from lib.experiments.ancillary import PairedResult
from lib.families import MultivariateNormal
from lib.pictures.parts import (
    FLOOR,
    WITH_Z,
    WITHOUT_Z,
    bundle,
    class_style,
    no_y_axis,
    shading,
    size_axis,
)
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import (
    CLASS_COLORS,
    CLASS_MARKERS,
    GOLD,
    INK,
    MUTED,
    PAPER,
    ROSE,
    TEAL,
    VIOLET,
)

_SPECIES = ("Versicolor", "Virginica")
_SHAPES = ("circles", "triangles")
_IRIS = AncillaryModel(-0.646, [[0.260, 0.076], [0.076, 0.100]])
_CORRELATIONS = Support(-0.9999, 0.9999, closed=True)
_STRENGTHS = [*finer([0, 0.5, 0.7, 0.9, 0.99], 12), 1]
_SPACES = {"plane": (2, 1), "ten dimensions": (10, 2)}  # the dimension J and the half gap d


@figure(
    "Priebe's Figure 1, redrawn",
    caption="Large marks are the real flowers, fifty of each species, some of which coincide. "
    "Small marks are drawn from the model. Petal length separates the species, and within each "
    "species sepal width rises with it.",
    alt="Sepal width against petal length. Versicolor, in circles, lies left of a vertical "
    "boundary near 4.9 centimetres and Virginica, in triangles, to its right, with some overlap. "
    "Each lies in a tilted cloud of small simulated points.",
    height=3.6,
)
def iris_cloud(
    axes: Axes, model: AncillaryModel, x: np.ndarray, y: np.ndarray, z: np.ndarray
) -> None:
    """The real flowers over a sample from the synthetic model."""
    drawn = model.sample(1200, rng=0)
    for k, name in enumerate(_SPECIES):
        marker, color, chosen = CLASS_MARKERS[k], CLASS_COLORS[k], drawn.y == k
        axes.plot(drawn.x[chosen], drawn.z[chosen], marker, color=color, ms=2, mew=0, alpha=0.5)
        axes.plot(
            x[y == k], z[y == k], marker, color=color, ms=6.5 + k, mec=PAPER, mew=0.6, zorder=3
        )
        axes.text([2.6, 5.7][k], [3.85, 1.85][k], f"{name} ({_SHAPES[k]})", color=color)
    axes.axvline(model.boundary + model.offset, color=INK, linewidth=1.2)
    axes.set(xlim=(2.5, 7.4), ylim=(1.7, 4.1))
    axes.set(xlabel="petal length X (cm)", ylabel="sepal width Z (cm)")


@figure(
    "Two slopes in one valley",
    caption="The curve is the exact ratio, and the bars are our simulations, two standard errors "
    "either way. Either slope could have given the paper's 0.80.",
    alt="A shallow valley of excess ratio against slope, lowest at 0.76. Error bars at slopes 0.76 "
    "and 1 lie just above it, and a horizontal band for the paper's 0.80 runs close by.",
)
def slope_valley(
    axes: Axes, model: AncillaryModel, runs: Mapping[float, PairedResult], n: int = 10
) -> None:
    """The exact excess ratio for every slope, with simulated values."""
    ends = [0, 2.1 * model.best_slope, *(1.1 * slope for slope in runs)]
    slopes = np.linspace(min(ends), max(ends), 65)
    axes.plot(slopes, [model.excess_ratio(n, slope) for slope in slopes], **WITH_Z)
    axes.axhline(1, **WITHOUT_Z)
    axes.text(slopes[31], 1.01, "no better than discarding Z", color=GOLD, ha="center")
    axes.axhspan(0.795, 0.805, color=MUTED, alpha=0.22, linewidth=0)
    axes.text(slopes[1], 0.772, "the paper: 0.80", color=MUTED)
    for slope, run in runs.items():
        value, error = run.excess_ratio
        axes.errorbar(slope, value, 2 * error, fmt="o", color=INK, capsize=3, linewidth=1.2)
        axes.text(slope, 0.04, f"b = {slope:g}", ha="center", transform=axes.get_xaxis_transform())
    axes.margins(x=0, y=0.15)
    axes.set(xlabel="slope b", ylabel="excess with Z / without")


@figure(
    "Sepal width knows the species",
    caption="One mark a flower. The model gives both species the same mean sepal width, but real "
    "Virginica sepals are 0.2 cm wider on average.",
    alt="Two dot plots of sepal width, Virginica above Versicolor. Their means, marked by short "
    "lines, lie on opposite sides of the model's common mean.",
)
def sepal_widths(axes: Axes, y: np.ndarray, z: np.ndarray) -> None:
    """The real distribution of Z in each class."""
    for k, name in enumerate(_SPECIES):
        widths, base = np.sort(z[y == k]), 15 * k
        heights = base + 1 + np.arange(len(widths)) - np.searchsorted(widths, widths)
        axes.plot(widths, heights, CLASS_MARKERS[k], color=CLASS_COLORS[k], markersize=4.5)
        axes.plot([widths.mean()] * 2, [base, base + 13], linewidth=1.2, **class_style(k))
        axes.text(1.95, base + 8, f"{name}\nmean {widths.mean():.3f}", color=CLASS_COLORS[k])
    axes.axvline(z.mean(), ymax=0.92, **FLOOR)
    axes.text(z.mean(), 29.5, "the model's mean", ha="center")
    axes.set(xlim=(1.9, 3.9), ylim=(0, 31.5), xlabel="sepal width Z (cm)")
    no_y_axis(axes)


@explorer(
    "The limits of Z",
    caption="Exact excess ratios for classes as far apart as the irises. Above the dashed line, Z "
    "does harm. A wrong mean hurts large training sets, and estimated slopes hurt small ones.",
    alt="Two panels of excess ratio against training size. With a wrong mean of Z the ratio climbs "
    "through one as n grows, and with an unknown mean it is exactly one. With estimated slopes it "
    "starts above one and falls towards the curve for a known slope.",
    sliders=[
        Slider(
            "rho",
            "correlation ρ",
            [0.2, 0.25, 0.3, 0.35, 0.4, 0.47, 0.55, 0.6, 0.71, 0.8, 0.85, 0.9],
            0.47,
            allowed=_CORRELATIONS,
        ),
        Slider(
            "error",
            "error ε in mean of Z (sd)",
            [0, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5],
            0.1,
            allowed=Support(-100, 100, closed=True),
        ),
        Slider(
            "useless",
            "useless extra Z's",
            [0, 1, 2, 4, 5, 10, 20],
            0,
            allowed=Support(0, 900, discrete=True),
        ),
    ],
    presets={
        "Borrowed mean": {"error": 0.3},
        "Weak Z": {"rho": 0.2},
        "Every column we have": {"useless": 20},
    },
    panels=2,
)
def limits_of_z(left: Axes, right: Axes, model: AncillaryModel = _IRIS) -> Update:
    """The excess ratio when the mean of Z is wrong or unknown, and when slopes are estimated."""
    sizes = np.unique(np.geomspace(3, 1000, 48).round())
    ideals = []
    for axes, title in [(left, "The mean of Z"), (right, "The slopes")]:
        size_axis(axes, [3, 10, 30, 100, 300, 1000])
        axes.set(ylim=(-0.05, 1.6), yticks=[0, 0.5, 1, 1.5], title=title)
        axes.set_ylabel("excess with Z / without")
        shading(axes, MUTED, 0.08)(axes.get_xlim(), 1.6, 1)
        axes.axhline(1, label="unknown" if axes is left else None, **WITHOUT_Z)
        ideals += axes.plot([], [], label="known", **WITH_Z)
    (wrong,) = left.plot([], [], "-.", color=ROSE, label="wrong")
    (estimated,) = right.plot([], [], "-.", color=TEAL, label="estimated")
    for axes in (left, right):
        axes.legend(loc="lower center", ncols=3, borderaxespad=0, columnspacing=1)

    @lru_cache(64)
    def standardized(rho: float) -> AncillaryModel:
        return AncillaryModel(model.half_gap / model.sd, [[1, rho], [rho, 1]], priors=model.priors)

    @lru_cache(256)
    def with_known_slope(rho: float, error: float) -> tuple[np.ndarray, np.ndarray]:
        return sizes, standardized(rho).excess_ratio(sizes, z_error=error)

    @lru_cache(256)
    def with_estimated_slopes(rho: float, useless: int) -> tuple[np.ndarray, np.ndarray]:
        enough = np.unique(np.geomspace(useless + 3, 1000, 30).round())
        return enough, standardized(rho).excess_ratio(enough, "estimated", useless=useless)

    @lru_cache(256)
    def first_to_pay(rho: float, useless: int) -> int:
        """The smallest training set on which fitted slopes lower the variance."""
        shown = standardized(rho)

        def pays(n: int) -> bool:
            return bool(shown.variance(n, "estimated", useless=useless) < shown.variance(n, 0))

        return bisect(range(2**40), False, lo=useless + 3, key=pays)

    def update(rho: float, error: float, useless: int) -> str:
        for ideal in ideals:
            ideal.set_data(*with_known_slope(rho, 0))
        wrong.set_data(*with_known_slope(rho, error))
        estimated.set_data(*with_estimated_slopes(rho, useless))
        if abs(rho) < 0.001:
            return "Z says next to nothing about X. No fitted slope pays below a million cases."
        shown = standardized(rho)
        saved, bias = shown.variance(1, 0) - shown.variance(1), shown.best_slope * error
        mean = (
            f"The wrong mean does harm beyond n ≈ {saved / bias**2:,.0f}. "
            if bias**2 > 1e-300
            else ""
        )
        slopes = f"{useless + 1} slopes" if useless else "the slope"
        return f"{mean}Estimating {slopes} pays from n = {first_to_pay(rho, useless):,}."

    return update


@explorer(
    "Shift and tilt",
    caption="Boundaries learned from the same twenty training sets of forty cases; the Bayes "
    "boundary is dotted. Z can remove all of their shift but only part of their tilt. The rest "
    "comes from the estimated covariance. In ten dimensions the half gap d is 2, not 1, and we "
    "see a slice through the class means.",
    alt="Two panels, each with two round classes side by side and a sheaf of nearly vertical "
    "learned boundaries between them. With Z the sheaf has a narrower waist, but still fans out.",
    sliders=[
        Slider(
            "along",
            "correlation along the gap",
            _STRENGTHS,
            0.9,
            allowed=Support(-1, 1, closed=True),
        ),
        Slider(
            "across", "correlation across it", _STRENGTHS, 0, allowed=Support(-1, 1, closed=True)
        ),
        Slider("space", "space", _SPACES, "plane"),
    ],
    presets={
        "Along": {"along": 0.99, "across": 0},
        "Across": {"along": 0, "across": 0.99},
        "Both": {"along": 0.99, "across": 0.99},
    },
    panels=2,
    height=3.3,
)
def shift_and_tilt(left: Axes, right: Axes) -> Update:
    """Linear boundaries, learned without Z and with one Z for each coordinate."""
    y, heights, priors = np.arange(40) % 2, np.array([-1.4, 1.4]), np.array([0.5, 0.5])
    classifier = AncillaryClassifier(z_mean=0, priors=priors)

    def line(x: np.ndarray, z: np.ndarray | None = None, *, d: float) -> np.ndarray:
        """Where the boundary learned from one training set crosses the two heights."""
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # z_mean is true
            fit = classifier.fit(x, y, z)
        normal = np.linalg.solve(fit.covariance_, fit.means_[1] - fit.means_[0])
        return np.asarray((normal @ fit.means_.mean(axis=0) / d - normal[1] * heights) / normal[0])

    sheaves, circles = [], []
    for axes, color, title in [(left, GOLD, "Without Z"), (right, VIOLET, "With Z")]:
        axes.set(xlim=(-1.7, 1.7), ylim=heights, aspect="equal", title=title)
        axes.set(xlabel="x₁ / d, along the gap", ylabel="x₂ / d, across it")
        for k, centre in enumerate([(1, 0), (-1, 0)]):
            circles.append(Circle(centre, 1, fill=False, **class_style(k)))
            axes.add_patch(circles[-1])
            axes.plot(*centre, CLASS_MARKERS[k], color=CLASS_COLORS[k])
        sheaves.append(bundle(axes, color=color, linewidth=0.9, alpha=0.7))
        axes.axvline(0, **FLOOR)

    @cache
    def training(space: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[np.ndarray]]:
        """The class means, the noise in X, the rest of Z, and the boundaries without Z."""
        dimension, d = _SPACES[space]
        centres = np.outer([d, -d], np.eye(dimension)[0])
        noise, other = np.random.default_rng(0).normal(size=(2, 20, len(y), dimension))
        return centres, noise, other, [line(x, d=d) for x in centres[y] + noise]

    def update(along: float, across: float, space: str) -> str:
        (dimension, d), (centres, noise, other, plain) = _SPACES[space], training(space)
        rho = np.array([along] + [across] * (dimension - 1))
        sets = zip(centres[y] + noise, rho * noise + np.sqrt(1 - rho**2) * other, strict=True)
        sheaves[0](plain, heights)
        sheaves[1]([line(x, z, d=d) for x, z in sets], heights)
        for circle in circles:
            circle.set_radius(1 / d)
        classes = [MultivariateNormal(centre, np.eye(dimension)) for centre in centres]
        gain = expected_gain(classes, np.diag(rho**2), np.bincount(y), priors, False)
        return f"For large n, Z removes {gain:z.1%} of the excess error."

    return update


@figure(
    "A real ancillary",
    caption="Fractal dimension has nearly the same mean in both diagnoses, and rises with "
    "compactness in each. Using it in training halves the variance of the learned threshold.",
    alt="First panel: fractal dimension against compactness for 569 tumours, two tilted clouds at "
    "the same height with the malignant one further right. Second panel: histograms of learned "
    "thresholds, narrower with Z than without.",
    panels=2,
)
def tumour_pair(
    left: Axes, right: Axes, x: np.ndarray, y: np.ndarray, z: np.ndarray, cuts: np.ndarray
) -> None:
    """The breast-cancer pair, and thresholds learned without Z (column 0) and with it."""
    for k, name in enumerate(["benign", "malignant"]):
        color = CLASS_COLORS[k]
        left.plot(x[y == k], z[y == k], CLASS_MARKERS[k], color=color, ms=3, mew=0, alpha=0.65)
        left.text([0.01, 0.23][k], [0.09, 0.051][k], f"{name}\n({_SHAPES[k]})", color=color)
    left.set(xlim=(0, 0.36), xlabel="compactness X", ylabel="fractal dimension Z")
    edges = cuts.mean() + cuts[:, 0].std() * np.linspace(-3.6, 3.6, 22)
    for values, name, style in zip(
        cuts.T, ["without Z", "with Z"], [WITHOUT_Z, WITH_Z], strict=True
    ):
        right.stairs(np.histogram(values, edges)[0], edges, linewidth=1.8, label=name, **style)
    right.legend(borderaxespad=0, handlelength=1.5)
    right.set(xlabel="learned threshold", ylabel="training sets")
    right.locator_params(axis="x", nbins=5)
