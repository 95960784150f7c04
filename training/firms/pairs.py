"""Registered names with their short ones."""

import re
from pathlib import Path
from typing import NamedTuple

from mingshi.names.registered import Firm, parse_firm
from mingshi.text.fold import name_key
from training import corpus

_WARNING = re.compile(r"^(?:s?\*?st|pt)")
_SHARE_CLASS = re.compile(r"(?<=\w{2}[^ -~])[ab]$")


class Pair(NamedTuple):
    name: str
    firm: Firm
    short: str
    is_listed: bool


def pairs(data: Path) -> list[Pair]:
    listed = [line.split("\t") for line in corpus.lines(data / "train/firm-short-names.tsv")][1:]
    rows = [(name, short, True) for name, short in listed]
    private = corpus.records(data / "train/private-firms.jsonl.xz")
    rows += [(row["registered"], row["brand"], False) for row in private]
    reserved = corpus.reserved_names(data)
    return [
        Pair(name_key(name), firm, plain(short), is_listed)
        for name, short, is_listed in rows
        if (firm := parse_firm(name_key(name))) and name_key(short) not in reserved
    ]


def plain(short: str) -> str:
    """Return a stock's name with any warning as "st", and no class of share unless it needs one."""
    return _SHARE_CLASS.sub("", _WARNING.sub("st", name_key(short)))
