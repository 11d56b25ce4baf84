"""Lai, Albrecht and Steinhöfel (2014): iRDA beside three filters, on the Nutt gliomas."""

from collections.abc import Iterator

from .runner import Results, Runner, print_table

MEASURES = {"error": min, "auc": max, "mcc": max}
# The paper's Table 1: the best error, AUC and MCC, each with the fewest genes that reach it.
PAPER = {
    "iRDA": ["4.0 (3)", "99.7 (3)", "92.1 (3)"],
    "mRMR": ["6.0 (4)", "98.5 (8)", "88.0 (4)"],
    "CMIM": ["6.0 (6)", "100.0 (7)", "88.3 (6)"],
    "FCBF": ["4.0 (4)", "94.7 (5)", "92.3 (4)"],
}


def best(curve: Results) -> Iterator[str]:
    for measure, pick in MEASURES.items():
        values = [point[measure] for point in curve["points"]]
        yield f"{100 * pick(values):.1f} ({values.index(pick(values)) + 1})"
    yield f"{100 * curve['points'][-1]['error']:.1f}"


def parsimony(results: Results) -> Iterator[list[str]]:
    curves = zip(results["published"]["size_curves"], results["size_curves"], strict=True)
    for published, held_out in curves:
        name = published["filter"]
        yield [name, "Paper", *PAPER[name], "0.0" if name == "iRDA" else ""]
        yield ["", "Published", *best(published)]
        yield ["", "Held-out", *best(held_out)]


def enrichment(results: Results) -> Iterator[list[object]]:
    for method in results["comparison"]["methods"]:
        tallies = (each["over_represented"] for each in method["enriched"])
        yield [method["name"].split()[0], *(f"{t['nominal']}, {t['corrected']}" for t in tallies)]


def main(runner: Runner) -> None:
    options = ["--method=irda", "--genes=8", "--protocol=published", "--scale=as-given"]
    options += ["--compare=mrmr", "--compare=cmim", "--compare=fcbf"]
    options += ["--enrich=tf-targets,mirna-targets,phenotypes"]
    results = runner.run("nutt_glioma", "class", *options)
    header = ["Filter", "Protocol", "Error", "AUC", "MCC", "Error with 8 genes"]
    print_table(header, parsimony(results))
    print_table(["Filter", "Transcription factors", "MicroRNAs", "Phenotypes"], enrichment(results))
