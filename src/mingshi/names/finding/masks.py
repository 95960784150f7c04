"""Find people whom a text calls 王某, 王*平, 王姓, 王董事长 or 林市長志遠."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import rjieba

from mingshi.names.bearers import expected_bearers
from mingshi.names.finding.hits import AFTER_A_NAME, Hit
from mingshi.names.finding.pointers import TITLE, Surroundings
from mingshi.names.finding.roll import Roll
from mingshi.names.guesses import Kind
from mingshi.names.shapes import SURNAME
from mingshi.names.variants import surname_variants
from mingshi.records import Span
from mingshi.text.fold import CHINESE
from mingshi.text.lexicon import lexicon
from mingshi.text.terms import commonness_of

_MASKS = "某*×○〇ox□△"
_MASK = rf"[{_MASKS}]{{1,2}}(?![a-z\d{_MASKS}])"
_SIGN = re.compile(
    rf"(?:(?P<mask>{_MASK})|姓(?![名氏])|先生|女士|小姐|(?P<title>{TITLE.pattern}|总|董))"
)
# These surnames are mostly other words before a title, or before 某公司.
_BEFORE_A_TITLE = frozenset("任原于向和与及由从经时代副前现该本全")
_PREPOSITIONS = frozenset("任于向和与及由从经同在到来连曾")
_SOME_THING = re.compile(
    "某?(?:公司|企业|集团|银行|医院|大学|学校|单位|平台|品牌|[省市县区镇村地部些个种一])"
)
_ANY_GIVEN = "..?"
_EVERYDAY = 16
_PEOPLE, _RARE_CHARACTER = 1.4e9, 10.0


class _Reading(NamedTuple):
    """`given` is a pattern, and `known` the character of the given name that the text shows."""

    surname: str
    span: Span
    given: str = _ANY_GIVEN
    known: str = ""


class MaskSpotter:
    def __init__(self, listed: Mapping[str, str], roll: Roll) -> None:
        self._listed, self._roll = listed, roll

    @cached_property
    def _openings(self) -> set[str]:
        return {each for key in {key[0] for key in self._listed} for each in surname_variants(key)}

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        split: list[Hit] = []
        masked: list[Hit] = []
        for sign in _SIGN.finditer(folded):
            readings = [each for each in _readings(folded, sign) if each[0][0] in self._openings]
            if readings and sign["title"] and (hit := self._split(folded, readings)):
                split.append(hit)
            elif readings:
                masked += self._pointed_to(folded, readings, sign["title"] or "")
        # A name that the text also has in full needs no weak spelling.
        named = {hit.listed for hit in (*hits, *split)} if masked else ()
        return [*hits, *split, *(hit for hit in masked if hit.listed not in named)]

    def _split(self, folded: str, readings: list[_Reading]) -> Hit | None:
        """Find a listed name whose given name follows the title."""
        for surname, (start, end), *_ in readings:
            for given in (folded[end : end + 2], folded[end : end + 1]):
                for key in (each + given for each in surname_variants(surname)):
                    if given and key in self._listed and _is_given(folded, end, given):
                        span = start, end + len(given)
                        return Hit.guessed(Kind.SPLIT, key, span, expected_bearers(key))
        return None

    def _pointed_to(self, folded: str, readings: list[_Reading], title: str) -> list[Hit]:
        for surname, span, given, known in readings:
            # After 董事长王磊, 王董事长 is he.
            if title and _is_named(folded, span[0], title, surname):
                continue
            around = Surroundings.of(folded, span, title)
            keys = [
                key
                for each in surname_variants(surname)
                for key in self._roll.crowd(each[0]).pointed_to(around, re.compile(each + given))
            ]
            if keys:
                return [Hit.guessed(Kind.MASK, key, span, _bearers(surname, known)) for key in keys]
        return []


def _readings(folded: str, sign: re.Match[str]) -> Iterator[_Reading]:
    """Yield the ways to read the name around a sign, the narrowest first."""
    at, end = sign.span()
    mask, following = sign["mask"], folded[end : end + 1]
    if len(sign[0]) == 1 and not mask and following and rjieba.has_word(sign[0] + following):
        return
    for surname in _surnames(folded, at):
        start = at - len(surname)
        if not mask:
            if surname not in _BEFORE_A_TITLE and not _ends_a_word(folded, start):
                yield _Reading(surname, (start, end))
        elif not (surname in _PREPOSITIONS and _SOME_THING.match(folded, at + 1)):
            if len(mask) == 1 and CHINESE.match(following):
                yield _Reading(surname, (start, end + 1), f".{following}", following)
                if _is_given(folded, end, following):
                    continue
            yield _Reading(surname, (start, end), ".." if len(mask) == 2 else _ANY_GIVEN)
    if mask and len(mask) == 1 and at and CHINESE.match(shown := folded[at - 1]):
        for surname in _surnames(folded, at - 1):
            yield _Reading(surname, (at - 1 - len(surname), end), f"{shown}.", shown)


def _surnames(folded: str, end: int) -> list[str]:
    if not end or not CHINESE.match(folded, end - 1):
        return []
    compound = (
        [folded[end - 2 : end]] if end > 1 and SURNAME.fullmatch(folded, end - 2, end) else []
    )
    return [*compound, folded[end - 1]]


def _ends_a_word(folded: str, at: int) -> bool:
    """Whether the character ends a word, as 司 does in 公司董事长, but 王 not in 中国王总."""
    if not at or not rjieba.has_word(word := folded[at - 1 : at + 1]):
        return False
    earlier = folded[max(at - 2, 0) : at]
    return not rjieba.has_word(earlier) or commonness_of(earlier) <= commonness_of(word)


def _is_given(folded: str, start: int, given: str) -> bool:
    """Whether these characters are more likely a given name than the next word."""
    word = folded[start : start + 2]
    if len(given) == 2:
        return not rjieba.has_word(word) or commonness_of(word) < _EVERYDAY
    is_word = len(word) == 2 and rjieba.has_word(word)
    return given in lexicon()["given"] and given not in AFTER_A_NAME and not is_word


def _is_named(folded: str, start: int, title: str, surname: str) -> bool:
    title = "(?:总经理|总裁|总监|董事长)" if len(title) == 1 else title
    earlier = folded[max(start - 2_000, 0) : start]
    return bool(re.search(f"(?<!副){title}{surname}(?!{_SIGN.pattern})", earlier))


def _bearers(surname: str, known: str) -> float:
    rarity = lexicon()["surnames"].get(surname, _RARE_CHARACTER)
    rarity += lexicon()["given"].get(known, _RARE_CHARACTER) if known else 0
    return 2 + _PEOPLE * math.exp(-rarity)
