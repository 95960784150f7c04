"""How alike two short texts are, by the rare pairs of characters that they share."""

import math
from collections.abc import Iterable

import numpy as np

from mingshi.text.fold import to_codes
from mingshi.text.terms import COMMONEST, commonness, gram_keys

Wording = dict[int, float]
_FIRST_LETTER, _RAREST = 0x3400, 8


def wording(folded: str) -> Wording:
    """Return a unit vector."""
    codes = to_codes(folded).astype(np.int64)
    if len(codes) < 2:
        return {}
    is_chinese = codes >= _FIRST_LETTER
    keys = np.unique(gram_keys(codes, 2)[is_chinese[1:] & is_chinese[:-1]])
    weights = (1 - np.maximum(commonness(keys), _RAREST) / (COMMONEST + 1)) ** 2
    return dict(
        zip(keys.tolist(), (weights / (np.linalg.norm(weights) or 1)).tolist(), strict=True)
    )


def pooled(wordings: Iterable[Wording]) -> Wording:
    total: Wording = {}
    for each in wordings:
        for key, weight in each.items():
            total[key] = total.get(key, 0) + weight
    length = math.hypot(*total.values())
    return {key: weight / length for key, weight in total.items()}


def likeness(first: Wording, second: Wording) -> float:
    return sum(first[key] * second[key] for key in first.keys() & second.keys())
