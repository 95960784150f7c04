"""Which decision holds for each row of a name."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from sqlite3 import Connection, Row
from typing import NamedTuple

from mingshi.kb import KnowledgeBase
from mingshi.records import Kind, Span
from mingshi.store.codec import as_spans, load_link
from mingshi.store.documents import get_document, mentions_in, spelled
from mingshi.store.state import State
from mingshi.text.fold import name_key

# A document's key and a bearer: one row of a name.
Member = tuple[int, int]

# Why a row is asked about, though the engine may be sure of it.
LAPSED, REGROUPED, MOVED, NEWCOMER = "lapsed", "regrouped", "moved", "newcomer"


class Ruling(NamedTuple):
    """A decision as it bears on a row. `label` is the entry's present id, or the cluster's key.

    With a `doubt` it does not hold, and the row is asked about again.
    """

    key: int
    action: int
    doc: int
    kind: Kind
    label: str
    cluster: int | None
    who: str
    known: int
    mentions: tuple[Span, ...]
    others: tuple[Span, ...]
    parted_from: int | None
    mate: Member | None
    doubt: str | None


def find_rulings(
    db: Connection, state: State, key: str, stories: Collection[int] | None = None
) -> dict[Member, Ruling]:
    """Return each row's own latest decision, or else a reprint's: of some stories, or of all."""
    among = "" if stories is None else "AND story IN (SELECT value FROM json_each(:stories))"
    values = {"key": key, "stories": json.dumps(list(stories or ()))}
    keys = set(state.kb.group_keys(key))
    histories: dict[Member, list[Row]] = defaultdict(list)
    for row in db.execute(
        "SELECT decisions.*, who, known, story, profiles.data, (SELECT data FROM profiles AS home"
        " WHERE home.doc = decisions.doc AND home.name_key = decisions.name_key) AS home"
        " FROM profiles"
        " CROSS JOIN decisions USING (doc) CROSS JOIN actions ON actions.key = action"
        f" WHERE profiles.name_key = :key {among} AND undone_at IS NULL ORDER BY decisions.key",
        values,
    ):
        if _bears_on(row, key, keys):
            histories[row["doc"], row["bearer"]].append(row)
    if not histories:
        return {}

    ids = {person: entry_id for entry_id, person in state.candidates(key).items()}
    own = {member: _ruling(history, ids) for member, history in histories.items()}
    latest: dict[int, dict[int, Ruling]] = defaultdict(dict)
    for member in sorted(own, key=lambda member: own[member].key):
        latest[histories[member][0]["story"]][member[1]] = own[member]
    printings = db.execute(f"SELECT doc, story FROM profiles WHERE name_key = :key {among}", values)
    return {
        (doc, bearer): own.get((doc, bearer), ruling)
        for doc, story in printings
        for bearer, ruling in latest.get(story, {}).items()
    }


def words_decided(db: Connection, kb: KnowledgeBase, row: Row) -> dict[str, str]:
    """Return what a row's document calls its bearer, and where, as a decision keeps them."""
    document = get_document(db, row["doc"])
    if mentions := load_link(row["data"]).mentions if row["data"] else ():
        spellings = spelled(document, mentions)
    else:
        text = name_key(document.body)
        spellings = spelled(document, mentions_in(db, row["doc"], row["name_key"]))
        spellings.update(key for key in kb.group_keys(row["name_key"]) if key in text)
    query = "SELECT data FROM links WHERE name_key = :name_key AND doc = :doc AND bearer != :bearer"
    others = [span for (data,) in db.execute(query, dict(row)) for span in load_link(data).mentions]
    words = {"spellings": sorted(spellings), "mentions": mentions, "others": others}
    return {column: json.dumps(value) for column, value in words.items()}


def _bears_on(decision: Row, key: str, keys: set[str]) -> bool:
    """A decision stays with the words that were decided, under whichever name they now lie."""
    decided = set(json.loads(decision["spellings"]))
    if decision["name_key"] != key and not (keys & decided) - _mentioned(decision["home"]):
        return False
    # That one spelling was no name in a document says nothing of another.
    return decision["kind"] != "other" or decided >= _mentioned(decision["data"])


def _mentioned(profile: bytes | None) -> set[str]:
    """A profile that format 1 wrote lists no spellings, until its document is described again."""
    return set(*json.loads(profile)[4:]) if profile else set()


def _ruling(history: Sequence[Row], ids: dict[int, str]) -> Ruling:
    last = history[-1]
    doubt = LAPSED if last["person"] and last["person"] not in ids else None
    # Two rows, decided differently, have become one.
    by_name = {each["name_key"]: each for each in history}
    if any(_contradicts(each, last) for each in by_name.values()):
        doubt = REGROUPED
    return Ruling(
        last["key"],
        last["action"],
        last["doc"],
        last["kind"],
        ids.get(last["person"], "") if last["person"] else str(last["cluster"] or ""),
        last["cluster"],
        last["who"],
        last["known"],
        as_spans(json.loads(last["mentions"])),
        as_spans(json.loads(last["others"])),
        last["parted_from"],
        (last["mate_doc"], last["mate_bearer"]) if last["mate_doc"] else None,
        doubt,
    )


def _contradicts(earlier: Row, later: Row) -> bool:
    covered = set(json.loads(earlier["spellings"])) <= set(json.loads(later["spellings"]))
    return not covered and earlier["person"] != later["person"]
