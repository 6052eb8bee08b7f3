"""Time BayesClassifier beside scikit-learn's LDA, QDA and naive Bayes, with peak memory.

The times are by the wall clock, so run it on an idle machine, with one BLAS thread and with all.
"""

import time
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder
from timing import least_times, peak_bytes

from lib.classifiers import BayesClassifier
from lib.families import Categorical, Normal

# Ours, then the peer with its faster solver for fitting.
MODELS = {
    "LDA": (BayesClassifier(shared_covariance=True), LinearDiscriminantAnalysis(solver="lsqr")),
    "QDA": (BayesClassifier(), QuadraticDiscriminantAnalysis(solver="eigen")),
    "GaussianNB": (BayesClassifier(Normal), GaussianNB(var_smoothing=0)),
}


class MixedNB:
    """GaussianNB on five columns of numbers, and CategoricalNB on five of words or codes."""

    def fit(self, X: Any, y: Any) -> "MixedNB":
        words = X.iloc[:, 5:]
        self.encoder = OrdinalEncoder().fit(words) if words.dtypes.iloc[0].kind == "O" else None
        self.numbers = GaussianNB(var_smoothing=0).fit(X.iloc[:, :5], y)
        self.words = CategoricalNB(alpha=0).fit(self.codes(X), y)
        return self

    def codes(self, X: Any) -> Any:
        return self.encoder.transform(X.iloc[:, 5:]) if self.encoder else X.iloc[:, 5:]

    def joint(self, X: Any) -> Any:
        logs = self.numbers.predict_joint_log_proba(X.iloc[:, :5]) - self.words.class_log_prior_
        return logs + self.words.predict_joint_log_proba(self.codes(X))

    def predict_proba(self, X: Any) -> Any:
        return softmax(self.joint(X), axis=1)

    def predict(self, X: Any) -> Any:
        return self.numbers.classes_[self.joint(X).argmax(axis=1)]


def million_points(classes: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=1_000_000)
    return rng.normal(0.3 * y[:, None], 1 + 0.1 * y[:, None], (len(y), 10)), y


def mixed_table(categories: Any) -> tuple[Any, Any]:
    x, y = million_points(3)
    kinds = {5 + j: np.array(categories)[np.digitize(x[:, 5 + j], [-1, 0, 1])] for j in range(5)}
    return pd.DataFrame(x[:, :5]).join(pd.DataFrame(kinds)), y


def main() -> None:
    print("| Data | Model | Step | ours, ms | peer, ms | lead | our memory ÷ X | peer's ÷ X |")
    print("|---|---|---|---|---|---|---|---|")
    mixed = {"mixed NB": (BayesClassifier(5 * [Normal] + 5 * [Categorical]), MixedNB())}
    for name, make, models in [
        ("10⁶ × 10, 2 classes", partial(million_points, 2), MODELS),
        ("10⁶ × 10, 3 classes", partial(million_points, 3), MODELS),
        ("10⁶ × (5 numbers, 5 codes)", partial(mixed_table, range(4)), mixed),
        ("10⁶ × (5 numbers, 5 words)", partial(mixed_table, ["low", "mid", "high", "top"]), mixed),
        ("Iris", partial(load_iris, return_X_y=True), MODELS),
    ]:
        X, y = make()
        for model, pair in models.items():
            ours, theirs = (m.fit(X, y).predict_proba(X[:150]) for m in pair)
            np.testing.assert_allclose(ours, theirs, atol=1e-9)
            for step, arguments in [("fit", (X, y)), ("predict_proba", (X,)), ("predict", (X,))]:
                calls = [partial(getattr(m, step), *arguments) for m in pair]
                own, peer = least_times(calls, 2, 0.5, time.perf_counter)
                memory = " | ".join(f"{peak_bytes(call) / (8 * X.size):.1f}" for call in calls)
                times = f"{own:.2f} | {peer:.2f} | {peer / own:.1f}×"
                print(f"| {name} | {model} | {step} | {times} | {memory} |")


if __name__ == "__main__":
    main()
