"""The class trees and the treatment-outcome tables of the PAFS thesis, under both protocols."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .runner import Results, Runner, held_out, print_table

PUBLISHED = ["--protocol=published", "--enrich"]
# Fewer repeats and permutations than usual, as there are many runs.
METABRIC = [*PUBLISHED, "--repeats=3", "--time=survival_months"]
VERDICT = ["--permutations", "19"]
TREATMENTS = {"CT": "chemotherapy", "HT": "hormone_therapy", "RT": "radiotherapy"}
# The thesis's accuracy and MCC at three, four and five years.
HORIZONS = {
    ("paclitaxel", "CT"): ["0.868, 0.717", "0.887, 0.776", "0.906, 0.799"],
    ("paclitaxel", "HT"): ["0.860, 0.315", "0.810, 0.303", "0.731, 0.319"],
    ("paclitaxel", "CT or HT"): ["0.845, 0.291", "0.776, 0.300", "0.710, 0.288"],
    ("tamoxifen", "HT"): ["0.883, 0.416", "0.831, 0.399", "0.776, 0.374"],
}
# The search that the thesis reports for the SVM and the forest, with each figure and that of PAFS.
DISEASE_FREE = {
    "CT": [("swarm", "1.000, 1.000"), ("forward", "0.778, 0.424"), ("", "0.978, 0.955")],
    "HT": [("forward", "0.775, 0.417"), ("swarm", "0.785, 0.445"), ("", "0.778, 0.449")],
    "RT": [("forward", "0.886, 0.669"), ("backward", "0.851, 0.552"), ("", "0.864, 0.594")],
    "none": [("backward", "0.813, 0.515"), ("swarm", "0.827, 0.544"), ("", "0.820, 0.535")],
}


def pair(accuracy: float, mcc: float) -> str:
    return f"{accuracy:.3f}, {mcc:.3f}"


def verdict(results: Results) -> str:
    return "signal" if results["verdict"]["signal"] else "no signal"


def both_protocols(results: Results) -> list[object]:
    best = results["published"]["search"]["subsets"]
    chosen = best["subsets"][0]
    accuracy, mcc, auc = (held_out(results, name) for name in ["accuracy", "mcc", "auc"])
    return [
        f"{pair(chosen['accuracy'], chosen['mcc'])}, {best['auc']:.2f}",
        len(chosen["genes"]),
        f"{pair(accuracy, mcc)}, {auc:.2f}",
        verdict(results),
    ]


def tree(results: Results) -> None:
    names = [each["name"] for each in results["data"]["classes"]]
    found = results["published"]["search"]["tree"]

    def row(node: Results) -> list[object]:
        best = node["subsets"][0]
        genes = ", ".join(gene["symbol"] or gene["id"] for gene in best["genes"])
        tuned = f"{best['parameters']['gamma']:g}, {best['parameters']['cost']:g}"
        recall = results["performance"]["classes"][node["class"]]["sensitivity"]["estimate"]
        return [names[node["class"]], genes, tuned, pair(best["accuracy"], best["mcc"]), recall]

    header = ["Class", "Features", "Gamma, cost", "Published accuracy, MCC", "Held-out sensitivity"]
    print_table(header, map(row, found["nodes"]))
    print(
        f"Last: {names[found['last']]}. Mean node accuracy {results['published']['accuracy']:.4f};",
        f"held-out accuracy {held_out(results, 'accuracy'):.3f},",
        f"balanced {held_out(results, 'balanced_accuracy'):.3f}; {verdict(results)}.\n",
        flush=True,
    )


def trees(runner: Runner) -> None:
    options = ["--method=class-tree", *PUBLISHED, *VERDICT]
    thesis = ["--set=filter=gain-ratio", "--set=pool=34", "--set=size=4"]
    tree(runner.run("dermatology", "class", *options, *thesis))
    tree(runner.run("tcga_brca_pam50", "subtype", *options))


def with_groups(runner: Runner, data: Path) -> Runner:
    """A copy of METABRIC with a column that names all of a patient's treatments."""
    folder = data / "cohorts" / "metabric"
    folder.mkdir(parents=True)
    expression, samples = runner.files("metabric")
    (folder / expression.name).symlink_to(expression.resolve())
    header, *rows = (line.split("\t") for line in samples.read_text().splitlines())
    for row in rows:
        given = [short for short, name in TREATMENTS.items() if row[header.index(name)] == "1"]
        row.append("+".join(given) or "none")
    lines = ("\t".join(row) + "\n" for row in [[*header, "group"], *rows])
    (folder / samples.name).write_text("".join(lines))
    return Runner(data, runner.program)


def horizons(runner: Runner) -> Iterator[list[object]]:
    for (genes, group), figures in HORIZONS.items():
        levels = "CT,HT,CT+HT" if group == "CT or HT" else group
        for years, thesis in zip([3, 4, 5], figures, strict=True):
            options = [f"--subset=group={levels}", f"--horizon={years}", f"--gene-list={genes}"]
            search = ["--method=pafs", "--set=size=10", *METABRIC, *VERDICT]
            results = runner.run("metabric", "event", *options, *search)
            sizes = " / ".join(str(each["patients"]) for each in results["data"]["classes"])
            log_rank = f"{results['survival']['log_rank']['p_value']:.2g}"
            yield [genes, group, years, sizes, thesis, *both_protocols(results), log_rank]


def disease_free(runner: Runner) -> Iterator[list[object]]:
    for group, searches in DISEASE_FREE.items():
        for (search, thesis), classifier in zip(
            searches, ["svm-rbf", "forest", "svm-rbf"], strict=True
        ):
            method = f"mrmr-{search}" if search else "pafs"
            own = [] if search else ["--set=size=10", "--set=always-search=paclitaxel,tamoxifen"]
            options = [f"--subset=group={group}", "--disease-free", *METABRIC, *own]
            options += [f"--method={method}", f"--classifier={classifier}", *VERDICT]
            results = runner.run("metabric", "vital_status", *options)
            sizes = " / ".join(str(each["patients"]) for each in results["data"]["classes"])
            yield [group, sizes, f"`{method}`, `{classifier}`", thesis, *both_protocols(results)]


def noise(runner: Runner, data: Path) -> Iterator[list[object]]:
    folder = data / "cohorts" / "noise"
    folder.mkdir(parents=True)
    names = [f"s{sample}" for sample in range(60)]
    labels = (f"{name}\t{'ab'[place % 2]}\n" for place, name in enumerate(names))
    (folder / "samples.tsv").write_text("sample\tclass\n" + "".join(labels))
    for seed in range(1, 4):
        values = np.random.default_rng(seed).normal(size=(10_000, 60)).round(3).astype(str)
        table = np.column_stack([[f"g{gene}" for gene in range(len(values))], values])
        header = "\t".join(["gene", *names])
        np.savetxt(folder / "expression.tsv.gz", table, "%s", "\t", header=header, comments="")
        options = ["--method=pafs", *PUBLISHED, "--permutations", "99"]
        yield [seed, *both_protocols(Runner(data, runner.program).run("noise", "class", *options))]


def main(runner: Runner) -> None:
    ours = ["Published accuracy, MCC, AUC", "Genes", "Held-out accuracy, MCC, AUC", "Verdict"]
    thesis = "Thesis accuracy, MCC"
    trees(runner)
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Draw", *ours], noise(runner, Path(scratch)))
        grouped = with_groups(runner, Path(scratch))
        header = ["List", "Group", "Years", "Alive / dead", thesis, *ours, "Log-rank p"]
        print_table(header, horizons(grouped))
        print_table(["Group", "Free / died", "Method", thesis, *ours], disease_free(grouped))
