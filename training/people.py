"""Who is who in the training material, and which names each model may learn from."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from mingshi.text.fold import name_key
from training import corpus

# The combination must see the encoder as it behaves on strangers.
_HELD_FROM_ENCODER = 25


def labelled(kind: str) -> list[dict[str, Any]]:
    paths = sorted((corpus.LABELS / kind).glob("*.jsonl"))
    return [row for path in paths for row in corpus.records(path)]


def table(kind: str) -> list[list[str]]:
    paths = sorted((corpus.LABELS / kind).glob("*.tsv"))
    return [line.split("\t") for path in paths for line in corpus.lines(path)]


def biography_matches() -> dict[int, dict[str, str]]:
    """Return, by a biography's line number, the label of each article that was checked."""
    matches: dict[int, dict[str, str]] = defaultdict(dict)
    for line, doc, label in table("matches"):
        matches[int(line)][doc] = label
    return matches


class Split:
    def __init__(self, data: Path) -> None:
        self._reserved = corpus.reserved_names(data)
        tasks = [*corpus.records(data / "train/watchlist/kb.jsonl"), *labelled("identities")]
        self._in_tasks = {name_key(row["name"]) for row in tasks}

    def usable(self, name: str) -> bool:
        return name_key(name) not in self._reserved

    def for_combination(self, name: str) -> bool:
        held = name_key(name) in self._in_tasks or corpus.held_out(name, _HELD_FROM_ENCODER)
        return held and self.usable(name)
