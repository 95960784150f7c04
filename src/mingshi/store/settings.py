"""What a store remembers of how to link, and the linker that follows from it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from sqlite3 import Connection
from typing import Any

from mingshi.engine import Engine, Sighting
from mingshi.errors import MingshiError
from mingshi.kb import KnowledgeBase
from mingshi.linker import Linker
from mingshi.records import Document, Entry
from mingshi.search import Search
from mingshi.store.codec import dump_record


@dataclass(frozen=True)
class Settings:
    """`names` are looked for, and with `whole_kb` the KB's names too; with neither, every person.

    `options` go to `Linker`. `revision` changes whenever the KB or these settings do.
    """

    options: dict[str, Any]
    names: list[str]
    whole_kb: bool = False
    revision: str = ""

    @classmethod
    def load(cls, db: Connection) -> "Settings":
        row = db.execute("SELECT data FROM settings").fetchone()
        return cls(**json.loads(row["data"])) if row else cls({}, [])

    def save(self, db: Connection) -> None:
        db.execute("REPLACE INTO settings (rowid, data) VALUES (1, ?)", (dump_record(self),))

    @property
    def everyone(self) -> bool:
        return not self.whole_kb and not self.names

    def widened(self, db: Connection, has_kb: bool, names: list[str]) -> "Settings":
        """Add a run's names or KB to the search. No run takes stored rows away by its options."""
        found = [name for (name,) in db.execute("SELECT name FROM names")] if self.everyone else []
        if found and not has_kb:
            return self
        return replace(
            self,
            names=sorted({*self.names, *names, *found}),
            whole_kb=self.whole_kb or (has_kb and not names),
        )


@dataclass
class State:
    """All that rows depend on, besides documents and decisions. `persons` have live entries."""

    settings: Settings
    persons: dict[int, Entry]
    engine: Engine[Any] | None

    @cached_property
    def kb(self) -> KnowledgeBase:
        return KnowledgeBase(self.persons.values())

    @cached_property
    def linker(self) -> Linker:
        options, names = dict(self.settings.options), self.settings.names
        if self.engine:
            options["engine"] = self.engine
        if self.settings.everyone:
            # Entries made from clusters must not narrow the search to their own names.
            linker = Linker(**options)
            linker.kb = self.kb
            return linker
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

    def person(self, name: str, entry_id: str) -> int:
        for entry in self.kb.candidates(name):
            if entry.id == entry_id:
                return next(person for person, each in self.persons.items() if each is entry)
        raise MingshiError(f"{name!r} has no entry {entry_id!r}")
