"""From a table as it was saved to the cases that a classifier can be trained and tested on."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lib.classifiers.inputs import (
    Column,
    as_matrix,
    check_finite,
    check_repeated,
    holds_words,
    naming_places,
    place,
)
from lib.classifiers.labels import encode_labels
from lib.classifiers.tidying import as_list, one_spelling, read_table

__all__ = ["complete_cases", "read_cases"]

FEWEST = 8  # a third held out, and then one case for each of five folds
CODES = [-9, *(sign * (10**k - end) for k in range(2, 10) for sign in (1, -1) for end in (1, 0.1))]


def read_cases(
    path: Any, label: Any, columns: Sequence[Any], **options: Any
) -> tuple[pd.DataFrame, Any]:
    """Read the columns X and the labels y from a file, and print what was left out and why.

    Commas, semicolons or tabs, decimal commas, titles above the header, empty cells at the ends
    of rows, and stray capitals or spaces need no option, and nor does a unit after every number.
    A column of words stays words. A label
    is missing only if it is blank or ``?``. With ``label=None`` the file holds new cases, and y
    is ``None``.

    Parameters
    ----------
    **options
        ``na_values`` lists codes for gaps in the columns; as ``{name: codes}`` it can reach the
        label too. ``allow`` names columns to take as they stand, though they seem to hold a row
        number, a code such as −999, a mistyped number or two spellings of a word. ``sep``,
        ``decimal``, ``thousands``, ``names``, ``keep_default_na``, ``encoding``, ``compression``,
        ``comment`` and ``skiprows`` mean what they do to ``pandas.read_csv``.

    Examples
    --------
    >>> from io import StringIO
    >>> rows = [f"{'ab'[k % 2]};{k},5" for k in range(16)]
    >>> file = StringIO("\\n".join(["Our survey", "Kind;Mass", *rows, "?;1,5"]))
    >>> X, y = read_cases(file, "kind", ["mass"])
    Kept 16 of 17 rows (a: 8, b: 8).
    Dropped 1 as unlabelled.
    >>> X["mass"].head(2).tolist()
    [0.5, 1.5]
    """
    names = column_list(label, columns)
    wanted, allow = names if label is None else [label, *names], as_list(options.pop("allow", []))
    table, notes = read_table(path, label, wanted, allow, options)
    X, y = usable_rows(table, label, names)
    if idle := [] if label is None else idle_columns(X):  # whose gaps must then cost no row
        table = table.drop(columns=idle)
        X, y = usable_rows(table, label, [name for name in names if name not in idle])
    for name in X.select_dtypes("number").columns.difference(allow, sort=False):
        check_measured(X[name], y)

    print(f"Kept {len(X)} of {len(table)} rows{'' if y is None else f' ({tally(y)})'}.")
    dropped = table.drop(X.index)
    if label is not None:
        if unlabelled := dropped[label].isna().sum():
            print(f"Dropped {unlabelled} as unlabelled.")
        dropped = dropped.dropna(subset=[label])
    if len(dropped):
        classes = "" if label is None else f" ({tally(dropped[label])})"
        gaps = dropped.columns[dropped.isna().any()].tolist()
        print(f"Dropped {len(dropped)}{classes} for gaps in {gaps}.")
    if idle:
        notes.append(f"Left out {idle}, which are constant or nearly so.")
    for note in notes:
        print(note)

    X.index = pd.Index(table.index.get_indexer(X.index))  # rows count from 0, titles or not
    return X, None if y is None else y.set_axis(X.index)


def complete_cases(
    data: pd.DataFrame, label: str, columns: Sequence[str]
) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """Return the columns X and labels y of the rows of a data frame in which none is missing.

    The usual signs of a misread or mistyped file are refused: absent columns, words among
    numbers, two spellings of one label, and classes of fewer than eight cases. Columns that
    hardly ever change are left out, with a warning.

    Examples
    --------
    >>> data = pd.DataFrame({"kind": ["a", "b"] * 9, "mass": [None, *range(17)], "note": None})
    >>> X, y = complete_cases(data, "kind", ["mass"])
    >>> X.shape, y.value_counts().to_dict()
    ((17, 1), {'b': 9, 'a': 8})
    """
    names = column_list(label, columns)
    if absent := [name for name in [label, *names] if name not in data.columns]:
        raise ValueError(
            f"There is no column {absent[0]!r} among {data.columns.tolist()}; correct the name, "
            "or read the file with read_cases, or with the right sep= and skiprows=."
        )
    for name in names:
        if pd.api.types.infer_dtype(column := data[name]) == "string" and not holds_words(column):
            as_matrix(data[[name]])  # names a word among the numbers
            raise ValueError(
                f"Column {name!r} was read as text, such as {column.dropna().iloc[0]!r}; read "
                "the file with read_cases, or with the right decimal= and thousands=."
            )
    labels = data[label].dropna()
    if (respelt := (usual := one_spelling(labels.astype(object))) != labels).any():
        raise ValueError(
            f"{place(labels, respelt)}, and other rows have {usual[respelt].iloc[0]!r}; "
            "spell them alike, or read the file with read_cases."
        )
    X, y = usable_rows(data[[label, *names]], label, names)
    if idle := idle_columns(X):
        warnings.warn(f"Left out {idle}, which are constant or nearly so.", stacklevel=2)
        return complete_cases(data, label, [name for name in names if name not in idle])
    return X, y


def column_list(label: Any, columns: Any) -> list[Any]:
    """Return the names of one or more different columns."""
    if not (names := as_list(columns)):
        raise ValueError("columns is empty; list the names of the columns to classify by.")
    for name in names:
        if [label, *names].count(name) > 1:
            raise ValueError(f"{name!r} is listed twice among the label and columns; remove one.")
    return names


def usable_rows(table: pd.DataFrame, label: Any, names: list[Any]) -> tuple[pd.DataFrame, Any]:
    """Return X and y of the complete rows, if every class keeps enough of them."""
    if table.empty:
        raise ValueError("The table has a header but no rows; check the file, and skiprows=.")
    if (rows := table.dropna()).empty:
        raise ValueError(f"No row is complete; fill in or leave out {table.count().idxmin()!r}.")
    X, numbers = rows[names].copy(), [name for name in names if not holds_words(rows[name])]
    with naming_places(X[numbers], matrix := as_matrix(X[numbers])):
        check_finite(matrix)
    X[numbers] = matrix
    if label is None:
        return X, None
    for name in X.columns.difference(numbers, sort=False).append(pd.Index([label])):
        check_repeated(rows[name].nunique(), len(rows), f"Column {name!r}")
    y, labels = rows[label].infer_objects(), table[label].dropna()
    encode_labels(y, f"column {label!r}")
    kept = y.value_counts().reindex(labels.unique(), fill_value=0)
    for name, count in kept[kept < FEWEST].items():
        if count or (labels == name).sum() > 1:  # one incomplete row is a note, not a class
            raise ValueError(
                f"{place(labels, labels == name)}, a class with only {count} of the {FEWEST} "
                "complete cases needed; correct the label, fill its gaps, merge the class with "
                f"another, or drop its rows with na_values={{{label!r}: [{name!r}]}}."
            )
    if y.nunique() < 2:
        raise ValueError(f"Column {label!r} has only one class; choose another label.")
    return X, y


def idle_columns(X: pd.DataFrame) -> list[Any]:
    """Return the columns that could well be constant in a training fold."""
    exceptions = len(X) - X.apply(lambda column: column.value_counts().max())
    idle: list[Any] = X.columns[exceptions < min(FEWEST, len(X) / 100)].tolist()
    if len(idle) == X.shape[1]:
        raise ValueError(f"None of the columns {idle} varies enough to use; choose others.")
    return idle


def check_measured(x: Column, y: Any) -> None:
    """Refuse an outlying code such as −999, or a row number that tells the class."""
    allow = f"If it is a real measurement, pass allow=[{x.name!r}]."
    rest = x[~x.isin(CODES)]
    margin = 0 if rest.min() >= 0 > x.min() else rest.std()
    codes = (x < rest.min() - margin) | (x > rest.max() + rest.std())
    if rest.nunique() > 1 and codes.any():
        raise ValueError(
            f"{place(x, codes)}, far from the other values, so it seems to mark a gap; "
            f"pass na_values=[{x[codes].iloc[0]:.10g}]. {allow}"
        )
    counter = x.is_unique and (x % 1 == 0).all()
    in_step = x.is_monotonic_increasing or x.is_monotonic_decreasing
    if y is not None and counter and (in_step or np.ptp(x) < 1.5 * len(x)):
        in_order = y.to_numpy()[np.argsort(x.to_numpy())]
        by_chance = 1 - np.sum(y.value_counts(normalize=True) ** 2)
        if np.mean(in_order[1:] != in_order[:-1]) < by_chance / 2:
            raise ValueError(
                f"Column {x.name!r} seems to number the rows, class by class, which gives away "
                f"the label in this file and in no other; leave it out. {allow}"
            )


def tally(labels: Column) -> str:
    """List the classes with their numbers of rows."""
    return ", ".join(f"{label}: {count}" for label, count in labels.value_counts().items())
