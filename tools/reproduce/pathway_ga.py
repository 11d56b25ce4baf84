"""Luque-Baena and others (2014): the plain GA, the consensus and its controls, the strategies."""

from collections.abc import Iterator

from .runner import Results, Runner, held_out, print_table

# Each cohort's chip, keyword preset, and the paper's accuracy for the plain GA with LDA.
COHORTS = {
    "golub_leukemia": ("hu6800", "leukemia", 0.954),
    "gordon_lung": ("hgu95av2", "lung", 0.975),
    "singh_prostate": ("hgu95av2", "prostate", 0.912),
}
VARIANTS = {
    "Consensus (the default)": [],
    "Consensus, with the paper's keywords": ["preset={preset}"],
    "Consensus, only genes with a pathway": ["filter=true"],
    "Control: relevance alone": ["search=relevance"],
    "Control: shuffled pathways": ["search=shuffled"],
}
# The paper's Table 4 for leukemia with LDA: genes, robustness and accuracy.
LEUKEMIA = {
    "plain": (4.5, 0.077, 0.954),
    "filtered": (4.5, 0.095, 0.953),
    "04640": (4.5, 0.175, 0.964),
    "05340": (31.8, 0.702, 0.971),
    "04662": (5.4, 0.190, 0.961),
    "04670": (5.0, 0.117, 0.952),
    "05200": (4.8, 0.088, 0.949),
    "04062": (4.7, 0.093, 0.946),
}


def run(runner: Runner, cohort: str, method: str, settings: list[str], *options: str) -> Results:
    chip, preset, _ = COHORTS[cohort]
    annotation = runner.data / "platforms" / f"{chip}.tsv.gz"
    chosen = [f"--set={setting.format(preset=preset)}" for setting in settings]
    return runner.run(cohort, "class", annotation, "--method", method, *chosen, *options)


def plain(runner: Runner) -> Iterator[list[object]]:
    for cohort, (_, _, paper) in COHORTS.items():
        results = run(runner, cohort, "ga", [], "--protocol", "published")
        published, stability = results["published"]["accuracy"], results["stability"]["nogueira"]
        yield [cohort, paper, published, held_out(results, "accuracy"), stability]


def consensus(runner: Runner) -> Iterator[list[object]]:
    for name, settings in VARIANTS.items():
        runs = (run(runner, cohort, "pathway-ga", settings) for cohort in COHORTS)
        cells = (f"{held_out(r, 'accuracy'):.3f}, {r['stability']['nogueira']:.2f}" for r in runs)
        yield [name, *cells]


def strategies(runner: Runner) -> Iterator[list[object]]:
    pathways = ",".join(name for name in LEUKEMIA if name.isdigit())
    settings = ["strategies=true", "search=single", f"pathways={pathways}"]
    options = ["--protocol", "published", "--classifier", "lda", "--scale", "as-given"]
    results = run(runner, "golub_leukemia", "pathway-ga", settings, *options)
    published = results["published"]["strategies"]["strategies"]
    for ours, honest in zip(published, results["strategies"]["strategies"], strict=True):
        pathway = ours["pathway"][0] if ours["pathway"] else None
        paper = LEUKEMIA.get(pathway or str(ours["strategy"]), ("–",) * 3)
        genes, robustness = ours["stability"]["mean_genes"], ours["stability"]["robustness"]
        measured = (f"{genes:.1f}", f"{robustness:.3f}", f"{ours['accuracy']:.3f}")
        pairs = (f"{theirs} / {mine}" for theirs, mine in zip(paper, measured, strict=True))
        yield [f"Pathway {pathway}" if pathway else ours["name"], *pairs, honest["accuracy"]]


def main(runner: Runner) -> None:
    print_table(["Cohort", "Paper", "Published protocol", "Held-out", "Stability"], plain(runner))
    print_table(["Held-out accuracy, stability", *COHORTS], consensus(runner))
    header = ["Strategy", "Genes", "Robustness", "Published accuracy", "Held-out accuracy"]
    print_table(header, strategies(runner))
