"""The people of one document, in the light of the whole collection."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import rjieba

from mingshi.engine import Sighting
from mingshi.facts.mentions import bearer_record, introduced, mention_record
from mingshi.facts.record import Record
from mingshi.names.shapes import given_name, surname
from mingshi.people.census import Census, covered, is_unfamiliar
from mingshi.people.short_forms import parts, with_short_forms
from mingshi.people.survey import Survey, with_aliases
from mingshi.people.tagged import NO_RECORD, Tagged, merged
from mingshi.recognize.judge import judge
from mingshi.recognize.scheme import Use
from mingshi.records import Span
from mingshi.text.fold import name_key
from mingshi.text.readable import Text

# How likely the context must make a person of a string that the tagger passed over.
_BAR, _BAR_IF_SURE, _BAR_IF_UNMISTAKABLE = 0.5, 0.3, 0.1
_FOUND_AGAIN = 0.9


class Member(NamedTuple):
    """A person in a document. `probability` is that of the name being one."""

    sighting: Sighting
    record: Record = NO_RECORD
    probability: float = 1.0


def cast(census: Census, survey: Survey, listed: Sequence[Sighting] = ()) -> list[Member]:
    """Leave out those who are among the `listed`."""
    document, text = survey.document, Text.of(survey.document.body)
    persons = {key: each for key, each in survey.tagged.items() if census.admits(key, each)}
    # 晚晴 is a word, but not beside 林晚晴.
    for part in {part for each in persons.values() for part in parts(each.name)}:
        if part in survey.tagged:
            persons[part] = survey.tagged[part]
    persons = dict(_uncut(text, persons))
    if missed := list(_missed(census, survey, text, persons)):
        for key, each in missed:
            persons[key] = merged(persons[key], each) if key in persons else each
        persons = with_aliases(document, text, persons).tagged
    named = covered(len(text.folded), (span for each in persons.values() for span in each.spans))
    single = {
        key: each._replace(spans=spans)
        for key, each in survey.tagged.items()
        if key == surname(key) and (spans := tuple(s for s in each.spans if not named[s[0]]))
    }
    if is_unfamiliar(survey):  # There a bare surname is as often a clan or a state.
        given = set(map(given_name, persons))
        single = {key: each for key, each in single.items() if key in given}
    taken = {span for sighting in listed for span in sighting.spans}
    return [
        Member(
            Sighting(document, person.name, person.spans, _keys(text, person.spans), is_name=True),
            person.record,
            person.probability,
        )
        for key, person in _apart(with_short_forms(text.folded, persons, single), len(text.folded))
        if taken.isdisjoint(persons[key].spans)
    ]


def _uncut(text: Text, persons: dict[str, Tagged]) -> Iterator[tuple[str, Tagged]]:
    """Leave out 孟玄 where the text goes on to 孟玄通, who is there too."""
    for key, each in sorted(persons.items()):
        spans = tuple(
            (a, b)
            for a, b in each.spans
            if b == len(text.folded) or text.folded[a : b + 1] not in persons
        )
        if spans:
            yield key, each._replace(spans=spans)


def _apart(persons: dict[str, Tagged], size: int) -> Iterator[tuple[str, Tagged]]:
    """Of mentions that overlap, the longer stays."""
    named, kept = bytearray(size), {key: list[Span]() for key in persons}
    mentions = (
        (start - end, start, end, key) for key in persons for start, end in persons[key].spans
    )
    for _, start, end, key in sorted(mentions):
        if not any(named[start:end]):
            named[start:end] = b"\1" * (end - start)
            kept[key].append((start, end))
    for key, spans in kept.items():
        if spans:
            yield key, persons[key]._replace(spans=tuple(sorted(spans)))


def _keys(text: Text, spans: Sequence[Span]) -> tuple[str, ...]:
    written = [text.folded[start:end] for start, end in spans]
    keys = {each: sys.intern(name_key(each)) for each in set(written)}
    return tuple(map(keys.__getitem__, written))


def _missed(
    census: Census, survey: Survey, text: Text, persons: dict[str, Tagged]
) -> Iterator[tuple[str, Tagged]]:
    """Look for this document's own names, and for those that are sure elsewhere."""
    if not census.finder:
        return
    named = covered(len(text.folded), (span for each in persons.values() for span in each.spans))
    keys: dict[Span, str] = {}
    found = census.finder.find(survey.document.body)
    for key, (start, end) in sorted(found, key=lambda hit: (-len(hit[0]), hit[1])):
        in_a_word = len(key) > 2 and rjieba.has_word(
            text.folded[start : end + 2].ljust(len(key) + 2)
        )
        if (key in census.sure or key in persons) and not in_a_word and not any(named[start:end]):
            named[start:end] = b"\1" * (end - start)
            keys[start, end] = key
    if not keys:
        return
    spans = sorted(keys)
    unfamiliar = is_unfamiliar(survey)
    chosen: dict[str, list[Span]] = {}
    for span, use in zip(spans, judge(text.codes, spans, ()).uses, strict=True):
        key = keys[span]
        bar = _BAR_IF_UNMISTAKABLE if unfamiliar or len(key) > 2 else _BAR_IF_SURE
        if use[Use.PERSON] >= (bar if key in census.sure else _BAR):
            chosen.setdefault(key, []).append(span)
    for key, own in chosen.items():
        record = NO_RECORD if key in persons else _record(text, own, survey.document.date)
        yield key, Tagged(census.finder[key], tuple(own), _FOUND_AGAIN, record)


def _record(text: Text, spans: Sequence[Span], date: str) -> Record:
    wide = introduced(text.folded, spans)
    passage = judge(text.codes, wide, wide).passage
    nearby = list(passage.marked())
    records = [mention_record(text, span, nearby, date, passage, brief=False) for span in wide]
    return bearer_record(text, records)
