"""Writes tests/fixtures/measures.json: scikit-learn's measures and its shrinkage LDA."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

FIXTURES = Path("tests/fixtures")
RANDOM = np.random.default_rng(3)


def measures(classes: int) -> dict[str, Any]:
    truth = RANDOM.choice(classes, 50, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    # Sixteenths are exact, and tie often.
    leaning = np.ones((50, classes)) + 0.3 * np.eye(classes)[truth]
    probabilities = RANDOM.multinomial(16, leaning / leaning.sum(axis=1, keepdims=True)) / 16
    called = probabilities.argmax(axis=1)
    return {
        "truth": truth.tolist(),
        "probabilities": probabilities.tolist(),
        "accuracy": metrics.accuracy_score(truth, called),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, called),
        "mcc": metrics.matthews_corrcoef(truth, called),
        "auc": metrics.roc_auc_score(np.eye(classes)[truth], probabilities),
        "sensitivity": metrics.recall_score(truth == 1, called == 1),
        "specificity": metrics.recall_score(truth != 1, called != 1),
        "ppv": metrics.precision_score(truth == 1, called == 1),
        "npv": metrics.precision_score(truth != 1, called != 1),
    }


def shrinkage_lda() -> list[list[float]]:
    """Each class's weights, on genes scaled so that the two shrinkage targets coincide."""
    data = json.loads((FIXTURES / "numerics.json").read_text())
    values, classes = np.array(data["profiles"])[:, :6], np.array(data["classes"])
    values = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    means = np.array([values[classes == each].mean(axis=0) for each in range(3)])
    spread = (values - means[classes]).std(axis=0)
    lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=300 / (300 + len(classes)))
    unbiased = (len(classes) - 3) / len(classes)
    weights: list[list[float]] = (
        lda.fit(values / spread, classes).coef_ / spread * unbiased
    ).tolist()
    return weights


if __name__ == "__main__":
    expected = {"measures": [measures(2), measures(4)], "shrinkage_lda": shrinkage_lda()}
    (FIXTURES / "measures.json").write_text(json.dumps(expected) + "\n")
