"""Covariance matrices: computing one without loss of digits, and saying why one is singular."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from lib.checks import REAL, DataError, check_size
from lib.numerics.arrays import Array, blocks

MAX_COLUMNS = 4_000  # a fit holds about ten matrices of this order
SINGULAR = 1e-13  # an eigenvalue of a correlation matrix below this is rounding error


def centred_columns(x: Array, centre: Array) -> Array:
    """Return ``(x - centre).T`` with each column of x contiguous, which NumPy sweeps fastest."""
    return np.subtract(x.mT, centre[..., None], order="C")


def mean_and_covariance(x: Array, diagonal: bool = False) -> tuple[Array, Array]:
    """Return the mean and covariance of the rows of a table, or of each table in a stack."""
    n, columns = x.shape[-2:]
    if not diagonal:
        check_size(columns, MAX_COLUMNS, "columns in one covariance", "treat them as independent")
    total: Any = 0.0
    squares: Any = 0.0
    with np.errstate(all="ignore"):
        # Sum about a point near the mean, which is exactly the value of a constant column.
        origin = x[..., 0, :] + np.mean(x[..., :: n // 256 + 1, :] - x[..., :1, :], axis=-2)
        for rows in blocks(n, columns):
            u = centred_columns(x[..., rows, :], origin)
            total += u.sum(axis=-1)
            squares += np.vecdot(u, u) if diagonal else u @ u.mT
    if not np.isfinite(squares).all():
        REAL.check(x)
        raise ValueError("The squares of x overflow; measure it in larger units.")
    shift = total / n
    excess = shift**2 if diagonal else shift[..., None] * shift[..., None, :]
    return origin + shift, squares / n - excess


def check_covariance(cov: Array, name: str = "cov") -> None:
    """Refuse a matrix that is no covariance, naming the first redundant column.

    Correlations are judged, so units do not matter.
    """
    variances, refused = np.diag(cov), f"{name} is not positive definite: {{place}}"
    if (least := variances.min()) <= 0:
        cause = f"has variance {least:g}; give it a positive one" if least else "is constant"
        message = f"{refused} {cause}{', or' if least else ';'} leave it out."
        raise DataError(message, column=int(variances.argmin()))
    correlation = cov / np.sqrt(variances) / np.sqrt(variances)[:, None]
    asymmetry = np.abs(correlation - correlation.T)
    if asymmetry.max() > 1e-8:
        i, j = divmod(int(asymmetry.argmax()), len(cov))
        raise ValueError(f"{name} is not symmetric; make cov[{i}, {j}] and cov[{j}, {i}] equal.")
    # Cholesky's method stops at the first column that leaves no variance, and counts from 1.
    if stop := lapack.dpotrf(correlation - SINGULAR * np.eye(len(cov)))[1]:
        raise DataError(
            f"{refused} is a linear function of those before it, or has no variance left beside "
            "them; leave it out, add more cases, or weaken the correlations.",
            column=int(stop) - 1,
        )
