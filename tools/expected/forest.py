"""Writes tests/fixtures/forest.json: scikit-learn's accuracy on three curved classes."""

import json
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier

TRAINED, TESTED = 150, 450

rng = np.random.default_rng(1)
classes = np.arange(TRAINED + TESTED) % 3
values = rng.normal(size=(len(classes), 6))
values[:, 0] += 1.5 * (classes == 1)
values[:, 1] *= np.where(classes == 2, 3.0, 0.7)
values[:, 2] += np.sign(values[:, 3]) * (classes == 0)
values = values.round(1)

accuracies = [
    RandomForestClassifier(random_state=seed)
    .fit(values[:TRAINED], classes[:TRAINED])
    .score(values[TRAINED:], classes[TRAINED:])
    for seed in range(30)
]
fixture = {
    "profiles": values.tolist(),
    "trained": TRAINED,
    "accuracy": np.mean(accuracies),
    "deviation": np.std(accuracies, ddof=1),
}
Path("tests/fixtures/forest.json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
