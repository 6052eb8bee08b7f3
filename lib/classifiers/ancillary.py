"""Linear discriminant analysis that learns from variables which it will not see when predicting."""

import warnings
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special
from sklearn.utils.validation import check_is_fitted

from lib.bayes import BayesRule
from lib.checks import check_unmasked, frozen_copy, reworded
from lib.classifiers.base import RuleClassifier
from lib.classifiers.fitting import Training
from lib.classifiers.gain import expected_gain
from lib.classifiers.inputs import (
    Columns,
    as_matrix,
    as_table,
    check_aligned,
    check_finite,
    column_index,
    naming_places,
)
from lib.classifiers.labels import by_label
from lib.families import MultivariateNormal
from lib.families.normal import pooled_moments
from lib.numerics.arrays import Array
from lib.numerics.covariance import check_covariance

WARNING_LEVEL = 1e-3  # a true z_mean is questioned in one fit of a thousand


class AncillaryClassifier(RuleClassifier):
    r"""Normal classes with one covariance, whose means are corrected by an ancillary Z.

    Within class :math:`k`, :math:`(X, Z)` is normal with mean :math:`(\mu_k, \nu)`, and :math:`\nu`
    is known. With :math:`B` the least-squares slopes of X on Z within the classes, maximum
    likelihood gives

    .. math:: \tilde\mu_k = \bar X_k - B(\bar Z_k - \nu).

    Z sharpens the class means. It does nothing for the covariance of X, the priors or the Bayes
    error. Predictions need X alone, and a fit without Z is ordinary linear discriminant analysis.

    Parameters
    ----------
    z_mean
        The mean :math:`\nu` of Z, known from outside the training set: one number, one for each
        column (in order, or by name), or a table with a row for each class, in sorted order.
        ``fit`` warns if the training set contradicts it.
    priors
        The probabilities of the classes, in sorted order or by label; by default their frequencies.

    Attributes
    ----------
    classes_, priors_, means_, covariance_
        The labels, and the fitted model for X.
    rule_
        The :class:`~lib.bayes.BayesRule` of that model.
    slopes_
        :math:`B`, with a row for each column of X and a column for each of Z.
    variance_ratio_
        For each column of X, the estimated variance of a class mean with Z over that without. It
        includes the price of estimating the slopes, and is above 1 where Z does harm.
    z_p_value_
        The p-value of Wilks's test that every class has the stated mean of Z.

    Examples
    --------
    >>> from lib.ancillary import AncillaryModel
    >>> x, y, z = AncillaryModel(1, [[2, 1], [1, 1]]).sample(5000, rng=0)
    >>> model = AncillaryClassifier(z_mean=0, priors=[0.5, 0.5]).fit(x[:, None], y, z=z)
    >>> model.predict([[-1], [1]])
    array([1, 0])
    >>> round(model.expected_gain_, 1)
    0.5
    """

    __metadata_request__fit: ClassVar = {"z": True}

    def __init__(self, z_mean: Any, priors: Any = None) -> None:
        self.z_mean = z_mean
        self.priors = priors

    def fit(self, X: Any, y: Any, z: Any = None) -> Self:
        """Learn from features ``X``, labels ``y`` and ancillary values ``z``, a case to a row."""
        table, codes = self._training_table(X, y)
        self._columns = Columns(column_index(table), list(range(table.shape[1])))
        with naming_places(table, x := self._columns.matrix(table)):
            check_finite(x)
        z_table, z_values, known = self._read_z(z, table)
        counts, (priors, _) = self.class_count_, self._priors_and_losses()
        (n, p), q = x.shape, z_values.shape[1]
        if n < (needed := len(counts) + max(p, q + 2 if q else 0)):
            raise ValueError(
                f"{n} cases are too few for {len(counts)} classes, {p} columns of X and {q} of z; "
                f"give at least {needed}, or drop columns."
            )
        training = Training(self.classes_.tolist(), codes, counts)
        averages, within = pooled_moments(training.groups(np.hstack([x, z_values])))
        if q:
            with naming_places(z_table, z_values):
                check_covariance(within[p:, p:], "The covariance of z within the classes")

        z_offsets = averages[:, p:] - known
        self.slopes_ = _solve(within[p:, p:], within[p:, :p]).T
        corrections = z_offsets @ self.slopes_.T
        self.means_ = averages[:, :p] - corrections
        self.covariance_ = within[:p, :p] + corrections.T * (counts / n) @ corrections

        with naming_places(table, x):
            check_covariance(self.covariance_, "The covariance of X within the classes")
        classes = [MultivariateNormal(mean, self.covariance_) for mean in self.means_]
        self.rule_ = BayesRule([d.reading(self._columns.matrix) for d in classes], priors)
        self.priors_ = priors
        self._appraise_z(within, z_offsets)
        self._fitted = True
        return self

    def _appraise_z(self, within: Array, z_offsets: Array) -> None:
        """Find how much Z sharpens the class means, and whether its stated mean is credible."""
        (p, q), counts = self.slopes_.shape, self.class_count_
        # What remains of a class mean's covariance: the residual, made unbiased, times the price
        # of q estimated slopes.
        freedom = counts.sum() - len(counts)
        price = freedom / (freedom - q) * (freedom - 1) / (freedom - q - 1) if q else 1
        remaining = price * (within[:p, :p] - self.slopes_ @ within[p:, :p])
        self.variance_ratio_ = np.maximum(remaining.diagonal() / within.diagonal()[:p], 0)
        removed, classes = within[:p, :p] - remaining, self.rule_.classes
        estimated = self.priors is None
        self._gain = partial(expected_gain, classes, removed, counts, self.priors_, estimated)
        self.z_p_value_ = _wilks_test(z_offsets, within[p:, p:], counts) if q else 1.0
        if self.z_p_value_ < WARNING_LEVEL:
            warnings.warn(
                f"The class means of z contradict z_mean (p = {self.z_p_value_:.1g}), which biases "
                "the rule; correct z_mean, give it for each class, or fit without z.",
                stacklevel=3,
            )

    @property
    def expected_gain_(self) -> float:
        """The share of the excess error that Z is expected to remove; negative if Z does harm.

        It holds to first order in :math:`1/n`, and takes the model and ``z_mean`` to be true.
        """
        check_is_fitted(self)
        return self._gain()

    def _read_z(self, z: Any, X: Any) -> tuple[Any, Array, Array]:
        """Return z as a table and as a matrix, and its known mean."""
        if self.z_mean is None:
            raise ValueError(
                "z_mean is None; give the mean of z, known from outside the training set. "
                "The training set's own average cannot stand in for it."
            )
        if z is None:
            return None, np.empty((len(X), 0)), np.empty(0)
        check_unmasked(z, "z")
        if np.ndim(z) == 1:
            z = z.to_frame() if isinstance(z, pd.Series) else np.asarray(z)[:, None]
        try:
            with naming_places(z := as_table(z), values := as_matrix(z)):
                check_finite(values)
        except ValueError as error:
            raise reworded(error, "In z: ") from None
        if len(z) != len(X):
            raise ValueError(f"X has {len(X)} rows and z has {len(z)}; give z for every case.")
        check_aligned(X, z, ("X", "z"))
        names = column_index(z).tolist()
        given = self.z_mean
        if isinstance(given, pd.DataFrame):
            rows_by_label = by_label(given.to_dict("index"), self.classes_.tolist(), "z_mean")
            given = [by_label(row, names, "z_mean") for row in rows_by_label]
        known = frozen_copy(by_label(given, names, "z_mean"), "z_mean")
        shape = len(self.classes_), len(names)
        if known.shape not in [(), shape[1:], shape]:
            raise ValueError(
                f"z_mean has shape {known.shape}; give one number, one for each of the {shape[1]} "
                f"columns of z, or a table of shape {shape} with a row for each class."
            )
        return z, values, known


def _solve(cov: Array, right: Array) -> Array:
    """Return cov⁻¹ right, working in standard units for accuracy."""
    sd = np.sqrt(cov.diagonal()[:, None])
    return np.asarray(np.linalg.solve(cov / sd / sd.T, right / sd) / sd)


def _wilks_test(offsets: Array, within: Array, counts: NDArray[np.intp]) -> float:
    """The p-value for class means of Z that lie at ``offsets``, by Bartlett's approximation."""
    (classes, q), n = offsets.shape, counts.sum()
    distances = offsets @ _solve(within, offsets.T)
    log_ratio = max(np.linalg.slogdet(np.eye(classes) + distances * (counts / n))[1], 0)
    return float(special.chdtrc(classes * q, (n - (classes + q + 1) / 2) * log_ratio))
