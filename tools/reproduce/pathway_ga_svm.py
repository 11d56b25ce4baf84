"""Luque-Baena and others (2014): the strategies with an SVM, which take far longer than with LDA."""

from .pathway_ga import Strategies, print_strategies
from .runner import Runner

# The paper's Tables 4 and 5: genes, robustness and accuracy.
STRATEGIES: dict[str, Strategies] = {
    "golub_leukemia": {
        "GA on all genes": (4.9, 0.086, 0.916),
        "Pathway filter + GA": (4.9, 0.093, 0.921),
        "04640": (4.1, 0.136, 0.949),
        "05340": (30.8, 0.903, 0.939),
        "04662": (5.4, 0.114, 0.928),
        "04670": (5.3, 0.092, 0.914),
        "05200": (4.9, 0.075, 0.915),
        "04062": (5.0, 0.085, 0.909),
        "Consistency filter": (1.8, "–", 0.882),
        "Information gain": (9.0, "–", 0.934),
        "ReliefF": (9.0, "–", 0.905),
    },
    "singh_prostate": {
        "GA on all genes": (7.6, 0.113, 0.871),
        "Pathway filter + GA": (8.2, 0.106, 0.865),
        "00480": (26.2, 0.472, 0.889),
        "00040": (24.5, 0.789, 0.882),
        "04610": (9.1, 0.101, 0.871),
        "00980": (11.2, 0.129, 0.88),
        "04512": (9.0, 0.09, 0.861),
        "05215": (8.3, 0.105, 0.866),
        "Consistency filter": (3.2, "–", 0.825),
        "Information gain": (12.0, "–", 0.859),
        "ReliefF": (12.0, "–", 0.885),
    },
    "gordon_lung": {
        "GA on all genes": (3.8, 0.075, 0.968),
        "Pathway filter + GA": (3.9, 0.074, 0.97),
        "04144": (4.2, 0.103, 0.963),
        "04530": (3.6, 0.209, 0.971),
        "04514": (3.8, 0.13, 0.968),
        "04610": (5.3, 0.133, 0.963),
        "04010": (4.0, 0.107, 0.966),
        "05200": (4.1, 0.071, 0.962),
        "Consistency filter": (1.8, "–", 0.946),
        "Information gain": (22.0, "–", 0.989),
        "ReliefF": (22.0, "–", 0.985),
    },
}


def main(runner: Runner) -> None:
    print_strategies(runner, "svm", STRATEGIES)
