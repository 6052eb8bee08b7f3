"""The plug-in Bayes rule as a scikit-learn classifier."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from lib.bayes import BayesRule
from lib.checks import NON_NEGATIVE, DataError, as_parameter, check_size
from lib.classifiers.base import RuleClassifier
from lib.classifiers.fitting import Training, count_parameters, describes_rows, informative
from lib.classifiers.inputs import Columns, category_codes, column_index, holds_words, naming_places
from lib.classifiers.labels import by_label
from lib.classifiers.models import fit_classes
from lib.families import IID, Bernoulli, Categorical, Independent, MultivariateNormal
from lib.families.base import column_names
from lib.perceptron import BayesNeuron, PairwiseNetwork, realize


class BayesClassifier(RuleClassifier):
    r"""Fit a distribution to each class, and use the Bayes rule for the fitted distributions.

    .. math:: \hat\delta(x) = \arg\min_j \sum_i \ell_{ij}\,\pi_i\,p_{\hat\theta_i}(x)

    The fits are by maximum likelihood, so variances have the divisor n. The default is quadratic
    discriminant analysis, ``shared_covariance=True`` gives linear discriminant analysis, and
    ``family=Normal`` gives Gaussian naive Bayes. A data frame's columns of words are
    ``Categorical``, and independent of the others within a class.

    Priors and losses play no part in the fit. Change them with ``set_params``, and the next
    prediction uses them. Ensembles that average probabilities never ask for a decision, so give
    their losses to ``MinimumRisk``, round the ensemble.

    Parameters
    ----------
    family
        A family for whole rows, such as ``MultivariateNormal`` or ``Multinomial``; a family on
        the line, for independent columns; or one for each column, as a list or by column name.
        To fix a parameter, give a function such as ``functools.partial(Binomial.fit, trials=5)``.
        ``NegativeBinomial`` takes ``successes`` from the variance within the classes.
    shared_covariance
        Whether all classes have one covariance matrix, or one variance in each normal column.
    priors
        The probability of each class, by label or in the order of ``classes_``. The default is
        the classes' shares of the training cases.
    losses
        ``{label: cost}`` is the cost of any mistake on a case of that class, and
        ``{label: {action: cost}}`` that of one action. Mistakes not mentioned cost 1. An action
        that is not a class, such as "refer", needs a cost for every class, and ``predict`` can
        then return it. A data frame, or a matrix in the order of ``classes_``, has a row for each
        true class and a column for each action.
    smoothing
        The number s of pseudo-cases that each class borrows from the fit to all classes together:
        its mean of T becomes :math:`(n \bar T + s \bar T_{\text{all}}) / (n + s)`. With s > 0,
        a new word counts as no evidence, and constant or redundant columns are ignored.

    Attributes
    ----------
    classes_, class_count_
        The sorted labels, and the number of training cases in each class.
    distributions_
        The fitted distribution of each class. Like ``rule_`` and ``neuron_``, they read data
        frames as ``predict`` does, and take an array to be in the model's own columns and codes.
    ignored_columns_
        The names of the columns that the model leaves out.

    Examples
    --------
    >>> import pandas as pd
    >>> tests = pd.DataFrame({"marker": [-1, 1, 1, 3]})
    >>> model = BayesClassifier().fit(tests, ["well", "well", "ill", "ill"])
    >>> patient = pd.DataFrame({"marker": [0.5]})
    >>> model.predict(patient).tolist(), model.predict_proba(patient).round(3)
    (['well'], array([[0.269, 0.731]]))
    >>> model.set_params(losses={"ill": 5}).predict(patient).tolist()
    ['ill']
    >>> model.weights_.round(3)
                        ill vs well
    marker                    2.000
    −marker²                  0.000
    1 (ψ)                    -2.000
    1 (priors, losses)        1.609
    """

    def __init__(
        self,
        family: Any = MultivariateNormal,
        shared_covariance: bool = False,
        priors: Any = None,
        losses: Any = None,
        smoothing: float = 0,
    ) -> None:
        self.family = family
        self.shared_covariance = shared_covariance
        self.priors = priors
        self.losses = losses
        self.smoothing = smoothing

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the family to each class, given one case a row of X and its label in y."""
        table, codes = self._training_table(X, y)
        smoothing = as_parameter(self.smoothing, NON_NEGATIVE, "smoothing")
        training = Training(self.classes_.tolist(), codes, self.class_count_, smoothing)
        names, frame = column_index(table), pd.DataFrame(table, copy=False)
        families = column_families(self.family, frame)
        words = [j for j, family in enumerate(families) if family is Categorical]
        numbers = [j for j, family in enumerate(families) if family is not Categorical]

        fitted: list[Any] = []
        with naming_places(table, x := Columns(names, numbers).matrix(table), names[numbers]):
            if smoothing and numbers and len(kept := informative(x, self.family)) < len(numbers):
                x, numbers = x[:, kept], [numbers[k] for k in kept]
        with naming_places(table, x, names[numbers]):
            if numbers:
                chosen = [families[j] for j in numbers]
                fitted = fit_classes(training, x, chosen, self.shared_covariance)
            elif not words:
                raise ValueError("Every column of X is constant; give columns that vary.")

        used = numbers + words if describes_rows(self.family) else sorted(numbers + words)
        columns = self._columns = Columns(names, used, new_words=smoothing > 0)
        if words:  # each joins the numbers as an independent part
            pieces = zip(*(getattr(d, "columns", [d]) for d in fitted), strict=True)
            parts: dict[int, Any] = dict(zip(numbers, pieces, strict=False))
            for j in words:
                columns.codes[j], coded = category_codes(frame.iloc[:, j])
                parts[j] = training.categories(coded, columns.codes[j], names[j])
            fitted = [*map(Independent, zip(*(parts[j] for j in used if j in parts), strict=True))]

        self.distributions_ = [d.reading(columns.matrix) for d in fitted]
        self.ignored_columns_ = columns.names.delete(columns.used).tolist()
        self._rule, self._fitted = BayesRule(self.distributions_, *self._priors_and_losses()), True
        return self

    @property
    def rule_(self) -> BayesRule:
        """The Bayes rule for the fitted distributions and the present priors and losses."""
        check_is_fitted(self)
        rule, (priors, losses) = self._rule, self._priors_and_losses()
        if np.array_equal(priors, rule.priors) and np.array_equal(losses, rule.losses):
            return rule  # which has kept its coefficients
        return BayesRule(rule.classes, priors, losses)

    @property
    def neuron_(self) -> BayesNeuron | PairwiseNetwork:
        """The rule as a neuron, or as one neuron for each pair of classes."""
        return realize(self.rule_)

    @property
    def weights_(self) -> pd.DataFrame:
        """The weights of ``neuron_``, with a row for each hidden unit and a column a neuron.

        The neuron "a vs b" prefers a when its activation is at least zero.
        """
        neuron, columns, first = self.neuron_, self._columns, self.distributions_[0]
        size = len(self.classes_) ** 2 * (len(first.natural) + 200)
        check_size(size, what="numbers", remedy="read distributions_ instead")
        unnamed = columns.names.name == "array"
        names = column_names("x" if unnamed else columns.names.tolist(), len(columns.names))
        words = {
            f"{names[j]}={code}": f"{names[j]}={word}"
            for j, codes in columns.codes.items()
            for word, code in codes.items()
        }
        # The statistics of copies sum over the columns.
        units = neuron.names("x" if isinstance(first, IID) else [names[j] for j in columns.used])
        units = [*(words.get(unit, unit) for unit in units[:-2]), "1 (ψ)", "1 (priors, losses)"]
        duels = [f"{a} vs {b}" for a, b in combinations(self.classes_, 2)]
        return pd.DataFrame(np.atleast_2d(neuron.weights).T, index=units, columns=duels)

    @property
    def n_parameters_(self) -> int:
        """The number of fitted parameters, apart from the priors."""
        return count_parameters(self.rule_.classes)


def column_families(family: Any, frame: pd.DataFrame) -> list[Any]:
    """Return the family of each column, or a function that fits one. Words are ``Categorical``."""
    names = frame.columns.tolist()
    words = [
        kind.kind == "O" and holds_words(frame.iloc[:, j]) for j, kind in enumerate(frame.dtypes)
    ]
    if isinstance(family, Mapping | pd.Series):
        implied = {name: Categorical for name, text in zip(names, words, strict=True) if text}
        family = by_label({**implied, **family}, names, "family")
    listed = isinstance(family, list | tuple)
    families = list(family) if listed else [family] * len(names)
    if len(families) != len(names):
        raise ValueError(
            f"X has {len(names)} columns but family lists {len(families)}; give one each."
        )
    for j, entry in enumerate(families):
        if not callable(entry) or (listed and describes_rows(entry)):
            raise DataError(
                f"The family of {{place}} is {entry!r}; give a family on the line, such as "
                "Normal, Poisson or functools.partial(Binomial.fit, trials=5).",
                column=names[j],
            )
        if words[j] and (not listed or entry is Bernoulli):
            families[j] = Categorical
    return families
