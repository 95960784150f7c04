"""The record of a mention, and of all one bearer's mentions in a document."""

import re
from collections.abc import Iterator, Sequence

from mingshi.facts.antecedents import with_employers
from mingshi.facts.credits import credit
from mingshi.facts.dates import read_date
from mingshi.facts.holders import APPOINTED, appointments, is_held_by
from mingshi.facts.identity import stray_numbers
from mingshi.facts.posts import cell_posts, posts_of
from mingshi.facts.prose import mention_claims
from mingshi.facts.record import IDENTITY, Post, Record
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import WIDE_REACH, Passage
from mingshi.recognize.posts import Window
from mingshi.records import Span
from mingshi.text.readable import Text
from mingshi.text.wraps import WRAP

_MOST_POSTS, _MOST_CLAIMS = 6, 24
_ALWAYS_READ, _MOST_READ = 2, 32
_ENDS_A_POST = re.compile("[长记员授师席任理家手士事官练帅使裁监东民人者子的岁]")
_PARTICULARS_FOLLOW = re.compile(
    r"(?:先生|女士)|[,(: \n]+(?:[男女现今生系]|性别|出生|身[份分]|公民|证件|\d|.{1,3}族)"
)
_POST_FOLLOWS = re.compile(
    rf"{_PARTICULARS_FOLLOW.pattern}|[,(]?(?:[是系为任]|[现曾]任|{APPOINTED})|.{{1,3}}[长授任理记]"
)
_FIELDS_OF_A_POST = re.compile(
    r"(?:[,;、\s]+(?:[男女]|(?!姓名)\w{2,6}:[^,;:。\s]*))*?"
    r"[,;。\s]+(?:工作|任职|所在)?单位: *([^,;。\s]{3,30})(?:[,;\s]+职[务位]: *([^,;。\s]{2,15}))?"
)
_FIELDS_REACH = 160
_OPENING, _NEAR_BEFORE, _NEAR_AFTER = 160, 130, 70


def introduced(folded: str, spans: Sequence[Span]) -> list[Span]:
    """Return the spans worth reading closely: the first, and any that may come with a post."""
    later = (span for span in spans[_ALWAYS_READ:_MOST_READ] if may_have_a_post(folded, span))
    return [*spans[:_ALWAYS_READ], *later]


def may_have_a_post(folded: str, mention: Span) -> bool:
    start, end = mention
    return bool(_ENDS_A_POST.match(folded, start - 1) or _POST_FOLLOWS.match(folded, end))


def mention_record(
    text: Text,
    mention: Span,
    nearby: Sequence[Marked],
    date: str,
    passage: Passage | None,
    brief: bool,
) -> Record:
    """Posts are read only with a `passage`, which must reach well around the mention.

    A `brief` reading takes only particulars that plainly follow the name.
    """
    start, end = mention
    day = read_date(date) if date else None
    if brief and not _PARTICULARS_FOLLOW.match(text.folded, end):
        return Record(date=day)
    if role := credit(text.folded, text.written, mention):
        return Record(posts=(role,), date=day)
    name = text.folded[start:end]
    others = [
        (first, last)
        for first, last, kind in nearby
        if kind == "PER"
        and start - WIDE_REACH <= first <= end + WIDE_REACH
        and not (first < end and start < last)
        and text.folded[first:last] != name
    ]
    claims = mention_claims(text.folded, text.written, mention, others, day)
    parts = Window.around(passage, mention).marked() if passage else []
    parts = [part for part in parts if part.end <= start or part.start >= end]
    tagged = posts_of(parts, text.folded, text.written)
    posts = [post for post in tagged if is_held_by(post, text.folded, mention, others)]
    if passage:
        posts += list(appointments(text.folded, text.written, mention, posts))
    posts += _labelled_posts(text, end, others)
    return Record(tuple(claims), tuple(posts), day)


def _labelled_posts(text: Text, end: int, others: Sequence[Span]) -> Iterator[Post]:
    """A notice may give 工作单位 and 职务 as fields, further on than the tagger reads."""
    found = _FIELDS_OF_A_POST.match(text.folded, end, end + _FIELDS_REACH)
    if found and not any(end <= first < found.start(1) for first, _ in others):
        span = found.start(1), found.end()
        for post in cell_posts(found[1], found[2] or "", ""):
            yield post._replace(text=text.written[slice(*span)], span=span)


def bearer_record(text: Text, records: Sequence[Record]) -> Record:
    """Join the records of one bearer's mentions, and state each thing once."""
    claims = {(c.field, c.value, c.sure): c for each in records[::-1] for c in each.claims[::-1]}
    posts = {(p.units, p.title): p for each in records[::-1] for p in each.posts[::-1]}
    in_order = sorted(posts.values(), key=lambda post: post.span)[:_MOST_POSTS]
    own = sorted(claims.values(), key=lambda claim: claim.span)[:_MOST_CLAIMS]
    numbers = {claim.value for claim in own if claim.field == IDENTITY}
    stray = stray_numbers(text.folded, text.written)
    own += (claim for claim in stray if claim.value not in numbers)
    return Record(
        tuple(own),
        tuple(with_employers(in_order, text)),
        records[0].date if records else None,
    )


def surroundings(folded: str, mentions: Sequence[Span]) -> str:
    """Return the opening and the text near the mentions, where an employer or a city may be."""
    windows = [(start - _NEAR_BEFORE, end + _NEAR_AFTER) for start, end in mentions[:3]]
    pieces, edge = [], 0
    for start, end in [(0, _OPENING), *windows]:
        if end > edge:
            pieces.append(("\n" if start > edge else "") + folded[max(start, edge) : end])
            edge = end
    name = folded[slice(*mentions[0])]
    return "".join(pieces).replace(WRAP, "").replace(name, "□") if name else "".join(pieces)
