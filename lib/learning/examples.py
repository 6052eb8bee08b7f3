"""Checks on labelled examples, for the learners that take a table of cases."""

import numpy as np
from numpy.typing import ArrayLike

from lib.checks import as_values, check_unmasked
from lib.numerics.arrays import Array, Codes


def as_cases(x: ArrayLike, columns: int | None = None) -> Array:
    """Return ``x`` as a finite float64 table with a row a case. A vector is one column."""
    cases = as_values(x)
    if cases.ndim not in (1, 2) or cases.size == 0:
        raise ValueError(f"x has shape {cases.shape}; give a table with one row for each case")
    cases = cases.reshape(len(cases), -1)
    if columns is not None and cases.shape[1] != columns:
        raise ValueError(
            f"x has {cases.shape[1]} values a case but training had {columns}; "
            f"give an array of shape (cases, {columns})"
        )
    return cases


def as_labels(labels: ArrayLike, cases: int) -> Codes:
    """Return one class number a case, having checked that classes 0, 1, ... all occur."""
    check_unmasked(labels, "labels")
    given = np.asarray(labels)
    if given.shape != (cases,):
        raise ValueError(f"labels has shape {given.shape}; give one for each of the {cases} cases")
    classes = np.unique(given)
    if len(classes) < 2:
        raise ValueError(f"every label is {classes[0]}; give examples of at least two classes")
    if classes.tolist() != list(range(len(classes))):
        raise ValueError(
            f"labels must count the classes from 0 with no gap, but they include {classes[:5]}; "
            "np.unique(labels, return_inverse=True)[1] renumbers them"
        )
    return given.astype(np.intp)


def as_two_classes(labels: ArrayLike, cases: int) -> Codes:
    """Return :func:`as_labels`, having checked that there are just two classes."""
    classes = as_labels(labels, cases)
    if classes.max() > 1:
        raise ValueError(f"one neuron tells two classes apart, not {classes.max() + 1}; pick two")
    return classes
