"""The flow of data: find names, describe each sighting, group by name, resolve."""

import copy
import os
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from mingshi.engine import Engine, Profile, Sighting
from mingshi.errors import MingshiError
from mingshi.kb import KnowledgeBase
from mingshi.parallel.blas import one_thread
from mingshi.parallel.linking import link_in_parallel, open_pool
from mingshi.parallel.steps import BUNDLE_SIZE, Groups, Name, bundles
from mingshi.parallel.workers import Workers
from mingshi.people.appearance import Appearance
from mingshi.people.archive import Archive, Progress, people_of
from mingshi.pipeline.engines import load_engine
from mingshi.pipeline.finishing import finished
from mingshi.pipeline.inputs import Documents, distinct_documents, each_document
from mingshi.records import Decision, Document, Entry, Link
from mingshi.search import Search
from mingshi.support.collector import collecting_seldom
from mingshi.text.fold import name_key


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

        The work is shared between `jobs` processes, or done by the cluster at `scheduler`.
        Neither changes the rows. Workers read the files of `read_documents` themselves.
        """
        if self.discovers:
            found = self.appearances(documents, jobs=jobs, scheduler=scheduler, progress=progress)
            return [each.link for each in found]
        links = link_in_parallel(self, distinct_documents(documents), jobs, scheduler)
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
        documents = distinct_documents(documents)
        with open_pool(jobs, scheduler) as pool:
            return Archive(self, pool, progress or (lambda *_: None)).appearances(documents)

    def without_entries(self) -> "Linker":
        """Return a copy to send to other processes. It resolves only with the entries given."""
        light = copy.copy(self)
        light.kb = self.kb.without_entries()
        return light

    def without_names(self) -> "Linker":
        """Return a linker that is lighter still: it only resolves, with the entries given."""
        resolver = Linker(engine=self.engine)
        resolver.kb.ids_are_unique = self.kb.ids_are_unique
        return resolver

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
        return finished(resolved, name, by_document, entries, decisions, self.kb)

    def resolve_all(self, names: Iterable[Name]) -> list[Link]:
        rows: list[Link] = []
        for bundle in bundles(names):
            with one_thread():
                # A name with many entries is a batch already.
                few = (entries for _, entries in bundle if len(entries) < BUNDLE_SIZE)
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
