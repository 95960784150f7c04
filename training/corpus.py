"""Read the training material. `data` is the folder that holds `train/` and `reserved-names.txt`."""

import json
import lzma
import zlib
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mingshi.text.fold import name_key
from mingshi.text.lexicon import lexicon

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


def held_out(name: str, percent: int) -> bool:
    """Split by name, so that a held-out figure is one for names never trained on."""
    return zlib.crc32(name_key(name).encode()) % 100 < percent


def surnames(count: int) -> list[str]:
    """Return the commonest surnames, as `training.lexicon` counted them."""
    rarity = lexicon()["surnames"]
    return sorted(rarity, key=rarity.get)[:count]


def dictionary() -> Iterator[tuple[str, int, str]]:
    """Yield the word, count and part of speech of each line of jieba's dictionary."""
    package = find_spec("jieba")
    assert package and package.origin, "install the train extra"
    for word, count, part in map(str.split, lines(Path(package.origin).with_name("dict.txt"))):
        yield word, int(count), part


def pairs(folder: Path) -> Iterator[tuple[dict[str, Any], str, str]]:
    """Yield the document, name and label of each line of a folder's `gold.tsv`."""
    documents = {row["id"]: row for row in records(folder / "docs.jsonl")}
    for doc, name, label in map(str.split, list(lines(folder / "gold.tsv"))[1:]):
        yield documents[doc], name, label


def labelled(kind: str) -> list[dict[str, Any]]:
    paths = sorted((LABELS / kind).glob("*.jsonl"))
    return [row for path in paths for row in records(path)]


def table(kind: str) -> list[list[str]]:
    paths = sorted((LABELS / kind).glob("*.tsv"))
    return [line.split("\t") for path in paths for line in lines(path)]
