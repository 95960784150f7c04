"""Rows wait here from the run that stores them until one has handed them over."""

import secrets
from collections.abc import Iterable
from sqlite3 import Connection


def note_unreported(db: Connection, rows: Iterable[tuple[str, int, int]]) -> None:
    db.executemany("REPLACE INTO unreported (name_key, doc, bearer) VALUES (?, ?, ?)", rows)


def note_documents(db: Connection, keys: Iterable[int]) -> None:
    query = "SELECT name_key, doc, bearer FROM links WHERE doc = ?"
    note_unreported(db, [tuple(row) for key in keys for row in db.execute(query, (key,))])


def unreported(db: Connection) -> tuple[list[bytes], int]:
    """Return the rows, and the number to `acknowledge` them by."""
    receipt = 1 + secrets.randbits(62)
    db.execute("UPDATE unreported SET receipt = ?", (receipt,))
    rows = db.execute("SELECT data FROM unreported CROSS JOIN links USING (name_key, doc, bearer)")
    return [data for (data,) in rows], receipt


def acknowledge(db: Connection, receipt: int) -> None:
    db.execute("DELETE FROM unreported WHERE receipt = ?", (receipt,))
