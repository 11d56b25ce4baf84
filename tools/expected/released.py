"""Saves models and studies with a released program, which every later one must open.

Usage: released.py PROGRAM VERSION.zip
"""

import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

GENES = """ERBB2 ESR1 MKI67 TP53 GAPDH ACTB MYC EGFR CD19 CD33 CD4 CD8A IL6 TNF CASP3 CASP8 BAX BCL2
AKT1 PTEN KRAS BRAF MAPK1 CDK4 CCND1 RB1 E2F1 STAT3 JAK2 VEGFA"""
OTHER_CLASSIFIERS = "lda logistic svm-linear svm-rbf knn forest ml-knn bp-mll"
TWO = "--outcome response"
THREE = "--outcome subtype"
SEVERAL = "--outcome response --outcome toxicity"
SHORT = "--set pool=8 --set size=2"
RUNS = {}
RUNS["0.2.0"] = {
    "default": f"{TWO} --permutations 19 --clinical age --compare mrmr --prevalence 0.2",
    "three-classes": THREE,
    "merged": f"{THREE} --class luminal=A,B --class C",
    "threshold": "--outcome age --threshold 60",
    "horizon": "--outcome status --time months --horizon 3",
    "counts": f"{TWO} --scale counts",
    "intensities": f"{TWO} --scale intensities",
    "panel": f"{TWO} --scale panel",
    "quantile": f"{TWO} --quantile",
    "pairs": f"{TWO} --method tsp",
    "pathway-ga": f"{TWO} --method pathway-ga",
    "irda": f"{TWO} --method irda --protocol published",
    "pafs": f"{TWO} --method pafs {SHORT} --protocol published",
    "class-tree": f"{THREE} --method class-tree {SHORT}",
    "cluster": f"{TWO} --method cluster",
    "labels-together": SEVERAL,
    "labels-apart": f"{SEVERAL} --classifier logistic",
} | {name: f"{THREE} --classifier {name}" for name in OTHER_CLASSIFIERS.split()}
RUNS["0.3.0"] = {
    "labels": f"{SEVERAL} --outcome age --threshold age=60 --positive toxicity=no --set baselines=true",
    "survival": "--outcome status --time months --clinical age --signature signature.tsv",
    "number": "--outcome months --number --learning-curve --permutations 19",
    "cohorts": f"{TWO} --cohort toxicity --batch subtype --compare mrmr",
    "aim": f"{TWO} --sensitivity 0.9 --clinical age --subset subtype=A,B",
    "horizon": "--outcome status --time months --horizon 3",
    "strategies": f"{TWO} --method pathway-ga --set strategies=true",
    "irda": f"{TWO} --method irda --protocol published",
}


def cohort(prefix: str, size: int, rng: random.Random) -> str:
    """A made-up cohort in which the first genes follow the outcomes."""
    genes = GENES.split()
    rows = [["sample", "response", "toxicity", "subtype", "status", "months", "age", *genes]]
    for index in range(size):
        response, toxicity, subtype = index % 2, index // 2 % 2, index % 3
        shifts = [2 * response, -2 * response, 2 * toxicity, 2 * (subtype == 1), 2 * (subtype == 2)]
        shifts += [0] * (len(genes) - len(shifts))
        values = [2 ** rng.gauss(3.5 + shift / 4, 0.25) for shift in shifts]
        months = rng.uniform(2, 40) if response else rng.uniform(30, 90)
        status = "dead" if rng.random() < (0.9 if response else 0.2) else "alive"
        words = [("no", "yes")[response], ("no", "yes")[toxicity], "ABC"[subtype], status]
        numbers = [f"{number:.2f}" for number in [months, rng.uniform(40, 80), *values]]
        rows.append([f"{prefix}{index + 1:02}", *words, *numbers])
    return "".join("\t".join(row) + "\n" for row in rows)


def main(program: str, archive: Path) -> None:
    rng = random.Random(1)
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        folder = Path(scratch)

        def fewgenes(arguments: str) -> bytes:
            return subprocess.check_output([program, *arguments.split()], cwd=folder)

        for name, prefix, size in [("cohort.tsv", "P", 30), ("new.tsv", "N", 6)]:
            (folder / name).write_text(cohort(prefix, size, rng))
            packed.write(folder / name, name)
        (folder / "signature.tsv").write_text("gene\tweight\nERBB2\t1\nESR1\t-1\n")
        for name, options in RUNS[archive.stem].items():
            untested = "" if "--permutations" in options else "--permutations 0"
            fewgenes(f"run cohort.tsv --genes 4 --folds 3 --repeats 1 {options} {untested} --out .")
            for file in ["model.json", "study.json", "predictions.tsv", "result.json"]:
                packed.write(folder / file, f"{name}/{file}")
            packed.writestr(f"{name}/scores.tsv", fewgenes("predict model.json new.tsv"))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
