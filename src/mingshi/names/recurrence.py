"""How many people a name that recurs in a collection may stand for."""

import math
import re

import rjieba

from mingshi.names.bearers import expected_bearers, surname_share
from mingshi.names.placeholders import is_placeholder
from mingshi.names.shapes import SURNAME

RARE = 4
_RARE_SURNAME = 1e-4
_OF_A_SHARED_NAME, _LONGEST_PART = 1000.0, 4
_TRANSLITERATED = re.compile("[斯尔姆逊顿森夫娃基奇科兹茨曼特克德拉卡布里尼]{2}|.[斯尔姆逊顿兹茨]$")


def recurring_bearers(key: str) -> float:
    """As `expected_bearers`, but a lone 约翰逊, 张某 or 沙漠 always has many."""
    if is_placeholder(key):
        return math.inf
    is_shared = _may_be_a_foreign_part(key) or _is_a_word(key)
    return max(expected_bearers(key), _OF_A_SHARED_NAME * is_shared)


def is_rare(key: str) -> bool:
    """Whether two documents with this name mean one person, unless their facts conflict."""
    return recurring_bearers(key) <= RARE


def _is_a_word(key: str) -> bool:
    """Parents like a name that makes a word with the surname."""
    return len(key) == 2 and rjieba.has_word(key) and not rjieba.tag(key)[0][1].startswith("nr")


def _may_be_a_foreign_part(key: str) -> bool:
    if key.isascii():
        return len(key) < 2 * _LONGEST_PART
    has_surname = len(SURNAME.findall(key)[0]) > 1 or surname_share(key[0]) > _RARE_SURNAME
    is_foreign = bool(_TRANSLITERATED.search(key)) or not (has_surname or len(key) == 3)
    return is_foreign and len(key) <= _LONGEST_PART
