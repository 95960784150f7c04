"""The model of whether a short form, where a text has it, means the firm."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import orjson
import rjieba

from mingshi.names.registered import Firm
from mingshi.text.terms import commonness_of
from mingshi.weights import WEIGHTS

FILENAME = "short-form-usage.json"

_USES_READ, _CUT_REACH = 4, 5
_RARITY_STEP = 3
_FIXED_TAILS = ("股份", "集团", "控股", "公司")
_DIGITS = str.maketrans("123456789", "0" * 9)


def form_features(form: str, firm: Firm, chance: float, share: float) -> list[str]:
    """`share` is the firm's part in the chances of all the listed firms that have the form."""
    name = firm.place + firm.body
    tail = form[-2:] if form.endswith(_FIXED_TAILS) else ""
    shape = "st" if form.startswith("st") else "whole" if form in (name, firm.body) else "skips"
    if shape == "skips" and (name.startswith(form) or firm.body.startswith(form)):
        shape = "opens"
    shape += "+place" * bool(firm.place and form.startswith(firm.place))
    return [
        f"chance {round(math.log2(min(chance, 1)))}",
        f"share {int(4 * share)}",
        f"shape {shape} {min(len(form), 5)}",
        f"tail {tail} {shape.startswith('skips')}",
        *_string_features(form),
    ]


def context_features(folded: str, starts: Sequence[int], size: int) -> list[str]:
    features = {f"uses {min(len(starts), _USES_READ)}"}
    is_cut_out = False
    for start in starts[:_USES_READ]:
        end = start + size
        before = folded[max(start - 2, 0) : start].rjust(2, "\n").translate(_DIGITS)
        after = folded[end : end + 2].ljust(2, "\n").translate(_DIGITS)
        features |= {f"<{before[1]}", f"<{before}", f">{after[0]}", f">{after}"}
        first = max(start - _CUT_REACH, 0)
        cuts = {0, *(to for _, _, to in _dictionary_words(folded[first : end + _CUT_REACH]))}
        is_cut_out |= start - first in cuts and end - first in cuts
    return [*features, f"cut {is_cut_out} {min(size, 4)}"]


def probability(features: Sequence[str]) -> float:
    weights = _tables()["weights"]
    return 1 / (1 + math.exp(-sum(weights.get(feature, 0.0) for feature in features)))


@cache
def trade_words() -> frozenset[str]:
    """Return the words that firms' names have after the brand."""
    return frozenset(_tables()["trades"])


@lru_cache(maxsize=1 << 14)
def _string_features(form: str) -> tuple[str, ...]:
    bare = form.removeprefix("st")
    head, tail = (commonness_of(part) // _RARITY_STEP for part in (bare[:2], bare[-2:]))
    whole = min(commonness_of(form[at : at + 3]) for at in range(len(form) - 2)) // _RARITY_STEP
    size = min(len(form), 4)
    return (
        f"head {head} {size}",
        f"end {tail} {size}",
        f"whole {whole} {size}",
        f"word {rjieba.tag(form)[0][1] if rjieba.has_word(form) else ''} {size}",
        f"opens with {rjieba.tag(bare[:2])[0][1] if rjieba.has_word(bare[:2]) else ''}",
        f"trade {bare[:2] in trade_words()} {bare[-2:] in trade_words()} {size}",
    )


def _dictionary_words(text: str) -> list[tuple[str, int, int]]:
    words: list[tuple[str, int, int]] = rjieba.tokenize(text, hmm=False)
    return words


@cache
def _tables() -> Mapping[str, Any]:
    tables: dict[str, Any] = orjson.loads((WEIGHTS / FILENAME).read_bytes())
    return tables
