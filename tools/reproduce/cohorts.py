"""With a cohort left out: whether pathways help, and how often noise passes for a finding."""

import math
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from .runner import Results, Runner, held_out, print_table

FAMILIES = {
    "tuberculosis": ["--outcome", "tb", "--hold-back", "gse74092_qpcr"],
    "glioma": ["--outcome", "grade_iv"],
    "prostate": ["--outcome", "diagnosis"],
}
SEARCHES = {
    "Pathways": "consensus",
    "Relevance alone": "relevance",
    "Shuffled pathways": "shuffled",
}
GENES = 100
RUNS = 200
PREVALENCES = (0.2, 0.5, 0.8)
Row = tuple[dict[str, object], list[float]]


def pathway_controls(runner: Runner) -> None:
    def auc(family: str, search: str) -> float:
        method = ["--method", "pathway-ga", "--set", f"search={search}", "--enrich"]
        folder = runner.data / "families" / family
        return held_out(runner.run_on([folder], *FAMILIES[family], *method), "auc")

    rows = ([name, *(auc(it, search) for it in FAMILIES)] for name, search in SEARCHES.items())
    print_table(["AUC", *FAMILIES], rows)


def run_rows(runner: Runner, rows: list[Row], *options: str) -> Results:
    header = ["sample", *rows[0][0], *(f"gene{gene}" for gene in range(GENES))]
    lines = [header] + [
        [f"s{index}", *map(str, columns.values()), *(f"{8 + value:.3f}" for value in values)]
        for index, (columns, values) in enumerate(rows)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "cohort.tsv"
        table.write_text("".join("\t".join(line) + "\n" for line in lines))
        return runner.run_on([table], *options)


def has_false_signal(runner: Runner, rng: random.Random) -> bool:
    """Every gene has its own level in each cohort, and none follows the outcome within one."""
    rows: list[Row] = []
    for site, prevalence in enumerate(PREVALENCES):
        levels = [rng.gauss(0, 1) for _ in range(GENES)]
        for index in range(30):
            outcome = "case" if index < 30 * prevalence else "control"
            values = [rng.gauss(level, 1) for level in levels]
            rows.append(({"class": outcome, "site": f"site{site}"}, values))
    options = ["--outcome", "class", "--cohort", "site", "--permutations", "99"]
    return bool(run_rows(runner, rows, *options)["verdict"]["signal"])


def adds_falsely(runner: Runner, rng: random.Random, is_survival: bool) -> bool:
    """Ten genes follow age, and only age decides the outcome."""
    rows: list[Row] = []
    for _ in range(80):
        age = rng.gauss(0, 1)
        event, last_seen = rng.expovariate(math.exp(age)), rng.uniform(0.1, 3)
        columns: dict[str, object] = {"age": round(60 + 10 * age, 1)}
        if is_survival:
            status = "dead" if event < last_seen else "alive"
            columns |= {"status": status, "os_years": round(min(event, last_seen), 3)}
        else:
            columns["class"] = "case" if event < 0.7 else "control"
        rows.append((columns, [rng.gauss(age * (gene < 10), 1) for gene in range(GENES)]))
    outcome = ["status", "--time", "os_years"] if is_survival else ["class"]
    results = run_rows(runner, rows, "--outcome", *outcome, "--clinical", "age", "--repeats", "3")
    return bool(results["added_value"]["low"] > 0)


def main(runner: Runner) -> None:
    pathway_controls(runner)
    rng = random.Random(1)
    trials: dict[str, Callable[[], bool]] = {
        "A signal, in cohorts of different prevalence": lambda: has_false_signal(runner, rng),
        "Added value for classes": lambda: adds_falsely(runner, rng, False),
        "Added value for survival": lambda: adds_falsely(runner, rng, True),
    }
    rows = ([name, sum(trial() for _ in range(RUNS)), RUNS] for name, trial in trials.items())
    print_table(["False finding", "Times", "Runs"], rows)
