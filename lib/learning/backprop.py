"""Online back-propagation: the step in plain NumPy, and millions of steps in compiled code."""

import os
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lib.checks import (
    COUNTS,
    POSITIVE,
    POSITIVE_COUNTS,
    Support,
    as_binary,
    as_parameter,
    as_values,
    check_size,
)
from lib.learning.subnetworks import Networks
from lib.numerics.arrays import Array
from lib.numerics.kernel import NARROW, descend

__all__ = ["step", "train"]

MAX_UPDATES = 6 * 10**11  # a few minutes of one core


def step(networks: Networks, x: float, label: int, rate: float = 0.007) -> Networks:
    r"""Move every weight :math:`u` down the gradient of one case's squared error.

    .. math:: u \leftarrow u - \varepsilon \frac{\partial}{\partial u}\, \tfrac12 (o(x) - t)^2

    Here :math:`o` is the network's output and :math:`t` the target for the label, 0 or 1.

    Examples
    --------
    >>> before = Networks.random(1, rng=0)
    >>> bool(step(before, x=3.0, label=1).output(3.0) > before.output(3.0))
    True
    """
    t, rate = _targets(networks, label), as_parameter(rate, POSITIVE, "rate")
    s = networks.neurons(x)[..., 0]
    rho_k, o = networks.subnetworks(x)[..., 0], networks.output(x)[..., 0]

    # The derivatives by the sums in the output neuron, in a subnetwork and in a hidden neuron.
    g = (o - t) if networks.targets else (o - t) * -networks.beta * o * (1 - o)
    g_k = g[:, None] * networks.weight
    g_kj = g_k[..., None] * networks.mix * -networks.beta * s * (1 - s)

    return replace(
        networks,
        slope=networks.slope - rate * g_kj * x,
        offset=networks.offset - rate * g_kj,
        mix=networks.mix - rate * g_k[..., None] * s,
        level=networks.level - rate * g_k,
        weight=networks.weight - rate * g[:, None] * rho_k,
        bias=networks.bias - rate * g,
    )


def train(
    networks: Networks,
    x: ArrayLike,
    labels: ArrayLike,
    epochs: int = 400,
    rate: float = 0.007,
    threads: int | None = None,
    *,
    any_scale: bool = False,
) -> Networks:
    r"""Take a `step` for each case in turn, `epochs` times over, and return the trained copies.

    The steps run in a compiled kernel, in single precision.

    Parameters
    ----------
    networks : Networks
        The starting weights. Training resumes exactly where an earlier call stopped.
    x, labels : array_like, shape (cases,) or (count, cases)
        One training set for all the networks, or one for each. Labels are 0 or 1.
    epochs : int
        Passes over the training set.
    rate : float
        The learning rate :math:`\varepsilon`.
    threads : int, optional
        By default, one for each processor. The result does not depend on it.
    any_scale : bool
        The sigmoids start within a few units of 0, and learn little from data far from there or
        on a very different scale. Such data are refused unless this is true.

    Examples
    --------
    >>> x = np.random.default_rng(0).normal(0, 2, 2000)
    >>> trained = train(Networks.random(2, rng=1), x, abs(x) > 1.5, epochs=200)
    >>> trained.decide([-2, -1, 0, 1, 2])
    array([[1, 0, 0, 0, 1],
           [1, 0, 0, 0, 1]])
    """
    count, x, targets = len(networks), as_values(x), _targets(networks, labels)
    if x.shape != targets.shape or x.ndim == 0 or x.shape[:-1] not in [(), (count,)] or not x.size:
        raise ValueError(
            f"x has shape {x.shape} and labels {targets.shape}; give both the shape (cases,) or "
            f"({count}, cases), with at least one case."
        )
    Support(-1e30, 1e30).check(x)  # within single precision
    epochs, rate = as_parameter(epochs, COUNTS, "epochs"), as_parameter(rate, POSITIVE, "rate")
    threads = (os.cpu_count() or 1) if threads is None else threads
    updates = max(count, NARROW) * networks.mix[:1].size * x.shape[-1] * epochs
    check_size(updates, MAX_UPDATES, "updates of a neuron", "use fewer networks, cases or epochs")
    if not any_scale:
        _check_scale(np.atleast_2d(x), steps=x.shape[-1] * epochs)
    trained = descend(
        networks.arrays,
        *(np.broadcast_to(values, (count, x.shape[-1])) for values in (x, targets)),
        epochs=epochs,
        rate=rate,
        beta=networks.beta,
        linear=networks.targets is not None,
        threads=as_parameter(threads, POSITIVE_COUNTS, "threads"),
    )
    if not all(np.isfinite(values).all() for values in trained.values()):
        raise ValueError(f"The weights overflowed at rate {rate}; lower it, or standardize x.")
    return replace(networks, **trained)  # type: ignore[arg-type]


def _targets(networks: Networks, labels: ArrayLike) -> Array:
    """The output that each label asks for."""
    return np.asarray(np.take(networks.targets or (0.0, 1.0), as_binary(labels).astype(int)))


def _check_scale(sets: Array, steps: int) -> None:
    """Refuse a training set whose middle 80% is out of the sigmoids' reach."""
    low, high = np.quantile(sets, [0.1, 0.9], axis=1)
    width, nearest = high - low, np.quantile(np.abs(sets), 0.1, axis=1)
    unfit = (width < 0.5) | (np.maximum(low, -high) > width / 2) | (nearest > 5)
    if steps < 20:  # a few steps of a longer training say nothing about the data's spread
        unfit = nearest > 50
    if unfit.any():
        raise ValueError(
            f"x lies mostly between {low[unfit][0]:.6g} and {high[unfit][0]:.6g}, but the sigmoids "
            "need data around 0 with a spread of about 1 to 10. Standardize it, as "
            "(x - x.mean()) / x.std(), and treat new cases with the same two numbers."
        )
