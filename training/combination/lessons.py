"""Lessons with entries in prose, of the shapes that users bring."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from mingshi.default.clues import MEANING, Clues
from mingshi.default.linking.learning import Lesson
from mingshi.default.terms import CHANNEL_SHIFT, Channel
from training.combination.arranging import Arranger
from training.combination.cases import Bearer, Cases, Name

T = TypeVar("T")
_USUAL_SIZE = 30
_BRIEF_REPEATS, _BRIEF_WEIGHT = 8, 0.4


def _any_document(name: Name) -> Clues:
    return next(chain(*(each.documents for each in name.bearers), name.others, name.unlinked))


def _own_places(clues: Clues) -> list[int]:
    keys = clues.terms["key"]
    return keys[np.isin(keys >> CHANNEL_SHIFT, (Channel.OWN_CITY, Channel.OWN_PROVINCE))].tolist()


class Lessons:
    def __init__(self, cases: Cases, fold: int, arranger: Arranger) -> None:
        self._cases = cases = copy.copy(cases)
        for source in ("ambiguous", "listed", "known", "invented", "firms", "briefs"):
            setattr(cases, source, [each for each in getattr(cases, source) if each.fold == fold])
        self._lesson, self._rng = arranger.lesson, arranger.rng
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
            n for n in cases.ambiguous if _any_document(n).signals["name size"] == 2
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
                yield self._lesson(name, entries, weight=2.5)
        for name in cases.firms * 10:
            # So few firms would be told apart by their names alone.
            like = self._like(cases.firms)
            yield self._lesson(name, {0: name.bearers[0].long}, 1.4, rng.randint(1, 30), like)
        for name in cases.briefs * _BRIEF_REPEATS:
            yield self._brief(name)
        near = self._neighbours(self._people)
        for _ in range(200):
            yield self._merged(near, rng.choice((2, 3, 5, 8, 12, 16, 20, 24, 28)))
        for size in (50, 80, 130, 220) * 2:
            yield self._merged(near, size)
        for at in range(len(near)):
            yield self._near_miss(self._people[at], [self._people[other] for other in near[at][1:]])
        yield from self._same_place([*self._people, *cases.invented])
        near = self._neighbours(cases.invented)
        for at in list(range(len(cases.invented))) * 2:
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
        # Or the stages would know each name by its rarity, and learn its answers by heart.
        renames = _any_document(name).signals["name size"] == 2 and rng.random() < 0.8
        like = self._like(self._commonly_named) if renames else None
        return self._lesson(name, entries, 0.5, like=like)

    def _some(self, items: Sequence[T], count: int) -> list[T]:
        return self._rng.sample(items, min(count, len(items)))

    def _like(self, names: Sequence[Name]) -> Mapping[str, float]:
        return _any_document(self._rng.choice(names)).signals

    def _brief(self, name: Name) -> Lesson:
        """Mostly one entry, as on a watch list, and at times none or several."""
        rng = self._rng
        count = min(rng.choice((0, 1, 1, 1, 1, 2, 3, 5)), len(name.bearers))
        entries = {at: name.bearers[at].long for at in rng.sample(range(len(name.bearers)), count)}
        return self._lesson(name, entries, _BRIEF_WEIGHT, most=rng.choice((1, 2, 4, 8, 20)))

    def _neighbours(self, bearers: Sequence[Bearer]) -> list[list[int]]:
        vectors = np.array(
            [(each.long or each.short).vectors[MEANING] for each in bearers], np.float32
        )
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
        name.strangers = self._some(
            self._strangers, int(size * unlisted * rng.choice((0, 0, 1, 3)))
        )
        name.others = self._some(self._others, int(size * rng.random()))
        # Without these, whatever is no person would always be no name.
        name.strangers += map(rng.choice, self._some(self._things, len(name.others) // 2))
        if size > _USUAL_SIZE and rng.random() < 0.5:
            self._keep_one_field(name)
        # A name that looks rare may not be, and many documents should outweigh its looks.
        seems_rare = size > _USUAL_SIZE and rng.random() < 0.4
        like = self._like(self._rarely_named if seems_rare else self._commonly_named)
        return self._lesson(name, entries, 0.9, like=like)

    def _keep_one_field(self, name: Name) -> None:
        """Leave only documents that are alike, as a large name has when its clusters merge."""
        centre = self._rng.choice(self._people).documents[0].vectors[MEANING]
        likeness = [
            max((c.vectors[MEANING] @ centre for c in b.documents), default=-1)
            for b in name.bearers
        ]
        for at in np.argsort(likeness)[:-_USUAL_SIZE]:
            name.bearers[at].documents = []
        del name.strangers[5:], name.others[5:]

    def _near_miss(self, person: Bearer, alike: list[Bearer]) -> Lesson:
        """A sole entry, and one document about it or about someone of its field."""
        rng = self._rng
        rivals = [Bearer(each.documents[: rng.randint(1, 2)]) for each in rng.sample(alike, 2)]
        name = Name([Bearer(person.documents[: rng.randint(0, 3)]), *rivals])
        like = self._like(self._commonly_named)
        return self._lesson(name, {0: self._entry(person, 0.6)}, 0.7, 1, like)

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
                    like = self._like(self._commonly_named)
                    yield self._lesson(name, {0: bearer.short}, 0.6, like=like)
