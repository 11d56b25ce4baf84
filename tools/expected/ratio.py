"""Writes tests/fixtures/ratio.json: made-up cohorts, and the default method worked out in NumPy.

It follows docs/methods/recommended.md with whole matrices and a regression, where fewgenes updates
running sums.
"""

import json
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

GENES, PICKED = 60, 8
RANDOM = np.random.default_rng(11)


def simulate(classes: Any, cohorts: Any) -> Any:
    effects = RANDOM.normal(0, 0.8, (classes.max() + 1, GENES))
    platforms = (
        RANDOM.normal(0, 0.7, (cohorts.max() + 1, GENES)) + np.arange(cohorts.max() + 1)[:, None]
    )
    shared = RANDOM.normal(size=(len(classes), 1)) * RANDOM.normal(0, 0.4, GENES)
    noise = RANDOM.normal(size=(len(classes), GENES)) * RANDOM.uniform(0.4, 1.2, GENES)
    levels = RANDOM.normal(7, 1.5, GENES)
    return (levels + effects[classes] + platforms[cohorts] + shared + noise).round(2)


def recommended(values: Any, classes: Any, cohorts: Any) -> dict[str, Any]:
    samples, counts, cohort_count = len(classes), np.bincount(classes), cohorts.max() + 1
    design = np.hstack([np.eye(len(counts))[classes], np.eye(cohort_count)[cohorts]])
    changes = np.linalg.lstsq(design, values, rcond=None)[0][: len(counts)]
    changes -= counts @ changes / samples

    residuals, levels, sizes, freedom = values.copy(), [], [], samples
    for cohort in range(cohort_count):
        cells = {c: (cohorts == cohort) & (classes == c) for c in set(classes[cohorts == cohort])}
        for cell in cells.values():
            residuals[cell] -= values[cell].mean(0)
        levels.append(np.mean([values[cell].mean(0) - changes[c] for c, cell in cells.items()], 0))
        sizes.append(len(cells) ** 2 / sum(1 / cell.sum() for cell in cells.values()))
        freedom -= len(cells)
    within = residuals.T @ residuals / freedom
    variances, shares = np.diag(within), np.array(sizes) / sum(sizes)
    typical = np.sort(variances)[GENES // 2]
    t_squared = changes**2 / np.outer(1 / counts - 1 / samples, variances)
    changes = changes * t_squared / (t_squared + 16)

    clear = freedom * np.log1p(t_squared / freedom) > max(2 * np.log(GENES) - 4, 4)
    caution = min(clear.any(0).sum() / 50, 1) ** 2
    floor = caution * typical * 1800 / (samples * cohort_count)
    departures = levels - shares @ levels
    midway = shares @ levels + changes.mean(0)
    changes -= changes.mean(0)
    patients = 0.2 * within + 0.8 * np.diag(variances)
    platforms = 0.15 * (departures.T * shares) @ departures
    platforms += 0.5 * (caution if cohort_count == 1 else 1) * np.outer(midway, midway)

    def precision(genes: list[int], floor: float, levels: float = 1) -> Any:
        """The inverse covariance, for weights that sum to zero."""
        noise = patients + levels * platforms
        inverse = np.linalg.inv(noise[np.ix_(genes, genes)] + floor * np.eye(len(genes)))
        return inverse - np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()

    def bound(genes: list[int]) -> Any:
        metric = (
            precision(genes, floor) if len(genes) > 1 else np.diag(1 / (variances[genes] + floor))
        )
        gaps = [(a - b)[genes] for a, b in combinations(changes, 2)]
        return sum(np.exp(-gap @ metric @ gap * (1 + floor / typical) / 16) for gap in gaps)

    genes: list[int] = []
    while len(genes) < PICKED:
        genes.append(min(set(range(GENES)) - set(genes), key=lambda gene: bound([*genes, gene])))
    weights = changes[:, genes] @ precision(genes, floor / 4, levels=3)
    reach = (weights * changes[:, genes]).sum(1)
    scores = ((values - midway)[:, genes] @ weights.T - reach / 2) / reach.mean()
    return {"genes": genes, "scores": scores.round(5).tolist()}


def case(sizes: list[list[int]]) -> dict[str, Any]:
    """`sizes` has each cohort's samples by class."""
    cells = [
        (k, c) for k, row in enumerate(sizes) for c, size in enumerate(row) for _ in range(size)
    ]
    cohorts, classes = np.array(cells).T
    values = simulate(classes, cohorts)
    given = {"profiles": values.tolist(), "classes": classes.tolist(), "cohorts": cohorts.tolist()}
    return given | recommended(values, classes, cohorts)


if __name__ == "__main__":
    cases = [case([[20, 12]]), case([[8, 6, 5], [4, 9, 0], [0, 0, 7]])]
    path = Path(__file__).parents[2] / "tests/fixtures/ratio.json"
    path.write_text(json.dumps(cases, separators=(",", ":")) + "\n")
