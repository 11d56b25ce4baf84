"""The default method in a cohort that it never saw: alone, and after local calibration.

Needs scikit-learn and pandas.
"""

import io
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, lars_path
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from .runner import Runner, print_table

GENES, LOCAL, DRAWS = 10, 5, 200
QUICK = ["--repeats", "1", "--folds", "3"]
METHODS = ["recommended", "tsp"]


@dataclass(frozen=True)
class Family:
    name: str
    outcome: str
    positive: str
    cohorts: list[str]


TUBERCULOSIS = ["gse101705", "gse107992", "gse112104", "gse19439", "gse42825"]
FAMILIES = [
    Family("tuberculosis", "tb", "active", TUBERCULOSIS),
    Family("glioma", "grade_iv", "IV", ["freije", "nutt", "phillips", "vital"]),
    Family("prostate", "diagnosis", "cancer", ["lapointe", "tomlins", "yu"]),
]


def gather(runner: Runner, family: Family, cohorts: list[str], into: Path) -> None:
    """Each cohort's files under its own name, and the list of genes that all have."""
    genes = []
    for cohort in cohorts:
        source, folder = runner.data / "families" / family.name / cohort, into / cohort
        folder.symlink_to(source.resolve())
        genes.append(
            set(pd.read_csv(folder / "expression.tsv.gz", sep="\t", usecols=[0]).iloc[:, 0])
        )
    (into / "genes.txt").write_text("\n".join(sorted(set.intersection(*genes))) + "\n")


def files(folder: Path, cohorts: list[str]) -> list[Path]:
    return [folder / it / name for it in cohorts for name in ("expression.tsv.gz", "samples.tsv")]


def truth(folder: Path, family: Family, cohort: str) -> Any:
    sheet = pd.read_csv(folder / cohort / "samples.tsv", sep="\t", index_col=0)
    return sheet[family.outcome].dropna() == family.positive


def predict(runner: Runner, model: Path, expression: Path) -> Any:
    command: list[str | Path] = [runner.program, "predict", model, expression]
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return pd.read_csv(io.StringIO(table), sep="\t", index_col=0)


def are_foreign(rows: Any) -> Any:
    return rows["flags"].fillna("").str.contains("local calibration")


def draws(known: Any, count: int) -> Iterator[Any]:
    """The names of five patients of each class."""
    random = np.random.default_rng(1)
    for _ in range(count):
        classes = (known.index[known == side] for side in (False, True))
        yield np.concatenate([random.choice(names, LOCAL, replace=False) for names in classes])


def measures(scores: Any, called: Any, known: Any) -> list[float]:
    """Calibration puts the threshold at the local patients' mean score, which is quicker to do here."""
    after = []
    for local in draws(known, DRAWS):
        right = (scores.drop(local) > scores[local].mean()) == known.drop(local)
        after.append(right.groupby(known).mean().mean())
    return [
        roc_auc_score(known, scores),
        balanced_accuracy_score(known, called),
        float(np.mean(after)),
    ]


def ours(
    runner: Runner, folder: Path, family: Family, method: str, train: list[str]
) -> Iterator[list[float]]:
    """For each other cohort: its measures, and the share of its samples that were called foreign."""
    options: list[str | Path] = ["--outcome", family.outcome, "--method", method, *QUICK]
    runner.run_on(files(folder, train), *options, "--candidates", folder / "genes.txt", out=folder)
    for cohort in (it for it in family.cohorts if it not in train):
        known = truth(folder, family, cohort)
        rows = predict(runner, folder / "model.json", folder / cohort / "expression.tsv.gz").loc[
            known.index
        ]
        logs = np.log(rows.filter(regex="^p_").clip(lower=1e-300))
        scores = 2 * logs[f"p_{family.positive}"] - logs.sum(axis=1)
        foreign = are_foreign(rows).mean()
        yield [*measures(scores, rows.predicted == family.positive, known), foreign]


def profiles(folder: Path, cohort: str, ranks: bool) -> Any:
    table = pd.read_csv(folder / cohort / "expression.tsv.gz", sep="\t", index_col=0)
    if table.max().max() > 100:
        table = np.log2(table / table.sum() * 1e6 + 1)
    table = table[~table.index.duplicated()].loc[(folder / "genes.txt").read_text().split()]
    return (table.rank(pct=True) if ranks else table).T


def lasso(
    tables: dict[str, Any], folder: Path, family: Family, train: list[str]
) -> Iterator[list[float]]:
    """The first ten genes of the lasso path in the pooled cohorts, in a balanced logistic model."""
    known = {cohort: truth(folder, family, cohort) for cohort in family.cohorts}
    values = pd.concat(tables[it].loc[known[it].index] for it in train)
    classes = np.concatenate([known[it] for it in train])
    mean, deviation = values.mean(), values.std() + 1e-9
    scaled = ((values - mean) / deviation).to_numpy()
    genes = lars_path(scaled, classes - classes.mean(), method="lasso", max_iter=25)[1][:GENES]
    model = LogisticRegression(class_weight="balanced").fit(scaled[:, genes], classes)
    for cohort in (it for it in family.cohorts if it not in train):
        new = ((tables[cohort].loc[known[cohort].index] - mean) / deviation).iloc[:, genes]
        scores = pd.Series(model.decision_function(new.to_numpy()), new.index)
        yield [*measures(scores, scores > 0, known[cohort]), np.nan]


def trials(runner: Runner, family: Family) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gather(runner, family, family.cohorts, folder)
        peers = {
            name: {it: profiles(folder, it, ranks) for it in family.cohorts}
            for name, ranks in [("Lasso on log values", False), ("Lasso on ranks", True)]
        }
        for cohort in family.cohorts:
            others = [it for it in family.cohorts if it != cohort]
            for task, train in [("left out", others), ("pair", [cohort])]:
                found = {f"`{it}`": ours(runner, folder, family, it, train) for it in METHODS}
                found |= {name: lasso(it, folder, family, train) for name, it in peers.items()}
                for method, rows in found.items():
                    yield from ([method, family.name, task, *row] for row in rows)


def strays(runner: Runner, family: Family, cohort: str) -> float:
    """The share of a cohort's own samples that a model from the other two thirds calls foreign."""
    source = runner.data / "families" / family.name / cohort
    table, flagged = pd.read_csv(source / "expression.tsv.gz", sep="\t", index_col=0), 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for fold in range(3):
            held_out = table.columns[fold::3]
            table[held_out].to_csv(folder / "new.tsv", sep="\t")
            options = ["--outcome", family.outcome, *(f"--without={it}" for it in held_out), *QUICK]
            runner.run_on(files(source.parent, [cohort]), *options, out=folder)
            flagged += are_foreign(predict(runner, folder / "model.json", folder / "new.tsv")).sum()
    return flagged / len(table.columns)


def qpcr(runner: Runner, size: int) -> list[object]:
    """From arrays and RNA-seq to raw Ct of the model's genes alone, through `fewgenes calibrate`."""
    family, site = FAMILIES[0], "gse74092_qpcr"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gather(runner, family, [*family.cohorts, site], folder)
        options: list[str | Path] = ["--outcome", family.outcome, "--genes", str(size), *QUICK]
        options += ["--candidates", folder / "genes.txt"]
        results = runner.run_on(files(folder, family.cohorts), *options, out=folder)
        genes = [gene["id"] for gene in results["signature"]]
        cycles = pd.read_csv(folder / site / "expression.tsv.gz", sep="\t", index_col=0).loc[genes]
        known, figures = truth(folder, family, site), []
        for local in draws(known, 40):
            cycles[local].to_csv(folder / "local.tsv", sep="\t")
            cycles.drop(columns=local).to_csv(folder / "rest.tsv", sep="\t")
            command: list[str | Path] = [runner.program, "calibrate", folder / "model.json"]
            command += [folder / "local.tsv", folder / site / "samples.tsv", "--scale", "ct"]
            command += ["--outcome", family.outcome, "--out", folder / "site.json"]
            subprocess.run(command, check=True, capture_output=True)
            rows = predict(runner, folder / "site.json", folder / "rest.tsv")
            rest = known[rows.index]
            auc = roc_auc_score(rest, rows[f"p_{family.positive}"])
            balanced = balanced_accuracy_score(rest, rows.predicted == family.positive)
            figures.append([auc, balanced, are_foreign(rows).mean()])
    return [", ".join(genes), *map(float, np.mean(figures, axis=0))]


def main(runner: Runner) -> None:
    figures = ["auc", "alone", "after"]
    rows = [row for family in FAMILIES for row in trials(runner, family)]
    table = pd.DataFrame(rows, columns=["method", "family", "task", *figures, "foreign"])
    means = table.groupby(["method", "family", "task"], sort=False)[figures].mean().unstack()
    means = means[[(figure, task) for task in ("left out", "pair") for figure in figures]]
    header = [
        "Cohort left out: AUC",
        "Alone",
        "5 + 5",
        "One cohort to another: AUC",
        "Alone",
        "5 + 5",
    ]
    print_table(["Method", *header], means.groupby("method", sort=False).mean().itertuples())
    print_table(["Family", *header], means.loc["`recommended`"].itertuples())

    pairs = table[(table.task == "pair") & table.foreign.notna()]
    failures = pairs[(pairs.auc > 0.8) & (pairs.alone < 0.6)]
    print_table(
        ["Moved threshold", "Family", "AUC", "Alone", "Called foreign"],
        failures[["method", "family", "auc", "alone", "foreign"]].itertuples(index=False),
    )
    own = (
        [cohort, strays(runner, family, cohort)] for family in FAMILIES for cohort in family.cohorts
    )
    print_table(["Cohort", "Own samples called foreign"], own)
    print_table(
        ["Genes", "AUC", "5 + 5", "Called foreign"], (qpcr(runner, size) for size in (2, 4, 5))
    )
