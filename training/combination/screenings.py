"""Lessons with rows for entries: a list against news, notices and judgments.

The commoner a name, the more of its documents are about strangers. That teaches the prior.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from mingshi.default.clues import TITLES, Clues
from mingshi.default.features.name import bearers_at, rarity_of
from mingshi.default.linking.learning import Lesson
from mingshi.facts.dates import YEAR, days
from mingshi.facts.record import ALIVE, BIRTH, DEATH, Claim
from mingshi.facts.units import parse
from training.combination.arranging import Arranger
from training.combination.cases import Bearer, Name
from training.combination.rows import Listed, Rows

Signals = Mapping[str, float]
_NEIGHBOURS = 30
# By the name's expected bearers: the strangers in the news, and the chance that the listed one is.
_BEARERS = np.log([2, 100, 1000, 10_000, 300_000, 30_000_000])
_STRANGERS, _APPEARS = (0.04, 0.2, 0.8, 1.8, 2.6, 4), (1, 0.95, 0.8, 0.65, 0.55, 0.3)


def _employer(clues: Clues) -> list[str]:
    return [parse(post.units).text for post in clues.record.posts if post.units]


def _could_be(document: Clues, row: Clues) -> bool:
    """A namesake at the row's own employer is too rare to teach."""
    return any(
        len(said) > 3 and (listed.startswith(said) or said.startswith(listed))
        for said in _employer(document)
        for listed in _employer(row)
    )


class Screenings:
    def __init__(self, rows: Rows, fold: int, arranger: Arranger) -> None:
        self._people, self._invented, self._firms = (
            [each for each in source if each.fold == fold and each.shown + each.same]
            for source in (rows.people, rows.invented, rows.firms)
        )
        self._lesson, self._rng = arranger.lesson, arranger.rng
        self._names, self._common = rows.names, rows.common
        self._near = self._neighbours()

    def _neighbours(self) -> list[list[Listed]]:
        """For each person, others with the same sort of post elsewhere, in similar news."""
        employers, titles = (
            TfidfVectorizer(analyzer="char", ngram_range=(1, 2)).fit_transform(
                [each.columns.get(header, "-") for each in self._people]
            )
            for header in ("单位", "职务")
        )
        topics = np.array(
            [(each.shown + each.same)[0].vectors[:TITLES] for each in self._people], np.float32
        )
        topics = topics.reshape(len(topics), -1)
        likeness = (
            employers @ employers.T + 0.5 * titles @ titles.T
        ).toarray() + 0.4 * topics @ topics.T
        return [
            [
                other
                for other in map(self._people.__getitem__, order)
                if other is not person
                and not _could_be(other.entries[0], person.entries[0])
                and ("单位" in other.columns or "单位" in person.columns)
            ][:_NEIGHBOURS]
            or self._people
            for person, order in zip(self._people, np.argsort(-likeness)[:, :150], strict=True)
        ]

    def __iter__(self) -> Iterator[Lesson]:
        rng = self._rng
        for person, near in zip(self._people, self._near, strict=True):
            yield self._own_name(person)
            yield self._renamed(person, near, rng.choice(self._common), 0.9, person.entries[0])
            yield self._renamed(person, near, self._any_name(), 0.2, rng.choice(person.entries))
            if person.english and rng.random() < 0.8:
                yield self._renamed(person, near, self._any_name(), 0.7, person.english)
            if rng.random() < 0.15:
                yield from self._of_another_time(person)
            if rng.random() < 0.2:
                yield self._register([person, *rng.sample(near, min(len(near), rng.randint(1, 9)))])
        for person in self._invented:
            yield from self._notices(person)
            yield from self._of_another_time(person)
        for firm in self._firms:
            yield self._firm(firm)

    def _any_name(self) -> Signals:
        """At times a mask or a romanised name, which stands for millions."""
        rng = self._rng
        name = rng.choice(rng.choice((self._names, self._common)))
        masked = {"name rarity": rarity_of(10 ** rng.uniform(5, 8))}
        return {**name, **masked} if rng.random() < 0.2 else name

    def _own_name(self, person: Listed) -> Lesson:
        name = Name([Bearer(person.shown + person.same)], person.strangers, person.others)
        return self._lesson(name, {0: self._rng.choice(person.entries)}, 0.6)

    def _renamed(
        self, person: Listed, near: Sequence[Listed], like: Signals, alike: float, row: Clues
    ) -> Lesson:
        """A sole row. `alike` is the share of strangers who are of its field."""
        rng, bearers = self._rng, math.log(bearers_at(like["name rarity"]))
        expected = np.interp(bearers, _BEARERS, _STRANGERS)
        own = person.shown + person.same * (rng.random() < 0.4)
        name = Name([Bearer(own * int(rng.random() < np.interp(bearers, _BEARERS, _APPEARS)))])
        chosen = {
            id(other): other
            for other in (
                rng.choice(
                    near[: rng.choice((4, 10, _NEIGHBOURS))]
                    if rng.random() < alike
                    else self._people
                )
                for _ in range(sum(rng.random() < expected / 8 for _ in range(8)))
            )
            if other is not person
        }
        for other in chosen.values():
            documents = other.shown + other.same + other.strangers[:1] * (rng.random() < 0.3)
            documents = [each for each in documents if not _could_be(each, person.entries[0])]
            name.bearers.append(Bearer([each for each in documents if each not in other.strangers]))
            name.strangers += [each for each in documents if each in other.strangers]
        return self._lesson(name, {0: row}, 0.7, 1 if rng.random() < 0.2 else 250, like)

    def _register(self, namesakes: Sequence[Listed]) -> Lesson:
        """Several of one field under one name, of whom the list has some or none."""
        rng, apart = self._rng, []
        for person in namesakes:
            if not any(_could_be(person.entries[0], each.entries[0]) for each in apart):
                apart.append(person)
        listed = rng.choice((0, 0.5, 0.8))
        name = Name([Bearer((each.shown + each.same) * (rng.random() < 0.8)) for each in apart])
        entries = {at: each.entries[0] for at, each in enumerate(apart) if rng.random() < listed}
        return self._lesson(name, entries, 0.7, like=rng.choice(self._common))

    def _notices(self, person: Listed) -> Iterator[Lesson]:
        """Each text by itself, and all together, at times with other rows of the name."""
        rng, row = self._rng, person.entries[0]
        for document in person.shown:
            yield self._lesson(Name([Bearer([document])]), {0: row}, 2.5, like=self._any_name())
        for document in person.strangers:
            like = rng.choice(rng.choice((self._names, self._common)))
            yield self._lesson(Name(strangers=[document]), {0: row}, 2.5, like=like)
        rivals = [
            each for each in rng.sample(self._invented, rng.randrange(3)) if each is not person
        ]
        entries = {0: row} | {-1 - at: each.entries[0] for at, each in enumerate(rivals)}
        name = Name([Bearer(person.shown)], person.strangers)
        yield self._lesson(name, entries, 1.0, like=rng.choice(self._common))

    def _of_another_time(self, person: Listed) -> Iterator[Lesson]:
        """Offer a copy of the row that was dead by then, or born at another time.

        Real namesakes seldom differ in nothing else, so these conflicts would go unlearned.
        """
        rng, row = self._rng, person.entries[0]
        for document in person.shown:
            for claim in document.record.claims:
                year = claim.value[0] // YEAR if claim.field in (ALIVE, BIRTH) else 0
                if claim.field == BIRTH and year:
                    other = Claim(BIRTH, days(year + rng.choice((-40, -25, 35, 50))), "")
                elif year > 1990:
                    other = Claim(DEATH, days(year - rng.choice((3, 10, 30, 90, 900))), "")
                elif year:
                    other = Claim(BIRTH, days(max(year + 10, rng.randint(1950, 1990))), "")
                else:
                    continue
                kept = (each for each in row.record.claims if each.field != BIRTH)
                twin = replace(
                    row,
                    record=row.record._replace(claims=(*kept, other)),
                    signals=row.signals | {BIRTH: 0, other.field: other.value[0] // YEAR},
                )
                yield self._lesson(
                    Name(strangers=[document]), {0: twin}, 0.6, like=self._any_name()
                )

    def _firm(self, firm: Listed) -> Lesson:
        """A short name is seldom another firm's too, unless it is only a guess."""
        rng = self._rng
        bearers = 10 ** rng.choice(
            (rng.uniform(0.15, 0.7), rng.uniform(0.15, 2), rng.uniform(1, 4.5))
        )
        like = {**firm.shown[0].signals, "name rarity": rarity_of(bearers)}
        is_another = rng.random() < np.interp(math.log10(bearers), (0.5, 2, 4.5), (0.01, 0.06, 0.8))
        entry = (rng.choice(self._firms) if is_another else firm).entries[0]
        name = Name([Bearer(firm.shown)])
        return self._lesson(name, {-int(entry is not firm.entries[0]): entry}, 0.4, like=like)
