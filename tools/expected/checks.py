"""Writes tests/fixtures/checks.json: made-up data, and what scikit-learn and SciPy make of it."""

import json
from pathlib import Path

import numpy as np
from scipy.stats import chi2_contingency
from scipy.stats.contingency import association
from sklearn.decomposition import PCA


def main() -> None:
    random = np.random.default_rng(3)
    values = (8 + random.normal(size=(12, 3)) @ random.normal(size=(3, 9))).round(2)
    pca = PCA(2).fit(values)
    counts = [[9, 2], [4, 4], [1, 10]]
    expected = {
        "values": values.T.tolist(),
        "scores": pca.transform(values).round(4).tolist(),
        "shares": pca.explained_variance_ratio_.tolist(),
        "counts": counts,
        "strength": association(counts, method="cramer"),
        "p_value": chi2_contingency(counts, correction=False).pvalue,
    }
    Path("tests/fixtures/checks.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
