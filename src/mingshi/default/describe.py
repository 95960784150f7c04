"""Step one: gather the clues of a sighting or of an entry."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice, repeat

import numpy as np

from mingshi.default.bearers import Mention, rival_readings
from mingshi.default.clues import KNOWN_NAME, Clues, Rival
from mingshi.default.features.draft import MENTIONS_MASKED, MENTIONS_READ, Draft
from mingshi.default.features.name import sighted_name_signals
from mingshi.default.features.registry import extract
from mingshi.default.table import TYPES
from mingshi.default.views import entry_view, mention_view
from mingshi.engine import Sighting, sentence_around
from mingshi.facts.entries import description_of, record_of
from mingshi.facts.mentions import bearer_record, introduced, mention_record, surroundings
from mingshi.names.guesses import is_a_persons
from mingshi.networks.mlp import Floats
from mingshi.recognize.boundness import CLASS_WORD, boundness, share_straddled
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import Judgement, Passage, judge, name_probability
from mingshi.recognize.scheme import Use
from mingshi.records import Entry, Span
from mingshi.support.batching import batched, bundled
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import fold
from mingshi.text.readable import Text

# Below this probability of being a name, nothing else could change the answer.
_WORTH_READING = 0.002
_MENTION_FROM, _PERSON_FROM = 0.5, 0.2
_AT_ONCE, _ENTRY_CHARACTERS_AT_ONCE = 64, 20_000
_KEYWORD_REACH, _SETTING_REACH = 700, 4
_ENTRY_TAGGED, _ENTRY_SURROUNDINGS, _ENTRY_READ = 400, 1500, 100_000


def describe_sightings(sightings: Iterable[Sighting]) -> Iterator[tuple[list[Span], Clues]]:
    """Yield for each the spans that are names, or else the likeliest one, and their clues.

    Each step runs over many sightings, so that its weights stay in the processor's cache.
    """
    for batch in batched(_with_texts(sightings), _AT_ONCE):
        wide = [introduced(text.folded, each.spans) for each, text in batch]
        judged = [
            _judge(each, text, read) if each.spans else None
            for (each, text), read in zip(batch, wide, strict=True)
        ]
        drafts: list[Draft] = []
        described = [
            _draft_sighting(*pair, judgement, read, drafts) if judgement else ([], Clues({}))
            for pair, judgement, read in zip(batch, judged, wide, strict=True)
        ]
        extract(drafts)
        yield from described


def _judge(sighting: Sighting, text: Text, wide: Sequence[Span]) -> Judgement:
    a_person = np.eye(len(Use), dtype=np.float32)[Use.PERSON]
    if sighting.is_name:
        return judge(text.codes, wide, wide)._replace(
            uses=np.tile(a_person, (len(sighting.spans), 1))
        )
    judgement = judge(text.codes, sighting.spans, wide)
    # The network was never shown 王董事长 as a name.
    judgement.uses[list(map(is_a_persons, sighting.keys))] = a_person
    return judgement


def _with_texts(sightings: Iterable[Sighting]) -> Iterator[tuple[Sighting, Text]]:
    for document, its_sightings in groupby(sightings, lambda sighting: sighting.document):
        yield from zip(its_sightings, repeat(Text.of(document.body)))


def _draft_sighting(
    sighting: Sighting, text: Text, judgement: Judgement, wide: Sequence[Span], drafts: list[Draft]
) -> tuple[list[Span], Clues]:
    """Add to `drafts` whichever of the clues are worth completing."""
    uses, passage = judgement
    names = name_probability(uses)
    chosen = np.flatnonzero(names >= min(names.max(), _MENTION_FROM)).tolist()
    spans = [sighting.spans[at] for at in chosen]
    of_name = sighted_name_signals(sighting)
    clues = Clues(_recognition_signals(uses) | of_name)
    clues.spellings = tuple(sorted({sighting.keys[at] for at in chosen}))
    if sighting.is_name:
        clues.signals[KNOWN_NAME] = 1
    start, end = sighting.spans[names.argmax()]
    clues.setting = text.quote(start - _SETTING_REACH, end + _SETTING_REACH)
    if names.max() <= _WORTH_READING:
        return spans, clues

    nearby, date = list(passage.marked()), sighting.document.date
    mentions = []
    for at, span in zip(chosen[:MENTIONS_MASKED], spans, strict=False):
        is_person = uses[at, Use.PERSON] >= _PERSON_FROM * names[at]
        read = passage if is_person and span in wide else None
        record = mention_record(text, span, nearby, date, read, brief=span not in wide)
        mentions.append(Mention(span, uses[at], sighting.keys[at], record))
    drafts.append(_draft(clues, text, mentions, nearby))
    for side in rival_readings(text, mentions, nearby):
        rival = Clues(_recognition_signals(np.array([m.use for m in side.mentions])) | of_name)
        rival.spellings = tuple(sorted({mention.key for mention in side.mentions}))
        drafts.append(_draft(rival, side.text, side.mentions, side.nearby))
        own = tuple(mention.span for mention in side.mentions)
        own += tuple(spans[MENTIONS_MASKED:]) * (own[-1] == mentions[-1].span)
        clues.rivals.append(Rival(own, sentence_around(text.written, own[0]), rival))
    return spans, clues


def _recognition_signals(uses: Floats) -> dict[str, float]:
    names = name_probability(uses)
    best, types = names.argmax(), uses[:, : Use.PIECE].sum(0)
    piece, word = uses[best, Use.PIECE :]
    return {
        **dict(zip(TYPES, (types / max(types.sum(), 1e-9) * names[best]).tolist(), strict=True)),
        "piece": float(piece / (piece + word + 1e-6)),
        "mean name probability": float(names.sum() / len(names)),
        "spans": math.log(len(uses)),
    }


def _draft(clues: Clues, text: Text, mentions: Sequence[Mention], nearby: list[Marked]) -> Draft:
    spans, folded = [mention.span for mention in mentions], text.folded
    read = spans[:MENTIONS_READ]
    clues.record = bearer_record(text, [mention.record for mention in mentions])
    clues.surroundings = surroundings(folded, spans)
    windows = [(start - _KEYWORD_REACH, end + _KEYWORD_REACH) for start, end in read[:3]]
    wide = Excerpt.around(text.codes, [(0, 100), *windows])
    draft = Draft(clues, text, spans, nearby, mention_view(text.codes, spans), wide)
    here, in_news = boundness(folded, read)
    draft.signal("bound here", here)
    draft.signal("bound in the news", in_news)
    draft.signal("straddled", share_straddled(folded, read))
    draft.signal("classed", any(CLASS_WORD.match(folded, end) for _, end in read))
    return draft


def describe_entry(entry: Entry) -> Clues:
    return describe_entries([entry])[0]


def describe_entries(entries: Iterable[Entry]) -> list[Clues]:
    slots = [(entry, _slot_of(entry)) for entry in entries]
    new = ((entry, slot) for entry, slot in slots if not slot)
    drafted = ((_draft_entry(entry), slot) for entry, slot in new)
    for batch in bundled(drafted, lambda each: len(each[0].wide.codes), _ENTRY_CHARACTERS_AT_ONCE):
        extract([draft for draft, _ in batch])
        for draft, slot in batch:
            slot.append(draft.clues)
    return [slot[0] for _, slot in slots]


@lru_cache(maxsize=4096)
def _slot_of(entry: Entry) -> list[Clues]:
    """Return where an entry's clues are kept, which is empty until they are complete."""
    return []


def _draft_entry(entry: Entry) -> Draft:
    text = Text.of(f"{entry.name},{description_of(entry)[:_ENTRY_READ]}")
    name = fold(entry.name)
    spelled = re.finditer(re.escape(name), text.folded)
    mentions = [found.span() for found in islice(spelled, MENTIONS_MASKED)] or [(0, len(name))]
    nearby = list(Passage.read(text.codes, [(0, len(name) + _ENTRY_TAGGED)]).marked())
    nearby = [entity for entity in nearby if entity.start >= len(name)]
    clues = Clues({}, record_of(entry), text.folded[len(name) :][:_ENTRY_SURROUNDINGS])
    whole = Excerpt.around(text.codes, [(0, len(text.codes))])
    return Draft(clues, text, mentions, nearby, entry_view(text.codes, mentions), whole, True)
