"""Section 4: the four-level model of an entry or a document."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from mingshi.records import Span
from mingshi.template.ner import Analysis
from mingshi.text.fold import fold, name_key

# Keywords, good features, dates, other words; a lower number is a higher level.
# The rest is in no model but a short entry's, which documents must be able to match.
KEY, GOOD, DATE, OTHER, REST = range(5)
# What kind of keyword a word would make, in the order of the paper's Table 2.
PERSON, ENTITY, NOUN, UNFIT = range(4)

NEAREST = MOST_FREQUENT = SHORT_TEXT = 10

_WORK = re.compile("《([^《》\n]{2,30})》")
_DATE = re.compile(r"(?<!\d)(?:\d{4}年(?:\d\d?月(?:\d\d?日)?)?|\d\d?月\d\d?日)")


class Term(NamedTuple):
    """A word of a model, at its occurrence nearest the name, `distance` characters away."""

    level: int
    priority: int
    start: int
    written: str
    distance: int


Model = dict[str, Term]


def build_model(analysis: Analysis, mentions: Sequence[Span]) -> Model:
    """Return a text's levels G, D and O. Level K comes later, from all of a name's texts."""
    model: Model = {}
    counts: Counter[str] = Counter()
    edges = [edge for span in mentions for edge in span] or [0, 0]
    for start, word, level, priority in _occurrences(analysis):
        end = start + len(word)
        distance = _distance(edges, start, end)
        if distance < 0:
            continue
        if level == OTHER and len(word) > 1:
            counts[word] += 1
        known = model.get(word)
        if known is None or (level, distance) < (known.level, known.distance):
            model[word] = Term(level, priority, start, analysis.text[start:end], distance)

    nearest = nsmallest(NEAREST, counts, key=lambda word: model[word].distance)
    for word in nearest + [word for word, _ in counts.most_common(MOST_FREQUENT)]:
        model[word] = model[word]._replace(level=GOOD)
    return model


def entry_model(description: Analysis, name: str, spellings: Iterable[str]) -> Model:
    """Return the model of a bearer of `name`, which may have other spellings too."""
    mentions = [match.span() for match in re.finditer(re.escape(fold(name)), description.folded)]
    model = build_model(description, mentions)
    if sum(word[0].isalnum() for word, _ in description.words) >= SHORT_TEXT:
        model = {word: term for word, term in model.items() if term.level != REST}
    return model | other_names(name, ((name_key(each), 0, each) for each in spellings))


def other_names(name: str, spellings: Iterable[tuple[str, int, str]]) -> Model:
    """Return pen names and the like as terms, given each one's key, start and written form."""
    own_key = name_key(name)
    return {
        key: Term(GOOD, PERSON, start, written, 0)
        for key, start, written in spellings
        if key != own_key
    }


def _occurrences(analysis: Analysis) -> Iterator[tuple[int, str, int, int]]:
    """Yield the start, spelling, level and priority of each entity, date and word."""
    folded = analysis.folded
    for entity in analysis.entities:
        if len(entity.text) > 1:
            priority = PERSON if entity.type == "PER" else ENTITY
            yield entity.start, folded[entity.start : entity.end], GOOD, priority
    for work in _WORK.finditer(folded):
        yield work.start(1), work[1], GOOD, ENTITY
    for date in _DATE.finditer(folded):
        yield date.start(), date[0], DATE, UNFIT
    start = 0
    for word, tag in analysis.words:
        if tag[0] in "nva":
            yield start, word, OTHER, NOUN if tag[0] == "n" and len(word) > 1 else UNFIT
        elif word[0].isalnum():
            yield start, word, REST, UNFIT
        start += len(word)


def _distance(edges: list[int], start: int, end: int) -> int:
    """Return the gap to the nearest mention, or -1 for a word that lies within one."""
    after = bisect(edges, start)
    if after % 2:
        return -1 if end <= edges[after] else 0
    if after == len(edges):
        return start - edges[-1]
    ahead = max(0, edges[after] - end)
    return min(ahead, start - edges[after - 1]) if after else ahead
