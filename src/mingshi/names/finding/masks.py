"""Find people whom a text calls 王某, 王*平, 王姓, 王董事长 or 林市長志遠."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import rjieba
from numpy.typing import NDArray

from mingshi.names.bearers import bearers_of, expected_bearers, given_share, surname_share
from mingshi.names.finding.hits import AFTER_A_NAME, Hit
from mingshi.names.finding.pointers import Surroundings
from mingshi.names.finding.roll import Roll
from mingshi.names.finding.titles import TITLES
from mingshi.names.guesses import Kind
from mingshi.names.latin.roll import LatinRoll
from mingshi.names.shapes import SURNAME
from mingshi.records import Span
from mingshi.text.fold import CHINESE, to_codes
from mingshi.text.lexicon import lexicon
from mingshi.text.terms import commonness_of
from mingshi.text.variants import surname_variants

_MASKS = "某*×○〇ox□△"
# A judgment numbers its namesakes, as 王某1.
_MASK = rf"[{_MASKS}]{{1,2}}(?![a-z{_MASKS}]|(?<!某)\d)"
_ADDRESSES = ("先生", "女士", "小姐")
_SHORT_TITLES = ("总", "董")
_SIGN = re.compile(
    rf"(?P<mask>{_MASK})|(?P<hidden>姓(?![名氏]))|{'|'.join(_ADDRESSES)}"
    rf"|(?P<title>{'|'.join((*TITLES, *_SHORT_TITLES))})"
)
# These surnames are mostly other words before a title, or before 某公司.
_BEFORE_A_TITLE = frozenset("任原于向和与及由从经时代副前现该本全")
_PREPOSITIONS = frozenset("任于向和与及由从经同在到来连曾")
_SOME_THING = re.compile(
    "某?(?:公司|企业|集团|银行|医院|大学|学校|单位|平台|品牌|[省市县区镇村地部些个种一])"
)
_ANY_GIVEN = ""
_LONGEST_NAME = 4
_CODES = 0x110000
_LOOKED_BACK = 2_000
_A_WORD, _EVERYDAY = 10, 16
_ENDS_A_SURNAME, _OPENS_A_SIGN, _SECOND_IN_A_SIGN, _A_SIGN_ALONE, _A_MASK = 1, 2, 4, 8, 16
_OWN_ROLES = _OPENS_A_SIGN | _A_SIGN_ALONE | _A_MASK
# By a character's own roles together with those that its two neighbours lend it.
_STARTS_A_SIGN = np.array(
    [
        bits & _A_MASK
        or (
            bits & _ENDS_A_SURNAME
            and bits & _OPENS_A_SIGN
            and bits & (_SECOND_IN_A_SIGN | _A_SIGN_ALONE)
        )
        for bits in range(2 * _A_MASK)
    ],
    dtype=bool,
)


class _Reading(NamedTuple):
    """`given` has a dot for each hidden character, or is empty if even their number is hidden."""

    surname: str
    span: Span
    given: str = _ANY_GIVEN

    def fits(self, key: str) -> bool:
        own = key[len(self.surname) :]
        if key[1 : len(self.surname)] != self.surname[1:]:
            return False
        if not self.given:
            return 0 < len(own) <= 2
        return len(own) == len(self.given) and all(map(_shows, self.given, own))


class MaskSpotter:
    def __init__(self, listed: Mapping[str, str], roll: Roll, in_letters: LatinRoll) -> None:
        self._listed, self._roll, self._in_letters = listed, roll, in_letters

    @cached_property
    def _openings(self) -> set[str]:
        openings = {key[0] for key in self._listed if len(key) <= _LONGEST_NAME}
        openings.update(surname[0] for surname in self._in_letters.by_surname)
        return {each for opening in openings for each in surname_variants(opening)}

    @cached_property
    def _roles(self) -> NDArray[np.uint8]:
        """Each character's bits: whether it may end a listed surname, and its part in the signs."""
        ends = (pair[1] for pair in SURNAME.pattern.split("|") if pair[:-1] in self._openings)
        words, alone = (*TITLES, *_ADDRESSES), ("姓", *_SHORT_TITLES)
        roles = np.zeros(_CODES, dtype=np.uint8)
        for role, chars in (
            (_ENDS_A_SURNAME, (*self._openings, *ends)),
            (_OPENS_A_SIGN, (*alone, *(word[0] for word in words))),
            (_SECOND_IN_A_SIGN, (word[1] for word in words)),
            (_A_SIGN_ALONE, alone),
            (_A_MASK, _MASKS),
        ):
            roles[to_codes("".join(chars))] |= role
        return roles

    def _signs(self, folded: str) -> Iterator[re.Match[str]]:
        """Trying the pattern at every character would take longer than all else in screening."""
        roles = self._roles.take(to_codes(f"{folded}\n"))
        around = roles[:-2] & _ENDS_A_SURNAME | roles[2:] & _SECOND_IN_A_SIGN
        starts = _STARTS_A_SIGN.take(around | roles[1:-1] & _OWN_ROLES).nonzero()[0]
        end = 0
        for start in (starts + 1).tolist():
            if start >= end and (sign := _SIGN.match(folded, start)):
                end = sign.end()
                yield sign

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        if not self._openings:
            return hits
        split: list[Hit] = []
        masked: list[Hit] = []
        for sign in self._signs(folded):
            # A surname stands right before a sign, or before 志某 and the like.
            if self._openings.isdisjoint(folded[max(sign.start() - 3, 0) : sign.start()]):
                continue
            readings = [each for each in _readings(folded, sign) if each[0][0] in self._openings]
            if readings and sign["title"] and (hit := self._split(folded, readings)):
                split.append(hit)
            elif readings:
                masked += self._pointed_to(folded, readings, sign)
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

    def _pointed_to(self, folded: str, readings: list[_Reading], sign: re.Match[str]) -> list[Hit]:
        title, is_masked = sign["title"] or "", bool(sign["mask"] or sign["hidden"])
        for reading in readings:
            surname, span, given = reading
            # After 董事长王磊, 王董事长 is he.
            if title and _is_named(folded, span[0], title, surname):
                continue
            around = Surroundings.of(folded, span, title, is_masked)
            keys = [
                key
                for each in surname_variants(surname)
                for key in self._roll.crowd(each[0]).pointed_to(around, reading.fits)
            ]
            keys += self._in_letters.pointed_to(surname, given, around)
            if keys:
                return [Hit.guessed(Kind.MASK, key, span, _bearers(surname, given)) for key in keys]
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
            if sign["hidden"] or not (surname in _BEFORE_A_TITLE or _ends_a_word(folded, start)):
                yield _Reading(surname, (start, end))
        elif not (surname in _PREPOSITIONS and _SOME_THING.match(folded, at + 1)):
            if len(mask) == 1 and CHINESE.match(following):
                yield _Reading(surname, (start, end + 1), f".{following}")
                if _is_given(folded, end, following):
                    continue
            yield _Reading(surname, (start, end), ".." if len(mask) == 2 else _ANY_GIVEN)
    if mask and len(mask) == 1 and at and CHINESE.match(shown := folded[at - 1]):
        for surname in _surnames(folded, at - 1):
            yield _Reading(surname, (at - 1 - len(surname), end), f"{shown}.")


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
    is_word = word[1:].isalpha() and (rjieba.has_word(word) or commonness_of(word) >= _A_WORD)
    return given in lexicon()["given"] and given not in AFTER_A_NAME and not is_word


def _is_named(folded: str, start: int, title: str, surname: str) -> bool:
    for each in ("总经理", "总裁", "董事长") if title in _SHORT_TITLES else (title,):
        at = folded.rfind(each + surname, max(start - _LOOKED_BACK, 0), start)
        if at >= 0 and folded[at - 1] != "副" and not _SIGN.match(folded, at + len(each + surname)):
            return True
    return False


def _shows(written: str, char: str) -> bool:
    return written in (".", char)


def _bearers(surname: str, given: str) -> float:
    shown = math.prod(map(given_share, given.strip(".")))
    return sum(bearers_of(size, surname_share(surname) * shown) for size in (2, 3))
