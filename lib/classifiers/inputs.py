"""Tables as users give them, turned into the matrices that rules take."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import check_array

from lib.checks import DataError, Support, as_numbers, check_unmasked, refusal_at
from lib.numerics.arrays import Array, Codes

Labels: TypeAlias = NDArray[Any]
Column: TypeAlias = "pd.Series[Any]"

FEW = 20  # distinct values that may well be categories, however few the cases
OWN_CODES = Support(0, 255, discrete=True)


@dataclass
class Columns:
    """The columns of a training table, and how a table like it becomes a matrix of numbers.

    ``used`` lists the positions of those that the model sees, in its order. For a column of
    categories, ``codes`` gives the number of each; its last entry is for any new one.
    """

    names: "pd.Index[Any]"
    used: list[int]
    codes: dict[int, Column] = field(default_factory=dict)
    new_words: bool = False

    def matrix(self, X: Any) -> Array:
        """Return the used columns of X in doubles, refusing a frame whose columns differ."""
        if isinstance(X, pd.Series):  # one row, if its entries are named after the columns
            row = self.names.inferred_type == "string" and X.index.isin(self.names).any()
            return self.matrix(X.to_frame().T.infer_objects())[0] if row else as_numbers(X)
        X = as_table(X)
        if isinstance(X, pd.DataFrame):
            check_same_columns(X, self.names)
        if not self.codes and self.used == list(range(X.shape[1])):
            return as_matrix(X)
        frame, matrix = pd.DataFrame(X, copy=False), np.empty((len(self.used), len(X)))
        for out, j in zip(matrix, self.used, strict=True):
            column = frame.iloc[:, j]
            out[:] = (
                self._coded(column, j) if j in self.codes else as_matrix(column.to_frame())[:, 0]
            )
        return matrix.T

    def _coded(self, column: Column, j: int) -> Any:
        *seen, _ = self.codes[j].tolist()
        own = column.dtype in (np.int64, np.int32) and seen == self.codes[j].index[:-1].tolist()
        unbroken = own and len(seen) > seen[-1] - seen[0]
        if unbroken and seen[0] <= column.min() and column.max() <= seen[-1]:
            return column  # a run of codes that stand for themselves needs no look-up
        found, words = factorized(column)
        known = self.codes[j].index[:-1].get_indexer(words)
        if known.min() < 0 and (not self.new_words or known.max() < 0 < len(known) - 1):
            raise ValueError(
                f"{place(column, known[found] < 0)}, which no training case has; correct it"
                f"{'' if self.new_words else ', or fit with smoothing=1 to ignore new words'}."
            )
        return self.codes[j].to_numpy(float)[known][found]


def factorized(column: Column) -> Any:
    """Return each cell's place among the distinct values, and those values; refuse a gap."""
    bare = getattr(column.dtype, "storage", None) == "python"  # whose array hashes much faster
    found, words = pd.factorize(np.asarray(column.array) if bare else column)
    if found.min() < 0:
        raise ValueError(f"{place(column, found < 0)}; fill it in, or drop the row.")
    return found, pd.Index(words, dtype=object)


def category_codes(column: Column) -> tuple[Column, Codes]:
    """Number the categories and the cells. Small counts stand for themselves; words start at 1."""
    found, seen = factorized(column)
    check_repeated(len(seen), len(column), f"Column {column.name!r}")
    words = seen[np.argsort(seen.astype(str) if column.dtype.kind == "O" else seen)]
    counts = column.dtype.kind != "O" and OWN_CODES.contains(words.to_numpy(float)).all()
    codes = np.array([*words, words[-1] + 1] if counts else [*range(1, len(words) + 1), 0], np.intp)
    named = pd.Series(codes, pd.Index([*words, "(new)"], dtype=object))
    return named, codes[words.get_indexer(seen)][found]


def holds_words(column: Column) -> bool:
    """Say whether a column holds categories, and not numbers, however badly those are written."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return column.dtype.kind == "O"
    column = column.iloc[:: len(column) // 50_000 + 1].dropna()  # enough to tell
    if pd.api.types.infer_dtype(column) != "string":
        return False
    distinct = pd.Series(column.unique(), dtype=str)
    unit = ".*" if len(distinct) > FEW else r"(e[+-]?\d+)?\W*"  # such as "kg", or else only "%"
    return bool(
        distinct.str.fullmatch(r"[-+−$€£( .,]*\d[\d.,'’ ]*" + unit, case=False).mean() < 0.5
    )


def check_repeated(distinct: int, rows: int, name: str) -> None:
    """Refuse categories that hardly ever occur twice."""
    if distinct > max(FEW, rows / 2):
        raise ValueError(
            f"{name} has {distinct:,} different values in {rows:,} rows, so it seems to name "
            "the cases and not to group them; use another column."
        )


def as_table(X: Any) -> Any:
    """Return a data frame, or an array with words, as a frame, and anything else as a matrix."""
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    check_unmasked(X, "X")
    if isinstance(X, np.ndarray) and X.ndim == 2 and any(isinstance(v, str) for v in X[:1].flat):
        X = pd.DataFrame(X).infer_objects()
    ready = isinstance(X, pd.DataFrame) or (type(X) is np.ndarray and X.dtype.kind in "biuf")
    if ready and X.ndim == 2 and X.size:
        return X
    if hasattr(X, "columns") and not ready:  # another library's frame
        return pd.DataFrame({name: np.asarray(X[name]) for name in X.columns})
    return check_array(X, dtype=np.float64, ensure_all_finite=False)


def as_matrix(table: Any) -> Array:
    """Convert a table to doubles, naming the place of anything that is not a number."""
    if not isinstance(table, pd.DataFrame):
        return np.asarray(table, dtype=np.float64)
    others = [j for j, dtype in enumerate(table.dtypes) if dtype.kind not in "biuf"]
    for j in others:
        text = table.iloc[:, j].dropna().astype(str)
        if (
            words := pd.to_numeric(text, errors="coerce").isna() & ~text.isin(["True", "False"])
        ).any():
            raise ValueError(
                f"{place(text, words)}, which is not a number; correct it, leave the column out, "
                "or read the file with read_cases, giving any code for a gap in na_values=."
            )
    return table.to_numpy(object if others else float, na_value=np.nan).astype(float, copy=False)


def place(column: Column, where: Any) -> str:
    """Describe the first cell of a column at which a mask is true."""
    row, value = next(iter(column[where].items()))
    cell = "missing (NaN)" if pd.isna(value) else repr(value)
    unit = "Line" if column.index.name == "line" else "Row"
    return f"{unit} {row}, column {column.name!r} is {cell}"


def check_finite(matrix: Array) -> None:
    """Refuse the first missing or infinite value."""
    if not (finite := np.isfinite(matrix)).all():
        cause = "missing (NaN)" if np.isnan(value := matrix[~finite][0]) else value
        raise refusal_at(finite, f"{{place}} is {cause}; fill it in, or drop the row.")


@contextmanager
def naming_places(X: Any, matrix: Array, names: Any = None) -> Iterator[None]:
    """Give refusals about a matrix the row and column names of the table X that it came from."""
    try:
        try:
            yield
        except ValueError:
            check_finite(matrix)  # a gap is the cause, wherever the work stumbled on it
            raise
    except DataError as error:
        frame = isinstance(X, pd.DataFrame)
        names = X.columns if names is None and frame else names
        text = str(error.named(X.index if frame else None, None if names is None else list(names)))
        raise ValueError(text[0].upper() + text[1:]) from None


def check_same_columns(X: Any, fitted: Any) -> None:
    """Refuse a frame whose columns are not those of the fit, if those had names."""
    named = isinstance(X, pd.DataFrame) and isinstance(fitted, pd.Index) and fitted.name != "array"
    if named and not X.columns.equals(fitted):
        raise ValueError(
            f"X has the columns {X.columns.tolist()}, but the fit had {fitted.tolist()}; "
            "give the same ones in the same order."
        )


def column_index(table: Any) -> "pd.Index[Any]":
    """Return the names of a frame's columns, or the positions of an array's."""
    frame = isinstance(table, pd.DataFrame)
    return (
        table.columns.to_flat_index().rename(None)
        if frame
        else pd.RangeIndex(table.shape[1], name="array")
    )


def check_aligned(first: Any, second: Any, names: tuple[str, str] = ("X", "y")) -> None:
    """Refuse two pandas objects whose rows would be paired with the wrong partners."""
    a, b = names
    check_unmasked(second, b)
    indexed = all(isinstance(part, pd.DataFrame | pd.Series) for part in (first, second))
    if indexed and not first.index.equals(second.index) and first.index.isin(second.index).all():
        raise ValueError(
            f"{a} and {b} list the same cases in different rows; pass {b}.loc[{a}.index], "
            f"or {b}.to_numpy() if it is the index that is wrong."
        )
