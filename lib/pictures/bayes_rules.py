"""The pictures of chapter 1, Bayes rules."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes

from lib.bayes import BayesRule
from lib.checks import POSITIVE, REAL, Support, as_parameter
from lib.experiments.worked_examples import threshold_error
from lib.families import Beta, Normal
from lib.perceptron import estimator_neuron
from lib.pictures.parts import FLOOR, class_style, log_axis, shading, signed, small, typed
from lib.widgets import Slider, Update, explorer, figure, finer
from lib.widgets.theme import BLUE, GOLD, INK, MUTED, ORANGE, VIOLET

_PROPORTION = Support(0, 1, closed=True)
_SHARE = Slider(
    "share",
    "share who are ill",
    [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
    start=0.5,
    allowed=_PROPORTION,
)


def _results(ill_mean: float) -> np.ndarray:
    """The test results to draw, which cover both bell curves."""
    return np.linspace(-3.4, max(as_parameter(ill_mean, POSITIVE, "ill_mean") + 3, 5), 169)


def _clinic(ill_mean: float, share: float, miss: float = 1) -> BayesRule:
    ill = Normal(as_parameter(ill_mean, POSITIVE, "ill_mean"), 1)
    return BayesRule([Normal(0, 1), ill], priors=[1 - share, share], losses=[1.0, miss])


def _cut(rule: BayesRule) -> float:
    """The result above which the rule says “ill”. It is infinite if the verdict never changes."""
    first = rule.regions()[0]
    return float(first.high if first.action == 0 else first.low)


def _mistakes(axes: Axes, ill_mean: float, top: float = 0.47) -> Callable[..., None]:
    """Draw the two weighted densities, and return ``move(share, threshold, mean=ill_mean)``."""
    x, of_well = _results(ill_mean), Normal(0, 1)
    low, high = x[0], x[-1]
    axes.set(xlim=(low, high), ylim=(0, top), xlabel="test result x", ylabel="share × density")
    (well,), (ill,) = (axes.plot([], [], **class_style(k)) for k in (0, 1))
    names = [
        axes.text(0, 0, "well", color=BLUE, ha="right"),
        axes.text(0, 0, "ill", color=ORANGE, ha="left"),
    ]
    alarms, misses = shading(axes, BLUE, 0.35), shading(axes, ORANGE, 0.35)
    cut = axes.axvline(0, color=INK, linewidth=1.2, ymax=0.9)
    verdicts = axes.text(0, top * 0.435 / 0.47, "say well ← → say ill", ha="center", fontsize=9)

    def move(share: float, threshold: float, mean: float = ill_mean) -> None:
        of_ill = Normal(mean, 1)
        well.set_data(x, (1 - share) * of_well.pdf(x))
        ill.set_data(x, share * of_ill.pdf(x))
        names[0].set_position((-1.1, 0.26 * (1 - share) + 0.012))
        names[1].set_position((mean + 1.1, 0.26 * share + 0.012))
        cut.set_xdata([threshold, threshold])
        seen = float(np.clip(threshold, low, high))
        above, below = np.linspace(seen, high, 50), np.linspace(low, seen, 50)
        alarms(above, (1 - share) * of_well.pdf(above))
        misses(below, share * of_ill.pdf(below))
        along = (seen - low) / (high - low)
        verdicts.set(x=seen - 0.024 * (high - low), visible=0.28 <= along <= 0.77)

    return move


@explorer(
    "Choose a threshold",
    caption="Each density is scaled by its share of the patients, so the blue area is the chance "
    "of a false alarm and the orange area the chance of a miss. Their sum is the error.",
    alt="First panel: two overlapping bell curves, for the well and the ill, cut by a vertical "
    "threshold, with the tail of each on the wrong side shaded. Second panel: one bar at the "
    "chosen threshold, with the chance of a miss stacked on the chance of a false alarm.",
    sliders=[
        Slider(
            "threshold",
            "threshold",
            sorted([*np.arange(-10, 36) / 10, 1.645]),
            start=0,
            allowed=REAL,
            drag={0: "x", 1: "x"},
        ),
        _SHARE,
    ],
    panels=2,
)
def choose_a_threshold(left: Axes, right: Axes, ill_mean: float = 2) -> Update:
    """The two kinds of mistake, and their sum, for a threshold that the reader sets."""
    move = _mistakes(left, ill_mean)
    right.set(xlim=(-1.3, 3.8), ylim=(0, 1), xlabel="threshold", ylabel="error")
    (alarms,) = right.bar(0, 0, 0.3, color=BLUE, alpha=0.6, label="false alarms")
    (misses,) = right.bar(0, 0, 0.3, color=ORANGE, alpha=0.6, label="misses")
    (top,) = right.plot([], [], "o", color=VIOLET)
    right.legend(loc="upper center", ncols=2, borderaxespad=0)
    well, ill = _clinic(ill_mean, 0.5).classes

    def update(threshold: float, share: float) -> str:
        move(share, threshold)
        alarm, miss = (1 - share) * float(well.sf(threshold)), share * float(ill.cdf(threshold))
        alarms.set_bounds(threshold - 0.15, 0, 0.3, alarm)
        misses.set_bounds(threshold - 0.15, alarm, 0.3, miss)
        top.set_data([threshold], [alarm + miss])
        shown = [small(chance, ".2%") for chance in (alarm, miss, alarm + miss)]
        return f"False alarms {shown[0]}, misses {shown[1]}. Your threshold errs {shown[2]}."

    return update


@figure(
    "The error of every threshold",
    caption="Each clinic's error is a valley, and a dot marks its bottom. Where the illness is "
    "rarer, the best threshold is higher.",
    alt="Two valley-shaped curves of error against threshold, for shares of 0.5 and 0.1. The "
    "second is lower at its bottom, which lies at a higher threshold.",
)
def error_valleys(axes: Axes, ill_mean: float = 2) -> None:
    """What the reader of `choose_a_threshold` was searching for."""
    cuts = _results(ill_mean)[48:]
    for share, style, label in [(0.5, "-", "half are ill"), (0.1, "--", "one in ten is ill")]:
        rule = _clinic(ill_mean, share)
        axes.plot(cuts, threshold_error(rule, cuts), color=VIOLET, linestyle=style, label=label)
        best = _cut(rule), rule.risk().value
        axes.plot(*best, "o", color=INK)
        words = f"{best[1]:.1%} at {best[0]:.1f}"
        axes.annotate(words, best, (4, -5), textcoords="offset points", ha="right", va="top")
    axes.set(xlim=cuts[[0, -1]], ylim=(-0.05, 0.8), xlabel="threshold", ylabel="error")
    axes.legend(loc="upper center")


@figure(
    "The Bayes rule pays the lower curve",
    caption="One patient in three is ill. At each result a rule must pay for one of the two "
    "curves, so no rule's error is less than the shaded area.",
    alt="A tall bell curve, the cost of saying ill, overlaps a lower one to its right, the cost of "
    "saying well. The lower of the two is traced in bold, with the area under it shaded.",
)
def lower_curve(axes: Axes, ill_mean: float = 2) -> None:
    """The integrand of the risk for each action, and its minimum."""
    rule, results = _clinic(ill_mean, 1 / 3), _results(ill_mean)
    x = np.sort(np.append(results, _cut(rule)))
    say_ill, say_well = rule.weighted_densities(x).T
    lower = np.minimum(say_ill, say_well)
    axes.set(xlim=(-3, results[-1]), ylim=(0, 0.3), xlabel="test result x", ylabel="I(a, x)")
    axes.plot(x, say_ill, **class_style(0))
    axes.plot(x, say_well, **class_style(1))
    axes.plot(x, lower, color=INK, linewidth=2.4)
    shading(axes, MUTED, 0.25)(x, lower)
    axes.text(-0.85, 0.21, "cost of\nsaying “ill”", color=BLUE, ha="right")
    axes.text(ill_mean + 0.75, 0.115, "cost of\nsaying “well”", color=ORANGE)
    axes.text(0.6 * ill_mean, 0.015, f"L* = {rule.risk().value:.3f}", ha="center")


@explorer(
    "The price of a miss",
    caption="A false alarm costs 1. The Bayes rule says “ill” wherever the posterior probability "
    "of illness clears a bar. The prior sets the curve, and the costs set the bar.",
    alt="First panel: the two weighted bell curves with the Bayes threshold and the mistakes "
    "shaded. Second panel: an S-shaped posterior probability of illness, crossing a horizontal "
    "bar at the threshold.",
    sliders=[
        Slider(
            "miss",
            "cost of a miss λ₂",
            [0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 7, 9, 12, 15, 20],
            start=1,
            allowed=Support(0, 1e12, closed=True),
        ),
        _SHARE,
    ],
    presets={
        "Rare": {"share": 0.1},
        "Grave": {"miss": 9},
        "Rare but grave": {"share": 0.1, "miss": 9},
    },
    panels=2,
)
def price_of_a_miss(left: Axes, right: Axes, ill_mean: float = 2) -> Update:
    """The Bayes threshold as the prior and the losses change."""
    move, x = _mistakes(left, ill_mean), _results(ill_mean)
    right.set(xlim=(-3, x[-1]), ylim=(0, 1.02), xlabel="test result x", ylabel="P(ill | x)")
    (posterior,) = right.plot([], [], **class_style(1))
    bar = right.axhline(0, color=MUTED, linewidth=1)
    label = right.text(-2.9, 0, "bar", color=MUTED, va="bottom")
    (drop,) = right.plot([], [], color=INK, linewidth=1.2, marker="o", markevery=[1])

    def update(miss: float, share: float) -> str:
        rule = _clinic(ill_mean, share, miss)
        threshold, height = _cut(rule), 1 / (1 + miss)
        move(share, threshold)
        posterior.set_data(x, rule.posterior(x)[:, 1])
        bar.set_ydata([height, height])
        label.set_y(min(height + 0.01, 0.93))
        drop.set_data([threshold, threshold], [0, height])
        if np.isinf(threshold):
            verdict = "well" if threshold > 0 else "ill"
            return f"Always say “{verdict}”. The Bayes risk is {rule.risk().value:.3f}."
        return (
            f"Say “ill” above {signed(threshold)}, where the posterior passes {height:.1%}. "
            f"The Bayes risk is {rule.risk().value:.3f}."
        )

    return update


@explorer(
    "A better test",
    caption="Half of the patients are ill, and both mistakes cost the same. As the mean of the ill "
    "moves away, the Bayes threshold follows at half the pace, and both shaded tails shrink.",
    alt="First panel: two bell curves that draw apart, with a threshold midway between them and "
    "the tail of each on the wrong side shaded. Second panel: the Bayes error against the distance "
    "between the means, falling ever more steeply on a logarithmic scale.",
    sliders=[
        Slider(
            "mean",
            "mean of the ill Δ",
            sorted([*np.arange(2, 31) / 5, 4.65]),
            start=2,
            allowed=Support(0.001, 50, closed=True),
            drag={0: "x", 1: "x"},
        )
    ],
    panels=2,
)
def a_better_test(left: Axes, right: Axes) -> Update:
    """The Bayes rule and its error as the two classes part."""
    move, means = _mistakes(left, ill_mean=6, top=0.26), np.linspace(0.05, 6.2, 42)
    log_axis(right.yaxis, [0.001, 0.01, 0.1, 0.5])
    right.set(xlim=(0, 6.2), ylim=(8e-4, 0.6), xlabel="mean of the ill Δ", ylabel="Bayes error L*")
    right.plot(means, [_clinic(mean, 0.5).risk().value for mean in means], **FLOOR)
    (dot,) = right.plot([], [], "o", color=INK, markersize=7)

    def update(mean: float) -> str:
        rule = _clinic(mean, 0.5)
        threshold, error = _cut(rule), rule.risk().value
        move(0.5, threshold, mean)
        dot.set_data([mean], [error])
        return (
            f"Say “ill” above {small(threshold, '.3f')}. The Bayes error is {small(error, '.2%')}."
        )

    return update


@figure(
    "The same rule for counts",
    caption="The Bayes rule names the batch with the taller bar. Two or more faults in ten point "
    "to a bad batch, and the shorter bars add up to the Bayes error.",
    alt="Paired bars for zero to eight faults. The good batch's bars are taller at zero and one, "
    "and the bad batch's from two upwards. A vertical line stands between one and two.",
)
def faulty_parts(axes: Axes, rule: BayesRule) -> None:
    """The weighted probabilities of each count under a rule for two binomial classes."""
    counts = np.arange(9)
    good, bad = rule.weighted_densities(counts).T
    axes.bar(counts - 0.19, good, 0.36, color=BLUE)
    axes.bar(counts + 0.19, bad, 0.33, facecolor=(ORANGE, 0.3), edgecolor=ORANGE, linestyle="--")
    axes.axvline(counts[rule.decide(counts) == 1][0] - 0.5, color=INK, linewidth=1.2)
    axes.text(0.4, 0.205, "good batch", color=BLUE, ha="center")
    axes.text(3.6, 0.125, "bad batch", color=ORANGE)
    axes.set(
        xticks=counts, ylim=(0, 0.23), xlabel="faults among ten parts", ylabel="prior × probability"
    )


@explorer(
    "Learning a proportion",
    caption="The prior has mean 0.2 and the strength of a + b tested parts. The Bayes estimate, "
    "the mean of the posterior, always lies between that mean and the observed proportion.",
    alt="A dashed prior density and a shaded posterior density over fault rates from zero to one. "
    "Vertical lines mark the observed proportion and the Bayes estimate.",
    sliders=[
        Slider(
            "n",
            "parts tested n",
            finer([5, 10, 12, 15, 20, 40, 80, 160], 20),
            start=10,
            kind="time",
            allowed=Support(1, 10**6, discrete=True),
        ),
        Slider(
            "observed",
            "share faulty y/n",
            [0, 0.2, 0.25, 0.4, 0.6, 0.8, 1],
            start=0.6,
            drag={0: "x"},
            allowed=_PROPORTION,
        ),
        Slider(
            "strength",
            "strength a + b",
            [5, 10, 20, 50],
            start=10,
            allowed=Support(1e-6, 1e6, closed=True),
        ),
    ],
    presets={"No faults in five": {"n": 5, "observed": 0}, "Stubborn prior": {"strength": 50}},
)
def learning_a_proportion(axes: Axes) -> Update:
    """The beta posterior of a Bernoulli parameter, and its mean."""
    axes.set(xlim=(-0.01, 1.01), ylim=(0, 1.4), yticks=[], xlabel="fault rate θ")
    axes.set_ylabel("density, scaled to its peak")
    (prior,) = axes.plot([], [], color=MUTED, linestyle="--", label="prior")
    (posterior,) = axes.plot([], [], color=VIOLET, label="posterior")
    shade = shading(axes, VIOLET, 0.15)
    seen = axes.axvline(0, ymax=0.77, color=GOLD, linestyle=":", label="observed proportion")
    estimate = axes.axvline(0, ymax=0.77, color=INK, linewidth=1.2, label="Bayes estimate")
    axes.legend(loc="upper center", ncols=2, borderaxespad=0)

    @cache
    def scaled(a: float, b: float) -> tuple[np.ndarray, np.ndarray]:
        mean, sd = Beta(a, b).bulk()
        body = np.linspace(max(mean - 6 * sd, 0), min(mean + 6 * sd, 1), 71)
        theta = np.r_[0, body, 1].clip(1e-5, 1 - 1e-5)  # a weak prior is infinite at the ends
        logs = Beta(a, b).logpdf(theta)
        return theta, np.exp(logs - logs.max())

    def update(n: int, observed: float, strength: float) -> str:
        a, b, y = strength / 5, 4 * strength / 5, round(observed * n)
        mean = estimator_neuron(n, Beta(a, b)).weights @ [y, 1]
        prior.set_data(*scaled(a, b))
        posterior.set_data(*scaled(y + a, n - y + b))
        shade(*scaled(y + a, n - y + b))
        seen.set_xdata([y / n, y / n])
        estimate.set_xdata([mean, mean])
        fraction = f"({y} + {typed(a)})/({n} + {typed(strength)})"
        return f"With {y} fault{'s' * (y != 1)} in {n}, the estimate is {fraction} = {mean:.3f}."

    return update


@figure(
    "A rule built for another prior",
    caption="The rule that is best when one in ten is ill touches the Bayes error there, and falls "
    "further behind the more the true share differs.",
    alt="The Bayes error is an arch over the share who are ill. A rising straight line, the error "
    "of one fixed rule, touches it at a share of 0.1. An arrow marks the gap at a share of 0.5.",
)
def wrong_prior(axes: Axes, ill_mean: float = 2) -> None:
    """The error of one fixed threshold against the Bayes error, over all priors."""
    shares = np.linspace(0.002, 0.998, 84)
    designed, ward = _clinic(ill_mean, 0.1), _clinic(ill_mean, 0.5)
    threshold = _cut(designed)
    rules = [_clinic(ill_mean, share) for share in shares]
    errors = [float(threshold_error(rule, threshold)) for rule in rules]
    axes.plot(shares, [rule.risk().value for rule in rules], **FLOOR)
    axes.plot(shares, errors, color=VIOLET)
    axes.plot(0.1, threshold_error(designed, threshold), "o", color=VIOLET)
    best, ours = ward.risk().value, float(threshold_error(ward, threshold))
    axes.annotate("", (0.5, ours), (0.5, best), arrowprops={"arrowstyle": "<->", "color": MUTED})
    axes.text(0.515, (best + ours) / 2, "excess risk", color=MUTED, va="center")
    axes.text(0.63, 1.32 * ours, "threshold built for 0.1", color=VIOLET, ha="right")
    axes.text(0.5, 0.63 * best, "Bayes error L*", ha="center")
    axes.set(xlim=(0, 1), ylim=(0, 1.02 * max(errors)))
    axes.set(xlabel="true share who are ill", ylabel="error")
