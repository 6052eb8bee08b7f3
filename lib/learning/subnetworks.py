r"""The network of Vajda et al.'s normal experiment, held as a batch of independent copies.

Two subnetworks of sigmoid neurons, three each in the paper, read one number :math:`x`, and an
output neuron weighs their responses:

.. math::

   s_{kj} &= S\bigl(-\beta (a_{kj} x + b_{kj})\bigr), \\
   \rho_k &= c_k + \sum_j v_{kj} s_{kj}, \\
   \rho &= w_0 + w_1 \rho_1 + w_2 \rho_2 .

As in the paper, the sigmoid falls as its input grows, and :math:`\rho < 0` means the second class.
Training steers the output :math:`S(-\beta\rho)` towards the label, 0 or 1. A *linear* output is
the last sum itself, steered towards one of two targets. :math:`\rho` is then that sum's distance
from the middle of the targets, positive on the side of the first.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from lib.checks import POSITIVE, Support, as_parameter, as_values
from lib.numerics.arrays import Array, Codes, Seed, blocks

__all__ = ["Networks"]

BETA = 0.7
SUBNETWORKS = 2
MAX_NETWORKS = 100_000
MAX_HIDDEN = 50


def _shapes(count: int, hidden: int) -> dict[str, tuple[int, ...]]:
    """The shape of each array of weights."""
    neurons = dict.fromkeys(["slope", "offset", "mix"], (count, SUBNETWORKS, hidden))
    return {
        **neurons,
        "level": (count, SUBNETWORKS),
        "weight": (count, SUBNETWORKS),
        "bias": (count,),
    }


@dataclass(frozen=True, eq=False)
class Networks:
    r"""A batch of networks. The first axis of every array counts networks.

    Parameters
    ----------
    slope, offset : ndarray, shape (count, 2, hidden)
        The hidden neurons' weights :math:`a_{kj}` and :math:`b_{kj}`.
    mix : ndarray, shape (count, 2, hidden)
        The weights :math:`v_{kj}` with which a subnetwork adds up its neurons.
    level : ndarray, shape (count, 2)
        The subnetworks' constant terms :math:`c_k`.
    weight : ndarray, shape (count, 2)
        The output neuron's weights :math:`w_1, w_2`.
    bias : ndarray, shape (count,)
        The output neuron's constant term :math:`w_0`.
    beta : float
        The steepness :math:`\beta` of every sigmoid.
    targets : pair of float, optional
        Make the output linear, with these targets for the two classes. The paper's are (1, 2).

    Examples
    --------
    >>> networks = Networks.random(5, rng=0)
    >>> networks.response([-1.0, 0.0, 1.0]).shape
    (5, 3)
    >>> len(networks[:2])
    2
    """

    slope: Array
    offset: Array
    mix: Array
    level: Array
    weight: Array
    bias: Array
    beta: float = BETA
    targets: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        fields = vars(self)  # written to directly, since the class is frozen
        for name, shape in _shapes(np.size(self.bias), np.atleast_1d(self.slope).shape[-1]).items():
            fields[name] = as_values(fields[name], name)
            if fields[name].shape != shape:
                raise ValueError(f"{name} has shape {fields[name].shape}; give it shape {shape}.")
        fields["beta"] = as_parameter(self.beta, POSITIVE, "beta")
        if self.targets is not None:
            targets = as_values(self.targets, "targets")
            if targets.shape != (2,) or targets[0] == targets[1]:
                raise ValueError(f"targets is {self.targets}; give two different numbers.")
            fields["targets"] = tuple(targets.tolist())
        for name in ("beta", "targets"):  # defaults stay on the class: vars() lists the weights
            if fields[name] == getattr(Networks, name):
                del fields[name]

    @classmethod
    def random(
        cls,
        count: int,
        rng: Seed = None,
        *,
        hidden: int = 3,
        beta: float = BETA,
        targets: tuple[float, float] | None = None,
    ) -> Networks:
        """Draw `count` networks with `hidden` neurons a subnetwork, weights uniform on (-1, 1)."""
        count = as_parameter(count, Support(1, MAX_NETWORKS, discrete=True), "count")
        hidden = as_parameter(hidden, Support(1, MAX_HIDDEN, discrete=True), "hidden")
        generator = np.random.default_rng(rng)
        arrays = {
            name: generator.uniform(-1, 1, size) for name, size in _shapes(count, hidden).items()
        }
        return cls(**arrays, beta=beta, targets=targets)

    @property
    def arrays(self) -> dict[str, Array]:
        """The six arrays of weights, by name."""
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def __len__(self) -> int:
        return len(self.bias)

    def __getitem__(self, index: Any) -> Networks:
        """Select networks as one selects rows. An integer gives a batch of one."""
        rows = np.atleast_1d(np.arange(len(self))[index])
        chosen: dict[str, Any] = {name: values[rows] for name, values in self.arrays.items()}
        return replace(self, **chosen)

    def neurons(self, x: ArrayLike) -> Array:
        """Return :math:`s_{kj}`, shape (count, 2, hidden, points)."""
        points = np.atleast_2d(as_values(x))[:, None, None, :]
        s: Array = expit(-self.beta * (self.slope[..., None] * points + self.offset[..., None]))
        return s

    def subnetworks(self, x: ArrayLike) -> Array:
        r"""Return :math:`\rho_1` and :math:`\rho_2`, shape (count, 2, points).

        `x` is one row of points for all the networks, or one row for each.
        """
        rows = np.atleast_2d(as_values(x))
        responses = np.empty(np.broadcast_shapes(self.level[..., None].shape, rows[:, None].shape))
        for part in blocks(rows.shape[1], self.mix.size + 1):  # a batch may be empty
            responses[..., part] = (self.mix[..., None] * self.neurons(rows[:, part])).sum(axis=2)
        return responses + self.level[..., None]

    def output(self, x: ArrayLike) -> Array:
        """Return what training compares with the targets, shape (count, points)."""
        return self._sum(x) if self.targets else expit(-self.beta * self._sum(x))

    def response(self, x: ArrayLike) -> Array:
        r"""Return :math:`\rho`, shape (count, points)."""
        if self.targets is None:
            return self._sum(x)
        first, second = self.targets
        return (self._sum(x) - (first + second) / 2) * (1 if first > second else -1)

    def _sum(self, x: ArrayLike) -> Array:
        total: Array = (self.weight[..., None] * self.subnetworks(x)).sum(axis=1)
        return total + self.bias[:, None]

    def decide(self, x: ArrayLike) -> Codes:
        r"""Return class 0 where :math:`\rho \ge 0` and class 1 elsewhere."""
        return (self.response(x) < 0).astype(np.intp)

    def boundaries(self, limit: float) -> tuple[Codes, Array]:
        r"""Find where each network's decision changes between ``-limit`` and ``limit``.

        Intervals are halved for as long as they might hold a zero of :math:`\rho`. Every neuron
        is monotone, so the neurons' changes across an interval bound the distance that
        :math:`\rho` travels in it, and a zero needs :math:`|\rho|` at the two ends to add up to
        no more than that. Unlike a grid, this cannot step over a narrow region, unless
        :math:`\rho` crosses zero there by less than a millionth of the neurons' total weight.

        Returns
        -------
        owner, position : ndarray
            One entry for each boundary, sorted by network and then from left to right.
        """
        limit = as_parameter(limit, POSITIVE, "limit")
        strength = np.abs(self.weight[..., None] * self.mix)
        negligible = 1e-6 * strength.sum(axis=(1, 2))
        owner = np.arange(len(self))
        ends = np.tile([-limit, limit], (len(self), 1))
        for _ in range(max(0, int(np.log2(limit))) + 32):  # down to a width of about 1e-9
            networks = self[owner]
            response = networks.response(ends)
            crosses = (response[:, 0] < 0) != (response[:, 1] < 0)
            change = np.abs(np.diff(networks.neurons(ends))[..., 0])
            travel = (strength[owner] * change).sum(axis=(1, 2))
            may_dip = (np.abs(response).sum(axis=1) <= travel) & (travel > negligible[owner])
            found = owner[crosses], ends[crosses].mean(axis=1)

            keep = crosses | may_dip
            left, right = ends[keep].T
            middle = (left + right) / 2
            owner = np.repeat(owner[keep], 2)
            ends = np.column_stack([left, middle, middle, right]).reshape(-1, 2)
        return found
