"""What scikit-learn asks of every classifier, for all of ours."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from lib.checks import check_size
from lib.classifiers.inputs import (
    Columns,
    Labels,
    as_table,
    check_aligned,
    check_repeated,
    naming_places,
)
from lib.classifiers.labels import check_not_renumbered, encode_labels, loss_matrix, prior_vector
from lib.numerics.arrays import Array, Codes


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Labels, priors and losses. A fit begins with ``_learn_labels`` and sets ``_fitted`` last."""

    priors: Any
    losses: Any = None
    _fitted = False

    @property
    def actions_(self) -> Labels:
        """The classes and then any extra actions in the losses, which ``predict`` can return."""
        check_is_fitted(self)
        return self.classes_ if self.losses is None else loss_matrix(self.losses, self.classes_)[1]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of cases whose class is named; an extra action counts as a mistake."""
        check_aligned(X, y)
        check_aligned(X, sample_weight, ("X", "sample_weight"))
        if len(self.actions_) == len(self.classes_):
            return float(super().score(X, y, sample_weight))
        return float(np.average(self.predict(X) == np.ravel(y), weights=sample_weight))

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted

    def _learn_labels(self, X: Any, y: Any) -> Codes:
        """Note the classes, and return each case's place among them."""
        self._fitted = False  # a refused fit must not leave the last one in use
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        self.classes_, codes = encode_labels(y)
        self.class_count_, count = np.bincount(codes), len(self.classes_)
        check_aligned(X, y)
        if count < 2:
            only = f"only one class, {self.classes_.item()!r}" if count else "0 labels"
            raise ValueError(f"y has {only}; give cases of two or more classes.")
        check_repeated(count, len(codes), "y")
        check_size(10 * count**2, what="numbers for the losses", remedy="merge some classes")
        self._priors_and_losses()
        return codes

    def _priors_and_losses(self) -> tuple[Array, Array]:
        check_not_renumbered(self.losses, self.classes_)
        priors = prior_vector(self.priors, self.classes_, self.class_count_)
        return priors, loss_matrix(self.losses, self.classes_)[0]


class RuleClassifier(Classifier):
    """A classifier that answers from a Bayes rule, ``rule_``, for the matrix of its columns."""

    _columns: Columns

    def predict(self, X: Any) -> Labels:
        """Return the label of the action of least expected loss; a tie goes to the first."""
        best, labels = self._ask_rule("decide", X), self.actions_
        numbered = labels.dtype == best.dtype and np.array_equal(labels, range(len(labels)))
        return np.asarray(best if numbered else labels.take(best))

    def predict_proba(self, X: Any) -> Array:
        """Return the posterior probability of each class, in the order of ``classes_``."""
        return np.asarray(self._ask_rule("posterior", X))

    def predict_log_proba(self, X: Any) -> Array:
        """Return the log of the posterior, which stays finite far into the tails."""
        return np.asarray(self._ask_rule("log_posterior", X))

    def _training_table(self, X: Any, y: Any) -> tuple[Any, Codes]:
        self._fitted = False
        table, codes = as_table(X), self._learn_labels(X, y)
        validate_data(self, table, skip_check_array=True)
        if len(codes) != len(table):
            raise ValueError(f"X has {len(table)} rows but y {len(codes)} labels; give one a row.")
        return table, codes

    def _ask_rule(self, question: str, X: Any) -> Any:
        check_is_fitted(self)
        table, columns, rule = as_table(X), self._columns, self.rule_
        validate_data(self, table, reset=False, skip_check_array=True)
        matrix = columns.matrix(table)
        with naming_places(table, matrix, columns.names[columns.used]):
            return getattr(rule, question)(matrix)
