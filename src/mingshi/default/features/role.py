"""The words of the bearer's own role, as terms: titles, employers, places and the full name.

Unlike the comparison of posts, they also serve places and things, and count partial likeness.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mingshi.default.clues import TITLES
from mingshi.default.encoder import topics
from mingshi.default.features.draft import MENTIONS_READ, Draft
from mingshi.default.features.kind import Feature, Kind, raises
from mingshi.default.features.organisations import forms
from mingshi.default.features.overlap import amounts, term_features, trace_terms
from mingshi.default.features.pairing import Pairing
from mingshi.default.terms import Channel, Found
from mingshi.facts.record import ORIGIN
from mingshi.records import Span
from mingshi.text.batch import TextBatch, slices
from mingshi.text.fold import to_codes
from mingshi.text.places import CITY, NATION, PROVINCE, find_places
from mingshi.text.terms import span_keys

_PART_BEFORE, _PART_AFTER = re.compile(r"([^\W\d]{2})[·-]$"), re.compile(r"[·-]([^\W\d]{2})")
_PLACES = {NATION: Channel.OWN_NATION, PROVINCE: Channel.OWN_PROVINCE, CITY: Channel.OWN_CITY}
_CHANNELS = (Channel.OWN_TITLE, Channel.OWN_ORGANISATION, *_PLACES.values(), Channel.OWN_FULL_NAME)
# The news says where people work, and seldom where they come from.
_ORIGIN_WEIGHT = 0.35
_LONGEST_GAP, _LONGEST_ROLE, _ENTRY_OPENING = 3, 44, 80
_BREAK = re.compile(r"[,。;:!?\n()“”、]")


def other_name_part(text: str, mention: Span) -> re.Match[str] | None:
    """Match the nearest characters of the rest of a foreign name, as in 安东尼·戴维斯."""
    start, end = mention
    return _PART_BEFORE.search(text, max(start - 3, 0), start) or _PART_AFTER.match(text, end)


def _extract_all(drafts: Sequence[Draft]) -> None:
    titles = (" ".join(p.title for p in draft.clues.record.posts if p.title) for draft in drafts)
    batch = TextBatch(list(map(to_codes, titles)))
    starts, ends = batch.words()
    parts = slices(batch.owners[starts], len(drafts))
    vectors = topics(span_keys(batch.codes, starts, ends), np.ones(len(starts)), parts)
    for draft, vector in zip(drafts, vectors, strict=True):
        draft.clues.vectors[TITLES] = vector
        _extract(draft)


def _extract(draft: Draft) -> None:
    text, record = draft.text.folded, draft.clues.record
    # An entry's posts point into their own cells, and are never shown.
    for post in record.posts:
        span = (0, 1) if draft.is_entry else post.span
        draft.strings += _title(post.title, span) if post.title else ()
        for unit in post.units:
            draft.strings += _organisation(unit, span)
        draft.strings += _places("".join(post.units) + post.title, span, 1.0)
    for claim in record.of(ORIGIN):
        span = (0, 1) if draft.is_entry else claim.span
        draft.strings += _places(claim.text, span, _ORIGIN_WEIGHT)
    for start, end, kind in _leading_up(draft):
        draft.strings += _organisation(text[start:end], (start, end)) if kind == "ORG" else ()
        draft.strings += _places(text[start:end], (start, end), 0.8)
    for mention in draft.mentions[:MENTIONS_READ]:
        if part := other_name_part(text, mention):
            draft.strings.append((Channel.OWN_FULL_NAME, part[1], 1.0, *part.span(1)))
    if record.posts and not draft.is_entry:
        start, end = max((post.span for post in record.posts), key=lambda span: span[1] - span[0])
        draft.clues.role = draft.text.quote(start, min(end, start + _LONGEST_ROLE))


def _leading_up(draft: Draft) -> Iterator[tuple[int, int, str]]:
    """Yield the places and bodies that chain to a mention, or the places that open an entry."""
    text = draft.text.folded
    if draft.is_entry:
        reach = _ENTRY_OPENING * (1 if draft.clues.record.posts else 5)
        yield from (each for each in draft.nearby if each.type == "LOC" and each.start < reach)
        return
    for edge, _ in draft.mentions[:MENTIONS_READ]:
        for entity in reversed(draft.nearby):
            if entity.type == "PER" and entity.start < edge < entity.end:
                edge = entity.start
            elif entity.end <= edge and entity.type != "WORK":
                gap = text[entity.end : edge]
                if entity.type == "PER" or len(gap) > _LONGEST_GAP or _BREAK.search(gap):
                    break
                edge = entity.start
                yield entity


def _title(title: str, span: Span) -> list[Found]:
    return [(Channel.OWN_TITLE, title, 1.0, *span), (Channel.OWN_TITLE, title[-2:], 0.7, *span)]


def _organisation(name: str, span: Span) -> list[Found]:
    return [(Channel.OWN_ORGANISATION, form, weight, *span) for form, weight in forms(name)]


def _places(text: str, span: Span, weight: float) -> list[Found]:
    return [
        (
            _PLACES[place.level],
            place.key,
            place.weight * (weight if place.level != NATION else 1),
            *span,
        )
        for place, _, _ in find_places(text)
    ]


def _compare(pairing: Pairing) -> Iterator[Feature]:
    for channel in _CHANNELS:
        yield from term_features(pairing, channel)
    yield from amounts(pairing, Channel.OWN_TITLE)
    yield from amounts(pairing, Channel.OWN_ORGANISATION)
    own, theirs = pairing.left.vectors[TITLES], pairing.right.vectors[TITLES]
    yield raises("title meaning match", own @ theirs.T, Channel.OWN_TITLE)


KIND = Kind("role", _compare, explain=trace_terms, extract_all=_extract_all)
