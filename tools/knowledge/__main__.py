"""Usage, from the repository's root: python3 -m tools.knowledge WORK_FOLDER"""

import argparse
from pathlib import Path

from . import examples, gene_sets, identifiers, packages


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled knowledge and examples.")
    parser.add_argument("work", type=Path, help="folder for the downloaded packages (about 1 GB)")
    sources = packages.fetch(parser.parse_args().work.resolve())
    www = Path(__file__).resolve().parents[2] / "www"
    identifiers.build(sources, www / "knowledge")
    gene_sets.build(sources, www / "knowledge")
    examples.build(sources, www / "examples")


main()
