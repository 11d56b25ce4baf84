"""Writes tests/fixtures/filters.json: made-up data, and what other programs make of it.

Needs scikit-learn, SciPy, GSEApy, R with praznik, and Debian's weka package.
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import gseapy
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

SAMPLES, GENES, NEW_SAMPLES, PANEL, PICKED = 75, 30, 12, 5, 10
RANDOM = np.random.default_rng(7)
Json = dict[str, Any]


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def classifiers(train: Any, classes: Any, new: Any) -> Json:
    """fewgenes divides inner products by the number of genes."""
    train, new = train / np.sqrt(PANEL), new / np.sqrt(PANEL)
    machines = {}
    for kernel in ["linear", "poly", "rbf", "sigmoid"]:
        gamma = 0.1 if kernel == "sigmoid" else 0.6
        svm = SVC(C=3, kernel=kernel, gamma=gamma, coef0=1, degree=3, class_weight="balanced")
        duels = []
        for first in range(classes.max()):
            for second in range(first + 1, classes.max() + 1):
                pair = np.isin(classes, [first, second])
                svm.set_params(tol=1e-6).fit(train[pair], classes[pair])
                duels.append((-svm.decision_function(new)).round(5).tolist())
        machines[kernel] = duels
    nearest = KNeighborsClassifier(3).fit(train, classes).predict_proba(new)
    return {"svm": machines, "neighbours": (3 * nearest).round().tolist()}


def praznik(frame: pd.DataFrame, folder: Path) -> Json:
    frame.to_csv(folder / "data.csv", index=False)
    script = f"""
        data <- read.csv("{folder}/data.csv")
        bin <- function(x) factor((x > mean(x) + sd(x) / 2) - (x < mean(x) - sd(x) / 2))
        binned <- data.frame(lapply(data[-ncol(data)], bin))
        for (filter in c(praznik::MRMR, praznik::CMIM, praznik::JMI))
            cat(filter(binned, factor(data$class), {PICKED})$selection - 1, "\\n")"""
    (folder / "run.R").write_text(script)
    lines = run("Rscript", folder / "run.R").splitlines()
    lists = [list(map(int, line.split())) for line in lines]
    return dict(zip(["mrmr", "cmim", "jmi"], lists, strict=True))


def weka(frame: pd.DataFrame, folder: Path) -> Json:
    frame.to_csv(folder / "data.csv", index=False)

    def scores(name: str) -> list[float]:
        evaluator = f"weka.attributeSelection.{name}AttributeEval"
        java = ["java", "-cp", "/usr/share/java/weka.jar"]
        ranking = run(*java, evaluator, "-i", folder / "data.csv").split("Ranked attributes:")[1]
        rows = [line.split() for line in ranking.strip().splitlines()[:GENES]]
        return [float(row[0]) for row in sorted(rows, key=lambda row: int(row[1]))]

    names = {"info_gain": "InfoGain", "gain_ratio": "GainRatio", "relieff": "ReliefF"}
    return {key: scores(name) for key, name in names.items()}


def study(shares: list[float]) -> Json:
    classes = RANDOM.choice(len(shares), SAMPLES, p=shares)
    effects = RANDOM.normal(size=(len(shares), GENES))
    values = (RANDOM.normal(size=(SAMPLES, GENES)) + effects[classes]).round(3)
    new = RANDOM.normal(size=(NEW_SAMPLES, PANEL)).round(3)
    frame = pd.DataFrame(values).add_prefix("g").assign(**{"class": [f"c{c}" for c in classes]})
    with tempfile.TemporaryDirectory() as folder:
        filters = praznik(frame, Path(folder)) | weka(frame, Path(folder))
    panel = stats.zscore(values[:, :PANEL], ddof=1)
    data = {"values": values.tolist(), "classes": classes.tolist(), "new": new.tolist()}
    return data | filters | classifiers(panel, classes, new)


def enrichment() -> Json:
    tables = [(2, 30, 8, 9000), (5, 88, 10, 5000), (3, 4, 9, 10), (40, 500, 400, 12000)]
    p_values = (RANDOM.random(12) ** 3).round(5)
    statistics = np.sort(RANDOM.normal(size=120).round(4))[::-1]
    ranges = [(0, 50), (60, 120), (0, 120), (20, 100)]
    sets = [sorted(RANDOM.choice(range(*ends), 17, replace=False).tolist()) for ends in ranges]
    found = gseapy.prerank(
        pd.Series(statistics, index=[f"G{rank}" for rank in range(120)]),
        {str(place): [f"G{rank}" for rank in ranks] for place, ranks in enumerate(sets)},
        permutation_num=10,
    ).results
    return {
        "tails": [(t, stats.hypergeom.sf(t[0] - 1, t[3], t[1], t[2])) for t in tables],
        "p_values": p_values.tolist(),
        "rates": stats.false_discovery_control(p_values).tolist(),
        "statistics": statistics.tolist(),
        "sets": [
            (ranks, found[str(place)]["es"], len(found[str(place)]["lead_genes"].split(";")))
            for place, ranks in enumerate(sets)
        ],
    }


expected = {"studies": [study([0.65, 0.35]), study([0.45, 0.33, 0.22])], "enrichment": enrichment()}
fixture = Path(__file__).resolve().parents[2] / "tests/fixtures/filters.json"
fixture.write_text(json.dumps(expected, separators=(",", ":")) + "\n")
