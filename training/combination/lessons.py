"""Arrange the cases into lessons of the shapes that users bring."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from mingshi.default.clues import CHANNEL_SHIFT, Channel, Clues, Fact
from mingshi.default.compare import Comparison, Probes, Table
from mingshi.default.joint import OTHER, OUT
from mingshi.default.learning import NOT_LINKED, Lesson
from training.combination.cases import Bearer, Cases, Name

_USUAL_SIZE = 30
_BRIEF_REPEATS, _BRIEF_WEIGHT = 8, 0.4


def _any_document(name: Name) -> Clues:
    return next(chain(*(each.documents for each in name.bearers), name.others, name.unlinked))


def _own_places(clues: Clues) -> list[int]:
    keys = clues.terms["key"]
    return keys[np.isin(keys >> CHANNEL_SHIFT, (Channel.OWN_CITY, Channel.OWN_PROVINCE))].tolist()


class Lessons:
    def __init__(self, cases: Cases, probes: Probes) -> None:
        self._cases, self._probes, self._rng = cases, probes, random.Random(0)
        listed = [name.bearers[0] for name in cases.listed if name.bearers[0].documents]
        # Real entries are worth more than written ones.
        self._people = [
            *listed,
            *(bearer for bearer in cases.known if bearer.documents and bearer.type == "P"),
        ]
        self._chances = [3] * len(listed) + [1] * (len(self._people) - len(listed))
        self._others = [clues for name in cases.ambiguous for clues in name.others]
        bearers = (bearer for name in cases.ambiguous for bearer in name.bearers)
        self._things = [each.documents for each in bearers if each.documents and each.type != "P"]
        self._commonly_named = [
            n for n in cases.ambiguous if _any_document(n).facts[Fact.NAME_SIZE] == 2
        ]
        self._rarely_named = [name for name in cases.listed if name.bearers[0].documents]
        self._strangers = [clues for name in cases.listed for clues in name.strangers]

    def __iter__(self) -> Iterator[Lesson]:
        cases, rng = self._cases, self._rng
        for name in cases.ambiguous * 6:
            yield self._ambiguous(name)
        for name in cases.ambiguous:
            yield self._lesson(Name([each for each in name.bearers if not each.long]), {})
        for name in cases.listed:
            for short_share in (0, 0, 1):
                entries = {0: self._entry(name.bearers[0], short_share)}
                yield self._lesson(name, entries, weight=1.5)
        for name in cases.firms * 10:
            lesson = self._lesson(
                name, {0: name.bearers[0].long}, weight=0.8, most=rng.randint(1, 30)
            )
            # So few firms would be told apart by their names alone.
            self._rename(lesson, rng.choice(cases.firms))
            yield lesson
        for name in cases.briefs * _BRIEF_REPEATS:
            yield self._brief(name)
        near = self._neighbours(self._people)
        for _ in range(600):
            yield self._merged(near, rng.choice((2, 3, 5, 8, 12, 16, 20, 24, 28)))
        for size in (50, 80, 130, 220) * 6:
            yield self._merged(near, size)
        for at in range(len(near)):
            yield self._near_miss(self._people[at], [self._people[other] for other in near[at][1:]])
        for person in self._people:
            yield from self._against_twins(person)
        yield from self._same_place([*self._people, *cases.invented])
        near = self._neighbours(cases.invented)
        for at in list(range(len(cases.invented))) * 3:
            rivals = rng.sample(range(len(near)), rng.choice((0, 1, 1, 1, 2, 4)))
            rivals += rng.sample(near[at][2:], rng.random() < 0.5)
            chosen = [at, *rivals] if rng.random() < 0.7 or not rivals else rivals
            entries = {-other: cases.invented[other].short for other in chosen if other != at}
            entries |= {0: cases.invented[at].short} if at in chosen else {}
            if len(chosen) > 1 or rng.random() < 0.6:
                yield self._lesson(Name([cases.invented[at]]), entries)

    def _entry(self, bearer: Bearer, short_share: float) -> Clues | None:
        if self._rng.random() < 0.01:
            return self._cases.blank
        wants_short = self._rng.random() < short_share
        return (bearer.short or bearer.long) if wants_short else (bearer.long or bearer.short)

    def _ambiguous(self, name: Name) -> Lesson:
        """A KB mostly lists the well-known bearers, and few of the obscure ones."""
        rng = self._rng
        obscure, absent, short_share = rng.uniform(0, 0.35), rng.uniform(0, 0.6), rng.random() * 0.6
        entries = {
            at: self._entry(bearer, short_share)
            for at, bearer in enumerate(name.bearers)
            if rng.random() < (absent if not bearer.documents else 0.85 if bearer.long else obscure)
        }
        lesson = self._lesson(name, entries, weight=0.5)
        # Or the stages would know each name by its rarity, and learn its answers by heart.
        if _any_document(name).facts[Fact.NAME_SIZE] == 2 and rng.random() < 0.8:
            self._rename(lesson, rng.choice(self._commonly_named))
        return lesson

    def _brief(self, name: Name) -> Lesson:
        """Mostly one entry, as on a watch list, and at times none or several."""
        rng = self._rng
        count = min(rng.choice((0, 1, 1, 1, 1, 2, 3, 5)), len(name.bearers))
        entries = {at: name.bearers[at].long for at in rng.sample(range(len(name.bearers)), count)}
        return self._lesson(name, entries, _BRIEF_WEIGHT, most=rng.choice((1, 2, 4, 8, 20)))

    def _neighbours(self, bearers: Sequence[Bearer]) -> list[list[int]]:
        vectors = np.array([(each.long or each.short).meaning[0] for each in bearers], np.float32)
        return np.argsort(-vectors @ vectors.T)[:, :60].tolist()

    def _merged(self, near: list[list[int]], size: int) -> Lesson:
        """Give one name to several people, some of them from one field."""
        rng = self._rng
        chosen = set(rng.choices(range(len(near)), self._chances, k=size))
        for at in rng.sample(sorted(chosen), 1 + len(chosen) // 10):
            chosen.update(rng.sample(near[at], rng.randrange(3)))
        unlisted, silent = rng.choice((0.05, 0.1, 0.2, 0.4)), rng.choice((0, 0, 0.1, 0.5))
        short_share, renames = rng.choice((0, 0, 0.1, 0.5)), rng.random() < 0.3
        name, entries = Name(), {}
        for at, index in enumerate(sorted(chosen)):
            person = self._people[index]
            documents = person.renamed if renames else person.documents
            name.bearers.append(Bearer([] if rng.random() < silent else documents))
            if rng.random() > unlisted:
                entries[at] = self._entry(person, short_share)
        name.strangers = rng.sample(
            self._strangers, int(size * unlisted * rng.choice((0, 0, 1, 3)))
        )
        name.others = rng.sample(self._others, int(size * rng.random()))
        # Without these, whatever is no person would always be no name.
        name.strangers += map(rng.choice, rng.sample(self._things, len(name.others) // 2))
        if size > _USUAL_SIZE and rng.random() < 0.5:
            self._keep_one_field(name)
        lesson = self._lesson(name, entries, weight=0.6)
        # A name that looks rare may not be, and many documents should outweigh its looks.
        seems_rare = size > _USUAL_SIZE and rng.random() < 0.4
        self._rename(lesson, rng.choice(self._rarely_named if seems_rare else self._commonly_named))
        return lesson

    def _keep_one_field(self, name: Name) -> None:
        """Leave only documents that are alike, as a large name has when its clusters merge."""
        centre = self._rng.choice(self._people).documents[0].meaning[0]
        likeness = [
            max((c.meaning[0] @ centre for c in b.documents), default=-1) for b in name.bearers
        ]
        for at in np.argsort(likeness)[:-_USUAL_SIZE]:
            name.bearers[at].documents = []
        del name.strangers[5:], name.others[5:]

    def _near_miss(self, person: Bearer, alike: list[Bearer]) -> Lesson:
        """A sole entry, and one document about it or about someone of its field."""
        rng = self._rng
        rivals = [Bearer(each.documents[: rng.randint(1, 2)]) for each in rng.sample(alike, 2)]
        name = Name([Bearer(person.documents[: rng.randint(0, 3)]), *rivals])
        lesson = self._lesson(name, {0: self._entry(person, 0.6)}, 0.7, most=1)
        self._rename(lesson, rng.choice(self._commonly_named))
        return lesson

    def _same_place(self, bearers: list[Bearer]) -> Iterator[Lesson]:
        """A sole short entry, and a document about someone else of its city or province."""
        rng, residents = self._rng, defaultdict(list)
        for bearer in bearers:
            for clues in bearer.documents[:2]:
                for place in _own_places(clues):
                    residents[place].append((bearer, clues))
        for bearer in bearers * 2:
            for place in _own_places(bearer.short) if bearer.short else ():
                others = [clues for other, clues in residents[place] if other is not bearer]
                if others:
                    name = Name(strangers=[rng.choice(others)])
                    lesson = self._lesson(name, {0: bearer.short}, 0.6)
                    self._rename(lesson, rng.choice(self._commonly_named))
                    yield lesson

    def _against_twins(self, person: Bearer) -> Iterator[Lesson]:
        """Offer the entry beside a copy that is long dead or of the other gender.

        Real rivals seldom differ in nothing else, so these conflicts would go unlearned.
        """
        entry = self._entry(person, 0.5)
        gender = entry.facts[Fact.GENDER]
        acting = [each for each in person.documents if each.facts[Fact.ACTS]]
        gendered = [each for each in person.documents if each.facts[Fact.GENDER] * gender > 0]
        dead = {Fact.BORN: 0, Fact.DIED: self._rng.randrange(700, 1990)}
        for documents, changes in ((acting, dead), (gendered, {Fact.GENDER: -gender})):
            if documents and not entry.facts[Fact.DIED]:
                twin = replace(entry, facts=entry.facts.copy())
                twin.facts[list(changes)] = list(changes.values())
                yield self._lesson(Name([Bearer(documents)]), {0: entry, 1: twin}, 0.4, most=1)

    @staticmethod
    def _rename(lesson: Lesson, like: Name) -> None:
        model = _any_document(like).facts
        lesson.comparison.documents.facts[Fact.NAME_SIZE :] = model[Fact.NAME_SIZE :, None]

    def _lesson(
        self, name: Name, entries: dict[int, Clues | None], weight: float = 1.0, most: int = 250
    ) -> Lesson:
        """`entries` are by their bearer's position in the name."""
        listed = {at: clues for at, clues in entries.items() if clues}
        position = {at: place for place, at in enumerate(listed)}
        rows = [
            (clues, position.get(at, OUT), at)
            for at, bearer in enumerate(name.bearers)
            for clues in bearer.documents
        ]
        rows += [(clues, OUT, 1000 + at) for at, clues in enumerate(name.strangers)]
        rows += [(clues, OTHER, -1) for clues in name.others]
        rows += [(clues, NOT_LINKED, -1) for clues in name.unlinked]
        most = self._rng.randint(2, 12) if self._rng.random() < 0.15 else most
        rows = self._rng.sample(rows, min(len(rows), most))
        comparison = Comparison(
            Table.of([clues for clues, _, _ in rows], self._probes),
            Table.of(list(listed.values()), self._probes),
            np.ones((len(rows), len(listed)), dtype=bool),
        )
        return Lesson(
            comparison,
            np.array([label for _, label, _ in rows], dtype=np.int64),
            np.array([bearer for _, _, bearer in rows], dtype=np.int64),
            weight,
            alone=self._rng.random() < 0.15,
        )
