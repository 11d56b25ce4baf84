"""The tables of docs/reproduction/multi-label.md."""

from collections.abc import Iterator
from statistics import mean

from .runner import Results, Runner, held_out, print_table

BENCHMARKS = ["cal500", "scene", "emotions", "yeast", "enron", "medical"]
CLASSIFIERS = ["ml-knn", "bp-mll"]
GMI = "Related outcomes weigh more (gmi)"
VERSIONS = {
    "Signed": "Signed correlations",
    "Absolute": "Absolute correlations",
    "gmi": GMI,
    "smi": "Related outcomes weigh less (smi)",
}
BASELINES = {
    "No selection": "No selection",
    "Binary relevance": "Binary relevance",
    "CFS union": "Union of each outcome's CFS",
    "ReliefF": "Multi-label ReliefF",
    "gmi": GMI,
}
LOSSES = ["hamming_loss", "ranking_loss", "one_error", "coverage"]
MEASURES = [*LOSSES, "average_precision"]


def contenders(results: Results) -> dict[str, Results]:
    return {it["name"]: it for it in results["multi_label"]["average_ranks"]["contenders"]}


def ranks(results: Results, names: list[str]) -> list[float]:
    """Among these contenders alone, as in the thesis's tables."""
    losses = [
        [
            size[measure] if measure in LOSSES else -size[measure]
            for size in contenders(results)[name]["measures"]
            for measure in MEASURES
        ]
        for name in names
    ]

    def beaten(own: list[float], other: list[float]) -> float:
        return mean((b < a) + (b == a) / 2 for a, b in zip(own, other, strict=True))

    return [0.5 + sum(beaten(own, other) for other in losses) for own in losses]


def benchmarks(runner: Runner, classifier: str) -> None:
    options = ["--all-outcomes", "--scale", "as-given", "--repeats", "1", "--threads", "1"]
    options += ["--classifier", classifier, "--set", "baselines=true"]
    folder = runner.data / "multilabel"
    runs = {
        name: runner.run_on([folder / f"{name}.arff.gz", folder / f"{name}.xml"], *options)
        for name in BENCHMARKS
    }
    for title, group in [("versions", VERSIONS), ("baselines", BASELINES)]:
        rows = {name: ranks(results, list(group.values())) for name, results in runs.items()}
        rows["Mean"] = [mean(column) for column in zip(*rows.values(), strict=True)]
        cells = ([name, *(f"{rank:.2f}" for rank in row)] for name, row in rows.items())
        print_table([f"{classifier}, {title}", *group], cells)

    def sizes(name: str) -> list[object]:
        found = [contenders(runs[name])[it] for it in (GMI, BASELINES["CFS union"], "No selection")]
        precision = [mean(size["average_precision"] for size in it["measures"]) for it in found]
        features = [round(it["mean_genes"]) for it in found]
        pairs = (f"{p:.3f} ({n})" for p, n in zip(precision, features, strict=True))
        return [name, len(runs[name]["labels"]), *pairs]

    print_table([classifier, "Labels", "gmi", "CFS union", "No selection"], map(sizes, runs))


def drug_response(runner: Runner) -> Iterator[list[object]]:
    for classifier in [*CLASSIFIERS, "shrinkage-lda"]:
        for use in ["none", "blended", "embedded", "only"]:
            options = ["--all-outcomes", "--threads", "1", "--classifier", classifier]
            options += ["--set", f"pathway-use={use}"]
            results = runner.run_on(runner.files("gdsc_drug_response"), *options)
            auc, measures = results["performance"]["auc"], results["multi_label"]["measures"]
            holds = [pathway["holds"] for pathway in results["details"]["cfs"]["pathways"]]
            yield [
                classifier,
                use,
                f"{sum(map(any, zip(*holds, strict=True)))} of {len(results['signature'])}",
                f"{auc['estimate']:.3f} ({auc['low']:.2f} to {auc['high']:.2f})",
                held_out(results, "balanced_accuracy"),
                *(measures[measure] for measure in MEASURES),
                f"{results['stability']['nogueira']:.2f}",
            ]


def main(runner: Runner) -> None:
    header = ["Classifier", "Pathways", "Pathway genes", "AUC", "Balanced accuracy", "Hamming loss"]
    header += ["Ranking loss", "One-error", "Coverage", "Average precision", "Stability"]
    print_table(header, drug_response(runner))
    for classifier in CLASSIFIERS:
        benchmarks(runner, classifier)
