"""Arrange the cases into lessons of the shapes that users bring."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from mingshi.default.attributes import name_rarity
from mingshi.default.clues import Clues, Fact, Floats
from mingshi.default.compare import Table
from mingshi.default.joint import OTHER, OUT
from mingshi.default.learning import NOT_LINKED, Lesson
from training.combination.cases import Bearer, Cases, Name


class Lessons:
    def __init__(self, cases: Cases, types: Floats) -> None:
        self._cases, self._types, self._rng = cases, types, random.Random(0)
        listed = [name.bearers[0] for name in cases.listed if name.bearers[0].documents]
        # Real entries are worth more than written ones.
        self._people = [*listed, *(bearer for bearer in cases.known if bearer.documents)]
        self._chances = [3] * len(listed) + [1] * (len(self._people) - len(listed))
        self._others = [clues for name in cases.ambiguous for clues in name.others]
        self._strangers = [clues for name in cases.listed for clues in name.strangers]

    def __iter__(self) -> Iterator[Lesson]:
        cases, rng = self._cases, self._rng
        for name in cases.ambiguous * 10:
            yield self._ambiguous(name)
        for name in cases.listed:
            for short_share in (0, 0, 1):
                entries = {0: self._entry(name.bearers[0], short_share)}
                yield self._lesson(name, entries, weight=1.5)
        for name in cases.firms * 2:
            yield self._lesson(name, {0: name.bearers[0].long}, weight=0.6)
        near = self._neighbours(self._people)
        for _ in range(420):
            yield self._merged(near)
        near = self._neighbours(cases.invented)
        for at in list(range(len(cases.invented))) * 3:
            rivals = rng.sample(range(len(near)), rng.choice((0, 1, 1, 1, 2, 4)))
            rivals += rng.sample(near[at][8:], rng.random() < 0.3)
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
        return self._lesson(name, entries, weight=0.5)

    def _neighbours(self, bearers: Sequence[Bearer]) -> list[list[int]]:
        vectors = np.array([(each.long or each.short).meaning[0] for each in bearers], np.float32)
        return np.argsort(-vectors @ vectors.T)[:, :60].tolist()

    def _merged(self, near: list[list[int]]) -> Lesson:
        """Give one name to several people, some of them from one field."""
        rng = self._rng
        size = rng.choice((2, 3, 5, 8, 12, 16, 20, 24, 28))
        chosen = set(rng.choices(range(len(near)), self._chances, k=size))
        for at in rng.sample(sorted(chosen), 1 + len(chosen) // 10):
            chosen.update(rng.sample(near[at], rng.randrange(3)))
        unlisted, silent = rng.uniform(0.03, 0.35), rng.choice((0, 0.1, 0.4))
        short_share, renames = rng.choice((0, 0.1, 0.5)), rng.random() < 0.3
        name, entries = Name(), {}
        for at, index in enumerate(sorted(chosen)):
            person = self._people[index]
            documents = person.renamed if renames and person.type == "P" else person.documents
            name.bearers.append(Bearer([] if rng.random() < silent else documents))
            if rng.random() > unlisted:
                entries[at] = self._entry(person, short_share)
        name.strangers = rng.sample(self._strangers, int(size * unlisted * rng.random() * 3))
        name.others = rng.sample(self._others, int(size * rng.random()))
        lesson = self._lesson(name, entries, weight=0.6)
        shared = rng.choice(self._cases.common_names)
        facts = lesson.documents.facts
        facts[Fact.NAME_SIZE], facts[Fact.NAME_RARITY] = len(shared), name_rarity(shared)
        facts[Fact.NAME_IN_NEWS] = rng.choice(self._others).facts[Fact.NAME_IN_NEWS]
        return lesson

    def _lesson(self, name: Name, entries: dict[int, Clues | None], weight: float = 1.0) -> Lesson:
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
        if self._rng.random() < 0.15:
            rows = self._rng.sample(rows, min(len(rows), self._rng.randint(2, 12)))
        return Lesson(
            Table.of([clues for clues, _, _ in rows], self._types),
            Table.of(list(listed.values()), self._types),
            np.ones((len(rows), len(listed)), dtype=bool),
            np.array([label for _, label, _ in rows], dtype=np.int64),
            np.array([bearer for _, _, bearer in rows], dtype=np.int64),
            weight,
            alone=self._rng.random() < 0.15,
        )
