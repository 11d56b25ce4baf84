"""The example studies, rounded to keep them small, and their index."""

import json
from dataclasses import dataclass
from pathlib import Path

from . import tables
from .packages import Sources


@dataclass(frozen=True)
class Example:
    id: str
    title: str
    description: str
    credit: str
    keywords: str | None
    decimals: int
    columns: list[str]
    """The first names the sample and the second is the outcome."""
    samples: dict[int, list[str]]
    """The samples to keep, by their position in the source."""
    source: str | None = None
    """The study whose values it uses, where that is not its own ID."""
    survival: bool = False


def describe(sources: Sources) -> list[Example]:
    def numbered(name: str, prefix: str) -> dict[int, list[str]]:
        return {i: [f"{prefix}{i + 1:02}", *row] for i, row in enumerate(sources.table(name))}

    followed = zip(
        sources.table("chiaretti_samples"), sources.table("chiaretti_follow_up"), strict=True
    )
    return [
        Example(
            "chiaretti",
            "Leukemia: BCR/ABL fusion",
            "79 adults with B-cell acute lymphoblastic leukemia, with the BCR/ABL fusion or "
            "with no known rearrangement (NEG). 12,625 probes.",
            "Chiaretti et al. 2004, Blood 103:2771; from the R package ALL (Artistic-2.0)",
            "leukemia",
            2,
            ["sample", "fusion", "stage", "sex", "age"],
            {
                i: [f"P{name}", fusion, stage, *rest]
                for i, (name, fusion, stage, *rest) in enumerate(sources.table("chiaretti_samples"))
                if fusion in ("BCR/ABL", "NEG") and stage.startswith("B")
            },
        ),
        Example(
            "relapse",
            "Leukemia: time to relapse",
            "88 adults with acute lymphoblastic leukemia, followed from remission until they "
            "were last seen. 64 relapsed. 12,625 probes.",
            "Chiaretti et al. 2004, Blood 103:2771; from the R package ALL (Artistic-2.0)",
            "leukemia",
            2,
            ["sample", "relapse", "relapse_free_days", "lineage", "sex", "age"],
            {
                i: [f"P{name}", "yes" if relapse == "TRUE" else "no", days, stage[0], *rest]
                for i, ((name, _, stage, *rest), (relapse, days)) in enumerate(followed)
                if relapse and days
            },
            source="chiaretti",
            survival=True,
        ),
        Example(
            "golub",
            "Leukemia: ALL or AML",
            "38 bone marrow samples of acute lymphoblastic or acute myeloid leukemia: the "
            "study's training set. 3,051 probes.",
            "Golub et al. 1999, Science 286:531; from the R package multtest (LGPL)",
            "leukemia",
            2,
            ["sample", "leukemia"],
            numbered("golub_samples", "L"),
        ),
        Example(
            "alon",
            "Colon: tumour or normal",
            "62 colon biopsies and 2,000 probes without gene names. Some patients gave two "
            "biopsies but are not identified, so results are a little optimistic.",
            "Alon et al. 1999, PNAS 96:6745; from the R package plsgenomics (GPL-2 or later)",
            None,
            0,
            ["sample", "tissue"],
            numbered("alon_samples", "C"),
        ),
        Example(
            "khan",
            "Childhood tumours: four types",
            "83 small round blue cell tumours and cell lines: Ewing sarcoma, rhabdomyosarcoma, "
            "neuroblastoma and Burkitt lymphoma. 2,308 clones without gene names.",
            "Khan et al. 2001, Nature Medicine 7:673; from the R package sda (GPL-3 or later)",
            None,
            2,
            ["sample", "tumour"],
            {i: r for i, r in enumerate(sources.table("khan_samples")) if r[1] != "non-SRBCT"},
        ),
    ]


def build(sources: Sources, out: Path) -> None:
    index = []
    for example in describe(sources):
        files = [f"{example.id}/expression.tsv.gz", f"{example.id}/samples.tsv"]
        rows = [["probe", *(row[0] for row in example.samples.values())]]
        source = example.source or example.id
        for number, (probe, *values) in enumerate(sources.table(f"{source}_values"), 1):
            rounded = (f"{float(values[i]):z.{example.decimals}f}" for i in example.samples)
            rows.append([probe or f"unnamed_{number}", *rounded])
        tables.write(out / files[0], rows)
        tables.write(out / files[1], [example.columns, *example.samples.values()])
        index.append(
            {
                "id": example.id,
                "title": example.title,
                "description": example.description,
                "credit": example.credit,
                "outcome": example.columns[1],
                "survival": example.survival,
                "keywords": example.keywords,
                "files": files,
            }
        )
    (out / "index.json").write_text(json.dumps(index, indent=2) + "\n", encoding="utf-8")
