"""Normal distributions, on the line and in several dimensions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lib.checks import POSITIVE, REAL, as_numbers, as_values, check_size, frozen_copy
from lib.families.base import Family, column_names
from lib.families.fitting import Cases, no_maximum
from lib.numerics.arrays import Array
from lib.numerics.covariance import centred_columns, check_covariance, mean_and_covariance

__all__ = ["moments"]  # the classes are exported by the package

LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


@dataclass(frozen=True)
class Normal(Family):
    r"""The normal distribution with mean :math:`\mu` and standard deviation :math:`\sigma`.

    .. math:: T(x) = (x, -x^2), \quad
              \theta = \Bigl(\frac{\mu}{\sigma^2}, \frac{1}{2\sigma^2}\Bigr), \quad
              \psi(\theta) = \frac{\theta_1^2}{4\theta_2} + \frac12 \log\frac{\pi}{\theta_2},
              \quad b(x) = 1

    Examples
    --------
    >>> Normal(mean=1, sd=2).natural
    array([0.25 , 0.125])
    >>> Normal.fit([1, 3])
    Normal(mean=2.0, sd=1.0)
    """

    mean: float
    sd: float

    ranges: ClassVar = {"mean": REAL, "sd": POSITIVE}
    labels = ("{x}", "−{x}²")

    @property
    def natural(self) -> Array:
        return np.array([self.mean / self.sd / self.sd, 0.5 / self.sd / self.sd])

    def components(self, x: Array) -> Sequence[Array]:
        return [x, -(x**2)]

    def psi(self, theta: Array) -> float:
        return float(theta[0] ** 2 / (4 * theta[1]) + 0.5 * np.log(np.pi / theta[1]))

    @property
    def mean_statistic(self) -> Array:
        return np.array([self.mean, -(self.mean**2) - self.sd**2])

    def log_density(self, x: Array) -> Array:
        with np.errstate(over="ignore"):
            z = (x - self.mean) / self.sd
            return np.asarray(-0.5 * z * z - (np.log(self.sd) + LOG_ROOT_TWO_PI))

    def _tail(self, x: Array, upper: bool) -> Array:
        return special.ndtr((self.mean - x if upper else x - self.mean) / self.sd)

    def bulk(self) -> tuple[float, float]:
        return self.mean, self.sd

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        return rng.normal(self.mean, self.sd, shape)

    @classmethod
    def _fit(cls, cases: Cases, mean: float | None = None, sd: float | None = None) -> Self:
        (average,), (variance,) = moments(cases.column(REAL)[:, None], diagonal=True)
        average, variance = cases.blend_moments(average, variance, lambda d: (d.mean, d.sd**2))
        mean = average if mean is None else mean
        if sd is None:
            sd = np.sqrt(variance + (average - mean) ** 2)
            if sd == 0 and np.any(cases.x != mean):
                raise ValueError("the squares of x underflow; measure it in smaller units.")
            if sd == 0:
                raise no_maximum(f"every observation is {mean:.15g} and the variance is zero")
        return cls(mean, sd)


@dataclass(frozen=True, eq=False, init=False)
class MultivariateNormal(Family):
    r"""The normal distribution with mean vector :math:`\mu` and covariance :math:`\Sigma`.

    With :math:`P = \Sigma^{-1}`, T lists the :math:`x_i` and then the :math:`-x_i x_j` for
    :math:`i \le j`, row by row. Their natural parameters are :math:`(P\mu)_i`, then
    :math:`P_{ii}/2` on the diagonal and :math:`P_{ij}` off it.

    .. math:: \psi = \tfrac12 \mu^\top P \mu + \tfrac12 \log\det(2\pi\Sigma), \quad b(x) = 1

    Examples
    --------
    >>> plane = MultivariateNormal([0, 0], [[1, 0], [0, 4]])
    >>> plane.statistic_names(["x", "y"])
    ['x', 'y', '−x²', '−x·y', '−y²']
    >>> plane.statistic([1, 2])
    array([ 1.,  2., -1., -2., -4.])
    """

    mean: Array
    cov: Array

    def __init__(self, mean: ArrayLike, cov: ArrayLike) -> None:
        centre, matrix = frozen_copy(mean, "mean"), frozen_copy(cov, "cov")
        if centre.ndim != 1 or not centre.size or matrix.shape != 2 * centre.shape:
            raise ValueError(
                f"mean has shape {centre.shape} and cov {matrix.shape}; "
                "give a vector of length d and a d × d matrix."
            )
        check_covariance(matrix)
        object.__setattr__(self, "mean", centre)
        object.__setattr__(self, "cov", frozen_copy((matrix + matrix.T) / 2, "cov"))

    @property
    def natural(self) -> Array:
        precision = self.whitener.T @ self.whitener
        halved = precision - np.diag(np.diag(precision)) / 2
        return np.concatenate([precision @ self.mean, halved[self._pairs]])

    def components(self, x: Array) -> Sequence[Array]:
        check_size(x.size * (len(self.mean) + 3), what="numbers for T")  # T and one copy
        columns = list(np.moveaxis(x, -1, 0))
        return columns + [-columns[i] * columns[j] for i, j in zip(*self._pairs, strict=True)]

    def psi(self, theta: Array) -> float:
        linear, upper = theta[: len(self.mean)], np.zeros_like(self.cov)
        upper[self._pairs] = theta[len(self.mean) :]
        precision = upper + upper.T
        log_determinant = np.linalg.slogdet(precision / (2 * np.pi))[1]
        return float(linear @ np.linalg.solve(precision, linear) - log_determinant) / 2

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, MultivariateNormal)
            and np.array_equal(self.mean, other.mean)
            and np.array_equal(self.cov, other.cov)
        )

    def __hash__(self) -> int:
        return hash(tuple(self.mean))

    @cached_property
    def cholesky(self) -> Array:
        r"""The lower triangular :math:`L` with :math:`L L^\top = \Sigma`."""
        return frozen_copy(np.linalg.cholesky(self.cov), "cholesky")

    @cached_property
    def whitener(self) -> Array:
        r""":math:`L^{-1}`, which turns :math:`X - \mu` into independent standard normals."""
        sds = np.sqrt(np.diag(self.cov))
        return frozen_copy(np.linalg.inv(self.cholesky / sds[:, None]) / sds, "whitener")

    @property
    def event_shape(self) -> tuple[int, ...]:
        return self.mean.shape

    @cached_property
    def _pairs(self) -> Any:
        return np.triu_indices(len(self.mean))

    @cached_property
    def _log_normalizer(self) -> float:
        return float(np.sum(np.log(np.diag(self.cholesky)) + LOG_ROOT_TWO_PI))

    @property
    def mean_statistic(self) -> Array:
        second = self.cov + np.outer(self.mean, self.mean)
        return np.concatenate([self.mean, -second[self._pairs]])

    def statistic_names(self, variables: str | Sequence[str] = "x") -> list[str]:
        names = column_names(variables, len(self.mean))
        return names + [
            f"−{names[i]}²" if i == j else f"−{names[i]}·{names[j]}"
            for i, j in zip(*self._pairs, strict=True)
        ]

    def log_density(self, x: Array) -> Array:
        z = self.whitener @ centred_columns(x.reshape(-1, len(self.mean)), self.mean)
        distances = np.einsum("in,in->n", z, z).reshape(x.shape[:-1])
        return np.asarray(-distances / 2 - self._log_normalizer)

    def _draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        # Unlike an eigenvector basis, the Cholesky factor moves smoothly with the covariance.
        return self.mean + rng.standard_normal(shape + self.event_shape) @ self.cholesky.T

    @classmethod
    def _fit(
        cls, cases: Cases, mean: ArrayLike | None = None, cov: ArrayLike | None = None
    ) -> Self:
        average, scatter = cases.blend_moments(*moments(cases.x), lambda d: (d.mean, d.cov))
        centre = average if mean is None else as_values(mean, "mean")
        if centre.shape != average.shape:
            raise ValueError(f"mean has shape {centre.shape}; give one value for each column.")
        if cov is None:
            cov = scatter + np.outer(average - centre, average - centre)
            check_covariance(cov, "the points lie in a line or plane, so their covariance")
        return cls(centre, cov)

    def relative_to(self, other: "MultivariateNormal") -> tuple[Array, Array]:
        """Return the means and sds on axes where ``other`` is standard and both are diagonal."""
        rotation, sds, _ = np.linalg.svd(other.whitener @ self.cholesky)
        return rotation.T @ other.whitener @ (self.mean - other.mean), sds


def one_covariance(normals: Sequence[Any]) -> bool:
    """Say whether multivariate normals all have the same covariance."""
    return all(np.array_equal(d.cov, normals[0].cov) for d in normals)


def moments(x: ArrayLike, diagonal: bool = False) -> tuple[Array, Array]:
    """Return the mean of the rows of x and their covariance, with divisor n.

    One pass over the data is enough, and a large offset costs no accuracy. With ``diagonal``
    only the variances are computed.

    Examples
    --------
    >>> moments([[1e9], [1e9 + 2]], diagonal=True)[1]
    array([1.])
    """
    return mean_and_covariance(Cases(as_numbers(x)).table(), diagonal)


def pooled_moments(groups: Iterable[Array], diagonal: bool = False) -> tuple[Array, Array]:
    r"""Return each group's mean, and the covariance within groups, :math:`\sum_k n_k S_k / N`.

    A group is a table, or a stack of tables that are pooled separately.
    """
    means, size = [], 0
    scatter: Any = 0.0
    for rows in groups:
        mean, cov = mean_and_covariance(rows, diagonal)
        means.append(mean)
        scatter, size = scatter + rows.shape[-2] * cov, size + rows.shape[-2]
    return np.array(means), scatter / size


def linear_discriminant(first: Array, second: Array) -> tuple[Array, Array]:
    r"""Return the weights and bias of the fitted log likelihood ratio of two groups.

    .. math:: w = S^{-1}(\bar x_1 - \bar x_2), \quad w_0 = -w \cdot (\bar x_1 + \bar x_2)/2

    Examples
    --------
    >>> linear_discriminant(np.array([[2.0], [4.0]]), np.array([[0.0], [2.0]]))
    (array([2.]), np.float64(-4.0))
    """
    means, cov = pooled_moments([first, second])
    weights = np.linalg.solve(cov, (means[0] - means[1])[..., None])[..., 0]
    return weights, -np.vecdot(weights, means.mean(axis=0))
