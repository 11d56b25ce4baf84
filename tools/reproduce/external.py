"""Models trained on one glioma cohort and tested on another."""

import json
import subprocess
import tempfile
from pathlib import Path

from .runner import Runner, held_out, print_table

TRAINING, TEST, OUTCOME = "freije_glioma", "phillips_glioma", "grade"


def row(runner: Runner, method: str) -> list[str]:
    test_files = runner.files(TEST)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        options: list[str | Path] = ["--method", method, "--platform", test_files[0]]
        results = runner.run(TRAINING, OUTCOME, *options, out=out)
        command: list[str | Path] = [runner.program, "predict", out / "model.json", *test_files]
        command += ["--outcome", OUTCOME, "--out", out]
        subprocess.run(command, check=True, capture_output=True)
        external = json.loads((out / "validation.json").read_text())
    cells = [f"`{method}`"]
    for measure in ("auc", "balanced_accuracy"):
        cells.append(f"{held_out(results, measure):.2f}")
        cells.append("{estimate:.2f} ({low:.2f} to {high:.2f})".format(**external[measure]))
    return cells


def main(runner: Runner) -> None:
    header = ["Method", "AUC, held out", "AUC, external"]
    header += ["Balanced accuracy, held out", "Balanced accuracy, external"]
    print_table(header, (row(runner, method) for method in ("recommended", "tsp")))
