"""Gather the clues of a sighting or of an entry."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice, repeat

import numpy as np

from mingshi.batching import batched
from mingshi.default import attributes, business, roles
from mingshi.default.bearers import rival_readings
from mingshi.default.clues import (
    TERM,
    Clues,
    Fact,
    Floats,
    Rival,
)
from mingshi.default.drafts import MENTIONS_READ, Draft, Text, complete
from mingshi.default.encoder import DIMENSIONS
from mingshi.default.views import entry_view, mention_view
from mingshi.engine import Sighting, sentence_around
from mingshi.recognize.boundness import CLASS_WORD, boundness, share_straddled
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import Judgement, judge, name_probability
from mingshi.recognize.scheme import Use
from mingshi.records import Entry, Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import fold, from_codes, name_key
from mingshi.text.terms import COMMONEST, commonness_of

# Below this probability of being a name, nothing else could change the answer.
_WORTH_READING = 0.002
_MENTION_FROM = 0.5
_AT_ONCE = 64
_KEYWORD_REACH, _SETTING_REACH = 700, 4
_ENTRY_TAGGED, _ENTRY_READ = 400, 100_000
_TYPES = {
    Use.PERSON: "per|person|people|human|人|人物|人员|人名|个人|自然人",
    Use.PLACE: "loc|gpe|location|place|地点|地名|地区|地方",
    Use.ORGANISATION: "org|organi[sz]ation|company|firm|机构|组织|公司|企业|单位|法人|品牌",
}


def describe_sightings(sightings: Iterable[Sighting]) -> Iterator[tuple[list[Span], Clues]]:
    """Yield for each the spans that are names, or else the likeliest one, and their clues.

    Each step runs over many sightings, so that its weights stay in the processor's cache.
    """
    for batch in batched(_with_texts(sightings), _AT_ONCE):
        judged = [judge(text.codes, each.spans) if each.spans else None for each, text in batch]
        drafts: list[Draft] = []
        described = [
            _draft_sighting(*pair, judgement, drafts)
            for pair, judgement in zip(batch, judged, strict=True)
        ]
        complete(drafts)
        yield from described


def _with_texts(sightings: Iterable[Sighting]) -> Iterator[tuple[Sighting, Text]]:
    for document, its_sightings in groupby(sightings, lambda sighting: sighting.document):
        yield from zip(its_sightings, repeat(Text.of(document.body)))


def _draft_sighting(
    sighting: Sighting, text: Text, judgement: Judgement | None, drafts: list[Draft]
) -> tuple[list[Span], Clues]:
    """Add to `drafts` whichever of the clues are worth completing."""
    if judgement is None:
        return [], _only(np.eye(len(Fact), dtype=np.float32)[Fact.WORD])
    uses, nearby = judgement
    names = name_probability(uses)
    chosen = np.flatnonzero(names >= min(names.max(), _MENTION_FROM))
    mentions = [sighting.spans[at] for at in chosen]
    beside = ((start - 8, end + 5) for start, end in mentions[:MENTIONS_READ])
    nearby = roles.with_titles(text.folded, beside, nearby)
    facts = _recognition_facts(uses, name_key(sighting.name))

    def read(part: Text, spans: Sequence[Span], found: list[Marked], base: Floats) -> Clues:
        drafts.append(_draft_mentions(part, spans, found, base, sighting.document.date))
        clues = drafts[-1].clues
        clues.spellings = tuple(sorted({sighting.keys[at] for at in chosen}))
        return clues

    clues = read(text, mentions, nearby, facts) if names.max() > _WORTH_READING else _only(facts)
    start, end = sighting.spans[names.argmax()]
    clues.setting = text.quote(start - _SETTING_REACH, end + _SETTING_REACH)
    for side in rival_readings(text.folded, text.codes, mentions, uses[chosen], nearby):
        base = _recognition_facts(uses[chosen][side.indexes], name_key(sighting.name))
        spans = tuple(mentions[at] for at in side.indexes)
        rival = read(text.with_codes(side.codes), spans, side.nearby, base)
        clues.rivals.append(Rival(spans, sentence_around(text.written, spans[0]), rival))
    return mentions, clues


def _only(facts: Floats) -> Clues:
    return Clues(facts, np.empty(0, dtype=TERM), "", np.zeros((2, DIMENSIONS), dtype=np.float16))


def _recognition_facts(uses: Floats, key: str) -> Floats:
    names = name_probability(uses)
    facts = np.zeros(len(Fact), dtype=np.float32)
    facts[: len(Use)] = uses[names.argmax()]
    types = uses[:, : Use.PIECE].sum(0)
    facts[: Use.PIECE] = types / max(types.sum(), 1e-9) * names.max()
    facts[Fact.MEAN_NAME_PROBABILITY], facts[Fact.SPANS] = names.mean(), math.log(len(uses))
    facts[Fact.NAME_SIZE], facts[Fact.NAME_RARITY] = min(len(key), 5), attributes.name_rarity(key)
    facts[Fact.NAME_IN_NEWS] = commonness_of(key) / COMMONEST
    return facts


def _draft_mentions(
    text: Text, mentions: Sequence[Span], nearby: list[Marked], facts: Floats, date: str
) -> Draft:
    read, folded = mentions[:MENTIONS_READ], text.folded
    parts = [roles.role_parts(folded, mention, nearby) for mention in read]
    extents = [
        roles.extent(each, mention) for each, mention in zip(parts, read, strict=True) if each
    ]
    role_text = "\n".join(folded[start:end] for start, end in extents)
    windows = [(start - _KEYWORD_REACH, end + _KEYWORD_REACH) for start, end in read[:3]]
    wide = Excerpt.around(text.codes, [(0, 100), *windows])
    close = "\n".join(folded[max(start - 9, 0) : end + 9] for start, end in read)
    following = "\n".join(folded[end : end + 40] for _, end in read)

    facts[Fact.BOUND_HERE], facts[Fact.BOUND_IN_NEWS] = boundness(folded, read)
    facts[Fact.STRADDLED] = share_straddled(folded, read)
    facts[Fact.CLASSED] = any(CLASS_WORD.match(folded, end) for _, end in read)
    facts[Fact.LENGTH] = math.log1p(len(wide.codes))
    facts[Fact.GENDER] = attributes.gender(role_text + following)
    facts[Fact.YEAR] = year = attributes.year_written(date, from_codes(wide.codes))
    facts[Fact.BORN] = attributes.born_by_age(close, year)
    facts[Fact.ACTS] = any(attributes.ACTS.match(folded, end) for _, end in read)
    facts[Fact.RANK] = attributes.rank(role_text)
    titles = (folded[start:end] for start, end, kind in nearby if kind == "TITLE")
    facts[Fact.RANK_AROUND] = attributes.rank(" ".join(titles))
    view = mention_view(text.codes, mentions)
    facts[Fact.FIRM] = business.firm_log_odds(view.codes)
    clues = _only(facts)
    if extents:
        clues.role = text.quote(*max(extents, key=lambda span: span[1] - span[0]))
    return Draft(clues, text, mentions, nearby, list(chain(*parts)), view, wide)


@lru_cache(maxsize=4096)
def describe_entry(entry: Entry) -> Clues:
    text = Text.of(f"{entry.name},{entry.description[:_ENTRY_READ]}")
    spelled = islice(re.finditer(re.escape(fold(entry.name)), text.folded), 500)
    mentions = [found.span() for found in spelled]
    nearby = judge(text.codes, mentions[:1], _ENTRY_TAGGED).nearby
    nearby = roles.with_titles(text.folded, [(len(entry.name), _ENTRY_TAGGED)], nearby)
    description = text.folded[len(entry.name) + 1 :][:_ENTRY_TAGGED]
    facts = np.zeros(len(Fact), dtype=np.float32)
    for use, words in _TYPES.items():
        facts[use] = bool(re.fullmatch(words, fold(entry.type)))
    facts[Fact.LENGTH] = math.log1p(len(description.replace(fold(entry.name), "")))
    facts[Fact.GENDER] = attributes.gender(description[:40]) or attributes.gender(description) / 2
    facts[Fact.BORN], facts[Fact.DIED] = attributes.life(description)
    facts[Fact.RANK] = attributes.rank(description)
    facts[Fact.FIRM] = bool(business.DESCRIBES_A_FIRM.search(text.folded, 0, 80))
    view = entry_view(text.codes, mentions)
    whole = Excerpt.around(text.codes, [(0, len(text.codes))])
    own = [entity for entity in nearby if entity.start >= len(entry.name)]
    draft = Draft(_only(facts), text, mentions, nearby, own, view, whole)
    complete([draft], are_entries=True)
    return draft.clues
