"""Make a store's tables, and bring those of an earlier release up to the present format."""

import re
from dataclasses import replace
from importlib.resources import files
from sqlite3 import Connection

from mingshi.store.actions import in_words
from mingshi.store.clusters import Clusters
from mingshi.store.codec import dump_record, load_entry, load_link
from mingshi.store.documents import sortable_day
from mingshi.store.rulings import words_decided
from mingshi.store.state import State

FORMAT = 2

_FORMAT_2_COLUMNS = {
    "entries": ["edited_by INTEGER REFERENCES actions"],
    "profiles": ["printing TEXT NOT NULL DEFAULT ''"],
    "memberships": ["founder INTEGER NOT NULL DEFAULT 1"],
    "actions": [
        "meaning TEXT NOT NULL DEFAULT ''",
        "known INTEGER NOT NULL DEFAULT 0",
        "request TEXT",
    ],
    "links": [
        "entity TEXT",
        "day TEXT NOT NULL DEFAULT ''",
        "doubt TEXT",
        "cause INTEGER REFERENCES actions",
    ],
    "decisions": [
        "was TEXT NOT NULL DEFAULT ''",
        "spellings TEXT NOT NULL DEFAULT '[]'",
        "mentions TEXT NOT NULL DEFAULT '[]'",
        "others TEXT NOT NULL DEFAULT '[]'",
        "parted_from INTEGER REFERENCES clusters",
        "mate_doc INTEGER REFERENCES documents",
        "mate_bearer INTEGER",
    ],
}


def create_tables(db: Connection) -> None:
    """Make each table and index that is missing."""
    schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
    for statement in schema.split(";"):
        db.execute(re.sub(r"(CREATE (?:UNIQUE )?\w+) ", r"\1 IF NOT EXISTS ", statement))


def migrate(db: Connection, format: int) -> None:
    if format == 1:
        _from_format_1(db)


def _from_format_1(db: Connection) -> None:
    """Every label stays. Reprints are told apart, and rows resolved, at the next write."""
    for table, columns in _FORMAT_2_COLUMNS.items():
        for column in columns:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    for index in ("profiles_by_name", "actions_by_who", "decisions_by_name"):
        db.execute(f"DROP INDEX {index}")
    create_tables(db)
    db.execute("DELETE FROM engine")
    db.execute("UPDATE actions SET known = (SELECT coalesce(max(person), 0) FROM entries)")
    state = State.load(db)
    _release_unseen_rows(db)
    _describe_decisions(db, state)
    _complete_rows(db, state)


def _release_unseen_rows(db: Connection) -> None:
    """Deciding a row into or out of a cluster also decided another, which nobody had seen."""
    for key, action, doc, bearer, cluster in db.execute(
        "SELECT decisions.key, action, decisions.doc, decisions.bearer, cluster FROM decisions"
        " JOIN actions ON actions.key = action WHERE verb = 'out'"
        " AND (decisions.doc, decisions.bearer) != (actions.doc, actions.bearer)"
    ).fetchall():
        db.execute("UPDATE links SET decision = NULL WHERE decision = ?", (key,))
        db.execute("DELETE FROM decisions WHERE key = ?", (key,))
        db.execute(
            "UPDATE decisions SET parted_from = ?1 WHERE action = ?2 AND cluster != ?1",
            (cluster, action),
        )
        db.execute(
            "UPDATE decisions SET mate_doc = ?, mate_bearer = ? WHERE action = ? AND cluster = ?",
            (doc, bearer, action, cluster),
        )


def _describe_decisions(db: Connection, state: State) -> None:
    for row in db.execute(
        "SELECT key, name_key, doc, bearer, data FROM decisions"
        " LEFT JOIN links USING (name_key, doc, bearer)"
    ).fetchall():
        db.execute(
            "UPDATE decisions SET spellings = :spellings, mentions = :mentions, others = :others"
            " WHERE key = :key",
            {"key": row["key"], **words_decided(db, state.listed, row)},
        )
    for action, data in db.execute(
        "SELECT DISTINCT action, (SELECT data FROM entries WHERE person = decisions.person"
        " AND coalesce(retired_at >= at, 1) ORDER BY entries.key LIMIT 1)"
        " FROM decisions JOIN actions ON actions.key = action WHERE person"
    ).fetchall():
        if data:
            meaning = in_words(load_entry(data))
            db.execute("UPDATE actions SET meaning = ? WHERE key = ?", (meaning, action))


def _complete_rows(db: Connection, state: State) -> None:
    for key, name in db.execute("SELECT name_key, name FROM names").fetchall():
        clusters, persons = Clusters(db, name), state.candidates(name)
        for row in db.execute(
            "SELECT links.rowid, data, links.cluster, who FROM links"
            " LEFT JOIN decisions ON decisions.key = decision"
            " LEFT JOIN actions ON actions.key = action WHERE links.name_key = ?",
            (key,),
        ).fetchall():
            link, entity = load_link(row["data"]), None
            if link.kind == "entity":
                entity = state.entities.get(persons.get(link.label, 0), link.label)
            elif row["cluster"]:
                entity = clusters.entity(row["cluster"])
            link = replace(link, entity=entity, decided_by=row["who"] or "")
            db.execute(
                "UPDATE links SET entity = ?, day = ?, data = ? WHERE rowid = ?",
                (entity, sortable_day(link.columns.get("date", "")), dump_record(link), row[0]),
            )
