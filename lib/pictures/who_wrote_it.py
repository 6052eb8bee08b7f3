"""The pictures of chapter 15, Who wrote it?"""

from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lib.checks import Support
from lib.experiments.authorship import (
    AUTHORS,
    PASSAGE,
    VOCABULARY,
    Column,
    Texts,
    WordNeuron,
    balanced_error,
    dealt,
    fit_words,
    held_out,
    promised_error,
    promised_moments,
    read_federalist,
)
from lib.families import Normal
from lib.numerics.arrays import Array
from lib.pictures.parts import (
    FLOOR,
    bundle,
    class_style,
    log_axis,
    no_y_axis,
    shading,
    signed,
    small,
)
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import (
    BLUE,
    CLASS_COLORS,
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

_MARKS = {
    **{name: (CLASS_COLORS[i], CLASS_MARKERS[i]) for i, name in enumerate(AUTHORS)},
    "disputed": (INK, "x"),
}
_LENGTHS = range(100, 1001, 100)
_data = cache(read_federalist)


@cache
def _known() -> tuple[Texts, Texts]:
    """The passages of known authorship, and the essays that they make up."""
    passages = _data()[0]
    known = passages[np.isin(passages.author, AUTHORS)]
    return known, known.joined()


def _names(neuron: WordNeuron) -> Column:
    return np.append(_data()[1][neuron.chosen], "(other)")


@explorer(
    "One word, essay by essay",
    caption="Each mark is an essay, and each line an author's overall rate. Some words keep to "
    "their author's rate. Others lie idle for dozens of essays and then flare up.",
    alt="The chosen word's uses per thousand words against the number of the essay, with "
    "different marks for Madison, Hamilton and the twelve disputed essays.",
    sliders=[Slider("word", "word", ["upon", "there", "on", "by", "department", "courts"], "upon")],
)
def one_word(axes: Axes) -> Update:
    """A word's rate in every essay by Madison or Hamilton, and in the disputed ones."""
    passages, words, _ = _data()
    essays = passages.joined()
    lengths = essays.counts.sum(axis=1)
    axes.set(xlim=(0, 86), ylim=(-0.6, 23), xlabel="essay", ylabel="uses in 1,000 words")
    axes.set_yticks(range(0, 21, 5))
    marks = {
        name: axes.plot([], [], marker, color=color, markersize=4.5, label=name)[0]
        for name, (color, marker) in _MARKS.items()
    }
    levels = {name: axes.axhline(0, lw=1, **class_style(i)) for i, name in enumerate(AUTHORS)}
    axes.legend(ncols=3, loc="upper center", handletextpad=0.1, columnspacing=1, borderaxespad=0)

    def update(word: str) -> str:
        uses, rate = 1000 * essays.counts[:, list(words).index(word)], {}
        for name, mark in marks.items():
            rows = essays.author == name
            mark.set_data(essays.essay[rows], uses[rows] / lengths[rows])
            rate[name] = uses[rows].sum() / lengths[rows].sum()
        for name, level in levels.items():
            level.set_ydata([rate[name]] * 2)
        return (
            f"Uses of “{word}” in a thousand words: Madison {rate['Madison']:.2f}, "
            f"Hamilton {rate['Hamilton']:.2f}, the disputed essays {rate['disputed']:.2f}."
        )

    return update


@figure(
    "The neuron's busiest inputs",
    caption="The sixteen words that do most to separate the authors' average evidence. A bar is "
    "the weight that one use of the word adds. A common word can matter with a small weight.",
    alt="Horizontal bars of the weights of sixteen words, sorted from those that favour Madison, "
    "such as department, to those that favour Hamilton, such as upon.",
    height=3.9,
)
def word_weights(axes: Axes, neuron: WordNeuron) -> None:
    """The weights of the words with the largest (p₁ − p₂) log(p₁ / p₂)."""
    first, second = neuron.rates
    weights = np.log(first / second)
    busiest = np.argsort((second - first) * weights)[:16]
    shown = busiest[np.argsort(weights[busiest])]
    colors = [BLUE if weight > 0 else ORANGE for weight in weights[shown]]
    axes.barh(range(len(shown)), weights[shown], color=colors, height=0.65)
    for row, (name, weight) in enumerate(zip(_names(neuron)[shown], weights[shown], strict=True)):
        side = "right" if weight > 0 else "left"
        axes.text(-0.08 * np.sign(weight), row, name, ha=side, va="center", size=9)
    axes.set(xlim=(-3.3, 3.3), xlabel="weight (positive favours Madison)")
    no_y_axis(axes)


@explorer(
    "The evidence adds up",
    caption="The line is the running total of the weights. Each fan is where the model expects an "
    "author's total to be, within two standard deviations. The bars name the words that have "
    "added most so far, each with its count.",
    alt="First panel: the evidence in one disputed essay against the number of words read, between "
    "a rising fan for Madison and a falling fan for Hamilton. Second panel: bars for the five "
    "words that have added most on each side.",
    sliders=[
        Slider(
            "essay", "essay", [*range(49, 59), 62, 63], 51, allowed=Support(1, 85, discrete=True)
        ),
        Slider(
            "n",
            "words read n",
            [*range(100, 2001, 100), 2300, 3000],
            start=500,
            allowed=Support(PASSAGE, 10_000, discrete=True),
            kind="time",
            drag={0: "x"},
        ),
    ],
    panels=2,
)
def evidence_adds_up(total: Axes, parts: Axes, k: int = 300) -> Update:
    """An essay read passage by passage, by a neuron that was fitted without it."""
    passages, essays = _data()[0], _known()[1]
    total.set(xlim=(0, 3050), ylim=(-120, 120), xlabel="words read n", ylabel="evidence h")
    total.axhline(0, color=FAINT, linewidth=1, zorder=0)
    reach = np.linspace(0, 3050**0.5, 40) ** 2
    for i, (drift, sd) in enumerate(
        zip(*promised_moments(fit_words(essays, k).rates), strict=True)
    ):
        margin = 2 * sd * np.sqrt(reach)
        shading(total, CLASS_COLORS[i], 0.16)(reach, drift * reach + margin, drift * reach - margin)
        total.text(100, 100 - 208 * i, AUTHORS[i], color=CLASS_COLORS[i])
    (path,) = total.plot([], [], color=VIOLET)
    (tip,) = total.plot([], [], "o", color=VIOLET)
    parts.set(xlim=(-30, 30), ylim=(-0.7, 9.7), xlabel="count × weight")
    no_y_axis(parts)
    bars = [bundle(parts, color=c, linewidth=9, solid_capstyle="butt") for c in (ORANGE, BLUE)]
    rows = np.arange(10)
    labels = [
        parts.text(1 if row < 5 else -1, row, "", ha="left" if row < 5 else "right", size=9)
        for row in range(10)
    ]
    for label in labels:
        label.set_verticalalignment("center")

    @cache
    def reading(essay: int) -> tuple[Column, Column, Array]:
        neuron = fit_words(essays[essays.essay != essay], k)
        counts = neuron.statistic(passages.counts[passages.essay == essay]).cumsum(axis=0)
        return _names(neuron), counts, counts * np.log(neuron.rates[0] / neuron.rates[1])

    def update(essay: int, n: int) -> str:
        names, counts, terms = reading(essay)
        read = min(int(n) // PASSAGE, len(counts))
        evidence = np.append(0, terms[:read].sum(axis=1))
        path.set_data(PASSAGE * np.arange(read + 1), evidence)
        tip.set_data([PASSAGE * read], evidence[-1:])
        ends = np.argsort(terms[read - 1], kind="stable")[rows - 10 * (rows >= 5)]
        sizes = terms[read - 1, ends]
        for bar, side in zip(bars, (sizes < 0, sizes > 0), strict=True):
            bar(np.outer(sizes[side], [0, 1]), rows[side, None])
        for label, j in zip(labels, ends, strict=True):
            label.set_text(f"{names[j]} × {counts[read - 1, j]}" if counts[read - 1, j] else "")
        extent = "all" if read == len(counts) else "the first"
        size = signed(evidence[-1], ".1f" if abs(evidence[-1]) >= 0.05 else ".1g")
        return (
            f"After {extent} {PASSAGE * read:,} words of essay {essay:g}, the evidence is "
            f"{size}, which favours {AUTHORS[int(evidence[-1] <= 0)]}."
        )

    return update


@lru_cache(maxsize=32)
def _errors(k: int) -> tuple[list[float], list[float]]:
    """The promised and the real error at each length. Multinomial evidence adds over passages."""
    known, essays = _known()
    scores = Texts(held_out(essays, known, k)[:, None], known.essay, known.author)
    runs = [scores.joined(n) for n in _LENGTHS]
    rates = fit_words(essays, k).rates
    promised = [promised_error(rates, n) for n in _LENGTHS]
    return promised, [balanced_error(run.counts[:, 0], run.author) for run in runs]


@explorer(
    "Promise and performance",
    caption="The dotted line is the Bayes error of the fitted model. The solid line is the same "
    "neuron's error on passages from essays that were left out of its fitting.",
    alt="Two curves of error against the length of a passage, one promised by the model and one "
    "measured on held-out essays, for a chosen size of vocabulary.",
    sliders=[
        Slider(
            "k",
            "vocabulary k",
            [10, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000],
            start=10,
            allowed=VOCABULARY,
            trains=True,
        )
    ],
)
def promise_and_performance(axes: Axes) -> Update:
    """The multinomial neuron's error, as the model has it and as held-out essays do."""
    axes.set(xlim=(80, 1020), ylim=(-0.01, 0.5), xlabel="words in a passage n", ylabel="error")
    axes.axvline(500, color=FAINT, linewidth=1, zorder=0)
    (real,) = axes.plot([], [], "o-", color=VIOLET, markersize=4, label="on held-out essays")
    (promise,) = axes.plot([], [], label="promised by the model", **FLOOR)
    axes.legend()

    def update(k: int) -> str:
        promised, made = _errors(k)
        promise.set_data(_LENGTHS, promised)
        real.set_data(_LENGTHS, made)
        at = _LENGTHS.index(500)
        return (
            f"On 500 words, with a vocabulary of {k:,}, the model promises an error of "
            f"{small(promised[at], '.2%')} and makes {made[at]:.0%}."
        )

    return update


@explorer(
    "Real essays and three forgeries",
    caption="The held-out evidence of every passage, under the dotted bells that the model fitted "
    "to the real essays promises. A passage on the wrong side of zero is an error.",
    alt="Two histograms of evidence, for Madison's passages and for Hamilton's. They match two "
    "dotted bells when all words are dealt at random, and spread across zero in the real text.",
    sliders=[Slider("kept", "structure kept", ["neither", "bursts", "essays", "both"], "neither")],
)
def forged_essays(axes: Axes, k: int = 300, n: int = 500, seed: int = 15) -> Update:
    """One deal of each forgery, scored exactly as the real text is."""
    known, essays = _known()
    drifts, sds = promised_moments(fit_words(essays, k).rates)
    bells = [Normal(n * drift, sd * n**0.5) for drift, sd in zip(drifts, sds, strict=True)]
    reach = n * np.abs(drifts).max() + 5.5 * sds.max() * n**0.5
    edges, grid = np.linspace(-reach, reach, 27), np.linspace(-reach, reach, 121)
    axes.set(xlim=(-reach, reach), ylim=(0, 0.6 / (sds.min() * n**0.5)), yticks=[])
    axes.set(xlabel="evidence h", ylabel="density")
    axes.axvline(0, color=MUTED, linewidth=0.8)
    for bell in bells:
        axes.plot(grid, bell.pdf(grid), **FLOOR)
    outlines = [
        axes.plot([], [], label=name, lw=1.4, **class_style(i))[0] for i, name in enumerate(AUTHORS)
    ]
    areas = [shading(axes, color) for color in CLASS_COLORS[:2]]
    axes.legend()

    @cache
    def scored(kept: str) -> tuple[Array, Column]:
        groups, rng = known.essay if kept == "essays" else known.author, np.random.default_rng(seed)
        text = known if kept == "both" else dealt(known, groups, rng, intact=kept == "bursts")
        tests = text.joined(n)
        return held_out(text.joined(), tests, k), tests.author

    def update(kept: str) -> str:
        evidence, author = scored(kept)
        for name, outline, area in zip(AUTHORS, outlines, areas, strict=True):
            own = evidence[author == name].clip(-reach, reach)  # the end bins hold all beyond
            heights = np.histogram(own, edges, density=True)[0].repeat(2)
            outline.set_data(edges.repeat(2)[1:-1], heights)
            area(edges.repeat(2)[1:-1], heights)
        madison = evidence[author == AUTHORS[0]]
        return (
            f"The error is {balanced_error(evidence, author):.1%}. Madison's passages have mean "
            f"{signed(madison.mean(), '.1f')} and standard deviation {madison.std():.1f}."
        )

    return update


@figure(
    "Steady words and restless words",
    caption="How much a word's rate differs between essays by the same author, beyond the luck of "
    "the draw. Content words are more restless than function words that are equally common.",
    alt="A scatter of the relative spread of each word's rate against how common it is. Function "
    "words lie low, and content words such as jury and department lie high above them.",
)
def restless_words(axes: Axes, neuron: WordNeuron) -> None:
    """The square root of each word's unevenness, from a neuron fitted with ``uneven=True``."""
    if neuron.unevenness is None:
        raise ValueError("This neuron has no unevenness. Fit it with uneven=True.")
    function = _data()[2][neuron.chosen]
    rates, spreads = 1000 * neuron.rates.mean(axis=0)[:-1], np.sqrt(neuron.unevenness[:-1])
    for rows, marker, color, label in [
        (~function, "^", GOLD, "content words"),
        (function, "o", TEAL, "function words"),
    ]:
        axes.plot(rates[rows], spreads[rows], marker, color=color, ms=3.5, alpha=0.75, label=label)
    for name, rate, spread in zip(_names(neuron), rates, spreads, strict=False):
        if name in ("jury", "department", "executive", "he", "would", "the"):
            axes.text(1.1 * rate, spread + 0.05, name, size=9)
    log_axis(axes.xaxis, [0.1, 1, 10, 100])
    axes.set(xlim=(0.1, 200), xlabel="uses in 1,000 words", ylabel="sd of the rate ÷ its mean")
    axes.legend()


@figure(
    "Do the odds mean what they say?",
    caption="Passages are grouped by the odds stated for them, and a larger mark holds more "
    "passages. Honest odds lie on the dotted diagonal. A mark above it is overconfident.",
    alt="The real error against the stated error for three neurons. The multinomial lies far "
    "above the diagonal, the cured neuron nearer, and the discounted one close to it.",
)
def stated_and_real(axes: Axes, groups: Mapping[str, ArrayLike]) -> None:
    """For each of up to three neurons, rows of stated error, real error and number of passages."""
    axes.plot([0, 0.5], [0, 0.5], **FLOOR)
    styles = zip(groups.items(), (ROSE, GOLD, VIOLET), "s^o", ("-.", "--", "-"), strict=False)
    for (name, rows), color, marker, line in styles:
        stated, real, size = np.asarray(rows, dtype=float).T
        axes.plot(stated, real, color=color, linestyle=line, linewidth=1.2, label=name)
        for x, y, share in zip(stated, real, size / size.sum(), strict=True):
            axes.plot(x, y, marker, color=color, markersize=3 + 10 * share**0.5)
    axes.set(xlim=(-0.02, 0.5), ylim=(-0.04, 0.85), xlabel="stated error", ylabel="real error")
    axes.legend(loc="upper left")


@figure(
    "The verdict",
    caption="The first panel sets the twelve among the known essays, each of those scored by a "
    "neuron that had not seen it. The second gives the discounted odds, with 90% intervals for "
    "the discount alone. Odds in the shaded part are more than the known essays can test.",
    alt="Three rows of marks on a scale of evidence: Hamilton's essays below zero, and Madison's "
    "and the disputed ones above. Then the odds on Madison for each disputed essay, the lowest "
    "being those for number 55.",
    panels=2,
)
def verdict(
    scale: Axes,
    odds: Axes,
    evidence: Mapping[str, Array],
    numbers: Column,
    discounts: Array,
    testable: float,
) -> None:
    """The evidence by author, and the "disputed" essays' odds at a low, best and high discount."""
    for row, (name, (color, marker)) in enumerate(_MARKS.items()):
        places = np.sort(evidence[name])
        scale.plot(places, -row + 0.09 * (np.arange(len(places)) % 4 - 1.5), marker, color=color)
        scale.text(0.02, 0.3 - row, name, color=color, transform=scale.get_yaxis_transform())
    scale.axvline(0, color=MUTED, linewidth=0.8)
    scale.set(ylim=(-2.5, 0.6), xlabel="evidence h")
    no_y_axis(scale)
    rows, stated = np.arange(len(numbers)), np.exp(np.outer(evidence["disputed"], discounts))
    bundle(odds, color=VIOLET, linewidth=1.2)(stated[:, ::2], rows[:, None])
    odds.plot(stated[:, 1], rows, "o", color=VIOLET)
    odds.axvspan(testable, 1e7, color=FAINT, alpha=0.5, linewidth=0, zorder=0)
    log_axis(odds.xaxis, [1, 100, 1e4, 1e6], ["1", "100", "10,000", "million"])
    odds.set(xlim=(0.5, 1e7), ylim=(len(rows) - 0.4, -0.6), ylabel="essay")
    odds.set_xlabel("odds on Madison, to 1")
    odds.set_yticks(rows, map(str, numbers))
