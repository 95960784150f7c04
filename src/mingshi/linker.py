"""The flow of data: find names, describe each sighting, group by name, resolve."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeVar

from mingshi.engine import Engine, Profile, Sighting
from mingshi.errors import MingshiError
from mingshi.kb import KnowledgeBase
from mingshi.recognize.finder import Finder
from mingshi.records import OTHER, OUT, Decision, Document, Link, Span
from mingshi.text.fold import name_key

T = TypeVar("T")
_BATCH = 64


class Linker:
    """Says of each document and name: this entry, someone unknown, or no name at all.

    With `names`, only those are looked for. With neither `kb` nor `names`, every person is.
    `model` is a folder that `mingshi train` wrote. `alone` judges each document by itself.
    An entry is linked from the probability `threshold`: lower keeps more true hits, and higher
    clears more false ones.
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
    ) -> None:
        self.kb = kb if kb is not None else KnowledgeBase()
        names = [names] if isinstance(names, str) else list(names)
        if isinstance(engine, str):
            known = chain(names, self.kb.spellings().values())
            engine = load_engine(engine, known, model=model, alone=alone, threshold=threshold)
        self.engine = engine
        self._finder: Finder | None = None
        if names:
            self._finder = self._finder_of(names)
        elif kb is not None:
            self._finder = Finder(kb.spellings())

    def link(self, documents: Iterable[str | Document] | str | Document) -> list[Link]:
        """Return a row for each document and name, in order of document id and name."""
        groups: dict[str, list[Profile[Any]]] = {}
        for batch in batched(as_documents(documents), _BATCH):
            for profile in self.describe(batch):
                groups.setdefault(name_key(profile.name), []).append(profile)
        links = [link for profiles in groups.values() for link in self.resolve(profiles)]
        return sorted(links, key=lambda link: (link.doc, link.name, link.bearer))

    def describe(self, documents: Sequence[Document]) -> list[Profile[Any]]:
        """Step one: profile each name in each document, regardless of the other documents."""
        return self.engine.describe([each for doc in documents for each in self.sightings(doc)])

    def resolve(
        self, profiles: Sequence[Profile[Any]], decisions: Sequence[Decision] = ()
    ) -> list[Link]:
        """Step two: link and cluster the profiles whose names share a `name_key`."""
        profiles = sorted(profiles, key=lambda profile: profile.doc)
        by_document = {profile.doc: profile for profile in profiles}
        name = min(profile.name for profile in profiles)
        entries = self.kb.candidates(name)
        descriptions = {entry.id: entry.description for entry in entries}
        rulings = {(decision.doc, decision.bearer): decision for decision in decisions}
        numbers: dict[str, int] = {}
        links = []
        for link in self.engine.resolve(profiles, entries, decisions):
            if ruling := rulings.get((link.doc, link.bearer)):
                link = _ruled(by_document[link.doc], link, ruling)
            label, description = OTHER, ""
            if link.kind == "entity":
                label, description = link.label, descriptions.get(link.label, "")
            elif link.kind == "out":
                number = numbers.setdefault(link.label, len(numbers) + 1)
                label, description = f"{OUT}_{number:02d}", link.description
            links.append(replace(link, name=name, label=label, description=description))
        return links

    def sightings(self, document: Document) -> list[Sighting]:
        """Return where the document spells each name that it is asked about."""
        found: dict[str, list[tuple[Span, str]]] = {}
        if document.about is not None:
            finder = self._finder_of([document.about])
            found[self.kb.group_name(document.about)] = []
        else:
            finder = self._finder or self._finder_of(self._persons(document))
        for key, span in finder.find(document.body):
            found.setdefault(self.kb.group_name(finder.spelling(key)), []).append((span, key))
        return [_sighting(document, name, places) for name, places in found.items()]

    def _persons(self, document: Document) -> list[str]:
        entities = self.engine.tag([document.body])[0]
        names = ("".join(entity.text.split()) for entity in entities if entity.type == "PER")
        # A bare surname, as in 王某 or 李总, does not tell people apart.
        return sorted({name for name in names if len(name_key(name)) > 1}, reverse=True)

    def _finder_of(self, names: Iterable[str]) -> Finder:
        known = self.kb.spellings()
        spellings = {}
        for name in names:
            if not name_key(name):
                raise MingshiError(f"{name!r} is not a name")
            spellings.update({key: known.get(key, name) for key in self.kb.group_keys(name)})
        return Finder(spellings)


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


def as_documents(items: Iterable[str | Document] | str | Document) -> Iterator[Document]:
    """Yield each document once: a repeat is dropped, and an id with two texts refused."""
    texts: dict[str, int] = {}
    for item in [items] if isinstance(items, str | Document) else items:
        document = Document(item) if isinstance(item, str) else item
        digest = hash(document.body)
        if document.id not in texts:
            texts[document.id] = digest
            yield document
        elif texts[document.id] != digest:
            raise MingshiError(f"two different documents have the id {document.id!r}")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def _sighting(document: Document, name: str, places: list[tuple[Span, str]]) -> Sighting:
    """Keep the longer of overlapping spellings, as when a firm's full name holds its short one."""
    spans: list[Span] = []
    keys = []
    for span, key in sorted(places, key=lambda place: (place[0][0], -place[0][1])):
        if not spans or span[0] >= spans[-1][1]:
            spans.append(span)
            keys.append(key)
    return Sighting(document, name, tuple(spans), tuple(keys))


def _ruled(profile: Profile[Any], link: Link, ruling: Decision) -> Link:
    agrees = link.kind == ruling.kind and (link.kind == "other" or link.label == ruling.label)
    if agrees:
        return replace(link, probability=1.0, review=False)
    profile = replace(profile, mentions=link.mentions or profile.mentions, context=link.context)
    return profile.link(
        ruling.kind, ruling.label, 1.0, bearer=link.bearer, candidates=link.candidates
    )
