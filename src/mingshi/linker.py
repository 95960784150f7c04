"""The flow of data: find names, describe each sighting, group by name, resolve."""

import copy
import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain, count
from typing import Any

from mingshi.batching import bundled
from mingshi.collector import collecting_seldom
from mingshi.engine import Engine, Profile, Sighting
from mingshi.errors import MingshiError
from mingshi.facts.columns import bookkeeping, without_bookkeeping
from mingshi.formats.documents import Reading
from mingshi.inputs import Documents, as_documents, each_document
from mingshi.kb import KnowledgeBase
from mingshi.parallel.blas import one_thread
from mingshi.parallel.pieces import stream
from mingshi.parallel.workers import Pool, Workers
from mingshi.people.appearance import Appearance
from mingshi.people.archive import Archive, Progress, people_of
from mingshi.records import OTHER, OUT, SUREST_GUESS, Decision, Document, Entry, Link
from mingshi.search import Search
from mingshi.text.fold import name_key

Groups = dict[str, list[Profile[Any]]]
Name = tuple[list[Profile[Any]], list[Entry]]
# Profiles and entries enough to be worth a call to another process.
_BUNDLE_SIZE = 30


class Linker:
    """Says of each document and name: this entry, someone unknown, or no name at all.

    With `names`, only those are looked for. With neither `kb` nor `names`, every person is;
    with `discover`, every person is as well as those.
    `model` is a folder that `mingshi train` wrote. `alone` judges each document by itself.
    A lower `threshold` keeps more true hits, and a higher one clears more false ones.
    """

    def __init__(
        self,
        kb: KnowledgeBase | None = None,
        *,
        engine: str | Engine[Any] = "default",
        names: Iterable[str] = (),
        model: str | os.PathLike[str] | None = None,
        alone: bool = False,
        threshold: float | None = None,
        discover: bool = False,
    ) -> None:
        if not isinstance(kb, KnowledgeBase | None):
            raise MingshiError(
                "kb must be a KnowledgeBase: use KnowledgeBase.read or .from_records"
            )
        self.kb = kb if kb is not None else KnowledgeBase()
        names = [names] if isinstance(names, str) else list(names)
        if isinstance(engine, str):
            known = chain(names, self.kb.spellings().values())
            engine = load_engine(engine, known, model=model, alone=alone, threshold=threshold)
        self.engine = engine
        self._search = Search(self.kb, names)
        self.discovers = discover or (kb is None and not names)
        self.alone = alone

    @collecting_seldom()
    def link(
        self,
        documents: Documents,
        *,
        jobs: int | Workers = 1,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> list[Link]:
        """Return a row for each document and name, in order of document id and name.

        The work is shared between `jobs` processes, or done by the Dask cluster at `scheduler`.
        Neither changes the rows. Workers read the files of `read_documents` themselves.
        """
        if self.discovers:
            found = self.appearances(documents, jobs=jobs, scheduler=scheduler, progress=progress)
            return [each.link for each in found]
        documents = _distinct(documents)
        if scheduler is not None:
            from mingshi.parallel.cluster import link_on_cluster

            links = link_on_cluster(self, documents, scheduler)
        else:
            with Workers.of(jobs) as workers:
                links = self._link_with(workers, documents)
        return sorted(links, key=lambda link: (link.doc, link.name, link.bearer))

    def link_each(self, documents: Documents, **options: Any) -> list[list[Link]]:
        """As `link`, but return one list of rows for each document given, in the same order."""
        given = list(each_document(documents))
        rows: dict[str, list[Link]] = {}
        for link in self.link(given, **options):
            rows.setdefault(link.doc, []).append(link)
        return [list(rows.get(document.id, ())) for document in given]

    def appearances(
        self,
        documents: Documents,
        *,
        jobs: int | Workers = 1,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> list[Appearance]:
        """Return everyone's rows, each with its document and what that says of the person."""
        documents = _distinct(documents)
        with _pool(jobs, scheduler) as pool:
            return Archive(self, pool, progress or (lambda *_: None)).appearances(documents)

    def _link_with(self, workers: Workers, documents: Iterable[Document]) -> list[Link]:
        groups = self.group(stream(self.without_entries().describe, documents, workers))
        names = [(profiles, self.kb.candidates(key)) for key, profiles in groups.items()]
        names.sort(key=_size, reverse=True)  # So that all processes end together.
        bundles = list(bundled(names, _size, _BUNDLE_SIZE))
        resolver = Linker(engine=self.engine)  # It needs no KB, so none is sent.
        resolver.kb.ids_are_unique = self.kb.ids_are_unique
        return list(chain.from_iterable(workers.map(resolver.resolve_all, bundles)))

    def without_entries(self) -> "Linker":
        """Return a copy to send to other processes. It resolves only with the entries given."""
        light = copy.copy(self)
        light.kb = self.kb.without_entries()
        return light

    def describe(self, documents: Sequence[Document]) -> list[Profile[Any]]:
        """Step one: profile each name in each document, regardless of the other documents."""
        sightings = [each for document in documents for each in self.sightings(document)]
        if not sightings:
            return []
        with one_thread():
            return self.engine.describe(sightings)

    @staticmethod
    def group(profiles: Iterable[Profile[Any]]) -> Groups:
        """Between the steps: gather profiles by their name's key."""
        groups: Groups = {}
        for profile in profiles:
            groups.setdefault(name_key(profile.name), []).append(profile)
        return groups

    def resolve(
        self,
        profiles: Sequence[Profile[Any]],
        decisions: Sequence[Decision] = (),
        *,
        entries: Sequence[Entry] | None = None,
    ) -> list[Link]:
        """Step two: link and cluster one group. Of a repeated document, the first counts."""
        by_document = {profile.doc: profile for profile in reversed(profiles)}
        profiles = [by_document[doc] for doc in sorted(by_document)]
        name = min(profile.name for profile in profiles)
        entries = self.kb.candidates(name) if entries is None else entries
        with one_thread():
            resolved = self.engine.resolve(profiles, entries, decisions)
        by_id = {entry.id: entry for entry in entries}
        rulings = {(decision.doc, decision.bearer): decision for decision in decisions}
        labels: dict[str, str] = {}
        # A list that was made from a store has ids such as 沈岚/Out_01.
        numbered = (f"{OUT}_{number:02d}" for number in count(1))
        unused = (label for label in numbered if f"{name}/{label}" not in by_id)
        links = []
        for link in resolved:
            link = _short_of_certain(by_document[link.doc], link)
            if ruling := rulings.get((link.doc, link.bearer)):
                link = _ruled(by_document[link.doc], link, ruling)
            if link.kind == "entity":
                said = self._of_entry(by_id.get(link.label) or Entry(link.label, name))
            elif link.kind == "out":
                label = labels.get(link.label) or labels.setdefault(link.label, next(unused))
                said = {"label": label, "entity": f"{name}/{label}"}
                if link.review and (entry := by_id.get(_nearest(link))):
                    nearest = f"{entry.id}: {without_bookkeeping(entry).description}"
                    said["entry_columns"] = {"nearest": nearest, **bookkeeping(entry)}
            else:
                said = {"label": OTHER, "description": ""}
            links.append(replace(link, name=name, **said))
        return links

    def _of_entry(self, entry: Entry) -> dict[str, Any]:
        return {
            "entity": self.kb.entity(entry),
            "description": without_bookkeeping(entry).description,
            "entry_columns": bookkeeping(entry),
        }

    def resolve_all(self, names: Iterable[Name]) -> list[Link]:
        rows: list[Link] = []
        for bundle in bundled(names, _size, _BUNDLE_SIZE):
            with one_thread():
                # A name with many entries is a batch already.
                few = (entries for _, entries in bundle if len(entries) < _BUNDLE_SIZE)
                self.engine.prepare(list(chain.from_iterable(few)))
                for group, entries in bundle:
                    rows += self.resolve(group, entries=entries)
        return rows

    def sightings(self, document: Document) -> list[Sighting]:
        """Return where the document spells each name that it is asked about."""
        return people_of(self, document) if self.discovers else self.listed_sightings(document)

    def listed_sightings(self, document: Document) -> list[Sighting]:
        """Return those of the KB's names and the names given, and of nobody discovered."""
        return self._search.sightings(self.kb, document)


def load_engine(
    name: str,
    known_names: Iterable[str] = (),
    *,
    model: str | os.PathLike[str] | None = None,
    alone: bool = False,
    threshold: float | None = None,
) -> Engine[Any]:
    if threshold is not None and not 0 <= threshold <= 1:
        raise MingshiError(f"the threshold is a probability from 0 to 1, not {threshold}")
    if name == "default":
        from mingshi.default.engine import DefaultEngine

        return DefaultEngine(model, alone, threshold)
    if name != "template":
        raise MingshiError(f"no engine is called {name!r}: choose default or template")
    if model is not None or alone:
        raise MingshiError(
            "only the default engine takes a trained model or judges documents alone"
        )
    from mingshi.template import TemplateEngine

    return TemplateEngine(known_names, threshold=threshold)


def _distinct(documents: Documents) -> Iterable[Document]:
    if not isinstance(documents, Reading):
        return as_documents(documents)
    documents.refuse_shared_ids()
    return documents


def _pool(jobs: int | Workers, scheduler: str | None) -> AbstractContextManager[Pool]:
    if scheduler is None:
        return Workers.of(jobs)
    from mingshi.parallel.cluster import cluster_pool

    return cluster_pool(scheduler)


def _size(name: Name) -> int:
    profiles, entries = name
    return len(profiles) + len(entries)


def _short_of_certain(profile: Profile[Any], link: Link) -> Link:
    """Unaided, the only certainty is that a document lacks the name."""
    surest = max((link.probability, *(each.probability for each in link.candidates)))
    if surest <= SUREST_GUESS or not profile.context:
        return link
    candidates = tuple(
        each._replace(probability=min(each.probability, SUREST_GUESS)) for each in link.candidates
    )
    return replace(link, probability=min(link.probability, SUREST_GUESS), candidates=candidates)


def _nearest(link: Link) -> str:
    return next((each.label for each in link.candidates if each.label not in (OUT, OTHER)), "")


def _ruled(profile: Profile[Any], link: Link, ruling: Decision) -> Link:
    agrees = link.kind == ruling.kind and (link.kind == "other" or link.label == ruling.label)
    if agrees:
        return replace(link, probability=1.0, review=False)
    profile = replace(profile, mentions=link.mentions or profile.mentions, context=link.context)
    # The facts are those of the nearest entry, and say nothing of another that a person chose.
    facts = link.facts if ruling.kind == "out" or ruling.label == _nearest(link) else ()
    return profile.link(
        ruling.kind, ruling.label, 1.0, bearer=link.bearer, candidates=link.candidates, facts=facts
    )
