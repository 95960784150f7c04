"""Resolve one name from its stored profiles and decisions, and keep its rows."""

import json
from collections import defaultdict
from collections.abc import Mapping
from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from mingshi.engine import Profile
from mingshi.linker import Linker
from mingshi.records import Decision, Entry, Link
from mingshi.store.clusters import Member, assign_clusters, cluster_labels, other_names
from mingshi.store.codec import as_spans, dump_record


class _Stored(NamedTuple):
    """A row of the table `links`."""

    name_key: str
    doc: int
    bearer: int
    story: int
    kind: str
    label: str
    review: bool
    probability: float
    asked: bool
    cluster: int | None
    decision: int | None
    data: bytes


def resolve_name(
    db: Connection, linker: Linker, persons: Mapping[int, Entry], key: str
) -> list[bytes]:
    """Bring a name's rows up to date. Return those that are new, or differ in label or review."""
    rows = db.execute(
        "SELECT doc, story, id, profiles.data, clues FROM profiles"
        " JOIN documents ON documents.key = doc WHERE name_key = ?",
        (key,),
    ).fetchall()
    db.execute("DELETE FROM names WHERE name_key = ?", (key,))
    if not rows:
        return _save(db, key, [])
    profiles = [_load_profile(linker, row) for row in rows]
    stories = {row["doc"]: row["story"] for row in rows}
    doc_ids = {row["doc"]: row["id"] for row in rows}
    doc_keys = {doc_id: doc for doc, doc_id in doc_ids.items()}
    rulings = _rulings(db, linker, persons, profiles[0].name, stories)
    decisions = [
        Decision(doc_ids[doc], ruling["kind"], _label(ruling, persons), bearer)
        for (doc, bearer), ruling in rulings.items()
    ]
    resolved = linker.resolve(profiles, decisions)
    links = {(doc_keys[link.doc], link.bearer): link for link in resolved}
    changed = _save(db, key, _to_store(db, key, links, stories, rulings))
    db.execute(
        "INSERT INTO names SELECT name_key, ?, sum(kind = 'entity'), sum(kind = 'out'),"
        " sum(kind = 'other'), sum(asked) FROM links WHERE name_key = ?",
        (resolved[0].name, key),
    )
    return changed


def _load_profile(linker: Linker, row: Row) -> Profile[Any]:
    name, mentions, context, columns = json.loads(row["data"])
    clues = linker.engine.decode(row["clues"])
    return Profile(row["id"], name, as_spans(mentions), context, columns, clues)


def _label(ruling: Row, persons: Mapping[int, Entry]) -> str:
    return persons[ruling["person"]].id if ruling["person"] else str(ruling["cluster"] or "")


def _rulings(
    db: Connection,
    linker: Linker,
    persons: Mapping[int, Entry],
    name: str,
    stories: Mapping[int, int],
) -> dict[Member, Row]:
    """Return the decision in force for each row: its own latest, or else a reprint's."""
    keys = linker.kb.group_keys(name)
    own = {}
    for ruling in db.execute(
        "SELECT decisions.* FROM decisions JOIN actions ON actions.key = action WHERE name_key IN"
        " (SELECT value FROM json_each(?)) AND undone_at IS NULL ORDER BY decisions.key",
        (json.dumps(keys),),
    ):
        member = (ruling["doc"], ruling["bearer"])
        # That a later alias was no name in a document says nothing of the name itself.
        if member[0] in stories and (ruling["kind"] != "other" or ruling["name_key"] == keys[0]):
            own[member] = ruling
    reprinted = {
        (stories[member[0]], member[1]): ruling
        for member, ruling in sorted(own.items(), key=lambda item: item[1]["key"])
    }
    candidates = set(linker.kb.candidates(name))
    return {
        (doc, bearer): ruling
        for bearer in {bearer for _, bearer in own}
        for doc, story in stories.items()
        if (ruling := own.get((doc, bearer)) or reprinted.get((story, bearer)))
        and (ruling["kind"] != "entity" or persons.get(ruling["person"]) in candidates)
    }


def _to_store(
    db: Connection,
    key: str,
    links: Mapping[Member, Link],
    stories: Mapping[int, int],
    rulings: Mapping[Member, Row],
) -> list[_Stored]:
    groups = defaultdict(list)
    for member, link in links.items():
        if link.kind == "out":
            groups[link.label].append(member)
    decided = {member: ruling["cluster"] for member, ruling in rulings.items()}
    clusters = assign_clusters(db, link.name, list(groups.values()), decided)
    labels, elsewhere = cluster_labels(db, key), other_names(db, key)
    asked = {
        (stories[member[0]], member[1]): member for member, link in links.items() if link.review
    }
    stored = []
    for member, link in links.items():
        cluster = clusters.get(member)
        label, columns = link.label, link.columns
        if cluster:
            label = labels[cluster]
            if others := elsewhere.get(cluster):
                columns = {"same_as": "; ".join(map(" ".join, others)), **columns}
        stored.append(
            _Stored(
                key,
                *member,
                stories[member[0]],
                link.kind,
                label,
                bool(link.review),
                link.probability,
                asked.get((stories[member[0]], member[1])) == member,
                cluster,
                rulings[member]["key"] if member in rulings else None,
                dump_record(link, label=label, columns=columns),
            )
        )
    return stored


def _save(db: Connection, key: str, rows: list[_Stored]) -> list[bytes]:
    stale = {
        (row["doc"], row["bearer"]): _Stored(*row)
        for row in db.execute("SELECT * FROM links WHERE name_key = ?", (key,))
    }
    changed = []
    for row in rows:
        old = stale.pop((row.doc, row.bearer), None)
        if row != old:
            db.execute(f"REPLACE INTO links VALUES ({', '.join('?' * len(row))})", row)
        if old is None or (old.kind, old.label, old.review) != (row.kind, row.label, row.review):
            changed.append(row.data)
    db.executemany(
        "DELETE FROM links WHERE name_key = ? AND doc = ? AND bearer = ?",
        ((key, *member) for member in stale),
    )
    return changed
