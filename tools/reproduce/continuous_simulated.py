"""False signals, intervals and risks on made-up follow-up and numbers. DATA is not read.

Needs NumPy and pandas.
"""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from .runner import Results, Runner, print_table

RUNS = 400
PATIENTS, GENES, MODULE = 80, 200, 10
# With no effect, three patients in ten have the event within five years.
RATE = -np.log(0.7) / 5
SURVIVAL = ["--outcome", "event", "--time", "years"]
NUMBER = ["--outcome", "number"]


@dataclass(frozen=True)
class Population:
    """One module of correlated genes raises the risk and the number, and another lowers them."""

    effect: float
    followed_for: float
    """Patients are last seen at a time spread evenly over this many years."""

    def draw(self, patients: int, seed: int) -> tuple[Any, pd.DataFrame]:
        random = np.random.default_rng([seed, round(10 * self.effect), round(self.followed_for)])
        shared = random.normal(size=(patients, GENES // MODULE)).repeat(MODULE, 1)
        values = 0.2**0.5 * shared + 0.8**0.5 * random.normal(size=(patients, GENES))
        score = (values[:, :MODULE].sum(1) - values[:, MODULE : 2 * MODULE].sum(1)) / 56**0.5
        event = random.exponential(1 / (RATE * np.exp(self.effect * score)))
        last_seen = random.uniform(0, self.followed_for, patients)
        number = self.effect * score + random.normal(size=patients)
        columns = {"event": (event <= last_seen) * 1, "years": np.minimum(event, last_seen)}
        return 8 + values, pd.DataFrame(columns | {"number": number}).rename(index="S{}".format)

    def cohorts(self, patients: int, runs: int) -> Iterator[tuple[Any, pd.DataFrame]]:
        """Only those with enough events to be studied."""
        drawn = (self.draw(patients, seed) for seed in count(1))
        return islice((it for it in drawn if it[1]["event"].sum() >= 10), runs)


def study(runner: Runner, cohort: tuple[Any, pd.DataFrame], *options: str) -> tuple[Results, Any]:
    """The content of result.json and of the model."""
    values, samples = cohort
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / name for name in ("values.tsv", "samples.tsv", "out")]
        genes = pd.DataFrame(values.T.round(3), columns=samples.index).rename(index="g{}".format)
        genes.to_csv(files[0], sep="\t", index_label="gene")
        samples.to_csv(files[1], sep="\t", index_label="sample")
        command: list[str | Path] = [runner.program, "run", *files[:2], *options]
        command += ["--threads", "1", "--out", files[2]]
        subprocess.run(command, check=True, capture_output=True)
        result, model = (
            json.loads((files[2] / f"{it}.json").read_text()) for it in ("result", "model")
        )
    return result, model["content"]


def percent(shares: Any) -> str:
    return f"{100 * fmean(shares):.1f}%"


def false_signals(runner: Runner) -> Iterator[list[object]]:
    for options, years in [(SURVIVAL, 70), (SURVIVAL, 22), (SURVIVAL, 6.5), (NUMBER, 70)]:
        cohorts = list(Population(0, years).cohorts(PATIENTS, RUNS))
        verdicts = (study(runner, it, *options, "--repeats", "1")[0]["verdict"] for it in cohorts)
        censored = percent(1 - samples["event"].mean() for _, samples in cohorts)
        name = f"Survival, {censored} censored" if options is SURVIVAL else "A number"
        yield [name, percent(verdict["signal"] for verdict in verdicts)]


def true_measure(model: Any, values: Any, samples: pd.DataFrame) -> float:
    """Harrell's C or R² of a model, applied by hand to fresh patients."""
    if any("overall level" in step for step in model["preparation"]["steps"]):
        values = values - values.mean(1, keepdims=True) + values.mean()
    z = [(values[:, int(it["id"][1:])] - it["mean"]) / it["deviation"] for it in model["genes"]]
    score, link = np.array(model["classifier"]["weights"][1]) @ np.array(z), model["calibration"]
    if "margin" in link:
        errors = link["intercept"] + link["slope"] * score - samples["number"]
        return float(1 - np.mean(errors**2) / samples["number"].var())
    years, events = samples["years"].to_numpy(), samples["event"].to_numpy() == 1
    return float((score[events, None] > score)[years[events, None] < years].mean())


def intervals(runner: Runner) -> Iterator[list[object]]:
    for effect in (0, 0.7, 1.5):
        for options, years in [(SURVIVAL, 70), (SURVIVAL, 6.5), (NUMBER, 70)]:
            population, held, truths = Population(effect, years), [], []
            fresh = population.draw(3000, 0)
            for cohort in population.cohorts(PATIENTS, RUNS):
                results, model = study(
                    runner, cohort, *options, "--repeats", "5", "--permutations", "0"
                )
                found = results["performance"]["c_index" if options is SURVIVAL else "r2"]
                truths.append(true_measure(model, *fresh))
                held.append(found["low"] <= truths[-1] <= found["high"])
            censored = percent(1 - fresh[1]["event"])
            name = f"C, {censored} censored" if options is SURVIVAL else "R²"
            yield [name, effect, fmean(truths), percent(held)]


def five_year_risk(runner: Runner) -> Iterator[list[object]]:
    quick, risks = ["--repeats", "1", "--permutations", "0"], []
    for cohort in Population(0, 10).cohorts(300, 40):
        survival = study(runner, cohort, *SURVIVAL, "--at", "5", *quick)[0]["prognosis"]
        results, model = study(runner, cohort, *SURVIVAL, "--horizon", "5", *quick)
        counted = results["data"]["classes"][1]["samples"] / results["data"]["samples"]
        risks.append([survival["overall"]["predicted"], model["calibration"]["priors"][1], counted])
    yield [percent(column) for column in zip(*risks, strict=True)]


def main(runner: Runner) -> None:
    print_table(["Outcome", "Noise called signal"], false_signals(runner))
    print_table(["Measure", "Effect", "Mean truth", "The interval holds it"], intervals(runner))
    print_table(
        ["Survival model", "Horizon model", "Share of the labelled"], five_year_risk(runner)
    )
