"""The clustering paper's two tables, under both protocols."""

from collections.abc import Iterator

from .runner import Results, Runner, held_out, print_table

# The paper's mean and best silhouette, cut, genes and accuracy.
PAPER = {
    "AGNES": (0.519, 0.912, 44, 76, 0.887),
    "DIANA": (0.456, 0.843, 75, 146, 0.887),
    "Eisen": (0.489, 0.912, 62, 90, 0.887),
}


def silhouettes(automatic: Results) -> Iterator[list[object]]:
    sources = {
        "raw": automatic["published"]["search"]["clusters"],
        "prepared": automatic["details"]["clusters"],
    }
    for place, (name, (mean, best, cut, _, _)) in enumerate(PAPER.items()):
        yield [name, "paper", mean, best, 2, cut]
        for source, trees in sources.items():
            keys = ["mean_silhouette", "best_silhouette", "best_level", "clusters"]
            yield [name, source, *(trees[place][key] for key in keys)]


def accuracies(results: Results) -> list[object]:
    published, accuracy = results["published"], results["performance"]["accuracy"]
    interval = f"{accuracy['low']:.2f} to {accuracy['high']:.2f}"
    return [
        f"{published['mean_genes']:.0f}, {published['accuracy']:.3f}",
        f"{results['stability']['mean_genes']:.0f}, {held_out(results, 'accuracy'):.3f} ({interval})",
    ]


def main(runner: Runner) -> None:
    def run(*settings: str) -> Results:
        options = ["--method=cluster", "--protocol=published", *(f"--set={s}" for s in settings)]
        return runner.run("alon_colon", "class", *options)

    automatic = run()
    header = ["Tree", "Values", "Mean silhouette", "Best", "Clusters at best", "Cut"]
    print_table(header, silhouettes(automatic))
    rows: list[list[object]] = [
        [
            f"{name} at {cut}",
            f"{genes}, {accuracy:.3f}",
            *accuracies(run(f"tree={name}", f"clusters={cut}")),
        ]
        for name, (_, _, cut, genes, accuracy) in PAPER.items()
    ]
    rows.append(["Automatic", "", *accuracies(automatic)])
    print_table(["Tree and cut", "Paper", "Published protocol", "Held out"], rows)
