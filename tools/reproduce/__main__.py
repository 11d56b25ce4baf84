"""Prints one module's tables: python3 -m tools.reproduce DATA TABLE."""

import argparse
import importlib
import pkgutil
from pathlib import Path

from .runner import Runner, build

MODULES = pkgutil.iter_modules([str(Path(__file__).parent)])
TABLES = sorted({module.name for module in MODULES} - {"__main__", "runner"})

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder described in docs/reproduction/README.md")
parser.add_argument("table", choices=TABLES)
parser.add_argument("--program", type=Path, help="a built fewgenes; by default, build this one")
arguments = parser.parse_args()
runner = Runner(arguments.data, arguments.program or build())
importlib.import_module(f".{arguments.table}", __package__).main(runner)
