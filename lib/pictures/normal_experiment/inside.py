"""What the subnetworks of the trained networks have become."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from lib.bayes import BayesRule
from lib.experiments.normal import (
    NormalTable,
    bayes_rule,
    normal_table,
    projections,
)
from lib.learning.subnetworks import Networks
from lib.numerics.arrays import Array
from lib.pictures.normal_experiment.common import (
    ANY_RESTART,
    SIGMA2_SLIDER,
    VIEW,
    priors_of,
)
from lib.pictures.parts import small
from lib.widgets import Slider, Update, explorer, figure
from lib.widgets.theme import FAINT, GOLD, MUTED, ROSE, TEAL, VIOLET

_RESPONSE_SCALE = 4


def _inside(axes: Axes, *typical: Networks) -> Callable[[Networks, BayesRule], Array]:
    """Draw empty responses on a scale that suits `typical`, and return ``show(network, rule)``."""
    x = np.linspace(-3, 3, 73)
    reach = 1.05 * max(np.abs(networks.subnetworks(x)).max() for networks in typical)
    axes.set(xlim=(-3, 3), ylim=(-reach, 1.3 * reach), xlabel="x")
    axes.axvspan(-1, 1, ymax=0.85, color=FAINT, alpha=0.5, linewidth=0)
    curves = [axes.plot([], [], color=c, label=name)[0] for c, name in [(TEAL, "ρ₁"), (ROSE, "ρ₂")]]
    (total,) = axes.plot([], [], ":", color=VIOLET, label=f"ρ/{_RESPONSE_SCALE}")
    fits = [axes.plot([], [], "--", color=color, linewidth=1)[0] for color in (TEAL, ROSE)]
    axes.plot([], [], "--", color=MUTED, linewidth=1, label="projection")
    axes.legend(loc="upper center", ncols=4, borderaxespad=0, columnspacing=0.9, handlelength=1.4)

    def show(net: Networks, rule: BayesRule) -> Array:
        shares, fitted = projections(net, rule, x)
        total.set_data(x, net.response(x)[0] / _RESPONSE_SCALE)
        for k, response in enumerate(net.subnetworks(x)[0]):
            curves[k].set_data(x, response)
            fits[k].set_data(x, fitted[k])
        return shares

    return show


def _four_rows(table: NormalTable) -> list[int]:
    """The rows of the paper's Figures 7 to 10 if the table has them, or four spread across it."""
    rows = table.sigma2s.tolist()
    if len(rows) > 4 and {2.5, 4} <= set(rows):
        return [rows.index(sigma2) for sigma2 in (2.5, 2.5, 4, 4)]
    return [round(place) for place in np.linspace(0, len(rows) - 1, 4)]


@figure(
    "Inside four networks",
    caption="Our versions of the paper's Figures 7 to 10: the first restarts in a row that "
    "show its pattern. The projections are fitted on the grey interval and extended beyond it. "
    "The whole network's response ρ is drawn at a quarter of its size.",
    alt="Four panels, two for σ₂ = 2.5 and two for σ₂ = 4. In each, one subnetwork's response "
    "follows a dashed parabola near the centre and the other a gently sloping dashed line. The "
    "overall response is a dotted hump.",
    panels=4,
    height=2.7,
)
def four_networks(first: Axes, second: Axes, third: Axes, fourth: Axes, table: NormalTable) -> None:
    """The subnetworks' responses with their weighted linear and quadratic projections."""
    rows = _four_rows(table)
    for panel, (axes, row) in enumerate(zip((first, second, third, fourth), rows, strict=True)):
        networks, rule = table.networks[row], bayes_rule(table.sigma2s[row], priors_of(table))
        shares = [projections(networks[k], rule, VIEW)[0] for k in range(len(networks))]
        unsplit = (np.array(shares) > 0.5).sum(axis=1) != 1
        restart = unsplit.argsort(stable=True)[rows[:panel].count(row) % len(networks)]
        _inside(axes, *(table.networks[each] for each in rows))(networks[restart], rule)
        remark = ", no split" if unsplit[restart] else ""
        axes.set_title(f"σ₂ = {table.sigma2s[row]:g}, restart {restart + 1}{remark}")


@explorer(
    "Every restart",
    caption="The overall response ρ hardly changes from one restart to the next, but the "
    "subnetworks share the work in many ways. The more curved one is given the parabola.",
    alt="The responses of two subnetworks and of the whole network, for one restart at a time. "
    "Often one is a hump and the other nearly flat; sometimes they are two opposite steps.",
    sliders=[
        Slider("restart", "restart", range(1, 21), start=2, allowed=ANY_RESTART, kind="sample"),
        SIGMA2_SLIDER,
    ],
)
def every_restart(axes: Axes, table: NormalTable | None = None) -> Update:
    """The inside of each network in the table. A row that it lacks is trained in the same way."""
    table = table or normal_table(rng=0)
    rows, restarts = table.sigma2s.tolist(), table.risk.shape[1]
    show = _inside(axes, *(table.networks[row] for row in _four_rows(table)))
    further = lru_cache(lambda sigma2: normal_table([sigma2], restarts, rng=0, **table.settings))

    def update(restart: int, sigma2: float) -> str:
        source, row = (table, rows.index(sigma2)) if sigma2 in rows else (further(sigma2), 0)
        column = min(restart, restarts) - 1
        first, second = show(source.networks[row][column], bayes_rule(sigma2, priors_of(table)))
        remark = f"The last restart is number {restarts}. " if restart > restarts else ""
        return (
            f"{remark}Curved shares: {first:.2f} for ρ₁ and {second:.2f} for ρ₂. "
            f"Excess risk {small(source.excess_risk[row, column], '.6f')}."
        )

    return update


@figure(
    "The controls",
    caption="Each dot is a subnetwork. Untrained ones are already straight. Training through a "
    "sigmoid bends about one in every pair, just as readily when the data are not normal. A linear "
    "output leaves more of them straight or in between.",
    alt="Strips of dots along an axis from straight to curved. The untrained strip is packed at "
    "the straight end. The strips for normal and for Laplace data look alike, with a cluster at "
    "each end. With a linear output the cluster at the curved end is smaller.",
    height=3.4,
)
def straight_or_curved(
    axes: Axes, untrained: Array, normal: Array, laplace: Array, linear: Array | None = None
) -> None:
    """The curved share of every subnetwork, in one strip for each experiment."""
    strips = [
        ("untrained", untrained, MUTED),
        ("trained on normal data", normal, VIOLET),
        ("trained on Laplace data", laplace, GOLD),
    ]
    if linear is not None:
        strips.append(("normal data, linear output", linear, TEAL))
    for strip, (name, values, color) in enumerate(strips):
        heights = np.linspace(0, 0.55, values.size) - strip
        axes.plot(values.ravel(), heights, "o", color=color, markersize=2.2, alpha=0.6)
        axes.text(0, 0.63 - strip, name, color=color)
    axes.axvline(0.5, color=FAINT, linewidth=1)
    axes.set(xlim=(-0.02, 1.02), ylim=(0.88 - len(strips), 0.9), yticks=[], xlabel="curved share")
    axes.set_xticks([0, 0.5, 1], ["0\nlike x", "0.5", "1\nlike x²"])
    axes.spines["left"].set_visible(False)
