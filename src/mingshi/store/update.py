"""Bring profiles and rows up to date after a change, touching as few names as possible."""

from sqlite3 import Connection

from mingshi.names.spellings import spellings
from mingshi.parallel.workers import Workers
from mingshi.store.documents import describe, documents_spelling, documents_where
from mingshi.store.results import resolve_name
from mingshi.store.settings import State
from mingshi.text.fold import name_key


def update(
    db: Connection,
    old: State,
    new: State,
    documents: set[int],
    names: set[str],
    jobs: int | Workers = 1,
) -> list[bytes]:
    """Follow a change of state, of these documents and of these names; return changed rows."""
    documents, names, linker = set(documents), set(names), new.linker
    revised = old.settings.revision != new.settings.revision
    if _note_fingerprint(db, linker.engine.fingerprint):
        documents.update(key for (key,) in db.execute("SELECT key FROM documents"))
    elif revised:
        changes = old.sought().items() ^ new.sought().items()
        documents.update(documents_spelling(db, {key: name for key, (name, _) in changes}))
        if not new.settings.everyone and old.persons != new.persons:
            documents.update(documents_where(db, lambda d: old.sightings(d) != new.sightings(d)))
    if revised:
        for _, entry in old.persons.items() ^ new.persons.items():
            names.update(map(name_key, spellings(entry)))
    if old.settings.options != new.settings.options:
        names.update(key for (key,) in db.execute("SELECT name_key FROM names"))
    # An alias's rows lie under its group's name.
    names.update([new.kb.group_keys(name)[0] for name in names])
    with Workers.of(jobs) as workers:
        names.update(describe(db, linker, documents, workers))
    return [row for name in sorted(names) for row in resolve_name(db, linker, new.persons, name)]


def _note_fingerprint(db: Connection, fingerprint: str) -> bool:
    """Record which engine writes the clues, and return whether it is another than before."""
    if db.execute("SELECT 1 FROM engine WHERE fingerprint = ?", (fingerprint,)).fetchone():
        return False
    db.execute("REPLACE INTO engine (rowid, fingerprint) VALUES (1, ?)", (fingerprint,))
    return True
