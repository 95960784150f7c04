"""Read the People's Daily corpus as paragraphs with entity spans."""

import re
from pathlib import Path
from typing import NamedTuple

from training.corpus import lines

_TYPES = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
_TOKEN = re.compile(r"(\[?)(\S+)/([A-Za-z]+)(?:\]([a-z]+))?")


class Example(NamedTuple):
    text: str
    spans: list[tuple[int, int, str]]


def articles(data: Path) -> list[list[Example]]:
    by_id: dict[str, list[Example]] = {}
    for line in lines(data / "train/ner/peoples-daily-199801.txt.xz"):
        paragraph_id, _, tokens = line.partition(" ")
        by_id.setdefault(paragraph_id.rpartition("-")[0], []).append(paragraph(tokens))
    return list(by_id.values())


def paragraph(tokens: str) -> Example:
    text, spans = "", []
    for word, tag in units_of(tokens):
        if tag in _TYPES:
            spans.append((len(text), len(text) + len(word), _TYPES[tag]))
        text += word
    return Example(text, spans)


def units_of(tokens: str) -> list[tuple[str, str]]:
    """Return the words, with compounds joined, and surnames joined to their given names."""
    units: list[tuple[str, str]] = []
    opened, after_surname = 0, False
    for opens, word, tag, compound in _TOKEN.findall(tokens):
        if opens:
            opened = len(units)
        is_part = tag == "nr" and len(word) <= 2
        if is_part and after_surname and not opens:
            word = units.pop()[0] + word
        after_surname = is_part and not after_surname and not compound
        units.append((word, tag))
        if compound:
            units[opened:] = [("".join(word for word, _ in units[opened:]), compound)]
    return units
