"""Read the whole name that a text has around a short form, and hold it against a listed firm's."""

import re
from typing import NamedTuple

import rjieba

from mingshi.names.finding.usage import introduces, is_brandless, is_everyday, trade_words
from mingshi.names.firms import is_subsequence
from mingshi.names.registered import (
    LEGAL_FORM,
    Firm,
    closing_place,
    opening_place,
    parse_firm,
    place_level,
    places_nest,
)
from mingshi.records import Span
from mingshi.text.terms import commonness_of

_TO_LEGAL_FORM = re.compile(
    rf"((?:\w|\(\w{{2,6}}\)){{0,16}}?)(?:{LEGAL_FORM}|(?<=集团)公司|总公司)"
)
_FUNCTION_WORDS = frozenset("的与和及或向对在为是将拟已等系诉被从由以于称把给让同即了也其该")
_GROUP = re.compile("(?:集团|控股)+$")
_COMPANY = re.compile(r"(?:集团)?(?:股份)?公司|集团|股份|[ab](?![a-z])")
_OF_A_TRADE = re.compile("(?:行业)?[协学]会|板块")
_RARE, _EVERYDAY = 9, 14
_WORD_REACH = 6
_MOST_BEARERS = 5
_CITY = 2

# How many firms, counting the listed one, may be meant by a name that differs from it in...
_ITS_PLACE_LEFT_OUT = 1.1
_ITS_LEGAL_FORM = 1.6
_WORDS_LEFT_OUT = 2.0
A_PLACE_ADDED = _BEING_A_GROUP = 3.0


class Written(NamedTuple):
    """A registered name in a text. With no `bearers` it is another firm's."""

    span: Span
    bearers: float | None


def registered_around(folded: str, span: Span, firm: Firm) -> Written | None:
    """Return the registered name that the span is a part of, if it is part of one."""
    start, end = span
    # The span may end within the legal form.
    rest = _TO_LEGAL_FORM.match(folded, max(start + 2, end - 2))
    if not rest or not _goes_on(folded[end : rest.end(1)], firm):
        return None
    place, first = closing_place(folded, start)
    written = parse_firm(folded[first : rest.end()])
    if not place and not opening_place(folded, start)[0] and _has_prefix(folded, start, firm):
        written = None
    bearers = written and _bearers(written, firm)
    return Written((first, rest.end()), bearers if bearers and bearers <= _MOST_BEARERS else None)


def widened(folded: str, span: Span, firm: Firm) -> tuple[Span, int] | None:
    """Return a short form with all of the name that adjoins it, and how much of the body opens it.

    After another city's name, it is that city's firm.
    """
    start, end = span
    place, first = closing_place(folded, start)
    own = firm.place or firm.seat
    if place and place != own:
        are_cities = max(place_level(place), place_level(own)) <= _CITY
        is_where = folded.endswith(("在", "到", "驻"), 0, first)
        if are_cities and not places_nest(place, own) and not is_where:
            return None
        if place == "中国" and firm.place and is_everyday(firm.body[:2]):
            return None
        first = start
    if (
        not place
        and firm.place
        and is_everyday(firm.body[:2])
        and _follows_a_country(folded, start)
    ):
        return None
    body_start = start
    if firm.place and folded.startswith(firm.place, start):
        body_start = opening_place(folded, start)[1]
    shared = 0
    while shared < len(firm.body) and folded.startswith(firm.body[shared], body_start + shared):
        shared += 1
    # One more character alone is likely the next word's.
    if body_start + shared > end and (body_start + shared - end > 1 or shared == len(firm.body)):
        end = body_start + shared
    if _OF_A_TRADE.match(folded, end):
        return None
    if ending := _COMPANY.match(folded, end):
        end = ending.end()
    if folded.startswith("*st", first - 1):
        first -= 1
    return (first, end), shared


def without_group(body: str) -> str:
    return _GROUP.sub("", body) or body


def _follows_a_country(folded: str, start: int) -> bool:
    return any(
        tag == "ns" for _, tag in rjieba.tag(folded[max(start - _WORD_REACH, 0) : start])[-1:]
    )


def _goes_on(between: str, firm: Firm) -> bool:
    """Whether these words, between a short form and a legal form, are more of the same name."""
    between = re.sub(r"\(\w*\)?", "", between)
    if is_subsequence(between, firm.body):
        return True
    for at, word in enumerate(rjieba.cut(between)):
        if word in trade_words() or opening_place(word)[0]:
            continue
        if word in _FUNCTION_WORDS or (len(word) > 1 and (at or commonness_of(word) >= _EVERYDAY)):
            return False
    return True


def _has_prefix(folded: str, start: int, firm: Firm) -> bool:
    """Whether a further brand comes first: a rare word, or any after a place (南宁东方)."""
    *_, last = "", *rjieba.cut(folded[max(start - _WORD_REACH, 0) : start])
    if len(last) > 1 and last.isalpha() and last[-1] not in _FUNCTION_WORDS:
        is_vague = is_everyday(firm.body[:2]) and not introduces(folded, start)
        if is_vague or commonness_of(last) < _RARE:
            return True
    for size in (2, 3):
        word = folded[max(start - size, 0) : start]
        if start > size and word.isalpha() and closing_place(folded, start - size)[0]:
            tags = {tag[0] for _, tag in rjieba.tag(word)}
            if not (tags & set("vpcud") or _FUNCTION_WORDS.intersection(word)):
                return word not in ("企业", "公司", "厂商", "民企", "国企", "本土", "本地")
    return False


def _abridges(body: str, firm: Firm) -> bool:
    return body[:2] == firm.body[:2] and not is_brandless(firm) and is_subsequence(body, firm.body)


def _bearers(written: Firm, firm: Firm) -> float | None:
    bearers = 1.0 if written.is_joint_stock == firm.is_joint_stock else _ITS_LEGAL_FORM
    if written.body != firm.body:
        if without_group(written.body) == without_group(firm.body):
            bearers *= _BEING_A_GROUP
        elif _abridges(written.body, firm):
            bearers *= _WORDS_LEFT_OUT**2 if bearers > 1 else _WORDS_LEFT_OUT
        else:
            return None
    ours, theirs = {firm.place, firm.seat} - {""}, {written.place, written.seat} - {""}
    if theirs <= ours and (theirs or not ours):
        return bearers
    if not theirs:
        return None if is_brandless(firm) else bearers * _ITS_PLACE_LEFT_OUT
    if (written.seat and written.seat not in ours) or firm.place == "中国":
        return None
    if not ours or any(places_nest(written.place, place) for place in ours):
        return bearers * A_PLACE_ADDED
    return None
