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
# The paper's Tables 4 and 5 with LDA: genes, robustness and accuracy.
Strategies = dict[str, tuple[float, float | str, float]]
STRATEGIES: dict[str, Strategies] = {
    "golub_leukemia": {
        "GA on all genes": (4.5, 0.077, 0.954),
        "Pathway filter + GA": (4.5, 0.095, 0.953),
        "04640": (4.5, 0.175, 0.964),
        "05340": (31.8, 0.702, 0.971),
        "04662": (5.4, 0.190, 0.961),
        "04670": (5.0, 0.117, 0.952),
        "05200": (4.8, 0.088, 0.949),
        "04062": (4.7, 0.093, 0.946),
        "Consistency filter": (1.8, "–", 0.859),
        "Information gain": (9, "–", 0.931),
        "ReliefF": (9, "–", 0.933),
    },
    "gordon_lung": {
        "GA on all genes": (3.5, 0.083, 0.975),
        "Pathway filter + GA": (3.9, 0.071, 0.977),
        "04144": (4.3, 0.140, 0.981),
        "04530": (3.8, 0.180, 0.983),
        "04514": (4.4, 0.127, 0.977),
        "04610": (5.7, 0.145, 0.976),
        "04010": (4.0, 0.098, 0.979),
        "05200": (4.0, 0.079, 0.975),
        "Consistency filter": (1.8, "–", 0.941),
        "Information gain": (22, "–", 0.987),
        "ReliefF": (22, "–", 0.979),
    },
    "singh_prostate": {
        "GA on all genes": (6.1, 0.084, 0.912),
        "Pathway filter + GA": (5.9, 0.092, 0.906),
        "00480": (14.3, 0.302, 0.908),
        "00040": (23.2, 0.485, 0.911),
        "04610": (7.0, 0.170, 0.910),
        "00980": (8.3, 0.164, 0.914),
        "04512": (7.6, 0.123, 0.900),
        "05215": (7.0, 0.147, 0.912),
        "Consistency filter": (3.2, "–", 0.815),
        "Information gain": (12, "–", 0.917),
        "ReliefF": (12, "–", 0.902),
    },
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


def strategies(
    runner: Runner, cohort: str, classifier: str, reported: Strategies
) -> Iterator[list[object]]:
    pathways = ",".join(name for name in reported if name.isdigit())
    settings = ["strategies=true", "search=relevance", f"pathways={pathways}"]
    options = ["--protocol", "published", "--classifier", classifier, "--scale", "as-given"]
    results = run(runner, cohort, "pathway-ga", settings, *options, "--repeats", "2")
    published = results["published"]["strategies"]["strategies"]
    for ours, honest in zip(published, results["strategies"]["strategies"], strict=True):
        pathway = ours["pathway"][0] if ours["pathway"] else None
        paper = reported[pathway or ours["name"]]
        genes, robustness = ours["stability"]["mean_genes"], ours["stability"]["robustness"]
        measured = (f"{genes:.1f}", f"{robustness:.3f}", f"{ours['accuracy']:.3f}")
        pairs = (f"{theirs} / {mine}" for theirs, mine in zip(paper, measured, strict=True))
        yield [f"Pathway {pathway}" if pathway else ours["name"], *pairs, honest["accuracy"]]


def print_strategies(runner: Runner, classifier: str, reported: dict[str, Strategies]) -> None:
    for cohort, own in reported.items():
        header = [cohort, "Genes", "Robustness", "Published accuracy", "Held-out accuracy"]
        print_table(header, strategies(runner, cohort, classifier, own))


def main(runner: Runner) -> None:
    print_table(["Cohort", "Paper", "Published protocol", "Held-out", "Stability"], plain(runner))
    print_table(["Held-out accuracy, stability", *COHORTS], consensus(runner))
    print_strategies(runner, "lda", STRATEGIES)
