"""One file a collection. A row is: ID, name, gaps between sorted Entrez IDs, phrases..."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from math import comb
from pathlib import Path

from . import tables
from .packages import Sources

RETIRED_KEGG_NAMES = {
    "00072": "Synthesis and degradation of ketone bodies",
    "00300": "Lysine biosynthesis",
    "00460": "Cyanoamino acid metabolism",
    "00471": "D-Glutamine and D-glutamate metabolism",
    "00472": "D-Arginine and D-ornithine metabolism",
    "04320": "Dorso-ventral axis formation",
}
FIRST_DISEASE_MAP = "05000"
PROCESSES_A_SET = 25


@dataclass
class GeneSet:
    id: str
    name: str
    genes: set[int]
    phrases: list[str] = field(default_factory=list)


def grouped(sources: Sources, query: str, names: dict[str, str]) -> list[GeneSet]:
    members = defaultdict(set)
    for key, gene in sources.genes.execute(query):
        members[key].add(int(gene))
    return [GeneSet(key, names[key], genes) for key, genes in sorted(members.items())]


def upper_tail(overlap: int, size: int, drawn: int, universe: int) -> float:
    """Hypergeometric P(X >= overlap), for an overlap above the mean."""
    term = comb(size, overlap) * comb(universe - size, drawn - overlap) / comb(universe, drawn)
    total = 0.0
    for k in range(overlap, min(size, drawn) + 1):
        total += term
        term *= (size - k) * (drawn - k) / ((k + 1) * (universe - size - drawn + k + 1))
    return total


def add_processes(sets: list[GeneSet], processes: list[GeneSet]) -> None:
    """Describes each set by the biological processes most over-represented in it."""
    universe = set().union(*(each.genes for each in sets))
    sizes = {}
    of_gene = defaultdict(list)
    for process in processes:
        genes = process.genes & universe
        if 3 <= len(genes) <= 500:
            sizes[process.name] = len(genes)
            for gene in genes:
                of_gene[gene].append(process.name)
    for each in sets:
        drawn = len(each.genes)
        overlaps = Counter(name for gene in each.genes for name in of_gene[gene])
        tested = sorted(
            (upper_tail(overlap, sizes[name], drawn, len(universe)), name)
            for name, overlap in overlaps.items()
            if overlap >= 3 and overlap * len(universe) >= 2 * sizes[name] * drawn
        )
        each.phrases += [name for p, name in tested[:PROCESSES_A_SET] if p * len(sizes) < 0.05]


def add_diseases(kegg: list[GeneSet]) -> None:
    """Adds the names of the disease maps that lie mostly inside each pathway."""
    diseases = [each for each in kegg if each.id >= FIRST_DISEASE_MAP]
    for each in kegg:
        each.phrases += [
            disease.name
            for disease in diseases
            if disease is not each and 2 * len(disease.genes & each.genes) >= len(disease.genes)
        ]


def msigdb(sources: Sources) -> dict[str, list[GeneSet]]:
    collections = defaultdict(list)
    for collection, key, source, description, members in sources.table("msigdb"):
        genes = set(map(int, members.split()))
        if collection == "H":
            name = key.removeprefix("HALLMARK_").replace("_", " ")
            each = GeneSet(key, name, genes, [description])
        elif collection == "TFT:GTRD":
            each = GeneSet(key, "Targets of " + key.removesuffix("_TARGET_GENES"), genes)
        elif collection == "MIR:MIR_Legacy":
            names = key.split("_")[1:]
            each = GeneSet(key, "Targets of " + ", ".join(names).replace("MIR", "miR-"), genes)
        else:
            each = GeneSet(source, description, genes)
        collections[collection].append(each)
    return collections


def build(sources: Sources, out: Path) -> None:
    def write(name: str, sets: list[GeneSet]) -> None:
        def gaps(genes: set[int]) -> str:
            return " ".join(str(b - a) for a, b in pairwise([0, *sorted(genes)]))

        rows = ([each.id, each.name, gaps(each.genes), *each.phrases] for each in sets)
        tables.write(out / f"{name}.tsv.gz", rows)

    terms = dict(sources.genes.execute("SELECT go_id, term FROM ontology.go_term"))
    query = "SELECT go_id, gene_id FROM go_bp_all JOIN genes USING (_id)"
    processes = grouped(sources, query, terms)
    names = RETIRED_KEGG_NAMES | {key: name for key, name in sources.table("kegg_names")}
    kegg = grouped(sources, "SELECT path_id, gene_id FROM kegg JOIN genes USING (_id)", names)
    others = msigdb(sources)
    for sets in (kegg, others["H"], others["CP:REACTOME"]):
        add_processes(sets, processes)
    add_diseases(kegg)

    write("kegg", kegg)
    write("reactome", others["CP:REACTOME"])
    write("hallmark", others["H"])
    write("go-bp", [each for each in processes if 10 <= len(each.genes) <= 500])
    write("tf-targets", others["TFT:GTRD"])
    write("mirna-targets", others["MIR:MIR_Legacy"])
    write("phenotypes", [each for each in others["HPO"] if 10 <= len(each.genes) <= 500])
