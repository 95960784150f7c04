"""How sure it is that a person's documents are about one person, and who else they might be."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mingshi.facts.record import BIRTH, IDENTITY
from mingshi.facts.summary import career
from mingshi.names.placeholders import is_placeholder
from mingshi.names.recurrence import is_rare
from mingshi.names.shapes import given_name, surname
from mingshi.people.appearance import Appearance, wording_of
from mingshi.people.partition import Partition
from mingshi.people.person import Grouping
from mingshi.people.short_forms import parts
from mingshi.text.fold import name_key
from mingshi.text.likeness import likeness

ONE_DOCUMENT, DECIDED, LISTED, RARE_NAME = "one document", "reviewed", "listed", "rare name"
SAME_FACT, SAME_POST, SAME_COMPANY = "same birth or number", "same post", "same associates"
SAME_TITLE = "same title"
SAME_CASE, TOPIC, DOUBTFUL = "same case", "topic alone", "row to review"
_SURE, _LIKELY = (ONE_DOCUMENT, DECIDED, LISTED, RARE_NAME, SAME_FACT, SAME_POST), 0.2
_ADDRESS, _RECURS = re.compile("[公郎君侯某]|先生|使君|将军|丞相|太守|都督|大人|老爷"), 3
_RIVALS_COMPARED, _RIVALS_SHOWN, _SOMEWHAT_ALIKE = 12, 3, 0.02


def grouping(
    own: Sequence[Appearance], company: Mapping[str, set[str]]
) -> tuple[Grouping, tuple[str, ...]]:
    """Each document is held by its best reason, and the person is as sure as the weakest.

    `company` holds the entities of each document.
    """
    reasons = dict(_reasons(own, company))
    counts = Counter(reasons.values())
    level: Grouping = "sure" if all(reason in _SURE for reason in counts) else "likely"
    if counts[TOPIC] + counts[DOUBTFUL] > _LIKELY * len(reasons):
        level = "unsure"
    return level, tuple(reason for reason, _ in counts.most_common())


def _reasons(
    own: Sequence[Appearance], company: Mapping[str, set[str]]
) -> Iterator[tuple[str, str]]:
    docs = {each.link.doc for each in own}
    held = career([each.record for each in own]) if len(docs) > 1 else []
    employed = {
        at for each in held if each.post.units and len(set(each.records)) > 1 for at in each.records
    }
    titled = {at for each in held if len(set(each.records)) > 1 for at in each.records}
    facts = Counter(fact for each in own for fact in _identifying(each))
    met = Counter(entity for doc in docs for entity in company[doc]) if len(docs) > 1 else None
    best: dict[str, int] = {}
    for at, (link, *_) in enumerate(own):
        key = name_key(link.name)
        holds = {
            DECIDED: bool(link.decided_by),
            DOUBTFUL: link.review,
            LISTED: link.kind == "entity",
            ONE_DOCUMENT: len(docs) == 1,
            RARE_NAME: is_rare(key),
            SAME_FACT: any(facts[fact] > 1 for fact in _identifying(own[at])),
            SAME_POST: at in employed,
            SAME_CASE: is_placeholder(key),
            SAME_COMPANY: met and sum(met[entity] > 1 for entity in company[link.doc]) > 2,
            SAME_TITLE: at in titled,
            TOPIC: True,
        }
        rank, reason = next((rank, each) for rank, each in enumerate(holds) if holds[each])
        if rank < best.get(link.doc, len(holds)):
            best[link.doc] = rank
            yield link.doc, reason


def _identifying(appearance: Appearance) -> set[object]:
    claims = appearance.record.claims
    return {claim.value for claim in claims if claim.sure and claim.field in (BIRTH, IDENTITY)}


def possibly_same(partition: Partition) -> dict[int, list[int]]:
    """Return, by person, the likest others who share a name or a part of one."""
    bearers: dict[str, set[int]] = defaultdict(set)
    for key, named in partition.rows_of_name.items():
        people = {partition.person_of[row] for row in named}
        if not is_placeholder(key):
            bearers[key] |= people
    full_bearers: dict[str, set[int]] = defaultdict(set)
    for key, people in bearers.items():
        for part in parts(partition.appearances[partition.rows_of_name[key][0]].link.name):
            if part in bearers:
                full_bearers[part] |= people
    scores: dict[int, dict[int, float]] = defaultdict(dict)
    for key, people in bearers.items():
        if len(rivals := people | full_bearers.get(key, set())) < 2:
            continue
        rows = {person: partition.members[person] for person in rivals}
        words = {p: wording_of([partition.appearances[row] for row in rows[p]]) for p in rivals}
        largest = sorted(rivals, key=lambda person: (-len(rows[person]), person))[:_RIVALS_COMPARED]
        for person in sorted(people):
            alike = sorted(
                ((likeness(words[person], words[p]), p) for p in largest if p != person),
                reverse=True,
            )
            for score, other in alike[:_RIVALS_SHOWN]:
                # A namesake with no post of their own could be anyone.
                is_open = score >= _SOMEWHAT_ALIKE or not _has_employer(partition, person, other)
                if is_open and not partition.are_apart(rows[person][:50], rows[other][:50]):
                    scores[person][other] = scores[other][person] = score
    for first, second in _addressed(partition):
        scores[first][second] = scores[second][first] = 1
    return {
        person: sorted(others, key=lambda other: (-others[other], other))[:_RIVALS_SHOWN]
        for person, others in scores.items()
    }


def _addressed(partition: Partition) -> Iterator[tuple[int, int]]:
    """Pair 沈公 or 沈将军 with the bearer of that surname who is in most of the same documents."""
    for key, rows in partition.rows_of_name.items():
        if len(rows) < _RECURS or not _ADDRESS.fullmatch(given_name(key)):
            continue
        person = partition.person_of[rows[0]]
        beside = Counter(
            other
            for row in rows
            for other in {
                partition.person_of[at]
                for at in partition.casts[partition.appearances[row].link.doc]
                if surname(partition.keys[at]) == surname(key)
                and not _ADDRESS.fullmatch(given_name(partition.keys[at]))
            }
        )
        beside.pop(person, None)
        for other, count in beside.most_common(1):
            if 2 * count > len(rows) and len(partition.members[person]) >= _RECURS:
                yield person, other


def _has_employer(partition: Partition, *people: int) -> bool:
    records = ((partition.appearances[row].record for row in partition.members[p]) for p in people)
    return all(any(post.units for record in own for post in record.posts) for own in records)
