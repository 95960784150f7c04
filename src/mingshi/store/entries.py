"""The KB's entries over time. Decisions point at a person, who may outlast an entry's version."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from mingshi.errors import MingshiWarning
from mingshi.records import Entry
from mingshi.store.codec import dump_record, load_entry
from mingshi.store.database import now
from mingshi.text.fold import name_key


class _Version(NamedTuple):
    key: int
    person: int
    entry: Entry
    promoted: bool
    live: bool


def live_entries(db: Connection) -> dict[int, Entry]:
    """Return each person's entry, leaving out those who are retired."""
    rows = db.execute("SELECT person, data FROM entries WHERE retired_at IS NULL ORDER BY key")
    return {person: load_entry(data) for person, data in rows}


def add_entry(
    db: Connection, entry: Entry, person: int | None = None, promoted_by: int | None = None
) -> int:
    if person is None:
        person = db.execute("SELECT coalesce(max(person), 0) + 1 FROM entries").fetchone()[0]
    db.execute(
        "INSERT INTO entries (person, data, promoted_by) VALUES (?, ?, ?)",
        (person, dump_record(entry), promoted_by),
    )
    return person


def replace_entries(db: Connection, entries: Iterable[Entry]) -> bool:
    """Make these the KB, beside entries made from clusters. Return whether anything changed."""
    versions = [
        _Version(key, person, load_entry(data), promoted_by is not None, retired_at is None)
        for key, person, data, promoted_by, retired_at in db.execute(
            "SELECT * FROM entries ORDER BY key DESC"
        )
    ]
    wanted = dict.fromkeys(entries)
    kept = {each.entry: each.person for each in versions if each.live and each.entry in wanted}
    arrivals = [entry for entry in wanted if entry not in kept]
    free = {each.person for each in versions} - set(kept.values())
    persons = _recognise(arrivals, [each for each in versions if each.person in free])
    returning = set(persons.values())
    ids = {(name_key(entry.name), entry.id) for entry in arrivals}

    def leaves(version: _Version) -> bool:
        if not version.live or version.entry in kept:
            return False
        displaced = (name_key(version.entry.name), version.entry.id) in ids
        return not version.promoted or displaced or version.person in returning

    leaving = list(filter(leaves, versions))
    db.executemany(
        "UPDATE entries SET retired_at = ? WHERE key = ?", ((now(), each.key) for each in leaving)
    )
    # From now on the KB's file says whether a promoted entry that it lists stays.
    db.executemany(
        "UPDATE entries SET promoted_by = NULL WHERE key = ?",
        ((each.key,) for each in versions if each.promoted and each.entry in kept),
    )
    for entry in arrivals:
        add_entry(db, entry, persons.get(entry))
    _warn_of_decisions(db, [each for each in leaving if each.person not in returning])
    return bool(arrivals or leaving)


def _recognise(arrivals: list[Entry], versions: list[_Version]) -> dict[Entry, int]:
    """Return the person of each entry that is a known one, restored, renumbered or added to."""
    namesakes = defaultdict(list)
    for version in versions:
        namesakes[name_key(version.entry.name)].append(version)
    persons: dict[Entry, int] = {}
    taken = set()
    for same in (_restored, _renumbered, _extended):
        for entry in arrivals:
            matches = {
                each.person
                for each in namesakes.get(name_key(entry.name), ())
                if each.person not in taken and same(each.entry, entry)
            }
            if entry not in persons and len(matches) == 1:
                persons[entry] = matches.pop()
                taken.add(persons[entry])
    return persons


def _restored(old: Entry, new: Entry) -> bool:
    return old.id == new.id and old.description == new.description


def _renumbered(old: Entry, new: Entry) -> bool:
    return bool(old.description) and old.description == new.description


def _extended(old: Entry, new: Entry) -> bool:
    parts = (old.text.rstrip("。."), *(value for _, value in old.columns))
    return old.id == new.id and all(part in new.description for part in parts)


def _warn_of_decisions(db: Connection, retired: list[_Version]) -> None:
    rows = db.execute(
        "SELECT person FROM decisions JOIN actions ON actions.key = action WHERE undone_at IS NULL"
    )
    decided = {person for (person,) in rows}
    if lost := [each.entry for each in retired if each.person in decided]:
        warnings.warn(
            f"entries that were removed or rewritten are retired with their decisions: "
            f"{len(lost)}, such as {lost[0].name} {lost[0].id}; restore an entry to get them back",
            MingshiWarning,
            stacklevel=2,
        )
