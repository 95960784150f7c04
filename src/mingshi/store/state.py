"""The stored KB and settings at one revision, and the linker that follows from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from sqlite3 import Connection
from typing import Any

from mingshi.engine import Engine, Sighting
from mingshi.kb import KnowledgeBase
from mingshi.linker import Linker
from mingshi.records import Document, Entry, content_id
from mingshi.search import Search
from mingshi.store.entries import given_names, live_entries
from mingshi.store.refusals import Refusal
from mingshi.store.settings import Settings
from mingshi.text.fold import name_key

_MOST_FOUND = 2000


@dataclass
class State:
    """All that rows depend on, besides documents and decisions. `persons` have live entries.

    `given_names` are those of the clusters that reviewers made into a person, or joined to one.
    """

    settings: Settings
    persons: dict[int, Entry]
    given_names: Mapping[int, set[str]]
    engine: Engine[Any] | None

    @classmethod
    def load(cls, db: Connection, engine: Engine[Any] | None = None) -> "State":
        return cls(Settings.load(db), live_entries(db), given_names(db), engine)

    @cached_property
    def listed(self) -> KnowledgeBase:
        """The KB as users see and export it."""
        return KnowledgeBase(self.persons.values()) if self.given_names else self.kb

    @cached_property
    def kb(self) -> KnowledgeBase:
        """The KB to link with. A reviewer's person stands under each of their names by itself.

        As an alias, a name would take all its other bearers under the person's own name.
        """
        kb = KnowledgeBase(entry for _, entry in self._standing)
        kb.ids_are_unique = len({entry.id for entry in self.persons.values()}) == len(self.persons)
        return kb

    @cached_property
    def _standing(self) -> list[tuple[int, Entry]]:
        standing = [each for each in self.persons.items() if each[0] not in self.given_names]
        if not self.given_names:
            return standing
        others = KnowledgeBase(entry for _, entry in standing)
        for person in self.given_names.keys() & self.persons.keys():
            standing += [(person, each) for each in self._under_each_name(person, others)]
        return standing

    def _under_each_name(self, person: int, others: KnowledgeBase) -> Iterator[Entry]:
        entry = self.persons[person]
        given = {name_key(name): name for name in self.given_names[person]}
        given.pop(name_key(entry.name), None)
        aliases = tuple(alias for alias in entry.aliases if name_key(alias) not in given)
        yield replace(entry, aliases=aliases)
        for name in given.values():
            if all(other.id != entry.id for other in others.candidates(name)):
                yield replace(entry, name=name, aliases=())

    @cached_property
    def linker(self) -> Linker:
        options, names = dict(self.settings.options), self.settings.names
        if self.engine:
            options["engine"] = self.engine
        if self.settings.everyone:
            # Entries made from clusters must not narrow the search to their own names.
            options["discover"] = True
        if names and self.settings.whole_kb:
            names = [*names, *self.kb.spellings().values()]
        return Linker(self.kb, names=names, **options)

    @cached_property
    def _search(self) -> Search:
        return Search(self.kb)

    def sightings(self, document: Document) -> list[Sighting]:
        """Return where the KB is found, which depends on all its entries and their descriptions."""
        return self._search.sightings(self.kb, document)

    def sought(self) -> dict[str, tuple[str, str]]:
        """Return, for the key of each spelling that is looked for, the spelling and its group."""
        kb, settings = self.kb, self.settings
        names = {key: name for name in settings.names for key in kb.group_keys(name)}
        known = kb.spellings()
        if settings.whole_kb or settings.everyone:
            names.update(known)
        return {key: (known.get(key, name), kb.group_name(name)) for key, name in names.items()}

    @cached_property
    def entities(self) -> dict[int, str]:
        """Each person's `Link.entity`."""
        return {person: self.kb.entity(entry) for person, entry in self.persons.items()}

    def candidates(self, name: str) -> dict[str, int]:
        """Return the persons that a name may mean, by their entries' ids."""
        return {each.id: self._persons[each.name, each.id] for each in self.kb.candidates(name)}

    def person(self, name: str, entry_id: str) -> int:
        if (person := self.candidates(name).get(entry_id)) is None:
            raise Refusal("no_entry", name=name, label=entry_id)
        return person

    def revision(self, name: str) -> str:
        """Changes when a name gains or loses an entry, or an id comes to mean someone else."""
        return content_id(repr(self.candidates(name)))

    def key(self, name: str) -> str:
        """Return the key under which a name's rows lie."""
        return self.kb.group_keys(name)[0]

    def search(self, words: str) -> dict[str, str]:
        """Return, by their keys, the names of entries with the words in a name, alias or id."""
        part = name_key(words)
        names = (self.kb.group_name(name) for text, name in self._searched if part in text)
        return {name_key(name): name for name in islice(names, _MOST_FOUND)}

    def differences(self, other: "State") -> set[Entry]:
        """Return the entries whose rows may differ between the two states."""
        ours, theirs = (
            {(person, entry, each.entities[person]) for person, entry in each._standing}
            for each in (self, other)
        )
        return {entry for _, entry, _ in ours ^ theirs}

    @cached_property
    def _searched(self) -> list[tuple[str, str]]:
        return [
            (name_key("|".join((each.name, each.id, *each.aliases))), each.name)
            for each in self.persons.values()
        ]

    @cached_property
    def _persons(self) -> dict[tuple[str, str], int]:
        return {(entry.name, entry.id): person for person, entry in self._standing}
