"""Terms for what a bearer is associated with: keywords, persons, organisations, places, works."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mingshi.default.clues import Channel, Floats, Terms, strongest
from mingshi.default.encoder import topic
from mingshi.default.organisations import forms
from mingshi.default.places import CITY, NATION, PROVINCE, find_places
from mingshi.recognize.decode import Marked
from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import from_codes
from mingshi.text.terms import COMMONEST, commonness, span_keys
from mingshi.text.words import word_bounds

Found = Iterator[tuple[Channel, str, float, int, int]]

_WORK = re.compile(r"《([^《》\n]{1,30})》")
_NEAR = {PROVINCE: Channel.PROVINCE, CITY: Channel.CITY}
_OWN = {NATION: Channel.OWN_NATION, PROVINCE: Channel.OWN_PROVINCE, CITY: Channel.OWN_CITY}
_ORIGIN_BEFORE, _ORIGIN_AFTER = re.compile("生[于在]|籍"), re.compile(r"^\w*人(?!\w)")
_ORIGIN_WEIGHT = 0.35
_HALF_WEIGHT_DISTANCE = 300


def keywords(wide: Excerpt, mentions: Sequence[Span], limit: int) -> tuple[Terms, Floats]:
    """Weigh words by their rarity in the news and their nearness to the name; add their topic."""
    starts, ends = word_bounds(from_codes(wide.codes))
    named = wide.within(mentions)
    has_letters = (wide.codes[starts] >= ord("a")) | (ends - starts >= 6)
    kept = (ends - starts > 1) & has_letters & ~named[starts] & ~named[ends - 1]
    starts, ends = starts[kept], ends[kept]
    keys, offsets = span_keys(wide.codes, starts, ends), wide.offsets[starts]
    distance = np.abs(offsets[:, None] - [start for start, _ in mentions[:8]]).min(1)
    nearness = 0.5 + 0.5 / (1 + distance / _HALF_WEIGHT_DISTANCE)
    rarity = 1 - np.maximum(commonness(keys), 6) / COMMONEST
    weights = 2 * rarity**2 * nearness
    found = strongest(Channel.KEYWORD, keys, weights, offsets, offsets + ends - starts, limit)
    return found, topic(keys, rarity * nearness)


def works_and_places(wide: Excerpt, mentions: Sequence[Span]) -> Found:
    """The name is blanked, or every 李长春 would have to do with 长春."""
    text = from_codes(np.where(wide.within(mentions), np.uint32(ord(" ")), wide.codes))
    for work in _WORK.finditer(text):
        yield Channel.WORK, work[1], 1.0, *wide.original(*work.span(1))
    counts: dict[str, float] = {}
    for place, start, end in find_places(text):
        if place.level in _NEAR:
            counts[place.key] = count = counts.get(place.key, 0) + place.weight
            yield _NEAR[place.level], place.key, count / (count + 1), *wide.original(start, end)


def neighbours(text: str, nearby: Sequence[Marked], name: str) -> Found:
    for start, end, kind in nearby:
        string = text[start:end]
        if kind == "PER" and len(string) > 1 and name not in string:
            yield Channel.PERSON, re.split("[·-]", string)[-1], 1.0, start, end
        elif kind == "WORK":
            yield Channel.WORK, string.strip("《》"), 1.0, start, end
        elif kind == "ORG":
            for form, weight in forms(string):
                yield Channel.ORGANISATION, form, weight, start, end


def own(text: str, parts: Sequence[Marked]) -> Found:
    """Yield the titles, employers, schools and places that are said to be the bearer's own."""
    for start, end, kind in parts:
        string = text[start:end]
        if kind == "TITLE":
            yield Channel.OWN_TITLE, string, 1.0, start, end
            yield Channel.OWN_TITLE, string[-2:], 0.7, start, end
        elif kind == "ORG":
            for form, weight in forms(string):
                yield Channel.OWN_ORGANISATION, form, weight, start, end
        if kind in ("TITLE", "ORG", "LOC"):
            # The news says where people work, and seldom where they come from.
            before, after = text[max(start - 6, 0) : start], text[end - 1 : end + 5]
            origin = kind == "LOC" and bool(
                _ORIGIN_BEFORE.search(before) or _ORIGIN_AFTER.search(after)
            )
            for place, first, last in find_places(string):
                weight = place.weight * (_ORIGIN_WEIGHT if origin and place.level != NATION else 1)
                yield _OWN[place.level], place.key, weight, start + first, start + last
