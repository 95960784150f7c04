"""The record: who decided what and when, whether it still holds, and every row that it covers."""

import json
from collections import Counter
from sqlite3 import Connection
from typing import Any, NamedTuple

from mingshi.engine import sentence_of
from mingshi.records import Document
from mingshi.store.codec import as_spans, load_document, load_link
from mingshi.store.refusals import Refusal

IN_FORCE, PARTLY, OVERRIDDEN, LAPSED, UNDONE = "holds", "partly", "overridden", "lapsed", "undone"

_ACTIONS = (
    "SELECT actions.key AS number, verb, name, id AS doc, bearer, outcome, meaning, who, at, note,"
    " undone_by, undone_at FROM actions LEFT JOIN documents ON documents.key = actions.doc"
)
# A decision that no row follows was overridden if a later one is on its row, and else has lapsed.
_STATUS = f"""CASE
    WHEN undone_at IS NOT NULL THEN '{UNDONE}'
    WHEN EXISTS (SELECT 1 FROM links WHERE decision = own.key AND doc = own.doc) THEN '{IN_FORCE}'
    WHEN EXISTS ({{later}}) THEN '{OVERRIDDEN}'
    ELSE '{LAPSED}' END"""
_LATER = (
    "SELECT max(later.action) FROM decisions AS later JOIN actions AS its ON its.key = later.action"
    " WHERE later.doc = own.doc AND later.bearer = own.bearer AND later.key > own.key"
    " AND (later.name_key = own.name_key OR later.spellings = own.spellings)"
    " AND its.undone_at IS NULL GROUP BY later.doc"
)
_DECISIONS = "FROM decisions AS own JOIN actions ON actions.key = own.action WHERE own.action = ?"


class Covered(NamedTuple):
    """A row that an action decided, itself or as a `reprint`. `was` is its label before that."""

    document: Document
    name: str
    bearer: int
    sentence: str
    status: str
    reprint: bool = False
    was: str = ""
    overridden_by: int | None = None


def actions(db: Connection, limit: int = -1, offset: int = 0) -> list[dict[str, Any]]:
    """Return what people did, the latest first. `rows` counts the rows that it now decides."""
    rows = db.execute(f"{_ACTIONS} ORDER BY actions.key DESC LIMIT ? OFFSET ?", (limit, offset))
    return [_with_status(db, dict(row)) for row in rows]


def action(db: Connection, number: int) -> dict[str, Any]:
    if not (row := db.execute(f"{_ACTIONS} WHERE actions.key = ?", (number,)).fetchone()):
        raise Refusal("no_action", number=number)
    return _with_status(db, dict(row))


def action_of(db: Connection, decision: int) -> dict[str, Any]:
    query = "SELECT action FROM decisions WHERE key = ?"
    return action(db, db.execute(query, (decision,)).fetchone()[0])


def covered(db: Connection, number: int, limit: int = -1, offset: int = 0) -> list[Covered]:
    """Return the rows that an action was taken on, then the reprints that follow it."""
    found = db.execute(
        f"SELECT *, (SELECT name FROM names WHERE names.name_key = rows.name_key) AS name FROM ("
        f"SELECT doc, name_key, bearer, mentions, NULL AS link, status, was, later FROM ("
        f"SELECT own.*, {_STATUS.format(later=_LATER)} AS status, ({_LATER}) AS later {_DECISIONS})"
        f" UNION ALL SELECT links.doc, links.name_key, links.bearer, '[]', data, '{IN_FORCE}', '',"
        " NULL FROM decisions CROSS JOIN links ON decision = key AND links.doc != decisions.doc"
        " WHERE action = ? LIMIT ? OFFSET ?) AS rows JOIN documents ON key = doc",
        (number, number, limit, offset),
    )
    rows = []
    for row in found:
        document, name = load_document(row["id"], row["data"]), row["name"] or row["name_key"]
        reprint = row["link"] is not None
        sentence = load_link(row["link"]).context if reprint else _sentence(db, document, row)
        later = row["later"] if row["status"] == OVERRIDDEN else None
        rows.append(
            Covered(
                document, name, row["bearer"], sentence, row["status"], reprint, row["was"], later
            )
        )
    return rows


def _sentence(db: Connection, document: Document, row: Any) -> str:
    if mentions := as_spans(json.loads(row["mentions"])):
        return sentence_of(document, mentions)
    query = "SELECT data FROM profiles WHERE doc = ? AND name_key = ?"
    profile = db.execute(query, (row["doc"], row["name_key"])).fetchone()
    return str(json.loads(profile["data"])[2]) if profile else ""


def _with_status(db: Connection, action: dict[str, Any]) -> dict[str, Any]:
    number = action["number"]
    query = f"SELECT {_STATUS.format(later=_LATER)} AS status, count(*) {_DECISIONS} GROUP BY 1"
    statuses = Counter(dict(db.execute(query, (number,))))
    rows, moved = db.execute(
        "SELECT (SELECT count(*) FROM decisions CROSS JOIN links ON decision = key"
        " WHERE action = ?1), (SELECT count(*) FROM links WHERE cause = ?1 AND doubt = 'moved')",
        (number,),
    ).fetchone()
    if action["undone_at"]:
        status = UNDONE
    elif action["verb"] == "edit":
        query = "SELECT 1 FROM entries WHERE edited_by = ? AND retired_at IS NULL"
        status = IN_FORCE if db.execute(query, (number,)).fetchone() else OVERRIDDEN
    elif rows:
        status = IN_FORCE if statuses.keys() == {IN_FORCE} else PARTLY
    else:
        status = LAPSED if statuses[LAPSED] else OVERRIDDEN
    return action | {"status": status, "rows": rows, "moved": moved}
