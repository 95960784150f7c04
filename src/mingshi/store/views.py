"""Questions about a store, each answered from an index, so that pages stay quick."""

from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from mingshi.records import OTHER, Document, Link
from mingshi.store.actions import find_row
from mingshi.store.codec import load_link
from mingshi.store.documents import get_document
from mingshi.store.settings import State
from mingshi.text.fold import name_key


class Group(NamedTuple):
    """The rows of one name that share a label."""

    kind: str
    label: str
    size: int


class Case(NamedTuple):
    """A row with all that deciding it needs. `version` stays with this text when its id moves."""

    link: Link
    document: Document
    version: str
    reprints: int
    decided: bool


class View:
    """A store at one moment. `revision` changes with the KB."""

    def __init__(self, db: Connection, state: State) -> None:
        self._db = db
        self.kb = state.kb
        self.revision = state.settings.revision

    def totals(self) -> dict[str, int]:
        row = self._db.execute(
            "SELECT (SELECT count(*) FROM documents) AS documents, count(*) AS names FROM names"
        ).fetchone()
        return dict(row)

    def names(self, search: str = "", limit: int = -1, offset: int = 0) -> list[Row]:
        """Return names with counts of `entity`, `out`, `other` and `asked`, most work first."""
        return self._db.execute(
            "SELECT * FROM names WHERE instr(name_key, ?) OR name_key = ?"
            " ORDER BY asked DESC, entity + out DESC, name_key LIMIT ? OFFSET ?",
            (name_key(search), self._key(search), limit, offset),
        ).fetchall()

    def groups(self, name: str) -> list[Group]:
        """Return a name's entries, then its clusters from the largest, then Other."""
        rows = self._db.execute(
            "SELECT kind, label, count(*) FROM links WHERE name_key = ? GROUP BY kind, label",
            (self._key(name),),
        )
        sizes = {(kind, label): size for kind, label, size in rows}
        entries = [("entity", entry.id) for entry in self.kb.candidates(name)]
        clusters = sorted((key for key in sizes if key[0] == "out"), key=lambda key: -sizes[key])
        other = [key for key in sizes if key == ("other", OTHER)]
        return [Group(*key, sizes.get(key, 0)) for key in (*entries, *clusters, *other)]

    def members(self, name: str, group: Group, limit: int, offset: int = 0) -> list[Link]:
        """Return a group's rows, the surest first."""
        rows = self._db.execute(
            "SELECT data FROM links WHERE name_key = ? AND kind = ? AND label = ?"
            " ORDER BY probability DESC LIMIT ? OFFSET ?",
            (self._key(name), group.kind, group.label, limit, offset),
        )
        return [load_link(data) for (data,) in rows]

    def merges(self, name: str) -> list[Row]:
        """Return the `label` of each cluster that another took in, that `heir`, and when: `at`."""
        return self._db.execute(
            "SELECT old.label, heir.label AS heir, old.merged_at AS at FROM clusters AS old"
            " JOIN clusters AS heir ON heir.key = old.merged_into WHERE old.name_key = ?",
            (self._key(name),),
        ).fetchall()

    def waiting(self, name: str = "") -> int:
        """Return how many questions the queue holds, of one name or of all."""
        where, values = self._queue(name)
        return int(self._db.execute(f"SELECT count(*) FROM links {where}", values).fetchone()[0])

    def next_case(self, name: str = "", skip: int = 0) -> Case | None:
        """Return the least sure row that needs review, after skipping some."""
        where, values = self._queue(name)
        row = self._db.execute(
            f"SELECT * FROM links {where} ORDER BY probability LIMIT 1 OFFSET ?", (*values, skip)
        ).fetchone()
        return self._case(row) if row else None

    def case(self, doc: str, name: str, bearer: int = 0) -> Case:
        return self._case(find_row(self._db, doc, self.kb.group_name(name), bearer))

    def actions(self, limit: int = -1, offset: int = 0) -> list[dict[str, Any]]:
        """Return what people did, the latest first, with what they undid."""
        return self._actions("", (), limit, offset)

    def last_action(self, who: str) -> dict[str, Any] | None:
        found = self._actions("WHERE who = ? AND undone_at IS NULL", (who,), 1, 0)
        return found[0] if found else None

    def _actions(
        self, where: str, values: tuple[str, ...], limit: int, offset: int
    ) -> list[dict[str, Any]]:
        rows = self._db.execute(
            "SELECT actions.key AS number, verb, name, id AS doc, bearer, outcome, who, at, note,"
            " undone_by, undone_at FROM actions LEFT JOIN documents ON documents.key = actions.doc"
            f" {where} ORDER BY actions.key DESC LIMIT ? OFFSET ?",
            (*values, limit, offset),
        )
        return [dict(row) for row in rows]

    def _key(self, name: str) -> str:
        return self.kb.group_keys(name)[0]

    def _queue(self, name: str) -> tuple[str, tuple[str, ...]]:
        return ("WHERE asked AND name_key = ?", (self._key(name),)) if name else ("WHERE asked", ())

    def _case(self, row: Row) -> Case:
        version, printings = self._db.execute(
            "SELECT version, (SELECT count(*) FROM links WHERE name_key = :name_key"
            " AND story = :story AND bearer = :bearer) FROM documents WHERE key = :doc",
            dict(row),
        ).fetchone()
        document = get_document(self._db, row["doc"])
        return Case(load_link(row["data"]), document, version, printings - 1, bool(row["decision"]))
