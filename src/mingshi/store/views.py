"""Questions about a store, each answered from an index, so that pages stay quick."""

import json
from collections.abc import Collection
from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from mingshi.people.person import Person
from mingshi.people.whos_who import whos_who
from mingshi.records import OTHER, Document, Entry, Fact, Link
from mingshi.store import record
from mingshi.store.actions import find_row
from mingshi.store.codec import load_document, load_link
from mingshi.store.entries import promotion_of
from mingshi.store.people import appearances
from mingshi.store.refusals import Refusal
from mingshi.store.resolution import load_profile
from mingshi.store.state import State
from mingshi.store.update import is_described
from mingshi.text.fold import name_key

# A name's key, a story and a bearer: what is asked once.
Question = tuple[str, int, int]

_PROFILED = 100
_NO_ROWS = {"entity": 0, "out": 0, "other": 0, "asked": 0}


class Group(NamedTuple):
    """An entry, a cluster or a name's Other. An `entity`'s rows may lie under several names."""

    name: str
    kind: str
    label: str
    entity: str | None
    size: int


class Case(NamedTuple):
    """A row with all that deciding it needs. `version` stays with this text when its id moves.

    `decision` is the key of the one in force, or 0. `earlier` is its action, or the action behind
    the store's `doubt`. `revision` changes with the name's entries.
    """

    link: Link
    document: Document
    version: str
    question: Question
    reprints: int
    revision: str
    decision: int
    doubt: str | None
    earlier: dict[str, Any] | None


class View:
    """A store at one moment."""

    def __init__(self, db: Connection, state: State) -> None:
        self._db, self._state = db, state
        self.kb = state.kb

    def totals(self) -> dict[str, int]:
        row = self._db.execute(
            "SELECT (SELECT count(*) FROM documents) AS documents, count(*) AS names FROM names"
        ).fetchone()
        return dict(row)

    def is_behind(self, name: str) -> bool:
        """Whether the name's undecided rows have yet to follow a decision."""
        query = "SELECT 1 FROM stale WHERE name_key = ?"
        return self._db.execute(query, (self._state.key(name),)).fetchone() is not None

    def names(self, search: str = "", limit: int = -1, offset: int = 0) -> list[dict[str, Any]]:
        """Return names with counts of `entity`, `out`, `other` and `asked`, most work first.

        A search goes by any part of a name, alias or id, and adds listed names that have no rows.
        """
        end = offset + limit if limit >= 0 else None
        listed = self._state.search(search) if search.strip() else {}
        rows = self._db.execute(
            "SELECT * FROM names WHERE instr(name_key, ?)"
            " OR name_key IN (SELECT value FROM json_each(?))"
            " ORDER BY asked DESC, entity + out DESC, name_key LIMIT ?",
            (name_key(search), json.dumps(list(listed)), end or -1),
        )
        found = {row["name_key"]: dict(row) for row in rows}
        unseen = [{"name": name, **_NO_ROWS} for key, name in listed.items() if key not in found]
        return [*found.values(), *unseen][offset:end]

    def groups(self, name: str, limit: int = -1, offset: int = 0) -> list[Group]:
        """Return a name's entries, then its clusters from the largest, then Other."""
        entries = [self.group(name, "entity", label) for label in self._state.candidates(name)]
        end = offset + limit if limit >= 0 else None
        rows = self._db.execute(
            "SELECT kind, label FROM links WHERE name_key = ? AND kind IN ('out', 'other')"
            " GROUP BY kind, label ORDER BY kind DESC, count(*) DESC, label LIMIT ? OFFSET ?",
            (
                self._state.key(name),
                -1 if end is None else max(end - max(offset, len(entries)), 0),
                max(offset - len(entries), 0),
            ),
        ).fetchall()
        return entries[offset:end] + [self.group(name, *row) for row in rows]

    def group(self, name: str, kind: str, label: str) -> Group:
        name, entity = self.kb.group_name(name), None
        if kind == "entity":
            entity = self._state.entities[self._state.person(name, label)]
        elif kind == "out":
            query = "SELECT entity FROM links WHERE name_key = ? AND kind = 'out' AND label = ?"
            if not (row := self._db.execute(query, (self._state.key(name), label)).fetchone()):
                raise Refusal("no_cluster", name=name, label=label)
            entity = row["entity"]
        group = Group(name, kind, label if entity else OTHER, entity, 0)
        where, value = self._rows_of(group)
        (size,) = self._db.execute(f"SELECT count(*) FROM links {where}", value).fetchone()
        return group._replace(size=size)

    def members(self, group: Group, limit: int, offset: int = 0) -> list[Link]:
        """Return a group's rows, the latest document first."""
        where, value = self._rows_of(group)
        return self._links(f"{where} ORDER BY day DESC, doc DESC", value, limit, offset)

    def profile(self, group: Group) -> Person | None:
        """Return what a person's latest documents say of them, with the others named there."""
        latest = "SELECT doc FROM links WHERE entity = ?1 ORDER BY day DESC, doc DESC LIMIT ?2"
        where = f"WHERE links.doc IN ({latest}) AND entity IS NOT NULL ORDER BY id"
        if not group.entity or not is_described(self._db, self._state):
            return None
        found = appearances(self._db, self._state, where, (group.entity, _PROFILED))
        people = whos_who([each for each, _ in found], only=group.entity)
        return people[0] if people else None

    def description(self, group: Group) -> str:
        if group.kind == "entity":
            return self.entry(group.name, group.label).description
        latest = self.members(group, 1) if group.kind == "out" else []
        return next((link.description or link.context for link in latest), "")

    def entry(self, name: str, label: str) -> Entry:
        return self._state.persons[self._state.person(name, label)]

    def is_editable(self, name: str, label: str) -> bool:
        return promotion_of(self._db, self._state.person(name, label)) is not None

    def merges(self, name: str, limit: int = -1) -> list[Row]:
        """Return the `label` of each cluster that another took in, that `heir`, and when: `at`."""
        return self._db.execute(
            "SELECT old.label, heir.label AS heir, old.merged_at AS at FROM clusters AS old"
            " JOIN clusters AS heir ON heir.key = old.merged_into WHERE old.name_key = ?"
            " ORDER BY at DESC LIMIT ?",
            (self._state.key(name), limit),
        ).fetchall()

    def waiting(self, name: str = "") -> int:
        """Return how many questions the queue holds, of one name or of all."""
        where, values = self._queue(name)
        return int(self._db.execute(f"SELECT count(*) FROM links {where}", values).fetchone()[0])

    def next_case(self, name: str = "", passing: Collection[Question] = ()) -> Case | None:
        """Return the least sure row that needs review, passing over some."""
        where, values = self._queue(name)
        rows = self._db.execute(f"SELECT * FROM links {where} ORDER BY probability", values)
        return next((self._case(row) for row in rows if _question(row) not in passing), None)

    def case(self, doc: str, name: str, bearer: int = 0) -> Case:
        return self._case(find_row(self._db, doc, self._state.key(name), bearer))

    def facts_against(self, link: Link, labels: Collection[str]) -> dict[str, tuple[Fact, ...]]:
        """Hold a row's document against each of these entries. This needs the engine's lock."""
        if not labels or not is_described(self._db, self._state):
            return {}
        linker = self._state.linker
        query = (
            "SELECT id, profiles.data, clues FROM documents CROSS JOIN profiles ON doc = key"
            " WHERE id = ? AND name_key = ?"
        )
        found = self._db.execute(query, (link.doc, self._state.key(link.name)))
        profiles = [load_profile(linker, row) for row in found]
        facts = dict.fromkeys(labels, tuple[Fact, ...]())
        for entry in self.kb.candidates(link.name) if profiles else ():
            for each in linker.resolve(profiles, entries=[entry]) if entry.id in facts else ():
                if each.mentions == link.mentions:
                    facts[entry.id] = each.facts
        return facts

    def document(self, doc: str) -> tuple[Document, list[Link]]:
        """Return a document, given by its id or its version, and all its rows."""
        query = "SELECT key, id, data FROM documents WHERE id = ?1 OR version = ?1"
        if not (row := self._db.execute(query, (doc,)).fetchone()):
            raise Refusal("no_document", doc=doc)
        links = self._links("WHERE doc = ? ORDER BY name_key, bearer", (row["key"],))
        return load_document(row["id"], row["data"]), links

    def actions(self, limit: int = -1, offset: int = 0) -> list[dict[str, Any]]:
        return record.actions(self._db, limit, offset)

    def action(self, number: int) -> dict[str, Any]:
        return record.action(self._db, number)

    def covered(self, number: int, limit: int = -1, offset: int = 0) -> list[record.Covered]:
        return record.covered(self._db, number, limit, offset)

    def moved(self, number: int, limit: int = -1) -> list[Link]:
        """Return the rows that an action drew away from someone else, and that await review."""
        return self._links("WHERE cause = ? AND doubt = 'moved'", (number,), limit)

    def _links(
        self, where: str, values: tuple[object, ...], limit: int = -1, offset: int = 0
    ) -> list[Link]:
        query = f"SELECT data FROM links {where} LIMIT ? OFFSET ?"
        return [load_link(data) for (data,) in self._db.execute(query, (*values, limit, offset))]

    def _rows_of(self, group: Group) -> tuple[str, tuple[str]]:
        if group.entity:
            return "WHERE entity = ?", (group.entity,)
        return "WHERE name_key = ? AND kind = 'other'", (self._state.key(group.name),)

    def _queue(self, name: str) -> tuple[str, tuple[str, ...]]:
        if name:
            return "WHERE asked AND name_key = ?", (self._state.key(name),)
        return "WHERE asked", ()

    def _case(self, row: Row) -> Case:
        doc_id, data, version, printings = self._db.execute(
            "SELECT id, data, version, (SELECT count(*) FROM links WHERE name_key = :name_key"
            " AND story = :story AND bearer = :bearer) FROM documents WHERE key = :doc",
            dict(row),
        ).fetchone()
        earlier = None
        if row["cause"]:
            earlier = self.action(row["cause"])
        elif row["decision"]:
            earlier = record.action_of(self._db, row["decision"])
        return Case(
            load_link(row["data"]),
            load_document(doc_id, data),
            version,
            _question(row),
            printings - 1,
            self._state.revision(row["name_key"]),
            row["decision"] or 0,
            row["doubt"],
            earlier,
        )


def _question(row: Row) -> Question:
    return row["name_key"], row["story"], row["bearer"]
