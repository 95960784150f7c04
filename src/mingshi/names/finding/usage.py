"""The model of whether a short form, where a text has it, means the firm."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import orjson
import rjieba

from mingshi.names.registered import Firm, opening_place
from mingshi.text.terms import commonness_of
from mingshi.text.words import is_cut
from mingshi.weights import WEIGHTS

FILENAME = "short-form-usage.json"

_USES_READ = 4
_RARITY_STEP = 3
_LEAST_CHANCE = 2**-13
_FIXED_TAILS = ("股份", "集团", "控股", "公司")
_STOCKS_TAILS = ("股份", "a")
_OPENING, _MARKET_WORDS = 400, 3
_MARKET = re.compile(
    "股[东权价票]|[增减]持|公告|净利|[年季]报|上市公司|[涨跌]停|[停复]牌|重组|[收并回]购|质押|定增|证券|证监会|"
    r"实控人|中标|业绩|子公司|[^\d]\d{6}\)"
)
_ACTS = re.compile(
    r":|\(s?[hz]?\d{6}|[\d月日早午晚间]*(?:发布|披露)?公告|半?年报|.季[报度]|拟|控股|股[东价]|实控人|董事|"
    r"总[裁经]|旗下|[全子]资?公司|净利|[涨跌]停|中标|终止|20\d\d年"
)
_INTRODUCES = re.compile(r"(?:公司|企业|股东|厂商|[原被]告|收购|入股|控股|持有|[增减]持)$")
_NO_PHRASE = re.compile("^st|(?:股份|银行|证券|人寿|[药钢纸酒锂钼铝铜]业)$")
_EVERYDAY = 14
_DIGITS = str.maketrans("123456789", "0" * 9)


def form_features(form: str, firm: Firm, chance: float) -> list[str]:
    name = firm.place + firm.body
    tail = form[-2:] if form.endswith(_FIXED_TAILS) else "a" * form.endswith(("a", "b"))
    shape = "st" if form.startswith("st") else "whole" if form in (name, firm.body) else "skips"
    if shape == "skips" and (name.startswith(form) or firm.body.startswith(form)):
        shape = "opens"
    shape += "+place" * bool(firm.place and form.startswith(firm.place))
    return [
        f"chance {round(math.log2(min(max(chance, _LEAST_CHANCE), 1)))}",
        f"shape {shape} {min(len(form), 5)}",
        f"tail {tail} {shape.startswith('skips')}",
        # How common the words are says less, where the ending alone shows a firm.
        *(f"{each} {tail in _STOCKS_TAILS or shape == 'st'}" for each in _string_features(form)),
    ]


def market_words(folded: str) -> int:
    """Count the different words of the stock market that a text opens with, up to a few."""
    return min(len(set(_MARKET.findall(folded, 0, _OPENING))), _MARKET_WORDS)


def context_features(folded: str, starts: Sequence[int], size: int, market: int) -> list[str]:
    features = {f"uses {min(len(starts), _USES_READ)}", f"market {market}"}
    for start in starts[:_USES_READ]:
        end = start + size
        before = folded[max(start - 2, 0) : start].rjust(2, "\n").translate(_DIGITS)
        after = folded[end : end + 2].ljust(2, "\n").translate(_DIGITS)
        features |= {f"<{before[1]}", f"<{before}", f">{after[0]}", f">{after}"}
        opens, does = not before[1].isalpha(), acts(folded, start, size)
        features.add(f"stands {opens} {not after[0].isalpha()} {does} {market > 0}")
        if start < 2:
            features.add(f"leads {market > 0}")
    does = any(acts(folded, start, size) for start in starts[:_USES_READ])
    features.add(
        f"everyday {is_everyday(folded[starts[0] : starts[0] + size])} {does} {market > 0}"
    )
    is_whole = any(is_cut_out(folded, start, size) for start in starts[:_USES_READ])
    return [*features, f"cut {is_whole} {min(size, 4)}"]


@lru_cache(maxsize=1 << 14)
def is_everyday(form: str) -> bool:
    """Whether the form could well be ordinary words or a place: 新希望, 消费金融, 长白山."""
    if _NO_PHRASE.search(form):
        return False
    pairs = (form[:2], form[1:]) if len(form) == 3 else (form[:2],)
    return rjieba.has_word(form) or max(map(commonness_of, pairs)) >= _EVERYDAY


@lru_cache(maxsize=1 << 12)
def is_ordinary(written: str) -> bool:
    """Whether the dictionary has all the words after any place, and none of them as a name."""
    if _NO_PHRASE.search(written) or written.endswith(_FIXED_TAILS):
        return False
    words = rjieba.tag(written[opening_place(written)[1] :], False)
    return all(len(word) > 1 and not tag.startswith(("nr", "nz", "nt")) for word, tag in words)


def is_cut_out(folded: str, start: int, size: int) -> bool:
    return is_cut(folded, start) and is_cut(folded, start + size)


def is_brandless(firm: Firm) -> bool:
    """Whether the name is only a place and a trade, as 浙江省新能源投资集团 is."""
    return not trade_words().isdisjoint((firm.body[:2], firm.body[:3]))


def acts(folded: str, start: int, size: int) -> bool:
    """Whether the words around the form are those that go with a firm."""
    return bool(_ACTS.match(folded, start + size)) or introduces(folded, start)


def introduces(folded: str, start: int) -> bool:
    return bool(_INTRODUCES.search(folded[max(start - 4, 0) : start]))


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


@cache
def _tables() -> Mapping[str, Any]:
    tables: dict[str, Any] = orjson.loads((WEIGHTS / FILENAME).read_bytes())
    return tables
