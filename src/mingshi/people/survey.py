"""Tag a document once, and read from that one pass what it says of each person."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import rjieba

from mingshi.default.engine import DefaultEngine
from mingshi.engine import Engine
from mingshi.facts.mentions import bearer_record, introduced, may_have_a_post, mention_record
from mingshi.facts.record import Record
from mingshi.names.placeholders import BY_SURNAME, MASKED
from mingshi.names.shapes import surname
from mingshi.people.aliases import SPLIT_NAME, aliases_in, public_names
from mingshi.people.short_forms import TITLE, could_stand_alone
from mingshi.people.tagged import Tagged, merged
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import Passage
from mingshi.recognize.tagger import entities_in, passages
from mingshi.records import Document, Span
from mingshi.text.fold import BLANKS, fold, name_key
from mingshi.text.lexicon import lexicon, surname_rarity
from mingshi.text.readable import Text
from mingshi.text.terms import commonness_of

# In a story, a surname with one of these may be all the name that someone has.
STYLE = re.compile("夫人|太[后公]|皇后|贵妃|姨[娘妈]|姥姥")
_MASK = re.compile(r"(?<=\w)某+")
_NO_ONE = re.compile(
    "[于向和任时经同从曾成应包单方]某(?![某甲乙丙丁])"
    "|.某+(?:公司|企业|集团|银行|医院|大学|学校|小区|单位|平台|品牌|[省市县区镇村地部些个种])"
)
# 马总理 may be Malaysia's.
_BEFORE_GIVEN_NAME = re.compile(
    rf"(?<!\w)(?![于向和任时曾])(\w)(?!副?总[统理])(?:{TITLE.pattern})$"
)
_TITLE_REACH = 6
_USUAL_SURNAME, _EVERYDAY = 8.0, 14
_MOST_READ = 32
_SEVERAL = re.compile("[、,;“”()]")


class Survey(NamedTuple):
    """`tagged` is by the key of each spelling. `implied` are surnames with courtesy names."""

    document: Document
    tagged: dict[str, Tagged]
    implied: tuple[str, ...] = ()


class _Mention(NamedTuple):
    name: str
    span: Span
    probability: float
    stated: bool = False


def survey(engine: Engine[Any], document: Document) -> Survey:
    """Only the default engine's tagger gives probabilities, and a record of each person."""
    text = Text.of(document.body)
    if not isinstance(engine, DefaultEngine):
        entities = (each for each in engine.tag([document.body])[0] if each.type == "PER")
        found = [_Mention(each.text, (each.start, each.end), 1.0) for each in entities]
        return with_aliases(document, text, _by_key(text, found, (0, len(text.folded))))
    tagged: dict[str, Tagged] = {}
    records: dict[str, list[Record]] = {}
    for passage in passages(text.folded):
        persons = [each for each in entities_in(text.folded, passage) if each.type == "PER"]
        bounds = passage.excerpt.original(0, len(passage.excerpt.codes))
        for key, new in _by_key(text, _weighed(text, passage, persons), bounds).items():
            old = tagged.get(key)
            tagged[key] = merged(old, new) if old else new
            if len(key) > 1:
                read = _records(text, tagged[key].spans, new.spans, persons, document.date, passage)
                records.setdefault(key, []).extend(read)
    for key, own in records.items():
        if any(record.claims or record.posts for record in own):
            tagged[key] = tagged[key]._replace(record=bearer_record(text, own))
    return with_aliases(document, text, tagged)


def _records(
    text: Text,
    spans: Sequence[Span],
    here: Sequence[Span],
    persons: list[Marked],
    date: str,
    passage: Passage,
) -> Iterator[Record]:
    """A name that opens its clause, or stands amid a list, is not searched for a post."""
    for span in introduced(text.folded, spans[:_MOST_READ]):
        cued = may_have_a_post(text.folded, span)
        if span in here and (cued or span == spans[0]):
            opens = not span[0] or text.folded[span[0] - 1] in "、,。;!?“\n"
            read = passage if cued or not opens else None
            yield mention_record(text, span, persons, date, read, brief=False)


def _weighed(text: Text, passage: Passage, persons: list[Marked]) -> list[_Mention]:
    """A mention is as sure as the least sure of its characters' tags."""
    if not persons:
        return []
    logits = passage.scores.tags
    sureness = (1 / np.exp(logits - logits.max(1, keepdims=True)).sum(1)).tolist()
    places = passage.excerpt.locate([person[:2] for person in persons])
    return [
        _Mention(text.written[start:end], (start, end), min(sureness[first:last], default=0))
        for (start, end, _), (first, last) in zip(persons, places, strict=True)
    ]


def _by_key(text: Text, mentions: list[_Mention], bounds: Span) -> dict[str, Tagged]:
    spelled_out = [*_spelled_out(text, bounds), *_around_titles(text, mentions)]
    kept = [_whole(text, each) for each in mentions if not _overlaps(each.span, spelled_out)]
    kept += [each for each in _masked(text, bounds) if not _overlaps(each.span, kept)]
    grouped: dict[str, list[_Mention]] = {}
    for mention in sorted([*kept, *spelled_out], key=lambda each: each.span):
        if (key := name_key(mention.name)) and not _SEVERAL.search(key):
            grouped.setdefault(key, []).append(mention)
    return {
        key: Tagged(
            _closed_up(min(each.name for each in group)),
            tuple(each.span for each in group),
            max(each.probability for each in group),
            stated=any(each.stated for each in group),
        )
        for key, group in grouped.items()
    }


def _overlaps(span: Span, mentions: list[_Mention]) -> bool:
    return any(start < span[1] and span[0] < end for _, (start, end), *_ in mentions)


def _around_titles(text: Text, mentions: list[_Mention]) -> Iterator[_Mention]:
    """Official prose writes 沈市长岚清."""
    for first, second in pairwise(mentions):
        between = first.span[1], second.span[0]
        if len(first.name) == 1 and len(second.name) < 3 and TITLE.fullmatch(text.folded, *between):
            span = first.span[0], second.span[1]
            if len(second.name) == 1 or not could_stand_alone(name_key(second.name)):
                yield _Mention(first.name + second.name, span, second.probability)
    starts = {each.span[0] for each in mentions}
    for name, (start, end), probability, _ in mentions:  # The tagger may pass over the surname.
        key = name_key(name)
        if len(key) != 2 or could_stand_alone(key) or any(c not in lexicon()["given"] for c in key):
            continue
        found = _BEFORE_GIVEN_NAME.search(text.folded, max(start - _TITLE_REACH, 0), start)
        if found and found.start() not in starts and could_stand_alone(found[1] + key[0]):
            yield _Mention(text.written[found.start()] + name, (found.start(), end), probability)


def _masked(text: Text, bounds: Span) -> Iterator[_Mention]:
    """The tagger often misses 黄某. 于某公司 and 上海某医院 are no one."""
    folded = text.folded
    for mask in _MASK.finditer(folded, *bounds):
        start = mask.start() - 1
        found = MASKED.match(folded, start)
        if not found or surname_rarity(folded[start]) > _USUAL_SURNAME:
            continue
        pair = folded[max(start - 1, 0) : start + 1]
        in_a_word = start and rjieba.has_word(pair) and commonness_of(pair) >= _EVERYDAY
        if not in_a_word and not _NO_ONE.match(folded, start):
            yield _Mention(text.written[slice(*found.span())], found.span(), 1.0)


def _whole(text: Text, mention: _Mention) -> _Mention:
    """The tagger may stop short of a placeholder's end, or take in 名 and 字."""
    start, end = mention.span
    if (masked := MASKED.match(text.folded, start)) and masked.end() >= end:
        end = masked.end()
    elif end - start == 1 and (style := STYLE.match(text.folded, end)):
        end = style.end()
    elif end - start > 2 and text.folded[end - 1] == "字":
        end -= 1
    elif end - start > 1 and text.folded[start] == "名":
        start += 1
    return mention._replace(name=text.written[start:end], span=(start, end))


def _spelled_out(text: Text, bounds: Span) -> Iterator[_Mention]:
    """Yield 姓沈名瑜 and 沈姓男子, which are no single word to the tagger."""
    folded, written = text.folded, text.written
    if folded.find("姓", *bounds) < 0:
        return
    for found in SPLIT_NAME.finditer(folded, *bounds):
        name = written[slice(*found.span(1))] + written[slice(*found.span(2))]
        yield _Mention(name, (found.start(1), found.end(2)), 1.0, True)
    for found in BY_SURNAME.finditer(folded, *bounds):
        before = folded[max(found.start() - 2, 0) : found.start()]
        family = before if surname(before) == before else before[-1:]
        if len(family) > 1 or (family in lexicon()["surnames"] and family not in "百同异大"):
            start = found.start() - len(family)
            yield _Mention(written[start : found.end()], (start, found.end()), 1.0, True)


def with_aliases(document: Document, text: Text, tagged: dict[str, Tagged]) -> Survey:
    """Add the other names that the text states for these people."""
    names = {key: each.spans for key, each in tagged.items()}
    aliases = aliases_in(text.written, text.folded, names)
    spans = [alias.span for alias in aliases]
    taken = {at for span in spans for at in range(*span)}
    spans += (s for s in public_names(text.written, text.folded) if taken.isdisjoint(range(*s)))
    stated = {at: span for span in spans for at in range(*span)}
    for key, each in list(tagged.items()) if spans else ():
        clear = tuple(s for s in each.spans if all(stated.get(at, s) == s for at in range(*s)))
        if clear:
            tagged[key] = each._replace(spans=clear)
        else:
            del tagged[key]
    for span in spans:
        name = text.written[slice(*span)]
        key, new = name_key(name), Tagged(_closed_up(name), (span,), 1.0, stated=True)
        tagged[key] = merged(tagged[key], new) if key in tagged else new
    for alias in aliases:
        if alias.owner in tagged:
            tagged[alias.owner] = tagged[alias.owner]._replace(stated=True)
    return Survey(document, tagged, tuple(filter(None, (each.with_surname() for each in aliases))))


def _closed_up(name: str) -> str:
    """A name in Latin letters keeps its spaces."""
    if name.isascii():
        return " ".join(name.split())
    return "".join(
        char for char, plain in zip(name, fold(name), strict=True) if plain not in BLANKS
    )
