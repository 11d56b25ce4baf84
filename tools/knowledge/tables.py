"""Tab-separated text, written so that the same input gives the same bytes."""

import gzip
from collections.abc import Iterable
from pathlib import Path


def read(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def write(path: Path, rows: Iterable[Iterable[object]]) -> None:
    data = "".join("\t".join(map(str, row)) + "\n" for row in rows).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)
