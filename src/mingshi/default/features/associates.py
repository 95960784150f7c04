"""What is named near the bearer: persons, organisations, works and places."""

import re
from collections.abc import Iterator

import numpy as np

from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Feature, Kind
from mingshi.default.features.organisations import forms
from mingshi.default.features.overlap import term_features, trace_terms
from mingshi.default.features.pairing import Pairing
from mingshi.default.terms import Channel, Found
from mingshi.text.fold import from_codes
from mingshi.text.places import CITY, PROVINCE, find_places

_WORK = re.compile(r"《([^《》\n]{1,30})》")
_PLACES = {PROVINCE: Channel.PROVINCE, CITY: Channel.CITY}
_CHANNELS = (Channel.PERSON, Channel.ORGANISATION, Channel.WORK, *_PLACES.values())


def _extract(draft: Draft) -> None:
    draft.strings += _works_and_places(draft)
    draft.strings += _neighbours(draft)


def _works_and_places(draft: Draft) -> Iterator[Found]:
    """The name is blanked, or every 李长春 would have to do with 长春."""
    wide = draft.wide
    text = from_codes(np.where(draft.named, np.uint32(ord(" ")), wide.codes))
    for work in _WORK.finditer(text):
        yield Channel.WORK, work[1], 1.0, *wide.original(*work.span(1))
    counts: dict[str, float] = {}
    for (level, key, weight), start, end in find_places(text):
        if level in _PLACES:
            counts[key] = count = counts.get(key, 0) + weight
            yield _PLACES[level], key, count / (count + 1), *wide.original(start, end)


def _neighbours(draft: Draft) -> Iterator[Found]:
    text = draft.text.folded
    name = text[slice(*draft.mentions[0])]
    for start, end, kind in draft.nearby:
        string = text[start:end]
        if kind == "PER" and len(string) > 1 and name not in string:
            yield Channel.PERSON, re.split("[·-]", string)[-1], 1.0, start, end
        elif kind == "WORK":
            yield Channel.WORK, string.strip("《》"), 1.0, start, end
        elif kind == "ORG":
            for form, weight in forms(string):
                yield Channel.ORGANISATION, form, weight, start, end


def _compare(pairing: Pairing) -> Iterator[Feature]:
    for channel in _CHANNELS:
        yield from term_features(pairing, channel)


KIND = Kind("associates", _compare, _extract, trace_terms)
