"""What people do to a store. Each action is recorded as decisions on rows, and undone whole."""

import getpass
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from mingshi.errors import MingshiError
from mingshi.facts.columns import without_bookkeeping
from mingshi.records import OTHER, Entry, Kind
from mingshi.store.clusters import Clusters
from mingshi.store.codec import load_link, now
from mingshi.store.entries import add_entry, free_id, latest_person, promotion_of
from mingshi.store.refusals import Refusal
from mingshi.store.rulings import words_decided
from mingshi.store.state import State
from mingshi.text.fold import name_key

_LIST_MARKS = frozenset("、,，;；")
_MOST_REJECTED = 3


class Author(NamedTuple):
    """An action that repeats an earlier one's `request` is not taken again."""

    who: str
    note: str = ""
    request: str | None = None


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # An account with no name, as in some containers.
        return "unknown"


def find_row(db: Connection, doc: str, key: str, bearer: int) -> Row:
    """Return a row of `links`. `doc` is a document's id or its version."""
    row: Row | None = db.execute(
        "SELECT * FROM links WHERE name_key = :name AND bearer = :bearer"
        " AND doc = (SELECT key FROM documents WHERE id = :doc OR version = :doc)",
        {"name": key, "bearer": bearer, "doc": doc},
    ).fetchone()
    if row is None:
        raise Refusal("no_row", name=key, doc=doc)
    return row


def requested(db: Connection, request: str | None) -> int | None:
    query = "SELECT key FROM actions WHERE request = ?"
    return next((key for (key,) in db.execute(query, (request,))), None)


def is_revising(db: Connection, action: int) -> bool:
    """Whether the action, or undoing it, changes the KB that rows are linked with."""
    query = "SELECT 1 FROM actions WHERE key = ? AND verb IN ('promote', 'assign', 'edit')"
    return db.execute(query, (action,)).fetchone() is not None


def names_of(db: Connection, action: int) -> set[str]:
    query = (
        "SELECT name FROM actions WHERE key = ?1"
        " UNION SELECT name_key FROM decisions WHERE action = ?1"
    )
    return {name for (name,) in db.execute(query, (action,))}


class Actions:
    """Each method records one action, and returns its number."""

    def __init__(self, db: Connection, state: State, author: Author) -> None:
        self._db, self._state, self._author = db, state, author

    def decide(self, row: Row, kind: Kind, label: str) -> int:
        if kind == "out":
            return self._put_in_cluster(row, label) if label else self._set_apart(row)
        if kind == "other":
            return self._rule(self._record(kind, row, OTHER, self._rejected(row)), [row], kind)
        if kind != "entity":
            raise MingshiError(f"no kind is called {kind!r}: choose entity, out or other")
        person = self._state.person(row["name_key"], label)
        action = self._record(kind, row, label, in_words(self._state.persons[person]))
        return self._rule(action, [row], kind, person=person)

    def join(self, source: tuple[str, str], target: tuple[str, str], size: int | None) -> int:
        moved = self._members(*source, size=size)
        if person := self._state.candidates(target[0]).get(target[1]):
            return self._assign(moved, person)
        kept = self._members(*target)
        pair = moved[0]["cluster"], kept[0]["cluster"]
        if pair[0] == pair[1]:
            raise Refusal("joined_to_itself", name=source[0], label=source[1])
        outcome, meaning = f"{source[1]} = {' '.join(target)}", _portrait(kept[0])
        action = self._record("join", moved[0], outcome, meaning, whole_cluster=True)
        self._db.execute("INSERT INTO joins VALUES (?, ?, ?)", (action, *pair))
        one_name = moved[0]["name_key"] == kept[0]["name_key"]
        self._rule(action, moved, "out", cluster=pair[1] if one_name else pair[0])
        return self._rule(action, kept, "out", cluster=pair[1])

    def promote(self, name: str, label: str, text: str, new_name: str, size: int | None) -> int:
        members = self._with_joined(self._members(name, label, size=size))
        one_of_each = {row["name_key"]: row for row in members}.values()
        names = [load_link(row["data"]).name for row in one_of_each]
        entry = Entry(
            free_id(self._db, self._state.persons.values()),
            names[0],
            text.strip() or _portrait(members[0]),
            tuple(sorted(names[1:])),
        )
        entry = _renamed(entry, new_name)
        outcome = f"{label} = {entry.id}"
        action = self._record("promote", members[0], outcome, in_words(entry), whole_cluster=True)
        person = add_entry(self._db, entry, promoted_by=action)
        return self._rule(action, members, "entity", person=person)

    def edit(self, name: str, label: str, text: str, new_name: str) -> int:
        person = self._state.person(name, label)
        if not (promotion := promotion_of(self._db, person)):
            raise Refusal("not_added", name=name, label=label)
        entry = _renamed(self._state.persons[person], new_name)
        entry = replace(entry, text=text.strip() or entry.text)
        action = self._insert("edit", entry.name, None, 0, label, in_words(entry))
        _retire(self._db, "person", person)
        add_entry(self._db, entry, person, promotion, edited_by=action)
        return action

    def _assign(self, members: list[Row], person: int) -> int:
        entry, members = self._state.persons[person], self._with_joined(members)
        for key in {row["name_key"] for row in members}:
            if self._state.candidates(key).get(entry.id, person) != person:
                raise Refusal("id_taken", name=key, label=entry.id)
        outcome = f"{members[0]['label']} = {entry.id}"
        action = self._record("assign", members[0], outcome, in_words(entry), whole_cluster=True)
        return self._rule(action, members, "entity", person=person)

    def _put_in_cluster(self, row: Row, label: str) -> int:
        mate = self._mate(row, label)
        surest = mate or self._members(row["name_key"], label)[0]
        meaning = f"{_portrait(surest)} {self._rejected(row)}".strip()
        action = self._record("out", row, label, meaning)
        # A cluster's decisions may name that of a former alias.
        query = "SELECT cluster FROM decisions WHERE key = ?"
        (cluster,) = self._db.execute(query, (surest["decision"],)).fetchone() or [
            surest["cluster"]
        ]
        beside = {"mate_doc": mate["doc"], "mate_bearer": mate["bearer"]} if mate else {}
        return self._rule(action, [row], "out", cluster=cluster, **beside)

    def _set_apart(self, row: Row) -> int:
        clusters = Clusters(self._db, load_link(row["data"]).name)
        left = row["cluster"] if row["cluster"] and self._mate(row, row["label"]) else None
        cluster = clusters.new() if left or not row["cluster"] else row["cluster"]
        clusters.put((row["doc"], row["bearer"]), cluster)
        clusters.save()
        action = self._record("out", row, clusters.labels[cluster], self._rejected(row))
        return self._rule(action, [row], "out", cluster=cluster, parted_from=left)

    def _rejected(self, row: Row) -> str:
        """Return, in words, the entries that a row is decided not to be, the likeliest first."""
        link = load_link(row["data"])
        chances = dict(link.candidates)
        entries = sorted(self._state.kb.candidates(link.name), key=lambda e: -chances.get(e.id, 0))
        return " ".join(f"≠ {in_words(entry)}" for entry in entries[:_MOST_REJECTED])

    def _mate(self, row: Row, label: str) -> Row | None:
        """Return a cluster's surest row, apart from this one and its reprints."""
        mate: Row | None = self._db.execute(
            "SELECT * FROM links WHERE name_key = ? AND kind = 'out' AND label = ?"
            " AND (story, bearer) != (?, ?) ORDER BY probability DESC LIMIT 1",
            (row["name_key"], label, row["story"], row["bearer"]),
        ).fetchone()
        return mate

    def _members(self, name: str, label: str, size: int | None = None) -> list[Row]:
        """Return a cluster's rows, the surest first, if it has the `size` that its reader saw."""
        rows = self._db.execute(
            "SELECT * FROM links WHERE name_key = ? AND kind = 'out' AND label = ?"
            " ORDER BY probability DESC",
            (self._state.key(name), label),
        ).fetchall()
        if not rows:
            raise Refusal("no_cluster", name=name, label=label)
        if size not in (None, len(self._with_joined(rows))):
            raise Refusal("cluster_changed", name=name, label=label)
        return rows

    def _with_joined(self, members: list[Row]) -> list[Row]:
        query = "SELECT * FROM links WHERE entity = :entity AND cluster != :cluster"
        return members + self._db.execute(query, dict(members[0])).fetchall()

    def _record(
        self, verb: str, row: Row, outcome: str, meaning: str = "", whole_cluster: bool = False
    ) -> int:
        name, doc = load_link(row["data"]).name, None if whole_cluster else row["doc"]
        return self._insert(verb, name, doc, row["bearer"], outcome, meaning)

    def _insert(
        self, verb: str, name: str, doc: int | None, bearer: int, outcome: str, meaning: str
    ) -> int:
        who, note, request = self._author
        signature = who.strip() or login_name(), note, request, now(), latest_person(self._db)
        (action,) = self._db.execute(
            "INSERT INTO actions (verb, name, doc, bearer, outcome, meaning, who, note, request,"
            " at, known) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key",
            (verb, name, doc, bearer, outcome, meaning, *signature),
        ).fetchone()
        return int(action)

    def _rule(self, action: int, rows: Iterable[Row], kind: Kind, **target: Any) -> int:
        for row in rows:
            values = {
                **{column: row[column] for column in ("name_key", "doc", "bearer")},
                **{"action": action, "kind": kind, "was": row["label"]},
                **words_decided(self._db, self._state.kb, row),
                **target,
            }
            self._db.execute(
                f"INSERT INTO decisions ({', '.join(values)}) VALUES (:{', :'.join(values)})",
                values,
            )
        return action


def undo(db: Connection, action: int, who: str) -> int:
    found = db.execute("SELECT verb, undone_by FROM actions WHERE key = ?", (action,)).fetchone()
    if not found:
        raise Refusal("no_action", number=action)
    if found["undone_by"] is not None:
        raise Refusal("undone_already", number=action, who=found["undone_by"])
    db.execute(
        "UPDATE actions SET undone_by = ?, undone_at = ? WHERE key = ?",
        (who.strip() or login_name(), now(), action),
    )
    if found["verb"] == "promote":
        _retire(db, "promoted_by", action)
    elif found["verb"] == "edit":
        if not (persons := _retire(db, "edited_by", action)):
            raise Refusal("edited_since", number=action)
        db.execute(
            "UPDATE entries SET retired_at = NULL WHERE key = (SELECT max(entries.key) FROM entries"
            " LEFT JOIN actions ON actions.key = edited_by WHERE person = ? AND undone_at IS NULL)",
            persons,
        )
    return action


def in_words(entry: Entry) -> str:
    return _storable("：".join(filter(None, (entry.name, without_bookkeeping(entry).description))))


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()  # A lone surrogate is no SQL text.


def _retire(db: Connection, column: str, value: int) -> list[int]:
    query = f"UPDATE entries SET retired_at = ? WHERE {column} = ? AND retired_at IS NULL"
    return [person for (person,) in db.execute(f"{query} RETURNING person", (now(), value))]


def _portrait(row: Row) -> str:
    link = load_link(row["data"])
    return _storable(link.description or link.context)


def _renamed(entry: Entry, name: str) -> Entry:
    """The former name stays as an alias, for the documents that use it."""
    if not (name := name.strip()) or name == entry.name:
        return entry
    if not name_key(name) or _LIST_MARKS.intersection(name):
        raise Refusal("not_a_name", name=name)
    aliases = (each for each in (*entry.aliases, entry.name) if name_key(each) != name_key(name))
    return replace(entry, name=name, aliases=tuple(aliases))
