"""Who is who in the training material, and the one split by person that all training uses."""

import zlib
from collections import defaultdict
from pathlib import Path

from mingshi.text.fold import name_key
from training import corpus

# The combination must see every other model as it behaves on strangers.
HELD_OUT = 25
FOLDS = 3
SPLIT = f"by name: {HELD_OUT}% of names, and those of labelled tasks, are only the combination's"


def biography_matches() -> dict[int, dict[str, str]]:
    """Return, by a biography's line number, the label of each article that was checked."""
    matches: dict[int, dict[str, str]] = defaultdict(dict)
    for line, doc, label in corpus.table("matches"):
        matches[int(line)][doc] = label
    return matches


def fold_of(name: str) -> int:
    """Divide the combination's own people again, for its out-of-fold predictions."""
    return zlib.crc32(name_key(name).encode()) // 100 % FOLDS


class Split:
    def __init__(self, data: Path) -> None:
        self._reserved = corpus.reserved_names(data)
        tasks = [
            *corpus.records(data / "train/watchlist/kb.jsonl"),
            *corpus.labelled("identities"),
            *corpus.labelled("rows"),
        ]
        self._in_tasks = {name_key(row["name"]) for row in tasks}

    def usable(self, name: str) -> bool:
        return name_key(name) not in self._reserved

    def for_combination(self, name: str) -> bool:
        held = name_key(name) in self._in_tasks or corpus.held_out(name, HELD_OUT)
        return held and self.usable(name)
