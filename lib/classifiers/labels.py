"""Classes as users name them: their labels, and the priors and losses given by label."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from lib.bayes.checks import checked_losses, checked_priors
from lib.checks import check_unmasked
from lib.classifiers.inputs import Labels
from lib.numerics.arrays import Array, Codes


def encode_labels(y: Any, name: str = "y") -> tuple[Labels, Codes]:
    """Return the sorted labels, and the place of each case's label among them."""
    check_unmasked(y, name)
    if isinstance(y, list | tuple) and np.ndim(y) == 1:
        y = pd.Series(y)  # NumPy would turn a NaN among words into the word "nan"
    flat = isinstance(y, pd.Series) or (type(y) is np.ndarray and y.ndim == 1)
    values = y if flat and y.dtype.kind != "c" else column_or_1d(y, warn=True)
    found, distinct = pd.factorize(values)  # by hashing, so that only the labels are sorted
    if (found < 0).any():
        row = y.index[int(found.argmin())] if isinstance(y, pd.Series) else found.argmin()
        raise ValueError(f"{name} is missing (NaN) in row {row}; label the row, or drop it.")
    order, classes = pd.factorize(np.asarray(distinct), sort=True)
    if classes.dtype == object and not all(isinstance(label, str) for label in classes):
        classes = pd.Series(classes).infer_objects().to_numpy()  # numbers held as objects
    if classes.dtype.kind == "f" and not all(label.is_integer() for label in classes):
        raise ValueError(f"Unknown label type: {name} is continuous or infinite; give classes.")
    return classes, order[found]


def by_label(given: Any, labels: list[Any], name: str, default: Any = None) -> Any:
    """List a dict or a series in the order of ``labels``. Anything else is in order already."""
    if not isinstance(given, Mapping | pd.Series):
        return given
    given = dict(given.items())
    for key in given:
        if key not in labels:
            renumbered = labels == list(range(len(labels))) and name in ("priors", "losses")
            remedy = ". If scikit-learn has renumbered the classes, wrap it in MinimumRisk"
            raise ValueError(
                f"{name} names {key!r}, which is not among {labels}; "
                f"correct it{remedy + ', or give a list in that order' if renumbered else ''}."
            )
    for label in labels:
        if default is None and label not in given:
            raise ValueError(f"{name} has nothing for {label!r}; give all of {labels}.")
    return [given.get(label, default) for label in labels]


def prior_vector(priors: Any, classes: Labels, counts: Codes) -> Array:
    """Return the probability of each class, by default its share of the cases."""
    given = by_label(priors, classes.tolist(), "priors")
    return checked_priors(counts / counts.sum() if given is None else given, len(classes))


def loss_matrix(losses: Any, classes: Labels) -> tuple[Array, Labels]:
    """Return the cost of each action (a column) on each class (a row), and the actions' labels."""
    labels = classes.tolist()
    extras: list[Any] = []
    if isinstance(losses, pd.DataFrame):
        if absent := [label for label in labels if label not in losses.columns.tolist()]:
            raise ValueError(
                f"losses has no column for the action {absent[0]!r}; name its rows and columns "
                "after the classes, or give a series with one cost a class."
            )
        losses = losses.to_dict("index")
    if isinstance(losses, Mapping | pd.Series):
        losses, extras = named_losses(losses, labels)
    matrix = checked_losses(losses, len(labels))
    if matrix.shape[1] > len(labels + extras):
        raise ValueError(
            "losses has more columns than there are classes; name each extra action, as in "
            "{true label: {'refer': cost}}."
        )
    if matrix.min() < 0:
        raise ValueError(f"losses holds {matrix.min():g}; give each cost as a number ≥ 0.")
    return matrix, np.array(labels + extras, dtype=object) if extras else classes


def named_losses(losses: Any, labels: list[Any]) -> tuple[list[Any], list[Any]]:
    """Return the rows of the loss matrix that a dict describes, and its extra actions."""
    rows = []
    for label, cost in zip(labels, by_label(losses, labels, "losses", default=1), strict=True):
        if not isinstance(cost, Mapping | pd.Series | Real):
            raise ValueError(f"losses[{label!r}] is {cost!r}; give a number or {{action: cost}}.")
        usual, stated = (cost, {}) if isinstance(cost, Real) else (1, dict(cost.items()))
        rows.append({**dict.fromkeys(labels, usual), label: 0, **stated})
    actions = list(dict.fromkeys(action for row in rows for action in row))
    spellings = {str(label).casefold(): label for label in labels}
    for action in actions[len(labels) :]:
        if (meant := spellings.get(str(action).casefold())) is not None:
            raise ValueError(f"losses names the action {action!r}; for the class, write {meant!r}.")
    named = zip(labels, rows, strict=True)
    return [by_label(row, actions, f"losses[{k!r}]") for k, row in named], actions[len(labels) :]


def check_not_renumbered(losses: Any, classes: Labels) -> None:
    """Refuse costs for only some of the classes 0, 1, …, for an ensemble may have renamed those."""
    labels = classes.tolist()
    numbered = classes.dtype.kind in "iuf" and labels == list(range(len(labels)))
    if numbered and isinstance(losses, Mapping | pd.Series) and len(losses) < len(labels):
        whole = dict(zip(labels, by_label(losses, labels, "losses", default=1), strict=True))
        raise ValueError(
            "losses must name every class when they are numbered from 0, as scikit-learn's "
            f"ensembles renumber them. If these are your own labels, write losses={whole}; "
            "if not, give the losses to MinimumRisk(ensemble, losses)."
        )
