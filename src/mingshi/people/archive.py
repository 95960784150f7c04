"""Find everyone in a collection.

survey    tag each document once
census    decide from the whole collection which strings are names
cast      each document's people, with the names that the tagger missed
settle    each name's bearers; the engine is asked only where the name leaves that open
identify  join people across names
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, Protocol

from mingshi.default.engine import DefaultEngine
from mingshi.engine import Engine, Profile, Sighting
from mingshi.facts.record import Record
from mingshi.kb import KnowledgeBase
from mingshi.parallel.blas import one_thread
from mingshi.parallel.pieces import stream
from mingshi.parallel.workers import Pool
from mingshi.people.appearance import Appearance, said_of
from mingshi.people.cast import Member, cast
from mingshi.people.census import Census, Tallies, census_of, marked, usage
from mingshi.people.identity import identified
from mingshi.people.shortcuts import delegated, is_one_person
from mingshi.people.survey import Survey, survey
from mingshi.records import OTHER, OUT, SUREST_GUESS, Candidate, Document, Entry, Link
from mingshi.support.batching import batched, bundled
from mingshi.text.fold import name_key

# Is told the name of a stage, and how much of it is done out of how much.
Progress = Callable[[str, int, int], None]
Name = tuple[list[Member], list[Entry]]
Row = tuple[Link, Record, bool]

_DOCUMENTS_AT_ONCE, _MEMBERS_AT_ONCE = 100, 300
_SURE_FROM = 0.7


class Steps(Protocol):
    """What is needed of a `Linker`."""

    engine: Engine[Any]
    kb: KnowledgeBase
    alone: bool

    def without_entries(self) -> "Steps": ...

    def listed_sightings(self, document: Document) -> list[Sighting]: ...

    def resolve(
        self, profiles: Sequence[Profile[Any]], *, entries: Sequence[Entry]
    ) -> list[Link]: ...


def people_of(steps: Steps, document: Document) -> list[Sighting]:
    """Return everyone in one document, with no other to learn from."""
    surveys = _survey_all(steps.engine, [document])
    return [member.sighting for member in _cast_all(steps, census_of(surveys), surveys)]


@dataclass
class Archive:
    steps: Steps
    pool: Pool
    progress: Progress

    def appearances(self, documents: Iterable[Document]) -> list[Appearance]:
        """Return a row for each document and name, in that order."""
        light = self.steps.without_entries()
        surveyed = stream(partial(_survey_all, light.engine), documents, self.pool)
        surveys = _first_of_each(surveyed)
        census = None if light.alone else self._census(surveys)
        names: dict[str, list[Member]] = {}
        bodies: dict[str, Document] = {}
        count = len(surveys)
        batches = batched(_emptying(surveys), _DOCUMENTS_AT_ONCE)
        for done, members in enumerate(self.pool.map(partial(_cast_all, light, census), batches)):
            self.progress("Finding people", done * _DOCUMENTS_AT_ONCE, count)
            for member in members:
                bodies.setdefault(member.sighting.document.id, member.sighting.document)
                names.setdefault(name_key(member.sighting.name), []).append(member)
        found = [Appearance(*row, bodies[row[0].doc]) for row in self._settled(light, names)]
        found.sort(key=lambda each: (each.link.doc, each.link.name, each.link.bearer))
        self.progress("Joining names", 0, 0)
        return found if light.alone else identified(found)

    def _census(self, surveys: list[Survey]) -> Census:
        tallies = Tallies()
        for each in surveys:
            tallies.add(each)
        batches = batched(map(marked, surveys), _DOCUMENTS_AT_ONCE)
        for done, found in enumerate(self.pool.map(partial(usage, tallies.finder()), batches)):
            self.progress("Weighing names", done * _DOCUMENTS_AT_ONCE, len(surveys))
            tallies.add_usage(found)
        return tallies.census()

    def _settled(self, light: Steps, names: dict[str, list[Member]]) -> Iterator[Row]:
        undecided: list[Name] = []
        followers: dict[tuple[str, str], list[Member]] = {}
        while names:
            key, members = names.popitem()
            entries = self.steps.kb.candidates(key)
            if not _may_be_spared(light, members, entries):
                undecided.append((members, entries))
            elif is_one_person(key, members):
                yield from _as_one_person(members)
            else:
                asked, following = delegated(key, members)
                undecided.append((asked, entries))
                for member, doc in following:
                    followers.setdefault((key, doc), []).append(member)
        undecided.sort(key=_size)  # The largest go first, so that all processes end together.
        done, total = 0, sum(len(members) for members, _ in undecided)
        bundles = bundled(_emptying(undecided), _size, _MEMBERS_AT_ONCE)
        for rows in self.pool.map(partial(_ask_engine, light), bundles):
            self.progress("Telling namesakes apart", done := done + len(rows), total)
            yield from rows
            for link, *_ in rows:
                yield from _following(link, followers.pop((name_key(link.name), link.doc), []))


def _first_of_each(surveys: Iterable[Survey]) -> list[Survey]:
    firsts: dict[str, Survey] = {}
    for each in surveys:
        firsts.setdefault(each.document.id, each)
    return list(firsts.values())


def _emptying(items: list[Any]) -> Iterator[Any]:
    """Yield from the end, and let go of each item."""
    while items:
        yield items.pop()


def _size(name: Name) -> int:
    return len(name[0]) + len(name[1])


def _survey_all(engine: Engine[Any], documents: list[Document]) -> list[Survey]:
    with one_thread():
        return [survey(engine, d) if d.about is None else Survey(d, {}) for d in documents]


def _cast_all(steps: Steps, census: Census | None, surveys: list[Survey]) -> list[Member]:
    members: list[Member] = []
    for each in surveys:
        listed = steps.listed_sightings(each.document)
        members += map(Member, listed)
        if each.document.about is None:
            found = cast(census or census_of([each]), each, listed)
            taken = {name_key(sighting.name) for sighting in listed}
            members += (m for m in found if name_key(m.sighting.name) not in taken)
    return members


def _may_be_spared(steps: Steps, members: Sequence[Member], entries: Sequence[Entry]) -> bool:
    """Only the default engine's survey has the facts that a shortcut rests on."""
    is_discovered = not entries and all(member.sighting.is_name for member in members)
    is_alone = steps.alone and len(members) > 1
    return is_discovered and not is_alone and isinstance(steps.engine, DefaultEngine)


def _as_one_person(members: Sequence[Member]) -> Iterator[Row]:
    name, label = min(member.sighting.name for member in members), f"{OUT}_01"
    # It is one string, so each document vouches for the others.
    chance = round(min(max(member.probability for member in members), SUREST_GUESS), 4)
    details = {
        "review": chance < _SURE_FROM,
        "entity": f"{name}/{label}",
        "candidates": (Candidate(OUT, chance), Candidate(OTHER, round(1 - chance, 4))),
    }
    for sighting, record, _ in members:
        profile = Profile.of(replace(sighting, name=name), sighting.spans, None)
        yield profile.link("out", label, chance, **details), record, True


def _following(link: Link, members: Sequence[Member]) -> Iterator[Row]:
    for own, record, _ in _as_one_person(members) if members else ():
        yield replace(own, name=link.name, label=link.label, entity=link.entity), record, True


def _ask_engine(steps: Steps, names: list[Name]) -> list[Row]:
    """Both steps run here, so that only a few names' profiles are in memory at a time."""
    sightings = [member.sighting for member in chain.from_iterable(own for own, _ in names)]
    sightings.sort(key=lambda sighting: sighting.document.id)
    with one_thread():
        described = steps.engine.describe(sightings)
    profiles = {(profile.doc, profile.name): profile for profile in described}
    rows: list[Row] = []
    for members, entries in names:
        own = {m.sighting.document.id: m.sighting.name for m in members}
        for link in steps.resolve([profiles[each] for each in own.items()], entries=entries):
            rows.append((link, *said_of(profiles[link.doc, own[link.doc]], link)))
    return rows
