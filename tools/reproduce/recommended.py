"""The default method beside scikit-learn's ten genes, on the same folds.

Needs scikit-learn and pandas.
"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif
from sklearn.linear_model import lars_path
from sklearn.metrics import balanced_accuracy_score

from .runner import Runner, held_out, print_table

GENES = 10
# Each cohort's outcome, and the classes to keep if not all.
TWO_CLASSES: list[tuple[str, str, list[str]]] = [
    ("golub_leukemia", "class", []),
    ("gordon_lung", "class", []),
    ("singh_prostate", "class", []),
    ("alon_colon", "class", []),
    ("nutt_glioma", "class", []),
    ("freije_glioma", "grade", []),
    ("phillips_glioma", "grade", []),
]
MORE_CLASSES = [
    ("khan_srbct", "class", ["EWS", "RMS", "NB", "BL"]),
    ("khan_srbct", "class", []),
    ("tcga_brca_pam50", "subtype", []),
    ("metabric", "subtype", ["LumA", "LumB", "Her2", "Basal", "Normal"]),
    ("metabric", "subtype", []),
    ("dermatology", "class", []),
]


def f_test(values: Any, classes: Any) -> list[int]:
    return list(np.argsort(-np.nan_to_num(f_classif(values, classes)[0]))[:GENES])


def mrmr(values: Any, classes: Any) -> list[int]:
    """F over mean absolute correlation with the genes already chosen."""
    relevance = np.nan_to_num(f_classif(values, classes)[0])
    chosen, redundancy = [int(relevance.argmax())], np.zeros(len(relevance))
    while len(chosen) < GENES:
        redundancy += np.abs(values[:, chosen[-1]] @ values) / len(values)
        merit = relevance / np.maximum(redundancy / len(chosen), 1e-3)
        merit[chosen] = -1
        chosen.append(int(merit.argmax()))
    return chosen


def lasso(values: Any, classes: Any) -> list[int]:
    """The first genes to enter each class's path, in turns."""
    targets = [classes == each for each in np.unique(classes)[int(len(set(classes)) == 2) :]]
    paths = [lars_path(values, t - t.mean(), method="lasso", max_iter=25)[1] for t in targets]
    turns = (gene for turn in zip(*paths, strict=False) for gene in turn)
    return list(dict.fromkeys(turns))[:GENES]


SELECTORS: list[Callable[[Any, Any], list[int]]] = [f_test, mrmr, lasso]


def prepared(table: Any, scale: str) -> Any:
    """As fewgenes prepares one sample at a time."""
    if scale == "counts":
        return np.log2(table / table.sum() * 1e6 + 1)
    if scale == "intensities":
        logs = np.log2(table.clip(lower=10))
        return logs - logs.mean()
    return np.log2(table + 1) if scale == "panel" else table


def baselines(profiles: Any, predictions: Any) -> Iterator[tuple[float, float]]:
    """Each selector's balanced accuracy and stability, with Ledoit-Wolf LDA."""
    truth = predictions.drop_duplicates("sample").set_index("sample").truth
    profiles = profiles[truth.index].T
    values, classes = profiles.fillna(profiles.mean()).to_numpy(), truth.to_numpy(dtype=str)
    for select in SELECTORS:
        called, chosen = predictions.predicted.copy(), np.zeros(values.shape[1])
        folds = predictions.groupby(["repeat", "fold"])
        for _, fold in folds:
            train = ~truth.index.isin(fold["sample"])
            scaled = (values - values[train].mean(axis=0)) / (values[train].std(axis=0) + 1e-9)
            genes = select(scaled[train], classes[train])
            chosen[genes] += 1 / len(folds)
            lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
            lda.fit(scaled[train][:, genes], classes[train])
            tested = truth.index.get_indexer(fold["sample"])
            called[fold.index] = lda.predict(scaled[tested][:, genes])
        spread = (chosen * (1 - chosen)).mean() * len(folds) / (len(folds) - 1)
        stability = 1 - spread / (chosen.mean() * (1 - chosen.mean()))
        yield balanced_accuracy_score(predictions.truth, called), stability


def compare(runner: Runner, cohort: str, outcome: str, classes: list[str]) -> tuple[int, Any]:
    with tempfile.TemporaryDirectory() as out:
        options = [f"--class={name}" for name in classes]
        results = runner.run(cohort, outcome, *options, out=Path(out))
        predictions = pd.read_csv(Path(out) / "predictions.tsv", sep="\t", dtype=str)
    table = pd.read_csv(runner.files(cohort)[0], sep="\t", index_col=0)
    ours = (held_out(results, "balanced_accuracy"), results["stability"]["nogueira"])
    theirs = baselines(prepared(table, results["data"]["scale"]), predictions)
    return len(results["data"]["classes"]), np.array([ours, *theirs])


def rows(runner: Runner) -> Iterator[list[object]]:
    def cells(figures: Any) -> list[str]:
        return [f"{accuracy:.3f}, {stability:.2f}" for accuracy, stability in figures]

    found = []
    for cohort, outcome, classes in TWO_CLASSES + MORE_CLASSES:
        count, figures = compare(runner, cohort, outcome, classes)
        yield [cohort, count, *cells(figures)]
        found.append(figures)
        if len(found) == len(TWO_CLASSES):
            yield ["**Mean of these seven**", 2, *cells(np.mean(found, axis=0))]
    yield ["**Mean of all**", "", *cells(np.mean(found, axis=0))]


def main(runner: Runner) -> None:
    print_table(["Cohort", "Classes", "`recommended`", "F test", "mRMR", "Lasso"], rows(runner))
