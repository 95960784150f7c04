"""Read the training material. `data` is the folder that holds `train/` and `reserved-names.txt`."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mingshi.text.fold import name_key

LABELS = Path(__file__).parent / "labels"


def lines(path: Path) -> Iterator[str]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8-sig") as file:
        yield from (line.rstrip("\n") for line in file if line.strip())


def records(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, lines(path))


def news(data: Path) -> Iterator[dict[str, Any]]:
    for path in sorted((data / "train/news").glob("*.jsonl.xz")):
        yield from records(path)


def reserved_names(data: Path) -> frozenset[str]:
    """Return the keys of the benchmarks' names, at which no training example may aim."""
    return frozenset(map(name_key, lines(data / "reserved-names.txt")))
