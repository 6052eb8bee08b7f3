"""The classical perceptron learning rule, for many independent runs at once."""

import numpy as np
from numpy.typing import ArrayLike

from lib.checks import NON_NEGATIVE, Support, as_binary, as_values, refusal_at
from lib.numerics.arrays import Array

__all__ = ["perceptron_rule"]


def perceptron_rule(
    inputs: ArrayLike, labels: ArrayLike, rates: ArrayLike = 1.0, record: ArrayLike | None = None
) -> Array:
    r"""Train one neuron for each run, starting from zero weights.

    The neuron chooses class 0 when :math:`s \cdot w \ge 0`. With :math:`y_n = +1` for an example
    of class 0 and :math:`-1` for one of class 1, step :math:`n` is

    .. math:: w \leftarrow w + \varepsilon(n)\, y_n s_n \quad\text{if } y_n\, s_n \cdot w \le 0.

    Parameters
    ----------
    inputs : array of shape (..., steps, features)
        The examples in the order shown. Leading axes index the runs. Append a constant feature
        to give the neuron a threshold.
    labels : array of shape (..., steps)
        The teacher's answers, 0 or 1.
    rates : float or array of shape (steps,)
        The schedule :math:`\varepsilon(1), \varepsilon(2), \dots`
    record : increasing integers, optional
        The numbers of steps after which to keep the weights; by default 0, 1, ..., steps.

    Returns
    -------
    array of shape (..., len(record), features)

    Examples
    --------
    >>> perceptron_rule([[2, 1], [1, 1], [3, 1]], [0, 1, 0], rates=[1, 0.5, 0.25])
    array([[0. , 0. ],
           [2. , 1. ],
           [1.5, 0.5],
           [1.5, 0.5]])
    """
    inputs, labels, rates, kept = _checked(inputs, labels, rates, record)
    signed = inputs * (1 - 2 * labels[..., None])  # y s
    w = np.zeros_like(signed[..., 0, :])
    history = [w] if 0 in kept else []
    for n, (rate, ys) in enumerate(zip(rates, np.moveaxis(signed, -2, 0), strict=True), 1):
        mistaken = np.vecdot(ys, w) <= 0
        w = w + rate * mistaken[..., None] * ys
        if n in kept:
            history.append(w)
    return np.stack(history, axis=-2)


def _checked(
    inputs: ArrayLike, labels: ArrayLike, rates: ArrayLike, record: ArrayLike | None
) -> tuple[Array, Array, Array, set[int]]:
    """The arguments of the rule, with one rate a step."""
    inputs, labels = as_values(inputs, "inputs"), as_binary(labels)
    if inputs.ndim < 2 or inputs.size == 0 or labels.shape != inputs.shape[:-1]:
        raise ValueError(
            f"inputs have shape {inputs.shape} and labels {labels.shape}: "
            "give (..., steps, features) and (..., steps), neither of them empty"
        )
    steps, rates = labels.shape[-1], as_values(rates, "rates", NON_NEGATIVE)
    if rates.shape not in ((), (steps,)):
        raise ValueError(f"rates have shape {rates.shape}: give one number, or {steps}, one a step")
    record = np.arange(steps + 1) if record is None else record
    record = as_values(record, "record", Support(0, steps, discrete=True))
    if record.ndim != 1 or record.size == 0:
        raise ValueError("record must be a list of numbers of steps, such as [10, 100]")
    if not (rising := np.diff(record, prepend=-1) > 0).all():
        raise refusal_at(rising, "{place} is out of order; list the smallest first.", "record")
    return inputs, labels, np.full(steps, rates), set(record.astype(int).tolist())
