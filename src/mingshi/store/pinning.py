"""Give decided rows their answers at once, without the engine. The other rows follow later."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from sqlite3 import Connection

from mingshi.facts.columns import bookkeeping, without_bookkeeping
from mingshi.records import OTHER, OUT, Entry, Kind, Link
from mingshi.store.clusters import names_joined_to
from mingshi.store.codec import load_link
from mingshi.store.documents import mentions_in
from mingshi.store.rows import SAME_AS, Rows, Stored, by_member
from mingshi.store.rulings import find_rulings
from mingshi.store.state import State
from mingshi.store.update import mark_stale


def pin_action(db: Connection, state: State, action: int) -> set[str]:
    """Follow an action or its undoing. Return the names whose other rows are now behind."""
    stories = defaultdict(set)
    for key, story in db.execute(
        "SELECT links.name_key, story FROM decisions CROSS JOIN links USING (doc) WHERE action = ?",
        (action,),
    ):
        stories[key].add(story)
    decided = db.execute(
        "SELECT DISTINCT name_key, spellings, cluster FROM decisions WHERE action = ?", (action,)
    ).fetchall()
    names = {name for key, spelled, _ in decided for name in (key, *json.loads(spelled))}
    names = {state.key(name) for name in names} | {key for key, *_ in decided}
    names |= names_joined_to(db, (cluster for *_, cluster in decided))
    for key in names:
        pin(db, state, key, stories[key])
    # An undoing draws no rows along, so only what comes after it counts.
    (since,) = db.execute(
        "SELECT CASE WHEN undone_at IS NULL THEN key ELSE (SELECT max(key) + 1 FROM actions) END"
        " FROM actions WHERE key = ?",
        (action,),
    ).fetchone()
    mark_stale(db, names, since)
    return names


def pin(db: Connection, state: State, key: str, stories: Collection[int]) -> None:
    """Make the rows of these stories agree with the decisions that now hold."""
    old = by_member(
        db.execute(
            "SELECT * FROM links WHERE name_key = ? AND story IN (SELECT value FROM json_each(?))",
            (key, json.dumps(list(stories))),
        )
    )
    if not old:
        return
    rulings = find_rulings(db, state, key, stories)
    rows = Rows(db, state, key, load_link(next(iter(old.values())).data).name)
    entries = {entry.id: entry for entry in state.kb.candidates(key)}
    for member, row in sorted(old.items()):
        link, cluster, ruling = _as_resolved(row), row.cluster, rulings.get(member)
        doubt = (row.doubt, row.cause) if row.doubt and row.cause else None
        if ruling and ruling.doubt:
            doubt, ruling = (ruling.doubt, ruling.action), None
        elif (ruling.key if ruling else None) != row.decision:
            doubt = None
        if ruling:
            link = _relabelled(db, row, link, ruling.kind, ruling.label, entries)
            cluster = ruling.cluster and rows.clusters.local(ruling.cluster)
        elif row.decision or (link.kind == "entity" and link.label not in entries):
            link, cluster = _guessed(db, row, link, entries), rows.clusters.first_of(member)
        if link.kind == "out":
            rows.clusters.put(member, cluster := cluster or rows.clusters.new())
        rows.add(member, row.story, link, cluster if link.kind == "out" else None, ruling, doubt)
    rows.save(old)


def _as_resolved(row: Stored) -> Link:
    link = load_link(row.data)
    if not row.cluster:
        return link
    return replace(link, columns={key: v for key, v in link.columns.items() if key != SAME_AS})


def _guessed(db: Connection, row: Stored, link: Link, entries: Mapping[str, Entry]) -> Link:
    """Fall back on the likeliest candidate, and ask."""
    kinds: dict[str, Kind] = {OUT: "out", OTHER: "other", **dict.fromkeys(entries, "entity")}
    label, chance = next((each for each in link.candidates if each.label in kinds), (OUT, 0.0))
    link = _relabelled(db, row, link, kinds[label], label, entries)
    return replace(link, probability=chance, review=True)


def _relabelled(
    db: Connection, row: Stored, link: Link, kind: Kind, label: str, entries: Mapping[str, Entry]
) -> Link:
    if kind == link.kind and (kind != "entity" or label == link.label):
        return link
    return replace(
        link,
        kind=kind,
        label=OTHER if kind == "other" else label,
        description=without_bookkeeping(entries[label]).description if kind == "entity" else "",
        mentions=() if kind == "other" else link.mentions or mentions_in(db, row.doc, row.name_key),
        evidence=(),
        facts=(),
        entry_columns=bookkeeping(entries[label]) if kind == "entity" else {},
    )
