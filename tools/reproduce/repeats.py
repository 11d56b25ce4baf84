"""False signals where unnamed repeats are mixed from real profiles and the classes mean nothing.

Needs NumPy and pandas.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from .runner import Results, Runner, held_out, print_table

RUNS, GENES = 200, 2000
# Patients, and the samples of each.
DESIGNS = [(20, 2), (12, 4)]
COHORTS = ["alon_colon", "chiaretti_all", "golub_leukemia", "khan_srbct", "singh_prostate"]


def logged(runner: Runner, cohort: str) -> Any:
    """Some of a cohort's varying genes, one a row."""
    values = pd.read_csv(runner.files(cohort)[0], sep="\t", index_col=0).to_numpy()
    if values.max() > 100:
        values = np.log2(values.clip(10))
    return np.random.default_rng(0).permutation(values[values.std(1) > 0])[:GENES]


def study(runner: Runner, real: Any, design: tuple[int, int], seed: int) -> Results:
    """Half of a sample's variance comes from its patient's profile, and half from one of its own."""
    random, levels = np.random.default_rng(seed), real.mean(1, keepdims=True)
    profiles = random.permutation(real - levels, axis=1)
    patients = random.permutation(np.arange(design[0]).repeat(design[1]))
    values = levels + 0.5**0.5 * (profiles[:, patients] + profiles[:, -len(patients) :])
    samples = pd.DataFrame({"class": np.where(patients % 2, "a", "b")}).rename(index="S{}".format)
    genes = pd.DataFrame(values.round(3), columns=samples.index).rename(index="g{}".format)
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / name for name in ("values.tsv", "samples.tsv")]
        genes.to_csv(files[0], sep="\t", index_label="gene")
        samples.to_csv(files[1], sep="\t", index_label="sample")
        return runner.run_on(files, "--outcome", "class", "--permutations", "99")


def summary(studies: list[Results]) -> list[object]:
    return [
        f"{fmean(it['data']['patients'] for it in studies):.1f}",
        fmean(held_out(it, "balanced_accuracy") for it in studies),
        f"{fmean(it['verdict']['signal'] is True for it in studies):.1%}",
    ]


def rows(runner: Runner) -> Iterator[list[object]]:
    for cohort in COHORTS:
        real = logged(runner, cohort)
        for design in DESIGNS:
            studies = [study(runner, real, design, seed) for seed in range(RUNS)]
            yield [cohort, *design, *summary(studies)]


def main(runner: Runner) -> None:
    measures = ["Patients found", "Balanced accuracy", "Called a signal"]
    print_table(["Profiles", "Patients", "Samples each", *measures], rows(runner))
