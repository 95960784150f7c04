"""The short names by which well-known bodies go: 央行, 中科院, 台积电. All text here is folded."""

import re
from functools import cache

import numpy as np

from mingshi.names.firms import is_subsequence
from mingshi.names.registered import LEGAL_FORM
from mingshi.text.terms import commonness_of
from mingshi.weights import WEIGHTS

_TABLE = "employers.npz"
_IMPLIED = re.compile(rf"^(?:中华人民共和国|财团法人|国立)|(?:集团)?(?:{LEGAL_FORM})$")
_OF_ANY_PLACE = re.compile("团?[省市州县区]|地区")
# 人大 is far more often the congress than the university.
_ANOTHER_WORD = 22


def known_as(key: str) -> frozenset[str]:
    return _short_names().get(_IMPLIED.sub("", key), frozenset())


@cache
def _short_names() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    with np.load(WEIGHTS / _TABLE) as arrays:
        for short, name in arrays["nicknames"].tolist():
            if _names_the_whole(short, name):
                key = _IMPLIED.sub("", name)
                found[key] = found.get(key, frozenset()) | {short}
    return found


def _names_the_whole(short: str, name: str) -> bool:
    """The table also leads from a part to its parent, as from 华山医院 to 复旦大学."""
    if _OF_ANY_PLACE.match(short):
        return False
    if len(short) > 2:
        return is_subsequence(short, name)
    fits = is_subsequence(short, name) or short[-1] == name[-1]
    return fits and commonness_of(short) < _ANOTHER_WORD
