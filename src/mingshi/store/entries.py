"""The KB's entries over time. Decisions point at a person, who may outlast an entry's version."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from sqlite3 import Connection
from typing import NamedTuple

from mingshi.errors import MingshiWarning
from mingshi.records import Entry
from mingshi.store.codec import dump_record, load_entry, now
from mingshi.store.matching import Sketch, recognise
from mingshi.text.fold import name_key

_ADDED_ID = "NEW-{:03d}"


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


def given_names(db: Connection) -> dict[int, set[str]]:
    """Return the names of the clusters that reviewers made into each person, or joined to them."""
    names = defaultdict(set)
    for person, name in db.execute(
        "SELECT DISTINCT person, coalesce((SELECT name FROM clusters WHERE clusters.name_key ="
        " decisions.name_key), name_key) FROM actions CROSS JOIN decisions ON action = actions.key"
        " WHERE verb IN ('promote', 'assign') AND undone_at IS NULL"
    ):
        names[person].add(name)
    return names


def latest_person(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(person), 0) FROM entries").fetchone()[0])


def promotion_of(db: Connection, person: int) -> int | None:
    """Return the action that added a person, unless a KB has listed them since."""
    query = "SELECT promoted_by FROM entries WHERE person = ? AND retired_at IS NULL"
    return next((action for (action,) in db.execute(query, (person,))), None)


def free_id(db: Connection, entries: Iterable[Entry]) -> str:
    """Return an id that no entry has, and that no earlier promotion gave out."""
    taken = {entry.id for entry in entries}
    added = db.execute("SELECT outcome FROM actions WHERE verb = 'promote'")
    taken.update(outcome.rpartition(" ")[2] for (outcome,) in added)
    return next(each for each in map(_ADDED_ID.format, count(1)) if each not in taken)


def add_entry(
    db: Connection,
    entry: Entry,
    person: int | None = None,
    promoted_by: int | None = None,
    edited_by: int | None = None,
) -> int:
    person = person or latest_person(db) + 1
    db.execute(
        "INSERT INTO entries (person, data, promoted_by, edited_by) VALUES (?, ?, ?, ?)",
        (person, dump_record(entry), promoted_by, edited_by),
    )
    return person


def replace_entries(db: Connection, entries: Iterable[Entry]) -> bool:
    """Make these the KB, beside entries made from clusters. Return whether anything changed."""
    versions = [
        _Version(key, person, load_entry(data), promoted_by is not None, retired_at is None)
        for key, person, data, promoted_by, retired_at in db.execute(
            "SELECT key, person, data, promoted_by, retired_at FROM entries ORDER BY key DESC"
        )
    ]
    wanted = dict.fromkeys(entries)
    kept = {each.entry: each.person for each in versions if each.live and each.entry in wanted}
    arrivals = [entry for entry in wanted if entry not in kept]
    free = {each.person for each in versions} - set(kept.values())
    known = [Sketch(each.entry, each.person, each.live) for each in versions if each.person in free]
    persons = recognise(arrivals, known)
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


def _warn_of_decisions(db: Connection, retired: list[_Version]) -> None:
    rows = db.execute(
        "SELECT person FROM links JOIN decisions ON key = decision WHERE decision > 0"
    )
    decided = {person for (person,) in rows}
    if lost := [each.entry for each in retired if each.person in decided]:
        warnings.warn(
            f"decided entries that were removed, or changed past recognition, are retired: "
            f"{len(lost)}, such as {lost[0].name} {lost[0].id}; their rows need review again",
            MingshiWarning,
            stacklevel=2,
        )
