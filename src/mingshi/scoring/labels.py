"""Labels, from links or from files."""

import csv
import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from mingshi.records import Kind, Link

_OUT = re.compile(r"out_\d+", re.IGNORECASE)


class Label(NamedTuple):
    """`id` is the entry's or the Out cluster's. Kind `no` means only "not linked"."""

    kind: Kind | Literal["no"]
    id: str = ""


NOT_A_NAME = Label("other")
Pair = tuple[str, str]
Labels = Mapping[Pair, Label]


def labels_of(links: Iterable[Link]) -> dict[Pair, Label]:
    """Return the main bearers' labels, by name and document."""
    return {
        (link.name, link.doc): _label(link.label, link.kind) for link in links if not link.bearer
    }


def read_labels(path: str | os.PathLike[str]) -> dict[Pair, Label]:
    path = Path(path)
    labels = {}
    for file in sorted(path.glob("*.ans")) if path.is_dir() else [path]:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
        if file.suffix == ".ans":
            for doc, label in map(str.split, lines):
                labels[file.stem, f"{file.stem}/{doc}"] = _label(label, "")
            continue
        rows = (
            map(json.loads, lines)
            if file.suffix == ".jsonl"
            else csv.DictReader(lines, delimiter="\t")
        )
        for row in rows:
            if not int(row.get("bearer", 0)):
                labels[row["name"], row["doc"]] = _label(row["label"], row.get("kind", ""))
    return labels


def _label(text: str, kind: str) -> Label:
    if kind == "other" or (not kind and text.lower() == "other"):
        return NOT_A_NAME
    if kind == "out" or (not kind and _OUT.fullmatch(text)):
        return Label("out", text)
    return Label("no") if not kind and text.lower() == "no" else Label("entity", text)
