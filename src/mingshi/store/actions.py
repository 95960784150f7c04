"""What people do to a store. Each action is recorded as decisions on rows, and undone whole."""

import getpass
from collections.abc import Iterable
from sqlite3 import Connection, Row
from typing import NamedTuple

from mingshi.errors import MingshiError
from mingshi.records import OTHER, Entry, Kind, content_id
from mingshi.store.clusters import joined_clusters, new_cluster
from mingshi.store.codec import load_link
from mingshi.store.database import now
from mingshi.store.entries import add_entry
from mingshi.text.fold import name_key


class Author(NamedTuple):
    who: str
    note: str = ""


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # An account with no name, as in some containers.
        return "unknown"


def find_row(db: Connection, doc: str, name: str, bearer: int) -> Row:
    """Return a row of `links`. `doc` is a document's id or its version."""
    row: Row | None = db.execute(
        "SELECT * FROM links WHERE name_key = :name AND bearer = :bearer"
        " AND doc = (SELECT key FROM documents WHERE id = :doc OR version = :doc)",
        {"name": name_key(name), "bearer": bearer, "doc": doc},
    ).fetchone()
    if row is None:
        raise MingshiError(f"the store has no row for {name!r} in document {doc!r}")
    return row


def decide_entry(db: Connection, row: Row, person: int, label: str, author: Author) -> int:
    action = _record(db, "entity", row, label, author)
    _rule(db, action, [row], "entity", person=person)
    return action


def decide_other(db: Connection, row: Row, author: Author) -> int:
    action = _record(db, "other", row, OTHER, author)
    _rule(db, action, [row], "other")
    return action


def decide_out(db: Connection, row: Row, label: str, author: Author) -> int:
    """Put the row in the cluster `label`, or with no label apart from every other story."""
    name = load_link(row["data"]).name
    members = _members(db, name, label or row["label"]) if label or row["cluster"] else []
    mates = [
        each for each in members if (each["story"], each["bearer"]) != (row["story"], row["bearer"])
    ]
    if label:
        cluster = _decided_cluster(db, members) or members[0]["cluster"]
    elif row["cluster"] and not mates:
        cluster = row["cluster"]
    else:
        cluster = new_cluster(db, name)
    (label,) = db.execute("SELECT label FROM clusters WHERE key = ?", (cluster,)).fetchone()
    action = _record(db, "out", row, label, author)
    # "The same as" and "not the same as" bind the engine only if the other side is decided too.
    if mates and not _decided_cluster(db, mates):
        _rule(db, action, mates[:1], "out", cluster=mates[0]["cluster"])
    _rule(db, action, [row], "out", cluster=cluster)
    return action


def join(db: Connection, source: tuple[str, str], target: tuple[str, str], author: Author) -> int:
    moved, kept = _members(db, *source), _members(db, *target)
    pair = moved[0]["cluster"], kept[0]["cluster"]
    if pair[0] == pair[1]:
        raise MingshiError(f"{' '.join(source)} cannot be joined to itself")
    outcome = f"{source[1]} = {' '.join(target)}"
    action = _record(db, "join", moved[0], outcome, author, whole_cluster=True)
    db.execute("INSERT INTO joins VALUES (?, ?, ?)", (action, *pair))
    one_name = moved[0]["name_key"] == kept[0]["name_key"]
    _rule(db, action, moved, "out", cluster=pair[1] if one_name else pair[0])
    _rule(db, action, kept, "out", cluster=pair[1])
    return action


def promote(db: Connection, name: str, label: str, text: str, author: Author) -> int:
    members = _members(db, name, label)
    link, cluster = load_link(members[0]["data"]), members[0]["cluster"]
    aliases: set[str] = set()
    for other in joined_clusters(db).get(cluster, set()) - {cluster}:
        rows = db.execute(
            "SELECT links.* FROM clusters JOIN links USING (name_key, label)"
            " WHERE key = ? AND kind = 'out'",
            (other,),
        ).fetchall()
        members += rows
        aliases.update(load_link(row["data"]).name for row in rows[:1])
    entry = Entry(
        content_id(link.name, label),
        link.name,
        text.strip() or link.description or link.context,
        tuple(sorted(aliases - {link.name})),
    )
    action = _record(db, "promote", members[0], f"{label} = {entry.id}", author, whole_cluster=True)
    _rule(db, action, members, "entity", person=add_entry(db, entry, promoted_by=action))
    return action


def undo(db: Connection, action: int, who: str) -> bool:
    """Take an action back, and return whether that changed the KB."""
    undone = db.execute(
        "UPDATE actions SET undone_by = ?, undone_at = ? WHERE key = ? AND undone_at IS NULL",
        (who or login_name(), now(), action),
    )
    if not undone.rowcount:
        raise MingshiError(f"there is no decision {action}, or it is already undone")
    retired = db.execute(
        "UPDATE entries SET retired_at = ? WHERE promoted_by = ? AND retired_at IS NULL",
        (now(), action),
    )
    return retired.rowcount > 0


def names_affected(db: Connection, action: int) -> set[str]:
    """Return the keys of the names that an action ruled on, and of those joined to them."""
    rows = db.execute("SELECT name_key, cluster FROM decisions WHERE action = ?", (action,))
    ruled = {(key, cluster) for key, cluster in rows}
    joined = joined_clusters(db)
    clusters = {other for _, cluster in ruled for other in joined.get(cluster, ())}
    query = "SELECT name_key FROM clusters WHERE key = ?"
    return {key for key, _ in ruled} | {db.execute(query, (c,)).fetchone()[0] for c in clusters}


def _members(db: Connection, name: str, label: str) -> list[Row]:
    """Return a cluster's rows, the surest first."""
    rows = db.execute(
        "SELECT * FROM links WHERE name_key = ? AND kind = 'out' AND label = ?"
        " ORDER BY probability DESC",
        (name_key(name), label),
    ).fetchall()
    if not rows:
        raise MingshiError(f"{name!r} has no cluster {label!r}")
    return rows


def _decided_cluster(db: Connection, members: list[Row]) -> int | None:
    """Return the cluster that the members' decisions name, which may be a later alias's."""
    decision = next((each["decision"] for each in members if each["decision"]), None)
    row = db.execute("SELECT cluster FROM decisions WHERE key = ?", (decision,)).fetchone()
    return row["cluster"] if row else None


def _record(
    db: Connection, verb: str, row: Row, outcome: str, author: Author, whole_cluster: bool = False
) -> int:
    name, doc = load_link(row["data"]).name, None if whole_cluster else row["doc"]
    (action,) = db.execute(
        "INSERT INTO actions (verb, name, doc, bearer, outcome, who, note, at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING key",
        (verb, name, doc, row["bearer"], outcome, author.who or login_name(), author.note, now()),
    ).fetchone()
    return int(action)


def _rule(
    db: Connection,
    action: int,
    rows: Iterable[Row],
    kind: Kind,
    person: int | None = None,
    cluster: int | None = None,
) -> None:
    db.executemany(
        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        ((action, r["name_key"], r["doc"], r["bearer"], kind, person, cluster) for r in rows),
    )
