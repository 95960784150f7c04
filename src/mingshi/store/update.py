"""Bring profiles up to date after a change, and note the names whose rows must follow."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection

from mingshi.names.spellings import spellings
from mingshi.parallel.workers import Workers
from mingshi.records import Document
from mingshi.store.documents import describe, documents_spelling, documents_where
from mingshi.store.state import State
from mingshi.text.fold import name_key


def update(
    db: Connection, old: State, new: State, documents: Iterable[int] = (), jobs: int | Workers = 1
) -> None:
    """Follow a change of state, or of these documents, touching as few names as possible."""
    documents, names = set(documents), set[str]()
    revised = old.settings.revision != new.settings.revision
    if not is_described(db, new):
        fingerprint = new.linker.engine.fingerprint
        db.execute("REPLACE INTO engine (rowid, fingerprint) VALUES (1, ?)", (fingerprint,))
        # A story is told by the documents before it, so none may linger.
        names.update(key for (key,) in db.execute("SELECT name_key FROM names"))
        db.execute("DELETE FROM profiles")
        documents.update(key for (key,) in db.execute("SELECT key FROM documents"))
    elif new.settings.discovers and not old.settings.discovers:
        documents.update(key for (key,) in db.execute("SELECT key FROM documents"))
    elif revised:
        changes = old.sought().items() ^ new.sought().items()
        documents.update(documents_spelling(db, {key: name for key, (name, _) in changes}))
        if not (new.settings.everyone or new.settings.unsearched) and old.differences(new):
            documents.update(documents_where(db, lambda d: old.sightings(d) != new.sightings(d)))
    if revised:
        changed = {name for entry in old.differences(new) for name in spellings(entry)}
        groups = {state.key(name) for name in changed for state in (old, new)}
        names.update(key for (key,) in db.execute("SELECT name_key FROM names") if key in groups)
    if old.settings.options != new.settings.options:
        names.update(key for (key,) in db.execute("SELECT name_key FROM names"))
    with Workers.of(jobs) as workers:
        names.update(describe(db, new.linker, documents, workers))
    mark_stale(db, names)


def found_otherwise(db: Connection, state: State) -> set[int]:
    """Return the documents that have gained or lost an `unsearched` name, as 王某 may."""
    keys = set(map(state.key, state.settings.unsearched))
    if not keys or state.settings.everyone:
        return set()
    had = defaultdict(set)
    query = "SELECT id FROM profiles CROSS JOIN documents ON key = doc WHERE name_key = ?"
    for key in keys:
        for (doc,) in db.execute(query, (key,)):
            had[doc].add(key)

    def differs(document: Document) -> bool:
        found = {name_key(each.name) for each in state.sightings(document)}
        return keys & found != had.get(document.id, set())

    return set(documents_where(db, differs))


def finish_search(db: Connection, state: State, documents: set[int]) -> None:
    """Describe what `found_otherwise` returned."""
    if state.settings.unsearched:
        update(db, state, state, documents)
        replace(state.settings, unsearched=[]).save(db)


def is_described(db: Connection, state: State) -> bool:
    """Whether the stored profiles are those that the present engine would write."""
    query = "SELECT 1 FROM engine WHERE fingerprint = ?"
    return db.execute(query, (state.linker.engine.fingerprint,)).fetchone() is not None


def mark_stale(db: Connection, names: Iterable[str], action: int | None = None) -> None:
    db.executemany(
        "INSERT INTO stale (name_key, since) VALUES (?, ?)"
        " ON CONFLICT (name_key) DO UPDATE SET since = coalesce(since, excluded.since)",
        ((name, action) for name in sorted(names)),
    )


def stale_names(db: Connection) -> dict[str, int]:
    """Return the names that are behind, each with a number that changes if it falls behind anew."""
    return dict(db.execute("SELECT name_key, turn FROM stale ORDER BY rowid"))
