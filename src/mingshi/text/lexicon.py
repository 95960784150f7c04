"""The shipped tables of divisions and of the characters in personal names."""

import math
from functools import cache
from typing import Any

import orjson

from mingshi.weights import WEIGHTS


@cache
def lexicon() -> dict[str, Any]:
    tables: dict[str, Any] = orjson.loads((WEIGHTS / "lexicon.json").read_bytes())
    return tables


def surname_rarity(char: str) -> float:
    """Return minus the log of a surname's share of people, and infinity for what is no surname."""
    rarity: float = lexicon()["surnames"].get(char, math.inf)
    return rarity
