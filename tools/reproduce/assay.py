"""From the five tuberculosis cohorts to raw Ct values, beside the published three-gene score.

Needs pandas and scikit-learn and, to recalculate the workbook, openpyxl and LibreOffice.
"""

import io
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pandas as pd
from sklearn.metrics import recall_score, roc_auc_score

from .runner import Runner, print_table

COHORTS = ["gse101705", "gse107992", "gse112104", "gse19439", "gse42825"]
LOCAL, DRAWS, SIMULATIONS = 5, 100, 50
SWEENEY = "GBP5 up\nDUSP3 up\nKLF2 down\n"
OPTIONS = [["--genes", "5"], ["--genes", "5", "--sensitivity", "0.9"]]


def command(runner: Runner, *words: str | Path) -> str:
    done = subprocess.run([runner.program, *words], check=True, capture_output=True, text=True)
    return done.stdout


def predict(runner: Runner, model: Path, values: Any, scratch: Path) -> Any:
    values.to_csv(scratch / "new.tsv", sep="\t")
    table = command(runner, "predict", model, scratch / "new.tsv")
    return pd.read_csv(io.StringIO(table), sep="\t", index_col=0)


def calibrated(runner: Runner, site: Path, cycles: Any, scratch: Path) -> Iterator[list[float]]:
    """For each draw of five patients of each class, the measures in all the others."""
    active = pd.read_csv(site / "samples.tsv", sep="\t", index_col=0).tb.dropna() == "active"
    random, model = np.random.default_rng(1), scratch / "site.json"
    for _ in range(DRAWS):
        classes = (active.index[active == side] for side in (False, True))
        local = np.concatenate([random.choice(names, LOCAL, replace=False) for names in classes])
        cycles[local].to_csv(scratch / "local.tsv", sep="\t")
        files = [scratch / "model.json", scratch / "local.tsv", site / "samples.tsv"]
        command(runner, "calibrate", *files, "--outcome", "tb", "--out", model)
        truth = active.drop(local)
        rows = predict(runner, model, cycles[truth.index], scratch).loc[truth.index]
        called = rows.predicted == "active"
        found, cleared = recall_score(truth, called), recall_score(~truth, ~called)
        yield [roc_auc_score(truth, rows.p_active), (found + cleared) / 2, found, cleared]


def workbook_gap(runner: Runner, cycles: Any, scratch: Path) -> str:
    """The greatest gap in probability, and the calls that differ, in a plate with some non-detects."""
    command(runner, "sheet", scratch / "site.json", "--out", scratch)
    workbook = openpyxl.load_workbook(scratch / "laboratory.xlsx")
    genes = [cell.value for cell in workbook["Model"][1][1:]]
    plate = cycles.loc[genes].dropna(axis=1).iloc[:, :96].astype(object)
    plate.iloc[0, ::10] = "Undetermined"
    for row, sample in enumerate(plate, start=7):
        for column, value in enumerate([sample, *plate[sample]], start=1):
            workbook["Patients"].cell(row, column, value)
    workbook.save(scratch / "filled.xlsx")
    convert = ["soffice", "--headless", "--convert-to", "csv", "filled.xlsx"]
    subprocess.run(convert, cwd=scratch, check=True, capture_output=True)
    sheet = pd.read_csv(scratch / "filled.csv", skiprows=3, index_col=0, encoding_errors="replace")
    sheet = sheet.loc[plate.columns]
    rows = predict(runner, scratch / "site.json", plate, scratch).loc[plate.columns]
    gap, differing = (sheet.p_active - rows.p_active).abs().max(), (sheet.Call != rows.predicted)
    return f"{gap:.1e}, {differing.sum()}"


def to_qpcr(runner: Runner, family: Path, scratch: Path) -> Iterator[list[object]]:
    site = family / "gse74092_qpcr"
    cycles = pd.read_csv(site / "expression.tsv.gz", sep="\t", index_col=0)
    for options in OPTIONS:
        panel = ["--outcome", "tb", "--platform", str(site / "expression.tsv.gz"), *options]
        results = runner.run_on([family / cohort for cohort in COHORTS], *panel, out=scratch)
        genes = [gene["symbol"] for gene in results["signature"]]
        means = np.mean(list(calibrated(runner, site, cycles.loc[genes], scratch)), axis=0)
        gap = workbook_gap(runner, cycles, scratch)
        yield [f"`{' '.join(options)}`", ", ".join(genes), *map(float, means), gap]


def published(runner: Runner, family: Path, scratch: Path) -> Iterator[list[object]]:
    (scratch / "sweeney.txt").write_text(SWEENEY)
    for cohort in COHORTS:
        options: list[str | Path] = ["--outcome", "tb", "--out", scratch / "scores"]
        command(runner, "predict", scratch / "sweeney.txt", family / cohort, *options)
        measures = json.loads((scratch / "scores/validation.json").read_text())
        yield [cohort, measures["auc"]["estimate"]]


def simulated(runner: Runner, scratch: Path) -> Iterator[list[object]]:
    """Asks for 90% sensitivity, in cohorts of 500 genes of which ten rise and ten fall."""
    random = np.random.default_rng(1)
    effects = np.concatenate([np.repeat([0.6, -0.6], 10), np.zeros(480)])

    def draw(ill: Any) -> Any:
        values = 8 + random.normal(size=(500, len(ill))) + np.outer(effects, ill)
        return pd.DataFrame(values.round(3)).add_prefix("g", axis=0).add_prefix("s")

    for each in (20, 50):
        reached, classes = [], np.repeat([0, 1], each)
        for _ in range(SIMULATIONS):
            cohort = draw(classes).T.assign(ill=np.where(classes, "yes", "no"))
            cohort.to_csv(scratch / "cohort.tsv", sep="\t", index_label="sample")
            options = ["--outcome", "ill", "--sensitivity", "0.9", "--folds", "2", "--repeats", "1"]
            runner.run_on([scratch / "cohort.tsv"], *options, "--enrich", out=scratch)
            rows = predict(runner, scratch / "model.json", draw(np.ones(200)), scratch)
            reached.append((rows.predicted == "yes").mean())
        yield [each, float(np.mean(reached)), float(np.std(reached))]


def main(runner: Runner) -> None:
    family = runner.data / "families/tuberculosis"
    measures = ["AUC", "Balanced accuracy", "Sensitivity", "Specificity"]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Cohort", "AUC"], published(runner, family, Path(scratch)))
        header = ["Options", "Genes", *measures, "Workbook: gap, other calls"]
        print_table(header, to_qpcr(runner, family, Path(scratch)))
        header = ["Patients in each class", "Mean sensitivity", "Standard deviation"]
        print_table(header, simulated(runner, Path(scratch)))
