"""The methods for survival and numbers on public cohorts.

Needs scikit-learn and pandas, for the lasso on the same folds.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV, lars_path

from .runner import Runner, held_out, print_table

GENES = 10
METHODS = ["recommended", "score-test", "elastic-net"]
SURVIVAL = ["--outcome", "event", "--time", "time_months"]
COHORTS = [
    "survival/beer_lung",
    "survival/chiaretti_all",
    "survival/lenz_dlbcl",
    "survival/rosenwald_dlbcl",
    "survival/rosenwald_mcl",
    "survival/vandevijver_breast",
    "families/glioma/freije",
    "families/glioma/phillips",
]
FAMILIES = ["glioma", "lung", "melanoma"]
NUMBERS = {"riboflavin": "log_production", "gdsc_ic50": "log_ic50_PD_0325901"}


def files(folder: Path) -> list[Path]:
    return [folder / "expression.tsv.gz", folder / "samples.tsv"]


def within_cohorts(runner: Runner) -> Iterator[list[object]]:
    rows = []
    for cohort in COHORTS:
        row = []
        for method in METHODS:
            results = runner.run_on(files(runner.data / cohort), *SURVIVAL, "--method", method)
            row += [held_out(results, "c_index"), results["stability"]["nogueira"]]
        rows.append(row)
        yield [Path(cohort).name, *row]
    yield ["Mean", *map(fmean, zip(*rows, strict=True))]


def across_cohorts(runner: Runner) -> Iterator[list[object]]:
    means = []
    for family in FAMILIES:
        cohorts = sorted((runner.data / "families" / family).iterdir())
        results = runner.run_on([file for it in cohorts for file in files(it)], *SURVIVAL)
        means.append(fmean(held_out(cohort, "c_index") for cohort in results["cohorts"]))
        yield [family, len(cohorts), means[-1]]
    yield ["Mean", "", fmean(means)]


def lasso_r2(folder: Path, predictions: pd.DataFrame) -> float:
    """The lasso's first ten genes, refitted by ridge regression, on the program's own folds."""
    values = pd.read_csv(files(folder)[0], sep="\t", index_col=0).T
    scores = []
    for _, repeat in predictions.groupby("repeat"):
        x, y = values.loc[repeat["sample"]].to_numpy(), repeat["truth"].to_numpy()
        errors = np.empty(len(y))
        for fold in repeat["fold"].unique():
            test = (repeat["fold"] == fold).to_numpy()
            z = (x - x[~test].mean(0)) / x[~test].std(0)
            centred = y[~test] - y[~test].mean()
            path = lars_path(z[~test], centred, method="lasso", max_iter=3 * GENES)[2]
            genes = np.flatnonzero(path[:, np.argmax((path != 0).sum(0) >= GENES)])
            ridge = RidgeCV(np.logspace(-2, 4, 13)).fit(z[~test][:, genes], y[~test])
            errors[test] = ridge.predict(z[test][:, genes]) - y[test]
        scores.append(1 - np.mean(errors**2) / y.var())
    return fmean(scores)


def numbers(runner: Runner) -> Iterator[list[object]]:
    for name, outcome in NUMBERS.items():
        folder, row = runner.data / "numeric" / name, list[object]()
        with tempfile.TemporaryDirectory() as out:
            for method in METHODS:
                options = ["--outcome", outcome, "--method", method]
                results = runner.run_on(files(folder), *options, out=Path(out))
                row += [held_out(results, "r2"), results["stability"]["nogueira"]]
            predictions = pd.read_csv(Path(out) / "predictions.tsv", sep="\t")
        yield [name, *row, lasso_r2(folder, predictions)]


def main(runner: Runner) -> None:
    def headings(measure: str) -> list[str]:
        return [name for method in METHODS for name in (f"`{method}`: {measure}", "Stability")]

    print_table(["Cohort", *headings("C")], within_cohorts(runner))
    print_table(["Data", *headings("R²"), "Lasso, then ridge: R²"], numbers(runner))
    print_table(["Family", "Cohorts", "C in the cohort left out"], across_cohorts(runner))
