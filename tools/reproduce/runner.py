"""Runs the command line on a public cohort, and prints Markdown tables."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Results = dict[str, Any]
PROJECT = Path(__file__).parents[2]


def build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=PROJECT, check=True)
    return PROJECT / "target/release/fewgenes"


@dataclass(frozen=True)
class Runner:
    data: Path
    program: Path

    def files(self, cohort: str) -> list[Path]:
        folder = self.data / "cohorts" / cohort
        return [folder / "expression.tsv.gz", folder / "samples.tsv"]

    def run(
        self, cohort: str, outcome: str, *options: str | Path, out: Path | None = None
    ) -> Results:
        return self.run_on(self.files(cohort), "--outcome", outcome, *options, out=out)

    def run_on(self, files: list[Path], *options: str | Path, out: Path | None = None) -> Results:
        """The content of result.json. The permutation test is skipped unless asked for."""
        skip = [] if "--permutations" in options else ["--permutations", "0"]
        with tempfile.TemporaryDirectory() as scratch:
            out = out or Path(scratch)
            command = [self.program, "run", *files, *options, *skip, "--out", out]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            results: Results = json.loads((out / "result.json").read_text())
        return results


def held_out(results: Results, measure: str) -> float:
    return float(results["performance"][measure]["estimate"])


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Rows are printed as they come, since each may take minutes."""
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
    print()
