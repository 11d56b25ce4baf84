"""Writes tests/fixtures/multi-label.json. Needs scikit-learn and scikit-multilearn 0.2.0.

The measures are scikit-learn's and ML-kNN is scikit-multilearn's. CFS and ReliefF are their
textbook formulas, with nothing updated step by step.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.neighbors import NearestNeighbors
from skmultilearn.adapt import mlknn

RANDOM = np.random.default_rng(8)
TRAINED, TESTED, GENES, LABELS = 60, 15, 12, 4


def measures() -> dict[str, Any]:
    truth = RANDOM.random((40, 5)) < 0.4
    # One decimal makes ties.
    scores = (0.25 * truth + 0.75 * RANDOM.random(truth.shape)).round(1)
    mixed = truth.any(axis=1) & ~truth.all(axis=1)
    pair = truth[mixed], scores[mixed]
    values = [
        metrics.hamming_loss(truth, scores > 0.5),
        metrics.label_ranking_loss(*pair),
        np.mean([not had[own == own.max()].all() for had, own in zip(*pair, strict=True)]),
        metrics.coverage_error(*pair) - 1,
        metrics.label_ranking_average_precision_score(*pair),
    ]
    auc = metrics.roc_auc_score(truth, scores, average="macro")
    return {"truth": (1 * truth).tolist(), "scores": scores.tolist(), "values": values, "auc": auc}


def ml_knn(values: Any, labels: Any, new: Any) -> Any:
    """The log likelihood ratio of each label."""
    # It predates scikit-learn's keyword-only arguments.
    mlknn.NearestNeighbors = lambda k: NearestNeighbors(n_neighbors=k)
    centre, spread = values.mean(axis=0), values.std(axis=0, ddof=1)
    evidence = []
    for side in (labels, 1 - labels):
        # In training, a sample's first neighbour is itself.
        model = mlknn.MLkNN(k=10, s=1.0, ignore_first_neighbours=1)
        model.fit((values - centre) / spread, labels)
        model.ignore_first_neighbours = 0
        if side is not labels:
            model._cond_prob_true = model._cond_prob_false
        evidence.append(np.log(model.predict_proba((new - centre) / spread).toarray()))
    return (evidence[0] - evidence[1]).tolist()


def cfs(values: Any, labels: Any, version: str, shares: Any) -> dict[str, Any]:
    r = np.corrcoef(values.T, labels.T)[:GENES]
    r = r if version == "signed" else np.abs(r)
    information = np.array([[metrics.mutual_info_score(a, b) for a in labels.T] for b in labels.T])
    np.fill_diagonal(information, 0)
    shared = information.sum(axis=1) / information.sum()
    weights = {"gmi": shared, "smi": 1 - shared}.get(version)
    relevance = np.average(r[:, GENES:], axis=1, weights=weights)
    if version == "embedded":
        relevance *= 1 + shares / shares.max()

    def merit(genes: list[int]) -> float:
        k = len(genes)
        r_ff = r[np.ix_(genes, genes)][np.triu_indices(k, 1)].mean() if k > 1 else 0
        plain = k * relevance[genes].mean() / np.sqrt(k + k * (k - 1) * r_ff)
        return float(0.7 * plain + 0.3 * shares[genes].mean() if version == "blended" else plain)

    genes: list[int] = []
    merits = [0.0]
    while len(genes) < GENES:
        value, gene = max((merit([*genes, g]), g) for g in range(GENES) if g not in genes)
        if value <= merits[-1]:
            break
        genes.append(gene)
        merits.append(value)
    return {"genes": genes, "merits": merits[1:]}


def relieff(values: Any, labels: Any) -> Any:
    scaled = values / np.ptp(values, axis=0)
    nearest = NearestNeighbors(n_neighbors=10, metric="manhattan").fit(scaled).kneighbors()[1]
    d_y = (labels[:, None] != labels[nearest]).mean(axis=2).ravel()
    d_x = np.abs(scaled[:, None] - scaled[nearest]).reshape(-1, GENES)
    both = d_y @ d_x
    return (both / d_y.sum() - (d_x.sum(axis=0) - both) / (len(d_y) - d_y.sum())).tolist()


if __name__ == "__main__":
    hidden = RANDOM.normal(size=(TRAINED + TESTED, 3))
    noisy = hidden @ RANDOM.normal(size=(3, GENES)) + 2 * RANDOM.normal(size=(len(hidden), GENES))
    values, new = np.split(noisy.round(2), [TRAINED])
    labels = 1 * (hidden[:TRAINED] @ RANDOM.normal(size=(3, LABELS)) > 0.3)
    shares = RANDOM.integers(0, 3, GENES) / 16
    versions = ["signed", "absolute", "gmi", "smi", "blended", "embedded"]
    expected = {
        "measures": measures(),
        "values": values.tolist(),
        "labels": labels.T.tolist(),
        "new": new.tolist(),
        "shares": shares.tolist(),
        "ml_knn": ml_knn(values, labels, new),
        "cfs": {version: cfs(values, labels, version, shares) for version in versions},
        "relieff": relieff(values, labels),
    }
    Path("tests/fixtures/multi-label.json").write_text(json.dumps(expected) + "\n")
